"""Fitting the current star's solution in the background, and saving it whenever it changes."""

import threading
from collections.abc import Callable

from vclass.core.errors import Cancelled, UsageError
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.core.progress import Progress
from vclass.photometry.fitting.plan import Plan
from vclass.photometry.frequency_table import StarSolution
from vclass.photometry.stars import solve
from vclass.workflows.session import Session
from vclass.workflows.session.jobs import Job

Result = StarSolution | UsageError


class Solver:
    def __init__(self, session: Session, on_result: Callable[[Plan, Result], None]) -> None:
        """`on_result` gets the plan that now holds, with its solution or with what went wrong."""
        self._session, self._on_result = session, on_result
        self._star: tuple[Item, int | None] | None = None
        self._job: Job | None = None
        self._is_change = False
        self._dropped = threading.Event()
        self._band: Range | None = None
        self.plan = Plan()
        """The latest that was fitted."""
        self.wanted = self.plan
        """The latest that was asked for, which further clicks add to."""

    def start(self, item: Item | None, row: int | None) -> None:
        """Turn to another star. A change that is still being fitted goes on, and is saved to its own star.

        Without a `row`, nothing is saved. The band of the latest change carries over to a star with no solution.
        """
        if not self._is_change:
            self._drop()
        self._job, self._star = None, (item, row) if item else None
        stored = self._session.store.items.solution(row) if item and row else None
        self.plan = self.wanted = Plan.from_dict(stored) if stored else Plan((), self._band)

    def fit(self, plan: Plan | None = None, search: bool = False) -> None:
        """A new plan is a change, and a step that can be undone."""
        if (star := self._star) is None:
            return
        self._drop()
        wanted = self.wanted = plan or self.plan
        if plan is not None:
            self._band = plan.band_uhz
        item, row = star
        dropped = self._dropped = threading.Event()

        def work(progress: Progress) -> Result | None:
            try:
                solved = solve(item, wanted, search=search, progress=progress)
                solved.prepare()
            except UsageError as error:
                return error
            except Cancelled:
                if not dropped.is_set():  # by the user, who is told so
                    raise
                return None
            return solved

        def done(result: Result | None) -> None:
            current = self._job is job
            if plan is not None and row and isinstance(result, StarSolution) and not dropped.is_set():
                self._save(row, result.solution.plan)
            if current and result is not None:
                self._job = None
                self.plan = self.wanted = result.solution.plan if isinstance(result, StarSolution) else self.plan
                self._on_result(self.plan, result)

        def failed(error: Exception) -> None:
            if self._job is job:
                self._job, self.wanted = None, self.plan

        self._job = job = self._session.jobs.start("Prewhitening" if search else "Fitting", work, done, on_error=failed)
        self._is_change = plan is not None

    def _drop(self) -> None:
        if self._job:
            self._dropped.set()
            self._job.progress.cancel.set()

    def _save(self, row: int, plan: Plan) -> None:
        self._session.items.save_solution(row, plan.as_dict() if plan.components else None)
