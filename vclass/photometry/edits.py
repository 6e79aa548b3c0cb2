"""What a user changes about how a light curve is analysed: masks, clipping and detrending."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.parameters import Parameters, parameter
from vclass.photometry.analysis.band import MIN_POINTS
from vclass.photometry.analysis.robust import robust_sigma
from vclass.photometry.analysis.trend import slow_trend
from vclass.photometry.analysis.visits import undated_starts_s
from vclass.photometry.curve import CLIP_SIGMA, LightCurve
from vclass.sciences.protocol import Edits

MASKS = "masks"
"""A list of [from_s, to_s], or of [from_s, to_s, low, high] for the points in a range of flux."""
HALF_AMPLITUDE_WIDTHS = 5.34
"""The period, in widths of a Gaussian, of which it passes half."""


@dataclass(frozen=True)
class Cleaning(Parameters):
    clip_sigma: float = parameter(
        CLIP_SIGMA, "Clip beyond (σ)", 0, 1000, help="Points that stray further and do not repeat; 0 keeps all"
    )
    detrend_h: float = parameter(
        0.0, "Detrend above (h)", 0, 1e6, help="Takes out variations of longer periods; 0 leaves them in"
    )

    def conflicts(self) -> dict[str, str]:
        problems = {}
        if 0 < self.clip_sigma < 2:
            problems["clip_sigma"] = "must be 0 or at least 2"
        if 0 < self.detrend_h < 0.1:
            problems["detrend_h"] = "must be 0 or at least 0.1"
        return problems

    @classmethod
    def of(cls, edits: Edits) -> "Cleaning":
        return cls().changed({name: edits[name] for name in cls.specs() if edits.get(name) is not None})

    def as_edits(self) -> dict[str, Any]:
        defaults = asdict(Cleaning())
        return {name: None if value == defaults[name] else value for name, value in asdict(self).items()}


def edited_curve(curve: LightCurve, edits: Edits) -> LightCurve:
    """Times go on counting from the first point of the file, also when that is masked."""
    cleaning = Cleaning.of(edits)
    masked = _masked(curve, edits.get(MASKS) or ())
    # Masks that were merged from several copies may leave nothing, and are then not applied.
    if masked.any() and (~masked).sum() >= MIN_POINTS:
        curve = replace(curve, undated_s=undated_starts_s(curve))
        curve = replace(curve.only(~masked), masked_s=curve.time_s[masked], masked_ppt=curve.flux_ppt[masked])
    if cleaning.detrend_h:
        width_s = cleaning.detrend_h * 3600 / HALF_AMPLITUDE_WIDTHS
        trends = [_trend(curve.time_s[visit], curve.flux_ppt[visit], width_s) for visit in curve.visit_slices]
        trend = np.concatenate(trends).astype(np.float32)
        curve = replace(curve, flux_ppt=curve.flux_ppt - trend, trend_ppt=trend)
    return curve if cleaning.clip_sigma == curve.clip_sigma else replace(curve, clip_sigma=cleaning.clip_sigma)


def _trend(time_s: Array, flux_ppt: Array, width_s: float) -> Array:
    """Flares and eclipses have no say in it."""
    flux, used = flux_ppt.astype(float), None
    width_s = max(width_s, float(time_s[-1] - time_s[0]) / 1e6)
    for _ in range(3):
        trend = slow_trend(time_s, flux, used, width_s)
        used = np.abs(flux - trend - np.median(flux - trend)) <= 3 * (robust_sigma(flux - trend) or np.inf)
    return trend


def _masked(curve: LightCurve, masks: Sequence[Sequence[float]]) -> Array:
    masked = np.zeros(len(curve.time_s), bool)
    for from_s, to_s, *flux_range in masks:
        low, high = flux_range or (-np.inf, np.inf)
        # A date that was copied from the file may be off in its last digit.
        inside = slice(*np.searchsorted(curve.time_s, [from_s - 1e-3, to_s + 1e-3]))
        masked[inside] |= (curve.flux_ppt[inside] >= low) & (curve.flux_ppt[inside] <= high)
    return masked


def with_masks(curve: LightCurve, edits: Edits, new: Sequence[Sequence[float]]) -> tuple[Edits, int]:
    """The edit that adds these masks to those of the unedited curve, and how many more points they cover."""
    masks = list(edits.get(MASKS) or ())
    added = [np.clip(mask, -1e30, 1e30).tolist() for mask in new]
    before, after = int(_masked(curve, masks).sum()), int(_masked(curve, [*masks, *added]).sum())
    if after == before:
        raise UsageError("There is no unmasked point in that range.")
    if len(curve.time_s) - after < MIN_POINTS:
        raise UsageError(f"That would leave fewer than {MIN_POINTS} points.")
    return {MASKS: [*masks, *added]}, after - before


def edit_notes(notes: Sequence[str], edits: Edits) -> list[str]:
    cleaning, added = Cleaning.of(edits), []
    if masks := edits.get(MASKS):
        added.append("1 mask" if len(masks) == 1 else f"{len(masks)} masks")
    if cleaning.clip_sigma != CLIP_SIGMA:
        added.append(f"clipped at {cleaning.clip_sigma:g}σ" if cleaning.clip_sigma else "not clipped")
    if cleaning.detrend_h:
        added.append(f"periods above {cleaning.detrend_h:g} h taken out")
    return [*notes, f"edited: {', '.join(added)}"] if added else list(notes)
