"""One argument of a body, judged by the method that suits it, and as the user has corrected it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.filtering import FORCED_PERIOD_YR
from vclass.resonance.analysis.islands import libration_kind
from vclass.resonance.analysis.libration import Libration, find_libration
from vclass.resonance.analysis.mean_motion import judge_mean_motion
from vclass.resonance.analysis.secular import free_angle_deg, proper_elements
from vclass.resonance.analysis.track import Stretch
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import AXES_AU, PLANETS
from vclass.resonance.orbit import Orbit

MAX_OFFSET = 0.05
"""How far from a resonance, as a share of a, a body can be and still librate in it."""
MAX_EXCESS = 1.8
MIN_SECULAR_PERIOD_YR = 2e5
"""For each of the body's longitudes in the argument. A quicker swing is a forced one, and no resonance."""
WHOLE_SHARE = 0.99
"""A mark that covers this much of the time means all of it."""
MIN_MARKED_POINTS = 3


@dataclass(frozen=True, eq=False)
class Finding:
    series: AngleSeries
    """For an orbit, that of its argument."""
    argument: Argument | None
    libration: Libration

    @property
    def is_far(self) -> bool:
        return is_far_from(self.series.nominal_a_au, self.series.a_au)

    @property
    def is_marked(self) -> bool:
        return self.series.argument in (self.series.marks or {})

    def kind_of(self, stretch: Stretch | None) -> str:
        return libration_kind(self.argument, stretch) if self.argument and stretch else ""


def is_far_from(nominal_a_au: float | None, a_au: Array | None) -> bool:
    """Whether a(t) keeps away from a resonance for all but a fiftieth of the samples."""
    if nominal_a_au is None or a_au is None:
        return False
    below, above = np.mean(a_au * (1 - MAX_OFFSET) < nominal_a_au), np.mean(a_au * (1 + MAX_OFFSET) > nominal_a_au)
    return bool(min(below, above) < 0.02)


def series_of(orbit: Orbit, argument: Argument, filter_yr: float | None = None) -> AngleSeries:
    elements, angle_deg = orbit.elements, argument.angle_deg(orbit.longitude_deg).astype(np.float32)
    series = AngleSeries(
        orbit.time_yr,
        angle_deg,
        argument.name,
        elements.get("a"),
        elements.get("e"),
        elements.get("inc"),
        nominal_a_au=argument.nominal_a_au(orbit.axes_au),
        is_lost=orbit.is_lost,
        filter_yr=filter_yr,
        marks=orbit.marks,
    )
    return with_secular_motion(series, orbit, argument)


def with_secular_motion(series: AngleSeries, orbit: Orbit, argument: Argument) -> AngleSeries:
    """With ω, the free angle and the proper elements, as far as the orbit gives them."""
    free_deg, proper = free_angle_deg(orbit, argument), proper_elements(orbit)
    return replace(
        series,
        omega_deg=orbit.omega_deg,
        free_deg=None if free_deg is None else free_deg.astype(np.float32),
        proper=proper if np.isfinite(proper).any() else None,
    )


def judge_argument(orbit: Orbit, argument: Argument, filter_yr: float | None = None) -> Finding:
    """A mean-motion argument librates only where a(t) confirms it."""
    series = series_of(orbit, argument, filter_yr)
    return _judged(series, argument, orbit.axes_au, named=series.nominal_a_au is None)


def judge_series(series: AngleSeries) -> Finding:
    parsed = parse_argument(series.argument) if series.argument else None
    return _judged(series, parsed if isinstance(parsed, Argument) else None, AXES_AU, named=True)


def _judged(series: AngleSeries, argument: Argument | None, axes_au: Mapping[str, float], named: bool) -> Finding:
    if argument and argument.is_mean_motion and series.a_au is not None:
        found = _without_aliases(judge_mean_motion(series, argument, axes_au, named), series, argument)
    else:
        angle_deg = series.angle_deg if series.free_deg is None else series.free_deg
        is_secular, shortest_yr = (argument.is_secular, min_period_yr(argument)) if argument else (None, 0.0)
        found = find_libration(series.time_yr, angle_deg, None, is_secular, series.filter_yr, min_period_yr=shortest_yr)
        if shortest_yr or (found.track.is_secular and not argument):
            found = _without_forced_swings(found, shortest_yr)
    if series.marks and series.argument in series.marks:
        found = marked(found, series.marks[series.argument])
    return Finding(series, argument, found)


def _without_aliases(found: Libration, series: AngleSeries, argument: Argument) -> Libration:
    if is_far_from(series.nominal_a_au, series.a_au):
        return replace(found, regime="circulation", stretches=[], turn_yr=None, skip_reason="")
    if not set(argument.planets) <= set(PLANETS):
        return found
    stretches = [replace(s, period_yr=None) if s.oscillation.excess > MAX_EXCESS else s for s in found.stretches]
    return replace(found, stretches=stretches)


def min_period_yr(argument: Argument) -> float:
    """The shortest libration in a secular resonance with Jupiter or Saturn; 0 for any other argument."""
    if not argument.is_secular or not argument.planets or not set(argument.planets) <= {"Jupiter", "Saturn"}:
        return 0.0
    return MIN_SECULAR_PERIOD_YR * sum(abs(k) for (_, planet), k in argument.terms.items() if not planet)


def _without_forced_swings(found: Libration, shortest_yr: float) -> Libration:
    """`shortest_yr` is the period of the quickest libration, or 0 if the argument is unknown."""
    track = found.track
    if found.regime == "switching":
        quickest_yr = max(shortest_yr / 2, 1.5 * FORCED_PERIOD_YR)
        found = found.keeping([own for own in found.stretches if own.oscillation.period_yr >= quickest_yr])
    if found.regime == "circulation":
        is_cut_short = shortest_yr and np.ptp(track.low_passed_deg) < (360 if track.width else 540)
    else:
        is_quick = any(stretch.oscillation.period_yr < shortest_yr for stretch in found.stretches)
        is_cut_short = is_quick and np.ptp(track.ends_yr) < 4 * shortest_yr
    return found.undecided("span_too_short") if is_cut_short else found


def marked(found: Libration, spans_yr: Sequence[Sequence[float]]) -> Libration:
    """With these stretches in place of its own. Their centres, amplitudes and periods are measured anew."""
    track, stretches = found.track, []
    for start_yr, end_yr in spans_yr:
        rows = slice(
            int(np.searchsorted(track.time_yr, start_yr)), int(np.searchsorted(track.time_yr, end_yr, "right"))
        )
        if rows.stop - rows.start >= MIN_MARKED_POINTS:
            stretches.append(track.measure(rows))
    if any(stretch.share >= WHOLE_SHARE for stretch in stretches):
        whole = track.measure(slice(0, len(track.clock)))
        return replace(found, regime="libration", stretches=[whole], skip_reason="")
    return replace(found, regime="circulation", stretches=[], skip_reason="").adding(stretches)
