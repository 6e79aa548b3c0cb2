"""Where a mean-motion argument is held by its resonance.

Among many arguments, some happen to drift slowly. Any wobble of a(t) that another term forces then makes them turn
back, and a(t) even follows them. What gives them away is a narrow swing, a sliding centre, or an a(t) that moves
further than so weak a resonance could hold it.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.islands import ISLANDS, has_islands, island_phases, libration_kind
from vclass.resonance.analysis.libration import Libration, find_libration, is_credible
from vclass.resonance.analysis.oscillation import Axis
from vclass.resonance.analysis.swings import steady_swings
from vclass.resonance.analysis.track import Stretch, Track
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.resonance import Resonance

MIN_LIBRATION_CYCLES = 1.5
MIN_PASSING = (30.0, 1.25)
MIN_WEAK_PASSING = (60.0, 2.75)
"""The amplitude and cycles of a libration that begins or ends. It crosses the separatrix, and so swings widely."""
MIN_NARROW = (8.0, 10.0)
"""Those of one that does not, since its centre moves away instead, or an encounter ends it."""
MIN_DRIFTING = (30.0, 6.0)
MAX_DRIFTING_ORDER = 5
"""Up to this order, a weak resonance may also hold a body about a drifting centre, if it swings at least so."""
MAX_WANDER_DEG = 60.0
"""Of the centre of a narrow libration in a weak resonance, if that is all that a(t) does; less in proportion."""
KEPLER_SWING_FACTOR = 1.4
"""Where only turning points show a libration, a(t) must swing as Kepler's third law says, to within this factor."""
MIN_SHARE = 0.03
MIN_SWINGS = 5
"""A stretch that is too short to make a body `switching` needs this share of the time, and so many half cycles."""


def excitation(e: Array | None, inc_deg: Array | None) -> float:
    """How far from a flat circle an orbit gets."""
    if e is None:
        return 1.0
    return float(np.hypot(e.max(), 0.2 if inc_deg is None else np.sin(np.radians(inc_deg.max()) / 2))) + 0.05


def has_short_stretches(argument: Argument, resonance: Resonance) -> bool:
    """Whether the search looks for any. Among the many sisters of a weak resonance, some would match by chance."""
    return argument.is_main or resonance.is_strong


def _passing(resonance: Resonance) -> tuple[float, float]:
    return MIN_PASSING if resonance.is_strong else MIN_WEAK_PASSING


def min_swing_deg(resonance: Resonance) -> float:
    """The least that the angle moves between two turning points of a passing libration."""
    return 1.8 * _passing(resonance)[0]


def judge_mean_motion(series: AngleSeries, argument: Argument, axes_au: Mapping[str, float], named: bool) -> Libration:
    """The series must have a(t). Long stretches of an argument that was `named` need not be confirmed by it."""
    assert series.a_au is not None
    resonance, limit_au = Resonance.of(argument), np.inf
    is_bounded = resonance.order > 2 or not resonance.is_strong or len(resonance.planets) > 1
    if is_bounded and series.nominal_a_au and axes_au.keys() >= argument.mean_motions.keys():
        limit_au = resonance.max_swing_au(series.nominal_a_au, excitation(series.e, series.inc_deg), axes_au)
    axis = Axis(series.a_au, argument.own, limit_au)
    least_deg = 0 if named else MIN_NARROW[0] if argument.is_main else _passing(resonance)[0]
    found = find_libration(series.time_yr, series.angle_deg, axis, False, series.filter_yr, least_deg)
    if not named:
        found = _confirmed(found, argument)
    if found.regime in ("circulation", "switching") and (named or has_short_stretches(argument, resonance)):
        found = found.adding(_further_stretches(found, argument, resonance))
    return _in_phases(found, argument) if found.regime and has_islands(argument) else found


def _confirmed(found: Libration, argument: Argument) -> Libration:
    whole = found.regime == "libration"
    kept = [stretch for stretch in found.stretches if _is_held(found.track, stretch, argument, whole)]
    if whole and not kept:
        stretch = found.stretches[0]
        if Resonance.of(argument).is_strong or not (stretch.oscillation.axis_swing_au or stretch.drifts):
            too_short = stretch.oscillation.cycles < MIN_LIBRATION_CYCLES
            return found.undecided("span_too_short" if too_short else "a_does_not_follow")
    return found.keeping(kept)


def _is_held(track: Track, stretch: Stretch, argument: Argument, whole: bool = False) -> bool:
    swing, resonance = stretch.oscillation, Resonance.of(argument)
    if not swing.axis_swing_au or stretch.drift_deg > max(swing.cycles * swing.amplitude_deg, 360):
        return False
    # The centre of a strong resonance may drift, where a sister argument holds the body.
    is_steady = resonance.is_strong or not stretch.drifts
    if whole and is_steady:
        return swing.cycles >= MIN_LIBRATION_CYCLES
    # A pendulum that swings by less than half a turn uses only this share of its width.
    used = np.sin(np.radians(np.clip(swing.amplitude_deg, 45, 180)) / 2)
    if not resonance.is_strong and track.axis and swing.axis_swing_au > used * track.axis.max_swing_au:
        return False
    is_still = resonance.is_strong or (is_steady and stretch.wander_deg < swing.axis_share * MAX_WANDER_DEG)
    limits = {
        _passing(resonance): is_steady,
        MIN_NARROW: argument.is_main and is_still,
        MIN_DRIFTING: argument.is_main and len(resonance.planets) == 1 and resonance.order <= MAX_DRIFTING_ORDER,
    }
    return any(
        holds and swing.amplitude_deg >= deg and swing.cycles >= cycles for (deg, cycles), holds in limits.items()
    )


def _further_stretches(found: Libration, argument: Argument, resonance: Resonance) -> list[Stretch]:
    """Those that only their turning points show: short ones, and narrow ones about a drifting centre."""
    track, taken = found.track, [stretch.extent for stretch in found.stretches]
    narrow = [1.8 * MIN_NARROW[0]] if resonance.is_strong and argument.is_main else []
    further = []
    for swing_deg in (min_swing_deg(resonance), *narrow):
        for part in steady_swings(track.low_passed_deg, swing_deg, MIN_SWINGS):
            for rows in _outside(part, taken):
                if not _is_long_enough(track, rows):
                    continue
                stretch = track.measure(rows)
                if 1 / KEPLER_SWING_FACTOR < stretch.oscillation.excess < KEPLER_SWING_FACTOR and _is_held(
                    track, stretch, argument
                ):
                    further.append(stretch)
                    taken.append(rows)
    return further


def _is_long_enough(track: Track, rows: slice) -> bool:
    return track.clock[rows.stop - 1] - track.clock[rows.start] >= MIN_SHARE and is_credible(track.unwrapped_deg[rows])


def _outside(part: slice, others: list[slice]) -> list[slice]:
    """What the others leave of a part."""
    left, start = [], part.start
    for other in sorted(others, key=lambda other: other.start):
        left.append(slice(start, min(other.start, part.stop)))
        start = max(start, other.stop)
    return [rows for rows in (*left, slice(start, part.stop)) if rows.stop - rows.start > 2]


def _in_phases(found: Libration, argument: Argument) -> Libration:
    """With the stays in one island, such as L4, as stretches of their own."""
    if found.regime == "libration" and libration_kind(argument, found.stretches[0]) in ISLANDS:
        return found
    track = found.track
    phases = [phase for phase in island_phases(argument, track) if phase.oscillation.axis_swing_au]
    phases = [phase for phase in phases if _is_long_enough(track, phase.rows)]
    if not phases:
        return found
    taken = [phase.rows for phase in phases]
    left = (track.measure(rows) for stretch in found.stretches for rows in _outside(stretch.extent, taken))
    kept = [stretch for stretch in left if _is_long_enough(track, stretch.rows) and stretch.oscillation.cycles >= 1]
    found = replace(found, stretches=[]).adding(phases + kept)
    if found.regime != "libration":
        return found
    starts = [0, *(stretch.rows.start for stretch in found.stretches[1:]), len(track.clock)]
    tiled = [track.measure(stretch.rows, slice(*starts[n : n + 2])) for n, stretch in enumerate(found.stretches)]
    return replace(found, stretches=tiled)
