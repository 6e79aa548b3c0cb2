"""The item table under its filter bar. Only the lines on screen are read."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from vclass.core.figures.colours import class_colour
from vclass.core.text_tables import cell_text
from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, tooltip
from vclass.workflows.session import Session
from vclass.workflows.session.state import Sort

Index = QModelIndex | QPersistentModelIndex
FIRST_COLUMNS = ("id", "label", "predicted", "probability")
HIDDEN_COLUMNS = ("object", "part", "source", "model", "label_code", "unsure", "conflict", "bulk", "label_model")
MAX_RANGES = 500
SWATCH_WIDTH = 24
FILTER_HELP = (
    "Words: labelled, unlabelled, unsure, conflict, disagree, flagged, a class, or part of an id or note.\n"
    "Comparisons: probability < 0.9, predicted = {class_name}, note ~ check.\n"
    "Join them with and, or, not and brackets; Enter applies."
)
_DISPLAY, _DECORATION, _TOOLTIP = (
    Qt.ItemDataRole[f"{role}Role"].value for role in ("Display", "Decoration", "ToolTip")
)


class ItemModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: list[str] = []
        self._count = 0
        self.reset()

    def reset(self) -> None:
        self.beginResetModel()
        columns = self._session.columns
        self.names = [
            name
            for name in dict.fromkeys([*FIRST_COLUMNS, *columns.by_name])
            if name in columns.by_name and name not in HIDDEN_COLUMNS
        ]
        self.names.sort(key=lambda name: name.startswith(("p_", "labelled_", "label_")))
        self._count = len(self._session.order)
        self._colours = {name: QColor(class_colour(n)) for n, name in enumerate(columns.task.class_names)}
        self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self._count

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return self.names[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _DECORATION, _TOOLTIP) or index.row() >= len(self._session.order):
            return None
        name, record = self.names[index.column()], self._session.record(index.row())
        if role == _DECORATION:
            return self._colours.get(str(record[name])) if name == "label" else None
        text = cell_text(record.get(name), name)
        if name == "label":
            text = " ".join(filter(None, [text, *(mark for mark in ("conflict", "unsure") if record.get(mark))]))
        return text if role == _DISPLAY else tooltip(f"{text}\n{record['source']}" if name == "id" else text)


class _Table(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Letters and digits are for labelling, not for jumping to a line."""
        if event.text() and event.text().isprintable():
            event.ignore()
        else:
            super().keyPressEvent(event)


class ItemList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._syncing = False
        self.filter = configured(
            QLineEdit(),
            placeholderText="Filter, such as: unlabelled and probability < 0.9",
            toolTip=FILTER_HELP.format(class_name=session.task.class_names[-1]),
            clearButtonEnabled=True,
        )
        self.filter.returnPressed.connect(self._filter_typed)
        self.filter.textChanged.connect(self._filter_edited)
        self.problem = ErrorLabel()
        self._queue = ElidedLabel(bold=True)
        self.leave_queue = button(
            "Show all", lambda: session.filter_and_sort(session.where, session.sort), "Leave this queue"
        )
        self._banner = container(row(self._queue, self.leave_queue, grow=self._queue))

        self.model = ItemModel(session)
        self.table = configured(
            _Table(), wordWrap=False, showGrid=False, alternatingRowColors=True, tabKeyNavigation=False
        )
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        lines, header = self.table.verticalHeader(), self.table.horizontalHeader()
        lines.hide()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 7)
        # A header that shared the selection would walk through every selected line on each painting.
        header.setSelectionModel(QItemSelectionModel(self.model, self))
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setResizeContentsPrecision(0)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionPressed.disconnect()
        header.sortIndicatorChanged.connect(self._sort_chosen)
        self.table.selectionModel().selectionChanged.connect(self._picked)
        self.setLayout(column(self.filter, self.problem, self._banner, self.table, grow=self.table, margin=4))

        session.order_changed.connect(self._order_changed)
        session.columns_changed.connect(self._columns_changed)
        session.selection_changed.connect(self._show_selection)
        session.cells_changed.connect(self._repaint)
        session.filter_failed.connect(self.problem.show_message)
        self._sized: list[str] = []
        self._order_changed()

    def _repaint(self) -> None:
        """Repaint only the lines that have changed, since the whole table would slow every key."""
        rows, view, first = self._session.changed_rows, self.table.viewport(), max(self.table.rowAt(0), 0)
        if rows is None:
            view.update()
            return
        for line in (first + np.flatnonzero(np.isin(self._session.order[first : first + 300], rows))).tolist():
            view.update(0, self.table.rowViewportPosition(line), view.width(), self.table.rowHeight(line))

    def _filter_edited(self, text: str) -> None:
        if not text:
            self._session.filter_and_sort("", self._session.sort)

    def _filter_typed(self) -> None:
        self._session.filter_and_sort(self.filter.text(), self._session.sort)
        self.table.setFocus()

    def _sort_chosen(self, section: int, order: Qt.SortOrder) -> None:
        if not self._syncing:
            name = self.model.names[section] if 0 <= section < len(self.model.names) else None
            self._session.filter_and_sort(self._session.where, Sort(name, order == Qt.SortOrder.DescendingOrder))

    def _columns_changed(self) -> None:
        self._syncing = True
        self.model.reset()
        session, header = self._session, self.table.horizontalHeader()
        name = None if session.queue_title else session.sort.column
        order = Qt.SortOrder.DescendingOrder if session.sort.descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(self.model.names.index(name) if name in self.model.names else -1, order)
        if self._sized != self.model.names and len(session.order):
            self._sized = self.model.names
            self._size_columns()
        self._syncing = False
        self._show_selection()

    def _size_columns(self) -> None:
        session, width = self._session, self.fontMetrics().horizontalAdvance
        records = [session.record(n) for n in range(min(len(session.order), 50))]
        widest_class = max(map(width, session.task.class_names))
        for section, name in enumerate(self.model.names):
            content = max(width(cell_text(record.get(name), name)) for record in records)
            if name == "label":
                content = widest_class + SWATCH_WIDTH
            elif name == "predicted":
                content = widest_class
            self.table.setColumnWidth(section, min(max(content + 12, width(name) + 22), width("0" * 19)))

    def _order_changed(self) -> None:
        self.problem.show_message()
        self._queue.setText(f"{self._session.queue_title} ({len(self._session.order):,})")
        self._banner.setVisible(bool(self._session.queue_title))
        self._columns_changed()

    def _show_selection(self) -> None:
        session = self._session
        if self._syncing or not len(session.order):
            return
        self._syncing = True
        positions = session.selection if len(session.selection) else np.array([session.position])
        breaks = np.flatnonzero(np.diff(positions) != 1)
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for first, last in zip(
            positions[np.r_[0, breaks + 1]][:MAX_RANGES].tolist(), positions[np.r_[breaks, -1]].tolist(), strict=False
        ):
            selection.select(self.model.index(first, 0), self.model.index(last, len(self.model.names) - 1))
        current = self.model.index(session.position, max(self.table.columnAt(0), 0))
        self.table.selectionModel().setCurrentIndex(current, flags.NoUpdate)
        self.table.selectionModel().select(selection, flags.ClearAndSelect)
        self.table.scrollTo(current)
        self._syncing = False

    def _picked(self) -> None:
        ranges = self.table.selectionModel().selection()
        if self._syncing or ranges.isEmpty():
            return
        positions = np.unique(
            np.concatenate([np.arange(ranges.at(n).top(), ranges.at(n).bottom() + 1) for n in range(ranges.count())])
        )
        current = self.table.currentIndex().row()
        self._syncing = True
        self._session.go_to(
            current if current in positions else int(positions[-1]), positions if len(positions) > 1 else ()
        )
        self._syncing = False
