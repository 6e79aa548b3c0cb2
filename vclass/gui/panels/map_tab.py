"""The Map tab: any two columns, or the embedding, against each other."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from vclass.figures.colours import GREY, class_colour
from vclass.figures.thumbnails import caption, checked_view, padded_range, thumbnail
from vclass.gui.jobs import LatestRequest
from vclass.gui.panels.map_plot import ClassDots, Halo, LassoBox, inside_outline
from vclass.gui.reviewer import Reviewer
from vclass.gui.session import Session
from vclass.gui.widgets.controls import button, combo_box, configured, refill
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.items import Array
from vclass.workflows.learning import Basis

EMBEDDING = ("embedding 1", "embedding 2")
USUAL_PAIRS = (("a", "e"), ("peak_uhz", "snr"), ("centre_deg", "amplitude_deg"))
CLICK_PIXELS = 12


@dataclass(frozen=True, eq=False)
class Points:
    """Sorted so that rare classes are drawn last, on top."""

    rows: Array
    x: Array
    y: Array
    classes: Array


class MapTab(QWidget):
    def __init__(self, session: Session, reviewer: Reviewer, inspect: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._reviewer = session, reviewer
        self.points: Points | None = None
        self._values: dict[str, Array] = {}
        self._framed = False
        self._loading, self._previewing = LatestRequest(session.jobs), LatestRequest(session.jobs, lambda _: None)
        self.axes = [combo_box([], self._axes_chosen) for _ in "xy"]
        self.logs = [configured(QCheckBox("log"), focusPolicy=Qt.FocusPolicy.TabFocus) for _ in "xy"]
        for log in self.logs:
            log.clicked.connect(self._axes_chosen)
        self.colour = combo_box([], self._load)
        self.box, self.plots = LassoBox(), Plots()
        self.lasso = button(
            "Lasso",
            lambda: setattr(self.box, "lasso", self.lasso.isChecked()),
            "Drag around items to select them; or hold Shift",
        )
        self.lasso.setCheckable(True)
        self.plot = self.plots.add(0, 0, "", "", viewBox=self.box)
        self._halo, self._dots = Halo(self.plot), ClassDots(self.plot)
        self._legend, self._missing, self._tile = QLabel(wordWrap=True), text_label(wrap=True), Tile(captions=2)
        side = container(column(self._tile, button("Inspect", inspect), self._legend, self._missing, None))
        side.setFixedWidth(SHAPE[1] + 12)
        controls = row(
            text_label("x"),
            self.axes[0],
            self.logs[0],
            text_label("y"),
            self.axes[1],
            self.logs[1],
            text_label("Colour"),
            self.colour,
            self.lasso,
            None,
        )
        body = row(self.plots, side, grow=self.plots)
        self.setLayout(column(controls, body, grow=body, margin=4))

        self.box.lassoed.connect(self._lassoed)
        self.plots.scene().sigMouseClicked.connect(self._clicked)
        self._later = QTimer(self, singleShot=True, interval=300)
        self._later.timeout.connect(self._load)
        session.columns_changed.connect(self._list_columns)
        session.selection_changed.connect(self._show_selection)
        for signal in (session.cells_changed, session.order_changed):
            signal.connect(self._later.start)
        self._list_columns()
        pair = next((pair for pair in USUAL_PAIRS if all(self._has(name) for name in pair)), EMBEDDING)
        for box, name in zip(self.axes, pair, strict=True):
            box.setCurrentText(name)
        self.logs[1].setChecked(pair[1] == "snr")

    def _has(self, name: str) -> bool:
        session = self._session
        return any(session.record(n).get(name) is not None for n in range(min(len(session.order), 50)))

    def _list_columns(self) -> None:
        columns, self._values = self._session.columns, {}
        for box in self.axes:
            refill(box, [*(name for name, entry in columns.by_name.items() if entry.type is float), *EMBEDDING])
        refill(self.colour, ["label"] if columns.blind else ["label, else prediction", "label", "prediction"])
        keys = [(class_colour(n), name) for n, name in enumerate(columns.task.class_names)] + [(GREY, "none")]
        self._legend.setText(
            "<br>".join(f"<span style='color:{colour}'>●</span> {html.escape(name)}" for colour, name in keys)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._values = {}
        self._load()

    def _axes_chosen(self) -> None:
        self._framed = False
        self._load()

    def _load(self) -> None:
        if not self.isVisible():
            return
        names, logs = [box.currentText() for box in self.axes], [box.isChecked() for box in self.logs]
        columns, order, colour = self._session.columns, self._session.order, self.colour.currentText()
        if self._session.jobs.running:  # the columns may still be filling
            self._values = {}
        values = self._values

        def work(basis: Basis | None) -> Points:
            if basis and EMBEDDING[0] not in values:
                values.update(zip(EMBEDDING, basis.features.plane().T, strict=True))
            values.update({name: columns.numbers(name) for name in names if name not in values})
            rows = order[order < min(len(values[name]) for name in names)]
            with np.errstate(all="ignore"):
                x, y = (
                    np.log10(values[name][rows]) if log else values[name][rows]
                    for name, log in zip(names, logs, strict=True)
                )
            classes = columns.classes("predicted" if colour == "prediction" else "label")
            classes = (
                np.where(classes < 0, columns.classes("predicted"), classes)[rows]
                if "else" in colour
                else classes[rows]
            )
            known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
            commonness = np.r_[len(rows) + 1, np.bincount(classes + 1)[1:]][classes[known] + 1]
            known = known[np.argsort(-commonness, kind="stable")]
            return Points(rows[known], x[known], y[known], classes[known])

        def request(basis: Basis | None) -> None:
            self._loading.request(lambda: work(basis), lambda points: self._show(points, names, logs))

        if not len(order):
            self._loading.drop()
            self._show(Points(order, order, order, order), names, logs)
        elif set(names) & set(EMBEDDING):
            self._reviewer.with_basis(request)
        else:
            request(None)

    def _show(self, points: Points, names: list[str], logs: list[bool]) -> None:
        self.points, self._dots.classes = points, points.classes
        self._dots.set(points.x, points.y)
        for side, name, log in zip(("bottom", "left"), names, logs, strict=True):
            relabel(self.plot, side, html.escape(name))
            self.plot.getAxis(side).logMode = log
            self.plot.getAxis(side).setStyle(maxTickLevel=1 + log, maxTextLevel=1 + log)
        if not self._framed and len(points.rows):
            self._framed = True
            self.plots.frame(self.plot, padded_range(points.x), padded_range(points.y))
        missing = len(self._session.order) - len(points.rows)
        self._missing.setText(f"{missing:,} listed items have no place on these axes." * bool(missing))
        self._show_selection()

    def _show_selection(self) -> None:
        session, points, row = self._session, self.points, self._session.row
        if points and row and self.isVisible():
            chosen = np.isin(points.rows, session.selected_rows)
            self._halo.set(points.x[chosen], points.y[chosen])
            record, view = session.record(session.position), checked_view(session.columns.task, None)
            self._tile.show_tile(None, str(record["id"]), *caption(record))
            self._previewing.request(
                lambda: tile_image(thumbnail(session.store.items.load(row).data, view, SHAPE)),
                lambda image: self._tile.show_tile(image, str(record["id"]), *caption(record)),
            )

    def _lassoed(self, corners: Array) -> None:
        if self.points:
            self._session.select_rows(
                self.points.rows[inside_outline(self.points.x, self.points.y, corners)], "Lassoed"
            )

    def _clicked(self, event: Any) -> None:
        points = self.points
        if points and len(points.rows) and self.box.sceneBoundingRect().contains(event.scenePos()):
            at, (width, height) = self.box.mapSceneToView(event.scenePos()), self.box.viewPixelSize()
            distance = np.hypot((points.x - at.x()) / width, (points.y - at.y()) / height)
            if distance.min() < CLICK_PIXELS:
                self._session.select_rows([int(points.rows[distance.argmin()])], "Clicked")
