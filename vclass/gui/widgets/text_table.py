"""A read-only table of text."""

import math
import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from vclass.gui.widgets.text import paint_hint

_NUMBER = re.compile(r"[a-z<]?\s*(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)")


class _Cell(QTableWidgetItem):
    """Sorts by the number that it begins with, or after any letters of a name such as f12."""

    def __init__(self, text: str, line: int) -> None:
        super().__init__(text)
        self.line, number = line, _NUMBER.match(text)
        self._key = (float(number[1]) if number else math.inf, text)

    def __lt__(self, other: QTableWidgetItem) -> bool:
        return isinstance(other, _Cell) and self._key < other._key


class TextTable(QTableWidget):
    def __init__(self, hint: str = "") -> None:
        """`hint` shows while it has no rows."""
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # a click takes the keys, so that none of them labels
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.hint = hint

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rowCount():
            with QPainter(self.viewport()) as painter:
                paint_hint(painter, self.viewport().rect(), self.hint)

    def fill(self, rows: Sequence[Sequence[str]]) -> None:
        """The first row is the header."""
        sorts = self.isSortingEnabled()
        self.setSortingEnabled(False)
        self.setRowCount(max(len(rows) - 1, 0))
        self.setColumnCount(len(rows[0]) if rows else 0)
        self.setHorizontalHeaderLabels(rows[0] if rows else [])
        for r, cells in enumerate(rows[1:]):
            for c, cell in enumerate(cells):
                self.setItem(r, c, _Cell(cell, r))
        self.resizeColumnsToContents()
        self.setSortingEnabled(sorts)

    def allow_sorting(self) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def line_at(self, row: int) -> int:
        """Which of the lines that `fill` was given is shown in this row."""
        cell = self.item(row, 0)
        return cell.line if isinstance(cell, _Cell) else row
