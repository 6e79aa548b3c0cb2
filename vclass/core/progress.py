"""How long work reports on itself and is stopped, with no knowledge of Qt or the terminal."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from vclass.core.errors import Cancelled

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """A callback `(stage, done, total)` and a cancel token."""

    report: Callable[[str, int, int], None] = lambda stage, done, total: None
    cancel: threading.Event = field(default_factory=threading.Event)

    def update(self, stage: str, done: int, total: int) -> None:
        """Report, or raise `Cancelled` if the token is set and work remains."""
        if self.cancel.is_set() and done < total:
            raise Cancelled(f"{stage} was cancelled.")
        self.report(stage, done, total)

    def chunks(self, stage: str, things: Sequence[T], size: int) -> Iterator[Sequence[T]]:
        for start in range(0, len(things), size):
            self.update(stage, start, len(things))
            yield things[start : start + size]
        self.update(stage, len(things), len(things))

    def each(self, stage: str, things: Sequence[T]) -> Iterator[T]:
        for chunk in self.chunks(stage, things, 1):
            yield chunk[0]


SILENT = Progress()
