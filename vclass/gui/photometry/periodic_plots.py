"""A star's fold, its light curve against true time, and its periodogram against log period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from vclass.core.figures.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION, YELLOW
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.gui.widgets.marks import Bands, Dots, Marks, Trace, to_pixels
from vclass.gui.widgets.plots import Plots, relabel
from vclass.photometry.periodic.folded import CURVE_PHASES, Folded, fold_star, log_periodogram
from vclass.photometry.periodic.measurements import star_period
from vclass.photometry.periodic.period import Period
from vclass.photometry.periodic.points import Points, star_points
from vclass.photometry.periodic.star import Star

MAX_ERROR_BARS = 4000
PERIODOGRAM_BINS = 6000
_COLOURS = (BLUE, GREEN, VERMILION, ORANGE, PURPLE, SKY, YELLOW)
_USUAL_COLOURS = {
    "u": SKY,
    "B": SKY,
    "g": GREEN,
    "zg": GREEN,
    "V": BLUE,
    "r": VERMILION,
    "zr": VERMILION,
    "R": VERMILION,
}
_USUAL_COLOURS |= {"i": ORANGE, "zi": ORANGE, "I": ORANGE, "z": PURPLE, "y": YELLOW, "c": SKY, "o": ORANGE}


@dataclass(frozen=True, eq=False)
class StarPlotData:
    star: Star
    points: Points
    period: Period | None
    folded: Folded | None
    periodogram: tuple[Array, Array] | None

    @classmethod
    def of(cls, star: Star) -> "StarPlotData":
        period = star_period(star)
        if period is None:
            return cls(star, star_points(star), None, None, None)
        return cls(star, star_points(star), period, fold_star(star, period), log_periodogram(star, PERIODOGRAM_BINS))

    @property
    def colours(self) -> list[str]:
        """For each band. Beyond seven, they repeat."""
        chosen: dict[str, str] = {}
        for name in sorted(set(self.points.bands), key=lambda name: (name not in _USUAL_COLOURS, name)):
            free = [colour for colour in _COLOURS if colour not in chosen.values()] or [_COLOURS[len(chosen) % 7]]
            chosen[name] = _USUAL_COLOURS[name] if _USUAL_COLOURS.get(name) in free else free[0]
        return [chosen[name] for name in self.points.bands]

    @property
    def main_band(self) -> int:
        return int(np.bincount(self.points.band, self.points.kept).argmax())

    def shifts(self) -> Array:
        """What brings each band to the level of the main one."""
        if self.period is None:
            return np.zeros(len(self.points.bands))
        levels = self.period.fit.series.zero_points
        return np.asarray(np.nan_to_num(levels[self.main_band] - levels))


class ErrorDots(Dots):
    """Dots with vertical bars, which are left out where the dots crowd."""

    def set_with_errors(self, x: Array, y: Array, errors: Array) -> None:
        self._errors = errors
        self.set(x, y)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        x, y = self.x_values, self.y_values
        shown = (x >= x_range[0]) & (x <= x_range[1]) & np.isfinite(self._errors)
        if 0 < shown.sum() <= MAX_ERROR_BARS:
            ends = (y[shown, None] + self._errors[shown, None] * [-1, 1]).ravel()
            across, down = to_pixels(np.repeat(x[shown], 2), ends, x_range, y_range, shape)
            pale = QColor(colour)
            pale.setAlphaF(0.3)
            painter.setPen(QPen(pale, 1))
            painter.drawPath(pg.arrayToQPath(across, down.clip(-1e4, 1e4), connect="pairs"))
        super().draw(painter, x_range, y_range, shape, colour)


class Crosses(Marks):
    """Points that were left out. Those beyond the plot stand at its edge."""

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], colour: QColor) -> None:
        across, down = to_pixels(self.x_values[:500], self.y_values[:500], x_range, y_range, shape)
        painter.setPen(QPen(colour, 1.5))
        for x, y in zip(across.clip(4, shape[1] - 4), np.nan_to_num(down, nan=1e9).clip(4, shape[0] - 4), strict=True):
            painter.drawLine(int(x) - 3, int(y) - 3, int(x) + 3, int(y) + 3)
            painter.drawLine(int(x) - 3, int(y) + 3, int(x) + 3, int(y) - 3)


class StarPlots(Plots):
    """Magnitudes are plotted with their sign changed, and labelled with it restored, so that bright is up."""

    period_clicked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.fold = self.add(0, 0, "Phase", "Magnitude", colspan=2)
        self.curve = self.add(1, 0, "Time (d)", "Magnitude")
        self.periodogram = self.add(1, 1, "Period (d)", "Power")
        self.periodogram.getAxis("bottom").setLogMode(True)
        self.periodogram.getAxis("bottom").tickValues = _decade_ticks
        self.periodogram.getAxis("bottom").logTickStrings = lambda values, *_: [f"{10**value:.6g}" for value in values]
        self.ci.layout.setRowStretchFactor(0, 3)
        self.ci.layout.setRowStretchFactor(1, 2)
        for plot in (self.fold, self.curve):
            plot.getAxis("left").tickStrings = _magnitude_texts
        self._dots = {plot: {c: ErrorDots(plot, c) for c in _COLOURS} for plot in (self.fold, self.curve)}
        self._fit = Trace(self.fold, width=1.2)
        self._band_fits = {colour: Trace(self.fold, colour) for colour in _COLOURS}
        self._trend = Trace(self.curve, width=1.2)
        self._left_out = Crosses(self.curve, GREY)
        self._others = Bands(self.periodogram, GREY, 0.5)
        self._power = Trace(self.periodogram, BLUE, filled=True)
        self._chosen = Bands(self.periodogram, VERMILION, 1)
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_star(self, data: StarPlotData, aligned: bool) -> None:
        self.clear_marks()
        points = data.points
        shifts = data.shifts() if aligned else np.zeros(len(points.bands))
        shown = points.kept if points.kept.any() else np.isfinite(points.mag)
        if not shown.any():
            return
        has_magnitudes = all(curve.median_mag is not None for curve in data.star.curves)
        title = "Magnitude" if has_magnitudes else "Δ magnitude" if points.has_amplitude else "Difference flux, scaled"
        height = -(points.mag + shifts[points.band])

        first = float(points.time_d[shown][0])
        zero = 100 * (first // 100) if abs(first) > 1e4 else 0.0
        clock = "JD" if data.star.has_julian_dates else "Time"
        relabel(self.curve, "bottom", f"{clock} − {zero:.0f} (d)" if zero else f"{clock} (d)")
        relabel(self.curve, "left", title)
        relabel(self.fold, "left", title)
        time = points.time_d - zero
        self._show_dots(self.curve, data, time, height, shown, 1)
        self._left_out.set(time[~shown], height[~shown])
        self.frame(self.curve, padded_range(time[shown]), padded_range(height[shown]))
        if data.period and data.folded and data.periodogram:
            height = -(data.folded.mag + shifts[points.band])
            self._show_dots(self.fold, data, data.folded.phase, height, shown, 2)
            self.frame(self.fold, (-0.02, 2.02), padded_range(height[shown]))
            if data.period.holds:
                for band, curve in data.folded.curves.items():
                    trace = self._band_fits[data.colours[band]] if len(data.folded.curves) > 1 else self._fit
                    trace.set(CURVE_PHASES, -(curve + shifts[band]))
            if data.folded.trend is not None:
                main = shown & (points.band == data.main_band)
                self._trend.set(time[main], -data.folded.trend[main])
            self._show_periodogram(*data.periodogram, data.period)

    def _show_dots(self, plot: pg.PlotItem, data: StarPlotData, x: Array, y: Array, shown: Array, cycles: int) -> None:
        colours = np.array(data.colours)[data.points.band]
        for colour in set(data.colours):
            members = shown & (colours == colour)
            across = (x[members] + np.arange(cycles)[:, None]).ravel()
            heights, errors = np.tile(y[members], cycles), np.tile(data.points.error[members], cycles)
            self._dots[plot][colour].set_with_errors(across, heights, errors)

    def _show_periodogram(self, log_period: Array, power: Array, period: Period) -> None:
        self._power.set(log_period, power)
        at = float(np.log10(period.period_d))
        reach = 0.001 * float(np.ptp(log_period))
        self._chosen.set_ranges([(at - reach, at + reach)])
        self._others.set_ranges([(value, value) for value in np.log10(period.runners_up_d)])
        x_range = (min(float(log_period[0]), at - 0.05), max(float(log_period[-1]), at + 0.05))
        self.frame(self.periodogram, x_range, (0, 1.05 * max(float(power.max()), 1e-9)))

    def _clicked(self, event: Any) -> None:
        view = self.periodogram.getViewBox()
        with_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if with_shift and len(self._power.x_values) and view.sceneBoundingRect().contains(event.scenePos()):
            at, reach = view.mapSceneToView(event.scenePos()).x(), 5 * view.viewPixelSize()[0]
            near = np.where(np.abs(self._power.x_values - at) <= reach, self._power.y_values, -1)
            self.period_clicked.emit(10 ** (self._power.x_values[near.argmax()] if near.max() > 0 else at))


def _magnitude_texts(values: list[float], scale: float, spacing: float) -> list[str]:
    digits = max(0, int(np.ceil(-np.log10(spacing) - 1e-9)))
    if not np.isclose(round(spacing, digits), spacing):
        digits += 1
    return [f"{0 - value:.{digits}f}" for value in values]


def _decade_ticks(low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
    """Whole decades, or when zoomed in four round periods."""
    if high - low > 2:
        return [(1, [float(n) for n in range(int(np.ceil(low)), int(high // 1) + 1)])]
    periods = {float(f"{10**value:.{1 if high - low > 1 else 3}g}") for value in np.linspace(low, high, 6)[1:-1]}
    return [(1, sorted(np.log10(list(periods)).tolist()))]
