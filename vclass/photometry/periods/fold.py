"""Folding a light curve or a star. Phase follows from the true times alone: no visit is ever shifted."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP, MAX_CADENCE_S
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.star import Star
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.analysis import analyse
from vclass.photometry.periods.period import Period
from vclass.photometry.spectrum.cleaning import CleanVisit, clean
from vclass.photometry.spectrum.peaks import main_peak, search_peaks

BINS = 24
CURVE_PHASES = np.linspace(0, 2, 801)


@dataclass(frozen=True, eq=False)
class Fold:
    frequency_uhz: float
    epoch_s: float
    """The time of phase 0."""
    time_s: Array
    value: Array
    """The flux of a light curve in ppt, or the magnitudes of a star's `Points`."""
    kept: Array
    """False for clipped points, which the means leave out."""
    bins: int
    remark: str = ""
    """What was left out or taken out."""
    curves: Mapping[int, Array] = field(default_factory=dict)
    """The fitted values at `CURVE_PHASES`, by band."""

    @property
    def phase(self) -> Array:
        return (self.time_s - self.epoch_s) * (self.frequency_uhz * 1e-6) % 1

    @property
    def centres(self) -> Array:
        return (np.arange(self.bins) + 0.5) / self.bins

    def binned(self, shift: Array | float = 0) -> tuple[Array, Array]:
        """The means in equal bins of phase, and their standard errors; NaN where a bin is empty."""
        return _binned(self.phase[self.kept], (self.value + shift)[self.kept], self.bins)


def best_frequency(curve: LightCurve, with_slow: bool = False) -> float:
    """The frequency most worth folding on."""
    search, repeat_uhz, peak = search_peaks(curve), clean(curve).repeat_uhz, main_peak(curve, with_slow)
    is_significant = peak is not None and peak.fap < DETECTION_FAP
    if peak and is_significant and (peak is search.peak or not repeat_uhz or curve.edits.band_uhz):
        return peak.frequency_uhz
    return repeat_uhz or search.fold_uhz


def fold_star(star: Star, period: Period, epoch_s: float | None = None, bins: int = BINS) -> Fold:
    """Less any trend that the search took out."""
    points, fit, trend = analyse(star).points, period.fit, star_trend(star, period)
    epoch_d = period.epoch_d if epoch_s is None else star.zero_d + epoch_s / DAY_S
    curve = fit.at(CURVE_PHASES + (epoch_d - fit.series.origin_d) * fit.frequency_per_d)
    curves = {int(n): fit.series.zero_points[n] + fit.series.scales[n] * curve for n in fit.series.bands}
    return Fold(
        fit.frequency_per_d / CYCLES_PER_DAY,
        (epoch_d - star.zero_d) * DAY_S,
        (points.time_d - star.zero_d) * DAY_S,
        points.mag if trend is None else points.mag - trend,
        points.kept,
        bins,
        "" if trend is None else "less the trend",
        curves if period.is_periodic else {},
    )


def star_trend(star: Star, period: Period) -> Array | None:
    """What the search took out before folding, in magnitudes at every point."""
    found, series = analyse(star), period.fit.series
    if found.search.trend is None or series is not found.series:
        return None
    trend = np.interp(found.points.time_d - series.origin_d, series.time_d, found.search.trend)
    return np.asarray(trend * series.scales[found.points.band])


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
    weight_sums = np.bincount([v.campaign for v in visits], [len(v.time_s) * v.precision for v in visits])
    if not everything and np.count_nonzero(weight_sums) > 1:
        visits = [visit for visit in visits if visit.campaign == np.argmax(weight_sums)]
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
    return Fold(frequency_uhz, float(epoch_s), time_s, flux, kept, bins, ", ".join(remarks))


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
