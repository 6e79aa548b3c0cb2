"""The Map tab: any two columns, or the embedding, against each other."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from vclass.core.figures.colours import GREY, class_colour
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array
from vclass.gui.panels.hints import empty_list_hint
from vclass.gui.panels.map_plot import ClassDots, Halo, LassoBox, NamedLines, inside_outline
from vclass.gui.science_views import MapAxes
from vclass.gui.views import science_views
from vclass.gui.widgets.controls import button, check_box, combo_box, configured, refill
from vclass.gui.widgets.file_dialogs import ask_to_save
from vclass.gui.widgets.layouts import column, container, row, scroll_area
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.theme import GAP
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.sciences.table import science_of
from vclass.sciences.thumbnails import checked_view, item_thumbnail, tile_caption
from vclass.workflows.models.basis import Basis
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest

EMBEDDING = ("embedding 1", "embedding 2")
COLOUR_MAGNITUDE = ("gaia_bp_rp", "gaia_absolute_g_mag")
CLICK_PIXELS = 12
OUTLYING_PERCENT = 2
LABEL_ELSE_PREDICTION = "label, else prediction"


@dataclass(frozen=True, eq=False)
class Points:
    """The items that have a place on the map, with rare classes last so that they are drawn on top."""

    rows: Array
    x: Array
    y: Array
    classes: Array
    marks: Sequence[tuple[float, str]] = ()


class MapTab(QWidget):
    inspect_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.points: Points | None = None
        self._values: dict[str, Array] = {}
        self._framed = False
        self._shown_axes: list[tuple[str, bool]] = []
        self._loading = LatestRequest(session.jobs)
        self._previewing = LatestRequest(session.jobs, lambda _: None)
        self.axes = [combo_box([], self._axes_chosen) for _ in "xy"]
        self.logs = [check_box("log", self._axes_chosen) for _ in "xy"]
        self.flips = [check_box("flip", self._flip, "Reverse this axis, as for magnitudes") for _ in "xy"]
        self.save = button("Save figure…", self._save, "Save the Map as it is shown, as a PDF or a PNG")
        for box in self.axes:
            box.setMaximumWidth(170)
        self.colour = combo_box([], self._load, "What the colours show")
        self.box = LassoBox()
        self.plots = Plots()
        self.lasso = button("Lasso", self._lasso_toggled, "Drag around items to select them; or hold Shift")
        self.lasso.setCheckable(True)
        self.plot = self.plots.add(0, 0, "", "", zoom="xy", viewBox=self.box)
        self.lines = NamedLines(self.plot, GREY)
        self._halo = Halo(self.plot)
        self._dots = ClassDots(self.plot)
        self._legend = QLabel(wordWrap=True)
        self._missing = text_label(wrap=True)
        self._tile = Tile(captions=3)
        buttons = row(button("Inspect", self.inspect_requested.emit), self.lasso)
        self._legend.setAlignment(Qt.AlignmentFlag.AlignTop)
        legend = configured(scroll_area(), minimumWidth=0, focusPolicy=Qt.FocusPolicy.NoFocus)
        legend.setWidget(self._legend)
        side = container(column(self._tile, buttons, self.colour, legend, self._missing, self.save, grow=legend))
        side.setFixedWidth(SHAPE[1] + 24)
        controls = row()
        for name, *widgets in zip("xy", self.axes, self.logs, self.flips, strict=True):
            controls.addLayout(row(text_label(name), *widgets))
        controls.setSpacing(18)
        controls.addStretch(1)
        self.diagram = button("Colour–magnitude", self._show_diagram, "Gaia's absolute G against BP−RP")
        controls.addWidget(self.diagram)
        body = row(self.plots, side, grow=self.plots)
        self.setLayout(column(controls, body, grow=body, margin=GAP))

        self.box.lassoed.connect(self._lassoed)
        self.plots.scene().sigMouseClicked.connect(self._clicked)
        self._reload_timer = QTimer(self, singleShot=True, interval=300)
        self._reload_timer.timeout.connect(self._load)
        session.columns_changed.connect(self._list_columns)
        session.selection_changed.connect(self._show_selection)
        for signal in (session.cells_changed, session.order_changed):
            signal.connect(self._reload_timer.start)
        self._list_columns()
        default = self._default_axes()
        self.axes[0].setCurrentText(default.x)
        self.axes[1].setCurrentText(default.y)
        self.logs[0].setChecked(default.log_x)
        self.logs[1].setChecked(default.log_y)

    def _default_axes(self) -> MapAxes:
        """The science's first pair that has values. If it names none, the last two numeric columns with values."""
        preferred = science_views(self._session.task).map_axes
        for axes in preferred:
            if self._has_values(axes.x) and self._has_values(axes.y):
                return axes
        filled = [name for name in self._numeric_columns() if self._has_values(name)]
        if not preferred and len(filled) >= 2:
            return MapAxes(filled[-2], filled[-1])
        return MapAxes(EMBEDDING[0], EMBEDDING[1])

    def _numeric_columns(self) -> list[str]:
        return [name for name, entry in self._session.columns.by_name.items() if entry.is_numeric]

    def _has_values(self, name: str) -> bool:
        session = self._session
        return any(session.record(n).get(name) is not None for n in range(min(len(session.order), 50)))

    def _list_columns(self) -> None:
        columns = self._session.columns
        self._values = {}
        self.diagram.setVisible(set(COLOUR_MAGNITUDE) <= columns.by_name.keys())
        for box in self.axes:
            refill(box, [*self._numeric_columns(), *EMBEDDING])
        refill(self.colour, ["label"] if columns.blind else [LABEL_ELSE_PREDICTION, "label", "prediction"])
        keys = [(class_colour(n), name) for n, name in enumerate(columns.task.class_names)] + [(GREY, "none")]
        self._legend.setText(
            "<br>".join(f"<span style='color:{colour}'>●</span> {html.escape(name)}" for colour, name in keys)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._values = {}
        self._load()

    def _show_diagram(self) -> None:
        for box, log, flip, name in zip(self.axes, self.logs, self.flips, COLOUR_MAGNITUDE, strict=True):
            box.setCurrentText(name)
            log.setChecked(False)
            flip.setChecked(name == COLOUR_MAGNITUDE[1])
        self._flip()
        self._axes_chosen()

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
        values, session = self._values, self._session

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
            classes = columns.classes("predicted" if colour == "prediction" else "label")[rows]
            if colour == LABEL_ELSE_PREDICTION:
                classes = np.where(classes < 0, columns.classes("predicted")[rows], classes)
            known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
            commonness = np.r_[len(rows) + 1, np.bincount(classes + 1)[1:]][classes[known] + 1]
            known = known[np.argsort(-commonness, kind="stable")]
            marks = []
            if len(known) and not logs[0]:
                marks = science_views(session.task).map_marks(session, names[0], padded_range(x[known]))
            return Points(rows[known], x[known], y[known], classes[known], marks)

        def request(basis: Basis | None) -> None:
            self._loading.request(lambda: work(basis), lambda points: self._show(points, names, logs))

        if not len(order):
            self._loading.drop()
            self._show(Points(order, order, order, order), names, logs)
        elif set(names) & set(EMBEDDING):
            self._session.learning.with_basis(request)
        else:
            request(None)

    def _show(self, points: Points, names: list[str], logs: list[bool]) -> None:
        self.points = points
        self._dots.classes = points.classes
        self._dots.set(points.x, points.y)
        self.lines.set_lines(points.marks)
        for side, name, log in zip(("bottom", "left"), names, logs, strict=True):
            relabel(self.plot, side, html.escape(self._title(name)))
            self.plot.getAxis(side).logMode = log
            self.plot.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1)
        if not self._framed and len(points.rows):
            self._framed = True
            self.plots.frame(self.plot, padded_range(points.x), padded_range(points.y))
            if points.marks:  # a few far items must not squeeze the marked places; a double click shows them
                self.plot.setXRange(*padded_range(points.x, OUTLYING_PERCENT), padding=0)
        missing = len(self._session.order) - len(points.rows)
        self._missing.setText(f"{missing:,} listed items have no place on these axes." if missing else "")
        hint = "No listed item has values on both axes. Choose other columns above."
        self.plots.show_hint("" if len(points.rows) else hint if missing else empty_list_hint(self._session))
        self.save.setEnabled(len(points.rows) > 0)
        self._shown_axes = list(zip(names, logs, strict=True))
        self._show_selection()

    def _title(self, name: str) -> str:
        column = self._session.columns.by_name.get(name)
        return science_of(self._session.task).wording.title(name, column.type if column else float)

    def _flip(self) -> None:
        self.box.invertX(self.flips[0].isChecked())
        self.box.invertY(self.flips[1].isChecked())
        for marks in (self._dots, self._halo, self.lines):
            marks.update()

    def _save(self) -> None:
        from vclass.workflows.output.map_figure import MapAxis

        session, points = self._session, self.points
        suggested = session.path.with_name(f"{session.path.stem}-map.pdf")
        if not points or not (path := ask_to_save(self, "Save the Map", suggested, "Figures (*.pdf *.png)")):
            return
        axes = []
        for (name, log), values, limits, flip in zip(
            self._shown_axes, (points.x, points.y), np.array(self.box.viewRange()), self.flips, strict=True
        ):
            low, high = (10**limits if log else limits).tolist()
            ends = (high, low) if flip.isChecked() else (low, high)
            axes.append(MapAxis(self._title(name), 10**values if log else values, ends, log))
        session.outputs.save_map(path, axes[0], axes[1], points.classes, points.marks)

    def _show_selection(self) -> None:
        session, points, row = self._session, self.points, self._session.row
        if points and row and self.isVisible():
            chosen = np.isin(points.rows, session.selected_rows)
            self._halo.set(points.x[chosen], points.y[chosen])
            record, view = session.record(session.position), checked_view(session.task, None)
            self._tile.show_tile(None, str(record["id"]), *tile_caption(self._session.task, record))
            self._previewing.request(
                lambda: tile_image(item_thumbnail(session.item(row), view, SHAPE)),
                lambda image: self._tile.show_tile(image, str(record["id"]), *tile_caption(self._session.task, record)),
            )

    def _lasso_toggled(self) -> None:
        self.box.lasso = self.lasso.isChecked()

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
