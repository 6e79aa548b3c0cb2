"""What a session needs from its front end: threads and timers.

The main thread is the one that made the session. Only that thread touches the session or hears its signals.
"""

from collections.abc import Callable
from typing import Protocol

POOL_SIZES = {"data": 1, "train": 1, "other": 2, "network": 1, "view": 1, "pictures": 1, "quick": 2}
"""The threads of each pool. `data` changes the project, `network` keeps lookups to one at a time, and `view`,
`pictures` and `quick` serve what is on screen."""


class Timer(Protocol):
    def start(self) -> None:
        """Start, or restart from zero."""

    def stop(self) -> None: ...


class Scheduler(Protocol):
    def submit(self, pool: str, work: Callable[[], None]) -> None:
        """Run `work` in one of `POOL_SIZES`, after the work that was submitted there before."""

    def post(self, callback: Callable[[], None]) -> None:
        """From any thread, have the main thread call `callback` later."""

    def timer(self, interval_ms: int, callback: Callable[[], None], repeat: bool = False) -> Timer:
        """A stopped timer that calls `callback` on the main thread."""

    def close(self) -> None:
        """Drop the work that has not started, and wait for the rest."""
