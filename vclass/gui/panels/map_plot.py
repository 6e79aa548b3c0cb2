"""The Map's dots and its lasso."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PIL import Image, ImageDraw
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from vclass.core.figures.colours import VERMILION, class_colour
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.gui.widgets.images import argb_image, ink_colour
from vclass.gui.widgets.marks import MAX_ROUND_DOTS, Marks, draw_round_dots, to_pixels


class ClassDots(Marks):
    classes: Array = np.zeros(0, int)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        across, down = to_pixels(self.x_values, self.y_values, x_range, y_range, shape)
        inside = (across >= 0) & (across < shape[1]) & (down >= 0) & (down < shape[0])
        across, down, classes = across[inside], down[inside], self.classes[inside]
        if len(classes) <= MAX_ROUND_DOTS:
            for position in dict.fromkeys(classes.tolist()):
                own = classes == position
                draw_round_dots(
                    painter, across[own], down[own], QColor(class_colour(position)), 7 if len(classes) < 500 else 4
                )
            return
        # One cell of two pixels per item, which takes a few milliseconds for a million.
        cells = np.zeros((shape[0] // 2 + 1, shape[1] // 2 + 1), np.int16)
        cells.ravel()[(down.astype(np.int32) >> 1) * cells.shape[1] + (across.astype(np.int32) >> 1)] = classes + 2
        shades = np.array([0, *(QColor(class_colour(n)).rgba() for n in range(-1, int(cells.max())))], np.uint32)
        painter.scale(2, 2)
        painter.drawImage(0, 0, argb_image(shades[cells]))


class Halo(Marks):
    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        shown = slice(None, None, 1 + len(self.x_values) // MAX_ROUND_DOTS)
        draw_round_dots(
            painter, *to_pixels(self.x_values[shown], self.y_values[shown], x_range, y_range, shape), ink_colour(), 12
        )


class NamedLines(Marks):
    """Upright lines with their names. One whose name would cover an earlier one's waits for a closer view."""

    names: Sequence[str] = ()

    def set_lines(self, lines: Sequence[tuple[float, str]]) -> None:
        self.names = [name for _, name in lines]
        places = np.array([x for x, _ in lines])
        self.set(places, places)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        metrics = painter.fontMetrics()
        taken: list[QRectF] = []
        for x, name in zip(
            to_pixels(self.x_values, self.x_values, x_range, y_range, shape)[0], self.names, strict=True
        ):
            if not 0 <= x <= shape[1]:
                continue
            width = metrics.horizontalAdvance(name) + 6
            box = QRectF(min(max(x - width / 2, 0), shape[1] - width), 0, width, metrics.height())
            if not any(map(box.intersects, taken)):
                taken.append(box)
                painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(x, box.bottom(), x, shape[0]))
                painter.setPen(ink_colour())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


class LassoBox(pg.ViewBox):
    lassoed = Signal(object)
    lasso = False

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self._corners: list[tuple[float, float]] = []
        self._outline = pg.PlotCurveItem(pen=pg.mkPen(VERMILION, width=2))
        self.addItem(self._outline, ignoreBounds=True)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not (self.lasso or self._corners or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        points = [event.buttonDownPos(), event.pos()] if event.isStart() else [event.pos()]
        self._corners += [(point.x(), point.y()) for point in map(self.mapToView, points)]
        self._outline.setData(*np.array([*self._corners, self._corners[0]]).T)
        if event.isFinish():
            corners, self._corners = np.array(self._corners), []
            self._outline.clear()
            self.lassoed.emit(corners)


def inside_outline(x: Array, y: Array, corners: Array, size: int = 1000) -> Array:
    """A mask of the points inside a polygon. It is rasterised once, so its number of corners costs nothing."""
    low, span = corners.min(axis=0), np.ptp(corners, axis=0)
    if len(corners) < 3 or not span.all():
        return np.zeros(len(x), bool)
    stencil = Image.new("1", (size + 1, size + 1))
    ImageDraw.Draw(stencil).polygon(((corners - low) / span * size).ravel().tolist(), fill=1)
    across, down = (x - low[0]) / span[0] * size, (y - low[1]) / span[1] * size
    inside: Array = (across >= 0) & (across <= size) & (down >= 0) & (down <= size)
    inside[inside] = np.asarray(stencil)[down[inside].round().astype(int), across[inside].round().astype(int)]
    return inside
