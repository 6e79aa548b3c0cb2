"""Folding a light curve. Phase follows from the true times alone: no visit is ever shifted."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.photometry.analysis.band import BAND_UHZ, MAX_CADENCE_S
from vclass.photometry.analysis.cleaning import CleanVisit, clean
from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.analysis.periodogram import DETECTION_FAP
from vclass.photometry.curve import LightCurve

BINS = 24


@dataclass(frozen=True, eq=False)
class Fold:
    frequency_uhz: float
    epoch_s: float
    """The time of phase 0."""
    span_s: float
    phase: Array
    flux_ppt: Array
    kept: Array
    """False for clipped points, which the means leave out."""
    means_ppt: Array
    """In equal bins of phase; NaN where a bin is empty."""
    errors_ppt: Array
    """The standard errors of the means."""
    remark: str
    """What was left out or taken out."""

    @property
    def centres(self) -> Array:
        return (np.arange(len(self.means_ppt)) + 0.5) / len(self.means_ppt)


def best_frequency(curve: LightCurve) -> float:
    """The frequency most worth folding on."""
    search, repeat_uhz = search_peaks(curve), clean(curve).repeat_uhz
    pulsates = search.peak is not None and search.peak.fap < DETECTION_FAP
    return repeat_uhz if repeat_uhz and not pulsates else search.fold_uhz


def fold(
    curve: LightCurve, frequency_uhz: float, epoch_s: float | None = None, bins: int = BINS, everything: bool = False
) -> Fold:
    """A peak's frequency cannot count the cycles between campaigns, so only the best one is folded.

    A period that is known well enough folds `everything`. Without an epoch, phase 0 is the deepest eclipse or the
    rising flank of the wave.
    """
    cleaned = clean(curve)
    fast = frequency_uhz >= BAND_UHZ[0] and not cleaned.skip_reason
    visits = [visit for visit in cleaned.visits if visit.cadence_s <= MAX_CADENCE_S or not fast]
    remarks = ["detrended"] if fast else []
    worth = np.bincount([v.campaign for v in visits], [len(v.time_s) * v.precision for v in visits])
    if not everything and np.count_nonzero(worth) > 1:
        visits = [visit for visit in visits if visit.campaign == np.argmax(worth)]
        first, last = np.searchsorted(curve.visit_starts, [visits[0].index[0], visits[-1].index[0]], "right")
        remarks.append(f"visit {first} only" if first == last else f"visits {first}–{last} only")
    # A visit's own mean says nothing about the star only if it holds a whole cycle.
    levelled = max(visit.span_s for visit in visits) * frequency_uhz > 1e6
    pieces = [_points(curve, visit, fast, levelled) for visit in visits]
    time_s, flux, kept = (np.concatenate(column) for column in zip(*pieces, strict=True))

    if epoch_s is None:
        turns = time_s[kept] * (frequency_uhz * 1e-6) % 1
        zero = _deepest(turns, flux[kept]) if cleaned.repeat_share < 0 and not fast else _rising(turns, flux[kept])
        epoch_s = (zero % 1 + np.floor(time_s[0] * frequency_uhz * 1e-6)) * 1e6 / frequency_uhz
    phase = (time_s - epoch_s) * (frequency_uhz * 1e-6) % 1
    return Fold(
        frequency_uhz,
        float(epoch_s),
        float(np.ptp(time_s)),
        phase,
        flux,
        kept,
        *_binned(phase[kept], flux[kept], bins),
        ", ".join(remarks),
    )


def _points(curve: LightCurve, visit: CleanVisit, fast: bool, levelled: bool) -> tuple[Array, Array, Array]:
    """Times and fluxes, clipped ones included, and which are kept."""
    whole = slice(visit.index[0], visit.index[-1] + 1)
    time_s, flux = curve.time_s[whole], curve.flux_ppt[whole].astype(float)
    kept = np.zeros(len(flux), bool)
    kept[visit.index - whole.start] = True
    if fast:
        flux[~kept] -= np.interp(time_s[~kept], visit.time_s, visit.flux_ppt - visit.residual_ppt)
        flux[kept] = visit.residual_ppt
    elif levelled:
        flux -= np.median(visit.flux_ppt)
    return time_s, flux, kept


def _binned(phase: Array, flux: Array, bins: int) -> tuple[Array, Array]:
    index = np.minimum((phase * bins).astype(int), bins - 1)
    counts = np.bincount(index, minlength=bins)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.bincount(index, flux, bins) / counts
        return means, np.sqrt(np.bincount(index, (flux - means[index]) ** 2, bins) / (counts - 1) / counts)


def _rising(turns: Array, flux: Array) -> float:
    angle = (2 * np.pi * turns).astype(np.float32)
    flux = flux - flux.mean()
    return float(np.arctan2(flux @ np.sin(angle), flux @ np.cos(angle)) / (2 * np.pi) - 0.25)


def _deepest(turns: Array, flux: Array) -> float:
    """The middle of the points near the deepest bin that lie below half its depth."""
    means = _binned(turns, flux, 200)[0]
    centre = (int(np.nanargmin(means)) + 0.5) / 200
    apart = (turns - centre + 0.5) % 1 - 0.5
    deep = (np.abs(apart) < 0.1) & (flux < (np.nanmin(means) + np.nanmedian(means)) / 2)
    return centre + (float(apart[deep].mean()) if deep.any() else 0.0)
