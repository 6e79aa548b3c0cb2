"""All that the analysis says of a series or an orbit."""

from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.resonance.analysis.islands import libration_kind
from vclass.resonance.analysis.libration import Libration, Stretch, find_libration
from vclass.resonance.analysis.search.ranking import Candidate, best_candidate, judge_argument, ranked_candidates
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.argument import PRESETS, Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import PLANETS
from vclass.resonance.orbit import Orbit

MAX_OFFSET = 0.05
"""How far from a resonance, as a share of a, a body can be and still librate in it."""
MAX_EXCESS = 1.8


@dataclass(frozen=True, eq=False)
class Finding:
    series: AngleSeries
    """For an orbit, that of its argument."""
    argument: Argument | None
    libration: Libration

    @property
    def is_far(self) -> bool:
        return is_far_from(self.series.nominal_a_au, self.series.a_au)

    def kind_of(self, stretch: Stretch | None) -> str:
        return libration_kind(self.argument, stretch) if self.argument and stretch else ""


def is_far_from(nominal_a_au: float | None, a_au: Array | None) -> bool:
    """Whether a(t) keeps away from a resonance for all but a twentieth of the samples."""
    if nominal_a_au is None or a_au is None:
        return False
    low, high = np.percentile(a_au, [5, 95])
    return not low * (1 - MAX_OFFSET) < nominal_a_au < high * (1 + MAX_OFFSET)


@cached_per_item
def examine(data: AngleSeries | Orbit) -> Finding:
    return _of_orbit(data) if isinstance(data, Orbit) else _of_series(data)


def finding_of(orbit: Orbit, candidate: Candidate) -> Finding:
    argument, elements = candidate.argument, orbit.elements
    series = AngleSeries(
        orbit.time_yr,
        argument.angle_deg(orbit.longitude_deg).astype(np.float32),
        argument.name,
        elements.get("a"),
        elements.get("e"),
        elements.get("inc"),
        argument.nominal_a_au(orbit.axes_au),
    )
    return _checked(Finding(series, argument, candidate.libration))


def other_findings(orbit: Orbit, count: int) -> list[Finding]:
    """The arguments that an orbit might be judged by instead of its present one, the most promising first."""
    if orbit.default_argument:
        secular = (Argument(terms) for terms in PRESETS.values())
        candidates = [
            judge_argument(orbit, entry) for entry in secular if not entry.is_mean_motion and orbit.has(entry)
        ]
    else:
        candidates = ranked_candidates(orbit, count + 1)
    others = [candidate for candidate in candidates if candidate.argument != examine(orbit).argument]
    return [finding_of(orbit, candidate) for candidate in others[:count]]


def _of_orbit(orbit: Orbit) -> Finding:
    if wanted := orbit.argument or orbit.default_argument:
        return finding_of(orbit, judge_argument(orbit, orbit.resolve(wanted)))
    return finding_of(orbit, best_candidate(orbit))


def _of_series(series: AngleSeries) -> Finding:
    parsed = parse_argument(series.argument) if series.argument else None
    argument = parsed if isinstance(parsed, Argument) else None
    if argument and argument.is_mean_motion and series.a_au is not None:
        found = find_libration(series.time_yr, series.angle_deg, series.a_au, argument.own)
    else:
        found = find_libration(series.time_yr, series.angle_deg)
    # A copy, since the cache must not keep its own key alive.
    return _checked(Finding(replace(series), argument, found))


def _checked(finding: Finding) -> Finding:
    """Without what a(t) shows to be an alias."""
    found = finding.libration
    if finding.is_far:
        found = replace(found, regime="circulation", stretches=[], turn_yr=None, skip_reason="")
    elif finding.argument and set(finding.argument.planets) <= set(PLANETS):
        stretches = [replace(s, period_yr=None) if s.oscillation.excess > MAX_EXCESS else s for s in found.stretches]
        found = replace(found, stretches=stretches)
    return replace(finding, libration=found)
