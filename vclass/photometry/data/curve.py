"""A light curve."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from vclass.core.items import DAY_S, Array, Cell
from vclass.photometry.data.edits import NO_EDITS, StarEdits
from vclass.photometry.data.robust import median

CLIP_SIGMA = 4.5
BKJD_ZERO = 2454833.0
MAG_PER_PPT = 2.5 / np.log(10) / 1000


@dataclass(frozen=True, eq=False)
class LightCurve:
    """Brightness against time, in one or many visits."""

    kind: ClassVar[str] = "light_curve"
    time_s: Array
    """Ascending seconds from the first point that was imported."""
    flux_ppt: Array
    """Departure from the typical flux, in parts per thousand."""
    visit_starts: Array = field(default_factory=lambda: np.zeros(1, np.int64))
    """Index of each visit's first point."""
    instrument: str = ""
    """`kepler`, `tess`, `galex` or empty; it decides which peaks are known artefacts."""
    start_jd: float | None = None
    """The Julian date of the first point, where the file tells it."""
    start_d: float | None = None
    """The time of the first point as the file counts it, in days."""
    error_ppt: Array | None = None
    band: str = ""
    median_mag: float | None = None
    """The magnitude at 0 ppt, where the file gives magnitudes."""
    difference_unit: str = ""
    """Set where the file gives no reference flux. `flux_ppt` and `error_ppt` are then in this unit, not in ppt."""
    time_precision_s: float = 0.0
    """The step to which the file's times are rounded, where that is coarse for their cadence."""
    time_system: str = ""
    """`BJD`, `HJD`, `BJD_TDB`, `BJD_TCB` or `JD_TAI`, where the file or its product tells."""
    edits: StarEdits = NO_EDITS
    """Its masks, trend and times are applied to the arrays already."""
    masked_s: Array | None = None
    """The times of the points that the user has masked, which are in none of the other arrays."""
    masked_ppt: Array | None = None
    undated_s: Array | None = None
    """Where masks hide it: the times at which curves begin that were joined without dates."""
    trend_ppt: Array | None = None
    """What the user's detrending has taken from `flux_ppt`."""

    @property
    def clip_sigma(self) -> float:
        """How far a point that does not repeat may stray before the spectrum leaves it out; 0 keeps every point."""
        return CLIP_SIGMA if self.edits.clip_sigma is None else self.edits.clip_sigma

    @property
    def flux_unit(self) -> str:
        return self.difference_unit or "ppt"

    @property
    def time_jd(self) -> Array | None:
        return None if self.start_jd is None else self.start_jd + self.time_s / DAY_S

    @property
    def mag(self) -> Array | None:
        if self.median_mag is None:
            return None
        mag: Array = self.median_mag - 2.5 * np.log10(np.maximum(1 + self.flux_ppt.astype(float) / 1000, 1e-20))
        return mag

    @property
    def mag_error(self) -> Array | None:
        if self.median_mag is None or self.error_ppt is None:
            return None
        error: Array = 2.5 / np.log(10) * self.error_ppt / np.maximum(1000 + self.flux_ppt.astype(float), 1e-17)
        return error

    @cached_property
    def cadence_s(self) -> float:
        steps = np.diff(self.time_s)
        return float(median(steps[steps > 0]))

    @property
    def visit_slices(self) -> list[slice]:
        edges = [*self.visit_starts.tolist(), len(self.time_s)]
        return list(map(slice, edges, edges[1:]))

    def only(self, kept: Array) -> "LightCurve":
        """The points of this mask, at the times that they had."""
        visit = np.searchsorted(self.visit_starts, np.flatnonzero(kept), "right")
        return replace(
            self,
            time_s=self.time_s[kept],
            flux_ppt=self.flux_ppt[kept],
            visit_starts=np.flatnonzero(np.diff(visit, prepend=0)),
            error_ppt=None if self.error_ppt is None else self.error_ppt[kept],
            trend_ppt=None if self.trend_ppt is None else self.trend_ppt[kept],
        )

    def counted_from(self, earlier_s: float) -> "LightCurve":
        """The same points, with times that count from so much earlier."""
        times = {name: getattr(self, name) for name in ("time_s", "masked_s", "undated_s")}
        starts = {name: getattr(self, name) for name in ("start_jd", "start_d")}
        return replace(
            self,
            **{name: time_s + earlier_s for name, time_s in times.items() if time_s is not None},
            **{name: start - earlier_s / DAY_S for name, start in starts.items() if start is not None},
        )

    def visits(self) -> Iterator["LightCurve"]:
        """Each visit as a light curve of its own."""
        if len(self.visit_starts) == 1:
            yield self
            return
        for visit in self.visit_slices:
            time_s = self.time_s[visit]
            yield replace(
                self,
                time_s=time_s - time_s[0],
                flux_ppt=self.flux_ppt[visit],
                visit_starts=np.zeros(1, np.int64),
                start_jd=None if self.start_jd is None else self.start_jd + time_s[0] / DAY_S,
                start_d=None if self.start_d is None else self.start_d + time_s[0] / DAY_S,
                error_ppt=None if self.error_ppt is None else self.error_ppt[visit],
                trend_ppt=None if self.trend_ppt is None else self.trend_ppt[visit],
                masked_s=None,
                masked_ppt=None,
            )

    def key_arrays(self) -> tuple[Array, ...]:
        return self.time_s.astype("<f8"), self.flux_ppt.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        return {
            "points": len(self.time_s),
            "span_days": float(self.time_s[-1] - self.time_s[0]) / DAY_S,
            "cadence_s": self.cadence_s,
            "visits": len(self.visit_starts),
            "instrument": self.instrument,
            "start_jd": self.start_jd,
            "band": self.band,
            "flux_unit": self.flux_unit,
        }

    def __str__(self) -> str:
        span_s, visits = float(self.time_s[-1] - self.time_s[0]), len(self.visit_starts)
        span = f"{span_s / DAY_S:,.1f} d" if span_s > 2 * DAY_S else f"{span_s / 3600:.2f} h"
        text = f"{len(self.time_s):,} points over {span} at {self.cadence_s:,.1f} s"
        return f"{text}, in {visits} visits" if visits > 1 else text
