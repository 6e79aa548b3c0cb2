"""A table whose first column stays in view."""

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from vclass.gui.widgets.controls import configured
from vclass.gui.widgets.text import paint_hint
from vclass.gui.widgets.theme import MUTED, colour


def _set_up(table: QTableView, model: QAbstractItemModel) -> None:
    configured(table, wordWrap=False, showGrid=False, alternatingRowColors=True, tabKeyNavigation=False)
    table.setFrameShape(QTableView.Shape.NoFrame)
    table.setModel(model)
    table.setIconSize(QSize(11, 11))
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    lines, header = table.verticalHeader(), table.horizontalHeader()
    lines.hide()
    lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    lines.setDefaultSectionSize(table.fontMetrics().height() + 8)
    header.setResizeContentsPrecision(0)
    header.setMinimumSectionSize(16)


def _detach_header(table: QTableView) -> None:
    """A header that shared the selection would walk through every selected line on each painting."""
    table.horizontalHeader().setSelectionModel(QItemSelectionModel(table.model(), table))
    table.horizontalHeader().sectionPressed.disconnect()


class ItemTable(QTableView):
    resized = Signal()

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        self.hint = ""
        """Shown while it has no lines."""
        self.frozen: QTableView | None = None
        """A second view of the first column, which lies over it once the table is scrolled sideways."""
        _set_up(self, model)
        _detach_header(self)
        self.horizontalScrollBar().valueChanged.connect(self._place_frozen)
        self.horizontalHeader().sectionResized.connect(self._place_frozen)

    def _make_frozen(self) -> QTableView:
        frozen = QTableView(self)
        _set_up(frozen, self.model())
        frozen.setSelectionModel(self.selectionModel())
        _detach_header(frozen)
        frozen.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        frozen.setAutoScroll(False)
        frozen.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        frozen.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        frozen.horizontalScrollBar().valueChanged.connect(lambda: frozen.horizontalScrollBar().setValue(0))
        frozen.viewport().setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        frozen.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.verticalScrollBar().valueChanged.connect(self._place_frozen)
        return frozen

    def _place_frozen(self) -> None:
        is_scrolled = self.horizontalScrollBar().value() > 0
        if is_scrolled and self.frozen is None:
            self.frozen = self._make_frozen()
        if self.frozen is not None:
            self.frozen.setColumnWidth(0, self.columnWidth(0))
            self.frozen.horizontalHeader().setFixedHeight(self.horizontalHeader().height())
            self.frozen.setGeometry(0, 0, self.columnWidth(0), self.viewport().geometry().bottom() + 1)
            self.frozen.setVisible(is_scrolled)
            self.frozen.verticalScrollBar().setMaximum(self.verticalScrollBar().maximum())
            self.frozen.verticalScrollBar().setValue(self.verticalScrollBar().value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()
        self._place_frozen()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if self.model().rowCount():
                self._cover_cut_numbers(painter)
            else:
                paint_hint(painter, self.viewport().rect(), self.hint)

    def _cover_cut_numbers(self, painter: QPainter) -> None:
        """A part of a number would read as another number."""
        view = self.viewport()
        for edge in (self.columnWidth(0) if self.horizontalScrollBar().value() else 0, view.width()):
            column = self.columnAt(edge)
            left = self.columnViewportPosition(column)
            alignment = self.model().headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.TextAlignmentRole)
            if column > 0 and left < edge and alignment and alignment & Qt.AlignmentFlag.AlignRight.value:
                painter.fillRect(left, 0, self.columnWidth(column), view.height(), self.palette().base())
                start, end = (left, edge) if edge == view.width() else (edge, left + self.columnWidth(column))
                self._draw_ellipses(painter, column, start, end)

    def _draw_ellipses(self, painter: QPainter, column: int, start: int, end: int) -> None:
        painter.setPen(colour(MUTED))
        last = self.rowAt(self.viewport().height())
        for line in range(max(self.rowAt(0), 0), last + 1 if last >= 0 else self.model().rowCount()):
            if self.model().index(line, column).data():
                cell = QRect(start, self.rowViewportPosition(line), end - start, self.rowHeight(line))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "…")

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Letters and digits are for labelling, not for jumping to a line."""
        if event.text() and event.text().isprintable():
            event.ignore()
        else:
            super().keyPressEvent(event)
