"""The controls that edit a light curve: masks, clipping and detrending."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.core.parameters import ParameterError, Range
from vclass.gui.photometry.fields import text_field
from vclass.gui.photometry.marks import PAN, POINTS, STRETCH
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.text import text_label
from vclass.photometry.analysis.robust import runs_of
from vclass.photometry.edits import MASKS, Cleaning, with_masks
from vclass.photometry.inspection import Inspection
from vclass.photometry.stars import curve_of
from vclass.workflows.session import Session


class CleaningPanel(QWidget):
    mode_chosen = Signal(str)
    refused = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._row: int | None = None
        specs = Cleaning.specs()
        tip = "Shift-drag always masks a stretch, and Ctrl-drag points"
        self.mode = combo_box([PAN, STRETCH, POINTS], lambda: self.mode_chosen.emit(self.mode.currentText()), tip)
        self.unmask = button("Unmask all", self._unmask)
        self.fields = {name: text_field("0", lambda _: self._apply(), spec.help, 4) for name, spec in specs.items()}
        self.for_all = button("Use for all stars…", self._apply_to_all, "Give every item this clipping and detrending")
        titled = [part for name, field in self.fields.items() for part in (text_label(specs[name].title), field)]
        layout = row(text_label("Drag to"), self.mode, self.unmask, *titled, self.for_all, None)
        layout.setContentsMargins(4, 4, 4, 4)
        self.setLayout(layout)

    def show_row(self, row: int | None) -> None:
        self._row = row
        edits = self._session.store.items.edits(row) if row else {}
        for name, field in self.fields.items():
            field.setText(f"{getattr(Cleaning.of(edits), name):g}")
        self.unmask.setEnabled(bool(edits.get(MASKS)))

    def mask_range(self, row: int, shown: Inspection, x_range: Range, y_range: Range | None, residuals: bool) -> None:
        """The ranges are those of the plot, which may show the residuals."""
        time_s = shown.axis.time_s(x_range[0]), shown.axis.time_s(x_range[1])
        masks = [[*time_s, *(y_range or ())]]
        if y_range and residuals and shown.has_modes:
            times, left = shown.residuals()
            inside = (times >= time_s[0]) & (times <= time_s[1]) & (left >= y_range[0]) & (left <= y_range[1])
            starts, stops = runs_of(inside)
            masks = np.c_[times[starts], times[stops - 1]].tolist()
        items = self._session.store.items
        try:
            edits, count = with_masks(curve_of(items.load(row, edited=False)), items.edits(row), masks)
        except UsageError as error:
            self.refused.emit(error)
        else:
            self._session.items.edit(
                [row], edits, "masking of 1 point" if count == 1 else f"masking of {count:,} points"
            )

    def _unmask(self) -> None:
        if self._row:
            self._session.items.edit([self._row], {MASKS: None}, "unmasking")

    def _typed(self) -> Cleaning | None:
        try:
            return Cleaning().changed({name: field.text() or 0 for name, field in self.fields.items()})
        except ParameterError as error:
            self.refused.emit(
                " ".join(f"{Cleaning.specs()[name].title}: {why}." for name, why in error.problems.items())
            )
            return None

    def _apply(self) -> None:
        if self._row and (cleaning := self._typed()):
            self._session.items.edit([self._row], cleaning.as_edits())

    def _apply_to_all(self) -> None:
        rows, cleaning = self._session.store.select().tolist(), self._typed()
        question = f"Give all {len(rows):,} items this clipping and detrending? They will be predicted again."
        if cleaning and confirmed(self, question, "Use for all"):
            self._session.items.edit(rows, cleaning.as_edits())
