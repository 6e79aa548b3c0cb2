"""Which of the list's columns show, and how wide: each is whole or left out."""

from PySide6.QtCore import QObject, QTimer, Signal

from vclass.core.items import Cell
from vclass.gui.panels.item_model import CLASS_COLUMNS, ItemModel
from vclass.gui.panels.item_table import ItemTable
from vclass.workflows.session import Session

DOT_WIDTH = 18
CELL_MARGINS = 10
SAMPLED_ITEMS = 100
LONGEST_ID, LONGEST_TEXT, SHORTEST_ID = 36, 20, 14
"""In digits."""
ALWAYS_SHOWN = ("id", "label")


class ColumnLayout(QObject):
    """A default column is left out while it is empty or has no room. One that the user has chosen always shows."""

    changed = Signal()

    def __init__(self, session: Session, model: ItemModel, table: ItemTable) -> None:
        super().__init__(table)
        self._session, self._model, self._table = session, model, table
        self._contents: dict[str, int] = {}
        self._widest: dict[str, int] = {}
        """Of all that was ever listed, so that the columns stay in place when the filter changes."""
        self._dragged: dict[str, int] = {}
        self._is_arranging = False
        self._timer = QTimer(self, singleShot=True, interval=120)
        self._timer.timeout.connect(self._measure_visible)
        for signal in (table.verticalScrollBar().valueChanged, session.cells_changed):
            signal.connect(lambda *_: self._timer.start())
        table.resized.connect(self._arrange)
        table.horizontalHeader().sectionResized.connect(self._resized)

    def refresh(self) -> None:
        """Measure a sample of the listed items. Columns grow later, if wider cells come into view."""
        order = self._session.order
        if len(order):
            self._contents = {}
            self._measure(self._session.columns.records(order[:: 1 + len(order) // SAMPLED_ITEMS]))
        self._arrange()
        self._timer.start()
        self.changed.emit()

    def width_within(self, room: int) -> int:
        return sum(self._fitting(room).values())

    def _measure_visible(self) -> None:
        first, before = max(self._table.rowAt(0), 0), dict(self._contents)
        last = min(first + self._table.height() // self._table.fontMetrics().height(), len(self._session.order))
        self._measure([self._session.record(position) for position in range(first, last)])
        if self._contents != before:
            self._arrange()
            self.changed.emit()

    def _measure(self, records: list[dict[str, Cell]]) -> None:
        width = self._table.fontMetrics().horizontalAdvance
        for name in self._model.names:
            texts = {self._model.text(record, name) for record in records}
            self._contents[name] = max([self._contents.get(name, 0), *map(width, texts)])
            self._widest[name] = max(self._widest.get(name, 0), self._contents[name])

    def _widths(self) -> dict[str, int]:
        """Of the columns that have something to show."""
        width, widths = self._table.fontMetrics().horizontalAdvance, {}
        for name in (name for name in self._model.names if name in self._session.columns.by_name):
            content = self._widest.get(name, 0)
            if not (self._contents.get(name) or name in ALWAYS_SHOWN or self._model.is_chosen(name)):
                continue
            if name == "label":  # so that the columns stay in place while the user labels
                content = max(content, self._widest.get("predicted", 0))
            if name in CLASS_COLUMNS:
                content += DOT_WIDTH
            elif not self._session.columns[name].is_numeric:
                content = min(content, width("0" * (LONGEST_ID if name == "id" else LONGEST_TEXT)))
            title = max(map(width, self._model.heading(name).split("\n")))
            widths[name] = self._dragged.get(name, max(content + 2, title) + CELL_MARGINS)
        return widths

    def _fitting(self, room: int) -> dict[str, int]:
        """The widths of those that show. A long id gives way only to the label."""
        widths = self._widths()
        if "id" not in self._dragged:
            shortest = self._table.fontMetrics().horizontalAdvance("0" * SHORTEST_ID)
            widths["id"] = min(widths["id"], max(room - widths["label"], shortest))
        shown = {name: width for name, width in widths.items() if name in ALWAYS_SHOWN or self._model.is_chosen(name)}
        for name, width in widths.items():
            if sum((shown | {name: width}).values()) <= room:
                shown[name] = width
        return shown

    def _arrange(self) -> None:
        widths, self._is_arranging = self._fitting(self._table.viewport().width()), True
        for section, name in enumerate(self._model.names):
            self._table.setColumnHidden(section, name not in widths)
            if name in widths:
                self._table.setColumnWidth(section, widths[name])
        self._is_arranging = False
        self._model.id_width = widths["id"] - CELL_MARGINS

    def _resized(self, section: int, before: int, width: int) -> None:
        if not self._is_arranging and before and width and self._table.horizontalHeader().underMouse():
            self._dragged[self._model.names[section]] = width
            self._model.id_width = self._table.columnWidth(0) - CELL_MARGINS
