"""The controls of the fold."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.gui.photometry.fields import text_field
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.photometry.analysis.folding import BINS
from vclass.photometry.inspection import Inspection
from vclass.photometry.units import period_text, typed_frequency

FINE_CYCLES = 0.02
"""How far one fine step moves the last point against the first."""


class FoldPanel(QWidget):
    fold_wanted = Signal(float)
    """With the frequency. The epoch and the bins are the panel's."""
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Inspection | None = None
        self.epoch_s: float | None = None
        self.everything = False
        """Whether the period is the user's own, and so counts the cycles between all visits."""
        self.period = text_field("0.086 d", self._period_typed, "In days, or with s, min, h, µHz or c/d", 14)
        self.epoch = text_field("automatic", self._epoch_typed, "The date of phase 0; empty for an automatic one", 14)
        self._clock = text_label("Epoch")
        self.double = button("×2", lambda: self._scale(0.5), "Double the period")
        self.halve = button("÷2", lambda: self._scale(2), "Halve the period")
        self.shorter = button("−", lambda: self._nudge(1), "A slightly shorter period; hold to go on")
        self.longer = button("+", lambda: self._nudge(-1), "A slightly longer period; hold to go on")
        for action in (self.double, self.halve, self.shorter, self.longer):
            action.setFixedWidth(5 * self.fontMetrics().averageCharWidth() + 6)
        self.shorter.setAutoRepeat(True)
        self.longer.setAutoRepeat(True)
        self.bin_count = combo_box(
            [f"{count} bins" for count in (8, 12, BINS, 50, 100, 200, 500)], lambda: self._scale(1)
        )
        self.bin_count.setCurrentText(f"{BINS} bins")
        buttons = (self.double, self.halve, self.shorter, self.longer)
        layout = row(text_label("Period"), self.period, *buttons, self._clock, self.epoch, self.bin_count, None)
        layout.setContentsMargins(4, 4, 4, 4)
        self.setLayout(layout)

    @property
    def bins(self) -> int:
        return int(self.bin_count.currentText().split()[0])

    def forget(self) -> None:
        self.epoch_s = None
        self.everything = False

    def show_fold(self, shown: Inspection | None) -> None:
        self._shown = shown
        self.period.setText(period_text(shown.folded.frequency_uhz) if shown else "")
        if shown:
            date = f"{shown.clock.date(shown.folded.epoch_s):.6f}"
            self._clock.setText(f"Epoch ({shown.clock.name if shown.clock.zero_d > 1e6 else 'd'})")
            self.epoch.setPlaceholderText(date)
            self.epoch.setText("" if self.epoch_s is None else date)

    def _scale(self, factor: float) -> None:
        if self._shown:
            self.fold_wanted.emit(self._shown.folded.frequency_uhz * factor)

    def _nudge(self, sign: int) -> None:
        if self._shown:
            folded = self._shown.folded
            self.fold_wanted.emit(
                max(folded.frequency_uhz + sign * FINE_CYCLES * 1e6 / folded.span_s, folded.frequency_uhz / 2)
            )

    def _period_typed(self, text: str) -> None:
        try:
            frequency = typed_frequency(text, "d")[0]
        except UsageError as error:
            self.refused.emit(error)
        else:
            self.everything = True
            self.fold_wanted.emit(frequency)

    def _epoch_typed(self, text: str) -> None:
        try:
            self.epoch_s = self._shown.clock.seconds(float(text)) if text and self._shown else None
        except UsageError as error:
            self.refused.emit(error)
        except ValueError:
            self.refused.emit("An epoch is a date in days, such as 2459000.25.")
        else:
            self._scale(1)
