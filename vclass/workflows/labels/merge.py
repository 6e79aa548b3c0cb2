"""Merging another copy of a project."""

from dataclasses import dataclass

from vclass.core.errors import UsageError
from vclass.core.progress import SILENT, Progress
from vclass.core.tasks import Task
from vclass.learning.label_statistics import Agreement
from vclass.project.events import Event
from vclass.project.store import Store
from vclass.workflows.labels.audit import agreements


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


def merge_copy(store: Store, other: Store, progress: Progress = SILENT) -> MergeReport:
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
