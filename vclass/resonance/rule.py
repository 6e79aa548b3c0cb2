"""The classical baseline, which needs the order of the points."""

from vclass.core.prediction import Prediction, certain
from vclass.core.tasks import Task
from vclass.resonance.analysis.libration import class_name, measure_libration
from vclass.resonance.angles import AngleImage, AngleSeries


def libration_rule(task: Task, data: AngleSeries | AngleImage) -> Prediction:
    if not isinstance(data, AngleSeries):
        return Prediction(skip_reason="rule_needs_a_series")
    found = measure_libration(data)
    return certain(class_name(found.regime, found.centre_deg, task.name), task.class_names)
