"""The grid of thumbnails. Only the tiles on screen are read and drawn."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea

from vclass.core.figures.colours import class_colour
from vclass.core.items import Array, Cell
from vclass.gui.panels.grid_lines import GridLines
from vclass.gui.panels.hints import empty_list_hint
from vclass.gui.panels.short_ids import ShortIds
from vclass.gui.widgets.text import paint_hint
from vclass.gui.widgets.theme import WARNING, Role, Size, colour, styled
from vclass.gui.widgets.tiles import SHAPE, paint_tile, tile_image
from vclass.sciences.thumbnails import item_thumbnail, tile_caption
from vclass.workflows.session import Session
from vclass.workflows.session.requests import Prefetcher

GUTTER = 24
"""The width of the band that names a group."""
ONE_GROUP = np.zeros(1, int)


class Grid(QAbstractScrollArea):
    opened = Signal()

    def __init__(self, session: Session, view: str) -> None:
        super().__init__()
        self._session = session
        self.view = view
        self.shape = SHAPE
        self._anchor = 0
        self._starts: Array = ONE_GROUP
        self._classes: list[int] = []
        self._short_ids = ShortIds(session)
        styled(self, Size.SMALL)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.pictures = Prefetcher(
            session.jobs, "pictures", self._draw, lambda _: self.viewport().update(), max_size=600
        )
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        session.order_changed.connect(lambda: self.set_groups(ONE_GROUP, []))
        session.selection_changed.connect(self._scroll_to_current)
        session.cells_changed.connect(self.viewport().update)
        session.data_changed.connect(self._forget)

    def _key(self, position: int) -> tuple[int, str, str]:
        return int(self._session.order[position]), self.view, self._session.answer(position)

    def _draw(self, key: tuple[int, str, str]) -> QImage:
        shape = self.shape
        return tile_image(item_thumbnail(self._session.item(key[0]), key[1], shape), shape)

    def set_shape(self, shape: tuple[int, int]) -> None:
        self.shape = shape
        self._forget()
        self._scroll_to_current()

    def set_groups(self, starts: Array, classes: list[int]) -> None:
        """Each group's first position and its class's; with no classes, the items are not grouped."""
        self._starts, self._classes = starts, classes
        self._scroll_to_current()

    def _forget(self) -> None:
        self.pictures.clear()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._forget()

    @property
    def cell(self) -> QSize:
        return QSize(self.shape[1] + 12, self.shape[0] + 4 * self.fontMetrics().height() + 12)

    @property
    def _left(self) -> int:
        return GUTTER if self._classes else 0

    @property
    def columns(self) -> int:
        return max((self.viewport().width() - self._left) // self.cell.width(), 1)

    @property
    def lines(self) -> GridLines:
        return GridLines(self._starts, len(self._session.order), self.columns)

    def cell_rect(self, position: int, lines: GridLines | None = None) -> QRect:
        line, place = (lines or self.lines).place(position)
        pitch = (self.viewport().width() - self._left) // self.columns
        left = self._left + place * pitch + (pitch - self.cell.width()) // 2
        return QRect(QPoint(left, (line - self.verticalScrollBar().value()) * self.cell.height()), self.cell)

    def _visible_lines(self, more: int = 0) -> range:
        first = self.verticalScrollBar().value()
        return range(first, min(first + self.viewport().height() // self.cell.height() + 1 + more, self.lines.count))

    def visible_positions(self, more_lines: int = 0) -> range:
        lines, visible = self.lines, self._visible_lines(more_lines)
        return range(lines.first_on(visible.start), lines.first_on(visible.stop))

    def captions(self, position: int) -> tuple[str, tuple[str, ...]]:
        record = self._session.record(position)
        return str(record["id"]), tile_caption(self._session.task, record)

    def _scroll_to_current(self) -> None:
        """Scroll by whole lines, so that the current tile is in view."""
        bar, lines = self.verticalScrollBar(), max(self.viewport().height() // self.cell.height(), 1)
        bar.setRange(0, max(self.lines.count - lines, 0))
        bar.setPageStep(lines)
        line = self.lines.place(self._session.position)[0]
        bar.setValue(min(max(bar.value(), line - lines + 1), line))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll_to_current()

    def showEvent(self, event: QShowEvent) -> None:
        self._scroll_to_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, positions, lines = self._session, self.visible_positions(), self.lines
        selection = session.selection if len(session.selection) else np.array([session.position])
        selected = set(selection[(selection >= positions.start) & (selection < positions.stop)].tolist())
        with QPainter(self.viewport()) as painter:
            if not len(session.order):
                paint_hint(painter, self.viewport().rect(), empty_list_hint(session))
            if self._classes:
                self._paint_groups(painter, lines)
            for position in positions:
                cell = self.cell_rect(position, lines)
                if position in selected:
                    painter.fillRect(cell, colour(Role.Highlight))
                if position == session.position:
                    painter.setPen(QPen(colour(Role.Accent), 1))
                    painter.drawRect(cell.adjusted(0, 0, -1, -1))
                self._paint_item(painter, cell, position)
        self.pictures.want(list(map(self._key, self.visible_positions(2))))

    def _colour_of(self, name: Cell) -> QColor:
        names = self._session.task.class_names
        return QColor(class_colour(names.index(name) if name in names else -1))

    def _paint_item(self, painter: QPainter, cell: QRect, position: int) -> None:
        """The frame has the label's colour, and the bar under it the prediction's."""
        record, (_, captions) = self._session.record(position), self.captions(position)
        picture = self.pictures.ready.get(self._key(position))
        if isinstance(picture, Exception):
            captions = ("cannot be read", *captions[1:])
        label, predicted, frame = record.get("label"), record.get("predicted"), None
        if label:
            style = Qt.PenStyle.DotLine if record.get("bulk") else Qt.PenStyle.SolidLine
            frame = QPen(self._colour_of(label), 3, style, j=Qt.PenJoinStyle.MiterJoin)
        title = self._short_ids.at(position, self.fontMetrics(), cell.width() - 4)
        place = paint_tile(painter, cell, picture if isinstance(picture, QImage) else None, title, captions, frame)
        if predicted:
            strip = QRect(place.x(), place.bottom() + 4, place.width(), self.fontMetrics().height())
            pale = self._colour_of(predicted)
            pale.setAlphaF(0.3)
            strip.setWidth(round(strip.width() * float(record["probability"] or 0)))
            painter.fillRect(strip, pale)
        lineage = self._session.task.lineage
        if label and predicted and label not in lineage(str(predicted)) and predicted not in lineage(str(label)):
            badge = QRect(place.right() - 19, place.top(), 20, 20)
            painter.fillRect(badge, colour(WARNING))
            painter.setPen(colour(Role.Base))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "≠")

    def _paint_groups(self, painter: QPainter, lines: GridLines) -> None:
        names, height = self._session.task.class_names, self.cell.height()
        for n, line in enumerate(self._visible_lines()):
            position = self._classes[lines.group_of(line)]
            band, pale = QRect(-(n + 1) * height + 1, 0, height - 2, GUTTER - 4), QColor(class_colour(position))
            pale.setAlphaF(0.35)
            painter.save()
            painter.rotate(-90)
            painter.fillRect(band, pale)
            painter.drawText(band, Qt.AlignmentFlag.AlignCenter, names[position] if position >= 0 else "none")
            painter.restore()

    def _position_at(self, event: QMouseEvent) -> int | None:
        return next(
            (p for p in self.visible_positions() if self.cell_rect(p).contains(event.position().toPoint())), None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, position = self._session, self._position_at(event)
        if position is None:
            return
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            session.go_to(
                position, np.setxor1d(session.selection if len(session.selection) else [session.position], [position])
            )
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = self._anchor if len(session.selection) else session.position
            self._select_to(position)
        else:
            self._anchor = position
            session.go_to(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = self._position_at(event)
        if position not in (None, self._session.position) and not event.modifiers():
            self._select_to(position or 0)

    def _select_to(self, position: int) -> None:
        self._session.go_to(position, np.arange(min(self._anchor, position), max(self._anchor, position) + 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._position_at(event) is not None:
            self.opened.emit()
