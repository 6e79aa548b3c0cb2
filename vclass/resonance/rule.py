"""The classical baseline, which needs the order of the points; and what no model of `secular` may judge."""

import numpy as np

from vclass.core.prediction import Prediction, certain
from vclass.core.tasks import Task
from vclass.resonance.analysis.finding import examine
from vclass.resonance.analysis.images import angle_image, plot_of
from vclass.resonance.analysis.judgement import MIN_SECULAR_PERIOD_YR
from vclass.resonance.analysis.libration import class_name
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit
from vclass.resonance.tasks import SECULAR

MAX_OFF_AXIS_DEG = 45.0
SHORT_RUN_YR = (3e4, 2 * MIN_SECULAR_PERIOD_YR)
"""Over so short a span only the forced terms can be seen to turn back. Times that span less are not in years."""


def libration_rule(task: Task, data: AngleSeries | AngleImage | Orbit) -> Prediction:
    if isinstance(data, AngleImage):
        return Prediction(skip_reason=plot_of(data).skip_reason or "rule_needs_a_series")
    found = examine(data).libration
    name = class_name(found.regime, found.centre_deg, task.name)
    if reason := found.skip_reason or (secular_veto(data, name) if task == SECULAR else ""):
        return Prediction(skip_reason=reason)
    return certain(name, task.class_names)


def secular_veto(data: AngleSeries | AngleImage | Orbit, predicted: str) -> str:
    """A libration is `aligned` or `antialigned` only if its centre is known, and lies near 0° or 180°.

    A series that librates throughout about another centre is of none of the classes.
    """
    if predicted != "circulation" and _is_short_run(data):
        return "span_too_short"
    if predicted not in ("aligned", "antialigned") and not _librates(data):
        return ""
    if isinstance(data, AngleImage):
        if plot_of(data).axis == "partial":
            return "centre_unknown"
        centre_deg = _centre_of_band(data)
    else:
        centre_deg = examine(data).libration.centre_deg
    if centre_deg is not None and abs((centre_deg + 90) % 180 - 90) > MAX_OFF_AXIS_DEG:
        return "centre_off_axis"
    return ""


def _is_short_run(data: AngleSeries | AngleImage | Orbit) -> bool:
    if isinstance(data, AngleImage) or examine(data).is_marked:
        return False
    return bool(SHORT_RUN_YR[0] < np.ptp(data.time_yr) < SHORT_RUN_YR[1])


def _librates(data: AngleSeries | AngleImage | Orbit) -> bool:
    return not isinstance(data, AngleImage) and examine(data).libration.regime == "libration"


def _centre_of_band(image: AngleImage) -> float | None:
    """Opposite the angles that a plot leaves empty, if they make up a tenth of the circle."""
    empty = angle_image(image).max(axis=1) < 0.1
    angles = 2 * np.pi * (1 - (np.flatnonzero(empty) + 0.5) / len(empty))
    direction = np.exp(1j * angles).sum() / len(empty)
    return float(np.degrees(np.angle(-direction))) if abs(direction) > 0.1 else None
