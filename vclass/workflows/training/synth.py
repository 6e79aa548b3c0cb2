"""Making a synthetic set, into a project or a folder."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vclass.core.errors import UsageError, VclassError
from vclass.core.files import StrPath, atomic_folder
from vclass.core.items import Item
from vclass.core.parallel import map_chunks
from vclass.core.progress import SILENT, Progress
from vclass.core.tasks import Task
from vclass.learning.recipes import Recipe, SyntheticSet
from vclass.project.entry import Entry
from vclass.project.event_log import Author, Change
from vclass.project.steps import NewStep
from vclass.project.store import Store
from vclass.sciences.item_files import write_item
from vclass.sciences.table import science_of
from vclass.sciences.targets import check_output
from vclass.tables.labels.rows import LabelRow
from vclass.tables.writers import write_table
from vclass.workflows.labeller import default_labeller
from vclass.workflows.labels.origins import author_of, facts_of_label

Label = str | LabelRow
"""A true class, or the label of a real item with its origin."""
Batches = Iterable[Sequence[tuple[Item, Label]]]
LARGE_BYTES = 100_000_000


def size_in_words(size_bytes: float) -> str:
    return f"{size_bytes / 1e9:,.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:,.1f} MB"


def check_room(recipe: Recipe, target: Path) -> None:
    folder = next(path for path in target.absolute().parents if path.exists())
    if (free := shutil.disk_usage(folder).free) < recipe.size_bytes:
        raise VclassError(
            f"The set needs about {size_in_words(recipe.size_bytes)}, and {folder} has {size_in_words(free)} free."
        )


def check_classes(needed: Task, task: Task, what: str) -> None:
    if science_of(needed) is not science_of(task) or not set(needed.class_names) <= set(task.class_names):
        raise UsageError(f"{what} is for the task {needed.name}, not {task.name}.")


def save_recipe(recipe: Recipe, path: Path) -> None:
    check_output(path, recipe.files)
    recipe.save(path)


def generate(recipe: Recipe, progress: Progress = SILENT) -> Iterator[list[tuple[Item, str]]]:
    for synthetic in recipe.sets:
        stage, size, done = f"Generating {synthetic.name}", synthetic.generator.batch, 0
        chunks = (range(start, min(start + size, synthetic.n)) for start in range(0, synthetic.n, size))
        progress.update(stage, 0, synthetic.n)
        for batch in map_chunks(SyntheticSet.items, synthetic, chunks):
            yield batch
            progress.update(stage, done := done + len(batch), synthetic.n)


def add_to_project(store: Store, batches: Batches, labelled: bool = True, who: str = "") -> int:
    """True classes become labels of origin `synthetic`. With `who`, it is a step. Returns the number of new items."""
    step, count = NewStep(store.steps, who, "generated set") if who else None, 0
    for batch in batches:
        entries = [Entry.of(item) for item, _ in batch]
        with store.database.writing():
            last_row = store.items.last_row
            added = store.add_items(entries, step)
            changes = [
                Change(row, "label", label)
                if isinstance(label, str)
                else Change(row, "label", label.label, author_of(label, "generator"))
                for row, (_, label) in zip(added.rows, batch, strict=True)
                if labelled and row > last_row
            ]
            store.events.record(changes, Author("generator", "synthetic", from_table=True))
        count += len(added.new)
    return count


def write_to_folder(folder: Path, batches: Batches, inputs: Iterable[StrPath] = ()) -> int:
    """One folder per class. The true parameters go beside it, in FOLDER-truth.csv."""
    truth, truth_path = [], folder.absolute().with_name(f"{folder.absolute().name}-truth.csv")
    with atomic_folder(folder) as draft:
        check_output(truth_path, inputs)
        for item, label in (pair for batch in batches for pair in batch):
            name, facts = (label, {}) if isinstance(label, str) else (label.label, facts_of_label(label))
            (draft / name).mkdir(exist_ok=True)
            write_item(item, draft / name, facts)
            truth.append({"id": item.id, "label": name, **facts, **item.catalogue})
    write_table(truth_path, dict.fromkeys((name for record in truth for name in record), str), truth)
    return len(truth)


def synthesise(target: Path, task: Task, batches: Batches, inputs: Iterable[StrPath] = (), who: str = "") -> int:
    """Into a project, which is created if need be, if the name ends with .vclass; else into a new folder."""
    if target.suffix.lower() != ".vclass":
        return write_to_folder(target, batches, inputs)
    with Store(target) if target.exists() else Store.create(target, task) as store:
        check_classes(task, store.task, "The recipe")
        return add_to_project(store, batches, who=who or default_labeller())
