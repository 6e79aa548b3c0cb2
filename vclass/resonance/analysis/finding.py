"""All that the analysis says of a series or an orbit: its argument's finding, and its history."""

from dataclasses import replace

from vclass.core.items import cached_per_item
from vclass.resonance.analysis.judgement import Finding, judge_argument, judge_series, marked
from vclass.resonance.analysis.search.candidates import planets_between
from vclass.resonance.analysis.search.ranking import further_candidates, marked_arguments, search
from vclass.resonance.analysis.search.secular import SECULAR_ARGUMENTS, secular_findings
from vclass.resonance.analysis.track import Stretch
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.resonance import Resonance
from vclass.resonance.orbit import Orbit

REGIME_OF_CLASS = {name: name for name in ("circulation", "switching", "libration")}
REGIME_OF_CLASS |= dict.fromkeys(("aligned", "antialigned"), "libration")


@cached_per_item
def examine(data: AngleSeries | Orbit) -> Finding:
    if isinstance(data, AngleSeries):
        return judge_series(replace(data))  # a copy, since the cache must not keep its own key alive
    if wanted := data.argument or data.default_argument:
        return judge_argument(data, data.resolve(wanted), data.filter_yr)
    best = search(data).best  # the search itself goes without the user's filter
    return best if data.filter_yr is None or not best.argument else judge_argument(data, best.argument, data.filter_yr)


def as_classed(data: AngleSeries | Orbit, name: str) -> Finding:
    """The finding for an item with this label, which the analysis may not bear out.

    If nothing shows where a `switching` angle librates, it has no regime. The user's marks always stand.
    """
    finding = examine(data)
    found, regime = finding.libration, REGIME_OF_CLASS.get(name)
    if regime in (None, found.regime) or finding.is_marked:
        return finding
    if regime != "switching":
        return replace(finding, libration=marked(found, [found.track.ends_yr] if regime == "libration" else []))
    if found.regime == "circulation" and found.stretches:
        return replace(finding, libration=replace(found, regime=regime))
    return replace(finding, libration=found.undecided("stretches_not_marked"))


def history(data: AngleSeries | Orbit, name: str = "") -> list[tuple[Finding, Stretch]]:
    """Every stretch in every resonance, in order of time, for an item with the label `name`."""
    own = as_classed(data, name)
    kept = [(own, stretch) for stretch in own.libration.stretches]
    if isinstance(data, Orbit):
        is_overruled = own.libration.regime == "circulation" != examine(data).libration.regime
        for other in _librating(data):
            if _resonance_of(other) == _resonance_of(own) or (is_overruled and other.series.nominal_a_au):
                continue
            kept += [
                (other, stretch)
                for stretch in other.libration.stretches
                if other.is_marked or not any(_excludes(data, *earlier, other, stretch) for earlier in kept)
            ]
    return sorted(kept, key=lambda pair: pair[1].start_yr)


@cached_per_item
def _librating(orbit: Orbit) -> list[Finding]:
    by_user = [judge_argument(orbit, argument) for argument in marked_arguments(orbit) if not argument.is_mean_motion]
    return [*(search(orbit).librating if orbit.is_searchable else ()), *by_user, *secular_findings(orbit)]


def _resonance_of(finding: Finding) -> Resonance | str:
    argument = finding.argument
    return Resonance.of(argument) if argument and argument.is_mean_motion else finding.series.argument


def _excludes(orbit: Orbit, first: Finding, taken: Stretch, second: Finding, stretch: Stretch) -> bool:
    """A body is in one mean-motion resonance at a time, but for those with each of its neighbours in a chain."""
    one, other = _resonance_of(first), _resonance_of(second)
    if isinstance(one, str) or isinstance(other, str):
        return False
    if stretch.overlap_yr(taken) < 0.5 * (stretch.end_yr - stretch.start_yr):
        return False
    return (
        not orbit.is_exoplanet
        or dict(one.planets).keys() == dict(other.planets).keys()
        or planets_between(orbit, other) > 0
    )


def other_findings(orbit: Orbit, count: int) -> list[Finding]:
    """The arguments that an orbit might be judged by instead of its present one, those that librate first."""
    shown = examine(orbit).argument
    findings = {finding.series.argument: finding for finding, _ in history(orbit) if finding.argument != shown}
    secular = [argument for argument in SECULAR_ARGUMENTS if orbit.has(argument)]
    automatic = [] if orbit.default_argument else [search(orbit).best.argument]
    for argument in secular if orbit.default_argument else [*automatic, *further_candidates(orbit, shown)]:
        if argument and argument != shown and argument.name not in findings and len(findings) < count:
            findings[argument.name] = judge_argument(orbit, argument)
    return list(findings.values())[:count]
