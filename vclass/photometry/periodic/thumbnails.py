"""Small pictures of stars. The vertical axis is the brightening from the median, so that bright is up."""

import numpy as np

from vclass.core.figures.thumbnails import Thumbnail, scatter_thumbnail
from vclass.core.items import Array
from vclass.photometry.periodic.folded import fold_star, log_periodogram
from vclass.photometry.periodic.measurements import star_period
from vclass.photometry.periodic.points import Points, star_points
from vclass.photometry.periodic.star import Star

STAR_VIEWS = {
    "fold": ("Phase", "Brightening (mag)"),
    "curve": ("Time (d)", "Brightening (mag)"),
    "periodogram": ("log₁₀ of the period (d)", "Power"),
}


def star_thumbnail(star: Star, view: str, shape: tuple[int, int]) -> Thumbnail:
    points = star_points(star)
    shown = points.kept if points.kept.sum() > 1 else np.isfinite(points.mag)
    period = None if view == "curve" else star_period(star)
    if period is None and view != "curve":
        return Thumbnail(np.zeros(shape, np.float32), (0, 2), (0, 1))
    if period is None:
        time_d = points.time_d[shown]
        return scatter_thumbnail(time_d - time_d[0], _medians(points)[points.band[shown]] - points.mag[shown], shape, 0)
    if view == "periodogram":
        log_period, power = log_periodogram(star, shape[1])
        top = 1.05 * max(float(power.max()), 1e-9)
        ink = 0.85 * (power >= np.arange(shape[0], 0, -1)[:, None] * (top / shape[0]))
        return Thumbnail(ink.astype(np.float32), (float(log_period[0]), float(log_period[-1])), (0, top))
    folded, medians, scales = fold_star(star, period), _medians(points), period.fit.series.scales
    main = int(np.bincount(points.band[shown]).argmax())
    levels = period.fit.series.zero_points
    # All bands are drawn at the level and amplitude of the main one.
    mag = ((folded.mag - levels[points.band]) / scales[points.band] * scales[main] + levels[main])[shown]
    phase = folded.phase[shown]
    dots = scatter_thumbnail(np.r_[phase, phase + 1], medians[main] - np.r_[mag, mag], shape, 0)
    line = medians[main] - folded.curves[main] if period.holds else None
    return Thumbnail(0.75 * dots.ink, (0, 2), dots.y_range, line)


def _medians(points: Points) -> Array:
    finite = np.isfinite(points.mag)
    bands = (points.mag[finite & (points.band == n)] for n in range(len(points.bands)))
    return np.array([np.median(mag) if len(mag) else 0.0 for mag in bands])
