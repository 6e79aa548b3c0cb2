"""The table of queues, on a project."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vclass.core.errors import ProjectError, UsageError
from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress
from vclass.learning import queues
from vclass.learning.features import Features
from vclass.learning.learner_fit import held_out_totals
from vclass.project.columns import Columns
from vclass.project.filters import matching
from vclass.project.store import Store
from vclass.workflows.models.basis import Basis, load_basis
from vclass.workflows.models.comparison import compare_with_model_in_use
from vclass.workflows.models.learning import Lesson, require_lesson, teach, what_would_change
from vclass.workflows.models.predict import find_model
from vclass.workflows.models.selection import current_rows

RECOMMENDED = "recommended"
OFFERED_OF_ALL, MOST_OFFERED = 100, 500
"""Of a long list of ids, only the start counts as offered: further down, people pick and choose."""
MODEL_SHARE = 0.15
"""Of the probabilities by which doubt is judged: where the learner departs from its model, either may be wrong."""


@dataclass(frozen=True, eq=False)
class Request:
    store: Store
    columns: Columns
    mask: Array
    """The items that may be listed."""
    basis: Basis | None = None
    lesson: Lesson | None = None
    subject: int = 0
    """The position of the class, or the row of the item, that the queue is about."""
    progress: Progress = SILENT

    def rows(self, where: str) -> Array:
        """In the project's random order, which then also breaks ties."""
        passing = self.mask & matching(self.columns, where)
        rows: Array = self.random_order[passing[self.random_order]]
        return rows

    @cached_property
    def random_order(self) -> Array:
        order = self.store.items.in_order_of_keys()
        known: Array = order[order < min(len(self.mask), len(self.features.known) if self.basis else len(self.mask))]
        return known

    @property
    def features(self) -> Features:
        assert self.basis is not None
        return self.basis.features

    @cached_property
    def labelled(self) -> Array:
        rows = self.random_order
        labelled: Array = rows[self.columns.checked()[rows] & self.features.known[rows]]
        return labelled

    def totals(self, rows: Array) -> Array:
        """The probabilities of the learner, or until there is one, those of the model in use."""
        if self.lesson and self.lesson.task == self.columns.task:
            return np.asarray(self.lesson.totals[rows])
        return np.column_stack([self.columns.numbers(f"p_{name}")[rows] for name in self.columns.task.class_names])


@dataclass(frozen=True)
class Queue:
    title: str
    order: Callable[[Request], Array]
    needs_features: bool = False
    follows_labels: bool = False
    """Whether it takes the learner, and is put in order again after every label."""
    when_blind: bool = False
    """Whether it gives away neither predictions nor others' labels."""
    offers: bool = True
    """Whether the model chooses its items. The learner then trusts that their labels were not sought out."""


def _least_certain(request: Request, where: str = "unlabelled") -> Array:
    """Where no model has an answer yet, every item is in doubt, and the queue is a varied sample."""
    rows, task, features = request.rows(where), request.columns.task, request.features
    totals = np.nan_to_num(request.totals(rows))
    if features.model_classes:
        of_model = np.exp(features.log_probabilities(rows)) @ task.membership(features.model_classes)
        totals = np.where(
            totals.any(axis=1, keepdims=True), (1 - MODEL_SHARE) * totals + MODEL_SHARE * of_model, of_model
        )
    doubts = np.where(features.known[rows], queues.doubt(task, totals) if totals.any() else 1, -1)
    return queues.least_certain(rows, doubts, features, request.labelled)


def _recommended(request: Request) -> Array:
    """Labels that were accepted in bulk have not been checked, and so are picked at random too."""
    picks = request.rows("(unlabelled or bulk) and not unsure")
    picks = picks[request.features.known[picks]]
    offered = int(np.argmax(request.random_order == picks[0])) if len(picks) else 0
    doubtful = _least_certain(request, "unlabelled and not unsure")
    # An item with no class is no wrong prediction, and is often one that a person cannot judge either.
    doubtful = doubtful[np.argsort(~request.columns.filled("predicted")[doubtful], kind="stable")]
    return queues.with_random_picks(doubtful, picks, len(request.labelled), offered)


def _most_likely(request: Request) -> Array:
    rows = request.rows("unlabelled")
    return queues.highest_first(rows, request.totals(rows)[:, request.subject])


def _against_rule(request: Request) -> Array:
    columns = request.columns
    rows = np.flatnonzero(request.mask & columns.task.differ(columns.classes("predicted"), columns.classes("rule")))
    return queues.highest_first(rows, columns.numbers("probability")[rows])


def _lesson(request: Request) -> Lesson:
    assert request.basis is not None
    return require_lesson(request.store, request.basis)


def _suspects(request: Request) -> Array:
    lesson = _lesson(request)
    totals = held_out_totals(request.features, lesson.task, lesson.labels)
    ranked = queues.highest_first(lesson.labels.rows, -totals[np.arange(len(totals)), lesson.labels.classes])
    return ranked[request.mask[ranked]]


def _changes(request: Request) -> Array:
    rows = what_would_change(request.store, _lesson(request), request.progress).rows
    return rows[request.mask[rows]]


def _audit(request: Request) -> Array:
    drawn = np.array([row for row, _ in request.store.labels.audit()], int)
    return drawn[request.store.columns().filled("bulk")[drawn]]


QUEUES = {
    RECOMMENDED: Queue("Recommended", _recommended, needs_features=True, follows_labels=True),
    "uncertain": Queue("Least certain first", _least_certain, needs_features=True, follows_labels=True),
    "unusual": Queue(
        "Most unusual first",
        lambda r: queues.most_unusual(r.rows("unlabelled"), r.features, r.labelled),
        needs_features=True,
        follows_labels=True,
    ),
    "likely": Queue("Most likely", _most_likely, needs_features=True, follows_labels=True),
    "changes": Queue("Classes that the learner would change", _changes, needs_features=True),
    "rule": Queue("Model against rule", _against_rule),
    "similar": Queue(
        "Similar to this item", lambda r: queues.most_similar(r.rows(""), r.subject, r.features), needs_features=True
    ),
    "unsure": Queue("Marked unsure", lambda r: np.sort(r.rows("unsure")), offers=False),
    "random": Queue(
        "Random", lambda r: r.rows("unlabelled" if r.columns.blind else "unlabelled or bulk"), when_blind=True
    ),
    "suspects": Queue("Suspected label errors", _suspects, needs_features=True, offers=False),
    "conflicts": Queue("Disagreements to settle", lambda r: np.sort(r.rows("conflict")), offers=False),
    "audit": Queue("Audit", _audit, when_blind=True),
}


def queue_ids(
    store: Store,
    name: str = RECOMMENDED,
    n: int | None = None,
    where: str = "",
    of: str = "",
    progress: Progress = SILENT,
) -> list[str]:
    """`of` is the class for `likely`, the item for `similar`, and for `changes` a model in place of the learner."""
    if name not in QUEUES:
        raise UsageError(f"There is no queue '{name}'; choose from {', '.join(QUEUES)}.")
    if n is not None and n < 1:
        raise UsageError("The number of items is at least 1.")
    subjects = {"likely": "class", "similar": "item"}
    if name in subjects and not of:
        raise UsageError(f"The queue {name} is about one {subjects[name]}; name it with --of.")
    if of and name not in (*subjects, "changes"):
        raise UsageError(f"The queue {name} takes no --of.")
    queue, subject = QUEUES[name], store.items.row_of(of) if name == "similar" else 0
    if name == "likely":
        subject = store.task.classes.index(store.task.get_class(of))
    store.select(where)  # a wrong filter is better refused before the work
    if not len(store.items):
        return []
    if name == "changes" and of:
        rows = compare_with_model_in_use(store, find_model(store, of), None, progress).rows
        rows = rows[np.isin(rows, current_rows(store, where, progress)[0])]
    else:
        basis = load_basis(store, progress) if queue.needs_features else None
        lesson, columns = teach(store, basis) if basis and queue.follows_labels else None, store.columns()
        rows = queue.order(Request(store, columns, matching(columns, where), basis, lesson, subject, progress))
    if queue.offers:
        with suppress(ProjectError):  # a project that is read-only can still be listed
            store.labels.note_offered(rows[: min(n or OFFERED_OF_ALL, MOST_OFFERED)].tolist())
    return [str(record["id"]) for record in store.columns().records(rows[:n], ["id"])]
