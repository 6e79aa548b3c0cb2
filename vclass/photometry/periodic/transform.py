"""The weighted periodogram of a series, by non-uniform FFT, and the frequencies that it suggests."""

import threading
from functools import lru_cache

import finufft
import numpy as np

from vclass.core.items import Array
from vclass.photometry.periodic.series import Series

OVERSAMPLING = 5
SURVEY_LIMIT_PER_D = 30.0
DENSE_LIMIT_PER_D = 400.0
MAX_DENSE_FREQUENCIES = 1_000_000
MAX_FREQUENCIES = 6_000_000
_BLOCKS_AT_ONCE = 8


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

    def __init__(self, series: Series, dense_limit_per_d: float = DENSE_LIMIT_PER_D) -> None:
        self.step_per_d = 1 / (OVERSAMPLING * series.span_d)
        self.count = max(int(highest_frequency(series, dense_limit_per_d) / self.step_per_d), 16)
        # Many short transforms stay in the cache, and are exact enough in single precision.
        self._size = 3200 if len(series) < 1200 or self.count < 6400 else 12800
        blocks = -(-self.count // self._size)
        self._rows = min(blocks, _BLOCKS_AT_ONCE)
        self._cycles = series.time_d * self.step_per_d
        self._within = phasors(-np.outer(self._size * (np.arange(self._rows) + 0.5), self._cycles))
        self._starts = np.arange(0, blocks, self._rows) * self._size

    def power(self, series: Series) -> Array:
        """|Σ w·y·exp(−2πift)|², scaled so that noise has a mean of one."""
        strengths = series.weight * series.value
        strengths = (strengths / max(float(np.linalg.norm(strengths)), 1e-30)).astype(np.float32)
        plan = _plan(self._size, self._rows, threading.get_ident())
        plan.setpts((2 * np.pi * self._cycles).astype(np.float32))
        power = np.empty((len(self._starts), self._rows, self._size), np.float32)
        for start, part in zip(self._starts, power, strict=True):
            sums = plan.execute(self._within * (strengths * phasors(-start * self._cycles)))
            np.square(np.abs(sums).reshape(part.shape), out=part)
        return power.ravel()[: self.count]


def phasors(cycles: Array) -> Array:
    """exp(2πi·cycles) in single precision."""
    angle = (cycles - np.rint(cycles)).astype(np.float32) * np.float32(2 * np.pi)
    result = np.empty(angle.shape, np.complex64)
    result.real, result.imag = np.cos(angle), np.sin(angle)
    return result


@lru_cache(maxsize=32)
def _plan(size: int, rows: int, thread: int) -> finufft.Plan:
    """A plan holds the times of its last use, so each thread has its own."""
    return finufft.Plan(1, (size,), rows, eps=3e-3, isign=-1, upsampfac=1.25, nthreads=1, dtype="complex64")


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
    # No single peak may carry a series.
    terms = np.minimum(terms, 0.4 * power[int(peaks[0] + 0.5)] / level + 4)
    scores = np.zeros(len(fundamentals), np.float32)
    for harmonics in (3, 6, 12, 24):
        mean = np.maximum(terms[:harmonics].mean(axis=0), 1)
        scores = np.maximum(scores, harmonics * (mean - 1 - np.log(mean)))
    best = fundamentals[np.argsort(-scores)[: 6 * count]].astype(float)
    repeated = np.triu(np.abs(best[:, None] - best) < 0.3, 1).any(axis=0)
    return best[~repeated][:count]
