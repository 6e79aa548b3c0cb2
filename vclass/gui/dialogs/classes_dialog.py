"""Adding a class, and changing the titles of classes."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from vclass.core.errors import VclassError
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.text import ErrorLabel, text_label
from vclass.workflows.session import Session


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Classes")
        self._session = session
        self.problem = ErrorLabel()
        form = QFormLayout()
        self.titles = {entry.name: QLineEdit(entry.title) for entry in session.task.classes}
        for entry in session.task.classes:
            form.addRow(text_label(f"{entry.code}  {entry.name}"), self.titles[entry.name])
        self.new = QLineEdit(placeholderText="one word, such as eclipsing")
        self.new.setMinimumWidth(220)
        form.addRow("New class", self.new)
        note = text_label(
            "A title can change at any time. Names and codes stay, so existing labels keep their meaning.", wrap=True
        )
        self.lay_out(note, form, self.problem, confirm="Save")

    def accept(self) -> None:
        store = self._session.store
        try:
            with store.database.writing():
                for name, title in self.titles.items():
                    store.retitle_class(name, title.text())
                if name := self.new.text().strip():
                    store.add_class(name)
        except VclassError as error:
            self.problem.show_message(error)
        else:
            self._session.reload()
            super().accept()
