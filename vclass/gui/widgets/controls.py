"""Buttons, fields and combo boxes that leave the keyboard focus with the items."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QToolButton

from vclass.gui.widgets.theme import icon

W = TypeVar("W", bound=QObject)


def configured(widget: W, **properties: object) -> W:
    """Set Qt properties by name, and return the widget."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name}")
    return widget


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    widget = configured(QPushButton(text), toolTip=tip, autoDefault=False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the items
    widget.clicked.connect(lambda: action())
    return widget


def primary(widget: QPushButton) -> QPushButton:
    """The button that a panel is for."""
    widget.setProperty("primary", True)
    return widget


def icon_button(name: str, action: Callable[[], object], tip: str) -> QToolButton:
    widget = configured(QToolButton(), icon=icon(name), toolTip=tip, accessibleName=tip)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.clicked.connect(lambda: action())
    return widget


def check_box(text: str, action: Callable[[], object], tip: str = "") -> QCheckBox:
    widget = configured(QCheckBox(text), toolTip=tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: action())
    return widget


def combo_box(options: Sequence[str], action: Callable[[], object], tip: str = "") -> QComboBox:
    """`action` runs when the user chooses, not when the program does."""
    widget = configured(QComboBox(), toolTip=tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    widget.addItems(options)
    widget.activated.connect(lambda _: action())
    return widget


def text_field(hint: str, entered: Callable[[str], object], tip: str, width: int, on_leaving: bool = True) -> QLineEdit:
    """`entered` gets the text at Enter, and unless told otherwise when a changed field is left."""
    field = configured(QLineEdit(), placeholderText=hint, toolTip=tip)
    metrics = field.fontMetrics()
    field.setFixedWidth(max(metrics.horizontalAdvance(hint), metrics.horizontalAdvance("0" * width)) + 16)

    def finish() -> None:
        changed = field.isModified() or not on_leaving
        field.setModified(False)
        field.clearFocus()
        if changed:
            entered(field.text().strip())

    (field.editingFinished if on_leaving else field.returnPressed).connect(finish)
    return field


def refill(box: QComboBox, options: Sequence[str]) -> None:
    """Replace the options, and keep the chosen one if it is still among them."""
    chosen = box.currentText()
    box.clear()
    box.addItems(options)
    box.setCurrentText(chosen)
