"""Which resonance a body is in."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.libration import Libration, find_libration
from vclass.resonance.analysis.search.candidates import (
    Resonance,
    arguments_of,
    nearby_resonances,
    nearest_simple_resonance,
)
from vclass.resonance.analysis.search.confirmation import can_confirm, confirmed, is_strong, min_passing_amplitude_deg
from vclass.resonance.analysis.search.screening import max_shares
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.orbit import Orbit


@dataclass(frozen=True, eq=False)
class Candidate:
    argument: Argument
    libration: Libration


def judge_argument(orbit: Orbit, argument: Argument) -> Candidate:
    """A mean-motion argument librates only where a(t) confirms it."""
    angle_deg = argument.angle_deg(orbit.longitude_deg)
    if not (argument.is_mean_motion and "a" in orbit.elements and orbit.axes_au.keys() >= argument.mean_motions.keys()):
        return Candidate(argument, find_libration(orbit.time_yr, angle_deg))
    resonance = Resonance.of(argument)
    found = find_libration(
        orbit.time_yr, angle_deg, orbit.elements["a"], argument.own, min_passing_amplitude_deg(resonance)
    )
    return Candidate(argument, confirmed(found, orbit, resonance))


def candidate_arguments(orbit: Orbit) -> list[tuple[Resonance, Argument, bool]]:
    """Every argument that the search tries, the simplest first, and whether it is the main one of its resonance."""
    retrograde = "inc" in orbit.elements and bool(orbit.elements["inc"].mean() > 90)
    return [
        (resonance, argument, n == 0)
        for resonance in nearby_resonances(orbit) or [nearest_simple_resonance(orbit)]
        for n, argument in enumerate(arguments_of(resonance, retrograde))
        if orbit.has(argument)
    ]


def screened(orbit: Orbit, tried: list[tuple[Resonance, Argument, bool]]) -> Array:
    """The largest share of the time in which each of these may librate. At 0 it is not worth judging."""
    swings = {
        resonance: 1.8 * min_passing_amplitude_deg(resonance) if can_confirm(orbit, resonance) else np.inf
        for resonance in {resonance for resonance, _, _ in tried}
    }
    resonances, arguments, _ = zip(*tried, strict=True)
    return max_shares(orbit, arguments, [swings[entry] for entry in resonances], list(map(is_strong, resonances)))


def best_candidate(orbit: Orbit) -> Candidate:
    """The simplest argument that librates throughout, or else the one that librates longest.

    If none does, it is the main argument of the simplest resonance nearby.
    """
    tried = candidate_arguments(orbit)
    first = None
    best, best_score = None, 0.0
    for (resonance, argument, is_main), max_share in zip(tried, screened(orbit, tried).tolist(), strict=True):
        if max_share * _weight(resonance, is_main) <= best_score:
            continue
        candidate = judge_argument(orbit, argument)
        if candidate.libration.regime == "libration":
            return candidate
        if argument is tried[0][1]:
            first = candidate
        score = _score(candidate.libration, resonance, is_main)
        if score > best_score:
            best, best_score = candidate, score
    if best:
        return best
    resonance, argument, _ = tried[0]
    candidate = first or judge_argument(orbit, argument)
    if candidate.libration.skip_reason == "span_too_short" and not is_strong(resonance):
        return judge_argument(orbit, arguments_of(nearest_simple_resonance(orbit), False)[0])
    return candidate


def _score(found: Libration, resonance: Resonance, is_main: bool) -> float:
    """An argument that may librate throughout outranks those that switch: to call the body switching could be wrong."""
    in_doubt = found.skip_reason == "a_does_not_follow" or (found.skip_reason and is_main and is_strong(resonance))
    return (1.5 if in_doubt else found.fraction) * _weight(resonance, is_main)


def _weight(resonance: Resonance, is_main: bool) -> float:
    return (1.0 if is_main else 0.7) / (10 + resonance.complexity)


def ranked_candidates(orbit: Orbit, count: int) -> list[Candidate]:
    """The best candidate, then those that librate longest, then its sisters and the simplest resonances nearby."""
    best = best_candidate(orbit)
    tried = [entry for entry in candidate_arguments(orbit) if entry[1] != best.argument]
    if not tried:
        return [best]
    passed = screened(orbit, tried)
    ranked = []
    for n, ((resonance, argument, is_main), passes) in enumerate(zip(tried, passed, strict=True)):
        is_sister = resonance == Resonance.of(best.argument) and n < count
        if passes or is_main or is_sister:
            candidate = judge_argument(orbit, argument)
            found = candidate.libration
            rank = (found.regime != "libration", -_score(found, resonance, is_main), not (is_main or is_sister), n)
            ranked.append((rank, candidate))
    return [best, *(candidate for _, candidate in sorted(ranked, key=lambda pair: pair[0]))][:count]
