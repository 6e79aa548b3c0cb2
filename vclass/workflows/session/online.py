"""Asking the archives about the items. The project can be worked on meanwhile."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from vclass.core.progress import Progress
from vclass.workflows.session.project_jobs import ProjectJobs
from vclass.workflows.session.state import SessionState

if TYPE_CHECKING:
    from vclass.workflows.online.lookup import Lookup


class Online:
    """Its workflows are imported on first use, since they bring astropy."""

    def __init__(self, state: SessionState, jobs: ProjectJobs) -> None:
        self._state, self._store, self._jobs = state, state.store, jobs

    def look_up(self, rows: Sequence[int], again: bool) -> None:
        from vclass.workflows.online.lookup import plan_lookup

        def answered(lookup: "Lookup") -> None:
            who, say = self._state.project.labeller, self._state.jobs.message.emit
            self._jobs.change(
                "Saving the lookup", lambda _: lookup.apply(self._store, who), lambda _: say(str(lookup.report))
            )

        self._state.jobs.start(
            "Looking up", lambda progress: plan_lookup(self._store, rows, again, progress), answered, "network"
        )

    def has_picture(self, row: int) -> bool:
        from vclass.workflows.online.lookup import FIELD

        return self._store.data.kept(FIELD, row) is not None

    def picture(self, row: int, on_done: Callable[[bytes, float, float], object]) -> None:
        """`on_done` gets the JPEG, and the width and the aperture's radius in arcseconds."""
        from vclass.workflows.online.lookup import field_of, field_picture

        def work(progress: Progress) -> tuple[bytes, float, float]:
            return field_picture(self._store, row, progress), *field_of(self._store, row)

        self._state.jobs.start("Fetching the picture", work, lambda found: on_done(*found))
