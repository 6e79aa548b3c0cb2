"""Rows, columns and containers."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

from vclass.gui.widgets.controls import configured

Part = QWidget | QLayout | None


def _add_parts(layout: QHBoxLayout | QVBoxLayout, parts: Sequence[Part], grow: Part) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: Part, grow: Part = None) -> QHBoxLayout:
    """Lay the parts out side by side. None is empty space that stretches, and `grow` takes any spare room."""
    layout = QHBoxLayout()
    _add_parts(layout, parts, grow)
    return layout


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _add_parts(layout, parts, grow)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def container(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scroll_area() -> QScrollArea:
    return configured(QScrollArea(), widgetResizable=True, frameShape=QScrollArea.Shape.NoFrame, minimumWidth=310)


class LazyWidget(QWidget):
    """Makes its content when first shown, which keeps the start quick."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self.setLayout(column(self._make()))
