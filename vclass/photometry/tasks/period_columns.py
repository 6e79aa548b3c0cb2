"""The measurements of a star."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from vclass.core.items import Array, Cell, Question
from vclass.core.prediction import Measurements
from vclass.core.quantities import Brightness, Date, Days, Degrees, Magnitudes, Odds, Quantity
from vclass.photometry.classes import PERIODIC, PULSATORS
from vclass.photometry.data.robust import median, percentiles
from vclass.photometry.data.star import Star, wavelength_order
from vclass.photometry.data.times import Clock
from vclass.photometry.periods import description
from vclass.photometry.periods.analysis import analyse, has_enough_points, skip_reason
from vclass.photometry.periods.period import FLAGS, Period, physical_period
from vclass.photometry.periods.points import Points, star_points
from vclass.photometry.tasks.judgement import judge, period_odds, subclass_of
from vclass.photometry.tasks.refusals import periodic_veto
from vclass.photometry.tasks.seen import seen_in_star

STAR_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("period_d", "period_error_d"), Days),
    "fap": Odds,
    "amplitude_mag": Magnitudes,
    "epoch_d": Date,
    **dict.fromkeys(("period2_d", "period3_d"), Days),
    "median_mag": Brightness,
    "time_system": str,
    "points": int,
    **dict.fromkeys(("mag_*", "colour_*"), Brightness),
    "r21": Quantity,
    "phi31_deg": Degrees,
    **dict.fromkeys(("depth_mag", "second_depth_mag"), Magnitudes),
    "second_mode_d": Days,
    **dict.fromkeys(("subclass", "seen"), str),
}


def _model_class(star: Star) -> str:
    label = judge(star).label if not skip_reason(star) else "nov"
    return "nov" if periodic_veto(star, label) else label


def _class_for(star: Star, answer: str) -> str:
    """The bundled model's class stands in where the answer is none of the task's own."""
    return answer if answer in PERIODIC.class_names else _model_class(star)


def star_period(star: Star, answer: str = "") -> Period | None:
    label = _class_for(star, answer)
    return physical_period(star, label, period_odds(star, label)) if has_enough_points(star) else None


def points_of(star: Star) -> Points:
    return analyse(star).points if has_enough_points(star) else star_points(star)


def measure_star(star: Star, question: Question) -> Measurements:
    points, period = points_of(star), star_period(star, question.answer)
    values, flags = _values(star, period, question.answer), list(period.flags if period else ())
    unasked = {}
    if period and _class_for(star, question.answer) != _model_class(star):
        plain = _values(star, star_period(star), "")
        unasked = {name: plain.get(name) for name in values | plain if plain.get(name) != values.get(name)}
    if star.edits.detrend_h or (period and period.is_periodic and analyse(star).search.trend is not None):
        flags.append("trend_removed")
    if not points.has_amplitude:
        flags.append("no_reference_flux")
    if not points.kept.all():
        flags.append("points_left_out")
    return Measurements(values, tuple(flags), question.answer, (*FLAGS, "trend_removed"), unasked)


def _values(star: Star, period: Period | None, answer: str) -> dict[str, Cell]:
    points = points_of(star)
    values: dict[str, Cell] = {"points": int(points.kept.sum()), **_magnitudes(star, points, period)}
    if period is None:
        return values
    fit, name, band = period.fit, _class_for(star, answer), np.bincount(period.fit.series.band).argmax()
    values |= {"fap": period.fap, "subclass": subclass_of(star, name), "seen": seen_in_star(star)}
    sizes = {"amplitude_mag": float(np.ptp(percentiles(points.mag[points.kept & (points.band == band)], [5, 95])))}
    if period.is_periodic:
        values |= {"period_d": period.period_d, "period_error_d": period.error_d, "epoch_d": period.epoch_d}
        values |= dict(zip(("period2_d", "period3_d"), period.runners_up_d, strict=False))
        values["time_system"] = Clock.of(star).name if star.has_julian_dates else "file time"
        sizes = {"amplitude_mag": fit.amplitude}
        if name == "eclipsing":
            sizes |= zip(("depth_mag", "second_depth_mag"), description.eclipse_depths(fit), strict=False)
        else:
            values["r21"], values["phi31_deg"] = description.fourier_shape(fit)
        if name in PULSATORS:
            values["second_mode_d"] = description.second_mode_d(analyse(star), fit, radial=name != "delta_scuti")
        sizes = {column: float(size * fit.series.scales[band]) for column, size in sizes.items()}
    return values | sizes if points.has_amplitude else values


def _magnitudes(star: Star, points: Points, period: Period | None) -> dict[str, Cell]:
    """Means over a cycle, where there is a period. A band of two telescopes has that of the one with more points."""
    values: dict[str, Cell] = {}
    counts, means = np.bincount(points.band, points.kept, len(points.bands)), {}
    for n in np.argsort(counts, kind="stable"):
        if not (counts[n] and points.calibrated[n]):
            continue
        own = points.mag[points.kept & (points.band == n)]
        if len({curve.band for curve in star.curves}) == 1:
            values["median_mag"] = float(median(own))
        if points.bands[n]:
            mean = np.mean(own)
            if period and period.is_periodic and period.fit.explained > 0.5:
                mean = period.fit.series.zero_points[n] + period.fit.series.scales[n] * period.fit.curve.mean()
            means[re.sub(r"\W", "_", points.bands[n])] = float(mean)
    pairs = pairwise(sorted(means, key=wavelength_order))
    colours = {f"colour_{blue}_{red}": means[blue] - means[red] for blue, red in pairs}
    return values | {f"mag_{band}": mean for band, mean in means.items()} | colours


def star_features(columns: Mapping[str, Array], count: int) -> Array:
    """What is missing becomes 0."""
    features = [np.log10(columns["period_d"]), np.log10(np.maximum(columns["amplitude_mag"], 1e-6))]
    features += [np.log10(1 - np.log10(np.maximum(columns["fap"], 1e-100))), np.isfinite(columns["period_d"])]
    return np.nan_to_num(np.column_stack(features)).astype(np.float32)
