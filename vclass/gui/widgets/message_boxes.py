"""Error messages and yes-or-no questions."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QWidget

from vclass.gui.widgets.settings import remember, remembered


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
    box.defaultButton().setIcon(QIcon())
    box.exec()
    return box.clickedButton() is agree


def agreed_once(parent: QWidget, topic: str, notice: str, yes: str) -> bool:
    """It asks until the user has once said yes."""
    if not remembered(f"agreed/{topic}", False) and confirmed(parent, f"{notice} You will not be asked again.", yes):
        remember(f"agreed/{topic}", True)
    return bool(remembered(f"agreed/{topic}", False))
