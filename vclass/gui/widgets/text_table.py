"""A read-only table of text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem


class TextTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)

    def fill(self, rows: Sequence[Sequence[str]]) -> None:
        """The first row is the header."""
        self.setRowCount(max(len(rows) - 1, 0))
        self.setColumnCount(len(rows[0]) if rows else 0)
        self.setHorizontalHeaderLabels(rows[0] if rows else [])
        for r, cells in enumerate(rows[1:]):
            for c, cell in enumerate(cells):
                self.setItem(r, c, QTableWidgetItem(cell))
        self.resizeColumnsToContents()
