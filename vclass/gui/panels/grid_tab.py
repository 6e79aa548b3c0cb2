"""The Grid tab. Only the tiles on screen are read and drawn."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from vclass.core.figures.colours import class_colour
from vclass.core.figures.thumbnails import caption
from vclass.gui.widgets.controls import combo_box
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel
from vclass.gui.widgets.tiles import SHAPE, paint_tile, tile_image
from vclass.sciences.thumbnails import thumbnail, views_for
from vclass.workflows.session import Session
from vclass.workflows.session.requests import Prefetcher


class Grid(QAbstractScrollArea):
    opened = Signal()

    def __init__(self, session: Session, view: str) -> None:
        super().__init__()
        self._session = session
        self.view = view
        self._anchor = 0
        self.pictures = Prefetcher(
            session.jobs, "pictures", self._draw, lambda _: self.viewport().update(), max_size=600
        )
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for signal in (session.order_changed, session.selection_changed):
            signal.connect(self._scroll_to_current)
        session.cells_changed.connect(self.viewport().update)
        session.data_changed.connect(self._forget)

    def _draw(self, key: tuple[int, str]) -> QImage:
        return tile_image(thumbnail(self._session.store.items.load(key[0]).data, key[1], SHAPE))

    def _forget(self) -> None:
        self.pictures.clear()
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._forget()

    @property
    def cell(self) -> QSize:
        return QSize(SHAPE[1] + 12, SHAPE[0] + 3 * self.fontMetrics().height() + 12)

    @property
    def columns(self) -> int:
        return max(self.viewport().width() // self.cell.width(), 1)

    def cell_rect(self, position: int) -> QRect:
        line, place = divmod(position, self.columns)
        pitch = self.viewport().width() // self.columns
        left = place * pitch + (pitch - self.cell.width()) // 2
        return QRect(QPoint(left, (line - self.verticalScrollBar().value()) * self.cell.height()), self.cell)

    def visible_positions(self, more_lines: int = 0) -> range:
        first = self.verticalScrollBar().value() * self.columns
        lines = self.viewport().height() // self.cell.height() + 1 + more_lines
        return range(first, min(first + lines * self.columns, len(self._session.order)))

    def captions(self, position: int) -> tuple[str, tuple[str, ...]]:
        record = self._session.record(position)
        return str(record["id"]), caption(record)

    def _scroll_to_current(self) -> None:
        """Scroll by whole lines, so that the current tile is in view."""
        bar, lines = self.verticalScrollBar(), max(self.viewport().height() // self.cell.height(), 1)
        bar.setRange(0, max(math.ceil(len(self._session.order) / self.columns) - lines, 0))
        bar.setPageStep(lines)
        line = self._session.position // self.columns
        bar.setValue(min(max(bar.value(), line - lines + 1), line))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll_to_current()

    def showEvent(self, event: QShowEvent) -> None:
        self._scroll_to_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, positions, highlight = self._session, self.visible_positions(), self.palette().highlight().color()
        selected = set(
            session.selection[(session.selection >= positions.start) & (session.selection < positions.stop)].tolist()
        )
        names = session.task.class_names
        with QPainter(self.viewport()) as painter:
            for position in positions:
                cell, label = self.cell_rect(position), session.record(position).get("label")
                if position in selected or position == session.position:
                    highlight.setAlphaF(0.3 if position in selected or not len(session.selection) else 0)
                    painter.fillRect(cell, highlight)
                if position == session.position:
                    painter.setPen(QPen(self.palette().highlight().color(), 1))
                    painter.drawRect(cell.adjusted(0, 0, -1, -1))
                picture = self.pictures.ready.get((int(session.order[position]), self.view))
                title, captions = self.captions(position)
                captions = ("cannot be read", captions[1]) if isinstance(picture, Exception) else captions
                frame = class_colour(names.index(label)) if label in names else ""
                paint_tile(painter, cell, picture if isinstance(picture, QImage) else None, title, captions, frame)
        self.pictures.want([(int(session.order[position]), self.view) for position in self.visible_positions(2)])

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


class GridTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._views = views_for(session.task)
        self.grid = Grid(session, next(iter(self._views)))
        self._axes = ElidedLabel()
        self.view = combo_box(list(self._views), self._view_chosen)
        hint = ElidedLabel()
        hint.setText("Drag to select many")
        self.setLayout(column(row(self.view, self._axes, hint, grow=self._axes), self.grid, grow=self.grid, margin=4))
        self._view_chosen()

    def _view_chosen(self) -> None:
        self.grid.view = self.view.currentText()
        x_label, y_label = self._views[self.grid.view]
        self._axes.setText(f"{y_label} against {x_label[0].lower()}{x_label[1:]}")
        self.grid.viewport().update()
