"""A star with all its light curves."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from vclass.core.items import DAY_S, Array, Cell
from vclass.photometry.analysis.visits import find_visit_starts
from vclass.photometry.curve import LightCurve

MAG_PER_PPT = 2.5 / np.log(10) / 1000
_FACTS = ("instrument", "start_jd", "start_d", "band", "median_mag", "difference_unit", "time_precision_s")


@dataclass(frozen=True, eq=False)
class Star:
    """The light curves of one object, from any number of bands and files. Their arrays lie end to end."""

    kind: ClassVar[str] = "star"
    time_s: Array
    flux_ppt: Array
    error_ppt: Array
    """NaN where the file gives none."""
    curve_starts: Array
    curve_facts: str
    """The other fields of each curve, as JSON."""
    chosen_period_d: float | None = None
    """The period that a user has set, which takes the place of the search's."""

    @classmethod
    def of(cls, curves: Sequence[LightCurve]) -> "Star":
        """The result does not depend on the order of the curves, and one that is given twice counts once."""
        by_content = {
            (c.band, c.start_jd or c.start_d or 0, *(array.tobytes() for array in c.key_arrays())): c for c in curves
        }
        curves = [by_content[key] for key in sorted(by_content)]
        errors = [np.full(len(c.time_s), np.nan) if c.error_ppt is None else c.error_ppt for c in curves]
        return cls(
            np.concatenate([curve.time_s for curve in curves]),
            np.concatenate([curve.flux_ppt for curve in curves], dtype=np.float32),
            np.concatenate(errors, dtype=np.float32),
            np.cumsum([0, *(len(curve.time_s) for curve in curves[:-1])]),
            json.dumps([{name: getattr(curve, name) for name in _FACTS} for curve in curves], default=float),
        )

    @cached_property
    def curves(self) -> tuple[LightCurve, ...]:
        arrays = (np.split(array, self.curve_starts[1:]) for array in (self.time_s, self.flux_ppt, self.error_ppt))
        return tuple(
            LightCurve(time, flux, find_visit_starts(time), error_ppt=None if np.isnan(error).all() else error, **facts)
            for time, flux, error, facts in zip(*arrays, json.loads(self.curve_facts), strict=True)
        )

    @property
    def bands(self) -> list[str]:
        return list(dict.fromkeys(curve.band for curve in self.curves if curve.band))

    @property
    def has_julian_dates(self) -> bool:
        return all(curve.start_jd is not None for curve in self.curves)

    def times_d(self) -> list[Array]:
        """For each curve, Julian dates if all curves have them, and otherwise days as the files count them."""
        starts = [curve.start_jd if self.has_julian_dates else curve.start_d for curve in self.curves]
        return [(start or 0.0) + curve.time_s / DAY_S for start, curve in zip(starts, self.curves, strict=True)]

    def key_arrays(self) -> tuple[Array, ...]:
        return self.time_s.astype("<f8"), self.flux_ppt.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        return {
            "points": len(self.time_s),
            "span_days": float(np.ptp(np.concatenate(self.times_d()))),
            "cadence_s": max(self.curves, key=lambda curve: len(curve.time_s)).cadence_s,
            "band": " ".join(self.bands),
        }

    def __str__(self) -> str:
        span_d = float(np.ptp(np.concatenate(self.times_d())))
        span = f"{span_d:,.1f} d" if span_d > 2 else f"{span_d * 24:.2f} h"
        bands = f", in {', '.join(self.bands)}" if self.bands else ""
        return f"{len(self.time_s):,} points over {span}{bands}"


def curve_from_magnitudes(time_d: Array, mag: Array, error: Array | None = None, band: str = "") -> LightCurve:
    order = np.argsort(time_d, kind="stable")
    median = float(np.median(mag))
    flux = 10 ** (-0.4 * np.clip(mag[order] - median, -50, 50))
    return LightCurve(
        (time_d[order] - time_d[order[0]]) * DAY_S,
        (1000 * (flux - 1)).astype(np.float32),
        start_d=float(time_d[order[0]]),
        error_ppt=None if error is None else (error[order] * flux / MAG_PER_PPT).astype(np.float32),
        band=band,
        median_mag=median,
    )
