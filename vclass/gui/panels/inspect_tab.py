"""The Inspect tab. The items around the current one are prepared ahead, so that a key shows the next at once."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from vclass.core.items import Item
from vclass.gui.panels.answer import Answer
from vclass.gui.panels.hints import empty_list_hint
from vclass.gui.views import science_views
from vclass.gui.widgets.layouts import column
from vclass.gui.widgets.text import ErrorLabel, text_label
from vclass.gui.widgets.theme import GAP, MUTED, styled
from vclass.workflows.session import Session
from vclass.workflows.session.requests import Prefetcher

PREFETCH_OFFSETS = (0, 1, 2, -1, 3, 4, 5, 6)
"""Offsets from the current position, in the order in which their items are prepared."""


class InspectTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown_row: int | None = None
        self._followed: tuple[int | None, str] = None, ""
        self.answer = Answer(session)
        self.title = self.answer.title
        self.problem = ErrorLabel()
        self.view = science_views(session.task).inspect_view(session)
        self.hint = styled(text_label(wrap=True), ink=MUTED)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self.answer, self.problem, self.view, self.hint, grow=self.view, margin=GAP)
        layout.setStretchFactor(self.hint, 1)
        self.setLayout(layout)
        self._prepared = Prefetcher(
            session.jobs, "view", self._prepare, self._arrived, max_size=len(PREFETCH_OFFSETS) + 3
        )
        # Preparing waits until the item is drawn, since both need the interpreter.
        self._prefetch_timer = QTimer(self, singleShot=True, interval=70)
        self._prefetch_timer.timeout.connect(self._prefetch)
        session.current_changed.connect(self._show)
        session.order_changed.connect(self._show)
        session.data_changed.connect(self._forget)
        session.cells_changed.connect(self._follow_class)

    def _prepare(self, row: int) -> tuple[Item, Any]:
        item = self._session.item(row)
        return item, self.view.prepare(item)

    def _forget(self) -> None:
        self._prepared.clear()
        self.shown_row = None
        self._show()

    def _follow_class(self) -> None:
        """Prepare the current item again if its plots were made for another class. The old ones show until then."""
        row = self._session.row
        if isinstance(prepared := self._prepared.ready.get(row), tuple):
            answer = self._session.answer(self._session.position)
            if answer and answer != prepared[0].question.answer and self._followed != (row, answer):
                self._followed = row, answer
                del self._prepared.ready[row]
                self._prefetch()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _prefetch(self) -> None:
        order, position = self._session.order, self._session.position
        self._prepared.want([int(order[position + n]) for n in PREFETCH_OFFSETS if 0 <= position + n < len(order)])

    def _arrived(self, row: int) -> None:
        if row == self._session.row:
            self.shown_row = None
            self._show()

    def _show(self) -> None:
        session, row = self._session, self._session.row
        if not self.isVisible():
            return
        self._prefetch_timer.start()
        if row is not None and row == self.shown_row:
            return
        self.hint.setText(empty_list_hint(session))
        self.hint.setVisible(row is None)
        self.view.setVisible(row is not None)
        prepared = self._prepared.ready.get(row)
        item, plot_data = prepared if isinstance(prepared, tuple) else (None, None)
        self.shown_row = row if item else None
        self.problem.show_message(prepared if isinstance(prepared, Exception) else "")
        self.answer.show_reading(item)
        self.view.show_item(item, plot_data)
        if prepared is None:
            self._prefetch()
        self._follow_class()
