"""The measurements of a series, an orbit or a plot."""

from collections.abc import Mapping

import numpy as np

from vclass.core.items import Array, Cell, Question
from vclass.core.prediction import Measurements
from vclass.core.quantities import Degrees, Distance, Quantity, Years
from vclass.resonance.analysis.finding import as_classed, examine, history
from vclass.resonance.analysis.images import plot_of
from vclass.resonance.analysis.libration import Libration
from vclass.resonance.analysis.sampling import observed_time, time_shares
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit


class Precession(Quantity):
    unit, symbol, decimals = "arcsec/yr", "″/yr", 4


ANGLE_COLUMNS: dict[str, type] = {
    "argument": str,
    "libration_kind": str,
    "centre_deg": Degrees,
    "amplitude_deg": Degrees,
    "period_yr": Years,
    "librating_fraction": Quantity,
    "stretches_yr": str,
    "other_arguments": str,
    "mean_a_au": Distance,
    "mean_e": Quantity,
    "mean_i_deg": Degrees,
    "proper_e": Quantity,
    "proper_sin_i": Quantity,
    "g_arcsec_yr": Precession,
    "s_arcsec_yr": Precession,
}
PROPER_COLUMNS = tuple(ANGLE_COLUMNS)[-4:]
LEARNT_COLUMNS = ("centre_deg", "amplitude_deg", "period_yr", "librating_fraction")


def measure_angle(data: AngleSeries | Orbit, question: Question = Question()) -> Measurements:
    """They follow the item's label where that is not the one that the analysis finds."""
    finding, unasked = as_classed(data, question.answer), examine(data)
    found, series = finding.libration, finding.series
    shares = time_shares(observed_time(series.time_yr))
    elements = {"mean_a_au": series.a_au, "mean_e": series.e, "mean_i_deg": series.inc_deg}
    others = {other.series.argument: None for other, _ in history(data, question.answer) if other.series is not series}
    proper = [] if series.proper is None else series.proper.tolist()
    values: dict[str, Cell] = {
        "argument": series.argument or None,
        "libration_kind": finding.kind_of(found.longest) or None,
        **_learnt(found),
        "stretches_yr": " ".join(f"{s.start_yr:.8g}..{s.end_yr:.8g}" for s in found.stretches) or None,
        "other_arguments": " ".join(others) or None,
        **{name: None if element is None else float(shares @ element) for name, element in elements.items()},
        **dict.fromkeys(PROPER_COLUMNS),
        **{name: value for name, value in zip(PROPER_COLUMNS, proper, strict=False) if np.isfinite(value)},
    }
    of_answer = {
        "period_unresolved": found.longest is not None and found.period_yr is None,
        "stretches_not_marked": found.skip_reason == "stretches_not_marked",
    }
    flags = {"far_from_resonance": finding.is_far, "lost": series.is_lost, **of_answer}
    raised = tuple(flag for flag, is_raised in flags.items() if is_raised)
    own = {} if finding is unasked else _learnt(unasked.libration)
    return Measurements(values, raised, question.answer, tuple(of_answer), own)


def _learnt(found: Libration) -> dict[str, Cell]:
    """The measurements that the learner takes."""
    values = (found.centre_deg, found.amplitude_deg, found.period_yr, found.fraction if found.regime else None)
    return dict(zip(LEARNT_COLUMNS, values, strict=True))


def measure_plot(image: AngleImage, question: Question) -> Measurements:
    flags = {"axis_autoscaled": plot_of(image).axis == "partial", "lost": plot_of(image).ends_early}
    return Measurements(flags=tuple(flag for flag, is_raised in flags.items() if is_raised))


def angle_features(columns: Mapping[str, Array], count: int) -> Array:
    """Stored models take twelve, of which seven are always 0. What is missing becomes 0."""
    features = np.zeros((count, 12), np.float32)
    centre = np.radians(columns["centre_deg"])
    features[:, 6] = np.log10(1 + columns["period_yr"])
    features[:, 7] = np.cos(centre)
    features[:, 8] = np.sin(centre)
    features[:, 9] = columns["amplitude_deg"] / 180
    features[:, 10] = columns["librating_fraction"]
    return np.nan_to_num(features)
