"""Writing tables, figures and synthetic sets out of the open project, each as a job."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vclass.core.files import StrPath
from vclass.core.items import Array, Cell
from vclass.core.progress import Progress
from vclass.learning.recipes import Recipe
from vclass.tables.writers import TABLE_FORMATS
from vclass.workflows.models.predict import update_stale
from vclass.workflows.output.export import export, table_types
from vclass.workflows.session.project_jobs import ProjectJobs
from vclass.workflows.session.state import SessionState

if TYPE_CHECKING:
    from vclass.workflows.output.map_figure import MapAxis


class Outputs:
    def __init__(self, state: SessionState, jobs: ProjectJobs) -> None:
        self._state, self._store, self._jobs = state, state.store, jobs

    def table_columns(self) -> list[str]:
        return list(table_types(self._store.columns()))

    def export(self, path: Path, rows: Array, format: str, view: str, names: Sequence[str] = ()) -> None:
        """`format` may also be `grid`, which draws this `view`, or `report`."""

        def work(progress: Progress) -> str:
            update_stale(self._store, progress)
            if format == "grid":
                from vclass.workflows.output.grid import save_grid

                return save_grid(self._store, path, rows, view, progress)
            if format == "report":
                from vclass.workflows.output.report import save_report

                save_report(self._store, path, progress)
                return f"Wrote {path}."
            count = export(self._store, path, rows, format, progress, names if format in TABLE_FORMATS else ())
            return f"Wrote {count:,} {'files' if format == 'folders' else 'rows'} to {path}."

        self._state.leaving.emit()
        self._state.jobs.start("Exporting", work)

    def read_records(
        self, rows: Array, names: Sequence[str], on_done: Callable[[list[dict[str, Cell]]], object]
    ) -> None:
        """These columns of these items, once stale measurements have been made again."""

        def work(progress: Progress) -> list[dict[str, Cell]]:
            update_stale(self._store, progress)
            return list(self._store.columns().records(rows.tolist(), names))

        self._state.jobs.start("Reading", work, on_done)

    def save_map(
        self, path: Path, x: "MapAxis", y: "MapAxis", classes: Array, marks: Sequence[tuple[float, str]]
    ) -> None:
        def work(progress: Progress) -> str:
            from vclass.workflows.output.map_figure import save_map

            save_map(self._store, path, x, y, classes, marks)
            return f"Wrote {path}."

        self._state.jobs.start("Saving the Map", work)

    @property
    def holds_real_items(self) -> bool:
        return bool(self._store.items.last_row) and self._store.items.entry(1).format != "synthetic"

    def generate(self, recipe: Recipe, target: Path, inject: bool, on_done: Callable[[int], object]) -> None:
        """With `inject`, signals are added to the project's own quiet items."""

        def work(progress: Progress) -> int:
            from vclass.workflows.training import synth
            from vclass.workflows.training.injection import injected_set

            synth.check_room(recipe, target)
            batches = (
                injected_set(recipe.sets[0], self._store, progress) if inject else synth.generate(recipe, progress)
            )
            inputs: list[StrPath] = [*recipe.files, *self._state.input_files()]
            return synth.synthesise(target, recipe.sets[0].task, batches, inputs, self._state.project.labeller)

        self._jobs.change("Generating", work, on_done)
