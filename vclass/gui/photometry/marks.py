"""What only the plots of a light curve draw."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPainter, QPen

from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.gui.widgets import theme
from vclass.gui.widgets.marks import Marks, draw_round_dots, to_pixels

STRETCH, POINTS = "mask a stretch", "mask points"
MAX_ERROR_BARS = 1200
SAMPLES_PER_PIXEL = 4


class Crosses(Marks):
    """Points that are not analysed. Those beyond the vertical range sit on its edge, so that all of them show."""

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        inside = np.flatnonzero((self.x_values >= x_range[0]) & (self.x_values <= x_range[1]))
        if not len(inside):
            return
        inside = inside[:: 1 + len(inside) // 3000]
        across, down = to_pixels(self.x_values[inside], self.y_values[inside].astype(float), x_range, y_range, shape)
        x, y = (
            across[:, None] + [-2, 2, -2, 2],
            np.nan_to_num(down, nan=1e9).clip(3, shape[0] - 3)[:, None] + [-2, 2, 2, -2],
        )
        painter.setPen(QPen(colour, 1))
        painter.drawPath(pg.arrayToQPath(x.ravel(), y.ravel(), connect="pairs"))


class ErrorBars(Marks):
    """Drawn once few enough points are in view."""

    errors: Array = np.zeros(0)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        inside = (self.x_values >= x_range[0]) & (self.x_values <= x_range[1]) & np.isfinite(self.errors)
        if not 0 < inside.sum() <= MAX_ERROR_BARS:
            return
        ends = self.y_values[inside, None] + self.errors[inside, None].astype(float) * [-1, 1]
        across, down = to_pixels(np.repeat(self.x_values[inside], 2), ends.ravel(), x_range, y_range, shape)
        colour.setAlphaF(0.35)
        painter.setPen(QPen(colour, 1))
        painter.drawPath(pg.arrayToQPath(across, down.clip(-1e4, 1e4), connect="pairs"))


class ModelLine(Marks):
    """A function that is evaluated for the range in view. Where it swings faster than the pixels, a pale band."""

    function: Callable[[Array], Array] = staticmethod(np.zeros_like)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        x = np.linspace(*x_range, SAMPLES_PER_PIXEL * shape[1])
        # Even samples would beat with a fast wave, and draw a slow one that is not there.
        x[1:-1] += np.random.default_rng(0).uniform(-0.45, 0.45, len(x) - 2) * (x[1] - x[0])
        across, down = to_pixels(x, self.function(x), x_range, y_range, shape)
        known = np.isfinite(down)
        if known.sum() < 2:
            return
        crowded = np.abs(np.diff(down[known])).mean() > 0.2 * down[known].std()
        colour.setAlphaF(0.45 if crowded else 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
        painter.setPen(QPen(colour, 1))
        painter.drawPath(pg.arrayToQPath(across, down.clip(-1e4, 1e4), connect="finite"))


class RoundDots(Marks):
    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        draw_round_dots(painter, *to_pixels(self.x_values, self.y_values, x_range, y_range, shape), colour, 7)


class Remark(pg.LabelItem):
    """A few words in the top right corner of a plot."""

    def __init__(self, plot: pg.PlotItem) -> None:
        super().__init__(justify="right", size="8pt")
        self.setParentItem(plot.getViewBox())
        self.anchor(itemPos=(1, 0), parentPos=(1, 0))
        self.setZValue(10)
        self.words = ""

    def say(self, words: str) -> None:
        self.words = words
        self.setVisible(bool(words))
        marked = f"<span style='background-color:{theme.colour(theme.Role.Base).name()}'>{words}</span>"
        if words and marked != self.text:
            self.setText(marked, color=theme.colour(theme.Role.Text))
            self.resize(self.item.boundingRect().size())
