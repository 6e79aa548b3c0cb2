"""Inspecting a light curve: its plots, and the tools that lead from a first look to a paper's table and figure."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from vclass.core.errors import UsageError
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.gui.photometry.cleaning_panel import CleaningPanel
from vclass.gui.photometry.curve_plots import LEGEND, CurvePlots
from vclass.gui.photometry.fold_panel import FoldPanel
from vclass.gui.photometry.last_plot import LastPlot
from vclass.gui.photometry.saving import SaveMenu
from vclass.gui.photometry.solution_panel import SolutionPanel
from vclass.gui.photometry.solver import Result, Solver
from vclass.gui.science_views import InspectView
from vclass.gui.widgets.controls import button, check_box, combo_box
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ErrorLabel, legend_label
from vclass.gui.widgets.theme import icon
from vclass.photometry.analysis.folding import BINS, Fold, fold
from vclass.photometry.analysis.peaks import peak_near
from vclass.photometry.analysis.times import TimeAxis
from vclass.photometry.fitting.plan import Plan
from vclass.photometry.inspection import Inspection
from vclass.photometry.stars import curve_of
from vclass.photometry.units import UNITS
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest

MIN_VISIT_POINTS = 5
TABLE_HEIGHT = 250
ALL_PLOTS_FROM_HEIGHT = 700
"""In a lower view, the table of frequencies leaves room for one row of plots."""


class CurveView(InspectView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._with_slow_peaks = session.task.name != "pulsation"
        self._item: Item | None = None
        self._row: int | None = None
        self._all_visits: Inspection | None = None
        self._kept_zoom: tuple[int | None, Range | None] = (None, None)
        self.shown: Inspection | None = None
        self._visiting, self._folding = LatestRequest(session.jobs), LatestRequest(session.jobs)
        self._solver = Solver(session, self._solved)

        self.plots = CurvePlots()
        self.plots.peak_clicked.connect(self._peak_clicked)
        self.plots.curve_view.dragged.connect(self._dragged)
        self.problem = ErrorLabel()
        self.toggle = button("Tools", self._toggled, "Fit frequencies, fold, mask and change the plots")
        self.toggle.setCheckable(True)
        self.toggle.setIcon(icon("sine-wave"))
        self.save_menu = SaveMenu(self, session, self._on_screen)
        save = button("Save", lambda: None, "A figure for print, or a table")
        save.setMenu(self.save_menu)
        self._tools = self._make_tools()
        self._tools.hide()

        legend = legend_label(LEGEND)
        below = row(legend, save, self.toggle, grow=legend)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(container(column(self.plots, self.problem, below, grow=self.plots)))
        self._splitter.addWidget(self._tools)
        self._splitter.setStretchFactor(0, 1)
        self.setLayout(column(self._splitter))

    def _make_tools(self) -> QTabWidget:
        self.frequencies = SolutionPanel()
        self.frequencies.plan_wanted.connect(self._fit)
        self.frequencies.peak_chosen.connect(self._fold_on_peak)
        self.folding = FoldPanel()
        self.folding.fold_wanted.connect(self._fold_on)
        self.cleaning = CleaningPanel(self._session)
        self.cleaning.mode_chosen.connect(partial(setattr, self.plots.curve_view, "mode"))
        self.last = LastPlot(self._session, self.plots)
        for panel in (self.frequencies, self.folding, self.cleaning, self.last):
            panel.refused.connect(self.problem.show_message)
        self.visit = combo_box([], self._visit_chosen)
        self.unit = combo_box(list(UNITS), self._unit_chosen, "The unit of frequencies")
        self.time = combo_box(["Elapsed time", "Dates"], self._time_chosen, "Dates show the gaps at their true length")
        self.residuals = check_box(
            "Residuals", self._residuals_chosen, "Plot what the fit leaves, in place of the flux"
        )
        plotting = row(self.visit, self.unit, self.time, self.last, None)
        plotting.setContentsMargins(4, 4, 4, 4)
        tabs = QTabWidget()
        tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages: dict[str, QWidget] = {
            "Frequencies": self.frequencies,
            "Fold": self.folding,
            "Mask and clean": self.cleaning,
            "Plots": container(plotting),
        }
        for title, page in pages.items():
            tabs.addTab(page, title)
        self.rows = combo_box(["All plots", "Light curve and fold", "Spectrum"], self._show_rows, "The plots to show")
        tabs.setCornerWidget(container(row(self.residuals, self.rows)))
        tabs.currentChanged.connect(self._fit_tools)
        self.tabs = tabs
        return tabs

    def _fit_tools(self) -> None:
        """A page of one line gives its room to the plots."""
        line = self.tabs.tabBar().sizeHint().height() + self.folding.sizeHint().height() + 6
        is_table = self.tabs.currentWidget() is self.frequencies
        self.tabs.setMinimumHeight(self.tabs.minimumSizeHint().height() if is_table else line)
        self.tabs.setMaximumHeight(2**20 if is_table else line)
        height = TABLE_HEIGHT if is_table else line
        self._splitter.setSizes([self.height() - height, height])
        is_cramped = is_table and self.toggle.isChecked() and self.height() < ALL_PLOTS_FROM_HEIGHT
        self.rows.setCurrentText("Spectrum" if is_cramped else "All plots")
        self._show_rows()

    def _show_rows(self) -> None:
        plots = self.plots
        rows = [[], [plots.curve_plot, plots.fold_plot], [plots.spectrum_plot, plots.last_plot]]
        plots.show_only(rows[self.rows.currentIndex()])

    def _residuals_chosen(self) -> None:
        if self.rows.currentText() == "Spectrum":
            self.rows.setCurrentText("Light curve and fold")
            self._show_rows()
        self._draw_curve()

    def prepare(self, item: Item) -> Inspection:
        return Inspection.of(item, self._with_slow_peaks)

    def show_item(self, item: Item | None, prepared: Inspection | None) -> None:
        if self.shown:  # a mask or an undo brings the same star again, and should leave the zoom
            zoom = self.plots.zoom_of(self.plots.curve_plot)
            self._kept_zoom = self._row, zoom[0] if zoom else None
        self._item, self._all_visits = item, prepared
        self._row = self._session.row if item else None
        self._visiting.drop()
        count = len(prepared.curve.visit_starts) if prepared else 1
        self.visit.clear()
        self.visit.addItems(["All visits", *(f"Visit {n + 1}" for n in range(count))] if count > 1 else ["One visit"])
        self.visit.setEnabled(count > 1)
        self._show(prepared)
        if prepared and self._kept_zoom[0] == self._row and self._kept_zoom[1]:
            self.plots.zoom_to(self.plots.curve_plot, self._kept_zoom[1])

    def _show(self, shown: Inspection | None) -> None:
        self._folding.drop()
        self.folding.forget()
        self.problem.show_message()
        self.shown = shown and self._with_time_axis(replace(shown, unit=self.unit.currentText()))
        item = replace(self._item, data=shown.curve) if shown and self._item else None
        self._solver.start(item, self._row if shown is self._all_visits else None)
        count = len(self._solver.plan.components)
        self.toggle.setText(f"Tools ({count} fitted)" if count else "Tools")
        if self.shown is None:
            self.plots.clear_marks()
        else:
            self.time.setItemText(1, self.shown.clock.title)
            self.plots.show_curve(self.shown)
            self.plots.show_spectrum(self.shown)
            self.plots.show_fold(self.shown)
            if self.folding.bins != BINS:
                self._fold_on(self.shown.folded.frequency_uhz)
        self.last.show_star(self.shown)
        if self.toggle.isChecked():
            self._fill_tools()

    def _fill_tools(self) -> None:
        self.frequencies.show_plan(self._solver.plan, self.shown)
        self.folding.show_fold(self.shown)
        self.cleaning.show_row(self._row)
        self.residuals.setEnabled(bool(self.shown and self.shown.has_modes))
        if self.shown and self.shown.star is None:
            self._solver.fit()

    def _toggled(self) -> None:
        self._tools.setVisible(self.toggle.isChecked())
        self._fit_tools()
        if self.toggle.isChecked():
            self._fill_tools()
        else:
            self.visit.setCurrentIndex(0)
            self._visiting.drop()
            self._show(self._all_visits)

    def _on_screen(self) -> tuple[Inspection | None, str]:
        if self.shown is None:
            return None, ""
        plots = self.plots
        curve = "residuals" if self.residuals.isChecked() and self.shown.has_modes else "curve"
        views = {curve: plots.curve_plot, "fold": plots.fold_plot, self.last.kind: plots.last_plot}
        ranges = {view: zoom for view, plot in views.items() if (zoom := plots.zoom_of(plot))}
        if zoom := plots.zoom_of(plots.spectrum_plot):
            # The screen shows what is left, and a figure the fitted peaks too.
            whole = self.shown.star.original if self.shown.star else self.shown.periodogram
            top = self.shown.spectrum_ranges(replace(whole, band_uhz=zoom[0]))[1] if self.shown.has_modes else zoom[1]
            ranges["spectrum"] = zoom[0], top
        return replace(self.last.applied_to(self.shown), ranges=ranges), self.last.kind

    def _visit_chosen(self) -> None:
        number, item = self.visit.currentIndex(), self._item
        if not (item and number):
            self._visiting.drop()
            self._show(self._all_visits)
            return
        curve = curve_of(item)
        chosen = np.zeros(len(curve.time_s), bool)
        chosen[curve.visit_slices[number - 1]] = True
        self._show(None)
        if chosen.sum() < MIN_VISIT_POINTS:
            self.problem.show_message("This visit has too few points for a spectrum.")
        else:
            visit = replace(curve.only(chosen), masked_s=None, masked_ppt=None)
            self._visiting.request(
                partial(self.prepare, replace(item, data=visit, id=f"{item.id}, visit {number}")), self._show
            )

    def _unit_chosen(self) -> None:
        if self.shown:
            self.shown = replace(self.shown, unit=self.unit.currentText())
            self._draw_spectrum()
            self.plots.show_fold(self.shown)
            self.frequencies.show_plan(self._solver.plan, self.shown)
            self.last.show_star(self.shown)

    def _with_time_axis(self, shown: Inspection) -> Inspection:
        return replace(
            shown, axis=TimeAxis.dated(shown.curve, shown.clock) if self.time.currentIndex() else shown.elapsed
        )

    def _time_chosen(self) -> None:
        if self.shown:
            self.shown = self._with_time_axis(self.shown)
            self.plots.show_curve(self.shown, self.residuals.isChecked())

    def _draw_curve(self) -> None:
        if self.shown:
            zoom = self.plots.zoom_of(self.plots.curve_plot)
            self.plots.show_curve(self.shown, self.residuals.isChecked())
            if zoom:
                self.plots.zoom_to(self.plots.curve_plot, zoom[0])

    def _draw_spectrum(self, keep_zoom: bool = True) -> None:
        if self.shown:
            zoom = self.plots.zoom_of(self.plots.spectrum_plot)
            self.plots.show_spectrum(self.shown)
            if zoom and keep_zoom:
                self.plots.zoom_to(self.plots.spectrum_plot, zoom[0])

    def _dragged(self, x_range: Range, y_range: Range | None) -> None:
        if self.shown and self._row:
            self.cleaning.mask_range(self._row, self.shown, x_range, y_range, self.residuals.isChecked())

    def _peak_clicked(self, frequency_uhz: float, reach_uhz: float, prewhiten: bool) -> None:
        if self.shown is None:
            return
        found = self.shown.star.solution.residual if self.shown.star else self.shown.periodogram
        if peak := peak_near(found, frequency_uhz, reach_uhz):
            self._fold_on_peak(peak.frequency_uhz)
            if prewhiten:
                if not self.toggle.isChecked():
                    self.toggle.click()
                self.tabs.setCurrentWidget(self.frequencies)
                self._fit(self._solver.wanted.adding([peak.frequency_uhz]), search=False)

    def _fold_on_peak(self, frequency_uhz: float) -> None:
        self.folding.forget()
        if self.shown and (star := self.shown.star) and len(star.solution.points.problem.campaigns) == 1:
            self.folding.everything = any(np.isclose(frequency_uhz, star.solution.frequencies_uhz, rtol=1e-12))
        self._fold_on(frequency_uhz)

    def _fold_on(self, frequency_uhz: float) -> None:
        if self.shown:
            panel = self.folding
            work = partial(fold, self.shown.curve, frequency_uhz, panel.epoch_s, panel.bins, panel.everything)
            self._folding.request(work, self._folded)

    def _folded(self, folded: Fold) -> None:
        if self.shown:
            self.shown = replace(self.shown, folded=folded)
            self.problem.show_message()
            self.plots.show_fold(self.shown)
            self.folding.show_fold(self.shown)

    def _fit(self, plan: Plan, search: bool) -> None:
        self.problem.show_message()
        self._solver.fit(plan, search)

    def _solved(self, plan: Plan, result: Result) -> None:
        if self.shown is None:
            return
        if isinstance(result, UsageError):
            self.problem.show_message(result)
            return
        before = self.shown.star.solution.plan.band_uhz if self.shown.star else None
        self.shown = replace(self.shown, star=result)
        count = len(plan.components)
        self.toggle.setText(f"Tools ({count} fitted)" if count else "Tools")
        self.residuals.setEnabled(bool(count))
        self.frequencies.show_plan(plan, self.shown)
        self._draw_curve()
        self._draw_spectrum(keep_zoom=plan.band_uhz == before)
        self.last.show_star(self.shown)
