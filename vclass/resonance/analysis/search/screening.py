"""A quick test of many arguments at once, which passes every one that may librate."""

from collections.abc import Sequence

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.coverage import MAX_CHANCE
from vclass.resonance.analysis.sampling import observed_time
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.orbit import Orbit

TURN = 2**16
"""Angles are 16-bit integers here, which wrap by themselves."""
BLOCKS = 50
WINDOW = 4
"""The shortest stretch that counts holds this many blocks whole."""
SWING_BLOCKS = 16
"""Half a cycle of the slowest libration that counts fits into about this many."""
MAX_CELLS = 200_000
"""Arguments are taken in batches of about this many values, which fit in the processor's cache."""


def max_shares(
    orbit: Orbit, arguments: Sequence[Argument], min_swing_deg: Sequence[float], strong: Sequence[bool]
) -> Array:
    """For each argument, the largest share of the time in which it may librate; infinity if it may do so throughout.

    It must stay within a turn, or off a part of the circle, for long enough. If that is for only part of the span, it
    must both rise and fall by `min_swing_deg` there, and unless its resonance is `strong`, be sampled well or last.
    """
    terms = list(dict.fromkeys(term for argument in arguments for term in argument.terms))
    factors = np.array([[argument.terms.get(term, 0) for term in terms] for argument in arguments], np.float32)
    longitudes = np.array([orbit.longitude_deg(*term) for term in terms], np.float32) * np.float32(TURN / 360)
    starts = np.unique(np.searchsorted(observed_time(orbit.time_yr), np.arange(BLOCKS) / BLOCKS))
    min_swings, shares = np.array(min_swing_deg) * (TURN / 360), np.zeros(len(arguments))
    batch = max(MAX_CELLS // len(orbit.time_yr), 1)
    for rows in (slice(n, n + batch) for n in range(0, len(arguments), batch)):
        angles = (factors[rows] @ longitudes).astype(np.int32).astype(np.uint16)
        steps = np.zeros(angles.shape, np.int16)
        steps[:, 1:] = (angles[:, 1:] - angles[:, :-1]).view(np.int16)
        long_steps = [
            np.add.reduceat(long, starts, axis=1, dtype=np.int32) for long in (steps > TURN // 4, steps < -TURN // 4)
        ]
        is_strong = np.array(strong[rows])
        followed = is_strong[:, None] | (4 * sum(long_steps) < np.diff(starts, append=angles.shape[1]))
        briefly, for_long, throughout = _leaves_arc_empty(angles, starts, *long_steps)
        in_part = (briefly & is_strong) | (for_long & np.isfinite(min_swings[rows]))
        by_order = _share_within_turn(steps, starts, min_swings[rows], followed)
        shares[rows] = np.where(throughout, np.inf, np.maximum(by_order, in_part))
    return shares


def _share_within_turn(steps: Array, starts: Array, min_swings: Array, followed: Array) -> Array:
    whole = np.int64 if steps.shape[1] > 60_000 else np.int32
    unwrapped = np.cumsum(steps, axis=1, dtype=whole)
    highest, lowest = np.maximum.reduceat(unwrapped, starts, axis=1), np.minimum.reduceat(unwrapped, starts, axis=1)
    window = min(WINDOW, len(starts))
    kept = _over_windows(np.maximum, highest, window) - _over_windows(np.minimum, lowest, window) < TURN
    kept &= _over_windows(np.logical_and, followed, window)
    # A stretch reaches into the block at either end of its windows.
    within = np.zeros((len(steps), len(starts) + 2), bool)
    for offset in range(window + 2):
        within[:, offset : offset + kept.shape[1]] |= kept
    top, bottom = highest.copy(), lowest.copy()
    for offset in range(1, min(SWING_BLOCKS, len(starts))):
        np.maximum(top[:, offset:], highest[:, :-offset], out=top[:, offset:])
        np.minimum(bottom[:, offset:], lowest[:, :-offset], out=bottom[:, offset:])
    rise, fall = (np.max(moves * within[:, 1:-1], axis=1) for moves in (highest - bottom, top - lowest))
    shares = within[:, 1:-1].mean(axis=1) * (np.minimum(rise, fall) >= min_swings)
    return np.where(highest.max(axis=1) - lowest.min(axis=1) < TURN, np.inf, shares)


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
