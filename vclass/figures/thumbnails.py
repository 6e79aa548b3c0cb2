"""Small pictures of items, the same for the window's grid and the printed one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vclass.errors import UsageError
from vclass.items import AngleImage, AngleSeries, Array, Cell, Data, LightCurve
from vclass.parameters import Range
from vclass.photometry.peaks import search_peaks
from vclass.photometry.sliding import fold, sliding_ft
from vclass.photometry.visits import time_without_gaps
from vclass.resonance.images import angle_image
from vclass.resonance.libration import measure_libration
from vclass.tasks import Task

# Each view's horizontal and vertical axis. The first view of each kind is its default.
CURVE_VIEWS = {
    "spectrum": ("Frequency (µHz)", "Amplitude (ppt)"),
    "curve": ("Time without gaps (h)", "Flux (ppt)"),
    "fold": ("Phase", "Flux (ppt)"),
    "sliding": ("Time without gaps (h)", "Frequency (µHz)"),
}
ANGLE_VIEWS = {
    "image": ("Time (share of the span)", "Angle (°)"),
    "unwrapped": ("Time (share of the span)", "Unwrapped angle (°)"),
}


@dataclass(frozen=True, eq=False)
class Thumbnail:
    ink: Array
    """From 0 to 1, with the first row at the top."""
    x_range: Range
    y_range: Range
    line: Array | None = None
    """Heights of a line to draw over it, evenly spaced from left to right."""


def views_for(task: Task) -> dict[str, tuple[str, str]]:
    return CURVE_VIEWS if "light_curve" in task.kinds else ANGLE_VIEWS


def checked_view(task: Task, view: str | None) -> str:
    views = views_for(task)
    if view and view not in views:
        raise UsageError(f"There is no view '{view}' for {task.name}; choose from {', '.join(views)}.")
    return view or next(iter(views))


def caption(record: Mapping[str, Cell]) -> tuple[str, str]:
    """The model's class with its probability, and the label in words."""
    verdict = f"{record['predicted']} {float(record['probability'] or 0):.0%}" if record.get("predicted") else ""
    verdict = verdict or str(record.get("flags") or "").split(" ")[0].replace("_", " ")
    marks = [f"label: {record['label']}"] if record.get("label") else []
    return verdict, ", ".join(marks + [mark for mark in ("conflict", "unsure") if record.get(mark)])


def thumbnail(data: Data, view: str, shape: tuple[int, int]) -> Thumbnail:
    """`shape` is rows and columns of pixels."""
    if isinstance(data, AngleSeries) and view == "unwrapped":
        found = measure_libration(data)
        return _dots((found.time_yr - found.time_yr[0]) / np.ptp(found.time_yr), found.unwrapped_deg, shape, 0)
    if isinstance(data, AngleSeries | AngleImage):
        return Thumbnail(angle_image(data), (0, 1), (0, 360))
    if view == "curve":
        return _dots(time_without_gaps(data) / 3600, data.flux_ppt, shape)
    if view == "sliding":
        sliding = sliding_ft(data)
        pooled = sliding.amplitude_ppt.reshape(len(sliding.amplitude_ppt), -1, 4).max(axis=2)
        ink = np.nan_to_num(pooled.T[::-1] / sliding.ceiling_ppt).clip(0, 1) ** 2
        return Thumbnail(ink, (0, sliding.span_s / 3600), (0, sliding.top_uhz))
    return _fold(data, shape) if view == "fold" else _spectrum(data, shape)


def density(x: Array, y: Array, x_range: Range, y_range: Range, shape: tuple[int, int], dot: int = 2) -> Array:
    """Ink of dots `dot` pixels wide, darker where they crowd. Far quicker than drawing them one by one."""
    # Points outside land in a rim, which is cut off: quicker than picking out those inside.
    column = ((x - x_range[0]) * (shape[1] / (x_range[1] - x_range[0])) + 1).clip(0, shape[1] + 1).astype(np.int32)
    row = ((y_range[1] - y) * (shape[0] / (y_range[1] - y_range[0])) + 1).clip(0, shape[0] + 1).astype(np.int32)
    rimmed = (shape[0] + 2, shape[1] + 2)
    counts = np.bincount(row * rimmed[1] + column, minlength=rimmed[0] * rimmed[1]).reshape(rimmed)[1:-1, 1:-1]
    most = int(counts.max())
    faintest = 0.85 if most < 4 else 0.4
    shades = np.r_[0, faintest + (1 - faintest) * np.log(np.arange(1, most + 1)) / np.log(max(most, 2))]
    ink: Array = shades.astype(np.float32)[counts]
    for _ in range(dot - 1):
        ink[1:] = np.maximum(ink[1:], ink[:-1])
        ink[:, 1:] = np.maximum(ink[:, 1:], ink[:, :-1])
    return ink


def padded_range(values: Array, cut_percent: float = 0.0) -> Range:
    """A range for plotting. With `cut_percent`, far outliers do not squeeze the rest."""
    low, high = float(np.min(values)), float(np.max(values))
    if cut_percent:
        inner = np.percentile(values[:: 1 + len(values) // 5000], [cut_percent, 100 - cut_percent])
        low, high = max(low, inner[0] - np.ptp(inner) / 2), min(high, inner[1] + np.ptp(inner) / 2)
    margin = 0.04 * (high - low) or 1.0
    return float(low - margin), float(high + margin)


def highest_in_bins(values: Array, bins: int) -> Array:
    if len(values) < bins:
        return np.interp(np.linspace(0, len(values) - 1, bins), np.arange(len(values)), values)
    highest: Array = np.maximum.reduceat(values, np.arange(bins) * len(values) // bins)
    return highest


def _dots(x: Array, y: Array, shape: tuple[int, int], cut_percent: float = 0.2) -> Thumbnail:
    x_range, y_range = (float(x.min()), float(x.max()) * 1.001), padded_range(y, cut_percent)
    return Thumbnail(density(x, y, x_range, y_range, shape, 1 + (len(x) < 3000) * (shape[0] // 80)), x_range, y_range)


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
    phase, flux, means = fold(curve, search_peaks(curve).fold_uhz)
    dots = _dots(np.r_[phase, phase + 1], np.r_[flux, flux], shape)
    return Thumbnail(0.6 * dots.ink, (0, 2), dots.y_range, np.r_[means, means])
