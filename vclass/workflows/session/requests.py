"""Background work for what is on screen, which goes out of date as the user moves on."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from vclass.workflows.session.jobs import Jobs


class LatestRequest:
    """Runs only the newest request, and drops the result of any older one."""

    def __init__(self, jobs: Jobs, on_error: Callable[[Exception], object] | None = None, pool: str = "quick") -> None:
        self._jobs = jobs
        self._pool = pool
        self._on_error = on_error or jobs.failed.emit
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._busy = False
        self._stale = False

    def request(self, work: Callable[[], Any], on_done: Callable[[Any], object]) -> None:
        self._waiting = (work, on_done)
        self._stale = True
        self._start_next()

    def drop(self) -> None:
        self._waiting = None
        self._stale = True

    def _start_next(self) -> None:
        if self._waiting and not self._busy:
            work, on_done = self._waiting
            self._waiting = None
            self._busy = True
            self._stale = False
            self._jobs.submit(self._pool, work, partial(self._end, on_done))

    def _end(self, on_done: Callable[[Any], object], result: Any, error: Exception | None) -> None:
        stale = self._stale
        self._busy = False
        self._start_next()
        if stale:
            return
        if error:
            self._on_error(error)
        else:
            on_done(result)


class Prefetcher:
    """Computes values by key, the most wanted first, and caches them. A failure is cached as its exception."""

    def __init__(
        self, jobs: Jobs, pool: str, compute: Callable[[Any], Any], on_ready: Callable[[Any], object], max_size: int
    ) -> None:
        self._jobs = jobs
        self._pool = pool
        self._compute = compute
        self._on_ready = on_ready
        self._max_size = max_size
        self.ready: dict[Hashable, Any] = {}
        self._wanted: Sequence[Hashable] = ()
        self._busy = False

    def want(self, keys: Sequence[Hashable]) -> None:
        self._wanted = keys
        key = next((key for key in keys if key not in self.ready), None)
        if key is not None and not self._busy:
            self._busy = True
            self._jobs.submit(self._pool, partial(self._compute, key), partial(self._end, key, self.ready))

    def clear(self) -> None:
        """Forget all values, also the one being computed."""
        self.ready = {}

    def _end(self, key: Hashable, cache: dict[Hashable, Any], result: Any, error: Exception | None) -> None:
        self._busy = False
        cache[key] = error or result
        excess = max(len(cache) - self._max_size, 0)
        for unwanted in [old for old in cache if old not in self._wanted][:excess]:
            del cache[unwanted]
        if cache is self.ready:
            self._on_ready(key)
        self.want(self._wanted)
