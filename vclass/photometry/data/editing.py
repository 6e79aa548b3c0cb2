"""Applying edits to a light curve or a star."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.photometry.data.band import MIN_VISIT_POINTS
from vclass.photometry.data.barycentre import in_bjd_tdb
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.edits import Mask, StarEdits
from vclass.photometry.data.overlaps import shift_between
from vclass.photometry.data.robust import robust_sigma, runs_of
from vclass.photometry.data.sampling import has_runs
from vclass.photometry.data.star import Photometry, Star, as_star
from vclass.photometry.data.trend import slow_trend
from vclass.photometry.data.visits import undated_starts_s
from vclass.sciences.protocol import MASKS, SOLUTION, Edits

HALF_AMPLITUDE_WIDTHS = 5.34
"""The period, in widths of a Gaussian, of which it passes half."""


def edited(data: Photometry, stored: Edits) -> Photometry:
    """Times go on counting from the first point of the file, also when that is masked."""
    edits, star = StarEdits.of(stored), as_star(data)
    masked = _masked(star, edits.masks or ())
    if sum(int(np.sum(~own)) for own in masked) < MIN_VISIT_POINTS:  # as masks from several copies may add up to
        masked = _masked(star, ())
    curves = [_edited(curve, own, edits) for curve, own in zip(star.curves, masked, strict=True) if np.sum(~own) > 1]
    return curves[0] if isinstance(data, LightCurve) else Star(tuple(curves), star.zero_d)


def _edited(curve: LightCurve, masked: Array, edits: StarEdits) -> LightCurve:
    curve = replace(in_bjd_tdb(curve, edits.bjd), edits=edits)
    if masked.any():
        curve = replace(curve, undated_s=undated_starts_s(curve))
        curve = replace(curve.only(~masked), masked_s=curve.time_s[masked], masked_ppt=curve.flux_ppt[masked])
    if edits.detrend_h:
        width_s = edits.detrend_h * 3600 / HALF_AMPLITUDE_WIDTHS
        visits = curve.visit_slices if has_runs(curve) else [slice(None)]
        trends = [_trend(curve.time_s[visit], curve.flux_ppt[visit], width_s) for visit in visits]
        trend = np.concatenate(trends).astype(np.float32)
        curve = replace(curve, flux_ppt=curve.flux_ppt - trend, trend_ppt=trend)
    return curve


def _trend(time_s: Array, flux_ppt: Array, width_s: float) -> Array:
    """Outliers are left out of the trend."""
    flux, used = flux_ppt.astype(float), None
    width_s = max(width_s, float(time_s[-1] - time_s[0]) / 1e6)
    for _ in range(3):
        trend = slow_trend(time_s, flux, used, width_s)
        used = np.abs(flux - trend - np.median(flux - trend)) <= 3 * (robust_sigma(flux - trend) or np.inf)
    return trend


def _masked(star: Star, masks: Sequence[Mask]) -> list[Array]:
    """For each curve, the points that the masks cover."""
    found = []
    for curve, offset_s in zip(star.curves, star.offsets_s, strict=True):
        masked, time_s = np.zeros(len(curve.time_s), bool), curve.time_s + offset_s
        for from_s, to_s, *rest in (mask for mask in masks if len(mask) != 3 or mask[2] == curve.band):
            low, high = rest if len(rest) == 2 else (-np.inf, np.inf)
            # A date that was copied from the file may be off in its last digit.
            inside = slice(*np.searchsorted(time_s, [from_s - 1e-3, to_s + 1e-3]))
            masked[inside] |= (curve.flux_ppt[inside] >= low) & (curve.flux_ppt[inside] <= high)
        found.append(masked)
    return found


def with_masks(data: Photometry, stored: Edits, new: Sequence[Mask], only_band: str | None = None) -> tuple[Edits, int]:
    """The edit that adds these masks to those of the unedited data, and how many more points they cover.

    They are given in the times that are plotted. They are stored as the stretches of the points that they cover, which
    hold when the flux is read otherwise or a download changes its median.
    """
    edits, star = StarEdits.of(stored), as_star(data)
    masks, count, left = list(edits.masks or ()), 0, 0
    plotted = Star(tuple(in_bjd_tdb(curve, edits.bjd) for curve in star.curves), star.zero_d)
    for curve, offset_s, before, now in zip(
        star.curves, star.offsets_s, _masked(star, masks), _masked(plotted, new), strict=True
    ):
        now &= only_band in (None, curve.band)
        starts, stops = runs_of(now & ~before)
        band = [curve.band] if isinstance(data, Star) else []
        masks += [[*ends, *band] for ends in (curve.time_s[np.c_[starts, stops - 1]] + offset_s).tolist()]
        count, left = count + int(np.sum(now & ~before)), left + int(np.sum(~now & ~before))
    if not count:
        raise UsageError("There is no unmasked point in that range.")
    if left < MIN_VISIT_POINTS:
        raise UsageError(f"That would leave fewer than {MIN_VISIT_POINTS} points.")
    return {MASKS: masks}, count


def carried_edits(old: Photometry, new: Photometry, stored: Edits) -> Edits:
    """Masks, a period and a solution hold while the points keep their times."""
    if (shift_s := shift_between(as_star(old), as_star(new))) is None:
        return {name: value for name, value in stored.items() if name not in (MASKS, "period_d", SOLUTION)}
    shift_s = round(shift_s, 3)
    masks = [[from_s + shift_s, to_s + shift_s, *rest] for from_s, to_s, *rest in StarEdits.of(stored).masks or ()]
    return {**stored, MASKS: masks or None}
