"""Inspecting a light curve or a star: its plots, and the tools that lead from a first look to a table and a figure."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QSplitter

from vclass.core.errors import UsageError
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.gui.photometry.known_row import KnownRow
from vclass.gui.photometry.period_row import PeriodRow
from vclass.gui.photometry.saving import SaveMenu
from vclass.gui.photometry.solver import Result, Solver
from vclass.gui.photometry.star_plots import StarPlots
from vclass.gui.photometry.tools import Tools
from vclass.gui.science_views import InspectView
from vclass.gui.widgets.controls import button, check_box
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, legend_label, legend_text
from vclass.gui.widgets.theme import icon
from vclass.photometry.data.star import Star, as_star
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.choices import Choice, period_near
from vclass.photometry.plots.inspection import Inspection, photometry_of
from vclass.photometry.plots.plot import Plot
from vclass.photometry.plots.views import VIEWS, leading_views
from vclass.photometry.sines.plan import Plan
from vclass.photometry.spectrum.peaks import peak_near
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest

LASTING = ("bins", "dates", "aligned", "unit", "window_s", "spacing_s")
"""The choices that hold from item to item."""
FOLD_VIEWS = ("fold", "spectrum", "periodogram")
SYMBOLS = {"dots": "●", "crosses": "×", "spans": "▮", "dashed": "╌"}
SETTLE_MS = 200
TABLE_SHARE = 0.48
"""Of the view's height."""
ALL_PLOTS_FROM_HEIGHT = 700
"""In a lower view, the table of frequencies leaves room for one row of plots."""


class Prepared(NamedTuple):
    shown: Inspection
    plots: dict[str, Plot]
    choices: list[Choice]


def _plotted(shown: Inspection, views: Iterable[str], choices: list[Choice]) -> Prepared:
    shown.folded  # noqa: B018  (worked out here, in the background)
    return Prepared(shown, {view: VIEWS[view].plot(shown, False) for view in views}, choices)


class StarView(InspectView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        of_stars = Star.kind in session.task.kinds
        self._leading = leading_views(of_stars)
        self._lasting: dict[str, Any] = {}
        self._views = [view for views in self._leading for view in views]
        """What each place shows."""
        self._stale: set[str] = set()
        self._item: Item | None = None
        self._row: int | None = None
        self.shown: Inspection | None = None
        self.problem = ErrorLabel()
        self._drawing = LatestRequest(session.jobs, self.problem.show_message)
        self._choosing = LatestRequest(session.jobs, self.problem.show_message)
        self._solver = Solver(session, self._solved)

        self.plots = StarPlots(self._leading)
        self.plots.clicked.connect(self._clicked)
        self.plots.curve_view.dragged.connect(self._dragged)
        self._zoomed: pg.PlotItem | None = None
        self._zoom_timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._zoom_timer.timeout.connect(self._follow_zoom)
        for place in self.plots.plots:
            place.getViewBox().sigRangeChangedManually.connect(partial(self._zoomed_by_hand, place))

        self.period, self.facts = PeriodRow(), ElidedLabel()
        self.period.chosen.connect(self._keep_period)
        self.period.refused.connect(self.problem.show_message)
        self.aligned = check_box("Align bands", lambda: self._change({"aligned": self.aligned.isChecked()}), "")
        self.aligned.setChecked(True)
        self.tools = self._make_tools(of_stars)
        self.toggle = button("Tools", self._toggled, "Fit frequencies, fold, mask and change the plots")
        self.toggle.setCheckable(True)
        self.toggle.setIcon(icon("sine-wave"))
        self.save_menu = SaveMenu(self, session, self._on_screen)
        save = button("Save", lambda: None, "A figure for print, or a table")
        save.setMenu(self.save_menu)
        self._legend = legend_label(())
        above = [row(self.period, self.facts, grow=self.facts)] if of_stars else []
        below = row(self._legend, *([self.aligned] if of_stars else []), save, self.toggle, grow=self._legend)
        self.known = KnownRow(session, self._fold_on_published)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(
            container(column(self.known, *above, self.plots, self.problem, below, grow=self.plots))
        )
        self._splitter.addWidget(self.tools)
        self._splitter.setStretchFactor(0, 1)
        self.setLayout(column(self._splitter))
        session.cells_changed.connect(self._solver.follow_project)

    def _make_tools(self, of_stars: bool) -> Tools:
        others = [view for view in VIEWS if view not in (*self._views, "residuals")]
        tools = Tools(self._session, [self._views[-1], *others], None if of_stars else self.period, self._part_chosen)
        tools.hide()
        tools.refused.connect(self.problem.show_message)
        tools.frequencies.plan_wanted.connect(self._fit)
        tools.frequencies.peak_chosen.connect(self._fold_on_peak)
        tools.folding.changed.connect(lambda choices: self._change(choices, FOLD_VIEWS))
        tools.folding.kept.connect(self._keep_period)
        tools.cleaning.mode_chosen.connect(partial(setattr, self.plots.curve_view, "mode"))
        tools.plotting.changed.connect(self._change)
        tools.residuals.clicked.connect(self._residuals_chosen)
        tools.rows.activated.connect(self._show_rows)
        tools.currentChanged.connect(self._fit_tools)
        return tools

    def keys(self) -> dict[str, Callable[[], object]]:
        return {"P": partial(self._step, 1), "Shift+P": partial(self._step, -1), "C": self._fold_on_published}

    def _step(self, direction: int) -> None:
        if self.isVisible():
            self.period.step(direction)

    def _fold_on_published(self) -> None:
        """Only the plot changes, and a second press takes it back."""
        if self.isVisible() and self.shown and self.known.period:
            frequency_uhz = 1 / (self.known.period[1] * CYCLES_PER_DAY)
            wanted = None if self.shown.frequency_uhz == frequency_uhz else frequency_uhz
            self._change({"frequency_uhz": wanted, "epoch_s": None, "everything": False}, FOLD_VIEWS)

    # Drawing

    def prepare(self, item: Item, **part: Any) -> Prepared:
        shown = replace(Inspection.of(item, **part), **self._lasting)
        return _plotted(shown, ["curve" if view == "residuals" else view for view in self._views], shown.choices())

    def show_item(self, item: Item | None, prepared: Prepared | None) -> None:
        """An edit or an undo brings the same item again, and leaves the zoom."""
        is_same = item is not None and self._session.row == self._row
        self._item, self._row = item, self._session.row if item else self._row
        self.tools.plotting.show_parts(prepared.shown if prepared else None)
        self._show(prepared, is_same)

    def _show(self, prepared: Prepared | None, keep_zoom: bool = False) -> None:
        self._drawing.drop()
        self._choosing.drop()
        self._zoom_timer.stop()
        self.problem.show_message()
        self.shown = shown = prepared.shown if prepared else None
        is_whole = not (self.tools.plotting.part.currentData() or {}).get("visit")
        self._solver.start(shown, self._row if is_whole else None)
        self._name_toggle()
        self.period.show_choices(prepared.choices if prepared else [])
        self._choose_views()
        self._stale = set(self._views)
        if prepared is None:
            self.plots.clear_marks()
            self.facts.setText("")
        else:
            self._draw(prepared, keep_zoom)
            is_current = all(getattr(shown, name) == value for name, value in self._lasting.items())
            if self._stale or not is_current:
                self._change(self._lasting)
        if self.toggle.isChecked():
            self._fill_tools()

    def _choose_views(self) -> None:
        has_modes = bool(self.shown and self.shown.has_modes)
        self.tools.residuals.setEnabled(has_modes)
        curve = "residuals" if has_modes and self.tools.residuals.isChecked() else "curve"
        self._views = [curve if view == "curve" else view for view in self.plots.places]
        self._views[-1] = self.tools.plotting.last_view

    def _change(self, choices: dict[str, Any], views: Iterable[str] = VIEWS) -> None:
        """Draw these views again, in the background."""
        self._lasting = self._lasting | {name: value for name, value in choices.items() if name in LASTING}
        if self.shown:
            self.shown = replace(self.shown, **choices)
        self._choose_views()
        if self.shown:
            self._stale = self._stale.union(views).intersection(self._views)
            self._drawing.request(partial(_plotted, self.shown, tuple(self._stale), []), self._draw)

    def _draw(self, prepared: Prepared, keep_zoom: bool = True) -> None:
        shown = prepared.shown
        for view, place in zip(self._views, self.plots.plots, strict=True):
            if view in prepared.plots:
                self.plots.draw(place, prepared.plots[view], keep_zoom)
                self._stale.discard(view)
        layers = (layer for plot in self.plots.drawn.values() for layer in plot.layers if layer.label and len(layer.x))
        keys = dict.fromkeys((layer.colour or "", f"{SYMBOLS.get(layer.style, '━')} {layer.label}") for layer in layers)
        self._legend.setText(legend_text(list(keys)))
        if shown.folded:
            self.period.show_frequency(shown.folded.frequency_uhz)
        if shown.star:
            self.facts.setText(shown.describe_period())
            self.aligned.setEnabled(len(shown.points.bands) > 1)
        if self.toggle.isChecked():
            self.tools.folding.show_fold(shown)
            if self.tools.frequencies.unit != shown.unit:
                self.tools.frequencies.show_plan(self._solver.plan, shown)

    def _zoomed_by_hand(self, place: pg.PlotItem, *_: object) -> None:
        self._zoomed = place
        self._zoom_timer.start()

    def _follow_zoom(self) -> None:
        """The sliding FT is computed again for the range that it, or the spectrum, has been zoomed to."""
        view, zoom = self._view_at(self._zoomed), self.plots.zoom_of(self._zoomed)
        if self.shown and view == "sliding":
            self._change({"sliding_ranges": zoom or (None, None)}, ["sliding"])
        elif self.shown and view == "spectrum":
            self._change({"sliding_ranges": (self.shown.sliding_ranges[0], zoom and zoom[0])}, ["sliding"])

    def _view_at(self, place: pg.PlotItem) -> str:
        return self._views[self.plots.plots.index(place)]

    def _on_screen(self) -> tuple[Inspection | None, list[list[str]]]:
        ranges: dict[str, tuple[Range, Range | None]] = {}
        for view, place in zip(self._views, self.plots.plots, strict=True):
            if zoom := self.plots.zoom_of(place):
                # The screen shows what is left of the spectrum, and a figure the fitted peaks too.
                ranges[view] = (zoom[0], None) if view == "spectrum" and self.shown and self.shown.has_modes else zoom
        rows = [self._views[:-2], self._views[-2:]]
        return self.shown and replace(self.shown, ranges=ranges), rows

    # Tools

    def _toggled(self) -> None:
        self.tools.setVisible(self.toggle.isChecked())
        self._fit_tools()
        if self.toggle.isChecked():
            self._fill_tools()
        else:
            self.tools.plotting.part.setCurrentIndex(0)
            self._part_chosen()

    def _name_toggle(self) -> None:
        count = len(self._solver.plan.components)
        self.toggle.setText(f"Tools ({count} fitted)" if count else "Tools")

    def _fill_tools(self) -> None:
        self.tools.show_item(self._row if self.shown else None, self._solver.plan, self.shown)
        if self.shown and self.shown.solved is None:
            self._solver.fit()

    def _fit_tools(self) -> None:
        """A page of one line gives its room to the plots. The table of frequencies brings the spectrum with it."""
        is_table = self.tools.currentWidget() is self.tools.frequencies
        height = self.tools.limit_height(round(TABLE_SHARE * self.height()))
        self._splitter.setSizes([self.height() - height, height])
        is_fitting = is_table and self.toggle.isChecked()
        if "spectrum" not in self.plots.places and self._views[-1] in ("spectrum", self._leading[-1][-1]):
            self.tools.plotting.choose_last("spectrum" if is_fitting else self._leading[-1][-1])
        self.tools.rows.setCurrentIndex(2 if is_fitting and self.height() < ALL_PLOTS_FROM_HEIGHT else 0)
        self._show_rows()

    def _show_rows(self) -> None:
        self.plots.show_only([self.plots.places[view] for view in [[], *self._leading][self.tools.rows.currentIndex()]])

    def _residuals_chosen(self) -> None:
        if not self.plots.places["curve"].isVisible():
            self.tools.rows.setCurrentIndex(1 if "curve" in self._leading[0] else 2)
            self._show_rows()
        self._change({}, ["curve", "residuals"])

    def _part_chosen(self) -> None:
        if self._item:
            self._choosing.request(
                partial(self.prepare, self._item, **self.tools.plotting.part.currentData()), self._show
            )

    def _dragged(self, x_range: Range, y_range: Range | None) -> None:
        if self.shown and self._row:
            self.tools.cleaning.add_masks(self._row, self.shown.masks_in(x_range, y_range, "residuals" in self._views))

    def _keep_period(self, period_d: float | None) -> None:
        if self.shown and self._row:
            self._session.items.edit([self._row], {"period_d": period_d}, "choice of the period")
            self._change({"frequency_uhz": None}, FOLD_VIEWS if period_d == self.shown.curve.edits.period_d else ())

    def _clicked(self, place: pg.PlotItem, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """A click folds on a peak. With Shift it prewhitens one of the spectrum, and keeps one of the periodogram."""
        view, with_shift = self._view_at(place), bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        reach = (
            6 * place.getViewBox().viewPixelSize()[0] * (np.log(10) * point.x() if self.plots.is_log_x(place) else 1)
        )
        if self.shown and view == "periodogram" and self.plots.drawn[place].layers:
            period_d = period_near(as_star(photometry_of(self.shown.item)), point.x(), reach)
            self._fold_on_peak(1 / (period_d * CYCLES_PER_DAY))
            if with_shift:
                self._keep_period(period_d)
        elif self.shown and view == "spectrum" and (peak := peak_near(self.shown.remaining, point.x(), reach)):
            self._fold_on_peak(peak.frequency_uhz)
            if with_shift:
                if not self.toggle.isChecked():
                    self.toggle.click()
                self.tools.setCurrentWidget(self.tools.frequencies)
                self._fit(self._solver.wanted.adding([peak.frequency_uhz]), search=False)

    def _fold_on_peak(self, frequency_uhz: float) -> None:
        solution = self.shown.solved.solution if self.shown and self.shown.solved else None
        coherent = solution.frequencies_uhz if solution and len(solution.points.problem.campaigns) == 1 else []
        everything = bool(np.isclose(frequency_uhz, coherent, rtol=1e-12).any())
        self._change({"frequency_uhz": frequency_uhz, "epoch_s": None, "everything": everything}, FOLD_VIEWS)

    def _fit(self, plan: Plan, search: bool) -> None:
        self.problem.show_message()
        self._solver.fit(plan, search)

    def _solved(self, plan: Plan, result: Result) -> None:
        if isinstance(result, UsageError):
            self.problem.show_message(result)
        elif self.shown:
            self._change({"solved": result}, set(VIEWS) - {"fold", "periodogram", "window"})
            self._name_toggle()
            self.tools.frequencies.show_plan(plan, self.shown)
