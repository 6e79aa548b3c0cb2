"""All that is worked out about an item when it is predicted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from vclass.items import Cell, Data
from vclass.models.evidence import Evidence, evidence_columns, measure_evidence
from vclass.models.model import Model, Verdict
from vclass.models.rule import Rule
from vclass.tasks import TASKS, Task

RULE_DIFFERS = "rule_differs"
FAILURE_FLAGS = ("analysis_failed", "model_gave_nan")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    evidence: Evidence
    rule: str | None
    """What the classical rule says."""
    failure: str = ""
    """Why the analysis failed, if it did."""

    @property
    def flags(self) -> str:
        """Those that are stored. `rule_differs` follows from the two classes."""
        return " ".join(dict.fromkeys(filter(None, [self.verdict.obstacle, *self.evidence.flags])))

    def cells(self, task: Task, model: str) -> dict[str, Cell]:
        return {
            "predicted": self.verdict.predicted,
            **{f"p_{name}": self.verdict.probabilities.get(name) for name in task.class_names},
            "model": model,
            "flags": with_rule_flag(self.flags, self.verdict.predicted, self.rule),
            **{name: self.evidence.values.get(name) for name in evidence_columns(task.kinds)},
            "rule": self.rule,
        }


def with_rule_flag(flags: str, predicted: str | None, rule: str | None) -> str:
    if predicted and rule and predicted != rule:
        return f"{flags} {RULE_DIFFERS}".strip()
    return flags


def rule_classes(task_name: str, items: Sequence[Data]) -> list[str | None]:
    """What the rule says of each item. A task of the user's own has no rule."""
    if task_name not in TASKS:
        return [None] * len(items)
    return [verdict.predicted for verdict in Rule(TASKS[task_name]).predict(items)]


def judge(model: Model, task: Task, items: Sequence[Data]) -> list[Judgement]:
    """An item whose analysis fails is flagged, so that it cannot end a run over thousands."""
    try:
        by_rule = rule_classes(task.name, items)
        return [
            Judgement(verdict, measure_evidence(item), rule, _failure_of(verdict))
            for item, verdict, rule in zip(items, model.predict(items), by_rule, strict=True)
        ]
    except (ValueError, ArithmeticError, IndexError, MemoryError) as error:
        if len(items) > 1:
            return [judge(model, task, [item])[0] for item in items]
        logging.getLogger(__name__).info("The analysis of an item failed", exc_info=True)
        cause = "out of memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
        return [Judgement(Verdict(obstacle="analysis_failed"), Evidence(), None, f"the analysis failed ({cause})")]


def _failure_of(verdict: Verdict) -> str:
    return "the model gave NaN" if verdict.obstacle == "model_gave_nan" else ""
