"""A quick test of many arguments at once, which passes every one that may librate."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from vclass.core.items import Array
from vclass.resonance.analysis.coverage import MAX_CHANCE
from vclass.resonance.analysis.mean_motion import MIN_NARROW, MIN_SHARE, MIN_SWINGS
from vclass.resonance.analysis.sampling import observed_time
from vclass.resonance.analysis.swings import steady_swings
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.orbit import Orbit

TURN = 2**16
"""Angles are 16-bit integers here, which wrap by themselves."""
BLOCKS = 64
WINDOW = 6
"""The shortest stretch that makes a body `switching` holds this many blocks whole."""
SWING_BLOCKS = 20
"""Half a cycle of the slowest libration that counts fits into about this many."""
MAX_CHANCE_STEPS = 30
"""Random steps seldom stay within a turn for more than so many."""
BRIEF = 1e-3
"""Stands for the share of an argument that can librate only in short stretches."""
MAX_CELLS = 200_000
"""Arguments are taken in batches of about this many values, which fit in the processor's cache."""


def max_shares(orbit: Orbit, arguments: Sequence[Argument], min_swing_deg: Array, strong: Array) -> Array:
    """For each argument, the largest share of the time in which it may librate; infinity if it may do so throughout.

    It must stay within a turn, or off a part of the circle, for long enough. If that is for only part of the span, it
    must swing by `min_swing_deg` there or about a still centre, and unless it is `strong`, be sampled well or last.
    """
    terms = list(dict.fromkeys(term for argument in arguments for term in argument.terms))
    factors = np.array([[argument.terms.get(term, 0) for term in terms] for argument in arguments], np.float32)
    longitudes = np.array([orbit.longitude_deg(*term) for term in terms], np.float32) * np.float32(TURN / 360)
    starts = np.unique(np.searchsorted(observed_time(orbit.time_yr), np.arange(BLOCKS) / BLOCKS))
    min_swings, shares = min_swing_deg * (TURN / 360), np.zeros(len(arguments))
    counts = np.diff(starts, append=len(orbit.time_yr))
    is_main = np.array([argument.is_main for argument in arguments])
    batch = max(MAX_CELLS // len(orbit.time_yr), 1)
    for rows in (slice(n, n + batch) for n in range(0, len(arguments), batch)):
        angles = (factors[rows] @ longitudes).astype(np.int32).astype(np.uint16)
        steps = np.zeros(angles.shape, np.int16)
        steps[:, 1:] = (angles[:, 1:] - angles[:, :-1]).view(np.int16)
        long_steps = [
            np.add.reduceat(long, starts, axis=1, dtype=np.int32) for long in (steps > TURN // 4, steps < -TURN // 4)
        ]
        may_show = np.isfinite(min_swings[rows])
        followed = strong[rows, None] | (3 * sum(long_steps) < counts) | (counts > MAX_CHANCE_STEPS)
        briefly, for_long, throughout = _leaves_arc_empty(angles, starts, *long_steps)
        in_part = (briefly & strong[rows]) | (for_long & may_show)
        unwrapped = np.cumsum(steps, axis=1, dtype=np.int64 if len(orbit.time_yr) > 60_000 else np.int32)
        highest, lowest = (extreme.reduceat(unwrapped, starts, axis=1) for extreme in (np.maximum, np.minimum))
        slow = followed & (highest - lowest < TURN) & may_show[:, None]
        found = np.maximum(_share_within_turn(highest, lowest, min_swings[rows], slow, is_main[rows]), in_part)
        found = np.maximum(found, (is_main & strong)[rows] * slow.mean(axis=1))
        found[throughout | (highest.max(axis=1) - lowest.min(axis=1) < TURN)] = np.inf
        is_wide = slow & (highest - lowest > min_swings[rows, None])
        left = np.flatnonzero((found == 0) & (is_main[rows] | strong[rows]) & is_wide.any(axis=1))
        found[left] = BRIEF * _swings_widely(unwrapped[left], min_swings[rows][left])
        shares[rows] = found
    return shares


def _share_within_turn(highest: Array, lowest: Array, min_swings: Array, slow: Array, is_main: Array) -> Array:
    """From the extremes of the unwrapped angle in each block."""
    blocks, window = slow.shape[1], min(WINDOW, slow.shape[1])
    ranges = _over_windows(np.maximum, highest, window) - _over_windows(np.minimum, lowest, window)
    kept = (ranges < TURN) & _over_windows(np.logical_and, slow, window)
    shares = np.zeros(len(slow))
    if not len(rows := np.flatnonzero(kept.any(axis=1))):
        return shares
    highest, lowest, ranges, kept = highest[rows], lowest[rows], ranges[rows], kept[rows]
    # A stretch reaches into the block at either end of its windows.
    within = np.zeros((len(rows), blocks + 2), bool)
    for offset in range(window + 2):
        within[:, offset : offset + kept.shape[1]] |= kept
    ends = {"size": SWING_BLOCKS, "origin": (SWING_BLOCKS - 1) // 2, "mode": "nearest"}
    top, bottom = maximum_filter1d(highest, **ends), minimum_filter1d(lowest, **ends)
    rise, fall = (np.max(moves * within[:, 1:-1], axis=1) for moves in (highest - bottom, top - lowest))
    # About a still centre, a window covers little more than each of its halves does.
    half = max(window // 2, 1)
    halves = _over_windows(np.maximum, highest, half) - _over_windows(np.minimum, lowest, half)
    narrower = np.minimum(halves[:, : ranges.shape[1]], halves[:, -ranges.shape[1] :])
    is_still = kept & (ranges < 1.25 * narrower) & (ranges > 2 * MIN_NARROW[0] * TURN / 360)
    passes = (np.minimum(rise, fall) >= min_swings[rows]) | (is_main[rows] & (is_still.sum(axis=1) >= 2))
    shares[rows] = within[:, 1:-1].mean(axis=1) * passes
    return shares


def _swings_widely(unwrapped: Array, min_swings: Array) -> Array:
    rise = (unwrapped - np.minimum.accumulate(unwrapped, axis=1)).max(axis=1)
    fall = (np.maximum.accumulate(unwrapped, axis=1) - unwrapped).max(axis=1)
    passes: Array = np.minimum(rise, fall) >= min_swings
    for n in np.flatnonzero(passes).tolist():
        parts = steady_swings(unwrapped[n] * (360 / TURN), min_swings[n] * (360 / TURN), MIN_SWINGS)
        passes[n] = any(part.stop - part.start > max(MIN_SHARE * unwrapped.shape[1], 20) for part in parts)
    return passes


def _leaves_arc_empty(angles: Array, starts: Array, forward: Array, back: Array) -> Array:
    """Unwrapping loses a wide libration that is sampled coarsely, but that leaves some of 32 sectors empty.

    Gives who does so briefly, for long and throughout. `forward` and `back` count long steps by block.
    """
    visited = np.bitwise_or.reduceat(np.left_shift(np.uint32(1), angles >> 11), starts, axis=1)
    counts = np.diff(starts, append=angles.shape[1])[None]
    passes = []
    for window in (WINDOW + 1, 3 * WINDOW, BLOCKS):
        empty = ~_over_windows(np.bitwise_or, visited, window)
        points = _over_windows(np.add, counts, window)
        # The whole sectors within the narrowest arc that is not empty by chance.
        count = max(int(points.max()), 2)
        for _ in range(int(32 * (1 - (MAX_CHANCE / count) ** (1 / (count - 1))) - 1.5)):
            empty &= (empty << 1) | (empty >> 31)
        ahead, behind = _over_windows(np.add, forward, window), _over_windows(np.add, back, window)
        # A circulation that is in step with the samples leaves sectors empty too, but all its steps go one way.
        coarse = (ahead + behind >= 0.2 * points) & (np.maximum(ahead, behind) < 0.8 * points)
        passes.append(((empty > 0) & coarse).any(axis=1))
    return np.array(passes)


def _over_windows(combine: np.ufunc, blocks: Array, window: int) -> Array:
    """Combine each run of so many blocks."""
    if window >= blocks.shape[1]:
        combined: Array = combine.reduce(blocks, axis=1, keepdims=True)
        return combined
    count = blocks.shape[1] - window + 1
    combined = blocks[:, :count].copy()
    for offset in range(1, window):
        combine(combined, blocks[:, offset : offset + count], out=combined)
    return combined
