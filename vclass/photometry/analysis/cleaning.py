"""Taking slow trends, flares and outliers out of a visit before its band is searched."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vclass.core.items import Array

# A Gaussian of this width passes under 1 % of a signal at 833 µHz into the trend.
TREND_WIDTH_S = 600.0
CLIP_SIGMA = 4.5
_REACH = 16
_KERNEL = gaussian_filter1d(np.eye(4 * _REACH), _REACH / 4, mode="constant")[:, _REACH:-_REACH]


@dataclass(frozen=True)
class CleanVisit:
    time_s: Array
    flux_ppt: Array
    """Without outliers, but with the slow variations."""
    residual_ppt: Array
    """Without either."""


def median(values: Array) -> Array:
    """Along the last axis. On a few thousand finite numbers, sorting is several times as fast as `np.median`."""
    ordered, count = np.sort(values, axis=-1), values.shape[-1]
    middle: Array = (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
    return middle


def robust_sigma(values: Array) -> float:
    """The standard deviation that the median absolute deviation implies, for Gaussian noise."""
    sample = values[:: 1 + len(values) // 8000]
    return float(1.4826 * median(np.abs(sample - median(sample))))


def _smoothed(rows: Array) -> Array:
    """A Gaussian filter of 4 bins, as matrix products over blocks: twice as fast as the filter itself."""
    count, block = rows.shape[1], 2 * _REACH
    padded = np.zeros((len(rows), count // block + 2, block))
    padded.reshape(len(rows), -1)[:, _REACH : _REACH + count] = rows
    smooth: Array = padded[:, :-1] @ _KERNEL[:block] + padded[:, 1:] @ _KERNEL[block:]
    return smooth.reshape(len(rows), -1)[:, :count]


def slow_trend(time_s: Array, flux: Array, used: Array) -> Array:
    """Local linear regression on the `used` points, which follows slopes up to the edges of gaps."""
    position = (time_s - time_s[0]) / (TREND_WIDTH_S / 4) + 1
    count = int(position[-1]) + 2
    x, y = position[used], flux[used]
    bins = x.astype(np.intp)
    moments = np.array([np.bincount(bins, weights, count) for weights in (None, x, x * x, y, x * y)], float)
    smooth = _smoothed(moments)
    weight, sums = smooth[0], smooth[1:]
    known = weight > 1e-9
    mean_x, mean_xx, mean_y, mean_xy = np.compress(known, sums, axis=1) / weight[known]
    slope = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2 + 0.01)
    centres = np.flatnonzero(known) + 0.5
    trend: Array = np.interp(position, centres, mean_y + slope * (centres - mean_x))
    return trend


def clean_visit(time_s: Array, flux_ppt: Array) -> CleanVisit:
    flux = flux_ppt.astype(float)
    # A first, loose cut keeps giant flares from dragging the trend along.
    used = np.abs(flux - median(flux)) <= 3 * CLIP_SIGMA * (robust_sigma(flux) or np.inf)
    for _ in range(2):
        residual = flux - slow_trend(time_s, flux, used)
        kept = np.abs(residual - median(residual)) <= CLIP_SIGMA * (robust_sigma(residual) or np.inf)
        if np.array_equal(kept, used):
            break
        used = kept
    return CleanVisit(time_s[kept], flux[kept], residual[kept])
