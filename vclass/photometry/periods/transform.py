"""The weighted periodogram of a series, and the frequencies that it suggests."""

import numpy as np

from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.photometry.periods.series import Series
from vclass.spectra.sparse import OVERSAMPLING, sparse_power

SURVEY_LIMIT_PER_D = 30.0
WIDE_LIMIT_PER_D = 100.0
"""For sparse data that nothing slower explains."""
DENSE_LIMIT_PER_D = 400.0
MAX_DENSE_FREQUENCIES = 1_000_000
MAX_FREQUENCIES = 6_000_000


def highest_frequency(series: Series, dense_limit_per_d: float) -> float:
    """In cycles a day. Only even sampling has a Nyquist limit; uneven times are searched far beyond their step's."""
    nyquist = 0.5 / series.step_d
    limit = SURVEY_LIMIT_PER_D
    if series.is_dense:
        affordable = MAX_DENSE_FREQUENCIES / OVERSAMPLING / series.span_d
        limit = max(min(nyquist, dense_limit_per_d, affordable), limit)
    if series.is_continuous or is_on_a_grid(series):
        limit = min(limit, nyquist)
    return min(limit, MAX_FREQUENCIES / OVERSAMPLING / series.span_d)


def is_on_a_grid(series: Series) -> bool:
    steps = series.steps_d / series.step_d
    return bool(np.mean(np.abs(steps - np.rint(steps)) < 1e-3) > 0.95)


class Transform:
    """Power at the frequencies k × `step_per_d`, for k from 0."""

    def __init__(self, series: Series, limit_per_d: float, period_range_d: Range | None = None) -> None:
        """A user's range is searched to twice its highest frequency, where a binary has most of its power."""
        self.step_per_d = 1 / (OVERSAMPLING * series.span_d)
        self.period_range_d = period_range_d
        limit = 2 / period_range_d[0] if period_range_d else limit_per_d
        self.count = int(np.clip(limit / self.step_per_d, 16, MAX_FREQUENCIES))

    def power(self, series: Series) -> Array:
        """Of a series with the same times, scaled so that noise has a mean of one."""
        strengths = series.weight * series.value
        return sparse_power(series.time_d, strengths / max(float(np.linalg.norm(strengths)), 1e-30), self.count)

    def in_range(self, power: Array) -> Array:
        """Zero but where the period, or twice it, is allowed."""
        if self.period_range_d is None:
            return power
        grid = np.maximum(np.arange(len(power)), 1) * self.step_per_d
        return np.asarray(power * (self.allows(grid) | self.allows(grid / 2)))

    def allows(self, frequency_per_d: Array | float) -> Array:
        low, high = self.period_range_d or (0, np.inf)
        return np.asarray((1 / frequency_per_d >= low) & (1 / frequency_per_d <= high))


def highest_peaks(power: Array, count: int) -> tuple[Array, Array]:
    """The positions of the highest peaks, between grid points, and their power; the highest first."""
    sample = power[:: max(len(power) // 4000, 1)]
    rank = min(int(8 * count * len(sample) / len(power)) + 4, len(sample))
    above = np.flatnonzero(power[2:-1] >= np.partition(sample, -rank)[-rank]) + 2
    summits = above[(power[above] >= power[above - 1]) & (power[above] > power[above + 1])]
    if not len(summits):
        return np.array([float(OVERSAMPLING)]), power[OVERSAMPLING : OVERSAMPLING + 1]
    summits = summits[np.argsort(-power[summits])[:count]]
    left, middle, right = (power[summits + shift].astype(float) for shift in (-1, 0, 1))
    return summits + 0.5 * (left - right) / (left - 2 * middle + right), middle


def harmonic_series(power: Array, peaks: Array, count: int) -> Array:
    """The positions whose harmonics hold most power, among the whole fractions of `peaks`.

    Harmonic summing, as in pulsar searches (Taylor & Huguenin 1969). A narrow eclipse spreads its power over tens of
    harmonics, and the highest of them is seldom the first.
    """
    fundamentals = (peaks[:, None] / np.arange(1, 13)).ravel().astype(np.float32)
    fundamentals = fundamentals[fundamentals > 2 * OVERSAMPLING]
    level = max(power[:: 1 + len(power) // 5000].mean(), np.float32(1e-9))  # above one where points come in groups
    positions = (np.arange(1, 25, dtype=np.float32)[:, None] * fundamentals + 0.5).astype(np.intp)
    terms = np.where(positions < len(power), power.take(positions, mode="clip") / level, np.float32(1))
    # Limit each term, so that one high peak cannot make a series.
    terms = np.minimum(terms, 0.4 * power[int(peaks[0] + 0.5)] / level + 4)
    scores = np.zeros(len(fundamentals), np.float32)
    for harmonics in (3, 6, 12, 24):
        mean = np.maximum(terms[:harmonics].mean(axis=0), 1)
        scores = np.maximum(scores, harmonics * (mean - 1 - np.log(mean)))
    best = fundamentals[np.argsort(-scores)[: 6 * count]].astype(float)
    return distinct(best, 0.3)[:count] if len(best) else best


def distinct(values: Array, tolerance: float) -> Array:
    """Without those that lie within the tolerance of an earlier one."""
    first_near = (np.abs(values[:, None] - values) < tolerance).argmax(axis=1)
    return np.asarray(values[first_near == np.arange(len(values))])
