"""The controls of the fold. They change only the plot, until a period is kept."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.gui.photometry.fields import small_button
from vclass.gui.widgets.controls import button, combo_box, text_field
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.plots.inspection import Inspection

FINE_CYCLES = 0.02
"""How far one fine step moves the last point against the first."""
BIN_COUNTS = (None, 8, 12, 24, 50, 100, 200, 500)


class FoldPanel(QWidget):
    changed = Signal(dict)
    """With fields of the `Inspection`."""
    kept = Signal(float)
    refused = Signal(object)

    def __init__(self, *first: QWidget) -> None:
        super().__init__()
        self._shown: Inspection | None = None
        self._frequency_uhz = self._step_uhz = 1.0
        self.epoch = text_field("automatic", self._epoch_typed, "The date of phase 0; empty for an automatic one", 14)
        self._clock = text_label("Epoch")
        self.shorter = small_button("−", lambda: self._nudge(1), "A slightly shorter period; hold to go on")
        self.longer = small_button("+", lambda: self._nudge(-1), "A slightly longer period; hold to go on")
        self.shorter.setAutoRepeat(True)
        self.longer.setAutoRepeat(True)
        self.keep = button(
            "Keep",
            lambda: self.kept.emit(1 / (self._frequency_uhz * CYCLES_PER_DAY)),
            "Make the period of this fold the item's",
        )
        self.bins = combo_box(
            [f"{count} bins" if count else "Bins" for count in BIN_COUNTS],
            lambda: self.changed.emit({"bins": BIN_COUNTS[self.bins.currentIndex()]}),
        )
        layout = row(*first, self.shorter, self.longer, self.keep, self._clock, self.epoch, self.bins, None)
        layout.setContentsMargins(4, 4, 4, 4)
        self.setLayout(layout)

    def show_fold(self, shown: Inspection | None) -> None:
        self._shown = shown
        self.setEnabled(bool(shown and shown.folded))
        if shown and (folded := shown.folded):
            self._frequency_uhz = folded.frequency_uhz
            self._step_uhz = FINE_CYCLES * 1e6 / float(folded.time_s.max() - folded.time_s.min())
            date = f"{shown.clock.date(folded.epoch_s):.6f}"
            self._clock.setText(f"Epoch ({shown.clock.name if shown.clock.zero_d > 1e6 else 'd'})")
            self.epoch.setPlaceholderText(date)
            self.epoch.setText("" if shown.epoch_s is None else date)
            self.keep.setEnabled(shown.frequency_uhz is not None)

    def _nudge(self, sign: int) -> None:
        self._frequency_uhz = max(self._frequency_uhz + sign * self._step_uhz, self._frequency_uhz / 2)
        self.changed.emit({"frequency_uhz": self._frequency_uhz})

    def _epoch_typed(self, text: str) -> None:
        try:
            self.changed.emit({"epoch_s": self._shown.clock.seconds(float(text)) if text and self._shown else None})
        except UsageError as error:
            self.refused.emit(error)
        except ValueError:
            self.refused.emit("An epoch is a date in days, such as 2459000.25.")
