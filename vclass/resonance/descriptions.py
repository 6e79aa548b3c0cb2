"""What the analysis found, in sentences."""

import numpy as np

from vclass.resonance.analysis.judgement import Finding
from vclass.resonance.analysis.libration import Libration
from vclass.resonance.analysis.plots.plot import Plot
from vclass.resonance.analysis.search.ranking import search
from vclass.resonance.analysis.track import Stretch
from vclass.resonance.angles import AngleSeries
from vclass.resonance.orbit import Orbit
from vclass.resonance.times import time_unit, years_text
from vclass.resonance.wording import WORDING

MAX_LISTED = 4


def _swing(finding: Finding, stretch: Stretch) -> str:
    if stretch.drifts and finding.libration.track.axis:
        swing_deg = stretch.oscillation.amplitude_deg
        text = f"about a centre that drifts by {stretch.drift_deg:.0f}°, with a swing of ±{swing_deg:.0f}°"
    else:
        kind = finding.kind_of(stretch)
        text = f"about {round(stretch.centre_deg)}°".replace("-", "−") + (kind and f" ({kind})")
        text += f" with an amplitude of {stretch.amplitude_deg:.0f}°"
    return f"{text} and a period of {years_text(stretch.period_yr)}" if stretch.period_yr else text


def _spans(finding: Finding) -> str:
    stretches, span_yr = finding.libration.stretches, float(np.ptp(finding.series.time_yr))
    unit, scale = time_unit(span_yr)
    decimals = 2 - int(np.floor(np.log10(span_yr / scale / 2)))
    spans = [f"{round(s.start_yr / scale, decimals):g} to {round(s.end_yr / scale, decimals):g}" for s in stretches]
    more = f" and in {len(spans) - MAX_LISTED} more" if len(spans) > MAX_LISTED else ""
    return f"from {', '.join(spans[:MAX_LISTED])} {unit}{more}"


def describe_finding(finding: Finding) -> str:
    found, series = finding.libration, finding.series
    sentences = ["As you have marked it:"] if finding.is_marked else []
    if found.skip_reason:
        sentences.append(f"{WORDING.flag(found.skip_reason)}.")
    elif found.longest is None:
        sentences.append(f"Circulates once in {years_text(found.turn_yr)}." if found.turn_yr else "Circulates.")
    elif found.regime == "libration" and len(found.stretches) == 1:
        sentences.append(f"Librates throughout, {_swing(finding, found.longest)}.")
    else:
        share = f"{found.fraction:.0%} of the time"
        head = {
            "libration": "Librates throughout, in phases",
            "circulation": f"Circulates, but for short stretches, {share}",
        }
        sentences.append(f"{head.get(found.regime, f'Librates for {share}')}: {_spans(finding)}.")
        if found.regime == "switching" and found.fraction > 0.97:
            sentences.append("In all it covers more than a turn.")
        sentences.append(f"In the longest it librates {_swing(finding, found.longest)}.")
    if found.longest and not found.longest.period_yr:
        sentences.append(WORDING.flag("period_unresolved") + ".")
    if finding.is_far and series.a_au is not None and series.nominal_a_au:
        sentences.append(describe_distance(series.nominal_a_au, float(np.median(series.a_au))))
    return " ".join(sentences)


def describe_orbit(orbit: Orbit, finding: Finding) -> str:
    """Where the search has found nothing, it says what was searched."""
    text, found = describe_finding(finding), finding.libration
    is_searched = not (orbit.argument or orbit.default_argument or finding.is_marked)
    if not is_searched or found.regime != "circulation" or search(orbit).librating:
        return text
    count, planets = search(orbit).tried, ", ".join(orbit.axes_au)
    searched = f"None of the {count:,} mean-motion arguments that were tried, with {planets}, was seen to librate."
    return f"{searched} This is the simplest nearby. {text}"


def describe_proper_elements(series: AngleSeries) -> str:
    formats = ("e {:.4f}", "sin i {:.4f}", "g {:.3f}″/yr", "s {:.3f}″/yr")
    pairs = [] if series.proper is None else zip(formats, series.proper, strict=True)
    known = ", ".join(text.format(value) for text, value in pairs if np.isfinite(value))
    return known and f"Proper {known}.".replace("-", "−")


def in_brief(found: Libration) -> str:
    if found.regime != "libration" and found.stretches:
        return f"librates for {found.fraction:.0%}"
    return found.regime or "no class"


def describe_distance(nominal_a_au: float, a_au: float) -> str:
    return f"This resonance lies at {nominal_a_au:.4g} au, far from the body's {a_au:.4g} au."


def describe_plot(plot: Plot) -> str:
    if plot.skip_reason:
        return f"No class. {WORDING.flag(plot.skip_reason)}."
    turn = f"{plot.bottom_deg:g}…{plot.bottom_deg + 360:g}°".replace("-", "−")
    return {
        "stated": "The axis is as you gave it.",
        "labels": "The axis is read from its labels, in degrees.",
        "ticks": f"The spacing of the ticks shows that the axis covers {turn}.",
        "assumed": f"The axis is taken to cover {turn}.",
        "partial": WORDING.flag("axis_autoscaled") + ".",
    }[plot.axis]
