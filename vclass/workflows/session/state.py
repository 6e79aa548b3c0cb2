"""What the user is looking at: a project, an order of its items, the current one and the selection."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vclass.core.errors import VclassError
from vclass.core.items import Array, Cell, Item
from vclass.core.tasks import Task
from vclass.sciences.table import get_kind, science_of
from vclass.workflows.project import Project
from vclass.workflows.session.jobs import Jobs
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.session.scheduler import Scheduler
from vclass.workflows.session.signals import Signal

PAGE_SIZE = 50
MAX_CACHED_RECORDS = 2000
MAX_REFRESHED_ROWS = 100
"""When more rows than this change, the whole cache is dropped instead."""
MAX_FOREGROUND_ROWS = 100
"""A step on more items than this is saved in the background."""
MAX_FOLLOWED_ITEMS = 200_000
"""In a larger project, the learner and the estimate of the errors left run only when they are asked for."""
POLL_MS = 1000


class Sort(NamedTuple):
    column: str | None = None
    """None keeps the order of import."""
    descending: bool = False


class SessionState:
    """A `position` is a place in the current order, and a `row` is an item's number in the project."""

    def __init__(self, project: Project, scheduler: Scheduler) -> None:
        self.order_changed: Signal[[]] = Signal()
        self.current_changed: Signal[[]] = Signal()
        self.selection_changed: Signal[[]] = Signal()
        self.cells_changed: Signal[[]] = Signal()
        """Labels or predictions have changed: those of `changed_rows`, or any if that is None."""
        self.columns_changed: Signal[[]] = Signal()
        """The classes, the columns, the model in use or the number of items have changed."""
        self.labels_changed: Signal[[]] = Signal()
        self.data_changed: Signal[[]] = Signal()
        """Items' data have changed, so their plots are out of date."""
        self.models_changed: Signal[[]] = Signal()
        self.filter_failed: Signal[[str]] = Signal()
        self.leaving: Signal[[]] = Signal()
        """The current item is about to be left, so what is typed for it must be saved."""
        self.closing: Signal[[]] = Signal()

        self.project = project
        self.store = project.store
        self.jobs = Jobs(scheduler)
        self.columns = self.store.columns()
        self.order: Array = self.columns.rows()
        after_latest = int(np.searchsorted(self.order, self.store.events.latest_row(), "right"))
        self.position = after_latest % max(len(self.order), 1)
        self.selection: Array = np.zeros(0, int)
        """Positions; empty while only the current item is chosen."""
        self.where = ""
        self.sort = Sort()
        self.queue_title = ""
        self.changed_rows: list[int] | None = None
        self.is_saving = False
        """Whether a large labelling step is being written in the background."""

        self._wanted_row: int | None = None
        self._records: dict[int, dict[str, Cell]] = {}
        self._ordering = LatestRequest(self.jobs, lambda error: self.filter_failed.emit(str(error)))
        self._version = self.store.database.foreign_changes()
        self._poll_timer = scheduler.timer(POLL_MS, self._poll, repeat=True)
        self._poll_timer.start()

    def close(self) -> None:
        self.leaving.emit()
        self.closing.emit()
        self._poll_timer.stop()
        self.jobs.close()
        self.project.close()

    @property
    def task(self) -> Task:
        return self.columns.task

    @property
    def path(self) -> Path:
        return self.store.path

    def item(self, row: int, edited: bool = True) -> Item:
        """While labelling blind, it does not know its class."""
        item = self.store.items.load(row, edited)
        return replace(item, question=item.question._replace(answer="")) if self.project.blind else item

    def answer(self, position: int) -> str:
        """The `Question.answer` of a listed item, if its plots depend on that."""
        kind = get_kind(self.task.kinds[0])
        record = self.record(position) if kind.follows_class and not self.project.blind else {}
        name = record.get("label") or (kind.follows_prediction and record.get("predicted")) or ""
        return "".join(self.task.lineage(str(name))[-1:])

    def input_files(self) -> list[str]:
        """Those that no output may replace."""
        return list(self.store.items.files())

    def label_count(self, who: str | None = None) -> int:
        return self.store.labels.count(who)

    @property
    def row(self) -> int | None:
        """The current item, or None if the list is empty."""
        return int(self.order[self.position]) if self.position < len(self.order) else None

    @property
    def selected_rows(self) -> list[int]:
        """What a key acts on: the selection, or else the current item."""
        if len(self.selection):
            rows: list[int] = self.order[self.selection].tolist()
            return rows
        return [] if self.row is None else [self.row]

    @property
    def blind_for(self) -> str | None:
        return self.project.labeller if self.project.blind else None

    def record(self, position: int) -> dict[str, Cell]:
        """An item's cells. They are read a page at a time and cached by row, so a new order cannot mix them up."""
        row = int(self.order[position])
        if row not in self._records:
            if len(self._records) > MAX_CACHED_RECORDS:
                self._records.clear()
            start = position - position % PAGE_SIZE
            self._read_records(self.order[start : start + PAGE_SIZE].tolist())
        return self._records[row]

    def ids_near(self, position: int) -> list[str]:
        """Those of the page that holds this position."""
        start = position - position % PAGE_SIZE
        return [str(self.record(n)["id"]) for n in range(start, min(start + PAGE_SIZE, len(self.order)))]

    def _read_records(self, rows: list[int]) -> None:
        hidden = dict.fromkeys(science_of(self.task).revealing_columns if self.columns.blind else ())
        self._records.update(zip(rows, (record | hidden for record in self.columns.records(rows)), strict=True))

    # Order and movement

    def filter_and_sort(self, where: str, sort: Sort) -> None:
        """List the items that pass a filter. This leaves any queue."""

        def show(order: Array) -> None:
            self.where, self.sort = where, sort
            self.show_rows(order, "")
            if self._wanted_row is not None:
                self.go_to_row(self._wanted_row)
                self._wanted_row = None

        blind_for = self.blind_for
        self._ordering.request(lambda: self.store.select(where, sort.column, sort.descending, blind_for), show)

    def show_rows(self, order: Array, title: str, from_start: bool = False) -> None:
        """List these rows, as a queue if there is a `title`. The current item stays current if it is among them."""
        self.leaving.emit()
        row = self.row
        if title:
            self._ordering.drop()
        positions = np.flatnonzero(order == row)
        self.order = order
        self.queue_title = title
        self.selection = np.zeros(0, int)
        self.position = int(positions[0]) if len(positions) and not from_start else 0
        self.order_changed.emit()
        if self.row != row:
            self.current_changed.emit()

    def reorder_ahead(self, order: Array) -> None:
        """Reorder only what comes after the current item, so that the item on screen never jumps."""
        if len(self.selection) <= 1:
            behind = self.order[: self.position + 1]
            self.order = np.concatenate([behind, order[~np.isin(order, behind)]])
            self.order_changed.emit()

    def go_to(self, position: int, selection: Sequence[int] | Array = ()) -> None:
        position = max(min(position, len(self.order) - 1), 0)
        moved = position != self.position
        if moved:
            self.leaving.emit()
        self.position = position
        self.selection = np.asarray(selection, int)
        self.selection_changed.emit()
        if moved:
            self.current_changed.emit()

    def go_to_row(self, row: int) -> None:
        """If it is listed, or once it is."""
        positions = np.flatnonzero(self.order == row)
        self._wanted_row = None if len(positions) else row
        if len(positions):
            self.go_to(int(positions[0]))

    def select_all(self) -> None:
        self.go_to(self.position, np.arange(len(self.order)))

    def select_rows(self, rows: Sequence[int] | Array, title: str) -> None:
        """Select these rows. If some are not listed, they are shown as a queue with this title."""
        positions = np.flatnonzero(np.isin(self.order, rows))
        if len(positions) < len(rows):
            self.show_rows(np.asarray(rows), title, from_start=True)
            positions = np.arange(len(rows))
        if len(positions):
            self.go_to(int(positions[0]), positions if len(positions) > 1 else ())

    # Writing

    def write(self, row_count: float, write: Callable[[], Any], on_written: Callable[[Any], object]) -> None:
        """Make a step at once, or a large one in the background. Nothing on screen changes unless it succeeds."""
        if self.is_saving:
            self.jobs.failed.emit(
                VclassError("Not saved: a large step is still being written. Try again when it is done.")
            )
        elif row_count > MAX_FOREGROUND_ROWS:
            self._write_in_background(write, on_written)
        else:
            try:
                result = write()
            except VclassError as error:
                self.jobs.failed.emit(error)
            else:
                on_written(result)

    def _write_in_background(self, write: Callable[[], Any], on_written: Callable[[Any], object]) -> None:
        def done(result: Any) -> None:
            self.is_saving = False
            on_written(result)

        def failed(_: Exception) -> None:
            self.is_saving = False

        self.is_saving = True
        self.jobs.start("Saving", lambda _: write(), done, on_error=failed)

    # Following the project

    def set_blind(self, blind: bool) -> None:
        self.leaving.emit()
        self.project.blind = blind
        self.reload()

    def set_labeller(self, name: str) -> None:
        self.project.labeller = name
        self.reload()

    def refresh_labels(self, rows: list[int]) -> None:
        """Show what this session has just written about these rows."""
        self.refresh_cells(rows)
        self.labels_changed.emit()

    def refresh_cells(self, rows: list[int]) -> None:
        if len(rows) > MAX_REFRESHED_ROWS:
            self.changed_rows = None
            self._records.clear()
        else:
            self.changed_rows = rows
            self._read_records(rows)
        self.cells_changed.emit()

    def reload(self) -> None:
        """Show what other threads or programs have written."""
        self._version = self.store.database.foreign_changes()
        old, new = self.columns, self.store.columns(self.blind_for)
        self.columns = new
        self._records.clear()
        self.changed_rows = None
        if old.revision != new.revision:
            self._drop_unlisted()
        if (old.by_name, old.task, old.count, old.item_count) != (new.by_name, new.task, new.count, new.item_count):
            self.columns_changed.emit()
        self.cells_changed.emit()
        if old.revision != new.revision:
            self.data_changed.emit()
        has_come = old.count != new.count or (new.listed[: old.count + 1] & ~old.listed).any()
        if has_come and not self.queue_title:
            self.filter_and_sort(self.where, self.sort)

    def _drop_unlisted(self) -> None:
        """Where the current item goes, the next takes its place."""
        kept = np.isin(self.order, self.columns.rows())
        if not kept.all():
            row = self.row
            self.position = max(min(int(kept[: self.position].sum()), int(kept.sum()) - 1), 0)
            self.order, self.selection = self.order[kept], np.zeros(0, int)
            self.order_changed.emit()
            if self.row != row:
                self.current_changed.emit()

    def _poll(self) -> None:
        try:
            if not self.is_saving and self.store.database.foreign_changes() != self._version:
                self.reload()
        except VclassError as error:
            self.jobs.message.emit(str(error))
