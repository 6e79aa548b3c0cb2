"""Visits, the unbroken runs of a light curve, and campaigns, the visits between which cycles can be counted."""

from itertools import pairwise

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median

NIGHTS_APART_S = 15 * DAY_S
MAX_CAMPAIGN_S = 500 * DAY_S
CADENCE_BLOCK = 64


def find_visit_starts(time_s: Array) -> Array:
    """Index of each visit's first point. A gap parts visits if it outlasts the data on either side.

    So a TESS sector with its mid-way gap is one visit, and GALEX eclipses or nights are several.
    """
    steps = np.diff(time_s)
    starts = np.append(0, 1 + np.flatnonzero(steps > max(30 * float(median(steps[steps > 0])), 600)))
    while len(starts) > 1:
        durations = time_s[np.append(starts[1:], len(time_s)) - 1] - time_s[starts]
        parts = steps[starts[1:] - 1] > np.maximum(durations[:-1], durations[1:])
        if parts.all():
            break
        starts = starts[np.append(True, parts)]
    return starts


def time_without_gaps(curve: LightCurve) -> Array:
    """Seconds along the curve, with each gap between visits shrunk to a sliver."""
    starts, time_s = curve.visit_starts, curve.time_s
    gaps = time_s[starts[1:]] - time_s[starts[1:] - 1]
    sliver = 0.1 * (time_s[-1] - time_s[0] - gaps.sum()) / (len(starts) + 2)
    removed = np.zeros(len(time_s))
    removed[starts[1:]] = gaps - max(sliver, curve.cadence_s)
    folded: Array = time_s - time_s[0] - np.cumsum(removed)
    return folded


def undated_offset_s(span_s: Array) -> Array:
    """Where a curve without a date is put, after the start of the one before it. `undated_starts_s` knows this step."""
    offset: Array = 3 * span_s + DAY_S
    return offset


def undated_starts_s(curve: LightCurve) -> Array:
    """The times at which curves begin that were joined without dates, so that the gap before each is arbitrary."""
    if curve.undated_s is not None:
        return curve.undated_s
    firsts = curve.time_s[curve.visit_starts]
    lasts = curve.time_s[curve.visit_starts[1:] - 1] if curve.start_jd is None else ()
    made = [
        firsts[n + 1]
        for n, last in enumerate(lasts)
        if np.abs(firsts[: n + 1] + undated_offset_s(last - firsts[: n + 1]) - firsts[n + 1]).min() < 1e-4
    ]
    return np.array(made, float)


def are_dated(curve: LightCurve, firsts_s: Array, lasts_s: Array) -> Array:
    """For each gap between visits that begin and end at these times, whether its length is known."""
    undated = undated_starts_s(curve)
    known: Array = np.searchsorted(undated, lasts_s[:-1], "right") == np.searchsorted(undated, firsts_s[1:], "right")
    return known


def find_campaigns(curve: LightCurve, firsts_s: Array, lasts_s: Array) -> Array:
    """For visits that begin and end at these times, the number of each one's campaign.

    Cycles can be counted across a gap of up to three times the data beside it. Nights that are up to 15 days and 50
    times their length apart are linked too, as observers do: the count is then known but for a few aliases.
    """
    gaps = firsts_s[1:] - lasts_s[:-1]
    spans = lasts_s - firsts_s
    dated = are_dated(curve, firsts_s, lasts_s)
    linked = dated & (gaps <= np.minimum(50 * np.maximum(spans[:-1], spans[1:]), NIGHTS_APART_S))
    starts = np.flatnonzero(np.r_[True, ~linked])
    observed = np.add.reduceat(spans, starts)
    linked[starts[1:] - 1] = (dated & (gaps < MAX_CAMPAIGN_S))[starts[1:] - 1] & (
        gaps[starts[1:] - 1] <= 3 * np.maximum(observed[:-1], observed[1:])
    )
    campaigns, began = np.zeros(len(spans), int), firsts_s[0]
    for n, link in enumerate(linked, 1):
        continues = link and lasts_s[n] - began <= MAX_CAMPAIGN_S
        campaigns[n] = campaigns[n - 1] + (not continues)
        began = began if continues else firsts_s[n]
    return campaigns


def is_even(curve: LightCurve) -> bool:
    """Whether most steps are like the one before, so that frequencies above Nyquist have sharp mirrors."""
    steps = np.diff(curve.time_s)
    return len(steps) > 1 and bool(np.mean(np.isclose(steps[1:], steps[:-1], rtol=0.1)) > 0.5)


def cadence_of(time_s: Array) -> float:
    steps = np.diff(time_s)
    steps = np.sort(steps[steps > 0][:: 1 + len(steps) // 2000])
    return float(steps[len(steps) // 2]) if len(steps) else np.inf


def split_by_cadence(time_s: Array, visit: slice) -> list[slice]:
    """A visit in parts that each have one cadence, as where a file holds sectors of 20 s and of 2 min."""
    steps = np.diff(time_s[visit])
    blocks = len(steps) // CADENCE_BLOCK
    if blocks < 4:
        return [visit]
    sample = steps[: blocks * CADENCE_BLOCK].reshape(blocks, -1)[:, ::4]
    usual = np.maximum(np.sort(sample, axis=1)[:, sample.shape[1] // 4], 1e-9)
    changes = np.flatnonzero(np.abs(np.diff(np.log(usual))) > np.log(1.4))
    edges = [0]
    # Ever-changing steps are uneven sampling, which has no sharp Nyquist frequency.
    for block in changes if len(changes) <= 20 else ():
        before, after = usual[block], usual[block + 1]
        around = steps[block * CADENCE_BLOCK : (block + 2) * CADENCE_BLOCK]
        votes = np.isclose(around, before, rtol=0.1).astype(int) - np.isclose(around, after, rtol=0.1)
        edge = int(block * CADENCE_BLOCK + np.argmax(np.cumsum(votes)) + 2)
        if min(edge - edges[-1], len(steps) - edge) >= 2 * CADENCE_BLOCK:
            edges.append(edge)
    parts = [slice(visit.start + low, visit.start + high) for low, high in pairwise([*edges, len(steps) + 1])]
    cadences = [cadence_of(time_s[part]) for part in parts]
    return parts if max(cadences) > 1.4 * min(cadences) else [visit]
