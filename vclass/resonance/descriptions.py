"""What the analysis found, in sentences."""

import numpy as np

from vclass.resonance.analysis.finding import Finding
from vclass.resonance.analysis.libration import Libration, Stretch
from vclass.resonance.analysis.plots.plot import Plot
from vclass.resonance.wording import WORDING

MAX_LISTED = 4


def time_unit(span_yr: float) -> tuple[str, float]:
    """The name of a unit that suits the span, and its length in years."""
    if span_yr > 1.5e6:
        return "Myr", 1e6
    if span_yr > 2e3:
        return "kyr", 1e3
    return "yr", 1


def _years(value_yr: float) -> str:
    if value_yr >= 1e6:
        return f"{value_yr / 1e6:.3g} Myr"
    return f"{float(f'{value_yr:.3g}'):,g} yr"


def _swing(finding: Finding, stretch: Stretch) -> str:
    text = f"about {round(stretch.centre_deg)}°".replace("-", "−")
    if kind := finding.kind_of(stretch):
        text += f" ({kind})"
    text += f" with an amplitude of {stretch.amplitude_deg:.0f}°"
    return f"{text} and a period of {_years(stretch.period_yr)}" if stretch.period_yr else text


def describe_finding(finding: Finding) -> str:
    found, series = finding.libration, finding.series
    sentences = []
    if found.skip_reason:
        sentences.append(f"No class. {WORDING.flag(found.skip_reason)}.")
    elif found.longest is None:
        sentences.append(f"Circulates once in {_years(found.turn_yr)}." if found.turn_yr else "Circulates.")
    elif found.regime == "libration":
        sentences.append(f"Librates throughout, {_swing(finding, found.longest)}.")
    else:
        unit, scale = time_unit(float(np.ptp(series.time_yr)))
        decimals = 2 - int(np.floor(np.log10(np.ptp(series.time_yr) / scale / 2)))
        spans = [
            f"{round(s.start_yr / scale, decimals):g} to {round(s.end_yr / scale, decimals):g}"
            for s in found.stretches[:MAX_LISTED]
        ]
        more = f" and in {len(found.stretches) - MAX_LISTED} more" if len(found.stretches) > MAX_LISTED else ""
        sentences.append(f"Librates for {found.fraction:.0%} of the time: from {', '.join(spans)} {unit}{more}.")
        if found.fraction > 0.97:
            sentences.append("In all it covers more than a turn.")
        sentences.append(f"In the longest stretch it librates {_swing(finding, found.longest)}.")
    if found.longest and not found.longest.period_yr:
        sentences.append(WORDING.flag("period_unresolved") + ".")
    if finding.is_far and series.a_au is not None and series.nominal_a_au:
        sentences.append(describe_distance(series.nominal_a_au, float(np.median(series.a_au))))
    return " ".join(sentences)


def in_brief(found: Libration) -> str:
    if found.regime == "switching":
        return f"switching, {found.fraction:.0%}"
    return found.regime or "no class"


def describe_distance(nominal_a_au: float, a_au: float) -> str:
    return f"This resonance lies at {nominal_a_au:.4g} au, far from the body's {a_au:.4g} au."


def describe_plot(plot: Plot) -> str:
    if plot.skip_reason:
        return f"No class. {WORDING.flag(plot.skip_reason)}."
    turn = f"{plot.bottom_deg:g}…{plot.bottom_deg + 360:g}°".replace("-", "−")
    return {
        "stated": "The axis is as you gave it.",
        "ticks": f"The spacing of the ticks shows that the axis covers {turn}.",
        "assumed": f"The axis is taken to cover {turn}.",
        "partial": WORDING.flag("axis_autoscaled") + ".",
    }[plot.axis]
