"""Labels from a table or from one folder per class. A plan shows what would change before anything does."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from vclass.core.errors import ReadError
from vclass.core.items import Cell
from vclass.core.tasks import Task
from vclass.project.event_log import Author, Change
from vclass.project.events import Event, in_force, state_of
from vclass.project.store import Store
from vclass.sciences.table import measured_columns, science_of
from vclass.tables.facts import facts_in_file
from vclass.tables.input_file import InputFile
from vclass.tables.labels.header import Vocabulary
from vclass.tables.labels.rows import LabelRow, label_rows, read_tables
from vclass.tables.options import ReadOptions
from vclass.workflows.labels.label_matching import Matcher
from vclass.workflows.labels.origins import HISTORY_COLUMNS, author_of, history_labels, label_in_folder
from vclass.workflows.reading.read import read_sources
from vclass.workflows.reading.sources import Sources

Matches = list[tuple[LabelRow, list[int]]]


@dataclass
class LabelPlan:
    path: Path
    changes: list[Change] = field(default_factory=list)
    catalogue: dict[int, dict[str, Cell]] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    """Ids that match no item."""
    conflicts: list[str] = field(default_factory=list)
    """Items that would have two different labels, and so none until someone settles it."""
    unknown: list[str] = field(default_factory=list)
    """Rows whose label is no class of the task."""
    remarks: list[str] = field(default_factory=list)
    """How the table was read, where that is not plain."""

    @property
    def source(self) -> str:
        return self.path.name

    @property
    def labels(self) -> int:
        return sum(change.type == "label" for change in self.changes)

    def report(self, most: int = 20) -> str:
        tags = sum(change.type == "tag" for change in self.changes)
        new = f"{self.labels:,} new labels" + (f" and {tags:,} tags" if tags else "")
        lines = [f"{self.source}: {new}; catalogue columns for {len(self.catalogue):,} items."]
        for problems, title in (
            (self.unmatched, "ids match no item"),
            (self.conflicts, "conflict with another label; both are kept until you settle it"),
            (self.unknown, "rows name no class of this task"),
        ):
            if problems:
                shown = problems if len(problems) <= most else [*problems[:most], "…"]
                lines.append(f"{len(problems):,} {title}: {', '.join(shown)}")
        if self.unknown:
            lines.append("If those are classes of your own, add them to the project, and import the labels again.")
        return "\n".join(lines + self.remarks)

    def apply(self, store: Store, who: str) -> None:
        """What the table does not credit to somebody is signed with `who`."""
        changes = [
            change._replace(author=replace(change.author, who=change.author.who or who)) if change.author else change
            for change in self.changes
        ]
        values = [Change(row, "catalogue", value) for row, value in store.catalogue.changes_to(self.catalogue).items()]
        author = Author(who, "imported", from_table=True)
        store.steps.record(values + changes, author, f"import of labels from {self.source}")
        if self.path.is_file():
            store.items.note_table(self.path)


def class_folders(folder: Path, task: Task) -> list[Path]:
    """The folders in `folder` that are named for a class, by name, title or code."""
    return (
        [path for path in sorted(folder.iterdir()) if path.is_dir() and task.find_class(path.name)]
        if folder.is_dir()
        else []
    )


def plan_labels(store: Store, path: Path, options: ReadOptions = ReadOptions()) -> LabelPlan:
    task, plan = store.task, LabelPlan(path.absolute())
    matches = _from_folders(store, path, options, plan) if path.is_dir() else _from_table(store, path, plan)
    wanted: dict[int, list[LabelRow]] = defaultdict(list)
    for entry, rows in matches:
        if not rows:
            plan.unmatched.append(f"{entry.id}/{entry.part}" if entry.part and entry.id == entry.object else entry.id)
        if entry.label and not task.find_class(entry.label):
            plan.unknown.append(f"{entry.id} ('{entry.label}')")
        for row in rows:
            wanted[row].append(entry)
            if entry.catalogue:
                plan.catalogue.setdefault(row, {}).update(entry.catalogue)
    rows = list(wanted)
    for start in range(0, len(rows), 5000):
        history = store.events.history(rows[start : start + 5000])
        for row in rows[start : start + 5000]:
            _plan_item(plan, task, row, wanted[row], history[row])
    return plan


def _plan_item(plan: LabelPlan, task: Task, row: int, entries: list[LabelRow], events: list[Event]) -> None:
    state = state_of(events)
    # Skip a label that a table has given before, so that it cannot undo a later correction.
    said = {(event.type, event.value) for event in in_force(events) if event.from_table}
    said |= {("label", state.label or ""), ("note", state.note or "")}
    said |= {("tag", tag) for tag in (state.tags or "").split()}
    if state.unsure:
        said.add(("unsure", ""))
    changes = []
    # Of rows that agree, one that comes from a model counts, since the others may be copies of it.
    for entry in sorted(entries, key=lambda entry: (not entry.bulk, entry.origin != "accepted")):
        if entry.label and (found := task.find_class(entry.label)):
            changes.append(Change(row, "label", found.name, author_of(entry, importer="")))
    changes += [Change(row, "note", entry.note) for entry in entries if entry.note]
    changes += [Change(row, "unsure") for entry in entries if entry.unsure]
    changes += [Change(row, "tag", tag) for entry in entries for tag in entry.tags]
    labels = []
    for change in changes:
        if (change.type, change.value) not in said:
            said.add((change.type, change.value))
            plan.changes.append(change)
            if change.type == "label":
                labels.append(change.value)
    if labels and (len(labels) > 1 or state.label or state.conflict):
        plan.conflicts.append(f"{entries[0].id} ({' against '.join(filter(None, [*labels, state.label]))})")


def _from_table(store: Store, path: Path, plan: LabelPlan) -> Matches:
    task, matcher = store.task, Matcher(store)
    known = Vocabulary(
        is_class=cache(lambda text: task.find_class(text) is not None),
        is_item=lambda text: bool(matcher.named(text)),
        measurements=tuple(
            measured_columns(task, [c.name for c in store.columns().by_name.values() if not c.catalogue])
        ),
        summary_of=science_of(task).summary_of,
    )
    entries = []
    try:
        tables, plan.remarks = read_tables(InputFile.open(path), known)
        for table in tables:
            if table.has("id", *HISTORY_COLUMNS):
                entries += history_labels(table)
            else:
                rows, remarks = label_rows(table, known)
                entries += rows
                plan.remarks += remarks
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from error
    return list(zip(entries, matcher.match(entries), strict=True))


def _from_folders(store: Store, folder: Path, options: ReadOptions, plan: LabelPlan) -> Matches:
    task = store.task
    folders = class_folders(folder, task)
    if not folders:
        raise ReadError(f"{folder}: none of its folders is named for a class ({', '.join(task.class_names)})")
    entries, keys = [], []
    for class_folder in folders:
        label = task.get_class(class_folder.name).name
        for source in Sources.of(class_folder).file_sources():
            items, failures = read_sources([source], options, task.kinds)
            plan.remarks += [f"No label from {failure}" for failure in failures]
            facts = facts_in_file(InputFile.open(Path(source.path)).content) if items else {}
            for item in items:
                entry = label_in_folder(item.id, label, facts)
                entries.append(replace(entry, object=item.object, part=item.part, source=item.source))
                keys.append(facts.get("key", item.key))
    same_data = store.items.rows_of(keys) | store.items.rows_read_as(keys)
    unlisted = store.items.unlisted(same_data.values())
    same_data = {key: row for key, row in same_data.items() if row not in unlisted}
    return [
        (entry, [same_data[key]] if key in same_data else rows)
        for entry, key, rows in zip(entries, keys, Matcher(store).match(entries), strict=True)
    ]
