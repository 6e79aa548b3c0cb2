"""A button per class with its key and the model's probability, and the note."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from vclass.core.figures.colours import class_colour
from vclass.core.items import Cell
from vclass.core.tasks import TaskClass
from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, tooltip
from vclass.workflows.session import Session

PER_LINE = 7


class ClassButton(QPushButton):
    def __init__(self, entry: TaskClass, colour: str) -> None:
        super().__init__()
        configured(self, toolTip=tooltip(f"Label as {entry.title} ({entry.name})"), accessibleName=entry.title)
        self.entry = entry
        self._colour = QColor(colour)
        self.probability: float | None = None
        self.is_label = False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(120, self.fontMetrics().height() + 28)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            text = self.rect().adjusted(9, 0, -9, -10)
            share = "" if self.probability is None else f"{self.probability:.0%}"
            name = self.entry.title
            if self.entry.code < 10:  # only these have a key
                name = f"{self.entry.code}  {name}"
            if self.is_label:
                name += "  ✓"
            room = text.width() - self.fontMetrics().horizontalAdvance(f" {share}")
            painter.drawText(
                text,
                Qt.AlignmentFlag.AlignVCenter,
                self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room),
            )
            painter.drawText(text, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, share)
            track, pale = QRect(9, self.height() - 14, text.width(), 7), QColor(self._colour)
            pale.setAlphaF(0.2)
            painter.fillRect(track, pale)
            painter.fillRect(
                track.x(), track.y(), round(track.width() * (self.probability or 0)), track.height(), self._colour
            )
            if self.is_label:
                painter.setPen(QPen(self._colour, 3))
                painter.drawRect(self.rect().adjusted(1, 1, -2, -2))


class LabelBar(QWidget):
    note_finished = Signal()
    """The keys should go back to the items."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._note_row: int | None = None
        self.buttons: list[ClassButton] = []
        self._classes = QGridLayout()
        self.summary = ElidedLabel()
        self.note = configured(QLineEdit(), placeholderText="Note (N)", maxLength=10**6, minimumWidth=200)
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(self.note_finished)
        self.accept = button("Accept (Enter)", session.labelling.accept, "Take the prediction as the label")
        self.unsure = button("Unsure (U)", session.labelling.mark_unsure)
        self.clear = button("Clear (⌫)", session.labelling.clear, "Remove the label and the unsure mark")
        lower = row(self.summary, self.note, self.accept, self.unsure, self.clear)
        lower.setStretch(0, 2)
        lower.setStretch(1, 1)
        self.setLayout(column(self._classes, lower, margin=4))
        session.columns_changed.connect(self._make_buttons)
        session.leaving.connect(self._save_note)
        for signal in (session.cells_changed, session.order_changed, session.selection_changed):
            signal.connect(self._show)
        self._make_buttons()

    def _make_buttons(self) -> None:
        classes = self._session.task.classes
        if tuple(class_button.entry for class_button in self.buttons) != classes:
            for old in self.buttons:
                self._classes.removeWidget(old)
                old.deleteLater()
            self.buttons = [ClassButton(entry, class_colour(n)) for n, entry in enumerate(classes)]
            for n, class_button in enumerate(self.buttons):
                class_button.clicked.connect(
                    lambda _=False, name=class_button.entry.name: self._session.labelling.label(name)
                )
                self._classes.addWidget(class_button, *divmod(n, PER_LINE))
        self._show()

    def _save_note(self) -> None:
        if self._note_row is not None and (
            self.note.isModified() or self._note_row in self._session.labelling.unsaved_notes
        ):
            self.note.setModified(False)
            self._session.labelling.note(self._note_row, self.note.text().strip())

    def _show(self) -> None:
        session = self._session
        record = {} if session.row is None else session.record(session.position)
        self.setEnabled(bool(record))
        self.accept.setEnabled(
            bool(record.get("predicted")) or (len(session.selection) > 1 and not session.project.blind)
        )
        for class_button in self.buttons:
            probability = record.get(f"p_{class_button.entry.name}")
            class_button.probability = probability if isinstance(probability, float) else None
            class_button.is_label = record.get("label") == class_button.entry.name
            class_button.update()
        if session.row != self._note_row or not self.note.isModified():
            self._note_row = session.row
            self.note.setText(session.labelling.unsaved_notes.get(session.row or 0, str(record.get("note") or "")))
        self.summary.setText(" · ".join(self._summary_parts(record)))

    def _summary_parts(self, record: dict[str, Cell]) -> list[str]:
        session, parts = self._session, []
        if len(session.selection) > 1:
            parts.append(f"{len(session.selection):,} selected")
        if session.project.blind:
            parts.append(f"Blind, as {session.project.labeller}")
        if record.get("conflict") and session.row:
            rivals = [f"{event.value} ({event.who})" for event in session.store.labels.rival_labels(session.row)]
            parts.append(f"Conflict: {' against '.join(rivals)}")
        if record.get("model"):
            parts.append(f"Model {record['model']}: {record['predicted'] or 'no class'}")
        if record.get("rule") not in (None, record.get("predicted")):
            parts.append(f"rule: {record['rule']}")
        parts += [flag.replace("_", " ") for flag in str(record.get("flags") or "").split()]
        if session.row in session.labelling.unsaved_notes:
            parts.append("note not saved")
        if record.get("unsure"):
            parts.append("marked unsure")
        return parts
