"""The table of queues, on a project."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.learning import queues
from vclass.learning.learner import Features, can_learn, support_for_labels
from vclass.project.columns import Columns
from vclass.project.filters import matching
from vclass.project.store import Store
from vclass.workflows.models.learning import examples


@dataclass(frozen=True, eq=False)
class Request:
    store: Store
    columns: Columns
    mask: Array
    """The items that pass the filter."""
    features: Features | None = None
    learnt: Array | None = None
    """The learner's probabilities, which take the place of the model's."""
    subject: int = 0
    """The position of the class, or the row of the item, that the queue is about."""

    def rows(self, where: str) -> Array:
        rows = np.flatnonzero(self.mask & matching(self.columns, where))
        return rows if self.features is None else rows[rows < len(self.features.known)]

    @property
    def probabilities(self) -> Array:
        if self.learnt is not None and self.learnt.shape[1] == len(self.columns.task.classes):
            return self.learnt
        return np.column_stack([self.columns.numbers(f"p_{name}") for name in self.columns.task.class_names])

    @property
    def known_features(self) -> Features:
        assert self.features is not None
        return self.features


@dataclass(frozen=True)
class Queue:
    title: str
    order: Callable[[Request], Array]
    needs_features: bool = False
    follows_learner: bool = False
    when_blind: bool = False
    """Whether it gives away neither predictions nor others' labels."""


def _against_rule(request: Request) -> Array:
    predicted, rule = request.columns.classes("predicted"), request.columns.classes("rule")
    rows = np.flatnonzero(request.mask & (predicted >= 0) & (rule >= 0) & (predicted != rule))
    return queues.most_likely(rows, request.columns.numbers("probability"))


def _suspects(request: Request) -> Array:
    rows, labels = examples(request.store, request.known_features)
    if not can_learn(labels):
        raise UsageError("Finding label errors needs some labels of at least two classes.")
    support = support_for_labels(request.known_features, request.columns.task.class_names, rows, labels)
    ranked = rows[np.argsort(support, kind="stable")]
    return ranked[request.mask[ranked]]


def _audit(request: Request) -> Array:
    drawn = np.array([row for row, _ in request.store.labels.audit()], int)
    return drawn[request.store.columns().where("bulk", "{}")[drawn]]


QUEUES = {
    "uncertain": Queue(
        "Least certain first",
        lambda r: queues.least_certain(r.rows("unlabelled"), r.probabilities, r.features),
        needs_features=True,
        follows_learner=True,
    ),
    "likely": Queue(
        "Most likely",
        lambda r: queues.most_likely(r.rows("unlabelled"), r.probabilities[:, r.subject]),
        follows_learner=True,
    ),
    "rule": Queue("Model against rule", _against_rule),
    "similar": Queue(
        "Similar to this item",
        lambda r: queues.most_similar(r.rows(""), r.subject, r.known_features),
        needs_features=True,
    ),
    "unsure": Queue("Marked unsure", lambda r: r.rows("unsure")),
    "random": Queue("Random", lambda r: np.random.default_rng().permutation(r.rows("unlabelled")), when_blind=True),
    "suspects": Queue("Suspected label errors", _suspects, needs_features=True),
    "conflicts": Queue("Disagreements to settle", lambda r: r.rows("conflict")),
    "audit": Queue("Audit", _audit, when_blind=True),
}
