"""Weights for the points of a visit whose noise changes: scattered light, a rolling spacecraft, clouds."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from vclass.core.items import Array
from vclass.photometry.analysis.cleaning import median

WINDOW_POINTS = 61
MIN_GAIN = 1.02
"""Weights that lower the noise amplitude by a smaller factor are not used."""


def point_weights(residual_ppt: Array) -> Array | None:
    """The inverse of the local variance, with a mean of 1; None where equal weights do as well."""
    if len(residual_ppt) < 5 * WINDOW_POINTS:
        return None
    squares = (residual_ppt - residual_ppt.mean()) ** 2
    around = uniform_filter1d(uniform_filter1d(squares, WINDOW_POINTS), WINDOW_POINTS)
    # A point that had a say in its own weight would shrink every amplitude.
    variance = around - squares / WINDOW_POINTS
    # The floor keeps a stretch of filled-in values from outweighing the data.
    floor = 0.5 * float(median(variance[:: WINDOW_POINTS // 4]))
    if floor <= 0:
        return None
    weights = 1 / np.maximum(variance, floor)
    weights /= weights.mean()
    return weights if squares.mean() > MIN_GAIN**2 * np.mean(weights * weights * squares) else None


def weighted(residual_ppt: Array, weights: Array) -> Array:
    """The flux whose plain spectrum is the weighted spectrum of this one."""
    flux: Array = weights * (residual_ppt - np.average(residual_ppt, weights=weights))
    return flux
