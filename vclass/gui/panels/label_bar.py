"""A button per class with its key and the model's probability, and the note."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from vclass.figures.colours import class_colour
from vclass.gui.session import Session
from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, tooltip
from vclass.tasks import TaskClass

PER_LINE = 7


class ClassButton(QPushButton):
    def __init__(self, entry: TaskClass, colour: str) -> None:
        super().__init__()
        configured(self, toolTip=tooltip(f"Label as {entry.title} ({entry.name})"), accessibleName=entry.title)
        self.entry, self._colour = entry, QColor(colour)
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
            name = f"{self.entry.code}  " * (self.entry.code < 10) + self.entry.title + "  ✓" * self.is_label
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
    typed = Signal()
    """The note is finished, so the keys go back to the items."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._note_row: int | None = None
        self.buttons: list[ClassButton] = []
        self._classes, self.summary = QGridLayout(), ElidedLabel()
        self.note = configured(QLineEdit(), placeholderText="Note (N)", maxLength=10**6, minimumWidth=200)
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(self.typed)
        self.accept = button("Accept (Enter)", session.accept, "Take the prediction as the label")
        self.unsure = button("Unsure (U)", partial(session.mark, "unsure"))
        self.clear = button("Clear (⌫)", partial(session.mark, "clear"), "Remove the label and the unsure mark")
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
        classes = self._session.columns.task.classes
        if tuple(widget.entry for widget in self.buttons) != classes:
            for old in self.buttons:
                self._classes.removeWidget(old)
                old.deleteLater()
            self.buttons = [ClassButton(entry, class_colour(n)) for n, entry in enumerate(classes)]
            for n, widget in enumerate(self.buttons):
                widget.clicked.connect(lambda _=False, name=widget.entry.name: self._session.mark("label", name))
                self._classes.addWidget(widget, *divmod(n, PER_LINE))
        self._show()

    def _save_note(self) -> None:
        if self._note_row is not None and (self.note.isModified() or self._note_row in self._session.unsaved_notes):
            self.note.setModified(False)
            self._session.note(self._note_row, self.note.text().strip())

    def _show(self) -> None:
        session = self._session
        record = {} if session.row is None else session.record(session.position)
        self.setEnabled(bool(record))
        self.accept.setEnabled(
            bool(record.get("predicted")) or (len(session.selection) > 1 and not session.project.blind)
        )
        for widget in self.buttons:
            probability = record.get(f"p_{widget.entry.name}")
            widget.probability = probability if isinstance(probability, float) else None
            widget.is_label = record.get("label") == widget.entry.name
            widget.update()
        if session.row != self._note_row or not self.note.isModified():
            self._note_row = session.row
            self.note.setText(session.unsaved_notes.get(session.row or 0, str(record.get("note") or "")))

        parts = [f"{len(session.selection):,} selected"] * (len(session.selection) > 1)
        parts += [f"Blind, as {session.project.labeller}"] * session.project.blind
        if record.get("conflict") and session.row:
            parts.append(
                "Conflict: "
                + " against ".join(f"{e.value} ({e.who})" for e in session.store.labels.rival_labels(session.row))
            )
        if record.get("model"):
            parts.append(f"Model {record['model']}: {record['predicted'] or 'no verdict'}")
        parts += [f"rule: {record.get('rule')}"] * (record.get("rule") not in (None, record.get("predicted")))
        parts += [flag.replace("_", " ") for flag in str(record.get("flags") or "").split()]
        parts += ["note not saved"] * (session.row in session.unsaved_notes)
        self.summary.setText(" · ".join(parts + ["marked unsure"] * bool(record.get("unsure"))))
