"""Taking outliers and flares out of a light curve, and slow variations out of its band."""

from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.photometry.data.band import BAND_UHZ, MAX_CADENCE_S, MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median, point_to_point_sigma, robust_sigma, runs_of
from vclass.photometry.data.trend import slow_trend
from vclass.photometry.data.visits import cadence_of, find_campaigns, split_by_cadence
from vclass.photometry.spectrum.repeats import Repeat, find_repeat

LONGEST_FLARE_S = 3 * 3600.0


@dataclass(frozen=True, eq=False)
class CleanVisit:
    index: Array
    """Which of the curve's points these are."""
    time_s: Array
    flux_ppt: Array
    """Without outliers, but with the slow variations."""
    residual_ppt: Array
    """Without either."""
    cadence_s: float
    campaign: int = 0
    error_ppt: Array | None = None
    repeating_ppt: Array | None = None
    """Eclipses and sharp maxima of a signal below the band, which are taken out of the band."""

    @property
    def span_s(self) -> float:
        return float(self.time_s[-1] - self.time_s[0])

    @property
    def precision(self) -> float:
        """The inverse variance of a point."""
        # At a slow cadence the trend passes through every point, and leaves no residual to measure.
        slow = self.cadence_s > MAX_CADENCE_S
        variance = point_to_point_sigma(self.flux_ppt) ** 2 if slow else 0
        return 1 / max(variance or float(np.var(self.flux_ppt if slow else self.residual_ppt)), 1e-12)


@dataclass(frozen=True, eq=False)
class Cleaned:
    visits: list[CleanVisit]
    skip_reason: str = ""
    """Why the band of `pulsation` cannot be judged. The whole curve is then one visit, taken as it is."""
    repeat_uhz: float | None = None
    """The frequency at which points that would pass for outliers repeat."""
    repeat_share: float = 0.0
    """The share of such points: negative for dips."""

    def kept(self, points: int) -> Array:
        mask = np.zeros(points, bool)
        for visit in self.visits:
            mask[visit.index] = True
        return mask


@cached_per_item
def clean(curve: LightCurve) -> Cleaned:
    """Leave out the points beyond `curve.clip_sigma` from the trend, unless they repeat."""
    parts = [part for visit in curve.visit_slices for part in split_by_cadence(curve.time_s, visit)]
    parts = [part for part in parts if _is_usable(curve, part)]
    cadences = [cadence_of(curve.time_s[part]) for part in parts]
    if skip_reason := _skip_reason(curve, parts, cadences):
        flux = curve.flux_ppt.astype(float)
        whole = CleanVisit(np.arange(len(flux)), curve.time_s, flux, flux, curve.cadence_s, 0, curve.error_ppt)
        return Cleaned([whole], skip_reason)

    campaigns = find_campaigns(curve, *curve.time_s[np.array([(part.start, part.stop - 1) for part in parts]).T])
    visits: list[CleanVisit] = []
    repeat_uhz, spared = None, 0.0
    for campaign in range(campaigns[-1] + 1):
        members = [_Visit(curve, parts[n], cadences[n], campaign) for n in np.flatnonzero(campaigns == campaign)]
        fast = [visit for visit in members if visit.cadence_s <= MAX_CADENCE_S]
        before = sum(int(visit.kept.sum()) for visit in fast)
        if repeat := _spare_repeats(fast, curve.clip_sigma):
            gained = max(sum(int(visit.kept.sum()) for visit in fast) - before, 1)
            if gained > abs(spared):
                repeat_uhz, spared = repeat.frequency_uhz, repeat.sign * gained
        visits += [visit.result(curve) for visit in members]
    return Cleaned(visits, "", repeat_uhz, spared / len(curve.time_s))


def _is_usable(curve: LightCurve, part: slice) -> bool:
    time_s = curve.time_s[part]
    return bool(len(time_s) >= MIN_VISIT_POINTS and time_s[-1] > time_s[0] and np.ptp(curve.flux_ppt[part]) > 0)


def _skip_reason(curve: LightCurve, parts: list[slice], cadences: list[float]) -> str:
    fast = [part for part, cadence_s in zip(parts, cadences, strict=True) if cadence_s <= MAX_CADENCE_S]
    if curve.cadence_s > MAX_CADENCE_S and sum(part.stop - part.start for part in fast) < 200:
        return "cadence_too_slow"
    # Surveys take a few quick exposures a night: a short cadence, but no run to see a pulsation in.
    runs = np.diff(np.flatnonzero(np.r_[True, np.diff(curve.time_s) > 1e6 / BAND_UHZ[0], True]))
    in_runs = runs[runs >= MIN_VISIT_POINTS].sum() >= 0.25 * len(curve.time_s) or runs.max() >= 2000
    return "" if fast and in_runs else "too_few_points"


class _Visit:
    """A visit while it is cleaned."""

    def __init__(self, curve: LightCurve, part: slice, cadence_s: float, campaign: int) -> None:
        self.part, self.cadence_s, self.campaign = part, cadence_s, campaign
        self.time_s, self.flux = curve.time_s[part], curve.flux_ppt[part].astype(float)
        self.repeating: Array | None = None
        self.kept, self.residual = np.ones(len(self.flux), bool), np.zeros(len(self.flux))
        if cadence_s <= MAX_CADENCE_S:
            self._clip(curve.clip_sigma or np.inf)

    def _clip(self, limit: float) -> None:
        # A first, loose cut keeps giant flares from dragging the trend along.
        used = np.abs(self.flux - median(self.flux)) <= 3 * limit * (robust_sigma(self.flux) or np.inf)
        starts, stops = runs_of(~used)
        lasting = (stops - starts) * self.cadence_s > LONGEST_FLARE_S
        for start, stop in zip(starts[lasting], stops[lasting], strict=True):
            used[start:stop] = True
        for _ in range(2):
            self.residual = self.flux - slow_trend(self.time_s, self.flux, used)
            self.sigma = robust_sigma(self.residual) or float(np.std(self.residual)) or 1.0
            self.kept = np.abs(self.residual - median(self.residual)) <= limit * self.sigma
            if np.array_equal(self.kept, used) or self.kept.sum() < MIN_VISIT_POINTS // 2:
                break
            used = self.kept
        if self.kept.sum() < MIN_VISIT_POINTS // 2:
            self.kept[:] = True

    def _spare_summits(self) -> None:
        """Keep the tips of large, smooth waves, which stray only because the trend cuts their corners."""
        height = np.abs(self.flux - median(self.flux))
        tall = ~self.kept & (height > 1.5 * robust_sigma(self.flux)) & (height > 3 * np.abs(self.residual))
        if tall.sum() < 2:
            return
        corner = np.abs(self.flux - slow_trend(self.time_s, self.flux, self.kept | tall))
        spared = np.zeros(len(height), bool)
        for start, stop in zip(*runs_of(~self.kept), strict=True):
            run = slice(start, stop)
            spared[run] = stop - start > 1 and tall[run].all() and corner[run].max() < 0.15 * height[run].max()
        if spared.any():
            self.kept, self.repeating = self.kept | spared, self.residual * spared
            self.residual = self.residual - self.repeating

    def result(self, curve: LightCurve) -> CleanVisit:
        if self.repeating is None and not self.kept.all():
            self._spare_summits()
        index = self.part.start + np.flatnonzero(self.kept)
        visit = CleanVisit(
            index, self.time_s[self.kept], self.flux[self.kept], self.residual[self.kept], self.cadence_s, self.campaign
        )
        return replace(
            visit,
            error_ppt=None if curve.error_ppt is None else curve.error_ppt[index],
            repeating_ppt=None if self.repeating is None else self.repeating[self.kept],
        )


def _spare_repeats(visits: list[_Visit], limit: float) -> Repeat | None:
    """Where the clipped points of a campaign repeat, clip against the folded curve instead of against the trend."""
    if sum(len(visit.kept) - int(visit.kept.sum()) for visit in visits) < 4:
        return None
    time_s, flux, excess, kept = (
        np.concatenate([getattr(visit, name) for visit in visits]) for name in ("time_s", "flux", "residual", "kept")
    )
    repeat = find_repeat(time_s, excess, ~kept, float(np.median([visit.cadence_s for visit in visits])))
    if repeat is None:
        return None
    edges = np.cumsum([len(visit.flux) for visit in visits])[:-1]
    sigma = np.concatenate([np.full(len(visit.flux), visit.sigma) for visit in visits])

    def without_trend(values: Array, used: Array) -> Array:
        pieces = zip(visits, np.split(values, edges), np.split(used, edges), strict=True)
        return np.concatenate([y - slow_trend(v.time_s, y, u if u.sum() > 1 else None) for v, y, u in pieces])

    shape = repeat.folded_median(excess)
    active = repeat.beside(np.abs(shape) > (0.5 + 5 / np.sqrt(repeat.window)) * sigma)
    shape *= active
    for _ in range(3):
        left = without_trend(flux - shape, kept)
        shape = repeat.folded_median(left + shape) * active
        # A second mode makes the cycles differ, and most of all near the maxima.
        spread = np.maximum(1.4826 * repeat.folded_median(np.abs(left), widths=3) * active, sigma)
        kept = np.abs(left) <= limit * spread
    missed = repeat.folded_median(left)  # at the edges of the sharp features
    repeats = ~kept & (np.abs(left - missed) <= limit * spread)
    shape, left, kept = shape + missed * repeats, left - missed * repeats, kept | repeats
    below_band = repeat.frequency_uhz < BAND_UHZ[0]
    # What the folded curve misses at its steepest is no mode either.
    residual = left * np.minimum(1.3 * sigma / spread, 1) ** 2 if below_band else without_trend(flux, kept)
    for visit, *pieces in zip(visits, *(np.split(values, edges) for values in (kept, residual, shape)), strict=True):
        if pieces[0].sum() >= MIN_VISIT_POINTS // 2:
            visit.kept, visit.residual = pieces[:2]
            visit.repeating = pieces[2] if below_band else None
    return repeat
