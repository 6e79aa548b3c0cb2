"""Labels from a table or from one folder per class. A plan shows what would change before anything does."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from vclass.errors import ReadError
from vclass.formats.input_file import InputFile
from vclass.formats.label_table import LabelRow, read_label_rows
from vclass.formats.options import ReadOptions
from vclass.formats.registry import find_files
from vclass.items import Cell
from vclass.project.events import Event, in_force, state_of
from vclass.project.label_log import Author, Change
from vclass.project.store import Store
from vclass.tasks import Task
from vclass.workflows.reading import read_files


@dataclass
class LabelPlan:
    source: str
    changes: list[Change] = field(default_factory=list)
    catalogue: dict[int, dict[str, Cell]] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    """Ids that match no item."""
    conflicts: list[str] = field(default_factory=list)
    """Items that would have two different labels, and so none until someone settles it."""
    unknown: list[str] = field(default_factory=list)
    """Rows whose label is no class of the task."""

    @property
    def labels(self) -> int:
        return sum(change.type == "label" for change in self.changes)

    def report(self, most: int = 20) -> str:
        lines = [f"{self.source}: {self.labels:,} new labels; catalogue columns for {len(self.catalogue):,} items."]
        for problems, title in (
            (self.unmatched, "ids match no item"),
            (self.conflicts, "conflict with another label; both are kept until you settle it"),
            (self.unknown, "rows name no class of this task"),
        ):
            if problems:
                lines.append(
                    f"{len(problems):,} {title}: {', '.join(problems[:most])}" + ", …" * (len(problems) > most)
                )
        return "\n".join(lines)

    def apply(self, store: Store, who: str) -> None:
        with store.database.writing():
            store.items.set_catalogue(self.catalogue)
            store.labels.record(self.changes, Author(who, "imported"), f"import of labels from {self.source}")


def class_folders(folder: Path, task: Task) -> list[Path]:
    """The folders in `folder` that are named for a class, by name, title or code."""
    return (
        [path for path in sorted(folder.iterdir()) if path.is_dir() and task.find_class(path.name)]
        if folder.is_dir()
        else []
    )


def plan_labels(store: Store, path: Path, options: ReadOptions = ReadOptions()) -> LabelPlan:
    task, plan = store.task, LabelPlan(path.absolute().name)
    matches = list(_from_folders(store, path, options) if path.is_dir() else _from_table(store, path))
    wanted: dict[int, list[LabelRow]] = defaultdict(list)
    for entry, rows in matches:
        plan.unmatched += [entry.id] * (not rows)
        if entry.label and not task.find_class(entry.label):
            plan.unknown.append(f"{entry.id} ('{entry.label}')")
        for row in rows:
            wanted[row].append(entry)
            if entry.catalogue:
                plan.catalogue.setdefault(row, {}).update(entry.catalogue)
    rows = list(wanted)
    for start in range(0, len(rows), 5000):
        history = store.labels.history(rows[start : start + 5000])
        for row in rows[start : start + 5000]:
            _plan_item(plan, task, row, wanted[row], history[row])
    return plan


def _plan_item(plan: LabelPlan, task: Task, row: int, entries: list[LabelRow], events: list[Event]) -> None:
    state = state_of(events)
    # What this or another table said before is not said again, even if a person has corrected it since.
    said = {(event.type, event.value) for event in in_force(events) if event.origin == "imported"}
    said |= {("label", state.label or ""), ("note", state.note or ""), *[("unsure", "")] * state.unsure}
    statements = [("label", found.name) for entry in entries if entry.label and (found := task.find_class(entry.label))]
    statements += [("note", entry.note) for entry in entries if entry.note]
    statements += [("unsure", "") for entry in entries if entry.unsure]
    new = [statement for statement in dict.fromkeys(statements) if statement not in said]
    plan.changes += [Change(row, *statement) for statement in new]
    labels = [value for type, value in new if type == "label"]
    if labels and (len(labels) > 1 or state.label or state.conflict):
        plan.conflicts.append(f"{entries[0].id} ({' against '.join(filter(None, [*labels, state.label]))})")


def _from_table(store: Store, path: Path) -> Iterator[tuple[LabelRow, list[int]]]:
    task = store.task
    try:
        entries = read_label_rows(InputFile.open(path), lambda text: task.find_class(text) is not None)
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from error
    by_file: dict[str, list[int]] = {}
    for entry in entries:
        rows = store.items.named(entry.id)
        if not rows and not entry.id.isdecimal():  # tables often list file names
            by_file = by_file or _rows_by_file_name(store)
            rows = by_file.get(PurePath(entry.id).name, [])
        yield entry, rows


def _rows_by_file_name(store: Store) -> dict[str, list[int]]:
    """Only the names, with or without their extension, that a single file has."""
    files: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, _, _, source in store.items.identities(store.select()):
        for name in {PurePath(source).name, PurePath(source).stem}:
            files[name][source].append(row)
    return {"": []} | {name: next(iter(sources.values())) for name, sources in files.items() if len(sources) == 1}


def _from_folders(store: Store, folder: Path, options: ReadOptions) -> Iterator[tuple[LabelRow, list[int]]]:
    task = store.task
    folders = class_folders(folder, task)
    if not folders:
        raise ReadError(f"{folder}: none of its folders is named for a class ({', '.join(task.class_names)})")
    for class_folder in folders:
        for file in find_files(class_folder):
            for item in read_files([file], options, task.kinds)[0]:
                rows = list(store.items.rows_of([item.key]).values())
                yield (
                    LabelRow(item.id, class_folder.name),
                    rows or store.items.named(item.object + f"/{item.part}" * bool(item.part)),
                )
