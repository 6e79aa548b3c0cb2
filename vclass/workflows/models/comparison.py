"""A new model against the one in use. Only the items whose class would change can tell them apart."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress
from vclass.core.tasks import Task
from vclass.learning.model import Model
from vclass.project.store import Store
from vclass.workflows.models.predict import predict

SIGN_TEST_LEVEL = 0.05
MOST_LINES = 10
MOST_COMPARED = 3000
"""Unless asked for all, a new model is run on so many items at random, and so many labelled ones."""


class Votes(NamedTuple):
    """Of labelled items on which two models differ, how many each gets right where the other does not."""

    new: int = 0
    old: int = 0

    @property
    def lead(self) -> int:
        """1 if the new model is clearly ahead by a one-sided sign test, −1 if it is behind, and else 0."""
        is_clear = self.new != self.old and bdtr(min(self), sum(self), 0.5) < SIGN_TEST_LEVEL
        return int(np.sign(self.new - self.old)) if is_clear else 0


@dataclass(frozen=True, eq=False)
class Comparison:
    name: str
    task: Task
    rows: Array
    """The unlabelled items whose class would change, in random order."""
    old: Array
    new: Array
    """The positions of their classes, or −1."""
    compared: int
    """How many unlabelled items were compared."""
    has_rival: bool
    """Whether any model is in use."""
    unseen: Votes | None = None
    """On labels that neither has learnt from, and that are not the old model's word. None for the learner."""
    on_all: Votes = Votes()  # noqa: RUF009 (it is immutable)

    @property
    def is_worse(self) -> bool:
        """To lose on all the labels is to lose even on those that it was trained on."""
        return self.unseen is not None and -1 in (self.unseen.lead, self.on_all.lead)

    @property
    def summary(self) -> str:
        count = f"{len(self.rows):,} of {self.compared:,} unlabelled items"
        if not self.has_rival:
            return f"With {self.name}, {count} get a class."
        return f"With {self.name}, {count} change their class. {self.verdict}".strip()

    @property
    def verdict(self) -> str:
        if self.unseen is None or not self.has_rival:
            return ""
        votes = self.on_all if self.is_worse and self.unseen.lead >= 0 else self.unseen
        score = f"where the two differ, it is right on {votes.new:,} labelled items and the other on {votes.old:,}."
        if self.is_worse:
            return f"It is worse than the model in use: {score}"
        if votes.lead:
            return f"It is better than the model in use: {score}"
        advice = " Label some of the items that change." if len(self.rows) else ""
        return (
            f"It is not clear which is better: {score}{advice}"
            if sum(votes)
            else f"No label tells which is better.{advice}"
        )

    def table(self) -> list[list[str]]:
        """A header, and the kinds of change with the commonest first."""
        names = [*self.task.class_names, "no class"]
        counts = Counter(zip(self.old.tolist(), self.new.tolist(), strict=True))
        return [["From", "To", "Items"], *([names[a], names[b], f"{n:,}"] for (a, b), n in counts.most_common())]

    def __str__(self) -> str:
        lines = [f"  {old} → {new}: {count}" for old, new, count in self.table()[1:]]
        rarer = [f"  and {len(lines) - MOST_LINES} rarer kinds of change"] if len(lines) > MOST_LINES else []
        return "\n".join([self.summary, *lines[:MOST_LINES], *rarer])


def compare_classes(store: Store, name: str, new: Array, among: Array | None = None) -> Comparison:
    """`new` holds class positions, and `among` says which items to compare; both are indexed by row."""
    columns = store.columns()
    old, rows = columns.classes("predicted"), store.items.in_order_of_keys()
    rows = rows[rows < min(len(new), len(old))]
    rows = rows[columns.listed[rows] & ~columns.checked()[rows] & (True if among is None else among[rows])]
    changed = rows[old[rows] != new[rows]]
    return Comparison(name, columns.task, changed, old[changed], new[changed], len(rows), bool(store.models.active))


def compare_with_model_in_use(
    store: Store, model: Model, most: int | None = MOST_COMPARED, progress: Progress = SILENT
) -> Comparison:
    """The model is stored and run, but not put in use. Items that cannot be read are an error."""
    columns, order = store.columns(), store.items.in_order_of_keys()
    order, checked = order[columns.listed[order]], columns.checked()
    wanted = np.union1d(order[:most], order[checked[order]][:most])
    predict(store, model, progress, activate=False, only=wanted).raise_failures()
    stored, active, task = store.models.add(model), store.models.active, store.task
    theirs = store.columns_of(stored)
    among = theirs.filled("model") & (columns.filled("model") if active else True)
    new, old, labels = theirs.classes("predicted"), columns.classes("predicted"), columns.classes("label")
    comparison = compare_classes(store, stored.name, new, among)

    rows = np.flatnonzero(among & checked & (new != old))
    new_right, old_right = ((given[rows] >= 0) & ~task.differ(labels[rows], given[rows]) for given in (new, old))
    identities = sorted(store.items.identities(rows))
    cards = [model.card, *([store.models.card(active)] if active else [])]
    trained = {name for card in cards for name in card.trained_objects(identities)}
    by_old = cards[-1].trained_objects(identities)
    # A prediction that was accepted before the new model was made was never weighed against its answer.
    accepted = columns.among("label_origin", ["accepted"]) & ~columns.at_least("labelled_at", model.card.created or "9")

    def votes(left_out: set[str]) -> Votes:
        counted = np.array([name not in left_out for _, _, name, _ in identities], bool) & ~accepted[rows]
        return Votes(int(np.sum(counted & new_right & ~old_right)), int(np.sum(counted & old_right & ~new_right)))

    return replace(comparison, unseen=votes(trained), on_all=votes(by_old))
