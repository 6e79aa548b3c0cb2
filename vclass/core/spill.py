"""Holding in a temporary file what would not fit in memory."""

import pickle
import tempfile
import weakref
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Spill(Generic[T]):
    """Values in numbered bins. The file has no name, so that only this process can write what it unpickles."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spill)
        self._offsets: dict[int, array[int]] = defaultdict(lambda: array("q"))
        weakref.finalize(self, self._file.close)

    def add(self, value: T, bin: int = 0) -> None:
        self._offsets[bin].append(self._file.seek(0, 2))
        pickle.dump(value, self._file)

    def bins(self) -> list[int]:
        return sorted(self._offsets)

    def values(self, bin: int = 0) -> Iterator[T]:
        for offset in self._offsets.get(bin, ()):
            self._file.seek(offset)
            yield pickle.load(self._file)
