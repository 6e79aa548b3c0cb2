"""Small pictures of light curves and stars."""

import numpy as np

from vclass.core.figures.thumbnails import Thumbnail, highest_in_bins, padded_range, range_about, scatter_thumbnail
from vclass.core.items import Array, Item, Question
from vclass.photometry.data.star import Photometry, as_star
from vclass.photometry.data.times import TimeAxis
from vclass.photometry.data.visits import time_without_gaps
from vclass.photometry.periods.analysis import has_enough_points
from vclass.photometry.periods.choices import log_periodogram
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.spectrum.periodogram import Periodogram
from vclass.photometry.spectrum.sliding import sliding_ft

# Each view's horizontal and vertical axis.
CURVE_VIEWS = {
    "spectrum": ("Frequency (µHz)", "Amplitude (ppt)"),
    "curve": ("Time without gaps (h)", "Flux (ppt)"),
    "fold": ("Phase", "Flux (ppt)"),
    "sliding": ("Time without gaps (h)", "Frequency (µHz)"),
    "periodogram": ("log₁₀ of the period (d)", "Power"),
}
STAR_VIEWS = {"fold": ("Phase", "Brightening (mag)"), "curve": ("Time (d)", "Brightening (mag)")}
STAR_VIEWS |= {name: CURVE_VIEWS[name] for name in ("periodogram", "spectrum", "sliding")}


def thumbnail(data: Photometry, view: str, shape: tuple[int, int], question: Question) -> Thumbnail:
    shown = Inspection.of(Item("", data, question=question))
    curve, is_searched = shown.curve, view == "periodogram" or (view == "fold" and shown.star)
    if is_searched and not has_enough_points(as_star(data)):
        return Thumbnail(np.zeros(shape, np.float32), (0, 2), (0, 1))
    if view == "periodogram":
        log_period, power = log_periodogram(as_star(data), shape[1])
        top = 1.05 * max(float(power.max()), 1e-9)
        return Thumbnail(0.85 * _bars(power, top, shape), (float(log_period[0]), float(log_period[-1])), (0, top))
    if view == "curve" and shown.star:
        points = shown.points
        drawn = points.kept if points.kept.sum() > 1 else np.isfinite(points.mag)
        levels = np.array([np.median(points.mag[drawn & (points.band == n)]) for n in np.unique(points.band[drawn])])
        brightening = levels[np.unique(points.band[drawn], return_inverse=True)[1]] - points.mag[drawn]
        return scatter_thumbnail(
            points.time_d[drawn] - points.time_d[drawn][0], brightening, shape, padded_range(brightening)
        )
    if view == "curve":
        return scatter_thumbnail(time_without_gaps(curve) / 3600, curve.flux_ppt, shape)
    if view == "sliding":
        sliding = sliding_ft(curve, TimeAxis.elapsed(curve))
        pooled = sliding.amplitude_ppt.reshape(len(sliding.amplitude_ppt), -1, 4).max(axis=2)
        ink = np.nan_to_num(pooled.T[::-1] / sliding.ceiling_ppt).clip(0, 1) ** 2
        return Thumbnail(ink, (0, float(time_without_gaps(curve)[-1]) / 3600), sliding.band_uhz)
    return _fold(shown, shape) if view == "fold" else _spectrum(shown.periodogram, shape)


def _bars(values: Array, top: float, shape: tuple[int, int]) -> Array:
    return (highest_in_bins(values, shape[1]) >= np.arange(shape[0], 0, -1)[:, None] * (top / shape[0])).astype(
        np.float32
    )


def _spectrum(found: Periodogram, shape: tuple[int, int]) -> Thumbnail:
    shown = slice(int(np.searchsorted(found.frequency_uhz, found.band_uhz[1], "right")) or None)
    band = found.in_band if found.in_band.any() else np.ones(len(found.in_band), bool)
    top = 1.15 * max(float(found.amplitude_ppt[band].max()), float(np.median(found.detection_ppt[band])), 1e-9)
    # Known artefacts are drawn pale, so that they do not pass for modes at a glance.
    stellar = np.where(found.instrumental, 0, found.amplitude_ppt)
    ink = 0.25 * _bars(found.amplitude_ppt[shown], top, shape) + 0.6 * _bars(stellar[shown], top, shape)
    line = highest_in_bins(found.detection_ppt[shown], 60)
    return Thumbnail(ink, (0, float(found.frequency_uhz[shown][-1])), (0, top), line)


def _fold(shown: Inspection, shape: tuple[int, int]) -> Thumbnail:
    folded = shown.folded
    assert folded
    line: Array | None
    if shown.period is None:
        phase, value, line = folded.phase, folded.value, np.tile(folded.binned()[0], 2)
    else:  # all bands at the amplitude of the main one, with bright up
        series, band = shown.period.fit.series, shown.points.band[folded.kept]
        main, phase = int(np.bincount(band).argmax()), folded.phase[folded.kept]
        value = (series.zero_points[band] - folded.value[folded.kept]) / series.scales[band] * series.scales[main]
        line = series.zero_points[main] - folded.curves[main] if folded.curves else None
    y_range = None if shown.period is None else padded_range(value) if line is None else range_about(value, line)
    dots = scatter_thumbnail(np.r_[phase, phase + 1], np.r_[value, value], shape, y_range, (0, 2))
    return Thumbnail((0.75 if shown.star else 0.6) * dots.ink, (0, 2), dots.y_range, line)
