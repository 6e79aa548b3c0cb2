"""The flags and columns of resonant arguments, in words."""

from collections.abc import Mapping

from vclass.core.items import Cell
from vclass.resonance.arguments.titles import split_names, title_of
from vclass.resonance.times import years_text
from vclass.sciences.wording import Wording


def _on_tile(record: Mapping[str, Cell]) -> str:
    if not record.get("librating_fraction"):
        return ""
    argument, amplitude = record.get("argument"), record.get("amplitude_deg")
    return ", ".join(
        filter(None, [title_of(str(argument)) if argument else "", f"±{amplitude:.0f}°" if amplitude else ""])
    )


WORDING = Wording(
    flags={
        "rule_needs_a_series": "The rule cannot judge an image",
        "sampling_too_coarse": "The samples are too few or too far apart to tell libration from circulation",
        "span_too_short": "The angle completes neither a turn nor a libration, so the run is too short to tell",
        "a_does_not_follow": "The angle stays within a turn, but a(t) is not seen to follow it",
        "centre_off_axis": "It librates about neither 0° nor 180°",
        "centre_unknown": "It librates, but the autoscaled axis does not show about what",
        "far_from_resonance": "This resonance lies far from the body's semi-major axis",
        "period_unresolved": "The period is unknown: the samples are too far apart, or the time is not in years",
        "lost": "It ends before its run does, as a body does that is ejected or collides",
        "stretches_not_marked": "Nothing shows where it switches; Shift-drag over the stretches in which it librates",
        "not_an_angle": "The labels of the axis are not those of an angle; if it is one, give its range",
        "not_a_plot": "No plot of a series was found in this image",
        "several_panels": "The figure has several panels; click the one that shows the angle",
        "no_such_panel": "The figure does not have the chosen panel; click the one that shows the angle",
        "filled_by_lines": "Lines fill the plot and hide whether the angle wraps; plot dots, or import the series",
        "axis_in_doubt": "It is unclear whether the axis covers a whole turn; give its range",
        "trace_leaves_axis": "The trace leaves the axis, which covers less than a turn",
        "axis_autoscaled": "The axis was scaled to a trace of less than a turn, whose centre and amplitude are unknown",
    },
    columns={
        "argument": "Argument",
        "libration_kind": "Kind",
        "centre_deg": "Centre",
        "amplitude_deg": "Amplitude",
        "period_yr": "Period",
        "librating_fraction": "Librating",
        "stretches_yr": "Stretches",
        "other_arguments": "Also in",
        "proper_e": "Proper e",
        "proper_sin_i": "Proper sin i",
        "g_arcsec_yr": "g",
        "s_arcsec_yr": "s",
        "mean_a_au": "Mean a",
        "mean_e": "Mean e",
        "mean_i_deg": "Mean i",
        "a": "a (au)",
    },
    cells={
        "argument": title_of,
        "other_arguments": lambda names: ", ".join(map(title_of, split_names(names))),
        "period_yr": years_text,
    },
    headline_columns=("other_arguments",),
    on_tile=_on_tile,
    key_columns={"angle_series": ("argument", "amplitude_deg", "period_yr")},
)
