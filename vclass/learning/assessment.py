"""All that is worked out about an item when it is predicted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from vclass.core.items import Cell, Data
from vclass.core.prediction import Measurements, Prediction
from vclass.core.tasks import Task
from vclass.learning.model import Model
from vclass.learning.rule import Rule
from vclass.sciences.table import all_tasks, get_kind, get_task, measured_columns

RULE_DIFFERS = "rule_differs"
FAILURE_FLAGS = ("analysis_failed", "model_gave_nan")


@dataclass(frozen=True)
class Assessment:
    prediction: Prediction
    measurements: Measurements
    rule: str | None
    """What the classical rule says."""
    failure: str = ""
    """Why the analysis failed, if it did."""

    @property
    def flags(self) -> str:
        """Those that are stored. `rule_differs` follows from the two classes."""
        return " ".join(dict.fromkeys(filter(None, [self.prediction.skip_reason, *self.measurements.flags])))

    def cells(self, task: Task, model: str) -> dict[str, Cell]:
        return {
            "predicted": self.prediction.predicted,
            **{f"p_{name}": self.prediction.probabilities.get(name) for name in task.class_names},
            "model": model,
            "flags": with_rule_flag(self.flags, self.prediction.predicted, self.rule),
            **{name: self.measurements.values.get(name) for name in measured_columns(task)},
            "rule": self.rule,
        }


def with_rule_flag(flags: str, predicted: str | None, rule: str | None) -> str:
    if predicted and rule and predicted != rule:
        return f"{flags} {RULE_DIFFERS}".strip()
    return flags


def rule_classes(task_name: str, items: Sequence[Data]) -> list[str | None]:
    """What the rule says of each item. A task of the user's own has no rule."""
    if task_name not in all_tasks():
        return [None] * len(items)
    return [prediction.predicted for prediction in Rule(get_task(task_name)).predict(items)]


def assess(model: Model | None, task: Task, items: Sequence[Data]) -> list[Assessment]:
    """An item whose analysis fails is flagged, so that it cannot end a run over thousands.

    With no model, the items are only measured.
    """
    try:
        predictions = model.predict(items) if model else [Prediction()] * len(items)
        by_rule = rule_classes(task.name, items)
        return [
            Assessment(prediction, get_kind(item.kind).measure(item), rule, _failure_of(prediction))
            for item, prediction, rule in zip(items, predictions, by_rule, strict=True)
        ]
    except (ValueError, ArithmeticError, IndexError, MemoryError) as error:
        if len(items) > 1:
            return [assess(model, task, [item])[0] for item in items]
        logging.getLogger(__name__).info("The analysis of an item failed", exc_info=True)
        cause = "out of memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
        return [
            Assessment(
                Prediction(skip_reason="analysis_failed"), Measurements(), None, f"the analysis failed ({cause})"
            )
        ]


def _failure_of(prediction: Prediction) -> str:
    return "the model gave NaN" if prediction.skip_reason == "model_gave_nan" else ""
