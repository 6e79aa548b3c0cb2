"""Which secular resonances a body is in."""

from dataclasses import replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.judgement import Finding, judge_argument, min_period_yr
from vclass.resonance.analysis.sampling import observed_time
from vclass.resonance.analysis.secular import free_angle_deg
from vclass.resonance.analysis.stretches import wrapped_steps
from vclass.resonance.analysis.track import Stretch
from vclass.resonance.arguments.argument import PRESETS, Argument
from vclass.resonance.orbit import Orbit

SECULAR_ARGUMENTS = tuple(argument for argument in map(Argument, PRESETS.values()) if argument.is_secular)
MIN_SECULAR_CYCLES = 0.9
MIN_KOZAI_CYCLES = 1.3
MIN_EXCHANGE = 0.6
"""In the Kozai cycle e rises as the orbit's tilt falls. Their correlation must be at least this strong."""
MAX_KOZAI_OFFSET_DEG = 25.0


def secular_findings(orbit: Orbit) -> list[Finding]:
    """Those that librate, with only the stretches that a resonance holds."""
    findings = []
    for argument in SECULAR_ARGUMENTS:
        if argument.name in (orbit.marks or ()) or not orbit.has(argument):
            continue
        angle_deg = free_angle_deg(orbit, argument) if argument.planets else orbit.omega_deg
        if angle_deg is None or not _lingers(orbit.time_yr, angle_deg):
            continue
        finding = judge_argument(orbit, argument)
        if held := [stretch for stretch in finding.libration.stretches if _is_held(finding, argument, stretch)]:
            findings.append(replace(finding, libration=finding.libration.keeping(held)))
    return findings


def _lingers(time_yr: Array, angle_deg: Array) -> bool:
    """A quick test: in some part of the run the angle makes no turn, and in all it goes both ways."""
    unwrapped = np.cumsum(wrapped_steps(angle_deg.astype(float)))
    steps = np.diff(np.interp(np.linspace(0, 1, 50), observed_time(time_yr)[1:], unwrapped))
    return bool(np.abs(steps).min() < 180 and steps.min() < 0 < steps.max())


def _is_held(finding: Finding, argument: Argument, stretch: Stretch) -> bool:
    swing, series = stretch.oscillation, finding.series
    if argument.planets:
        is_whole = finding.libration.regime == "libration"
        return swing.period_yr >= min_period_yr(argument) and (is_whole or swing.cycles >= MIN_SECULAR_CYCLES)
    if series.e is None or series.inc_deg is None or swing.cycles < MIN_KOZAI_CYCLES or stretch.drifts:
        return False
    rows = (series.time_yr >= stretch.start_yr) & (series.time_yr <= stretch.end_yr)
    e, tilt = (values - values.mean() for values in (series.e[rows], np.sin(np.radians(series.inc_deg[rows]))))
    exchanges = -(e @ tilt) > MIN_EXCHANGE * np.linalg.norm(e) * np.linalg.norm(tilt)
    return bool(exchanges and abs((stretch.centre_deg + 45) % 90 - 45) < MAX_KOZAI_OFFSET_DEG)
