"""A star's points and fitted curve as they are plotted."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.photometry.periodic.analysis import analyse
from vclass.photometry.periodic.period import Period
from vclass.photometry.periodic.points import star_points
from vclass.photometry.periodic.star import Star

CURVE_PHASES = np.linspace(0, 2, 801)


@dataclass(frozen=True, eq=False)
class Folded:
    phase: Array
    """Of every point, from the epoch."""
    mag: Array
    """Less the trend that the search took out."""
    curves: dict[int, Array]
    """The fitted magnitudes at `CURVE_PHASES`, by band."""
    trend: Array | None
    """In magnitudes, at every point."""


def fold_star(star: Star, period: Period) -> Folded:
    points, found, fit = star_points(star), analyse(star), period.fit
    mag, trend = points.mag, None
    if found.search.trend is not None and fit.series is found.series:
        trend = np.interp(points.time_d - fit.series.origin_d, fit.series.time_d, found.search.trend)
        trend = trend * fit.series.scales[points.band]
        mag, trend = mag - trend, trend + fit.series.zero_points[points.band]
    curve = fit.at(CURVE_PHASES + (period.epoch_d - fit.series.origin_d) * fit.frequency_per_d)
    curves = {int(n): fit.series.zero_points[n] + fit.series.scales[n] * curve for n in np.unique(fit.series.band)}
    return Folded((points.time_d - period.epoch_d) * fit.frequency_per_d % 1, mag, curves, trend)


def log_periodogram(star: Star, bins: int) -> tuple[Array, Array]:
    """Evenly spaced log₁₀ of the period in days, and the highest power about each."""
    search = analyse(star).search
    step, power = search.transform.step_per_d, search.power()
    edges = np.geomspace(2.5, len(power) - 1, bins + 1)
    highest = np.maximum.reduceat(power, edges[:-1].astype(int))
    centres = np.sqrt(edges[1:] * edges[:-1])
    between = np.interp(centres, np.arange(min(len(power), 4 * bins)), power[: 4 * bins])
    return -np.log10(centres * step)[::-1], np.where(np.diff(edges) < 1, between, highest)[::-1]
