"""The measurements of a star."""

from collections.abc import Mapping

import numpy as np

from vclass.core.items import Array, Cell, cached_per_item
from vclass.core.prediction import Measurements
from vclass.learning.library import bundled_model
from vclass.photometry.periodic.analysis import analyse, has_enough_points
from vclass.photometry.periodic.period import Period, physical_period
from vclass.photometry.periodic.points import star_points
from vclass.photometry.periodic.star import Star
from vclass.photometry.periodic.task import PERIODIC

STAR_COLUMNS = dict.fromkeys(
    ("period_d", "period_error_d", "fap", "amplitude_mag", "epoch_d", "period2_d", "period3_d", "median_mag"), float
)


@cached_per_item
def star_period(star: Star) -> Period | None:
    """The bundled model's class settles what the period is, so that all models show the same measurements."""
    if not has_enough_points(star):
        return None
    label = bundled_model(PERIODIC.default_model).predict([star])[0].predicted
    return physical_period(star, label or "nov")


def measure_star(star: Star) -> Measurements:
    points, period = star_points(star), star_period(star)
    values: dict[str, Cell] = {"median_mag": max(star.curves, key=lambda curve: len(curve.time_s)).median_mag}
    flags: list[str] = []
    if period:
        values["fap"] = period.fap
        flags += period.flags
        if period.holds:
            values |= {"period_d": period.period_d, "period_error_d": period.error_d, "epoch_d": period.epoch_d}
            values |= dict(zip(("period2_d", "period3_d"), period.runners_up_d, strict=False))
            if analyse(star).search.trend is not None:
                flags.append("trend_removed")
        if points.has_amplitude:
            values["amplitude_mag"] = float(f"{_amplitude_mag(star, period):.4g}")
    if not points.has_amplitude:
        flags.append("no_reference_flux")
    if not points.kept.all():
        flags.append("points_left_out")
    return Measurements(values, tuple(flags))


def _amplitude_mag(star: Star, period: Period) -> float:
    """In the band with most points: that of the fitted curve, or with no period the range of the middle 90 %."""
    series, points = period.fit.series, star_points(star)
    band = np.bincount(series.band).argmax()
    if period.holds:
        return float(period.fit.amplitude * series.scales[band])
    return float(np.ptp(np.percentile(points.mag[points.kept & (points.band == band)], [5, 95])))


def star_features(columns: Mapping[str, Array], count: int) -> Array:
    """What is missing becomes 0."""
    features = [np.log10(columns["period_d"]), np.log10(np.maximum(columns["amplitude_mag"], 1e-6))]
    features += [np.log10(1 - np.log10(np.maximum(columns["fap"], 1e-100))), np.isfinite(columns["period_d"])]
    return np.nan_to_num(np.column_stack(features)).astype(np.float32)
