"""`vclass.Project`: a project file, with items addressed by their ids."""

import getpass
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.core.tasks import Task
from vclass.project.label_log import Author, Change, Step
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.sciences.table import get_task
from vclass.tables.writers import to_astropy
from vclass.workflows.items.importing import ImportReport, import_files
from vclass.workflows.labels.label_import import LabelPlan, plan_labels
from vclass.workflows.models.predict import PredictReport, find_model, predict
from vclass.workflows.output import export
from vclass.workflows.reading.sources import Inputs

if TYPE_CHECKING:
    from astropy.table import Table


def default_labeller() -> str:
    try:
        return os.environ.get("VCLASS_USER") or getpass.getuser()
    except (KeyError, OSError):  # an account without a name, as in some containers
        return "unknown"


class Project:
    """Opens `path`, or creates it if it does not exist and `task` is given. Every change is on disk at once.

    Events are signed with `labeller`, by default the login name. With `blind`, that person's labels
    do not overrule those of others, so that disagreements stay visible.
    """

    def __init__(
        self, path: StrPath, task: str | Task | None = None, labeller: str | None = None, blind: bool = False
    ) -> None:
        path = Path(path)
        wanted = get_task(task) if isinstance(task, str) and not path.exists() else task
        self.store = Store.create(path, wanted) if isinstance(wanted, Task) and not path.exists() else Store(path)
        name, stored = wanted.name if isinstance(wanted, Task) else wanted, self.task.name
        if name not in (None, stored):
            self.close()
            raise UsageError(f"{path.name} is a project for the task {stored}, not {name}.")
        self.labeller, self.blind = labeller or default_labeller(), blind

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.store.items)

    def close(self) -> None:
        self.store.close()

    @property
    def task(self) -> Task:
        return self.store.task

    def add(self, paths: Inputs, **options: Any) -> ImportReport:
        """Import files and folders. Those that cannot be read are in the report's `failures`."""
        return import_files(self.store, paths, read_options(options))

    def import_labels(self, path: StrPath) -> LabelPlan:
        """From a table, or from a folder with one folder per class."""
        plan = plan_labels(self.store, Path(path))
        plan.apply(self.store, self.labeller)
        return plan

    def predict(self, model: StrPath | None = None) -> PredictReport:
        return predict(self.store, find_model(self.store, model))

    def item(self, id: str) -> Item:
        return self.store.items.load(self.store.items.row_of(id))

    def label(self, id: str, name: str | int) -> None:
        """`name` is a class's name, title or code."""
        self.mark([self.store.items.row_of(id)], "label", str(name))

    def mark_unsure(self, id: str) -> None:
        self.mark([self.store.items.row_of(id)], "unsure")

    def clear(self, id: str) -> None:
        self.mark([self.store.items.row_of(id)], "clear")

    def note(self, id: str, text: str) -> None:
        self.mark([self.store.items.row_of(id)], "note", text)

    def mark(self, rows: Sequence[int], type: str, value: str = "") -> None:
        """Label, mark as unsure, clear or annotate these rows, as one step."""
        title = type
        if type == "label":
            value = self.task.get_class(value).name
            title = f"label {value}"
        changes = [Change(row, type, value) for row in rows]
        self.store.labels.record(changes, Author(self.labeller, blind=self.blind), self._title(title, rows))

    def accept(self, rows: Sequence[int], bulk: bool = False) -> int:
        """Make these rows' predictions their labels, as one step. Returns how many were accepted.

        More than one row always counts as accepted in bulk. Such a step passes over the items that are in
        conflict or have a label, unless that label was itself accepted in bulk.
        """
        rows = list(dict.fromkeys(rows))
        bulk = bulk or len(rows) > 1
        model = self.store.models.active
        records = self.store.columns().records(rows, ["predicted", "label", "bulk", "conflict"])
        changes = []
        for row, record in zip(rows, records, strict=True):
            judged = record["conflict"] or (record["label"] and not record["bulk"])
            if record["predicted"] and not (bulk and judged):
                changes.append(Change(row, "label", str(record["predicted"])))
        author = Author(self.labeller, "accepted", f"{model.name} {model.key}" if model else "", bulk=bulk)
        self.store.labels.record(changes, author, self._title("accept", [change.row for change in changes]))
        return len(changes)

    def _title(self, what: str, rows: Sequence[int]) -> str:
        if len(rows) != 1:
            return f"{what} on {len(rows):,} items"
        return f"{what} on {self.store.items.id_of(rows[0])}"

    def undo(self) -> Step | None:
        return self.store.labels.revert(self.labeller)

    def redo(self) -> Step | None:
        return self.store.labels.revert(self.labeller, redo=True)

    def table(self, where: str = "") -> "Table":
        """What an export holds, as an astropy Table."""
        columns = self.store.columns()
        return to_astropy(export.table_types(columns), export.records(columns, self.store.select(where)))

    def export(self, path: StrPath, where: str = "", format: str | None = None) -> int:
        return export.export(self.store, Path(path), self.store.select(where), format)
