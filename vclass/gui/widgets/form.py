"""A panel's fields, made from a dataclass of parameters."""

from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QFormLayout, QLineEdit, QWidget

from vclass.core.errors import UsageError
from vclass.core.parameters import ParameterError, Parameters, Spec
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ErrorLabel, text_label

P = TypeVar("P", bound=Parameters)
AUTOMATIC = "automatic"


def _editor_value(editor: QCheckBox | QComboBox | QLineEdit) -> Any:
    if isinstance(editor, QCheckBox):
        return editor.isChecked()
    if isinstance(editor, QComboBox):
        return editor.currentText().strip() if editor.isEditable() else editor.currentData()
    return editor.text().strip()


class Form(QWidget, Generic[P]):
    """While a field is invalid, the reason shows under it and `value` is None."""

    edited = Signal(str)
    """With the field's name."""

    def __init__(self, value: P, hidden: Collection[str] = (), suggested: Collection[str] = ()) -> None:
        """The fields in `suggested` offer what `suggest` gives them."""
        super().__init__()
        self.value: P | None = value
        self._base = value
        self._suggested = suggested
        self.fields: dict[str, list[Any]] = {}
        self.problems: dict[str, ErrorLabel] = {}
        self._rows: dict[str, QWidget] = {}
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setVerticalSpacing(3)
        for name, spec in value.specs().items():
            self.fields[name], self.problems[name] = self._editors(name, spec), ErrorLabel()
            editors = self.fields[name]
            cell = row(editors[0], text_label("to"), editors[1]) if len(editors) == 2 else row(editors[0])
            self._rows[name] = container(column(cell, self.problems[name]))
            self._rows[name].setToolTip(spec.help)
            self._layout.addRow(spec.title, self._rows[name])
            self.show_field(name, name not in hidden)
        self.set_value(value)

    def _editors(self, name: str, spec: Spec) -> list[Any]:
        def changed(*_: object) -> None:
            self._validate(name)
            self.edited.emit(name)

        if isinstance(spec.default, bool):
            box = QCheckBox()
            box.clicked.connect(changed)
            return [box]
        if spec.choices:
            options = QComboBox()
            for option in spec.choices:
                options.addItem(option or AUTOMATIC, option)
            options.activated.connect(changed)
            return [options]
        if spec.suggestions or name in self._suggested:
            options, line = QComboBox(), QLineEdit(placeholderText=AUTOMATIC)
            options.setLineEdit(line)
            options.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            options.completer().setCompletionMode(QCompleter.CompletionMode.PopupCompletion)  # type: ignore[union-attr]
            options.addItems(spec.suggestions)
            options.setEditText("")
            options.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            options.activated.connect(changed)
            line.textEdited.connect(changed)
            return [options]
        count = 2 if isinstance(spec.default, tuple) else 1
        lines = [QLineEdit(placeholderText=AUTOMATIC if spec.default == "" else "") for _ in range(count)]
        for line in lines:
            line.setMinimumWidth(50)
            line.textEdited.connect(changed)
        return lines

    def suggest(self, values: Sequence[str]) -> None:
        """What is typed stays."""
        for name in self._suggested:
            (box,) = self.fields[name]
            if [box.itemText(n) for n in range(box.count())] != ["", *values]:
                typed = box.currentText()
                box.clear()
                box.addItems(["", *values])
                box.setEditText(typed)

    def show_field(self, name: str, shown: bool) -> None:
        self._layout.setRowVisible(self._rows[name], shown)

    def enable_field(self, name: str, enabled: bool) -> None:
        self._rows[name].setEnabled(enabled)

    def set_value(self, value: P) -> None:
        self._base = value
        for name, editors in self.fields.items():
            cell = getattr(value, name)
            for editor, part in zip(editors, cell if isinstance(cell, tuple) else [cell], strict=True):
                if isinstance(editor, QCheckBox):
                    editor.setChecked(part)
                elif isinstance(editor, QComboBox) and editor.isEditable():
                    editor.setEditText(part)
                elif isinstance(editor, QComboBox):
                    editor.setCurrentIndex(editor.findData(part))
                else:
                    editor.setText(f"{part:.12g}" if isinstance(part, float) else str(part))
        self._validate("")

    def typed(self, name: str) -> Any:
        """What a field holds, before validation."""
        parts = [_editor_value(editor) for editor in self.fields[name]]
        return parts if len(parts) == 2 else parts[0]

    def _validate(self, edited: str) -> None:
        self.value = None
        problems = {}
        try:
            self.value = self._base.changed({name: self.typed(name) for name in self.fields})
        except ParameterError as error:
            problems = error.problems
        except UsageError as error:
            problems = {edited: str(error)}
        for name, label in self.problems.items():
            label.show_message(problems.get(name, ""))
