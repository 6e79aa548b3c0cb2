"""Small widgets and prompts, in which users' text is always shown as typed."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from vclass.figures.colours import VERMILION

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None
TABLES = "CSV (*.csv);;ECSV (*.ecsv);;VOTable (*.vot);;FITS (*.fits)"
PROJECTS = "vclass projects (*.vclass)"


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "vclass", "vclass")


def configured(widget: W, **properties: object) -> W:
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name}")
    return widget


def key_label(keys: Sequence[tuple[str, str]]) -> QLabel:
    """A plot's legend, from colours and words."""
    unbroken = ((colour, html.escape(words).replace(" ", "&nbsp;")) for colour, words in keys)
    spans = (f"<span style='color:{colour}'>{words}</span>" for colour, words in unbroken)
    label = QLabel(f"<small>{' &nbsp; '.join(spans)}</small>", wordWrap=True)
    return label


def scrolling() -> QScrollArea:
    return configured(QScrollArea(), widgetResizable=True, frameShape=QScrollArea.Shape.NoFrame, minimumWidth=310)


def text_label(text: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=wrap)
    label.setTextFormat(Qt.TextFormat.PlainText)
    return label


class Problem(QLabel):
    """A message beside the thing that is wrong; hidden while there is none."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setStyleSheet(f"color: {VERMILION}")
        self.hide()

    def tell(self, message: object = "") -> None:
        self.setText(str(message))
        self.setVisible(bool(str(message)))


class Line(QLabel):
    """One line that takes the room there is, with the whole text as its tooltip."""

    def __init__(self, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split("\n")))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(30, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    made = configured(QPushButton(text), toolTip=tip, autoDefault=False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the items
    made.clicked.connect(lambda: action())
    return made


def choice(options: Sequence[str], action: Callable[[], object], tip: str = "") -> QComboBox:
    """`action` runs when the user chooses, not when the program does."""
    made = configured(QComboBox(), toolTip=tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    made.addItems(options)
    made.activated.connect(lambda _: action())
    return made


def refill(box: QComboBox, options: Sequence[str]) -> None:
    """Keep what was chosen, if it is still there."""
    chosen = box.currentText()
    box.clear()
    box.addItems(options)
    box.setCurrentText(chosen)


def _filled(layout: QHBoxLayout | QVBoxLayout, parts: Sequence[Part], grow: Part) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: Part, grow: Part = None) -> QHBoxLayout:
    """None is a stretch."""
    _filled(layout := QHBoxLayout(), parts, grow)
    return layout


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), parts, grow)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class TextTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)

    def fill(self, rows: Sequence[Sequence[str]]) -> None:
        """The first row is the header."""
        self.setRowCount(max(len(rows) - 1, 0))
        self.setColumnCount(len(rows[0]) if rows else 0)
        self.setHorizontalHeaderLabels(rows[0] if rows else [])
        for r, cells in enumerate(rows[1:]):
            for c, cell in enumerate(cells):
                self.setItem(r, c, QTableWidgetItem(cell))
        self.resizeColumnsToContents()


class Dialog(QDialog):
    """Opened without blocking, and deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: Part, confirm: str = "", grow: Part = None) -> None:
        """Without `confirm`, there is only a Close button."""
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if confirm else kinds.Close)
        self.confirm = self.buttons.button(kinds.Ok if confirm else kinds.Close)
        self.confirm.setText(confirm or "Close")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(column(*parts, self.buttons, grow=grow, margin=12))


def show_text(parent: QWidget, title: str, summary: str, lines: Sequence[str], confirm: str = "") -> Dialog:
    dialog, text = Dialog(parent, title), QPlainTextEdit(readOnly=True)
    text.setPlainText("\n".join(lines))
    dialog.lay_out(text_label(summary, wrap=True), text, confirm=confirm, grow=text)
    dialog.resize(760, 380)
    dialog.open()
    return dialog


def _message(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "vclass", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def show_error(parent: QWidget | None, text: str) -> None:
    box = _message(parent, QMessageBox.Icon.Critical, text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def confirmed(parent: QWidget, question: str, yes: str) -> bool:
    box = _message(parent, QMessageBox.Icon.Question, question)
    agree = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    return box.clickedButton() is agree


def ask_to_open(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, "", kinds)[0]
    return Path(name) if name else None


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, suggestion: Path, kinds: str = "", replace: bool = True) -> Path | None:
    """With `replace`, the user is asked before an existing file is chosen."""
    dialog = QFileDialog(parent, title, str(suggestion), kinds, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replace)
    dialog.setDefaultSuffix(suggestion.suffix.lstrip("."))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")")))
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
