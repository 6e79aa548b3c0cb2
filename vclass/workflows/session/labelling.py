"""Labelling steps: labels, notes, undo and redo. Nothing on screen changes unless the write has succeeded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vclass.core.errors import VclassError
from vclass.project.label_log import Step
from vclass.workflows.session.state import SessionState

MAX_FOREGROUND_ROWS = 100
"""A step on more items than this is saved in the background."""


class Labelling:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._project = state.project
        self._jobs = state.jobs
        self.unsaved_notes: dict[int, str] = {}
        """Notes that could not be written, by row. Each is tried again when its item is next left."""

    def label(self, name: str) -> None:
        """Give the selected items this class, and go on."""
        self._mark("label", name, advance=True)

    def mark_unsure(self) -> None:
        self._mark("unsure", "", advance=True)

    def clear(self) -> None:
        self._mark("clear", "", advance=False)

    def accept(self) -> None:
        """Make the selected items' predictions their labels, and go on. More than one is a bulk accept."""
        rows = self._state.selected_rows
        if self._project.blind:
            self._jobs.message.emit("Predictions are hidden while you label blind.")
        elif len(rows) == 1 and not self._state.columns.records(rows, ["predicted"])[0]["predicted"]:
            self._jobs.message.emit("There is no prediction to accept for this item.")
        else:
            self._step(rows, lambda: self._project.accept(rows, bulk=len(rows) > 1), advance=True)

    def accept_in_bulk(self, rows: list[int]) -> None:
        self._step(rows, lambda: self._project.accept(rows, bulk=True), advance=False)

    def note(self, row: int, text: str) -> None:
        def written(_: object) -> None:
            del self.unsaved_notes[row]
            self._state.refresh_labels([row])

        self.unsaved_notes[row] = text
        self._write(1, lambda: self._project.mark([row], "note", text), written)

    def save_notes(self) -> None:
        """Save the note being typed, and try the unsaved ones again."""
        self._state.leaving.emit()
        for row, text in list(self.unsaved_notes.items()):
            self.note(row, text)

    def undo(self) -> None:
        self._revert(redo=False)

    def redo(self) -> None:
        self._revert(redo=True)

    def _revert(self, redo: bool) -> None:
        state = self._state

        def reverted(step: Step | None) -> None:
            if step is None:
                self._jobs.message.emit("Nothing to redo." if redo else "Nothing to undo.")
                return
            self._jobs.message.emit(f"Redid {step.title}." if redo else f"Undid {step.title}.")
            state.refresh_labels(step.rows)
            positions = np.flatnonzero(state.order == step.rows[0])
            if len(positions):
                state.go_to(int(positions[0]))

        state.leaving.emit()
        self._write(state.store.labels.step_size(redo), self._project.redo if redo else self._project.undo, reverted)

    def _mark(self, type: str, value: str, advance: bool) -> None:
        rows = self._state.selected_rows
        self._step(rows, lambda: self._project.mark(rows, type, value), advance)

    def _step(self, rows: list[int], write: Callable[[], Any], advance: bool) -> None:
        def written(_: object) -> None:
            self._state.refresh_labels(rows)
            if advance:
                self._advance()

        if rows:
            self._state.leaving.emit()
            self._write(len(rows), write, written)

    def _advance(self) -> None:
        state = self._state
        last = int(state.selection.max()) if len(state.selection) else state.position
        state.go_to(last + 1)
        if last + 1 == len(state.order):
            self._jobs.message.emit("That was the last item in the list.")

    def _write(self, row_count: int, write: Callable[[], Any], on_written: Callable[[Any], object]) -> None:
        if self._state.is_saving:
            self._jobs.failed.emit(
                VclassError("Not saved: a large step is still being written. Try again when it is done.")
            )
        elif row_count > MAX_FOREGROUND_ROWS:
            self._write_in_background(write, on_written)
        else:
            try:
                result = write()
            except VclassError as error:
                self._jobs.failed.emit(error)
            else:
                on_written(result)

    def _write_in_background(self, write: Callable[[], Any], on_written: Callable[[Any], object]) -> None:
        def done(result: Any) -> None:
            self._state.is_saving = False
            on_written(result)

        def failed(_: Exception) -> None:
            self._state.is_saving = False

        self._state.is_saving = True
        self._jobs.start("Saving labels", lambda _: write(), done, on_error=failed)
