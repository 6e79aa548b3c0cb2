"""Choosing an item's period. Each choice is an edit."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.gui.photometry.fields import small_button
from vclass.gui.widgets.controls import combo_box, text_field
from vclass.gui.widgets.layouts import row
from vclass.photometry.data.units import CYCLES_PER_DAY, period_text, typed_period_d
from vclass.photometry.periods.choices import Choice


class PeriodRow(QWidget):
    chosen = Signal(object)
    """In days, or None for the one that is found."""
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._choices: list[Choice] = []
        self._period_d = 0.0
        self.choice = combo_box([], self._picked, "P steps through these periods, and Shift+P back")
        self.choice.setSizeAdjustPolicy(self.choice.SizeAdjustPolicy.AdjustToContents)
        self.typed = text_field("Other period", self._typed, "In days, or with s, min, h, µHz or c/d", 10, False)
        self.double = small_button("×2", lambda: self.chosen.emit(2 * self._period_d), "Fold on twice the period")
        self.halve = small_button("÷2", lambda: self.chosen.emit(self._period_d / 2), "Fold on half the period")
        self.setLayout(row(self.choice, self.double, self.halve, self.typed))

    def show_choices(self, choices: list[Choice]) -> None:
        self._choices = choices
        self.choice.clear()
        self.choice.addItems(
            [f"{title}: {period_text(1 / (period * CYCLES_PER_DAY), 7)}" for title, period, _ in choices]
        )
        self.choice.setCurrentIndex(next((n for n, choice in enumerate(choices) if choice.is_current), -1))
        self.setEnabled(bool(choices))

    def show_frequency(self, frequency_uhz: float) -> None:
        """That of the fold, which ×2 and ÷2 start from."""
        self._period_d = 1 / (frequency_uhz * CYCLES_PER_DAY)

    def step(self, direction: int) -> None:
        if self._choices:
            self.choice.setCurrentIndex((self.choice.currentIndex() + direction) % len(self._choices))
            self._picked()

    def _picked(self) -> None:
        number = self.choice.currentIndex()
        self.chosen.emit(self._choices[number].period_d if number else None)

    def _typed(self, text: str) -> None:
        try:
            period_d = typed_period_d(text.replace(",", "."))
        except UsageError as error:
            self.refused.emit(error)
        else:
            self.typed.clear()
            self.chosen.emit(period_d)
