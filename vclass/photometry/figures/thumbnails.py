"""Small pictures of light curves."""

import numpy as np

from vclass.core.figures.thumbnails import Thumbnail, highest_in_bins, scatter_thumbnail
from vclass.photometry.analysis.folding import best_frequency, fold
from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.analysis.sliding import sliding_ft
from vclass.photometry.analysis.times import TimeAxis
from vclass.photometry.analysis.visits import time_without_gaps
from vclass.photometry.curve import LightCurve

# Each view's horizontal and vertical axis.
CURVE_VIEWS = {
    "spectrum": ("Frequency (µHz)", "Amplitude (ppt)"),
    "curve": ("Time without gaps (h)", "Flux (ppt)"),
    "fold": ("Phase", "Flux (ppt)"),
    "sliding": ("Time without gaps (h)", "Frequency (µHz)"),
}


def curve_thumbnail(curve: LightCurve, view: str, shape: tuple[int, int]) -> Thumbnail:
    if view == "curve":
        return scatter_thumbnail(time_without_gaps(curve) / 3600, curve.flux_ppt, shape)
    if view == "sliding":
        axis = TimeAxis.elapsed(curve)
        sliding = sliding_ft(curve, axis)
        pooled = sliding.amplitude_ppt.reshape(len(sliding.amplitude_ppt), -1, 4).max(axis=2)
        ink = np.nan_to_num(pooled.T[::-1] / sliding.ceiling_ppt).clip(0, 1) ** 2
        return Thumbnail(ink, (0, float(time_without_gaps(curve)[-1]) / 3600), sliding.band_uhz)
    return _fold(curve, shape) if view == "fold" else _spectrum(curve, shape)


def _spectrum(curve: LightCurve, shape: tuple[int, int]) -> Thumbnail:
    found = search_peaks(curve).periodogram
    shown = slice(int(np.searchsorted(found.frequency_uhz, found.band_uhz[1], "right")) or None)
    band = found.in_band if found.in_band.any() else np.ones(len(found.in_band), bool)
    top = 1.15 * max(float(found.amplitude_ppt[band].max()), float(np.median(found.detection_ppt[band])), 1e-9)
    heights = np.arange(shape[0], 0, -1)[:, None] * (top / shape[0])
    # Known artefacts are drawn pale, so that they do not pass for modes at a glance.
    everything = highest_in_bins(found.amplitude_ppt[shown], shape[1]) >= heights
    stellar = highest_in_bins(np.where(found.instrumental, 0, found.amplitude_ppt)[shown], shape[1]) >= heights
    ink = (0.25 * everything + 0.6 * stellar).astype(np.float32)
    line = highest_in_bins(found.detection_ppt[shown], 60)
    return Thumbnail(ink, (0, float(found.frequency_uhz[shown][-1])), (0, top), line)


def _fold(curve: LightCurve, shape: tuple[int, int]) -> Thumbnail:
    folded = fold(curve, best_frequency(curve))
    phase, flux, means = folded.phase, folded.flux_ppt, folded.means_ppt
    dots = scatter_thumbnail(np.r_[phase, phase + 1], np.r_[flux, flux], shape)
    return Thumbnail(0.6 * dots.ink, (0, 2), dots.y_range, np.r_[means, means])
