"""Joining an object's sectors or nights into one light curve."""

from collections.abc import Sequence

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import DAY_S
from vclass.photometry.analysis.visits import find_visit_starts
from vclass.photometry.curve import LightCurve
from vclass.tables.input_file import MAX_POINTS


def join_curves(curves: Sequence[LightCurve]) -> LightCurve:
    """Each keeps its own median. Without dates, the gaps between them are arbitrary."""
    if sum(len(curve.time_s) for curve in curves) > MAX_POINTS:
        raise ReadError(f"joined, they would pass the limit of {MAX_POINTS:,} points")
    if len({curve.flux_unit for curve in curves}) > 1:
        raise ReadError("some are difference fluxes and some are not, so they cannot be joined")
    dated = all(curve.start_jd is not None for curve in curves)
    if dated:
        curves = sorted(curves, key=lambda curve: curve.start_jd or 0)
        offsets = np.array([((curve.start_jd or 0) - (curves[0].start_jd or 0)) * DAY_S for curve in curves])
    else:  # visits are combined in power, so their distance in time does not matter
        offsets = np.cumsum([0, *(3 * curve.time_s[-1] + DAY_S for curve in curves[:-1])])
    time_s = np.concatenate([curve.time_s + offset for curve, offset in zip(curves, offsets, strict=True)])
    if (np.diff(time_s) <= 0).any():
        raise ReadError("they overlap in time, so they cannot be joined")
    firsts = np.cumsum([0, *(len(curve.time_s) for curve in curves[:-1])])
    starts = [first + find_visit_starts(curve.time_s) for first, curve in zip(firsts, curves, strict=True)]
    errors = [np.full(len(c.time_s), np.nan, np.float32) if c.error_ppt is None else c.error_ppt for c in curves]
    mags = [curve.median_mag for curve in curves if curve.median_mag is not None]
    return LightCurve(
        time_s,
        np.concatenate([curve.flux_ppt for curve in curves]),
        np.concatenate(starts),
        _shared([curve.instrument for curve in curves]),
        start_jd=curves[0].start_jd if dated else None,
        start_d=curves[0].start_d if dated else None,
        error_ppt=np.concatenate(errors) if any(curve.error_ppt is not None for curve in curves) else None,
        band=_shared([curve.band for curve in curves]),
        median_mag=float(np.median(mags)) if len(mags) == len(curves) else None,
        difference_unit=curves[0].difference_unit,
        time_precision_s=max(curve.time_precision_s for curve in curves),
    )


def _shared(values: list[str]) -> str:
    return values[0] if len(set(values)) == 1 else ""
