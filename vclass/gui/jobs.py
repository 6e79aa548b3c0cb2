"""Work off the GUI thread. Results and errors come back on it."""

import logging
import time
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from vclass.errors import Cancelled, VclassError
from vclass.progress import Progress
from vclass.training.supervisor import kill_workers

# Work in one lane runs in turn: `data` changes the project, and `view` and `quick` serve what is on screen.
LANES = {"data": 1, "train": 1, "other": 2, "view": 1, "pictures": 1, "quick": 2}


@dataclass(eq=False)
class Job:
    title: str
    progress: Progress = field(default_factory=Progress)
    stage: str = "Waiting"
    done: int = 0
    total: int = 0
    _first: tuple[float, int] = (0.0, 0)

    def advance(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage or not self._first[1]:  # the first step includes the start-up
            self._first = (time.monotonic(), done)
        self.stage, self.done, self.total = stage, done, total

    def __str__(self) -> str:
        stage = "Stopping" if self.progress.cancel.is_set() else self.stage
        text = stage if self.title.startswith(stage) else f"{self.title}: {stage}"
        elapsed, steps = time.monotonic() - self._first[0], self.done - self._first[1]
        if steps <= 0 or elapsed < 2:
            return text
        left = elapsed / steps * (self.total - self.done)
        return f"{text}, {left / 60:.0f} min left" if left > 90 else f"{text}, {left:.0f} s left"


class Jobs(QObject):
    changed = Signal()
    failed = Signal(object)
    """With the exception."""
    message = Signal(str)
    _call = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self._lanes = {name: ThreadPoolExecutor(size, f"vclass-{name}") for name, size in LANES.items()}
        self._pending = 0
        self._closed = False
        self._call.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    def post(self, call: Callable[..., Any], *arguments: Any) -> None:
        """From any thread, have the GUI thread make this call."""
        self._call.emit(partial(call, *arguments))

    @property
    def idle(self) -> bool:
        return not self._pending

    def submit(self, lane: str, work: Callable[[], Any], on_end: Callable[[Any, Exception | None], None]) -> None:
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
            self._lanes[lane].submit(run)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        on_done: Callable[[Any], object] | None = None,
        lane: str = "other",
        on_error: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Long work, which the status bar shows with a Cancel button. Without `on_done`, its result is said there."""
        job = Job(title)
        job.progress = Progress(job.advance)

        def run() -> Any:
            job.progress.update(title, 0, 1)
            return work(job.progress)

        def end(result: Any, error: Exception | None) -> None:
            self.running.remove(job)
            self.changed.emit()
            if error is None:
                (on_done or (lambda result: self.message.emit(str(result))))(result)
                return
            if on_error:
                on_error(error)
            if isinstance(error, Cancelled):
                self.message.emit(str(error))
            else:
                self.failed.emit(error)

        self.running.append(job)
        self.changed.emit()
        self.submit(lane, run, end)
        return job

    def close(self) -> None:
        self._closed = True
        for job in self.running:
            job.progress.cancel.set()
        if self.running:
            kill_workers()
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)


class LatestRequest:
    """Runs only the newest request, and drops the result of any older one."""

    def __init__(self, jobs: Jobs, on_error: Callable[[Exception], object] | None = None, lane: str = "quick") -> None:
        self._jobs, self._lane, self._on_error = jobs, lane, on_error or jobs.failed.emit
        self._next: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._busy = self._stale = False

    def request(self, work: Callable[[], Any], on_done: Callable[[Any], object]) -> None:
        self._next, self._stale = (work, on_done), True
        self._go_on()

    def drop(self) -> None:
        self._next, self._stale = None, True

    def _go_on(self) -> None:
        if self._next and not self._busy:
            (work, on_done), self._next = self._next, None
            self._busy, self._stale = True, False
            self._jobs.submit(self._lane, work, partial(self._end, on_done))

    def _end(self, on_done: Callable[[Any], object], result: Any, error: Exception | None) -> None:
        stale, self._busy = self._stale, False
        self._go_on()
        if not stale:
            self._on_error(error) if error else on_done(result)


class Prefetcher:
    """Makes and keeps things by key, the most wanted first. A thing that failed is kept as its error."""

    def __init__(
        self, jobs: Jobs, lane: str, make: Callable[[Any], Any], on_ready: Callable[[Any], object], keep: int
    ) -> None:
        self._jobs, self._lane, self._make, self._on_ready, self._keep = jobs, lane, make, on_ready, keep
        self.ready: dict[Hashable, Any] = {}
        self._wanted: Sequence[Hashable] = ()
        self._busy = False

    def want(self, keys: Sequence[Hashable]) -> None:
        self._wanted = keys
        key = next((key for key in keys if key not in self.ready), None)
        if key is not None and not self._busy:
            self._busy = True
            self._jobs.submit(self._lane, partial(self._make, key), partial(self._end, key, self.ready))

    def clear(self) -> None:
        self.ready = {}

    def _end(self, key: Hashable, into: dict[Hashable, Any], result: Any, error: Exception | None) -> None:
        into[key], self._busy = error or result, False
        for old in [old for old in into if old not in self._wanted][: max(len(into) - self._keep, 0)]:
            del into[old]
        if into is self.ready:
            self._on_ready(key)
        self.want(self._wanted)
