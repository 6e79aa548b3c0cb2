"""A large text or Parquet table as blocks of rows, each row with the name of its object."""

import gzip
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from vclass.core.items import Array
from vclass.tables import rows
from vclass.tables.arrays import one_row_per_point
from vclass.tables.astropy_table import self_describing_format
from vclass.tables.cells import Delimiter, split_line
from vclass.tables.parquet_table import parse_parquet
from vclass.tables.table import Table, unbroken
from vclass.tables.text_table import parse_text

BLOCK_BYTES = 2_000_000
HEAD_BYTES = 200_000


class RowBlocks(Protocol):
    def __iter__(self) -> Iterator[tuple[Array, Any]]:
        """The names and the rows of each block. The rows have a method `take`."""

    def as_file(self, blocks: Sequence[Any]) -> bytes:
        """A whole file with these rows."""

    def parse(self, content: bytes) -> Table: ...


def row_blocks(path: Path, id_answer: str) -> RowBlocks | None:
    """None for a file that is no such table, or has no column that may name objects."""
    with _open(path) as file:
        head = file.read(HEAD_BYTES)
    format = self_describing_format(head)
    if format == "parquet" and path.suffix.lower() != ".gz":
        return _ParquetBlocks.of(path, id_answer)
    if format in (None, "", "ascii.ecsv"):
        return _TextBlocks.of(path, head[: head.rfind(b"\n") + 1], id_answer)
    return None


def _open(path: Path) -> io.BufferedIOBase:
    return io.BufferedReader(gzip.open(path), BLOCK_BYTES) if path.suffix.lower() == ".gz" else path.open("rb")


def _naming_column(table: Table, answer: str) -> int | None:
    """In a table that is sorted by time, no name need repeat among the first rows."""
    column = rows.id_column(table, answer)
    return next(iter(rows.naming_columns(table)), None) if column is None else column


@dataclass(frozen=True)
class _TextBlocks:
    path: Path
    header: list[bytes]
    delimiter: Delimiter
    column: int

    @classmethod
    def of(cls, path: Path, head: bytes, id_answer: str) -> "_TextBlocks | None":
        table = parse_text(head)
        column = _naming_column(table, id_answer)
        if column is None:
            return None
        lines = head.splitlines(keepends=True)
        header, body = lines[: len(table.preamble)], lines[len(table.preamble) :]
        blocks = cls(path, header, table.delimiter, column)
        return blocks if set(table.texts(column)) <= {name.decode() for name in blocks._names(body)} else None

    def _names(self, lines: Sequence[bytes]) -> Array:
        column, delimiter = self.column, self.delimiter
        texts = b"".join(lines).decode(errors="replace").split("\n")[: len(lines)]
        cells = ["".join(split_line(text.rstrip("\r"), delimiter)[column : column + 1]) for text in texts]
        names = {cell: unbroken(cell).encode() for cell in set(cells)}
        return np.array([names[cell] for cell in cells], object)

    def __iter__(self) -> Iterator[tuple[Array, Any]]:
        with _open(self.path) as file:
            list(islice(file, len(self.header)))
            while lines := file.readlines(BLOCK_BYTES):
                if not lines[-1].endswith(b"\n"):
                    lines[-1] += b"\n"
                # Tables that were joined with `cat` repeat their header.
                lines = [line for line in lines if line[0] not in b"#\r\n" and line not in self.header]
                if lines:
                    yield self._names(lines), np.array(lines, object)

    def as_file(self, blocks: Sequence[Any]) -> bytes:
        return b"".join([*self.header, *(b"".join(block) for block in blocks)])

    def parse(self, content: bytes) -> Table:
        return one_row_per_point(parse_text(content))


@dataclass(frozen=True)
class _ParquetBlocks:
    path: Path
    column: str
    rows_at_once: int

    @classmethod
    def of(cls, path: Path, id_answer: str) -> "_ParquetBlocks | None":
        import pyarrow.parquet

        with pyarrow.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            first = next(file.iter_batches(200, use_threads=False))
        blocks = cls(path, "", 0)
        table = blocks.parse(blocks.as_file([first]))
        column = _naming_column(table, id_answer)
        if column is None or table.names[column] not in first.schema.names:
            return None
        return cls(path, table.names[column], max(BLOCK_BYTES * first.num_rows // first.nbytes, 1))

    def __iter__(self) -> Iterator[tuple[Array, Any]]:
        import pyarrow.parquet

        with pyarrow.parquet.ParquetFile(self.path, buffer_size=2**20, pre_buffer=False) as file:
            for batch in file.iter_batches(self.rows_at_once, use_threads=False):
                yield np.array([str(name).encode() for name in batch[self.column].to_pylist()], object), batch

    def as_file(self, blocks: Sequence[Any]) -> bytes:
        import pyarrow.parquet

        content = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.Table.from_batches(blocks), content, compression="none")
        return content.getvalue()

    def parse(self, content: bytes) -> Table:
        return one_row_per_point(parse_parquet(content))
