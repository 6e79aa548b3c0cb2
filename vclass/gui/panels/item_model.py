"""The listed items as a table. Only the lines on screen are read."""

from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from vclass.core.figures.colours import class_colour
from vclass.core.items import Cell
from vclass.core.text_tables import cell_text
from vclass.gui.panels.short_ids import ShortIds
from vclass.gui.widgets.settings import remember, remembered
from vclass.gui.widgets.text import tooltip
from vclass.gui.widgets.theme import MUTED, WARNING, colour
from vclass.sciences.table import key_columns, science_of
from vclass.workflows.session import Session

Index = QModelIndex | QPersistentModelIndex
FIRST_COLUMNS = ("id", "label", "predicted", "probability", "flags")
LAST_COLUMNS = ("tags", "note")
WARNING_MARK = "!"
CLASS_COLUMNS = ("label", "predicted", "rule")
_DISPLAY, _DECORATION, _TOOLTIP, _FONT, _INK, _ALIGNMENT = (
    Qt.ItemDataRole[f"{role}Role"].value
    for role in ("Display", "Decoration", "ToolTip", "Font", "Foreground", "TextAlignment")
)
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value


@cache
def class_dot(ink: str, filled: bool) -> QIcon:
    """Filled for a person's word, and hollow for a model's."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink), 5))
        painter.setBrush(QColor(ink) if filled else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(4, 4, 24, 24)
    dot = QIcon(picture)
    dot.addPixmap(picture, QIcon.Mode.Selected)
    return dot


class ItemModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wording = science_of(session.task).wording
        self._setting = f"columns/{session.task.name}"
        self._short_ids = ShortIds(session)
        self._metrics = QFontMetrics(QApplication.font())
        self._italic = QFont(QApplication.font())
        self._italic.setItalic(True)
        self.id_width = 1000
        self.names: list[str] = []
        self._count = 0
        self.reset()

    def all_names(self) -> list[str]:
        by_name = self._session.columns.by_name
        ordered = dict.fromkeys([*FIRST_COLUMNS, *key_columns(self._session.task), *LAST_COLUMNS, *by_name])
        return [name for name in ordered if name in by_name]

    def choose(self, name: str, shown: bool) -> None:
        """The choice is kept for the task."""
        remember(self._setting, remembered(self._setting, {}) | {name: shown})

    def is_chosen(self, name: str) -> bool:
        return bool(self._chosen.get(name))

    def reset(self) -> None:
        self.beginResetModel()
        columns = self._session.columns
        chosen = self._chosen = remembered(self._setting, {})
        usual = {*FIRST_COLUMNS, *key_columns(columns.task), *LAST_COLUMNS, "vsx_type"}
        self.names = [
            name for name in self.all_names() if chosen.get(name, name in usual or columns[name].is_users_own)
        ]
        self._numeric = [columns[name].is_numeric for name in self.names]
        self._count = len(self._session.order)
        self._colours = {name: class_colour(n) for n, name in enumerate(columns.task.class_names)}
        self.endResetModel()

    def title(self, name: str) -> str:
        column = self._session.columns[name]
        return (
            name if column.catalogue else self._wording.title(name, str if name in self._wording.cells else column.type)
        )

    def heading(self, name: str) -> str:
        """With the unit on a line of its own. Qt's own arrow for the sorted column would cover a short title."""
        sort, is_queue = self._session.sort, bool(self._session.queue_title)
        arrow = "" if is_queue or sort.column != name else "▾" if sort.descending else "▴"
        return arrow + (WARNING_MARK if name == "flags" else self.title(name).replace(" (", "\n("))

    def text(self, record: dict[str, Cell], name: str) -> str:
        cell = record.get(name)
        if name == "flags":
            return WARNING_MARK if self._wording.warnings(cell) else ""
        if name == "label":
            marks = (mark for mark in ("conflict", "unsure") if record.get(mark))
            return " ".join(filter(None, [str(cell or ""), *marks]))
        return f"{cell:.0%}" if name == "probability" and isinstance(cell, float) else self._wording.cell(cell, name)

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self._count

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.names):
            return None
        if self.names[section] not in self._session.columns.by_name:
            return None
        if role == _ALIGNMENT:
            return _RIGHT if self._numeric[section] else _LEFT
        if role == _TOOLTIP:
            return tooltip(f"In filters and exports: {self.names[section]}")
        return self.heading(self.names[section]) if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if self._numeric[index.column()] else _LEFT
        name = self.names[index.column()]
        if role == _INK and name == "flags":
            return colour(WARNING)
        if role not in (_DISPLAY, _TOOLTIP) and name not in CLASS_COLUMNS:
            return None
        if (position := index.row()) >= len(self._session.order):
            return None
        record = self._session.record(position)
        in_bulk = name == "label" and record.get("bulk")
        if role == _DISPLAY:
            return (
                self._short_ids.at(position, self._metrics, self.id_width) if name == "id" else self.text(record, name)
            )
        if role == _TOOLTIP and name == "flags":
            return tooltip("\n".join(self._wording.warnings(record.get(name))))
        if role == _TOOLTIP:
            more = f"\n{record['source']}" if name == "id" else ", accepted in bulk" if in_bulk else ""
            if name in self._wording.cells and record.get(name) is not None:
                more = f"\nIn filters and exports: {cell_text(record[name], name)}"
            return tooltip(self.text(record, name) + more)
        if role == _DECORATION and (ink := self._colours.get(str(record.get(name)))):
            return class_dot(ink, filled=name == "label" and not in_bulk)
        if role == _INK and name == "label" and record.get("conflict"):
            return colour(WARNING)
        if in_bulk and role in (_FONT, _INK):
            return self._italic if role == _FONT else colour(MUTED)
        return None
