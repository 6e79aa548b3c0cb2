"""Accepting predictions in bulk, auditing them, merging copies, and agreement between labellers."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from vclass.errors import UsageError
from vclass.items import Array
from vclass.progress import SILENT, Progress
from vclass.project.events import Event
from vclass.project.filters import matching
from vclass.project.store import Store
from vclass.review.statistics import Agreement, Audit
from vclass.tasks import Task


def confident_rows(store: Store, probability: float, where: str = "") -> Array:
    """The items that nobody has judged, and whose prediction has at least this probability."""
    if not 0 <= probability <= 1:
        raise UsageError("A probability lies between 0 and 1.")
    columns = store.columns()
    untouched = matching(columns, "unlabelled and not conflict and not unsure")
    return np.flatnonzero(matching(columns, where) & untouched & columns.where("probability", "{} >= ?", probability))


def start_audit(store: Store, size: int, seed: int | None = None) -> int:
    """Draw items at random from those accepted in bulk. Returns how many were drawn."""
    accepted = store.select("bulk")
    if not len(accepted) or size < 1:
        raise UsageError("An audit needs at least one item that was accepted in bulk.")
    drawn = np.random.default_rng(seed).permutation(accepted)[:size]
    store.labels.start_audit(drawn.tolist())
    return len(drawn)


def audit_result(store: Store) -> Audit | None:
    """An item counts once a person has labelled it."""
    drawn = store.labels.audit()
    states = [(store.labels.state(row), accepted) for row, accepted in drawn]
    checked = [state.label != accepted for state, accepted in states if state.label_origin == "human"]
    return Audit(len(drawn), len(checked), sum(checked)) if drawn else None


def agreements(store: Store) -> list[Agreement]:
    pairs = defaultdict(list)
    for first, second, *labels in store.labels.shared_opinions():
        pairs[first, second].append((labels[0], labels[1]))
    return [Agreement(people, labels) for people, labels in sorted(pairs.items())]


def describe_audit(store: Store) -> str:
    return str(audit_result(store) or "No audit has been made.")


def describe_agreement(store: Store) -> list[str]:
    return list(map(str, agreements(store))) or ["No item has been labelled independently by two people."]


@dataclass(frozen=True)
class MergeReport:
    items: int
    events: int
    conflicts: int
    agreements: list[Agreement]

    def __str__(self) -> str:
        head = f"Merged {self.events:,} new events and {self.items:,} new items. "
        head += f"Disagreements to settle: {self.conflicts:,}."
        return "\n".join([head, *map(str, self.agreements)])


def _with_known_class(event: Event, task: Task, theirs: Task) -> Event:
    """A stored label may be a class's title or code. A superseded one that is neither keeps only its links."""
    if event.type != "label" or event.value in task.class_names:
        return event
    if found := theirs.find_class(event.value):
        return event._replace(value=found.name)
    return event._replace(type="clear", value="")


def merge(store: Store, other: Store, progress: Progress = SILENT) -> MergeReport:
    """Add the other copy's classes, items and events. It is safe to repeat, and to stop and run again."""
    task, theirs = store.task, other.task
    if (task.name, task.kinds) != (theirs.name, theirs.kinds):
        raise UsageError(f"{other.path.name} is a project for the task {theirs.name}, not {task.name}.")
    for row, value in other.labels.without_class():
        if not theirs.find_class(value) and value not in task.class_names:
            raise UsageError(
                f"In {other.path.name}, {other.items.id_of(row)} has the label '{value}', which is no class. "
                "Label the item again there, or add the class."
            )
    with store.database.writing():
        for entry in theirs.classes:
            if entry.name not in task.class_names:
                store.add_class(entry.name, "" if store.task.find_class(entry.title) else entry.title)
    task = store.task
    items = events = 0
    for rows in progress.chunks("Merging", range(1, len(other.items) + 1), 500):
        keys = {row: key for row, key, _, _ in other.items.identities(rows)}
        known, history = store.items.rows_of(keys.values()), other.labels.history(rows)
        missing = [other.items.entry(row) for row, key in keys.items() if key not in known]
        with store.database.writing():
            items += store.items.add(missing)[1]
            here = store.items.rows_of(keys.values())
            events += store.labels.append(
                [
                    _with_known_class(event, task, theirs)._replace(item=here[keys[row]])
                    for row, own in history.items()
                    for event in own
                ]
            )
    return MergeReport(items, events, len(store.select("conflict")), agreements(store))
