"""Plots that follow the theme, and marks that stay quick with a million points."""

import sys
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from vclass.figures.thumbnails import density, highest_in_bins
from vclass.items import Array
from vclass.parameters import Range

MOST_ROUND_DOTS = 3000


def ink_colour() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Text)


def ink_image(ink: Array, colour: QColor) -> QImage:
    """Ink from 0 to 1 as the opacity of one colour."""
    opacity = np.arange(256, dtype=np.uint32)
    red, green, blue = (opacity * part // 255 for part in (colour.red(), colour.green(), colour.blue()))
    return argb_image((opacity << 24 | red << 16 | green << 8 | blue)[(ink * 255).astype(np.uint8)])


def argb_image(pixels: Array) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied).copy()


class Plots(pg.GraphicsLayoutWidget):
    """Dragging pans, the wheel zooms, and a double click shows everything again."""

    def __init__(self) -> None:
        self.plots: list[pg.PlotItem] = []
        super().__init__()
        self._homes: dict[pg.PlotItem, tuple[Range, Range]] = {}
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(200, 120)
        self.ci.setContentsMargins(2, 6, 12, 2)
        self.scene().sigMouseClicked.connect(self._go_home)

    def add(self, row: int, column: int, x_label: str, y_label: str, **details: Any) -> pg.PlotItem:
        plot = self.addPlot(row, column, enableMenu=False, **details)
        plot.hideButtons()
        plot.disableAutoRange()
        for side, text in (("bottom", x_label), ("left", y_label)):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(text)
            axis.logTickStrings = lambda values, scale, spacing: [f"{10.0**value:.3g}" for value in values]
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=-4)
        # Fixed sizes spare a new layout, and a second painting, for every item.
        plot.getAxis("left").setWidth(int(4.4 * self.fontMetrics().height()))
        plot.getAxis("bottom").setHeight(int(2.6 * self.fontMetrics().height()))
        self.plots.append(plot)
        self._follow_theme()
        return plot

    def frame(self, plot: pg.PlotItem, x_range: Range, y_range: Range) -> None:
        self._homes[plot] = (x_range, y_range)
        plot.setRange(xRange=x_range, yRange=y_range, padding=0)

    def clear_marks(self) -> None:
        for marks in (child for plot in self.plots for child in plot.getViewBox().childItems()):
            if isinstance(marks, Marks):
                marks.set(np.zeros(0), np.zeros(0))

    def _go_home(self, event: Any) -> None:
        for plot, ranges in self._homes.items():
            if event.double() and plot.sceneBoundingRect().contains(event.scenePos()):
                self.frame(plot, *ranges)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.plots:
            self._follow_theme()

    def _follow_theme(self) -> None:
        self.setBackground(QApplication.palette().color(QPalette.ColorRole.Base))
        for axis in (plot.getAxis(side) for plot in self.plots for side in ("left", "bottom")):
            axis.setPen(ink_colour())
            axis.setTextPen(ink_colour())


def relabel(plot: pg.PlotItem, side: str, text: str) -> None:
    if plot.getAxis(side).labelText != text:
        plot.getAxis(side).setLabel(text, **plot.getAxis(side).labelStyle)
        plot.getAxis(side).resizeEvent()  # centres it


class Marks(pg.GraphicsObject):
    """Drawn at the screen's resolution, once for each view of the data."""

    def __init__(self, plot: pg.PlotItem, colour: str | None = None) -> None:
        super().__init__()
        self._view, self._colour = plot.getViewBox(), colour
        self.x_values = self.y_values = np.zeros(0)
        self._drawn: tuple[Any, QPixmap] | None = None
        # As a child of the view box itself, it is placed in pixels.
        self.setParentItem(self._view)
        self._view.sigResized.connect(lambda: self.prepareGeometryChange())
        self._view.sigRangeChanged.connect(lambda: self.update())

    def set(self, x: Array, y: Array) -> None:
        self.x_values, self.y_values, self._drawn = x, y, None
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self._view.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        (x_range, y_range), size = self._view.viewRange(), self._view.rect().size().toSize()
        colour = QColor(self._colour) if self._colour else ink_colour()
        if not len(self.x_values) or size.isEmpty():
            return
        view = (*x_range, *y_range, size, colour.rgba(), painter.device().devicePixelRatioF())
        if self._drawn is None or self._drawn[0] != view:
            picture = QPixmap(size * view[-1])
            picture.setDevicePixelRatio(view[-1])
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as canvas:
                try:
                    self.draw(canvas, x_range, y_range, (size.height(), size.width()), colour)
                except Exception as error:  # raised through Qt's painting, it would crash the process
                    QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
            self._drawn = view, picture
        painter.drawPixmap(0, 0, self._drawn[1])

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        raise NotImplementedError


def to_pixels(x: Array, y: Array, x_range: Range, y_range: Range, shape: tuple[int, int]) -> tuple[Array, Array]:
    across = (x - x_range[0]) * (shape[1] / (x_range[1] - x_range[0]))
    return across, (y_range[1] - y) * (shape[0] / (y_range[1] - y_range[0]))


def draw_round_dots(painter: QPainter, across: Array, down: Array, colour: QColor, size: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, size, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    painter.drawPoints(pg.functions.arrayToQPolygonF(across, down))


class Dots(Marks):
    """Round dots while they are few, and their density when they crowd."""

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        x, y = self.x_values, self.y_values
        inside = (x >= x_range[0]) & (x <= x_range[1])
        if (count := np.count_nonzero(inside)) <= MOST_ROUND_DOTS // 2:
            draw_round_dots(painter, *to_pixels(x[inside], y[inside].astype(float), x_range, y_range, shape), colour, 3)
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
        self._width, self._filled, self._dashed = width, filled, dashed

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        low, high = np.searchsorted(self.x_values, x_range)
        x, y = (values[max(low - 1, 0) : high + 1] for values in (self.x_values, self.y_values))
        crowded = len(x) > 2 * shape[1]
        if crowded:
            y = highest_in_bins(y, 2 * shape[1])
            x = x[((np.arange(len(y)) + 0.5) * (len(x) / len(y))).astype(int)]
        across, down = to_pixels(x, y.astype(float), x_range, y_range, shape)
        known = np.isfinite(down)
        across, down = across[known], down[known].clip(-1e4, 1e4)
        if crowded and self._filled:
            tops = np.full(shape[1] + 2, float(shape[0]))
            np.minimum.at(tops, across.astype(int).clip(-1, shape[1]) + 1, down)
            filled = np.arange(shape[0], dtype=np.float32)[:, None] >= tops.astype(np.float32)
            painter.drawImage(-1, 0, argb_image(filled * np.uint32(colour.rgba())))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = QPen(colour, self._width, Qt.PenStyle.DashLine if self._dashed else Qt.PenStyle.SolidLine)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.drawPolyline(pg.functions.arrayToQPolygonF(across, down))


class Bands(Marks):
    """Shaded ranges of x, from each of `x` to its `y`, at least a pixel wide."""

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
        self.set(*(np.array(limits if image else ()) for limits in (x_range, y_range)))

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        (left, right), (bottom, top) = to_pixels(self.x_values, self.y_values, x_range, y_range, shape)
        if self._image:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(self._image.height() > bottom - top))
            painter.drawImage(QRectF(left, top, right - left, bottom - top), self._image)
