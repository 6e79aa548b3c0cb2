"""The order of the points: where the unwrapped angle stays within a turn, and turns back."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from vclass.core.items import Array

SWITCHING_SHARE = 0.11
"""The shortest stretch, as a share of the span, for which Carruba et al. (2021) call an orbit switching."""
TURN_DEG = 40.0
"""How far an angle must come back for that to count as turning."""


def wrapped_steps(angle_deg: Array) -> Array:
    """From each sample to the next, the short way round."""
    steps = angle_deg[1:] - angle_deg[:-1]
    shortest: Array = steps - 360 * np.rint(steps / 360)
    return shortest


def turns_back(angle: Array) -> bool:
    """Both rises and falls, or hardly moves at all."""
    rise, fall = (angle - np.minimum.accumulate(angle)).max(), (np.maximum.accumulate(angle) - angle).max()
    return bool(min(rise, fall) >= min(TURN_DEG, 0.5 * max(rise, fall)))


def librating_stretches(
    unwrapped_deg: Array, clock: Array | None = None, share: float = SWITCHING_SHARE, raw_deg: Array | None = None
) -> list[slice]:
    """The stretches of at least `share` of the time over which the angle spans under 360° and turns back.

    `clock` is the observed time; without it the samples are evenly spaced. `raw_deg` is the angle before low-passing.
    """
    count = len(unwrapped_deg)
    shortest = max(round(share * count), 3)
    if clock is None:
        stops = np.arange(count) + shortest
    else:
        stops = np.maximum(np.searchsorted(clock, clock + (shortest - 1.5) / (count - 1)) + 1, np.arange(count) + 3)
    starts = np.flatnonzero(stops <= count)
    if not len(starts):
        return []
    fewest = int((stops[starts] - starts).min())
    spread = maximum_filter1d(unwrapped_deg, fewest, origin=-(fewest // 2))
    spread -= minimum_filter1d(unwrapped_deg, fewest, origin=-(fewest // 2))
    stretches = []
    starts = starts[spread[starts] < 360]
    ends, next_one = stops[starts], 0
    while next_one < len(starts):
        start = int(starts[next_one])
        rest = unwrapped_deg[start:]
        reached = start + int(np.searchsorted(np.maximum.accumulate(rest) - np.minimum.accumulate(rest), 360))
        part = slice(start, reached)
        if reached >= stops[start] and (
            turns_back(unwrapped_deg[part]) or _is_filtered_out(unwrapped_deg, raw_deg, part)
        ):
            stretches.append(part)
        # Any start whose shortest stretch ends within this part has nothing to add.
        next_one = max(next_one + 1, int(np.searchsorted(ends, reached, side="right")))
    return stretches


def _is_filtered_out(low_passed_deg: Array, raw_deg: Array | None, part: slice) -> bool:
    """A filter that spares the circulation may still flatten a quicker libration. The angle then stands still there."""
    if raw_deg is None or np.ptp(low_passed_deg) < 5 * 360:
        return False
    return bool(np.ptp(np.percentile(low_passed_deg[part], [20, 80])) < TURN_DEG) and turns_back(raw_deg[part])


def regime_of(
    unwrapped_deg: Array, clock: Array | None = None, raw_deg: Array | None = None
) -> tuple[str, list[slice]]:
    """`circulation`, `switching` or `libration`, and the librating stretches."""
    # An angle that only drifts one way, through over half a turn, is circulating slowly.
    extent = np.ptp(unwrapped_deg)
    if extent < 180 or (extent < 360 and turns_back(unwrapped_deg)):
        return "libration", [slice(0, len(unwrapped_deg))]
    stretches = librating_stretches(unwrapped_deg, clock, raw_deg=raw_deg)
    return "switching" if stretches else "circulation", stretches
