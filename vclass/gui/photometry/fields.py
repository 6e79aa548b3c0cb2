"""Small controls of the light-curve tools."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from vclass.core.errors import UsageError
from vclass.gui.widgets.controls import button


def small_button(text: str, pressed: Callable[[], object], tip: str) -> QPushButton:
    small = button(text, pressed, tip)
    small.setFixedWidth(5 * small.fontMetrics().averageCharWidth() + 6)
    return small


def positive_number(text: str, what: str) -> float | None:
    """None for an empty field."""
    try:
        number = float(text) if text else None
    except ValueError:
        number = 0
    if number is not None and not 0 < number < 1e12:
        raise UsageError(f"{what} must be a positive number.")
    return number
