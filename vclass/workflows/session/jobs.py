"""Background work. Results and errors come back on the main thread."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from vclass.core.errors import Cancelled, VclassError
from vclass.core.progress import Progress
from vclass.workflows.session.scheduler import Scheduler
from vclass.workflows.session.signals import Signal
from vclass.workflows.training.supervisor import kill_workers


@dataclass(eq=False)
class Job:
    """Long work that the user can follow and cancel."""

    title: str
    progress: Progress = field(default_factory=Progress)
    stage: str = "Waiting"
    done: int = 0
    total: int = 0
    is_dropped: bool = False
    _timed_since: float = 0.0
    _done_before_timing: int = 0

    def advance(self, stage: str, done: int, total: int) -> None:
        # Timing starts after a stage's first step, which includes the start-up.
        if stage != self.stage or not self._done_before_timing:
            self._timed_since = time.monotonic()
            self._done_before_timing = done
        self.stage, self.done, self.total = stage, done, total

    def cancel(self) -> None:
        self.progress.cancel.set()

    def drop(self) -> None:
        """Cancel it without a word, since other work has taken its place."""
        self.is_dropped = True
        self.cancel()

    def __str__(self) -> str:
        stage = "Stopping" if self.progress.cancel.is_set() else self.stage
        text = stage if self.title.startswith(stage) else f"{self.title}: {stage}"
        elapsed_s = time.monotonic() - self._timed_since
        steps = self.done - self._done_before_timing
        if steps <= 0 or elapsed_s < 2:
            return text
        left_s = elapsed_s / steps * (self.total - self.done)
        return f"{text}, {left_s / 60:.0f} min left" if left_s > 90 else f"{text}, {left_s:.0f} s left"


class Jobs:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.running: list[Job] = []
        self.changed: Signal[[]] = Signal()
        """A job has started or ended."""
        self.failed: Signal[[Exception]] = Signal()
        self.message: Signal[[str]] = Signal()
        """A line for the status bar."""
        self._pending = 0
        self._closed = False

    @property
    def idle(self) -> bool:
        return not self._pending

    def post(self, callback: Callable[..., Any], *arguments: Any) -> None:
        """From any thread, have the main thread make this call, unless `close` comes first."""

        def deliver() -> None:
            if not self._closed:
                callback(*arguments)

        self.scheduler.post(deliver)

    def submit(self, pool: str, work: Callable[[], Any], on_end: Callable[[Any, Exception | None], None]) -> None:
        """Run short work that the user does not see. `on_end` gets its result and its error."""

        def end(result: Any, error: Exception | None) -> None:
            try:
                on_end(result, error)
            finally:
                self._pending -= 1

        def run() -> None:
            try:
                self.post(end, work(), None)
            except Exception as error:
                if not isinstance(error, VclassError):
                    logging.getLogger(__name__).exception("Background work failed")
                self.post(end, None, error)

        if not self._closed:
            self._pending += 1
            self.scheduler.submit(pool, run)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        on_done: Callable[[Any], object] | None = None,
        pool: str = "other",
        on_error: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run long work, listed in `running`. Without `on_done`, its result becomes a `message`."""
        job = Job(title)
        job.progress = Progress(job.advance)

        def run() -> Any:
            job.progress.update(title, 0, 1)
            return work(job.progress)

        def end(result: Any, error: Exception | None) -> None:
            self.running.remove(job)
            self.changed.emit()
            if error is not None:
                if on_error:
                    on_error(error)
                if not job.is_dropped:
                    self._report(error)
            elif on_done:
                on_done(result)
            else:
                self.message.emit(str(result))

        self.running.append(job)
        self.changed.emit()
        self.submit(pool, run, end)
        return job

    def _report(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.message.emit(str(error))
        else:
            self.failed.emit(error)

    def close(self) -> None:
        self._closed = True
        for job in self.running:
            job.cancel()
        if self.running:
            kill_workers()
        self.scheduler.close()
