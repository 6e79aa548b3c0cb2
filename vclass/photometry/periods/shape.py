"""The mean curve of a series at one frequency."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtrs

from vclass.core.items import Array
from vclass.photometry.data.sampling import fraction
from vclass.photometry.periods.harmonics import harmonic_columns, normal_equations, solve
from vclass.photometry.periods.scores import best_dip
from vclass.photometry.periods.series import Series

CURVE_POINTS = 1024
PHASES = np.arange(CURVE_POINTS) / CURVE_POINTS
MAX_HARMONICS = 24
ROUND, FLAT = 2, 8
"""The exponents of a grazing eclipse, which is a Gaussian, and of a total one or a transit."""
MIN_FLAT_POINTS = 12
_SINGLE_PHASES = PHASES.astype(np.float32)
_HARMONICS = harmonic_columns(PHASES, MAX_HARMONICS)
_RIDGE = np.diag(0.03 * (np.arange(1, len(_HARMONICS) + 1) // 2) ** 2 + 1e-6)
_DIP_RIDGE, _DAMPING = 0.05 * np.eye(7), 0.3 * np.eye(4)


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
        return fraction(self.series.time_d * self.frequency_per_d)

    @cached_property
    def _rises(self) -> Array:
        return np.concatenate([self.curve[1:], self.curve[:1]]) - self.curve

    def at(self, phase: Array) -> Array:
        position = phase * CURVE_POINTS
        whole = np.floor(position)
        index = whole.astype(np.intp) & (CURVE_POINTS - 1)
        return np.asarray(self.curve[index] + (position - whole) * self._rises[index])

    @cached_property
    def fitted(self) -> Array:
        return self.at(self.phase)

    @cached_property
    def residual(self) -> Array:
        return np.asarray(self.series.value - self.fitted)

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
    def _extremes(self) -> tuple[int, int]:
        """Where in `curve` the star is faintest and brightest, outside wide gaps, in which the curve is free."""
        cells = (self.phase * 32).astype(int)
        is_covered = np.zeros(32, bool)
        is_covered[(cells + np.array([[-1], [0], [1]])) & 31] = True
        covered = np.flatnonzero(is_covered.repeat(CURVE_POINTS // 32))
        values = self.curve[covered]
        return int(covered[values.argmax()]), int(covered[values.argmin()])

    @property
    def faintest_phase(self) -> float:
        return self._extremes[0] / CURVE_POINTS

    @property
    def brightest_phase(self) -> float:
        return self._extremes[1] / CURVE_POINTS

    @property
    def faintest(self) -> float:
        return float(self.curve[self._extremes[0]])

    @cached_property
    def amplitude(self) -> float:
        """From peak to peak."""
        return max(self.faintest - float(self.curve[self._extremes[1]]), 1e-9)

    def frequency_step(self) -> tuple[float, float]:
        """The Gauss–Newton step to the best frequency, and its standard error, widened for correlated residuals."""
        time_d, weight = self.series.time_d, self.series.weight
        slope = (self.at(self.phase + 1 / CURVE_POINTS) - self.at(self.phase - 1 / CURVE_POINTS)) * CURVE_POINTS / 2
        leverage = weight * slope**2 + 1e-30
        change = slope * (time_d - leverage @ time_d / leverage.sum())
        information = max(float(weight @ change**2), 1e-30)
        error = np.sqrt(self.residual_variance / information * len(time_d) / self.independent)
        return float((weight * change) @ self.residual) / information, float(error)


def fit_curve(series: Series, frequency_per_d: float, independent: float) -> Shape:
    """A Fourier series of the order that the data support, or two eclipses on one (Mowlavi et al. 2017)."""
    normal, sums = normal_equations(series, frequency_per_d, min(max(len(series) // 8, 2), MAX_HARMONICS))
    sizes = np.arange(3, len(sums) + 1, 2)
    score, coefficients = _best_leading_terms(
        series, normal + _RIDGE[: len(sums), : len(sums)], sums, sizes, independent
    )
    waves = Shape(series, frequency_per_d, coefficients @ _HARMONICS[: len(coefficients)], len(coefficients), False)
    if len(coefficients) <= 5 and len(series) > 80 and waves.explained > 0.5:
        return waves
    dips, dip_score = _fit_dips(series, frequency_per_d, independent)
    return dips if dip_score > score else waves


def _best_leading_terms(
    series: Series, normal: Array, sums: Array, sizes: Array, independent: float
) -> tuple[float, Array]:
    """Of the fits with the first `sizes` terms, the score and coefficients of the best."""
    factor = dpotrf(normal)[0]
    parts = dtrtrs(factor, sums, trans=1)[0]
    left = np.maximum(1 - (parts**2).cumsum()[sizes - 1] / (series.variance * len(series)), 1e-7)
    scores = -0.5 * independent * (1 - sizes / len(series)) * np.log(left) - 0.4 * math.log(independent) * sizes
    size = sizes[best := scores.argmax()]
    return float(scores[best]), dtrtrs(factor[:size, :size], parts[:size])[0]


def _fit_dips(series: Series, frequency_per_d: float, independent: float) -> tuple[Shape, float]:
    phase = fraction(series.time_d * frequency_per_d).astype(np.float32)
    (centre, width), power = best_dip(series, frequency_per_d), ROUND
    for _ in range(2):
        centre, width = _improved_dip(series, phase, centre, width, ROUND)
    primary = _dip(phase, centre, width)
    if primary.sum() >= MIN_FLAT_POINTS:
        flat = centre, 1.25 * width
        for _ in range(3):
            flat = _improved_dip(series, phase, *flat, FLAT)
        if _gain(series, box := _dip(phase, *flat, FLAT)) > _gain(series, primary):
            (centre, width), power, primary = flat, FLAT, box
    weighted = series.weight * primary
    rest = series.value - primary * (weighted @ series.value / (weighted @ primary + 1e-9))
    other = _secondary_phase(series, phase, rest, centre, width)

    def terms(phase: Array) -> Array:
        slow, fast = np.float32(2 * np.pi) * phase, np.float32(4 * np.pi) * phase
        dips = (_dip(phase, own, width, power) for own in (centre, other))
        return np.array([np.ones(len(phase)), *dips, np.cos(fast), np.sin(fast), np.cos(slow), np.sin(slow)])

    weighted = (design := terms(phase)) * series.weight
    normal, sums = weighted @ design.T + _DIP_RIDGE, weighted @ series.value
    score, coefficients = _best_leading_terms(series, normal, sums, np.array([2, 3, 5, 7]), independent)
    curve = coefficients @ terms(_SINGLE_PHASES)[: len(coefficients)]
    fit = Shape(series, frequency_per_d, curve, len(coefficients) + 2, True)
    return fit, score - 0.8 * math.log(independent) if coefficients[1] > 0 else -np.inf


def _dip(phase: Array, centre: float, width: float, power: int = ROUND) -> Array:
    return _dip_and_parts(phase, centre, width, power)[0]


def _dip_and_parts(phase: Array, centre: float, width: float, power: int) -> tuple[Array, Array, Array]:
    """exp(−xⁿ/2), x and xⁿ⁻¹, for the offset x in widths and the power n. Far from the dip x is cut short."""
    offset, reach = phase - centre, 60 ** (1 / power)
    offset = np.minimum(np.maximum((offset - np.rint(offset)) / width, -reach), reach)
    odd = offset if power == ROUND else offset * (squared := offset * offset) * squared * squared
    return np.exp(-0.5 * odd * offset), offset, odd


def _gain(series: Series, shape: Array) -> float:
    """By how much fitting it lowers the sum of squares."""
    shape = shape - series.weight @ shape / len(series)
    weighted = series.weight * shape
    return float((weighted @ series.value) ** 2 / (weighted @ shape + 1e-9))


def _improved_dip(series: Series, phase: Array, centre: float, width: float, power: int) -> tuple[float, float]:
    """One damped Gauss–Newton step."""
    shape, offset, odd = _dip_and_parts(phase, centre, width, power)
    design = np.empty((4, len(phase)))
    slope = shape * odd * (power / 2)
    design[0], design[1], design[2], design[3] = 1, shape, slope, slope * offset
    weighted = design * series.weight
    _, depth, shift, stretch = solve(weighted @ design.T + _DAMPING, weighted @ series.value).tolist()
    if depth <= 0:
        return centre, width
    width_factor = math.exp(_within(stretch / depth, -0.4, 0.4))
    return centre + width * _within(shift / depth, -0.6, 0.6), _within(width * width_factor, 0.0015, 0.09)


def _within(value: float, low: float, high: float) -> float:
    """For one number, twenty times as fast as `np.clip`."""
    return float(min(max(value, low), high))


def _secondary_phase(series: Series, phase: Array, rest: Array, centre: float, width: float) -> float:
    """Half a cycle after the primary, unless a dip elsewhere is clearly better, as in an eccentric orbit."""
    cells = np.floor((phase - centre) * CURVE_POINTS + 0.5).astype(int) & (CURVE_POINTS - 1)
    rest = rest - series.weight @ rest / len(series)
    shape = _dip(_SINGLE_PHASES, 0, width)
    folded = (np.bincount(cells, terms, CURVE_POINTS) for terms in (series.weight * rest, series.weight))
    spectra = np.fft.rfft([*folded, shape, shape**2])
    overlap, norm = np.fft.irfft(spectra[:2] * spectra[2:])
    gain = np.maximum(overlap, 0) ** 2 / (norm + 1) * (np.abs(PHASES - 0.5) < 0.5 - 4 * width)
    clearly = gain.max() > 1.3 * gain[CURVE_POINTS // 2] + 12 * float(series.weight @ rest**2) / len(series)
    return centre + (float(PHASES[gain.argmax()]) if clearly else 0.5)
