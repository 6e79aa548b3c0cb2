"""The mean curve of a series at one frequency."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dtrtrs

from vclass.core.items import Array
from vclass.photometry.periods.scores import best_dip
from vclass.photometry.periods.series import Series
from vclass.spectra.fast import phasors

CURVE_POINTS = 1024
PHASES = np.arange(CURVE_POINTS) / CURVE_POINTS
_CLOSED_POINTS = np.arange(CURVE_POINTS + 1.0)
MAX_HARMONICS = 24
ROUND, FLAT = 2, 8
"""The exponents of a grazing eclipse, which is a Gaussian, and of a total one or a transit."""
MIN_FLAT_POINTS = 12


@dataclass(frozen=True, eq=False)
class Shape:
    series: Series
    frequency_per_d: float
    curve: Array
    """At `PHASES`, which count from the series' origin."""
    parameters: int
    is_dip: bool
    """Whether eclipses fit better than a Fourier series."""

    @cached_property
    def phase(self) -> Array:
        cycles = self.series.time_d * self.frequency_per_d
        return np.asarray(cycles - np.floor(cycles))

    @cached_property
    def _closed_curve(self) -> Array:
        return np.append(self.curve, self.curve[0])

    def at(self, phase: Array) -> Array:
        return np.asarray(np.interp(phase % 1 * CURVE_POINTS, _CLOSED_POINTS, self._closed_curve))

    @cached_property
    def residual(self) -> Array:
        return np.asarray(self.series.value - self.at(self.phase))

    @cached_property
    def residual_variance(self) -> float:
        freedom = max(len(self.series) - self.parameters, 1)
        return max(float(self.series.weight @ self.residual**2) / freedom, 1e-8 * self.series.variance)

    @property
    def explained(self) -> float:
        return max(1 - self.residual_variance / self.series.variance, 0.0)

    @cached_property
    def independent(self) -> float:
        """The effective number of points."""
        return self.series.independent(self.residual)

    @cached_property
    def _observed_curve(self) -> Array:
        """NaN in wide gaps, where the curve is free."""
        counts = np.bincount((self.phase * 32).astype(int) % 32, minlength=32)
        return np.where(
            np.repeat(counts + np.roll(counts, 1) + np.roll(counts, -1), CURVE_POINTS // 32), self.curve, np.nan
        )

    @cached_property
    def faintest_phase(self) -> float:
        return float(PHASES[np.nanargmax(self._observed_curve)])

    @cached_property
    def brightest_phase(self) -> float:
        return float(PHASES[np.nanargmin(self._observed_curve)])

    @cached_property
    def amplitude(self) -> float:
        """From peak to peak."""
        return max(float(np.nanmax(self._observed_curve) - np.nanmin(self._observed_curve)), 1e-9)

    def frequency_step(self) -> tuple[float, float]:
        """The Gauss–Newton step to the best frequency, and its standard error, widened for correlated residuals."""
        time_d, weight = self.series.time_d, self.series.weight
        slope = (self.at(self.phase + 1 / CURVE_POINTS) - self.at(self.phase - 1 / CURVE_POINTS)) * CURVE_POINTS / 2
        leverage = weight * slope**2 + 1e-30
        change = slope * (time_d - np.average(time_d, weights=leverage))
        information = max(float(weight @ change**2), 1e-30)
        error = np.sqrt(self.residual_variance / information * len(time_d) / self.independent)
        return float((weight * change) @ self.residual) / information, float(error)


def fit_curve(series: Series, frequency_per_d: float, independent: float) -> Shape:
    """A Fourier series of the order that the data support, or two eclipses on one (Mowlavi et al. 2017)."""
    cycles = series.time_d * frequency_per_d
    harmonics = int(_within(len(series) // 8, 2, MAX_HARMONICS))
    design = harmonic_columns(cycles, harmonics)
    ridge = 0.03 * ((np.arange(len(design)) + 1) // 2) ** 2
    sizes = np.arange(3, len(design) + 1, 2)
    score, coefficients = _best_leading_columns(series, design, ridge, sizes, independent)
    waves = Shape(series, frequency_per_d, coefficients @ _HARMONICS[: len(coefficients)], len(coefficients), False)
    if len(coefficients) <= 5 and len(series) > 80 and waves.explained > 0.5:
        return waves
    dips, dip_score = _fit_dips(series, frequency_per_d, design, independent)
    return dips if dip_score > score else waves


def harmonic_columns(cycles: Array, harmonics: int) -> Array:
    """Rows of 1, cos φ, sin φ, cos 2φ, …"""
    waves = np.cumprod(np.broadcast_to(phasors(cycles), (harmonics, len(cycles))), axis=0)
    columns = np.ones((2 * harmonics + 1, len(cycles)))
    columns[1::2], columns[2::2] = waves.real, waves.imag
    return columns


_HARMONICS = harmonic_columns(PHASES, MAX_HARMONICS)


def _best_leading_columns(
    series: Series, design: Array, ridge: Array | float, sizes: Array, independent: float
) -> tuple[float, Array]:
    """Of the fits with the first `sizes` columns, the score and coefficients of the best."""
    weighted = design * series.weight
    factor = np.linalg.cholesky(weighted @ design.T + np.eye(len(design)) * (ridge + 1e-6))
    parts = dtrtrs(factor.T, weighted @ series.value, trans=1)[0]
    left = np.maximum(1 - np.cumsum(parts**2)[sizes - 1] / (series.variance * len(series)), 1e-7)
    scores = -0.5 * independent * (1 - sizes / len(series)) * np.log(left) - 0.4 * np.log(independent) * sizes
    size = sizes[scores.argmax()]
    return float(scores.max()), dtrtrs(factor[:size, :size].T, parts[:size])[0]


def _fit_dips(series: Series, frequency_per_d: float, waves: Array, independent: float) -> tuple[Shape, float]:
    cycles = series.time_d * frequency_per_d
    (centre, width), power = best_dip(series, frequency_per_d), ROUND
    for _ in range(2):
        centre, width = _improved_dip(series, cycles, centre, width, ROUND)
    primary = _dip(cycles, centre, width)
    if primary.sum() >= MIN_FLAT_POINTS:
        flat = centre, 1.25 * width
        for _ in range(3):
            flat = _improved_dip(series, cycles, *flat, FLAT)
        if _gain(series, box := _dip(cycles, *flat, FLAT)) > _gain(series, primary):
            (centre, width), power, primary = flat, FLAT, box
    rest = series.value - primary * (series.weight @ (primary * series.value)) / (series.weight @ primary**2 + 1e-9)
    other = _secondary_phase(series, cycles, rest, centre, width)
    design = np.vstack([waves[0], primary, _dip(cycles, other, width, power), waves[3:5], waves[1:3]])
    score, coefficients = _best_leading_columns(series, design, 0.05, np.array([2, 3, 5, 7]), independent)
    dips = (_dip(PHASES, own, width, power) for own in (centre, other))
    shapes = np.vstack([_HARMONICS[0], *dips, _HARMONICS[[3, 4, 1, 2]]])
    fit = Shape(series, frequency_per_d, coefficients @ shapes[: len(coefficients)], len(coefficients) + 2, True)
    return fit, score - 0.8 * np.log(independent) if coefficients[1] > 0 else -np.inf


def _dip(cycles: Array, centre: float, width: float, power: int = ROUND) -> Array:
    offset = cycles - centre
    return np.asarray(np.exp(-0.5 * np.minimum(((offset - np.rint(offset)) / width) ** 2, 100) ** (power // 2)))


def _gain(series: Series, shape: Array) -> float:
    """By how much fitting it lowers the sum of squares."""
    shape = shape - series.weight @ shape / len(series)
    return float((series.weight @ (shape * series.value)) ** 2 / (series.weight @ shape**2 + 1e-9))


def _improved_dip(series: Series, cycles: Array, centre: float, width: float, power: int) -> tuple[float, float]:
    """One damped Gauss–Newton step."""
    offset = np.clip(((cycles - centre + 0.5) % 1 - 0.5) / width, -10, 10)
    shape = _dip(cycles, centre, width, power)
    slope = shape * (power / 2) * offset * (offset * offset) ** (power // 2 - 1)
    design = np.array([np.ones(len(shape)), shape, slope, slope * offset])
    weighted = design * series.weight
    _, depth, shift, stretch = np.linalg.solve(weighted @ design.T + 0.3 * np.eye(4), weighted @ series.value)
    if depth <= 0:
        return centre, width
    width_factor = math.exp(_within(stretch / depth, -0.4, 0.4))
    return centre + width * _within(shift / depth, -0.6, 0.6), _within(width * width_factor, 0.0015, 0.09)


def _within(value: float, low: float, high: float) -> float:
    """For one number, twenty times as fast as `np.clip`."""
    return float(min(max(value, low), high))


def _secondary_phase(series: Series, cycles: Array, rest: Array, centre: float, width: float) -> float:
    """Half a cycle after the primary, unless a dip elsewhere is clearly better, as in an eccentric orbit."""
    cells = ((cycles - centre) * CURVE_POINTS + 0.5).astype(int) % CURVE_POINTS
    rest = rest - series.weight @ rest / len(series)
    shape = _dip(PHASES, 0, width)
    overlap, norm = (
        np.fft.irfft(np.fft.rfft(np.bincount(cells, terms, CURVE_POINTS)) * np.fft.rfft(kernel))
        for terms, kernel in ((series.weight * rest, shape), (series.weight, shape**2))
    )
    gain = np.maximum(overlap, 0) ** 2 / (norm + 1) * (np.abs(PHASES - 0.5) < 0.5 - 4 * width)
    clearly = gain.max() > 1.3 * gain[CURVE_POINTS // 2] + 12 * float(series.weight @ rest**2) / len(series)
    return centre + (float(PHASES[gain.argmax()]) if clearly else 0.5)
