"""Series with gaps or changing steps: their observed time, and filters and transforms that respect it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import next_fast_len, rfft
from scipy.ndimage import gaussian_filter1d, median_filter

from vclass.core.items import Array
from vclass.spectra.fast import window_sums

OVERSAMPLING = 4
MAX_FREQUENCIES = 100_000


def middle_of(values: Array) -> float:
    """The median, or the value just above it. For a series this is several times as fast as numpy's."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def runs(marked: ArrayLike, shortest: int = 1) -> Array:
    """The start and stop of each run of at least so many true values, as rows."""
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
    return edges[edges[:, 1] - edges[:, 0] >= shortest]


def is_even(time: Array) -> bool:
    """Whether no time is more than a third of a step from an even grid. Integrators end on their own steps."""
    step = (time[-1] - time[0]) / (len(time) - 1)
    return bool(np.abs(time - time[0] - step * np.arange(len(time))).max() <= step / 3)


def observed_time(time: Array) -> Array:
    """Time from 0 to 1, in which each gap has shrunk to the step around it."""
    if is_even(time):
        return np.arange(len(time)) / (len(time) - 1)
    steps = np.diff(time)
    usual = median_filter(steps, 9, mode="mirror")
    is_gap = (steps > 10 * usual) & (steps > 0.01 * steps.sum())
    elapsed: Array = np.r_[0, np.cumsum(np.where(is_gap, usual, steps))]
    return elapsed / float(elapsed[-1])


def time_shares(clock: Array) -> Array:
    """The share of the observed time that each sample stands for."""
    steps = clock[1:] - clock[:-1]
    widths: Array = np.concatenate([steps[:1], (steps[1:] + steps[:-1]) / 2, steps[-1:]])
    return widths / float(widths.sum())


def smooth(values: Array, clock: Array, width: float) -> Array:
    """A Gaussian running mean, `width` wide in the units of `clock`."""
    if is_even(clock):
        smoothed: Array = gaussian_filter1d(values, width * len(clock) / np.ptp(clock), mode="reflect")
        return smoothed
    cells = np.rint((clock - clock[0]) / (width / 3)).astype(int)
    weights = time_shares(clock)
    sums = np.zeros(cells[-1] + 1, values.dtype)
    np.add.at(sums, cells, values * weights)
    smoothed = gaussian_filter1d(sums, 3)[cells] / gaussian_filter1d(np.bincount(cells, weights), 3)[cells]
    return smoothed


def transform(time: Array, rows: Array) -> tuple[Array, Array]:
    """Cycles in the span, from a half up, and the complex amplitude of each row about its straight line.

    Each sample is weighted by the time that it stands for, so a densely saved part counts no more than another.
    """
    progress = (time - time[0]) / np.ptp(time)
    even = is_even(time)
    weights = np.full(len(time), 1 / len(time)) if even else time_shares(observed_time(time))
    centred = progress - weights @ progress
    slopes = (rows * centred) @ weights / (centred**2 @ weights)
    weighted = 2 * weights * (rows - (rows @ weights)[:, None] - slopes[:, None] * centred)
    if even:
        size = next_fast_len(OVERSAMPLING * len(time), real=True)
        amplitudes = rfft(weighted, size)
        cycles = np.arange(amplitudes.shape[1]) * (len(time) - 1) / size
    else:
        count = min(int(OVERSAMPLING * 0.5 / np.median(np.diff(progress))) + 1, MAX_FREQUENCIES)
        cycles = np.arange(count) / OVERSAMPLING
        amplitudes = window_sums(progress, weighted, 1e6 * cycles).reshape(len(rows), -1)
    kept = cycles >= min(0.5, cycles[-1])
    return cycles[kept], amplitudes[:, kept]
