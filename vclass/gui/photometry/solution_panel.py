"""The table of a star's frequencies, and the controls that change its solution."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from vclass.core.errors import UsageError
from vclass.core.text_tables import cell_text
from vclass.gui.widgets.controls import button, text_field
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable
from vclass.photometry.data.edits import checked_band
from vclass.photometry.data.units import UNITS, in_unit, quoted
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.plots.spectra import amplitude_title
from vclass.photometry.sines.choices import annotation_text, with_typed
from vclass.photometry.sines.naming import artefact_at, with_combinations_tied
from vclass.photometry.sines.plan import Plan, formula
from vclass.photometry.spectrum.peaks import Peak, list_peaks

UNFITTED = 12


class SolutionPanel(QWidget):
    """The table lists the plan's components, then the highest peaks that are left."""

    plan_wanted = Signal(object, bool)
    """The plan, and whether to search on from it."""
    peak_chosen = Signal(float)
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.plan, self.unit = Plan(), "µHz"
        self._shown: Inspection | None = None
        self._peaks: list[Peak] = []
        self.table = TextTable()
        self.table.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.table.setMinimumHeight(60)
        self.table.cellClicked.connect(lambda row, _: self.peak_chosen.emit(self._frequency(self.table.line_at(row))))
        self.table.allow_sorting()
        self.table.cellDoubleClicked.connect(self._double_clicked)
        self.table.itemSelectionChanged.connect(self._enable)
        typed = "2900.5 or 345 s is fitted, =2900.5 is fixed, and 2f1 − f3 is tied. f2 = 2f1 changes f2."
        self.entry = text_field("Add: 2900.5 or 2f1", self._guarded(self._typed), typed, 12, on_leaving=False)
        self.band = text_field("Band (µHz): low, high", self._guarded(self._band_typed), "Where to search", 12)
        self.notes = text_label(wrap=True)
        self.fit = button(
            "Prewhiten", self._fit_selected, "Fit and take out the chosen peak, or the highest that is left"
        )
        self.fit_all = button("Automatic", self._search, "Prewhiten until no significant peak is left")
        self.drop = button("Drop", self._drop, "Take the chosen frequencies out of the solution")
        self.fix = button("Fix", self._fix, "Hold the chosen frequencies where they are, or set them free")
        self.tie = button("Tie all", self._tie, "Tie the harmonics and combinations to their parents")
        self.reset = button("Clear", lambda: self._want(replace(self.plan, components=())))
        tip = "Type ℓ, m and a remark, as in f3: l=1 m=-1 trapped. With f3: omit, it stays out of the paper."
        self.annotate = button("Annotate", self._annotate, tip)
        actions = QGridLayout()
        for n, action in enumerate((self.fit, self.fit_all, self.drop, self.fix, self.tie, self.reset)):
            actions.addWidget(action, *divmod(n, 2))
        actions.setRowStretch(3, 1)
        controls = row(self.entry, self.annotate, self.band, self.notes, grow=self.notes)
        self.setLayout(column(controls, row(self.table, actions, grow=self.table), margin=4))

    def _guarded(self, action: Callable[[str], None]) -> Callable[[str], None]:
        def run(text: str) -> None:
            try:
                action(text)
            except UsageError as error:
                self.refused.emit(error)

        return run

    def show_plan(self, plan: Plan, shown: Inspection | None) -> None:
        """Without a solution in `shown`, the plan's components are listed bare, so that they can still be dropped."""
        self.plan, self._shown, self.unit = plan, shown, shown.unit if shown else self.unit
        star = shown.solved if shown else None
        found = star.solution.residual if star else None
        self._peaks = list_peaks(found, UNFITTED) if found else []
        self.band.setText("{:g}, {:g}".format(*plan.band_uhz) if plan.band_uhz else "")
        self.notes.setText(" ".join(star.notes) if star else "")
        rows = []
        if shown:
            rows += self._fitted_rows(shown)
        if shown and found:
            for peak in self._peaks:
                cells = [f"{in_unit(peak.frequency_uhz, shown.unit):.7g}", cell_text(peak.amplitude_ppt, "_ppt")]
                remark = "; ".join(filter(None, ["not fitted", artefact_at(found, peak.frequency_uhz)]))
                rows.append(["", *cells, cell_text(peak.snr, "snr"), cell_text(peak.fap, "fap"), remark])
        if shown:
            other = "µHz" if shown.unit == "period" else "period"
            for line, cells in enumerate(rows):
                cells.insert(2, f"{in_unit(self._frequency(line), other):.7g}")
            rows.insert(
                0, ["Name", UNITS[shown.unit], UNITS[other], amplitude_title(shown), "S/N", "False alarm", "Remark"]
            )
        self.table.fill(rows)
        self.table.clearSelection()
        self.table.setCurrentCell(-1, -1)
        self._enable()

    def _fitted_rows(self, shown: Inspection) -> list[list[str]]:
        if shown.solved is None:
            return [
                [c.name, f"{in_unit(c.frequency_uhz, shown.unit):.7g}", "", "", "", formula(c.terms)]
                for c in self.plan.components
            ]
        rows = []
        for mode, record in zip(shown.solved.solution.modes, shown.solved.sine_records(), strict=True):
            peak, value = mode.peak, in_unit(mode.peak.frequency_uhz, shown.unit)
            pairs = (
                (value, value * mode.frequency_error_uhz / peak.frequency_uhz),
                (peak.amplitude_ppt, mode.amplitude_error_ppt),
            )
            numbers = [quoted(*pair) for pair in pairs]
            said = [
                f"{symbol} = {record[name]}" for name, symbol in (("l", "ℓ"), ("m", "m")) if record[name] is not None
            ]
            said += [str(record[name]) for name in ("multiplet", "remark", "constraint") if record[name]]
            remark = "; ".join(said if record["in_paper"] else [*said, "not in the paper"])
            rows.append([mode.component.name, *numbers, cell_text(peak.snr, "snr"), cell_text(peak.fap, "fap"), remark])
        return rows

    def _frequency(self, line: int) -> float:
        return [*self.plan.frequencies_uhz.tolist(), *(peak.frequency_uhz for peak in self._peaks)][line]

    @property
    def _chosen(self) -> list[int]:
        return sorted(self.table.line_at(index.row()) for index in self.table.selectionModel().selectedRows())

    @property
    def _chosen_numbers(self) -> list[int]:
        return [self.plan.components[line].number for line in self._chosen if line < len(self.plan.components)]

    def _all_held(self) -> bool:
        chosen = [self.plan.get(number) for number in self._chosen_numbers]
        return bool(chosen) and all(component.fixed or component.terms for component in chosen)

    def _enable(self) -> None:
        star = self._shown.solved if self._shown else None
        for action in (self.drop, self.fix, self.annotate):
            action.setEnabled(bool(self._chosen_numbers))
        self.fix.setText("Free" if self._all_held() else "Fix")
        self.fit.setEnabled(bool(self._peaks))
        self.fit_all.setEnabled(self._shown is not None)
        self.reset.setEnabled(bool(self.plan.components))
        pairs = zip(self.plan.components, star.patterns.identities, strict=True) if star else ()
        self.tie.setEnabled(any(identity.terms and not (c.terms or c.fixed) for c, identity in pairs))

    def _want(self, plan: Plan, search: bool = False) -> None:
        self.plan_wanted.emit(plan, search)

    def _search(self) -> None:
        self._want(self.plan, search=True)

    def _fit_selected(self) -> None:
        known = len(self.plan.components)
        lines = [line for line in self._chosen if line >= known] or [known]
        self._want(self.plan.adding(map(self._frequency, lines)))

    def _double_clicked(self, row: int) -> None:
        if self.table.line_at(row) < len(self.plan.components):
            self._annotate()
        else:
            self._fit_selected()

    def _drop(self) -> None:
        self._want(self.plan.dropping(self._chosen_numbers))

    def _fix(self) -> None:
        plan, fixed = self.plan, not self._all_held()
        for number in self._chosen_numbers:
            plan = plan.setting(number, plan.get(number).frequency_uhz, fixed)
        self._want(plan)

    def _annotate(self) -> None:
        for number in self._chosen_numbers[:1]:
            self.entry.setText(annotation_text(self.plan.get(number)))
            self.entry.setFocus()

    def _tie(self) -> None:
        if self._shown and self._shown.solved:
            self._want(with_combinations_tied(self._shown.solved.solution))

    def _typed(self, text: str) -> None:
        if text and (shown := self._shown):
            self._want(with_typed(self.plan, text, shown.remaining, shown.unit))
            self.entry.clear()

    def _band_typed(self, text: str) -> None:
        self._want(replace(self.plan, band_uhz=checked_band(text)))
