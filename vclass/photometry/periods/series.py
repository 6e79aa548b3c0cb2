"""The points of all bands on one scale and with weights, as the period search takes them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vclass.core.items import Array
from vclass.photometry.data.robust import median, percentiles
from vclass.photometry.data.sampling import MIN_SURVEY_NIGHTS, NIGHT_GAP_D
from vclass.photometry.periods.points import Points

BINNED_POINTS = 4000
"""Runs with more points are averaged in time."""
MAX_BIN_D = 7 / 1440
MAX_SEARCHED_POINTS = 30_000
MAX_DENSE_STEP_D = 0.025


@dataclass(frozen=True, eq=False)
class Series:
    time_d: Array
    """From `origin_d`, the middle of the span."""
    value: Array
    """Magnitudes less their band's zero point, over their band's scale."""
    weight: Array
    """With a mean of one."""
    error: Array
    band: Array
    origin_d: float
    zero_points: Array
    scales: Array
    """Each band's amplitude relative to that of `value`."""
    count: float
    """The number of points, with those of a crowded night counted as far as they are weighted."""

    def __len__(self) -> int:
        return len(self.time_d)

    @property
    def span_d(self) -> float:
        return float(self.time_d[-1] - self.time_d[0])

    @cached_property
    def bands(self) -> Array:
        """Those that have points."""
        return np.flatnonzero(np.bincount(self.band))

    @cached_property
    def steps_d(self) -> Array:
        """Between the points of the best-observed band."""
        steps = np.diff(self.time_d[self.band == np.bincount(self.band).argmax()])
        return steps[steps > 0] if steps.any() else np.ones(1)

    @cached_property
    def step_d(self) -> float:
        return float(median(self.steps_d))

    @cached_property
    def is_dense(self) -> bool:
        """Whether the points come in runs, as from space or a night of photometry, and not in a survey's pairs."""
        in_runs = float(np.mean(self.steps_d < 4 * self.step_d)) > 0.87
        return self.step_d < MAX_DENSE_STEP_D and in_runs and self.count > 0.8 * len(self)

    @cached_property
    def runs(self) -> int:
        return 1 + int(np.sum(self.steps_d >= NIGHT_GAP_D))

    @cached_property
    def covered_d(self) -> float:
        """The summed length of the runs."""
        return float(self.steps_d[self.steps_d < min(NIGHT_GAP_D, max(10 * self.step_d, 0.02))].sum())

    @cached_property
    def is_continuous(self) -> bool:
        """Whether the runs last for days, so that there are no daily aliases."""
        return self.is_dense and self.covered_d > 2 * self.runs

    @cached_property
    def variance(self) -> float:
        return max(float(self.weight @ self.value**2) / len(self), 1e-20)

    def independent(self, residual: Array, floor: int = 20) -> float:
        """The effective number of points, given these residuals."""
        return max(self.count * independent_share(residual, self.weight), min(self.count, floor))

    def with_band_offsets(self, residual: Array) -> "Series":
        """With each band's zero point moved by its mean residual."""
        totals = np.bincount(self.band, self.weight, len(self.scales))
        offsets = np.bincount(self.band, self.weight * residual, len(totals)) / np.maximum(totals, 1e-30)
        offsets -= totals @ offsets / len(self)
        return replace(
            self, value=self.value - offsets[self.band], zero_points=self.zero_points + offsets * self.scales
        )

    def with_values(self, value: Array) -> "Series":
        return replace(self, value=value - self.weight @ value / len(self))


def combine_bands(points: Points, binned: bool = True) -> Series:
    time_d, mag, error, band = (a[points.kept] for a in (points.time_d, points.mag, points.error, points.band))
    if binned:
        time_d, mag, error, band = _binned(time_d, mag, error, band)
    zero_points, scales = np.full(len(points.bands), np.nan), np.ones(len(points.bands))
    value, variance = np.zeros(len(mag)), np.ones(len(mag))
    present, crowding = np.flatnonzero(np.bincount(band)), _crowding(time_d)
    for number in present:
        members = band == number
        limited = _limited(mag[members])
        variance[members] = _variances(limited, error[members])
        zero_points[number] = np.average(limited, weights=crowding[members] / variance[members])
        value[members] = limited - zero_points[number]
    if len(present) > 1:
        scales[present] = _scales(
            [(value[band == n], error[band == n], (crowding / variance)[band == n]) for n in present]
        )
    weight = crowding * scales[band] ** 2 / variance
    origin_d = float(time_d[0] + time_d[-1]) / 2
    value, error = value / scales[band], error / scales[band]
    count = float(crowding.sum())
    return Series(time_d - origin_d, value, weight / weight.mean(), error, band, origin_d, zero_points, scales, count)


def _crowding(time_d: Array) -> Array:
    """Under one in a survey's few nights of continuous exposures, which would otherwise outweigh all its years."""
    night = np.cumsum(np.diff(time_d, prepend=time_d[0]) > NIGHT_GAP_D)
    counts = np.bincount(night)
    if len(counts) < MIN_SURVEY_NIGHTS or median(counts) > 12:
        return np.ones(len(time_d))
    return np.asarray(np.minimum(max(3 * float(median(counts)), 8) / counts, 1)[night])


def _binned(time_d: Array, mag: Array, error: Array, band: Array) -> tuple[Array, Array, Array, Array]:
    if len(time_d) <= BINNED_POINTS:
        return time_d, mag, error, band
    step = float(median(np.diff(time_d[band == np.bincount(band).argmax()])))
    width = min(np.ceil(len(time_d) / BINNED_POINTS), MAX_BIN_D // step) * step if step else MAX_BIN_D
    if width < 1.5 * step and len(time_d) <= MAX_SEARCHED_POINTS:
        return time_d, mag, error, band
    width = max(width, step)
    while True:
        cells = np.floor((time_d - time_d[0] + step / 2) / width).astype(np.int64) * (band.max() + 1) + band
        _, first, cell, counts = np.unique(cells, return_index=True, return_inverse=True, return_counts=True)
        if len(first) <= MAX_SEARCHED_POINTS:
            break
        width *= 2
    mean_time = time_d[0] + np.bincount(cell, time_d - time_d[0]) / counts
    order = np.argsort(mean_time, kind="stable")
    mean_mag, mean_error = np.bincount(cell, mag) / counts, np.sqrt(np.bincount(cell, error**2)) / counts
    return mean_time[order], mean_mag[order], mean_error[order], band[first][order]


def _limited(mag: Array) -> Array:
    """Extremes drawn in towards the others, so that a few cannot decide the period. Faint ones may be eclipses."""
    ordered = np.sort(mag)
    bright = ordered[min(max(2, len(mag) // 40), len(mag) // 8)]
    faint = ordered[-1 - min(2, len(mag) // 12)]
    usual = ordered[int(0.85 * len(mag))] - bright
    limited: Array = np.clip(mag, bright - 0.25 * usual, faint + 0.2 * (faint - bright))
    return limited


def _variances(mag: Array, error: Array) -> Array:
    """With a floor, since neither the error bars nor the model are exact."""
    known = np.isfinite(error)
    typical = float(median(error[known])) if known.any() else max(0.3 * float(mag.std()), 1e-9)
    error = np.where(known, error, typical)
    floor = min(typical, 2 * float(percentiles(error, [25])[0]))
    weight = 1 / (error**2 + floor**2)
    weight /= weight.sum()
    scatter = float(np.sqrt(weight @ (mag - weight @ mag) ** 2))
    variances: Array = error**2 + floor**2 + (0.2 * scatter) ** 2
    return variances


def _scales(bands: list[tuple[Array, Array, Array]]) -> Array:
    """From the variance beyond the errors, drawn towards the bands' mean as far as it is uncertain."""
    logs, precisions = [], []
    for value, error, weight in bands:
        total = max(float(np.average(value**2, weights=weight)), 1e-20)
        share = max(1 - float(np.average(np.nan_to_num(error) ** 2, weights=weight)) / total, 0.02)
        logs.append(0.5 * np.log(total * share))
        precisions.append(len(value) * share**2)
    trust = np.array(precisions) / (np.array(precisions) + 6)
    scales: Array = np.exp(np.clip(trust * (logs - np.average(logs, weights=precisions)), -1.2, 1.2))
    return scales


def independent_share(residual: Array, weight: Array | float) -> float:
    """The effective share of independent points, from the lag-one correlation (Bartlett 1935), kept above 2 %."""
    scaled = residual * np.sqrt(weight)
    correlation = max(float(scaled[1:] @ scaled[:-1]) / max(float(scaled @ scaled), 1e-30), 0)
    return max((1 - correlation) / (1 + correlation), 0.02)
