"""The base of all dialogs, and dialogs that show one text, table or figure."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from vclass.gui.widgets.image_view import ImageView
from vclass.gui.widgets.layouts import Part, column
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable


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
        for entry in self.buttons.buttons():
            entry.setIcon(QIcon())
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


def show_table(parent: QWidget, title: str, rows: list[list[str]], note: str = "") -> None:
    dialog, table = Dialog(parent, title), TextTable()
    table.fill(rows)
    parts = [text_label(note, wrap=True), table] if note else [table]
    dialog.lay_out(*parts, grow=table)
    dialog.resize(table.horizontalHeader().length() + 60, min(table.verticalHeader().length() + 150, 600))
    dialog.open()


def show_figure(parent: QWidget, title: str, image: QImage) -> None:
    dialog, view = Dialog(parent, title), ImageView()
    view.show_image(image)
    dialog.lay_out(view, grow=view)
    dialog.resize(900, 680)
    dialog.open()
