"""Cutting a large table of many objects into small files, each with all the rows of its objects."""

import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress
from vclass.core.spill import Spill
from vclass.tables import rows
from vclass.tables.row_blocks import RowBlocks, row_blocks

MIN_FILE_BYTES = 4_000_000
MIN_PACKED_BYTES = 1_000_000
_UNREADABLE = (ReadError, OSError, EOFError, ValueError, StopIteration, zlib.error)


class Pieces(Protocol):
    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[bytes]: ...


def is_large(path: Path) -> bool:
    packed = path.suffix.lower() in (".gz", ".parquet", ".pq")
    return path.is_file() and path.stat().st_size > (MIN_PACKED_BYTES if packed else MIN_FILE_BYTES)


def cut_into_pieces(path: Path, id_answer: str = "", progress: Progress = SILENT) -> Pieces | None:
    """None for a file that is to be read whole, which also names whatever is wrong with it."""
    try:
        blocks = row_blocks(path, id_answer) if is_large(path) else None
        if blocks is None:
            return None
        count, in_order = _survey(blocks, path.name, progress)
        pieces = _InOrder(blocks, in_order) if in_order else _Sorted(blocks, count, path.name, progress)
        named = len(pieces) > 1 and rows.id_column(blocks.parse(next(iter(pieces))), id_answer) is not None
    except _UNREADABLE:
        return None
    return pieces if named else None


def first_rows(path: Path, id_answer: str = "") -> bytes | None:
    """For a preview: the first objects of a large table whose rows are in the order of the objects."""
    try:
        blocks = row_blocks(path, id_answer) if is_large(path) else None
        if blocks is None:
            return None
        names, block = next(iter(blocks))
    except _UNREADABLE:
        return None
    starts = _starts(names)
    return blocks.as_file([block.take(np.arange(starts[-1]))]) if 1 < len(starts) < len(names) / 3 else None


def _starts(names: Array, previous: bytes | None = None) -> Array:
    """The rows at which another object begins."""
    return np.flatnonzero(np.r_[names[:1] != previous, names[1:] != names[:-1]])


def _survey(blocks: RowBlocks, name: str, progress: Progress) -> tuple[int, int]:
    """The number of blocks, and that of pieces if each object's rows follow each other, or else zero."""
    count, pieces, previous, scattered = 0, 0, None, False
    seen = array("q")
    for names, _ in blocks:
        progress.update(f"Looking through {name}", 0, 1)
        count += 1
        if not scattered:
            starts = _starts(names, previous)
            scattered = len(starts) > max(len(names) / 3, 5000)
            seen.extend(map(hash, names[starts]))
            pieces += len(starts) > (previous is None)
            previous = names[-1]
    return count, 0 if scattered or len(np.unique(seen)) < len(seen) else pieces + 1


class _InOrder:
    def __init__(self, blocks: RowBlocks, count: int) -> None:
        self._blocks, self._count = blocks, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[bytes]:
        held: list[Any] = []
        previous = None
        for names, block in self._blocks:
            starts = _starts(names, previous)
            if len(starts) > (previous is None):
                yield self._blocks.as_file([*held, block.take(np.arange(starts[-1]))])
                held, block = [], block.take(np.arange(starts[-1], len(names)))
            held.append(block)
            previous = names[-1]
        yield self._blocks.as_file(held)


class _Sorted:
    """Rows in any order are dealt into bins on disk, by a hash of their object's name."""

    def __init__(self, blocks: RowBlocks, count: int, name: str, progress: Progress) -> None:
        self._blocks = blocks
        self._spill: Spill[Any] = Spill()
        for done, (names, block) in enumerate(blocks):
            progress.update(f"Sorting {name} by object", done, count)
            bins = np.fromiter(map(zlib.crc32, names), np.int64) % count
            order = np.argsort(bins, kind="stable")
            for members in np.split(order, np.flatnonzero(np.diff(bins[order])) + 1):
                self._spill.add(block.take(members), int(bins[members[0]]))

    def __len__(self) -> int:
        return len(self._spill.bins())

    def __iter__(self) -> Iterator[bytes]:
        return (self._blocks.as_file(list(self._spill.values(bin))) for bin in self._spill.bins())
