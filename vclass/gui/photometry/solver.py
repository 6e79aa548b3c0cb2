"""Fitting the current star's solution in the background, and saving it whenever it changes."""

from collections.abc import Callable
from typing import Any

from vclass.core.errors import UsageError
from vclass.core.parameters import Range
from vclass.core.progress import Progress
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.sines.frequency_table import StarSolution
from vclass.photometry.sines.plan import Plan
from vclass.photometry.stars import solve
from vclass.workflows.session import Session
from vclass.workflows.session.jobs import Job

Result = StarSolution | UsageError


class Solver:
    def __init__(self, session: Session, on_result: Callable[[Plan, Result], None]) -> None:
        """`on_result` gets the plan that now holds, with its solution or with what went wrong."""
        self._session, self._on_result = session, on_result
        self._star: tuple[Inspection, int | None] | None = None
        self._job: Job | None = None
        self._is_change = False
        self._band: Range | None = None
        self._seen: list[Any] = [None]
        """Holds the stored solution that the plan comes from."""
        self.plan = Plan()
        """The latest that was fitted."""
        self.wanted = self.plan
        """The latest that was asked for, which further clicks add to."""

    def start(self, shown: Inspection | None, row: int | None) -> None:
        """Turn to another star. A change that is still being fitted goes on, and is saved to its own star.

        Without a `row`, nothing is saved. A band that was typed carries over to a star with no solution.
        """
        if not self._is_change:
            self._drop()
        self._job, self._star = None, (shown, row) if shown else None
        self._seen = seen = [self._session.items.solution(row) if shown and row else None]
        self.plan = self.wanted = Plan.from_dict(seen[0]) if seen[0] else Plan((), self._band)

    def follow_project(self) -> None:
        """Take up a solution that another window has saved, unless a change is under way."""
        if (
            self._star
            and self._star[1]
            and not self._job
            and self._session.items.solution(self._star[1]) != self._seen[0]
        ):
            self.start(*self._star)
            self.fit()

    def fit(self, plan: Plan | None = None, search: bool = False) -> None:
        """A new plan is a change, and a step that can be undone."""
        if (star := self._star) is None:
            return
        self._drop()
        wanted = self.wanted = plan or self.plan
        if plan is not None and plan.band_uhz != self.plan.band_uhz:
            self._band = plan.band_uhz
        (shown, row), seen = star, self._seen

        def work(progress: Progress) -> Result:
            try:
                solved = solve(shown, wanted, search=search, progress=progress)
                solved.prepare()
            except UsageError as error:
                return error
            return solved

        def done(result: Result) -> None:
            current = self._job is job and not job.is_dropped
            if plan is not None and row and isinstance(result, StarSolution) and not job.is_dropped:
                self._save(row, result.solution.plan, seen)
            if current:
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
            self._job.drop()

    def _save(self, row: int, plan: Plan, seen: list[Any]) -> None:
        before, seen[0] = seen[0], plan.as_dict() if plan.components else None
        self._session.items.save_solution(row, seen[0], before)
