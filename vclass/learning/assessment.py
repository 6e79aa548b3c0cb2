"""All that is worked out about an item when it is predicted."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vclass.core.items import Cell, Data, Question
from vclass.core.prediction import RULE_DIFFERS, Measurements, Prediction
from vclass.core.tasks import Task
from vclass.learning.model import Catalogues, Model
from vclass.learning.rule import Rule
from vclass.sciences.table import all_tasks, get_kind, get_task, measured_columns

CLASS_REMOVED = "class_removed"
FAILURE_FLAGS = ("analysis_failed", "model_gave_nan")


class Answer(NamedTuple):
    """A model's probabilities, read in the classes of a task."""

    name: str | None = None
    """The finest class that it can tell."""
    probability: float | None = None
    totals: Mapping[str, float] = {}
    """For each class that the model has, its probability together with those of the classes under it."""

    def flagged(self, flags: str) -> str:
        return f"{CLASS_REMOVED} {flags}".strip() if self.totals and not self.name else flags


def answers(task: Task, probabilities: Sequence[Mapping[str, float]]) -> list[Answer]:
    """Each mapping is a `Prediction.probabilities` of one model."""
    names = next((list(own) for own in probabilities if own), [])
    counts_as, classes = task.membership(names), task.class_names
    own = np.array([[entry.get(name, np.nan) for name in names] for entry in probabilities], float)
    totals = np.minimum(own.reshape(len(probabilities), len(names)) @ counts_as, 1)
    given = np.flatnonzero(counts_as.any(axis=0)).tolist()
    found = []
    for entry, row, chosen in zip(probabilities, totals.tolist(), task.choose(totals).tolist(), strict=True):
        by_class = {classes[n]: row[n] for n in given if entry}
        found.append(
            Answer(classes[chosen], row[chosen], by_class) if entry and chosen >= 0 else Answer(totals=by_class)
        )
    return found


@dataclass(frozen=True)
class Assessment:
    prediction: Prediction
    measurements: Measurements
    rule: str | None
    """What the classical rule says."""
    failure: str = ""
    """Why the analysis failed, if it did."""
    answer: Answer = field(default_factory=Answer)

    @property
    def flags(self) -> str:
        """Those that are stored. `rule_differs` follows from the two classes."""
        flags = [self.prediction.skip_reason, *self.prediction.flags, *self.measurements.flags]
        return " ".join(dict.fromkeys(filter(None, flags)))

    def cells(self, task: Task, model: str) -> dict[str, Cell]:
        return {
            "predicted": self.answer.name,
            **{f"p_{name}": self.answer.totals.get(name) for name in task.class_names},
            "model": model,
            "flags": with_rule_flag(self.flags, self.prediction.predicted, self.rule),
            **dict.fromkeys(measured_columns(task)),
            **self.measurements.values,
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


def assess(
    model: Model | None, task: Task, items: Sequence[Data], catalogues: Catalogues = (), known: Sequence[str] = ()
) -> list[Assessment]:
    """An item whose analysis fails is flagged, so that it cannot end a run over thousands.

    With no model, the items are only measured. `known` holds the `Question.answer` of each; where that is empty, the
    model's own class counts.
    """
    try:
        predictions = model.predict(items, catalogues) if model else [Prediction()] * len(items)
        by_rule = rule_classes(task.name, items)
        found = answers(task, [prediction.probabilities for prediction in predictions])
        follows = get_kind(task.kinds[0]).follows_prediction
        own = [task.lineage(answer.name)[-1] if answer.name and follows else "" for answer in found]
        questions = [Question(task.name, known[n] if known and known[n] else name) for n, name in enumerate(own)]
        return [
            Assessment(prediction, get_kind(item.kind).measure(item, question), rule, _failure_of(prediction), answer)
            for item, question, prediction, rule, answer in zip(
                items, questions, predictions, by_rule, found, strict=True
            )
        ]
    except (ValueError, ArithmeticError, IndexError, MemoryError) as error:
        if len(items) > 1:
            return [
                assess(model, task, [item], catalogues[n : n + 1], known[n : n + 1])[0] for n, item in enumerate(items)
            ]
        logging.getLogger(__name__).info("The analysis of an item failed", exc_info=True)
        cause = "out of memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
        return [
            Assessment(
                Prediction(skip_reason="analysis_failed"), Measurements(), None, f"the analysis failed ({cause})"
            )
        ]


def _failure_of(prediction: Prediction) -> str:
    return "the model gave NaN" if prediction.skip_reason == "model_gave_nan" else ""
