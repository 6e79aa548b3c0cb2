"""An unwrapped angle, and the measuring of a stretch of it."""

from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.filtering import FORCED_FILTER_YR
from vclass.resonance.analysis.oscillation import Axis, Oscillation, free_oscillation, shared_oscillation
from vclass.resonance.analysis.sampling import middle_of, smooth, time_shares

LOWEST_CENTRE_DEG = -45.0
"""Centres run from here for one turn, so that those about 0° lie together, and L5 stays at 300°."""
MAX_STILL_DRIFT = 2.5
"""A centre holds still if it moves by no more than so many amplitudes."""
MIN_FILTERED_DEG = 2.0


@dataclass(frozen=True)
class Stretch:
    """A part of a series in which the angle librates."""

    start_yr: float
    end_yr: float
    centre_deg: float
    amplitude_deg: float
    period_yr: float | None
    """None where the samples are too far apart to tell it from its aliases."""
    share: float
    """Of the observed time."""
    oscillation: Oscillation
    drift_deg: float
    """How far the centre would move in the whole stretch, at its usual rate."""
    wander_deg: float
    """How far it usually lies from its median."""
    rows: slice
    """Those that were measured."""
    extent: slice

    @property
    def drifts(self) -> bool:
        return self.drift_deg > MAX_STILL_DRIFT * self.oscillation.amplitude_deg

    def overlap_yr(self, other: "Stretch") -> float:
        return max(min(self.end_yr, other.end_yr) - max(self.start_yr, other.start_yr), 0)


@dataclass(frozen=True, eq=False)
class Track:
    time_yr: Array
    clock: Array
    """The observed time, from 0 to 1."""
    unwrapped_deg: Array
    """With its short-period terms."""
    low_passed_deg: Array
    width: float
    """That of the low-pass filter, on the clock; 0 for none."""
    ends_yr: tuple[float, float]
    """Of the series. Thinning moves the first and the last of `time_yr` inward."""
    axis: Axis | None
    is_secular: bool

    @property
    def filter_yr(self) -> float:
        return self.width * float(np.ptp(self.time_yr))

    def measure(self, rows: slice, extent: slice | None = None) -> Stretch:
        """The stretch reaches over `extent`, where that is more than the rows which show its libration."""
        extent, time_yr, swing = extent or rows, self.time_yr[rows], self.unwrapped_deg[rows]
        oscillation = self._oscillation(rows)
        period_yr = oscillation.period_yr
        drift_deg, wander_deg = _motion_of_centre(self.clock[rows], swing, oscillation.cycles)
        if self.width:
            width = period_yr / float(np.ptp(self.time_yr)) / 25
            swing = smooth(swing, self.clock[rows], min(self.width, width))
        if len(swing) < len(self.clock) and drift_deg <= MAX_STILL_DRIFT * oscillation.amplitude_deg:
            swing = _without_ramps(swing)
        ordered, cut = np.sort(swing), round(0.005 * len(swing))
        low, high = ordered[cut], ordered[-1 - cut]
        resolved = period_yr > 2.5 * middle_of(np.diff(time_yr))
        return Stretch(
            start_yr=float(self.time_yr[extent.start]) if extent.start else self.ends_yr[0],
            end_yr=float(self.time_yr[extent.stop - 1]) if extent.stop < len(self.clock) else self.ends_yr[1],
            centre_deg=float(((low + high) / 2 - LOWEST_CENTRE_DEG) % 360 + LOWEST_CENTRE_DEG),
            amplitude_deg=float(min((high - low) / 2, 180)),
            period_yr=float(period_yr) if resolved and np.ptp(swing) > 0 else None,
            share=float(time_shares(self.clock)[extent].sum()),
            oscillation=oscillation,
            drift_deg=drift_deg,
            wander_deg=wander_deg,
            rows=rows,
            extent=extent,
        )

    def _oscillation(self, rows: slice) -> Oscillation:
        time_yr = self.time_yr[rows]
        if self.axis:
            return shared_oscillation(time_yr, self.unwrapped_deg[rows], replace(self.axis, a_au=self.axis.a_au[rows]))
        if self.is_secular and self.width:
            # A filter that is wider than the forced terms need would favour the slow changes of the libration.
            width = min(FORCED_FILTER_YR / float(np.ptp(self.time_yr)), self.width)
            slow = free_oscillation(time_yr, smooth(self.unwrapped_deg[rows], self.clock[rows], width), is_secular=True)
            if slow.amplitude_deg > MIN_FILTERED_DEG:  # else the filter has flattened the libration itself
                return slow
        return free_oscillation(time_yr, self.unwrapped_deg[rows], self.is_secular)


def _motion_of_centre(clock: Array, angle_deg: Array, cycles: float) -> tuple[float, float]:
    """Its drift and its wander. With many cycles both are medians, which one quick move leaves as they are."""
    time = clock - clock.mean()
    drift = float(abs(time @ angle_deg) / (time @ time) * (time[-1] - time[0]))
    if (parts := min(int(cycles / 2), len(angle_deg) // 8, 9)) < 4:
        return drift, drift / 4
    edges = np.arange(parts + 1) * len(angle_deg) // parts
    centres = np.add.reduceat(angle_deg, edges[:-1]) / np.diff(edges)
    return min(drift, parts * middle_of(np.abs(np.diff(centres)))), middle_of(np.abs(centres - middle_of(centres)))


def _without_ramps(angle_deg: Array) -> Array:
    """A stretch runs on into the turns before and after it. The libration lies between its first and last crossing."""
    above = angle_deg > middle_of(angle_deg)
    crossings = np.flatnonzero(above[1:] != above[:-1])
    return angle_deg[crossings[0] : crossings[-1] + 2] if len(crossings) >= 3 else angle_deg
