"""A resonant argument against time, as a series or as somebody's plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vclass.core.items import DAY_S, Array, Cell

Marks = Mapping[str, Sequence[Sequence[float]]]
"""By the argument's name, the start and end in years of each stretch that the user says librates."""


def ends_early(time_yr: Array, run_yr: Array) -> bool:
    """Whether a run, forward or back in time, goes on for more than two steps after these times."""
    steps = np.diff(time_yr[[0, 1, -2, -1]])[::2]
    return bool(np.nanmax(np.abs(run_yr)) > np.abs(time_yr[[0, -1]]).max() + 2.5 * steps.max())


def time_summary(time_yr: Array) -> dict[str, Cell]:
    span_yr = float(time_yr[-1] - time_yr[0])
    return {
        "points": len(time_yr),
        "span_days": span_yr * 365.25,
        "cadence_s": float(np.median(np.diff(time_yr))) * 365.25 * DAY_S,
        "span_yr": span_yr,
    }


@dataclass(frozen=True, eq=False)
class AngleSeries:
    """A resonant argument against time."""

    kind: ClassVar[str] = "angle_series"
    time_yr: Array
    angle_deg: Array
    """Wrapped to 0…360°."""
    argument: str = ""
    """Its name, where that is known; likewise the body's elements, and where the resonance lies."""
    a_au: Array | None = None
    e: Array | None = None
    inc_deg: Array | None = None
    nominal_a_au: float | None = None
    omega_deg: Array | None = None
    free_deg: Array | None = None
    """A secular argument without its forced terms, where the elements gave that."""
    proper: Array | None = None
    """As `proper_elements` gives them."""
    is_lost: bool = False
    """It ends before its run does."""
    filter_yr: float | None = None
    """The width of the low-pass filter, if the user has set one."""
    marks: Marks | None = None

    def key_arrays(self) -> tuple[Array, ...]:
        return self.time_yr.astype("<f8"), self.angle_deg.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        return time_summary(self.time_yr)

    def __str__(self) -> str:
        return f"{len(self.time_yr):,} points over {np.ptp(self.time_yr):,.0f} yr"


@dataclass(frozen=True, eq=False)
class AngleImage:
    """Somebody's plot of a resonant argument against time."""

    kind: ClassVar[str] = "image"
    pixels: Array
    """Bytes, shaped (rows, columns) or (rows, columns, RGB)."""
    bottom_deg: float = 0.0
    top_deg: float | None = None
    """The ends of the angle axis, where the user gave them. A bottom other than 0 implies a top one turn above it."""
    panel: int = 0
    """Which of the figure's panels shows the angle, counted from 1, where the user said so."""

    @property
    def range_deg(self) -> tuple[float, float] | None:
        if self.top_deg is not None:
            return self.bottom_deg, self.top_deg
        return (self.bottom_deg, self.bottom_deg + 360) if self.bottom_deg else None

    def key_arrays(self) -> tuple[Array, ...]:
        return np.array(self.pixels.shape, "<i8"), self.pixels

    def summary(self) -> dict[str, Cell]:
        height, width = self.pixels.shape[:2]
        return {"points": height * width, "span_days": None, "cadence_s": None, "width": width, "height": height}

    def __str__(self) -> str:
        what = f"panel {self.panel} of a figure" if self.panel else "a plot"
        return f"{what} from {self.range_deg[0]:g}° to {self.range_deg[1]:g}°" if self.range_deg else what
