"""Joining an object's sectors, nights or bands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vclass.core.errors import ReadError, UsageError
from vclass.core.items import DAY_S, Array, cached_per_item
from vclass.photometry.data.band import MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.overlaps import star_of
from vclass.photometry.data.robust import point_to_point_sigma
from vclass.photometry.data.star import Photometry, Star
from vclass.photometry.data.visits import find_visit_starts, undated_offset_s
from vclass.sciences.protocol import Span
from vclass.tables.input_file import MAX_ITEM_POINTS


def join_stars(stars: Sequence[Star]) -> tuple[Star, list[Span]]:
    if len({star.has_julian_dates for star in stars}) > 1:
        raise ReadError("some have Julian dates and some have not")
    whole = star_of([curve for star in stars for curve in star.curves])
    ends = [[star.zero_d, *np.percentile(np.concatenate(star.times_d()), [0, 100])] for star in stars]
    return whole, [Span(*own) for own in ((np.array(ends) - whole.zero_d) * DAY_S).tolist()]


def curve_in_band(data: Photometry, band: str | None = None) -> LightCurve:
    """What spectra and sines are made of. Of a star it is one band, by default the one with most points."""
    if isinstance(data, LightCurve):
        return data
    curves = _curves_by_band(data)
    if band is not None and band not in curves:
        raise UsageError(f"There is no band '{band}'; there are {', '.join(data.bands) or 'none'}.")
    return max(curves.values(), key=lambda curve: len(curve.time_s)) if band is None else curves[band]


@cached_per_item
def _curves_by_band(star: Star) -> dict[str, LightCurve]:
    """Their times count from the star's zero."""
    groups = defaultdict(list)
    for curve, offset_s in zip(star.curves, star.offsets_s, strict=True):
        groups[curve.band].append(curve.counted_from(offset_s) if offset_s else curve)
    for group in groups.values():
        longest = max(group, key=lambda curve: len(curve.time_s))
        group[:] = [curve for curve in group if curve.flux_unit == longest.flux_unit]
    return {band: own[0] if len(own) == 1 else _merged(own, [c.time_s for c in own]) for band, own in groups.items()}


def join_curves(curves: Sequence[LightCurve]) -> tuple[LightCurve, list[Span]]:
    """Each keeps its own median. Without dates, the gaps between them are arbitrary.

    Where they overlap, as the 20 s and 2 min files of one sector do, the one of the shortest cadence is taken, or of
    two alike the quieter one.
    """
    if sum(len(curve.time_s) for curve in curves) > MAX_ITEM_POINTS:
        raise ReadError(f"joined, they would pass the limit of {MAX_ITEM_POINTS:,} points")
    if len({curve.flux_unit for curve in curves}) > 1:
        raise ReadError("some are difference fluxes and some are not, so they cannot be joined")
    if dated := all(curve.start_jd is not None for curve in curves):
        starts = np.array([curve.start_jd for curve in curves], float)
        offsets = (starts - starts.min()) * DAY_S
    else:
        offsets = np.cumsum([0, *undated_offset_s(np.array([np.ptp(curve.time_s) for curve in curves[:-1]]))])
        offsets = offsets - [curve.time_s[0] for curve in curves]
    order = np.argsort(offsets, kind="stable") if dated else range(len(curves))
    whole = _merged([curves[n] for n in order], [curves[n].time_s + offsets[n] for n in order])
    first_s = float(whole.time_s[0])
    whole = (whole if dated else replace(whole, start_jd=None, start_d=None)).counted_from(-first_s)
    pairs = zip(curves, (offsets - first_s).tolist(), strict=True)
    return whole, [Span(offset, *(curve.time_s[[0, -1]] + offset).tolist()) for curve, offset in pairs]


def _merged(curves: Sequence[LightCurve], times: Sequence[Array]) -> LightCurve:
    """At these times, which count as those of the first curve do."""
    time_s = np.concatenate(times)
    source = np.repeat(np.arange(len(curves)), [len(time) for time in times])
    order = np.flatnonzero(np.concatenate(_without_overlaps(curves, times)))
    order = order[np.argsort(time_s[order], kind="stable")]

    def joined(name: str, missing: float) -> Array | None:
        arrays = [getattr(curve, name) for curve in curves]
        filled = [np.full(len(t), missing, np.float32) if a is None else a for a, t in zip(arrays, times, strict=True)]
        return None if all(array is None for array in arrays) else np.concatenate(filled)[order]

    mags = [curve.median_mag for curve in curves if curve.median_mag is not None]
    return replace(
        curves[0],
        time_s=time_s[order],
        flux_ppt=np.concatenate([curve.flux_ppt for curve in curves])[order],
        visit_starts=_visit_starts(time_s[order], source[order]),
        instrument=_shared([curve.instrument for curve in curves]),
        error_ppt=joined("error_ppt", np.nan),
        trend_ppt=joined("trend_ppt", 0),
        band=_shared([curve.band for curve in curves]),
        median_mag=float(np.median(mags)) if len(mags) == len(curves) else None,
        time_precision_s=max(curve.time_precision_s for curve in curves),
        time_system=_shared([curve.time_system for curve in curves]),
    )


def _without_overlaps(curves: Sequence[LightCurve], times: Sequence[Array]) -> list[Array]:
    """For each curve, the points that no better one covers."""

    def rank(n: int) -> tuple[int, float]:
        return round(4 * np.log(curves[n].cadence_s)), point_to_point_sigma(curves[n].flux_ppt.astype(float))

    kept = [np.ones(len(time), bool) for time in times]
    ranked = sorted(range(len(curves)), key=rank)
    for place, n in enumerate(ranked):
        for better in ranked[:place]:
            theirs, own = times[better][kept[better]], times[n]
            if len(theirs) < 2 or own[-1] < theirs[0] or own[0] > theirs[-1]:
                continue
            after = np.searchsorted(theirs, own).clip(1, len(theirs) - 1)
            before_s, after_s = own - theirs[after - 1], theirs[after] - own
            # Short gaps in a run are not filled from another file, but a survey's points are mixed with another's.
            unbroken = before_s + after_s < min(MIN_VISIT_POINTS * 4 * curves[n].cadence_s, 3600)
            kept[n] &= ~(unbroken & (before_s >= 0) & (after_s >= 0))
            kept[n] &= np.minimum(np.abs(before_s), np.abs(after_s)) > min(curves[better].cadence_s / 2, 900)
    return kept


def _visit_starts(time_s: Array, source: Array) -> Array:
    """A visit holds the points of one file, unless the files alternate from point to point."""
    firsts = np.flatnonzero(np.diff(source, prepend=-1))
    stops = np.r_[firsts[1:], len(source)]
    if len(firsts) > len(np.unique(source)) and np.median(stops - firsts) < MIN_VISIT_POINTS:
        return find_visit_starts(time_s)
    starts = [
        first + (find_visit_starts(time_s[first:stop]) if stop - first > 1 else np.zeros(1, int))
        for first, stop in zip(firsts, stops, strict=True)
    ]
    return np.concatenate(starts)


def _shared(values: list[str]) -> str:
    return values[0] if len(set(values)) == 1 else ""
