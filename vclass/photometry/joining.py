"""Joining an object's sectors or nights into one light curve."""

from collections.abc import Sequence

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import DAY_S, Array
from vclass.photometry.analysis.band import MIN_POINTS
from vclass.photometry.analysis.robust import point_to_point_sigma
from vclass.photometry.analysis.visits import find_visit_starts, undated_offset_s
from vclass.photometry.curve import LightCurve
from vclass.tables.input_file import MAX_POINTS


def join_curves(curves: Sequence[LightCurve]) -> LightCurve:
    """Each keeps its own median. Without dates, the gaps between them are arbitrary.

    Where they overlap, as the 20 s and 2 min files of one sector do, the one of the shortest cadence is taken, or of
    two alike the quieter one.
    """
    if sum(len(curve.time_s) for curve in curves) > MAX_POINTS:
        raise ReadError(f"joined, they would pass the limit of {MAX_POINTS:,} points")
    if len({curve.flux_unit for curve in curves}) > 1:
        raise ReadError("some are difference fluxes and some are not, so they cannot be joined")
    dated = all(curve.start_jd is not None for curve in curves)
    if dated:
        curves = sorted(curves, key=lambda curve: curve.start_jd or 0)
        offsets = np.array([((curve.start_jd or 0) - (curves[0].start_jd or 0)) * DAY_S for curve in curves])
    else:
        offsets = np.cumsum([0, *undated_offset_s(np.array([np.ptp(curve.time_s) for curve in curves[:-1]]))])
        offsets = offsets - [curve.time_s[0] for curve in curves]
    times = [curve.time_s + offset for curve, offset in zip(curves, offsets, strict=True)]
    time_s = np.concatenate(times)
    source = np.repeat(np.arange(len(curves)), [len(time) for time in times])
    order = np.flatnonzero(np.concatenate(_without_overlaps(curves, times)))
    order = order[np.argsort(time_s[order], kind="stable")]
    time_s, source = time_s[order], source[order]
    errors = [np.full(len(c.time_s), np.nan, np.float32) if c.error_ppt is None else c.error_ppt for c in curves]
    mags = [curve.median_mag for curve in curves if curve.median_mag is not None]
    start_jd, start_d = (
        start + time_s[0] / DAY_S if dated and start is not None else None
        for start in (curves[0].start_jd, curves[0].start_d)
    )
    return LightCurve(
        time_s - time_s[0],
        np.concatenate([curve.flux_ppt for curve in curves])[order],
        _visit_starts(time_s, source),
        _shared([curve.instrument for curve in curves]),
        start_jd=start_jd,
        start_d=start_d,
        error_ppt=np.concatenate(errors)[order] if any(curve.error_ppt is not None for curve in curves) else None,
        band=_shared([curve.band for curve in curves]),
        median_mag=float(np.median(mags)) if len(mags) == len(curves) else None,
        difference_unit=curves[0].difference_unit,
        time_precision_s=max(curve.time_precision_s for curve in curves),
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
            unbroken = before_s + after_s < min(MIN_POINTS * 4 * curves[n].cadence_s, 3600)
            kept[n] &= ~(unbroken & (before_s >= 0) & (after_s >= 0))
            kept[n] &= np.minimum(np.abs(before_s), np.abs(after_s)) > min(curves[better].cadence_s / 2, 900)
    return kept


def _visit_starts(time_s: Array, source: Array) -> Array:
    """A visit holds the points of one file, unless the files alternate from point to point."""
    firsts = np.flatnonzero(np.diff(source, prepend=-1))
    stops = np.r_[firsts[1:], len(source)]
    if len(firsts) > len(np.unique(source)) and np.median(stops - firsts) < MIN_POINTS:
        return find_visit_starts(time_s)
    starts = [
        first + (find_visit_starts(time_s[first:stop]) if stop - first > 1 else np.zeros(1, int))
        for first, stop in zip(firsts, stops, strict=True)
    ]
    return np.concatenate(starts)


def _shared(values: list[str]) -> str:
    return values[0] if len(set(values)) == 1 else ""
