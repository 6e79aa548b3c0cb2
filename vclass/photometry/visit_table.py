"""Classifying each visit of a star."""

from vclass.core.errors import UsageError
from vclass.core.items import Cell, Data
from vclass.learning.assessment import rule_classes, with_rule_flag
from vclass.learning.model import Model
from vclass.photometry.curve import LightCurve
from vclass.photometry.encoders.paper_inputs import paper_statistics

VISIT_TYPES: dict[str, type] = {
    "visit": int,
    "points": int,
    "snr": float,
    "predicted": str,
    "confidence": float,
    "flags": str,
    "rule": str,
}


def visit_table(model: Model, data: Data) -> list[dict[str, Cell]]:
    """Table 1 of Boudreaux (2017): S/N (maximum over median), class and confidence for each visit."""
    if not isinstance(data, LightCurve):
        raise UsageError("Only light curves have visits.")
    visits = {n: visit for n, visit in enumerate(data.visits(), 1) if len(visit.time_s) > 1}
    curves = list(visits.values())
    snr, predictions = paper_statistics(curves)["snr"], model.predict(curves)
    rules = rule_classes(model.card.task, curves)
    return [
        {
            "visit": n,
            "points": len(visit.time_s),
            "snr": round(float(ratio), 2),
            "predicted": prediction.predicted,
            "confidence": max(prediction.probabilities.values(), default=None),
            "flags": with_rule_flag(prediction.skip_reason, prediction.predicted, rule),
            "rule": rule,
        }
        for (n, visit), ratio, prediction, rule in zip(visits.items(), snr, predictions, rules, strict=True)
    ]
