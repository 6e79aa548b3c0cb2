"""Visits: the stretches of a light curve within which phase is kept."""

import numpy as np

from vclass.core.items import Array
from vclass.photometry.curve import LightCurve


def find_visit_starts(time_s: Array) -> Array:
    """Index of each visit's first point. A gap parts visits if it outlasts the data on either side.

    So a TESS sector with its mid-way gap is one visit, and GALEX eclipses or nights are several.
    """
    steps = np.diff(time_s)
    starts = np.flatnonzero(np.r_[True, steps > max(30 * np.median(steps[steps > 0]), 600)])
    while len(starts) > 1:
        durations = time_s[np.r_[starts[1:], len(time_s)] - 1] - time_s[starts]
        parts = steps[starts[1:] - 1] > np.maximum(durations[:-1], durations[1:])
        if parts.all():
            break
        starts = starts[np.r_[True, parts]]
    return starts


def time_without_gaps(curve: LightCurve) -> Array:
    """Seconds along the curve, with each gap between visits shrunk to a sliver."""
    starts, time_s = curve.visit_starts, curve.time_s
    gaps = time_s[starts[1:]] - time_s[starts[1:] - 1]
    sliver = 0.1 * (time_s[-1] - time_s[0] - gaps.sum()) / (len(starts) + 2)
    removed = np.zeros(len(time_s))
    removed[starts[1:]] = gaps - max(sliver, curve.cadence_s)
    folded: Array = time_s - time_s[0] - np.cumsum(removed)
    return folded
