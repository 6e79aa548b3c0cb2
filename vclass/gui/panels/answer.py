"""The head of Inspect: the model's answer, its numbers and any doubt. The rest shows on request."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from vclass.core.figures.colours import class_colour
from vclass.core.items import Cell, Item
from vclass.core.prediction import RULE_DIFFERS
from vclass.core.tasks import Task
from vclass.core.text_tables import cell_text
from vclass.gui.widgets.controls import icon_button
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.settings import remember, remembered
from vclass.gui.widgets.text import ElidedLabel, muted_label, text_label
from vclass.gui.widgets.theme import MUTED, WARNING, Size, styled
from vclass.sciences.table import headline_columns, science_of
from vclass.workflows.session import Session

Record = dict[str, Cell]


def _remarks(record: Record, task: Task) -> list[str]:
    """The rule's dissent, and the flags that are no warnings."""
    flags, wording = str(record.get("flags") or "").split(), science_of(task).wording
    dissent = [f"The classical rule says {task.get_class(str(record['rule'])).title}"] if RULE_DIFFERS in flags else []
    return dissent + [wording.flag(flag) for flag in flags if flag in wording.remarks]


def _sentences(parts: list[str]) -> str:
    return " ".join(f"{part}." for part in parts)


class ClassChip(QLabel):
    """A class in words, on its colour."""

    def __init__(self, size: Size = Size.HEADING) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._colour = QColor()
        styled(self, size, bold=True)
        self.setContentsMargins(14, 4, 10, 4)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)

    def show_class(self, text: str, position: int) -> None:
        self._colour = QColor(class_colour(position))
        self.setText(text)
        self.setVisible(bool(text))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(320, 1000))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            pale = QColor(self._colour)
            pale.setAlphaF(0.22)
            painter.setBrush(pale)
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
            painter.setBrush(self._colour)
            painter.drawRoundedRect(QRectF(0, 0, 6, self.height()), 3, 3)
        super().paintEvent(event)


class Answer(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wording = science_of(session.task).wording
        self.chip = ClassChip()
        self.second_chip = ClassChip(Size.BODY)
        self.second_chip.setContentsMargins(14, 0, 10, 0)
        self.title = styled(ElidedLabel(), Size.HEADING, bold=True)
        self.numbers = {name: styled(text_label(), bold=True) for name in headline_columns(session.task)}
        self._captions = {name: muted_label(self._wording.title(name)) for name in self.numbers}
        self.doubts = ElidedLabel()
        self._reading = ""
        self.details = styled(text_label(wrap=True), Size.SMALL)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.more = icon_button("information-outline", self._toggled, "Details: catalogue values, and how it was read")
        self.more.setCheckable(True)
        self.more.setChecked(remembered("details", False))
        figures = [column(self._captions[name], self.numbers[name]) for name in self.numbers]
        for figure in figures:
            figure.setSpacing(0)
        top = row(self.chip, *figures, None, self.title)
        top.setSpacing(18)
        # This line keeps its height while empty, so that the plots do not jump from item to item.
        remarks = row(self.second_chip, self.doubts, self.more, grow=self.doubts)
        remarks.setSpacing(12)
        layout = column(top, remarks, self.details)
        layout.setSpacing(2)
        self.setLayout(layout)
        for signal in (session.current_changed, session.order_changed, session.cells_changed):
            signal.connect(self._show)
        for signal in (session.learning.suggested, session.learning.refitted):
            signal.connect(self._show_classes)
        self._show()

    def _show_classes(self) -> None:
        """The model's class, and beside it that of a new model or of the learner where it differs."""
        session, task = self._session, self._session.task
        record = {} if session.row is None else session.record(session.position)
        predicted, suggestion = str(record.get("predicted") or ""), session.learning.suggestion

        def show(chip: ClassChip, text: str, name: str, probability: Cell = None) -> None:
            entry = task.find_class(name) if name else None
            share = f"  {probability:.0%}" if isinstance(probability, float) else ""
            chip.show_class(
                f"{text}{entry.title if entry else 'No class'}{share}", task.classes.index(entry) if entry else -1
            )

        if record.get("model"):
            show(self.chip, "", predicted, record["probability"])
        else:
            self.chip.show_class(
                "Not predicted yet" if "predicted" in record and not session.learning.lesson else "", -1
            )
        if rival := session.review.rival_answer:
            show(self.second_chip, f"{rival[0]}: ", rival[1])
        elif suggestion.name and suggestion.name != predicted:
            show(self.second_chip, "Your labels suggest: ", suggestion.name, suggestion.probability)
        else:
            self.second_chip.show_class("", -1)

    def _show(self) -> None:
        session = self._session
        record = {} if session.row is None else session.record(session.position)
        self.title.setText(str(record.get("id", "")))
        self._show_classes()
        for name, label in self.numbers.items():
            text, unit = (
                self._wording.cell(record.get(name), name),
                self._wording.unit(name, session.columns[name].type),
            )
            label.setText(f"{text} {unit}".replace(" °", "°").strip() if text else " ")
            self._captions[name].setVisible(bool(text))
        self._show_small_print()

    def show_reading(self, item: Item | None) -> None:
        self._reading = "; ".join([f"{item.data}. Read as {item.format}", *item.reading]) if item else ""
        self._show_small_print()

    def _toggled(self) -> None:
        remember("details", self.more.isChecked())
        self._show_small_print()

    def _show_small_print(self) -> None:
        """An assumption stands once: among the details if they show, and else after the warnings."""
        session, is_open = self._session, self.more.isChecked()
        record = {} if session.row is None else session.record(session.position)
        warnings = self._wording.warnings(record.get("flags"))
        assumed = [f"Assumed: {record['assumed']}"] if record.get("assumed") and not is_open else []
        self.doubts.setText(_sentences(warnings + assumed))
        self.doubts.setForegroundRole(WARNING if warnings else MUTED)
        self.details.setVisible(is_open)
        if is_open:
            names = [name for name, entry in session.columns.by_name.items() if entry.is_users_own]
            values = "   ".join(f"{n} {cell_text(record[n])}" for n in names if record.get(n) is not None)
            lines = (_sentences(_remarks(record, session.task)), values, self._reading)
            self.details.setText("\n".join(filter(None, lines)))
