"""The Inspect tab. The items around the current one are prepared ahead, so that a key shows the next at once."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from vclass.figures.colours import GREY
from vclass.gui.jobs import Prefetcher
from vclass.gui.photometry.curve_view import CurveView
from vclass.gui.photometry.plot_data import CurvePlotData
from vclass.gui.resonance.angle_view import AnglePlotData, AngleView
from vclass.gui.session import Session
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel
from vclass.items import Item, LightCurve

AHEAD = (0, 1, 2, -1, 3, 4, 5, 6)


class InspectTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown_row: int | None = None
        self.title, self._summary, self._reading, self.problem = (
            ElidedLabel(bold=True),
            ElidedLabel(),
            ElidedLabel(),
            ErrorLabel(),
        )
        self._reading.setStyleSheet(f"color: {GREY}")
        self.view = CurveView(session) if "light_curve" in session.columns.task.kinds else AngleView()
        self.setLayout(
            column(
                row(self.title, self._summary, grow=self._summary),
                self._reading,
                self.problem,
                self.view,
                grow=self.view,
                margin=4,
            )
        )
        self._prepared = Prefetcher(session.jobs, "view", self._prepare, self._arrived, keep=len(AHEAD) + 3)
        # Preparing waits until the item is drawn, since both need the interpreter.
        self._later = QTimer(self, singleShot=True, interval=70)
        self._later.timeout.connect(self._look_ahead)
        session.current_changed.connect(self._show)
        session.order_changed.connect(self._show)
        session.data_changed.connect(self._forget)

    def _prepare(self, row: int) -> tuple[Item, CurvePlotData | AnglePlotData]:
        item = self._session.store.items.load(row)
        return item, CurvePlotData.of(item.data) if isinstance(item.data, LightCurve) else AnglePlotData.of(item.data)

    def _forget(self) -> None:
        self._prepared.clear()
        self.shown_row = None
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _look_ahead(self) -> None:
        order, position = self._session.order, self._session.position
        self._prepared.want([int(order[position + n]) for n in AHEAD if 0 <= position + n < len(order)])

    def _arrived(self, row: int) -> None:
        if row == self._session.row:
            self._show()

    def _show(self) -> None:
        session, row = self._session, self._session.row
        if not self.isVisible():
            return
        self._later.start()
        if row is not None and row == self.shown_row:
            return
        empty = "No item passes the filter." if session.columns.count else "Drop files or folders here to import them."
        self.title.setText(empty if row is None else str(session.record(session.position)["id"]))
        prepared = self._prepared.ready.get(row)
        item, views = prepared if isinstance(prepared, tuple) else (None, None)
        self.shown_row = row if item else None
        self.problem.show_message(prepared if isinstance(prepared, Exception) else "")
        self._summary.setText(str(item.data) if item else "")
        self._reading.setText("; ".join([f"Read as {item.format}", *item.reading]) if item else "")
        self.view.show_item(item, views)
        if prepared is None:
            self._look_ahead()
