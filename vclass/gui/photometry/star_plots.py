"""Drawing the plots of a light curve or a star on the screen."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QImage

from vclass.core.parameters import Range
from vclass.gui.photometry.frequency_axis import FrequencyAxis
from vclass.gui.photometry.marks import POINTS, STRETCH, Crosses, ErrorBars, ModelLine, Remark, RoundDots
from vclass.gui.widgets.drag_view import DragView
from vclass.gui.widgets.images import argb_image
from vclass.gui.widgets.marks import Bands, Dots, Marks, Picture, Trace, logarithm
from vclass.gui.widgets.plots import Plots, relabel
from vclass.photometry.plots.plot import Image, Layer, Plot

SHADES = 256


class StarPlots(Plots):
    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        """Each place is named for the view that it shows at first."""
        self.remarks: dict[pg.PlotItem, Remark] = {}
        super().__init__()
        self.curve_view = DragView(STRETCH, POINTS, boxes=[POINTS])
        self.places: dict[str, pg.PlotItem] = {}
        for n, row in enumerate(rows):
            for column, view in enumerate(row):
                axes = {side: FrequencyAxis(side) for side in ("bottom", "left")}
                box, logs = self.curve_view if view == "curve" else None, view not in ("curve", "fold")
                self.places[view] = self.add(
                    n, column, "", "", logs=logs, viewBox=box, axisItems=axes, colspan=3 - len(row)
                )
        self._rows = [[self.places[view] for view in row] for row in rows]
        self.show_only([])
        self.drawn: dict[pg.PlotItem, Plot] = {}
        self._pool: dict[tuple[object, ...], Marks] = {}
        self._pictures = {place: Picture(place) for place in self.plots}
        shades = pg.colormap.get("viridis").getLookupTable(nPts=SHADES, alpha=True)[:, [2, 1, 0, 3]]
        self._shades = np.append(shades.copy().view("<u4"), np.uint32(0))
        self.remarks = {place: Remark(place) for place in self.plots}

    def show_only(self, plots: Sequence[pg.PlotItem]) -> None:
        """The grid is laid anew, since a row or a column that stretches keeps its room when it is hidden."""
        super().show_only(plots)
        rows = [shown for row in self._rows if (shown := [place for place in row if not plots or place in plots])]
        layout, width = self.ci.layout, max(map(len, rows))
        while layout.count():
            layout.removeAt(0)
        for n, row in enumerate(rows):
            layout.setRowStretchFactor(n, 4 - len(row))
            for column, place in enumerate(row):
                layout.addItem(place, n, column, 1, width // len(row))
                layout.setColumnStretchFactor(column, 4 if column and len(self._rows[0]) > 1 else 7)

    def draw(self, place: pg.PlotItem, plot: Plot, keep_zoom: bool) -> None:
        before, self.drawn[place] = self.drawn.get(place), plot
        zoom = self.zoom_of(place) if keep_zoom and before and before.x_range == plot.x_range else None
        for marks in self._marks(place):
            marks.clear()
        if (before is not None and before.is_log_x) != plot.is_log_x or (plot.image and any(self._logs[place])):
            self.set_log(place, 0, plot.is_log_x)
            self.set_log(place, 1, False)
        self._draw_layers(place, plot.layers)
        self._zooms[place] = "xy" if plot.image else "fit"
        place.invertY(plot.is_magnitude)
        for side, title, unit in zip(("bottom", "left"), (plot.x_title, plot.y_title), plot.units, strict=True):
            relabel(place, side, title)
            place.getAxis(side).set_unit(unit)
        self.remarks[place].say(plot.remark)
        self.frame(place, plot.x_range, plot.y_range)
        if plot.image:
            self._pictures[place].set_image(self._shaded(plot.image), *plot.image.ranges)
            place.setRange(xRange=plot.image.ranges[0], yRange=plot.image.ranges[1], padding=0)
        elif zoom:
            place.setXRange(*(logarithm(np.array(zoom[0])) if self.is_log_x(place) else zoom[0]), padding=0)
            self._fit_y(place)

    def _draw_layers(self, place: pg.PlotItem, layers: Sequence[Layer]) -> None:
        """Marks are kept from item to item, since making them is slow."""
        used: Counter[tuple[object, ...]] = Counter()

        def marks_for(style: str, layer: Layer, height: float) -> Marks:
            kind = place, style, layer.colour, layer.opacity
            used[kind] += 1
            if (key := (*kind, used[kind])) not in self._pool:
                self._pool[key] = _new_marks(place, style, layer)
            marks, logs = self._pool[key], self._logs.get(place, [False, False])
            marks.logs = logs[0], logs[1]
            marks.setZValue(height / len(layers))
            marks.set(layer.x, layer.y)
            return marks

        for n, layer in enumerate(layers):
            if layer.errors is not None and isinstance(bars := marks_for("errors", layer, n - 0.5), ErrorBars):
                bars.errors = layer.errors
            if isinstance(marks := marks_for(layer.style, layer, n), ModelLine):
                marks.function = layer.function

    def _shaded(self, image: Image) -> QImage:
        # Halving the rows by their highest keeps narrow peaks from falling between pixels.
        values = np.maximum(image.values[:, ::2], image.values[:, 1::2]).T[::-1]
        levels = np.nan_to_num((values / image.ceiling).clip(0, 1) * (SHADES - 1), nan=-1).astype(np.int16)
        return argb_image(self._shades[levels])

    def is_log_x(self, place: pg.PlotItem) -> bool:
        return self._logs.get(place, [False])[0]

    def zoom_of(self, place: pg.PlotItem) -> tuple[Range, Range] | None:
        """None while the plot shows all that it showed at first."""
        (left, right), (bottom, top) = self.data_ranges(place)
        home = np.array(self._full_ranges.get(place, np.nan))
        at_home = np.allclose([[left, right], [bottom, top]], home, rtol=1e-9, atol=0)
        return None if at_home else ((left, right), (bottom, top))

    def clear_marks(self) -> None:
        super().clear_marks()
        for remark in self.remarks.values():
            remark.say("")

    def _follow_theme(self) -> None:
        super()._follow_theme()
        for remark in self.remarks.values():
            remark.say(remark.words)


def _new_marks(place: pg.PlotItem, style: str, layer: Layer) -> Marks:
    if style == "spans":
        return Bands(place, layer.colour or "", layer.opacity)
    if style in ("line", "dashed", "spectrum"):
        return Trace(place, layer.colour, 1.4 if style == "line" else 1, style == "spectrum", style == "dashed")
    kinds = {"dots": Dots, "large dots": RoundDots, "crosses": Crosses, "function": ModelLine, "errors": ErrorBars}
    return kinds[style](place, layer.colour)
