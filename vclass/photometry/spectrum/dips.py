"""Telling a star's dips, which go down and come back alike, from an instrument's, which end in a jump or a gap."""

from typing import NamedTuple

import numpy as np

from vclass.core.items import Array
from vclass.photometry.data.robust import median, point_to_point_sigma
from vclass.photometry.data.sampling import fraction

GAP_STEPS = 4.5
_NEAR = 12


class Dip(NamedTuple):
    depth: float
    """In units of the noise."""
    time_s: float


def deepest_dip(time_s: Array, flux: Array, smooth: Array, level: float, noise: float) -> Dip:
    """A dip counts as far as the flux rises again on both sides before a gap, and against the scatter within it."""
    steps = np.diff(time_s)
    stretch = np.append(0, np.cumsum(steps > GAP_STEPS * median(steps[:: 1 + len(steps) // 2000])))
    lift = stretch * (np.ptp(smooth) + 1)  # so that a running maximum starts anew after each gap
    before = np.maximum.accumulate(smooth + lift) - lift
    after = np.maximum.accumulate((smooth - lift)[::-1])[::-1] + lift
    depth = np.minimum(np.minimum(before, after), level) - smooth
    lowest = int(depth.argmax())
    inside = flux[max(lowest - _NEAR, 0) : lowest + _NEAR + 1]
    return Dip(float(depth[lowest]) / max(noise, 0.7 * point_to_point_sigma(inside)), float(time_s[lowest]))


def fall_over_rise(cycles: Array, flux: Array, bins: int = 256) -> Array:
    """How much steeper a fold's steepest fall is than its steepest rise, from −1 to 1, on two scales of phase."""
    cells = (fraction(cycles) * bins).astype(int) % bins
    flux = flux - flux.mean()
    sums = np.array([np.bincount(cells, weights, bins) for weights in (None, flux)], float)
    running, values = np.cumsum(np.tile(sums, 2), axis=1), []
    for width in (2, 8):
        counts, totals = running[:, width : width + bins] - running[:, :bins]
        means = totals / (counts + 2)
        steps = np.roll(means, -width) - means
        fall, rise = -steps.min(), steps.max()
        values.append((fall - rise) / (fall + rise + 1e-30))
    return np.array(values)
