"""Inspecting a light curve: its plots, and the tools to confirm a candidate."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSplitter

from vclass.core.errors import UsageError
from vclass.core.items import Cell, Item
from vclass.core.parameters import Range
from vclass.core.progress import Progress
from vclass.core.text_tables import cell_text
from vclass.gui.photometry.curve_plots import LEGEND, CurvePlots
from vclass.gui.photometry.frequency_axis import UNITS, in_unit
from vclass.gui.photometry.plot_data import CurvePlotData, Folded
from vclass.gui.science_views import InspectView
from vclass.gui.widgets.controls import button, combo_box, configured
from vclass.gui.widgets.file_dialogs import TABLES, ask_to_save
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ErrorLabel, legend_label
from vclass.gui.widgets.text_table import TextTable
from vclass.photometry.analysis.peaks import peak_near
from vclass.photometry.analysis.prewhitening import Solution, checked_band, prewhiten, prewhiten_automatically
from vclass.photometry.analysis.sliding import spectral_window
from vclass.photometry.curve import LightCurve
from vclass.photometry.frequency_table import frequency_table, save_frequencies
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest

MIN_VISIT_POINTS = 5
Table = list[dict[str, Cell]]


class CurveView(InspectView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._item: Item | None = None
        self._all_visits: CurvePlotData | None = None
        self.data: CurvePlotData | None = None
        self.solution: Solution | None = None
        self._table: Table = []
        self._band: Range | None = None
        self._progress = Progress()
        self._visiting, self._folding, self._solving, self._windowing = (LatestRequest(session.jobs) for _ in range(4))

        self.plots = CurvePlots(with_slow_peaks=session.task.name != "pulsation")
        self.plots.peak_clicked.connect(self._peak_clicked)
        self.toggle = button("Peaks", self._toggled, "List the peaks, prewhiten, and choose a visit, band or unit")
        self.toggle.setCheckable(True)
        self.visit = combo_box([], self._visit_chosen)
        self.unit = combo_box(list(UNITS), self._unit_chosen)
        self.band = configured(
            QLineEdit(), placeholderText="Band in µHz: low, high", minimumWidth=170, maximumWidth=190
        )
        self.band.editingFinished.connect(self._band_typed)
        self.window_box = QCheckBox("Spectral window")
        self.window_box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.window_box.clicked.connect(self._show_last_plot)
        self.peaks = TextTable()
        self._problem = ErrorLabel()
        self.peaks.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.peaks.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.peaks.cellClicked.connect(lambda line, _: self._fold_on(self._frequency(line)))
        self.peaks.cellDoubleClicked.connect(lambda line, _: self._fit_or_restore(line))
        self.fit = button(
            "Prewhiten",
            self._fit_selected,
            "Fit and remove the chosen peak, as a Shift-click in the spectrum does; a fitted one is put back",
        )
        self.fit_all = button(
            "Automatic",
            lambda: self._solve(self._fitted, automatic=True),
            "Prewhiten until no significant peak is left",
        )
        self.reset = button("Reset", lambda: self._solve([]))
        self.export = button("Export…", self._export)
        controls = row(self.visit, self.unit, self.band, self.window_box, None)
        actions = column(self.fit, self.fit_all, self.reset, self.export, None)
        self._tools = container(column(controls, self._problem, row(self.peaks, actions, grow=self.peaks)))
        self._tools.hide()

        legend = legend_label(LEGEND)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(container(column(self.plots, row(legend, self.toggle, grow=legend), grow=self.plots)))
        splitter.addWidget(self._tools)
        splitter.setSizes([400, 150])
        self.setLayout(column(splitter))
        session.closing.connect(self._stop_fitting)

    def prepare(self, item: Item) -> CurvePlotData:
        assert isinstance(item.data, LightCurve)
        return CurvePlotData.of(item.data)

    def show_item(self, item: Item | None, data: CurvePlotData | None) -> None:
        self._item = item
        self._all_visits = data
        self._visiting.drop()
        count = len(data.curve.visit_starts) if data else 1
        self.visit.clear()
        self.visit.addItems(["All visits", *(f"Visit {n + 1}" for n in range(count))] if count > 1 else ["One visit"])
        self.visit.setEnabled(count > 1)
        self._show(data)

    def _show(self, data: CurvePlotData | None) -> None:
        self.data = data
        self.solution = None
        self._table = []
        self._progress.cancel.set()
        for request in (self._folding, self._solving, self._windowing):
            request.drop()
        self.peaks.setRowCount(0)
        if data is None:
            self.plots.clear_marks()
            return
        self.plots.show_curve(data)
        if self.toggle.isChecked():
            self._solve([])
            self._show_last_plot()

    @property
    def _fitted(self) -> list[float]:
        return self.solution.frequencies_uhz if self.solution else []

    def _frequency(self, line: int) -> float:
        return float(self._table[line]["frequency_uhz"] or 0)

    def _toggled(self) -> None:
        self._tools.setVisible(self.toggle.isChecked())
        self.visit.setCurrentIndex(0)
        self._show(self._all_visits)

    def _visit_chosen(self) -> None:
        number = self.visit.currentIndex()
        self._problem.show_message()
        if not (self._all_visits and number):
            self._visiting.drop()
            self._show(self._all_visits)
            return
        visit = list(self._all_visits.curve.visits())[number - 1]
        self._show(None)
        if len(visit.time_s) < MIN_VISIT_POINTS:
            self._problem.show_message("This visit has too few points for a spectrum.")
        else:
            self._visiting.request(partial(CurvePlotData.of, visit), self._show)

    def _unit_chosen(self) -> None:
        self.plots.set_unit(self.unit.currentText())
        if self.data:
            self.plots.show_fold(self.data.folded, self.data.flux_range)
            self._show_last_plot()
            self._list_peaks()

    def _band_typed(self) -> None:
        if not self.band.isModified():
            return
        self.band.setModified(False)
        try:
            self._band = checked_band(self.band.text()) if self.band.text().strip() else None
        except UsageError as error:
            self._problem.show_message(error)
        else:
            self._problem.show_message()
            self.band.clearFocus()
            self._solve(self._fitted)

    def _show_last_plot(self) -> None:
        self._windowing.drop()
        if (data := self.data) and self.window_box.isChecked():
            reach = max(150.0, 12 * data.periodogram.resolution_uhz)
            self._windowing.request(
                lambda: spectral_window(data.curve, reach), lambda window: self.plots.show_window(*window)
            )
        elif data:
            self.plots.show_sliding(data)

    def _peak_clicked(self, frequency_uhz: float, reach_uhz: float, prewhiten: bool) -> None:
        if self.data is None:
            return
        periodogram = self.solution.residual if self.solution else self.data.periodogram
        if peak := peak_near(periodogram, frequency_uhz, reach_uhz):
            self._fold_on(peak.frequency_uhz)
            if prewhiten:
                self.toggle.setChecked(True)
                self._tools.show()
                self._solve([*self._fitted, peak.frequency_uhz])

    def _fold_on(self, frequency_uhz: float) -> None:
        if data := self.data:
            self._folding.request(
                partial(Folded.of, data.curve, frequency_uhz),
                lambda folded: self.plots.show_fold(folded, data.flux_range),
            )

    def _fit_selected(self) -> None:
        """With no line selected, fit the highest peak that is left."""
        line = self.peaks.currentRow()
        self._fit_or_restore(line if line >= 0 else len(self._fitted))

    def _fit_or_restore(self, line: int) -> None:
        """The table lists the fitted peaks first, then the remaining ones."""
        fitted = self._fitted
        if line < len(fitted):
            self._solve(fitted[:line] + fitted[line + 1 :])
        elif line < len(self._table):
            self._solve([*fitted, self._frequency(line)])

    def _solve(self, frequencies: list[float], automatic: bool = False) -> None:
        if not (data := self.data):
            return
        self._progress.cancel.set()
        self._progress = Progress()
        band = self._band
        solve: Callable[..., Solution] = (
            partial(prewhiten_automatically, progress=self._progress) if automatic else prewhiten
        )
        if automatic:
            self._session.jobs.message.emit("Prewhitening…")

        def work() -> tuple[Solution, Table]:
            solution = (
                solve(data.curve, frequencies, band)
                if frequencies or band or automatic
                else Solution((), data.periodogram)
            )
            return solution, frequency_table(solution)

        def done(result: tuple[Solution, Table]) -> None:
            self.solution, self._table = result
            self.plots.show_spectrum(self.solution.residual, frame=True, fitted=len(self.solution.modes))
            self._list_peaks()
            if automatic:
                self._session.jobs.message.emit(f"Fitted {len(self._fitted)} significant peaks.")

        self._solving.request(work, done)

    def _list_peaks(self) -> None:
        unit, rows = self.unit.currentText(), []
        for line, record in enumerate(self._table):
            frequency = self._frequency(line)
            shown, error = in_unit(frequency, unit), record.get("frequency_error_uhz")
            cells = [f"{shown:.7g}", cell_text(record["amplitude_ppt"], "_ppt")]
            if isinstance(error, float):
                cells[0] += f" ± {shown * error / frequency:.2g}"
                cells[1] += f" ± {cell_text(record['amplitude_error_ppt'], 'error')}"
            rated = [cell_text(record[name], name) for name in ("snr", "fap", "fitted", "remark")]
            rows.append([str(record["name"]), *cells, *rated])
        self.peaks.fill([["Peak", UNITS[unit], "Amplitude (ppt)", "S/N", "False alarm", "Fitted", "Remark"], *rows])
        self.peaks.clearSelection()
        self.peaks.setCurrentCell(-1, -1)

    def _export(self) -> None:
        if self._item is None:
            return
        tables = [(self._item.id, self._table)]
        path = ask_to_save(
            self, "Export the frequency table", self._session.store.path.with_name("frequencies.csv"), TABLES
        )
        if path:
            jobs = self._session.jobs
            jobs.start(
                "Exporting",
                lambda _: save_frequencies(path, tables, self._session.store.items.files()),
                lambda _: jobs.message.emit(f"Wrote {path}."),
            )

    def _stop_fitting(self) -> None:
        self._solving.drop()
        self._progress.cancel.set()
