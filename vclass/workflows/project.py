"""`vclass.Project`: a project file, with items addressed by their ids."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.core.tasks import Task
from vclass.learning.errors_left import ErrorsLeft
from vclass.project.event_log import Author, Change
from vclass.project.events import PROJECT_ROW
from vclass.project.steps import Step
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.sciences.table import get_task
from vclass.tables.writers import to_astropy
from vclass.workflows import classes
from vclass.workflows.items import changes
from vclass.workflows.items.catalogues import RADIUS_ARCSEC, CataloguePlan, plan_catalogue
from vclass.workflows.items.conflicts import Rival, rivals_of, settle
from vclass.workflows.items.importing import ImportReport, import_files
from vclass.workflows.items.joining import join_as_visits
from vclass.workflows.items.rereading import read_again
from vclass.workflows.labeller import default_labeller
from vclass.workflows.labels.accepting import accept_predictions
from vclass.workflows.labels.errors_left import DEFAULT_PURITY, current_errors_left
from vclass.workflows.labels.label_import import LabelPlan, plan_labels
from vclass.workflows.labels.merge import MergeReport, merge_copy
from vclass.workflows.labels.queues import RECOMMENDED, queue_ids
from vclass.workflows.labels.tagging import tag_items
from vclass.workflows.models.learning import LearnReport, learn
from vclass.workflows.models.predict import PredictReport, predict_with
from vclass.workflows.models.selection import chosen_rows, current_rows
from vclass.workflows.output import export
from vclass.workflows.reading.sources import Inputs

if TYPE_CHECKING:
    from astropy.table import Table

    from vclass.workflows.online.lookup import LookupReport

MARKS = ("label", "unsure", "clear", "note")


class Project:
    """A project file: items, their labels and their predictions.

    Every change is on disk when its call returns, and is one step that `undo` takes back.

    Parameters
    ----------
    path : path-like
        The ``.vclass`` file. It is created if it does not exist and `task` is given.
    task : str, optional
        The name of a task. A project that exists must have this one.
    labeller : str, optional
        Who signs the changes; by default ``VCLASS_USER``, else the login name.
    blind : bool
        If true, this person's labels supersede only their own, so that disagreements stay visible.

    Examples
    --------
    >>> with vclass.Project("stars.vclass", task="pulsation") as project:
    ...     project.add("light-curves")
    ...     project.predict()
    ...     project.label("GD 358", "pulsator")
    ...     project.export("labels.ecsv", where="labelled")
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
        """Close the file, as the end of a ``with`` block does."""
        self.store.close()

    @property
    def task(self) -> Task:
        """The project's task, with any classes that were added to it."""
        return self.store.task

    def add(self, paths: Inputs, **options: Any) -> ImportReport:
        """Import files, folders or tables. What is in the project already is not added again.

        Parameters
        ----------
        paths : path-like, astropy.table.Table, or a list of those
            A Table may be a TimeSeries, or lightkurve's LightCurve.
        **options
            Reading options, such as ``time_unit="h"``.

        Returns
        -------
        ImportReport
            With the count ``added``, the ids that newer data has ``extended``, the ``failures``, and
            what was ``assumed``.
        """
        return import_files(self.store, paths, read_options(options), who=self.labeller)

    def import_labels(self, path: StrPath) -> LabelPlan:
        """Import labels. One that differs from an item's label is kept beside it, as a conflict.

        Parameters
        ----------
        path : path-like
            A table, or a folder with one folder per class.

        Returns
        -------
        LabelPlan
            With the lists ``unmatched``, ``conflicts`` and ``unknown``.
        """
        plan = plan_labels(self.store, Path(path))
        plan.apply(self.store, self.labeller)
        return plan

    def add_catalogue(
        self, path: StrPath, match: str | None = None, radius_arcsec: float = RADIUS_ARCSEC, dry_run: bool = False
    ) -> CataloguePlan:
        """Give the items the columns of a catalogue.

        Parameters
        ----------
        path : path-like
            The table.
        match : {"id", "sky"}, optional
            By default, by id if any id matches, and else on the sky.
        radius_arcsec : float
            How far a match on the sky may lie.
        dry_run : bool
            If true, only find the matches.

        Returns
        -------
        CataloguePlan
            With the ``matches`` by id, and the lists ``unmatched`` and ``ambiguous``.
        """
        plan = plan_catalogue(self.store, Path(path), match, radius_arcsec)
        if not dry_run:
            plan.apply(self.store, self.labeller)
        return plan

    def lookup(self, where: str = "", again: bool = False) -> "LookupReport":
        """Add what Gaia DR3, VSX and SIMBAD know of the items, as catalogue columns and as one step.

        Their positions go to the CDS, and the names of those without a position to MAST.

        Parameters
        ----------
        where : str
            A filter.
        again : bool
            If true, also the items that have been looked up before.

        Returns
        -------
        LookupReport
            It prints as a sentence, and has ``counts`` by column.

        Raises
        ------
        VclassError
            If a service is slow, down or answers in part. Nothing has changed then.
        """
        from vclass.workflows.online.lookup import plan_lookup

        rows = current_rows(self.store, where)[0] if where else self.store.select()
        found = plan_lookup(self.store, rows.tolist(), again)
        found.apply(self.store, self.labeller)
        return found.report

    def merge(self, path: StrPath) -> MergeReport:
        """Add the items, labels, edits and catalogue values of another copy, which is left as it is.

        Parameters
        ----------
        path : path-like
            The other project.

        Returns
        -------
        MergeReport
            With the counts ``items``, ``events`` and ``conflicts``.
        """
        with Store(Path(path), read_only=True) as other:
            return merge_copy(self.store, other, who=self.labeller)

    def predict(self, model: StrPath | None = None) -> PredictReport:
        """Put a model in use, and run it on the items that it has not seen.

        Parameters
        ----------
        model : str or path-like, optional
            ``"rule"``, a bundled model, one in the project, or an ``.onnx`` file. By default, the one in use.

        Returns
        -------
        PredictReport
            With the count ``predicted``, the ``failures`` and any ``notice``.
        """
        return predict_with(self.store, model)

    def item(self, id: str) -> Item:
        """Load one item, with its edits applied.

        Parameters
        ----------
        id : str
            Its id, or its object if that has no other item.

        Returns
        -------
        Item
            As `vclass.read` gives them.
        """
        return self.store.items.load(self.store.items.row_of(id))

    def label(self, id: str, name: str | int) -> None:
        """Label one item.

        Parameters
        ----------
        id : str
            The item.
        name : str or int
            A class's name, title or code.
        """
        self.mark([self.store.items.row_of(id)], "label", str(name))

    def mark_unsure(self, id: str) -> None:
        """Mark the item with this id as unsure. Its label stays."""
        self.mark([self.store.items.row_of(id)], "unsure")

    def clear(self, id: str) -> None:
        """Take the label and the unsure mark from the item with this id."""
        self.mark([self.store.items.row_of(id)], "clear")

    def note(self, id: str, text: str) -> None:
        """Give the item with this id a note, in place of any that it has."""
        self.mark([self.store.items.row_of(id)], "note", text)

    def tag(self, id: str, tag: str, on: bool = True) -> None:
        """Give the item with this id a tag, or with `on` false take it away."""
        tag_items(self.store, [self.store.items.row_of(id)], tag, on, Author(self.labeller, blind=self.blind))

    def add_class(self, name: str, under: str = "") -> None:
        """Add a class of your own. One that stands `under` another counts as that one in filters and scores."""
        classes.add_class(self.store, name, under, self.labeller)

    def merge_class(self, name: str, into: str) -> None:
        """Have the labels and predictions of a class of your own count as those of another."""
        classes.merge_class(self.store, name, into, self.labeller)

    def remove_class(self, name: str) -> None:
        """Remove a class of your own. Its labels count as its parent's, or as none; `undo` brings them back."""
        classes.remove_class(self.store, name, self.labeller)

    def queue(self, by: str = RECOMMENDED, n: int | None = None, where: str = "", of: str = "") -> list[str]:
        """List the items to label next.

        Parameters
        ----------
        by : str
            The name of a queue, such as ``"unusual"``.
        n : int, optional
            Give only the first so many.
        where : str
            A filter.
        of : str
            The class for ``"likely"``, the item for ``"similar"``, or a model for ``"changes"``.

        Returns
        -------
        list of str
            Their ids.
        """
        return queue_ids(self.store, by, n, where, of)

    def learn(self, columns: Sequence[str] | None = None, dry_run: bool = False) -> LearnReport:
        """Correct the model from the labels, and put the result in use.

        Parameters
        ----------
        columns : list of str, optional
            Catalogue columns or measurements to learn from as well, from now on. By default, those given last.
        dry_run : bool
            If true, only find out what would change.

        Returns
        -------
        LearnReport
            With the number of ``labels``, and the number of unlabelled items whose class has ``changed``.
        """
        return learn(self.store, [columns] if isinstance(columns, str) else columns, self.labeller, dry_run)

    def progress(self, purity: float = DEFAULT_PURITY) -> ErrorsLeft:
        """Estimate how many of the predictions that nobody has checked are wrong.

        Parameters
        ----------
        purity : float
            The share of all items that should end up right.

        Returns
        -------
        ErrorsLeft
            With ``wrong_left``, ``wrong_left_low``, ``wrong_left_high``, ``labels_needed`` and ``by_class``.
        """
        return current_errors_left(self.store, purity)

    def mark(self, rows: Sequence[int], type: str, value: str = "") -> None:
        """Label, mark as unsure, clear or annotate these rows, as one step."""
        if type not in MARKS:
            raise UsageError(f"'{type}' is no kind of change; there are {', '.join(MARKS)}.")
        title = type
        if type == "label":
            value = self.task.get_class(value).name
            title = f"label {value}"
        author, marks = Author(self.labeller, blind=self.blind), [Change(row, type, value) for row in rows]
        self.store.steps.record(marks, author, changes.step_title(self.store, f"{title} on", rows))

    def accept(self, rows: Sequence[int], bulk: bool = False) -> int:
        """Make these rows' predictions their labels, as one step. Returns how many were accepted."""
        return accept_predictions(self.store, rows, self.labeller, bulk)

    def remove(self, *ids: str, where: str = "") -> int:
        """Remove items from lists, tables and training. `undo` and `restore` bring them back, with their labels.

        Parameters
        ----------
        *ids : str
            Items, or objects with all their items.
        where : str
            A filter. With `ids`, only those of them that pass it are removed.

        Returns
        -------
        int
            How many were removed.
        """
        return changes.remove_items(self.store, chosen_rows(self.store, ids, where), self.labeller)

    def restore(self, *ids: str) -> int:
        """Bring back the removed items with these ids, or all of them. Returns how many came back."""
        return changes.restore_items(self.store, ids, self.labeller)

    def rename(self, id: str, name: str) -> None:
        """Give an item, or all the items of an object, another object.

        Parameters
        ----------
        id : str
            The item or the object.
        name : str
            The new name. If that object has items already, these become its further parts.
        """
        changes.rename_items(self.store, changes.rows_named(self.store, [id]), name, self.labeller)

    def join(self, *ids: str) -> str:
        """Make one item of several visits. Their labels, notes, edits, solutions and catalogue values count for it.

        Parameters
        ----------
        *ids : str
            Items, or objects with all their items.

        Returns
        -------
        str
            The id of the new item.
        """
        row = join_as_visits(self.store, changes.rows_named(self.store, ids), self.labeller)
        return self.store.items.id_of(row)

    def read_again(self, *ids: str, where: str = "", **options: Any) -> int:
        """Read the files of items again, with other options. The items keep their labels.

        Parameters
        ----------
        *ids : str
            Items, or objects with all their items.
        where : str
            A filter, as for `remove`.
        **options
            Reading options, on top of those that each item was read with.

        Returns
        -------
        int
            How many items changed. One whose file cannot be read gives a warning, and stays as it is.
        """
        count, failures = read_again(self.store, chosen_rows(self.store, ids, where), options, self.labeller)
        _warn(failures)
        return count

    def edit(self, id: str, **edits: Any) -> None:
        """Change how an item is analysed. Its data and its label stay as they are.

        Parameters
        ----------
        id : str
            The item.
        **edits
            Such as ``period_d=0.5668`` for a star. A value of None takes that edit back.

        Raises
        ------
        VclassError
            If there is no such edit, or its value is impossible.
        """
        changes.edit_items(self.store, [self.store.items.row_of(id)], edits, self.labeller)

    def configure(self, **edits: Any) -> None:
        """Change how all items are analysed, also later ones, unless they have such an edit of their own.

        Parameters
        ----------
        **edits
            ``band_uhz`` and ``period_range_d``, each as (lowest, highest), and the list ``false_uhz``.
            None returns to the task's own.
        """
        changes.edit_project(self.store, edits, self.labeller)

    def conflicts(self, id: str = "") -> list[Rival]:
        """List the labels, edits and solutions of an item that contradict each other.

        Parameters
        ----------
        id : str
            The item. By default, the project's settings.

        Returns
        -------
        list of Rival
            Each has its ``name``, its ``value``, and ``who`` gave it.
        """
        return rivals_of(self.store, self.store.items.row_of(id) if id else PROJECT_ROW)

    def settle(self, id: str, keep: int) -> Rival:
        """Keep the rival at this place, from 1, in the item's `conflicts`, and return it."""
        return settle(self.store, self.store.items.row_of(id) if id else PROJECT_ROW, keep, self.labeller)

    def undo(self) -> Step | None:
        """Take back this labeller's latest step.

        Returns
        -------
        Step or None
            With its ``title``; None if there is nothing to undo.
        """
        return self.store.steps.revert(self.labeller)

    def redo(self) -> Step | None:
        """Make again the step that this labeller undid last, and return it as `undo` does."""
        return self.store.steps.revert(self.labeller, redo=True)

    def table(self, where: str = "", columns: Sequence[str] = ()) -> "Table":
        """Give what an export holds.

        Parameters
        ----------
        where : str
            A filter, such as ``"unlabelled and snr > 5"``.
        columns : list of str, optional
            Which columns, in order. ``"mag_*"`` stands for all that begin so.

        Returns
        -------
        astropy.table.Table
            One row per item.
        """
        rows, failures = current_rows(self.store, where)
        _warn(failures)
        found = self.store.columns()
        return to_astropy(export.table_types(found), export.records(found, rows), columns)

    def export(self, path: StrPath, where: str = "", format: str | None = None, columns: Sequence[str] = ()) -> int:
        """Write the labelled table, whole or not at all.

        Parameters
        ----------
        path : path-like
            The file, or for ``"folders"`` a new folder.
        where : str
            A filter.
        format : {"csv", "ecsv", "votable", "fits", "parquet", "cds", "status", "history", "folders"}, optional
            By default, what the extension says.
        columns : list of str, optional
            As for `table`.

        Returns
        -------
        int
            The number of rows or files.
        """
        rows, failures = current_rows(self.store, where)
        _warn(failures)
        return export.export(self.store, Path(path), rows, format, names=columns)


def _warn(failures: Sequence[str]) -> None:
    for failure in failures:
        warnings.warn(failure, stacklevel=3)
