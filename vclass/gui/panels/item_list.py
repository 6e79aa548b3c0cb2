"""The item table under its filter bar."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from vclass.gui.panels.column_layout import ColumnLayout
from vclass.gui.panels.hints import empty_list_hint
from vclass.gui.panels.item_model import ItemModel
from vclass.gui.panels.item_table import ItemTable
from vclass.gui.widgets.controls import button, configured, icon_button
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, escape_mnemonic
from vclass.gui.widgets.theme import GAP, icon
from vclass.workflows.session import Session
from vclass.workflows.session.state import Sort

MAX_RANGES = 500
FILTER_HELP = (
    "Words: labelled, unlabelled, unsure, conflict, disagree, flagged, tagged,\n"
    "a class, a tag, or part of an id or note.\n"
    "Comparisons: probability < 0.9, predicted = {class_name}, tag = blended, note ~ check.\n"
    "Join them with and, or, not and brackets; Enter applies."
)


class ItemList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._syncing = False
        self.filter = configured(
            QLineEdit(),
            placeholderText="Filter, such as: unlabelled and probability < 0.9",
            toolTip=FILTER_HELP.format(class_name=session.task.class_names[-1]),
        )
        self.filter.returnPressed.connect(self._filter_typed)
        self.filter.textChanged.connect(self._filter_edited)
        self.problem = ErrorLabel()
        self._queue = ElidedLabel(bold=True)
        self.leave_queue = button("Show all", session.review.leave_queue, "Leave this queue")
        self._banner = container(row(self._queue, self.leave_queue, grow=self._queue))

        self.model = ItemModel(session)
        self.table = ItemTable(self.model)
        header = self.table.horizontalHeader()
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort_chosen)
        self.column_layout = ColumnLayout(session, self.model, self.table)
        self.columns_menu = QMenu(self)
        self.columns_menu.aboutToShow.connect(self._list_columns)
        chooser = icon_button("view-column-outline", lambda: None, "Choose the columns")
        chooser.setMenu(self.columns_menu)
        chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.filter.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.clear_filter = self.filter.addAction(icon("close-circle"), QLineEdit.ActionPosition.TrailingPosition)
        configured(self.clear_filter, visible=False, toolTip="Empty the filter")
        self.clear_filter.triggered.connect(self._filter_cleared)
        self.table.selectionModel().selectionChanged.connect(self._picked)
        self.setLayout(
            column(row(self.filter, chooser), self.problem, self._banner, self.table, grow=self.table, margin=GAP)
        )

        session.order_changed.connect(self._order_changed)
        session.columns_changed.connect(self._columns_changed)
        session.selection_changed.connect(self._show_selection)
        session.cells_changed.connect(self._repaint)
        session.filter_failed.connect(self.problem.show_message)
        self._order_changed()

    def width_within(self, room: int) -> int:
        """What it needs for the columns that fit."""
        beside = self.table.verticalScrollBar().sizeHint().width() + 2 * GAP + 2
        return self.column_layout.width_within(room - beside) + beside

    @property
    def shown_columns(self) -> list[str]:
        return [name for section, name in enumerate(self.model.names) if not self.table.isColumnHidden(section)]

    def _list_columns(self) -> None:
        self.columns_menu.clear()
        for name in self.model.all_names()[1:]:
            action = self.columns_menu.addAction(escape_mnemonic(self.model.title(name)))
            configured(action, checkable=True, checked=name in self.shown_columns)
            action.triggered.connect(lambda shown, name=name: self.show_column(name, shown))

    def show_column(self, name: str, shown: bool) -> None:
        self.model.choose(name, shown)
        self._columns_changed()

    def _repaint(self) -> None:
        """Repaint only the lines that have changed, since the whole table would slow every key."""
        rows, view, first = self._session.changed_rows, self.table.viewport(), max(self.table.rowAt(0), 0)
        if rows is None:
            view.update()
            return
        for line in (first + np.flatnonzero(np.isin(self._session.order[first : first + 300], rows))).tolist():
            view.update(0, self.table.rowViewportPosition(line), view.width(), self.table.rowHeight(line))

    def edit_filter(self) -> None:
        self.filter.setFocus()
        self.filter.selectAll()

    def _filter_cleared(self) -> None:
        self.filter.clear()
        self.table.setFocus()

    def _filter_edited(self, text: str) -> None:
        self.clear_filter.setVisible(bool(text))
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
        self.table.hint = empty_list_hint(self._session)
        session, header = self._session, self.table.horizontalHeader()
        name = None if session.queue_title else session.sort.column
        order = Qt.SortOrder.DescendingOrder if session.sort.descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(self.model.names.index(name) if name in self.model.names else -1, order)
        self.column_layout.refresh()
        self._syncing = False
        self._show_selection()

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
        sideways = self.table.horizontalScrollBar().value()
        self.table.selectionModel().setCurrentIndex(current, flags.NoUpdate)
        self.table.selectionModel().select(selection, flags.ClearAndSelect)
        self.table.scrollTo(current)
        self.table.horizontalScrollBar().setValue(sideways)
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
