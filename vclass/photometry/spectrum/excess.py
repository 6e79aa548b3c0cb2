"""Whether a star plainly varies, with or without a period."""

from typing import NamedTuple

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.photometry.data.band import MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median, point_to_point_sigma
from vclass.photometry.spectrum.dips import Dip, deepest_dip

PLAIN_EXCESS = 2.5
MAX_SQUARE = 900.0
"""Keeps a few bad hours from deciding the scatter of months."""
PLAIN_DIP = 8.0
PLAIN_STEP = 8.0
PLAIN_STEP_PPT = 200.0
"""Visits differ by less than this through their calibration alone."""


class Excess(NamedTuple):
    """Each is a share of what anyone would call plain, against the point-to-point noise."""

    scatter: float = 0.0
    """Within visits (as in von Neumann 1941, Ann. Math. Stat. 12, 367)."""
    dip: float = 0.0
    """The deepest one that may be an eclipse."""
    step: float = 0.0
    """The difference between visits."""
    dip_s: float = 0.0
    any_dip: float = 0.0
    """The deepest one, even if it is the instrument's."""


def excess_scatter(curve: LightCurve) -> float:
    """How far the star varies, as a share of what anyone would call plain."""
    return max(excess(curve)[:3])


@cached_per_item
def excess(curve: LightCurve) -> Excess:
    """Single stray points do not count."""
    squares, points, dip, lowest, levels, noises, brief = 0.0, 0, Dip(0, 0), 0.0, [], [], []
    for visit in curve.visit_slices:
        flux = curve.flux_ppt[visit].astype(float)
        if len(flux) < MIN_VISIT_POINTS or not (noise := point_to_point_sigma(flux) or float(np.std(flux))):
            brief.append(float(median(flux)))
            continue
        smooth = _median_of_five(flux)
        level = float(median(smooth[:: 1 + len(smooth) // 4000]))
        squares += float(np.sum(np.minimum((smooth - level) ** 2 / noise**2, MAX_SQUARE)))
        points += len(flux)
        dip = max(dip, deepest_dip(curve.time_s[visit], flux, smooth, level, noise))
        lowest = max(lowest, (level - float(smooth.min())) / noise)
        levels.append(level)
        noises.append(noise)
    if not points:
        return Excess()
    if len(brief) >= MIN_VISIT_POINTS:
        levels += _median_of_five(np.array(brief)).tolist()
    step = float(np.ptp(levels)) / max(
        PLAIN_STEP * float(np.median(noises)), 0 if curve.difference_unit else PLAIN_STEP_PPT
    )
    scatter = float(np.sqrt(squares / points))
    return Excess(scatter / PLAIN_EXCESS, dip.depth / PLAIN_DIP, step, dip.time_s, lowest / PLAIN_DIP)


def _median_of_five(flux: Array) -> Array:
    """A running median, by comparisons: several times as fast as the general filter."""
    padded = np.pad(flux, 2, mode="reflect")
    a, b, c, d, e = (padded[n : n + len(flux)] for n in range(5))
    low, high = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    middle: Array = np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))
    return middle
