"""A resonant argument against time, as a series or as somebody's plot."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vclass.core.items import DAY_S, Array, Cell


@dataclass(frozen=True, eq=False)
class AngleSeries:
    """A resonant argument against time."""

    kind: ClassVar[str] = "angle_series"
    time_yr: Array
    angle_deg: Array
    """Wrapped to 0…360°."""

    def key_arrays(self) -> tuple[Array, ...]:
        return self.time_yr.astype("<f8"), self.angle_deg.astype("<f4")

    def summary(self) -> dict[str, Cell]:
        span_yr = float(self.time_yr[-1] - self.time_yr[0])
        return {
            "points": len(self.time_yr),
            "span_days": span_yr * 365.25,
            "cadence_s": float(np.median(np.diff(self.time_yr))) * 365.25 * DAY_S,
            "span_yr": span_yr,
        }

    def __str__(self) -> str:
        return f"{len(self.time_yr):,} points over {np.ptp(self.time_yr):,.0f} yr"


@dataclass(frozen=True, eq=False)
class AngleImage:
    """Somebody's plot of a resonant argument against time."""

    kind: ClassVar[str] = "image"
    pixels: Array
    """Bytes, shaped (rows, columns) or (rows, columns, RGB)."""
    bottom_deg: float = 0.0
    """The angle at the bottom of the plot: 0 or −180."""

    def key_arrays(self) -> tuple[Array, ...]:
        return np.array(self.pixels.shape, "<i8"), self.pixels

    def summary(self) -> dict[str, Cell]:
        height, width = self.pixels.shape[:2]
        return {"points": height * width, "span_days": None, "cadence_s": None, "width": width, "height": height}

    def __str__(self) -> str:
        return f"a plot from {self.bottom_deg:g}° to {self.bottom_deg + 360:g}°"
