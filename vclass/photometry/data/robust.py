"""Statistics that outliers do not move."""

from collections.abc import Sequence

import numpy as np

from vclass.core.items import Array


def median(values: Array) -> Array:
    """Along the last axis. For finite numbers, and several times as fast as `np.median`."""
    count, ordered = values.shape[-1], values.copy()
    ordered.partition(count // 2)
    upper = ordered[..., count // 2]
    middle: Array = ((upper if count % 2 else ordered[..., : count // 2].max(axis=-1)) + upper) / 2
    return middle


def percentiles(values: Array, percents: Sequence[float]) -> Array:
    """As `np.percentile` on a row of finite numbers, and several times as fast."""
    positions = np.multiply(percents, (len(values) - 1) / 100)
    below, ordered = positions.astype(int), np.sort(values)
    low, high = ordered[below], ordered.take(below + 1, mode="clip")
    return np.asarray(low + (positions - below) * (high - low))


def robust_sigma(values: Array) -> float:
    """The standard deviation that the median absolute deviation implies, for Gaussian noise."""
    sample = values[:: 1 + len(values) // 8000]
    return float(1.4826 * median(np.abs(sample - median(sample))))


def point_to_point_sigma(flux: Array) -> float:
    """The white noise, from second differences, which smooth variations of any size hardly touch."""
    return robust_sigma(np.diff(flux, 2)) / np.sqrt(6) if len(flux) > 3 else float(np.std(flux))


def runs_of(mask: Array) -> tuple[Array, Array]:
    """Where each run of true values starts and stops."""
    edges = np.flatnonzero(np.append(mask, False) != np.append(False, mask))
    return edges[::2], edges[1::2]
