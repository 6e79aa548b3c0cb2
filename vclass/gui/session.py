"""What the window is looking at: a project, an order of its items, and the current one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from vclass.errors import VclassError
from vclass.gui.jobs import Jobs, LatestRequest
from vclass.items import Array, Cell
from vclass.project.label_log import Step
from vclass.workflows.project import Project

PAGE = 50
MOST_AT_ONCE = 100
"""A step on more items than this is saved in the background."""
POLL_MS = 1000


class Session(QObject):
    """A `position` is a place in the current order, and a `row` an item's number in the project."""

    order_changed = Signal()
    current_changed = Signal()
    selection_changed = Signal()
    cells_changed = Signal()
    """Labels or predictions have changed: those of `changed_rows`, or if that is None, any."""
    columns_changed = Signal()
    """So have the classes, the columns, the model in use or the number of items."""
    labels_changed = Signal()
    data_changed = Signal()
    filter_failed = Signal(str)
    leaving = Signal()
    """The current item is about to be left, so what is typed for it must be saved."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project, self.store, self.jobs = project, project.store, Jobs()
        self.columns = self.store.columns()
        self.order: Array = np.arange(1, self.columns.count + 1)
        self.selection: Array = np.zeros(0, int)
        self.where, self.queue_title = "", ""
        self.sort: tuple[str | None, bool] = (None, False)
        self._records: dict[int, dict[str, Cell]] = {}
        self.changed_rows: list[int] | None = None
        self.unsaved_notes: dict[int, str] = {}
        """Notes whose writing failed. Each is tried again when its item is next left."""
        self._saving = False
        self._ordering = LatestRequest(self.jobs, lambda error: self.filter_failed.emit(str(error)))
        self._version = self.store.database.foreign_changes()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._notice_others)
        self._poll.start()
        self.position = self.store.labels.latest_row() % max(len(self.order), 1)  # the item after it

    def close(self) -> None:
        self.leaving.emit()
        self._poll.stop()
        self.jobs.close()
        self.project.close()

    @property
    def row(self) -> int | None:
        return int(self.order[self.position]) if self.position < len(self.order) else None

    @property
    def selected_rows(self) -> list[int]:
        """What a key acts on: the selection, or else the current item."""
        rows: list[int] = self.order[
            self.selection if len(self.selection) else slice(self.position, self.position + 1)
        ].tolist()
        return rows

    @property
    def blind_for(self) -> str | None:
        return self.project.labeller if self.project.blind else None

    def record(self, position: int) -> dict[str, Cell]:
        """Cells are fetched a page at a time and kept by row, so they cannot slip against their items."""
        row = int(self.order[position])
        if row not in self._records:
            if len(self._records) > 40 * PAGE:
                self._records.clear()
            page = self.order[position // PAGE * PAGE :][:PAGE].tolist()
            self._records.update(zip(page, self.columns.records(page), strict=True))
        return self._records[row]

    # Order and movement

    def filter_and_sort(self, where: str, sort: tuple[str | None, bool]) -> None:
        def arranged(order: Array) -> None:
            self.where, self.sort = where, sort
            self.show_rows(order, "")

        blind_for = self.blind_for
        self._ordering.request(lambda: self.store.select(where, *sort, blind_for), arranged)

    def show_rows(self, order: Array, title: str, from_start: bool = False) -> None:
        """The current item stays current if it is among them. A `title` says that they are a queue."""
        self.leaving.emit()
        row = self.row
        if title:
            self._ordering.drop()
        places = np.flatnonzero(order == row)
        self.order, self.queue_title, self.selection = order, title, np.zeros(0, int)
        self.position = int(places[0]) if len(places) and not from_start else 0
        self.order_changed.emit()
        if self.row != row:
            self.current_changed.emit()

    def reorder_ahead(self, order: Array) -> None:
        """Only what comes after the current item changes, so the item on screen never jumps."""
        if len(self.selection) <= 1:
            behind = self.order[: self.position + 1]
            self.order = np.concatenate([behind, order[~np.isin(order, behind)]])
            self.order_changed.emit()

    def go_to(self, position: int, selection: Sequence[int] | Array = ()) -> None:
        position = max(min(position, len(self.order) - 1), 0)
        moved = position != self.position
        if moved:
            self.leaving.emit()
        self.position, self.selection = position, np.asarray(selection, int)
        self.selection_changed.emit()
        if moved:
            self.current_changed.emit()

    def select_rows(self, rows: Sequence[int] | Array, title: str) -> None:
        """If some are not listed, they are shown as a list of their own."""
        positions = np.flatnonzero(np.isin(self.order, rows))
        if len(positions) < len(rows):
            self.show_rows(np.asarray(rows), title, from_start=True)
            positions = np.arange(len(rows))
        if len(positions):
            self.go_to(int(positions[0]), positions if len(positions) > 1 else ())

    # Changes

    def mark(self, type: str, value: str = "") -> None:
        rows = self.selected_rows
        self._step(rows, lambda: self.project.mark(rows, type, value), advance=type != "clear")

    def accept(self) -> None:
        rows = self.selected_rows
        if self.project.blind:
            self.jobs.message.emit("Predictions are hidden while you label blind.")
        elif len(rows) == 1 and not self.columns.records(rows, ["predicted"])[0]["predicted"]:
            self.jobs.message.emit("There is no prediction to accept for this item.")
        else:
            self._step(rows, lambda: self.project.accept(rows, bulk=len(rows) > MOST_AT_ONCE), advance=True)

    def accept_in_bulk(self, rows: list[int]) -> None:
        self._step(rows, lambda: self.project.accept(rows, bulk=True), advance=False)

    def note(self, row: int, text: str) -> None:
        def written(_: object) -> None:
            del self.unsaved_notes[row]
            self._relabelled([row])

        self.unsaved_notes[row] = text
        self._write(1, lambda: self.project.mark([row], "note", text), written)

    def revert(self, redo: bool) -> None:
        def reverted(step: Step | None) -> None:
            self.jobs.message.emit(
                f"{'Redid' if redo else 'Undid'} {step.title}." if step else f"Nothing to {'redo' if redo else 'undo'}."
            )
            if step:
                self._relabelled(step.rows)
                if len(places := np.flatnonzero(self.order == step.rows[0])):
                    self.go_to(int(places[0]))

        self.leaving.emit()
        self._write(self.store.labels.step_size(redo), self.project.redo if redo else self.project.undo, reverted)

    def _step(self, rows: list[int], write: Callable[[], Any], advance: bool) -> None:
        def written(_: object) -> None:
            self._relabelled(rows)
            if advance:
                last = int(self.selection.max()) if len(self.selection) else self.position
                self.go_to(last + 1)
                if last + 1 == len(self.order):
                    self.jobs.message.emit("That was the last item in the list.")

        if rows:
            self.leaving.emit()
            self._write(len(rows), write, written)

    def _write(self, size: int, write: Callable[[], Any], on_written: Callable[[Any], object]) -> None:
        """Nothing on screen changes unless the write has succeeded."""
        if self._saving:
            self.jobs.failed.emit(
                VclassError("Not saved: a large step is still being written. Try again when it is done.")
            )
        elif size > MOST_AT_ONCE:

            def ended(result: Any) -> None:
                self._saving = False
                if not isinstance(result, Exception):
                    on_written(result)

            self._saving = True
            self.jobs.start("Saving labels", lambda progress: write(), ended, on_error=ended)
        else:
            try:
                result = write()
            except VclassError as error:
                self.jobs.failed.emit(error)
            else:
                on_written(result)

    def _relabelled(self, rows: list[int]) -> None:
        self.changed_rows = None if len(rows) > MOST_AT_ONCE else rows
        if self.changed_rows is None:
            self._records.clear()
        else:
            self._records.update(zip(rows, self.columns.records(rows), strict=True))
        self.cells_changed.emit()
        self.labels_changed.emit()

    def set_blind(self, blind: bool) -> None:
        self.leaving.emit()
        self.project.blind = blind
        self.reload()

    def reload(self) -> None:
        """Show what other threads or programs have written."""
        self._version = self.store.database.foreign_changes()
        before, self.columns = self.columns, self.store.columns(self.blind_for)
        self._records.clear()
        self.changed_rows = None
        if (before.by_name, before.task, before.count) != (self.columns.by_name, self.columns.task, self.columns.count):
            self.columns_changed.emit()
        self.cells_changed.emit()
        if before.count != self.columns.count and not self.queue_title:
            self.filter_and_sort(self.where, self.sort)

    def _notice_others(self) -> None:
        try:
            if not self._saving and self.store.database.foreign_changes() != self._version:
                self.reload()
        except VclassError as error:
            self.jobs.message.emit(str(error))
