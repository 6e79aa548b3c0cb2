"""Which mean-motion resonances a body is in, and which of them stands for it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.resonance.analysis.judgement import Finding, judge_argument
from vclass.resonance.analysis.mean_motion import excitation, min_swing_deg
from vclass.resonance.analysis.oscillation import MIN_AXIS_SNR
from vclass.resonance.analysis.sampling import middle_of
from vclass.resonance.analysis.search.candidates import arguments_of, nearby_resonances, nearest_simple_resonance, rank
from vclass.resonance.analysis.search.screening import BRIEF, max_shares
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.resonance import Resonance
from vclass.resonance.orbit import Orbit

SISTER_WEIGHT = 0.7
"""A sub-argument must librate for longer than the main one, by the inverse of this, to stand for its resonance."""
IN_DOUBT = 1.5
"""The share that an argument counts with if it may librate throughout. To call the body switching could be wrong."""


class Candidate(NamedTuple):
    resonance: Resonance
    argument: Argument
    is_main: bool


@dataclass(frozen=True, eq=False)
class Search:
    best: Finding
    librating: list[Finding]
    """The best argument of each resonance that has a stretch, the best first."""
    tried: int


def candidate_arguments(orbit: Orbit) -> list[Candidate]:
    """Every mean-motion argument that the search tries, the simplest first."""
    retrograde = "inc" in orbit.elements and bool(orbit.elements["inc"].mean() > 90)
    return [
        Candidate(resonance, argument, n == 0)
        for resonance in nearby_resonances(orbit) or [nearest_simple_resonance(orbit)]
        for n, argument in enumerate(arguments_of(resonance, retrograde))
        if orbit.has(argument)
    ]


def screened(orbit: Orbit, tried: list[Candidate]) -> Array:
    """The largest share of the time in which each of these may librate. At 0 it is not worth judging."""
    excited, least_au = excitation(orbit.elements.get("e"), orbit.elements.get("inc")), _least_swing_au(orbit)

    def swing_deg(resonance: Resonance) -> float:
        """Infinite if the resonance is too narrow for a libration in it to show in a(t)."""
        a_au = resonance.main_argument.nominal_a_au(orbit.axes_au) or orbit.median_a_au
        shows = resonance.is_strong or resonance.max_swing_au(a_au, excited, orbit.axes_au) > least_au
        return min_swing_deg(resonance) if shows else np.inf

    resonances, arguments, _ = zip(*tried, strict=True)
    swings = {resonance: swing_deg(resonance) for resonance in set(resonances)}
    strong = np.array([resonance.is_strong for resonance in resonances])
    return max_shares(orbit, arguments, np.array([swings[resonance] for resonance in resonances]), strong)


def _least_swing_au(orbit: Orbit) -> float:
    """The least that stands out in the spectrum of a(t). Its steps are clipped, so that encounters do not count."""
    steps = np.diff(orbit.elements["a"].astype(float))
    reach = 4 * np.partition(np.abs(steps), len(steps) // 3)[len(steps) // 3] or np.inf
    heights = np.abs(np.fft.rfft(np.clip(steps, -2 * reach, 2 * reach))) * 2 / len(steps)
    return MIN_AXIS_SNR * middle_of(heights) / np.sqrt(2)  # what differencing multiplies the middle frequency by


@cached_per_item
def search(orbit: Orbit) -> Search:
    """The best is the simplest argument that librates throughout, or else the one that librates longest.

    If none does for long, it is the main argument of the simplest resonance nearby.
    """
    tried = candidate_arguments(orbit)
    marked = [judge_argument(orbit, argument) for argument in marked_arguments(orbit) if argument.is_mean_motion]
    leaders = {Resonance.of(finding.argument): (finding, 1.0) for finding in marked if finding.argument}
    settled, held_by, first = set(leaders), set[tuple[str, ...]](), None
    for (resonance, argument, is_main), max_share in zip(tried, screened(orbit, tried).tolist(), strict=True):
        weight, planets = 1.0 if is_main else SISTER_WEIGHT, tuple(name for name, _ in resonance.planets)
        if not max_share or resonance in settled or planets in held_by:
            continue
        so_far = _share(*leaders[resonance], resonance) if resonance in leaders else 0
        if max_share * weight <= so_far:
            continue
        finding = judge_argument(orbit, argument)
        first = finding if argument is tried[0].argument else first
        if finding.libration.regime == "libration":
            held_by.add(planets)
        if planets in held_by or _share(finding, weight, resonance) > so_far:
            leaders[resonance] = finding, weight

    def standing(resonance: Resonance) -> tuple[bool, bool, float]:
        finding, weight = leaders[resonance]
        regime, cost = finding.libration.regime, 10 + rank(orbit, resonance)
        share = 1.0 if regime == "libration" else _share(finding, weight, resonance)
        return regime != "libration", regime == "circulation", -share / cost

    ranked = [leaders[resonance][0] for resonance in sorted(leaders, key=standing)]
    counted = next((finding for finding in ranked if finding.libration.regime != "circulation"), None)
    best = counted or next(iter(marked), None) or _nearest(orbit, tried[0], first)
    return Search(best, [finding for finding in ranked if finding.libration.stretches], len(tried))


def marked_arguments(orbit: Orbit) -> list[Argument]:
    return [orbit.resolve(name) for name in orbit.marks or ()]


def _nearest(orbit: Orbit, simplest: Candidate, judged: Finding | None) -> Finding:
    finding = judged or judge_argument(orbit, simplest.argument)
    if finding.libration.skip_reason == "span_too_short" and not simplest.resonance.is_strong:
        return judge_argument(orbit, nearest_simple_resonance(orbit).main_argument)
    return finding


def _share(finding: Finding, weight: float, resonance: Resonance) -> float:
    """Short stretches count for less than any long one."""
    found = finding.libration
    if found.skip_reason == "a_does_not_follow" or (found.skip_reason and weight == 1 and resonance.is_strong):
        return weight * IN_DOUBT
    return weight * found.fraction * (BRIEF if found.regime == "circulation" else 1)


def further_candidates(orbit: Orbit, shown: Argument | None) -> list[Argument]:
    """The sisters of the argument that is shown, and the main arguments of the other resonances, the simplest first."""
    own = Resonance.of(shown) if shown and shown.is_mean_motion else None
    tried = [entry for entry in candidate_arguments(orbit) if entry.is_main or entry.resonance == own]
    return [entry.argument for entry in sorted(tried, key=lambda entry: entry.resonance != own)]
