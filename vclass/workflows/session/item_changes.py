"""Changes to the items themselves. Each runs as a job, after which they are plotted and predicted again."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from vclass.core.errors import VclassError
from vclass.core.progress import Progress
from vclass.project.events import PROJECT_ROW
from vclass.sciences.protocol import Edits
from vclass.workflows.items import changes
from vclass.workflows.items.catalogues import RADIUS_ARCSEC, CataloguePlan, plan_catalogue
from vclass.workflows.items.conflicts import Rival, rivals_of, settle
from vclass.workflows.items.joining import join_as_visits
from vclass.workflows.items.rereading import read_again
from vclass.workflows.session.project_jobs import Notice, ProjectJobs
from vclass.workflows.session.state import SessionState


class ItemChanges:
    def __init__(self, state: SessionState, jobs: ProjectJobs) -> None:
        self._state, self._store, self._jobs = state, state.store, jobs

    @property
    def _who(self) -> str:
        return self._state.project.labeller

    def _run(self, title: str, work: Callable[[Progress], str | None]) -> None:
        """`work` returns what to say."""

        def done(message: str | None) -> None:
            if message:
                self._state.jobs.message.emit(message)
            self._jobs.predict(quietly=True)

        self._state.leaving.emit()
        self._jobs.change(title, work, done)

    def edit(self, rows: Sequence[int], edits: Edits, title: str = "") -> None:
        self._run("Editing", lambda progress: changes.edit_items(self._store, rows, edits, self._who, title, progress))

    def save_solution(self, row: int, solution: Any, seen: Any) -> None:
        """In the place of the one `seen`. It is written at once, like a label, and without a new plot."""
        try:
            changes.save_solution(self._store, row, solution, self._who, [seen])
        except VclassError as error:
            self._state.jobs.failed.emit(error)
        else:
            self._state.refresh_labels([row])

    def solution(self, row: int) -> Any:
        return self._store.events.state(row).solution

    def edits(self, row: int = PROJECT_ROW) -> Edits:
        """An item's own, or else those of the project."""
        return self._store.items.edits(row)

    def edit_project(self, edits: Edits) -> None:
        self._run("Editing", lambda _: changes.edit_project(self._store, edits, self._who))

    def rivals(self, row: int) -> list[Rival]:
        return rivals_of(self._store, row)

    def settle(self, row: int, number: int) -> None:
        self._run("Settling", lambda _: f"Kept {settle(self._store, row, number, self._who)}.")

    def answers(self, row: int) -> dict[str, Any]:
        """The options that the item was read with."""
        return self._store.items.answers(row)

    def remove(self) -> None:
        """The selected items leave the list at once, so that the next key acts on the next item."""
        rows = self._state.selected_rows
        if not rows:
            return

        def removed(_: object) -> None:
            self._state.reload()
            self._state.jobs.message.emit(f"{title}. Undo brings {'it' if len(rows) == 1 else 'them'} back.")

        title = changes.step_title(self._store, "Removed", rows)
        self._state.leaving.emit()
        self._state.write(len(rows), lambda: changes.remove_items(self._store, rows, self._who), removed)

    def restore_all(self) -> None:
        self._run("Restoring", lambda _: f"Brought back {changes.restore_items(self._store, (), self._who):,} items.")

    def rename(self, name: str) -> None:
        rows = self._state.selected_rows
        self._run("Renaming", lambda _: changes.rename_items(self._store, rows, name, self._who))

    def join(self) -> None:
        rows = self._state.selected_rows

        def joined(row: int) -> None:
            self._state.jobs.message.emit(f"Joined {len(rows):,} items as {self._store.items.id_of(row)}.")
            self._state.go_to_row(row)
            self._jobs.predict(quietly=True)

        self._state.leaving.emit()
        self._jobs.change("Joining", lambda _: join_as_visits(self._store, rows, self._who), joined)

    def read_again(self, rows: Sequence[int], answers: Mapping[str, Any]) -> None:
        def done(result: tuple[int, list[str]]) -> None:
            self._jobs.report("Read again", f"The reading of {result[0]:,} items has changed.", result[1])
            self._jobs.predict(quietly=True)

        self._jobs.change("Reading", lambda progress: read_again(self._store, rows, answers, self._who, progress), done)

    def add_catalogue(self, path: Path, match: str | None = None, radius_arcsec: float = RADIUS_ARCSEC) -> None:
        """A notice shows the matches, and asks before anything changes."""

        def planned(plan: CataloguePlan) -> None:
            def work(_: Progress) -> str:
                plan.apply(self._store, self._who)
                return summary

            summary, *lines = plan.report(most=100).split("\n")
            confirm = "Add" if plan.matches else ""
            question = Notice(
                "Add catalogue",
                f"{summary} Nothing has changed yet.",
                lines,
                confirm,
                lambda: self._run("Adding", work),
            )
            self._jobs.notice.emit(question)

        self._jobs.change("Matching", lambda _: plan_catalogue(self._store, path, match, radius_arcsec), planned)
