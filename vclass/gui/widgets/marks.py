"""Dots, lines, bands and pictures in a plot, which stay quick with a million points."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from vclass.core.figures.thumbnails import density, padded_range
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.gui.widgets.images import ink_colour, ink_image

FEW_DOTS = 150
MAX_ROUND_DOTS = 3000
OUTLIER_PERCENT = 0.5


class Marks(pg.GraphicsObject):
    """Drawn at the screen's resolution, once for each view of the data."""

    y_along_x = False
    """Whether `y_values` are places on the horizontal axis too."""

    def __init__(self, plot: pg.PlotItem, colour: str | None = None) -> None:
        super().__init__()
        self._view = plot.getViewBox()
        self._colour = colour
        self.x_values = self.y_values = np.zeros(0)
        self._drawn: tuple[Any, QPixmap] | None = None
        self.logs = (False, False)
        """Whether the user has made each axis logarithmic."""
        # As a child of the view box itself, it is placed in pixels.
        self.setParentItem(self._view)
        self._view.sigResized.connect(lambda: self.prepareGeometryChange())
        self._view.sigRangeChanged.connect(lambda: self.update())

    def set(self, x: Array, y: Array) -> None:
        self.x_values = x
        self.y_values = y
        self._drawn = None
        self.update()

    def clear(self) -> None:
        self.set(np.zeros(0), np.zeros(0))

    @contextmanager
    def as_plotted(self) -> Iterator[None]:
        """Within the block, the values on a logarithmic axis are their logarithms."""
        x, y = self.x_values, self.y_values
        if self.logs[0]:
            self.x_values = logarithm(x)
        if self.logs[0 if self.y_along_x else 1]:
            self.y_values = logarithm(y)
        try:
            yield
        finally:
            self.x_values, self.y_values = x, y

    def heights_in(self, x_range: Range) -> Array:
        """The values that the vertical axis must hold after a zoom to this range."""
        return np.zeros(0)

    def _y_between(self, x_range: Range) -> Array:
        heights: Array = self.y_values[(self.x_values >= x_range[0]) & (self.x_values <= x_range[1])]
        return heights[np.isfinite(heights)]

    def boundingRect(self) -> QRectF:
        return QRectF(self._view.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        (x_range, y_range), size = self._view.viewRange(), self._view.rect().size().toSize()
        colour = QColor(self._colour) if self._colour else ink_colour()
        if not len(self.x_values) or size.isEmpty():
            return
        pixel_ratio = painter.device().devicePixelRatioF()
        if self._view.xInverted():
            x_range = x_range[::-1]
        if self._view.yInverted():
            y_range = y_range[::-1]
        view = (*self.logs, *x_range, *y_range, size, colour.rgba(), pixel_ratio)
        if self._drawn is None or self._drawn[0] != view:
            picture = QPixmap(size * pixel_ratio)
            picture.setDevicePixelRatio(pixel_ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as canvas:
                try:
                    with self.as_plotted():
                        self.draw(canvas, x_range, y_range, (size.height(), size.width()), colour)
                except Exception as error:  # raised through Qt's painting, it would crash the process
                    QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
            self._drawn = view, picture
        painter.drawPixmap(0, 0, self._drawn[1])

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        raise NotImplementedError


def logarithm(values: Array) -> Array:
    """What is not positive lies far below the plot."""
    return np.asarray(np.log10(np.maximum(np.asarray(values, float), 1e-30)))


def to_pixels(x: Array, y: Array, x_range: Range, y_range: Range, shape: tuple[int, int]) -> tuple[Array, Array]:
    across = (x - x_range[0]) * (shape[1] / (x_range[1] - x_range[0]))
    return across, (y_range[1] - y) * (shape[0] / (y_range[1] - y_range[0]))


def draw_round_dots(painter: QPainter, across: Array, down: Array, colour: QColor, size: float) -> None:
    if not len(across):  # pyqtgraph cannot fill an empty polygon
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.drawPoints(pg.functions.arrayToQPolygonF(across, down))


class Dots(Marks):
    """Round dots while they are few, and their density when they crowd."""

    def heights_in(self, x_range: Range) -> Array:
        heights = self._y_between(x_range)
        return np.array(padded_range(heights, OUTLIER_PERCENT)) if len(heights) > 1 else np.zeros(0)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        x, y = self.x_values, self.y_values
        inside = (x >= x_range[0]) & (x <= x_range[1])
        if (count := np.count_nonzero(inside)) <= MAX_ROUND_DOTS // 2:
            places = to_pixels(x[inside], y[inside].astype(float), x_range, y_range, shape)
            draw_round_dots(painter, *places, colour, 4.5 if len(x) <= FEW_DOTS else 3)
        else:
            painter.drawImage(
                0, 0, ink_image(density(x, y, x_range, y_range, shape, 2 if count < 30_000 else 1), colour)
            )


class Trace(Marks):
    """A line through ascending x. Where points outnumber pixels, each pixel shows its highest."""

    def __init__(
        self, plot: pg.PlotItem, colour: str | None = None, width: float = 1, filled: bool = False, dashed: bool = False
    ) -> None:
        super().__init__(plot, colour)
        self._width = width
        self._filled = filled
        self._dashed = dashed

    def heights_in(self, x_range: Range) -> Array:
        heights = self._y_between(x_range)
        if self._filled and len(heights) and not self.logs[1]:
            return np.array([0, 1.08 * heights.max()])
        if self._filled and len(heights):
            return np.array([np.percentile(heights, 2), heights.max() + 0.1])
        return np.array(padded_range(heights)) if len(heights) > 1 and np.ptp(heights) else heights

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        low, high = np.searchsorted(self.x_values, x_range)
        x, y = (values[max(low - 1, 0) : high + 1] for values in (self.x_values, self.y_values))
        crowded = len(x) > 2 * shape[1]
        if crowded:
            starts = np.unique(np.searchsorted(x, np.linspace(*x_range, shape[1] + 1)).clip(0, len(x) - 1))
            x, y = x[starts], np.fmax.reduceat(y, starts)
        across, down = to_pixels(x, y.astype(float), x_range, y_range, shape)
        known = np.isfinite(down)
        across, down = across[known].clip(-1e4, 1e4), down[known].clip(-1e4, 1e4)
        if not len(across):
            return
        if crowded and self._filled:  # pale under the outline, so that the peaks stand out from the noise
            tops = np.interp(np.arange(shape[1]), across, down, left=shape[0], right=shape[0])
            under = np.arange(shape[0], dtype=np.float32)[:, None] >= tops.astype(np.float32)
            painter.drawImage(0, 0, ink_image(under * np.float32(0.2), colour))
            painter.setPen(QPen(colour, 0))
            painter.drawPolyline(pg.functions.arrayToQPolygonF(across, down))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(colour, self._width, Qt.PenStyle.DashLine if self._dashed else Qt.PenStyle.SolidLine)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawPolyline(pg.functions.arrayToQPolygonF(across, down))


class Bands(Marks):
    """Shaded ranges of x, at least a pixel wide. `x_values` holds their starts, and `y_values` their ends."""

    y_along_x = True

    def __init__(self, plot: pg.PlotItem, colour: str, opacity: float) -> None:
        super().__init__(plot, colour)
        self._opacity = opacity

    def set_ranges(self, ranges: list[Range]) -> None:
        self.set(*np.array(ranges, float).reshape(-1, 2).T)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        colour.setAlphaF(self._opacity)
        edges = (
            to_pixels(x, x, x_range, y_range, shape)[0].clip(-5, shape[1] + 5) for x in (self.x_values, self.y_values)
        )
        for left, right in zip(*edges, strict=True):
            painter.fillRect(QRectF(left - 0.5, 0, right - left + 1, shape[0]), colour)


class Picture(Marks):
    """An image that covers given ranges."""

    def set_image(self, image: QImage | None, x_range: Range = (0, 1), y_range: Range = (0, 1)) -> None:
        self._image = image
        if image:
            self.set(np.array(x_range), np.array(y_range))
        else:
            self.clear()

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        (left, right), (bottom, top) = to_pixels(self.x_values, self.y_values, x_range, y_range, shape)
        if self._image:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(self._image.height() > bottom - top))
            painter.drawImage(QRectF(left, top, right - left, bottom - top), self._image)
