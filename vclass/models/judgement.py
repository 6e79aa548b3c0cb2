"""All that is worked out about an item when it is predicted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from vclass.items import Cell, Data
from vclass.models.evidence import Evidence, evidence_columns, measure_evidence
from vclass.models.model import Model, Verdict
from vclass.models.rule import Rule
from vclass.tasks import TASKS, Task


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    evidence: Evidence
    rule: str | None
    """What the classical rule says."""

    @property
    def flags(self) -> str:
        return " ".join(dict.fromkeys(filter(None, [self.verdict.obstacle, *self.evidence.flags])))

    def cells(self, task: Task, model: str) -> dict[str, Cell]:
        return {
            "predicted": self.verdict.predicted,
            **{f"p_{name}": self.verdict.probabilities.get(name) for name in task.class_names},
            "model": model,
            "flags": self.flags,
            **{name: self.evidence.values.get(name) for name in evidence_columns(task.kinds)},
        }


def judge(model: Model, task: Task, items: Sequence[Data]) -> list[Judgement]:
    """An item whose analysis fails is flagged, so that it cannot end a run over thousands."""
    try:
        by_rule = Rule(task).predict(items) if task.name in TASKS else [Verdict()] * len(items)
        return [
            Judgement(verdict, measure_evidence(item), rule.predicted)
            for item, verdict, rule in zip(items, model.predict(items), by_rule, strict=True)
        ]
    except (ValueError, ArithmeticError, IndexError, MemoryError):
        if len(items) > 1:
            return [judge(model, task, [item])[0] for item in items]
        logging.getLogger(__name__).exception("The analysis of an item failed")
        return [Judgement(Verdict(obstacle="analysis_failed"), Evidence(), None)]
