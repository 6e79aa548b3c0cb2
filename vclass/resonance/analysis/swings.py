"""The turning points of an unwrapped angle, which show a libration of any length and about a centre that moves."""

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import runs


def turning_points(unwrapped_deg: Array, min_swing_deg: float) -> Array:
    """The rows of the maxima and minima, in turn, from which the angle comes back by at least so much."""
    rises = np.diff(unwrapped_deg) > 0
    rows = np.r_[0, np.flatnonzero(rises[1:] != rises[:-1]) + 1, len(unwrapped_deg) - 1]
    values, found = unwrapped_deg[rows].tolist(), []
    top = bottom = direction = 0
    for n, value in enumerate(values):
        if value > values[top]:
            top = n
        if value < values[bottom]:
            bottom = n
        if direction >= 0 and values[top] - value >= min_swing_deg:
            found.append(top)
            direction, bottom = -1, n
        elif direction <= 0 and value - values[bottom] >= min_swing_deg:
            found.append(bottom)
            direction, top = 1, n
    return rows[[n for n in found if n]]


def steady_swings(unwrapped_deg: Array, min_swing_deg: float, min_swings: int) -> list[slice]:
    """The parts in which the angle swings to and fro, each time by under a turn and by about as much as before."""
    rows = turning_points(unwrapped_deg, min_swing_deg)
    if len(rows) <= min_swings:
        return []
    swings, lengths = np.abs(np.diff(unwrapped_deg[rows])), np.diff(rows)
    alike = (np.maximum(swings[1:], swings[:-1]) < np.minimum(360, 2.5 * np.minimum(swings[1:], swings[:-1]))) & (
        np.maximum(lengths[1:], lengths[:-1]) <= 4 * np.minimum(lengths[1:], lengths[:-1])
    )
    return [around(rows[first : stop + 2], len(unwrapped_deg)) for first, stop in runs(alike, min_swings - 1)]


def around(turning_rows: Array, count: int) -> slice:
    """From half a swing before the first turning point to half a swing after the last, or to an end that is near."""
    swing = (turning_rows[-1] - turning_rows[0]) / (len(turning_rows) - 1)
    first, last = turning_rows[0] - swing / 2, turning_rows[-1] + swing / 2
    return slice(round(first) if first > 1.5 * swing else 0, round(last) + 1 if last < count - 1.5 * swing else count)
