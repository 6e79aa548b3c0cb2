"""The keys that label and move. They are disabled while a field or button has the focus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

from vclass.gui.views import VIEWS
from vclass.workflows.session import Session

_NATIVE = QKeySequence.SequenceFormat.NativeText


def key_help() -> list[list[str]]:
    undo, redo = (
        QKeySequence(key).toString(_NATIVE) for key in (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
    )
    return [
        ["Key", "Action"],
        ["0 to 9", "Label with the class of that code, and go on"],
        ["Enter", "Accept the prediction, and go on"],
        ["U", "Mark as unsure, and go on"],
        ["Backspace", "Clear the label and the unsure mark"],
        ["Delete", "Remove the item from the project; Undo brings it back"],
        ["Arrows", "Move; in the grid, up and down go by lines"],
        ["Home, End", "First and last item"],
        ["N", "Write a note; Enter ends it"],
        ["/", "Filter; Enter applies it"],
        ["I, G, M", "Show Inspect, Grid or Map"],
        [f"{undo}, {redo}", "Undo and redo"],
        ["?", "This list"],
        *(list(line) for views in VIEWS.values() for line in views.key_help),
        ["Wheel, drag, double click", "Zoom, pan and reset a plot"],
    ]


class Keys(QObject):
    def __init__(
        self, parent: QWidget, session: Session, line_length: Callable[[], int], others: dict[str, Callable[[], object]]
    ) -> None:
        super().__init__(parent)
        self._session = session
        self.items_shown = True
        moving: dict[str, Callable[[], object]] = {
            "Left": lambda: session.go_to(session.position - 1),
            "Right": lambda: session.go_to(session.position + 1),
            "Up": lambda: session.go_to(session.position - line_length()),
            "Down": lambda: session.go_to(session.position + line_length()),
            "Home": lambda: session.go_to(0),
            "End": lambda: session.go_to(len(session.order)),
        }
        labelling: dict[str, Callable[[], object]] = {str(code): partial(self._label, code) for code in range(10)}
        labelling |= {
            "Return": session.labelling.accept,
            "Enter": session.labelling.accept,
            "U": session.labelling.mark_unsure,
        }
        labelling |= {"Backspace": session.labelling.clear, "Del": session.items.remove}
        self._shortcuts: list[tuple[QShortcut, bool]] = []
        for key, action in (moving | labelling | others).items():
            shortcut = QShortcut(QKeySequence(key), parent, autoRepeat=key in moving)  # a held key must not label a run
            shortcut.activated.connect(action)
            self._shortcuts.append((shortcut, key in labelling))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self.refresh)

    def _label(self, code: int) -> None:
        if entry := self._session.task.find_class(code):
            self._session.labelling.label(entry.name)

    def refresh(self) -> None:
        typing = isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox | QComboBox | QAbstractButton)
        for shortcut, changes_labels in self._shortcuts:
            shortcut.setEnabled(not typing and (self.items_shown or not changes_labels))
