"""What is to be read: files, and tables that are in memory already."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Item
from vclass.sciences.folders import find_files
from vclass.sciences.reading import read_content, read_file, read_table
from vclass.tables.arrays import one_row_per_point
from vclass.tables.from_astropy import from_astropy
from vclass.tables.input_file import InputFile, plain_file_name, printable
from vclass.tables.options import ReadOptions
from vclass.tables.table import Table
from vclass.workflows.reading.folder_names import FolderNames

Inputs = Any
"""A path, an astropy Table, or a list of those."""
CHUNK_BYTES = 4_000_000
CHUNK_FILES = 200


@dataclass(frozen=True)
class FileSource:
    path: str
    folder_object: str = ""
    """The object, where the folder names it and the file's name does not."""

    def __str__(self) -> str:
        return printable(self.path)

    @property
    def size(self) -> int:
        try:
            return os.path.getsize(self.path)
        except OSError:  # reading it will name the cause
            return 0

    def read(self, options: ReadOptions, kinds: tuple[str, ...]) -> list[Item]:
        items = read_file(Path(self.path), options, kinds)
        if not self.folder_object or options.object:
            return items
        # The key stays that of the file's own name, so that it is the same wherever the file lies.
        stem, name = plain_file_name(os.path.basename(self.path)).stem, self.folder_object
        return [replace(i, object=name, id=name, fixed_key=i.key) if i.object == stem else i for i in items]


@dataclass(frozen=True, eq=False)
class TableSource:
    table: Table
    name: str
    """Made from the content, so that it does not depend on the table's place in a list."""

    @classmethod
    def of(cls, given: Any) -> "TableSource":
        table = from_astropy(given, "table")
        if not table.columns or not len(table):
            raise UsageError("A table holds no rows of data.")
        table = one_row_per_point(table)
        digest = hashlib.sha256()
        for cells in map(np.asarray, table.columns):
            digest.update((cells.astype(str) if cells.dtype.kind == "O" else cells).tobytes())
        return cls(table, f"table-{digest.hexdigest()[:8]}")

    def __str__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return 8 * len(self.table) * len(self.table.columns)

    def read(self, options: ReadOptions, kinds: tuple[str, ...]) -> list[Item]:
        copy = self.table.with_columns(range(len(self.table.columns)))  # readers add columns
        items = read_table(InputFile(Path(self.name), b"", options, kinds), copy)
        return [replace(item, source=self.name) for item in items]


@dataclass(frozen=True, eq=False)
class PieceSource:
    """Some of the objects of a large table."""

    path: str
    content: bytes

    def __str__(self) -> str:
        return printable(self.path)

    @property
    def size(self) -> int:
        return max(len(self.content), CHUNK_BYTES)

    def read(self, options: ReadOptions, kinds: tuple[str, ...]) -> list[Item]:
        return read_content(InputFile(Path(self.path), self.content, options, kinds))


@dataclass(frozen=True, eq=False)
class ItemsSource:
    """Items from several files that are read already, and have yet to be gathered."""

    items: list[Item]

    def __str__(self) -> str:
        return self.items[0].source

    @property
    def size(self) -> int:
        return sum(2 * array.nbytes for item in self.items for array in item.data.key_arrays())

    def read(self, options: ReadOptions, kinds: tuple[str, ...]) -> list[Item]:
        return self.items


Source = FileSource | TableSource | PieceSource | ItemsSource


@dataclass(frozen=True)
class Sources:
    files: list[str]
    """As text, which for a million files takes a quarter of the memory."""
    tables: list[TableSource]
    empty_folders: list[str]

    @classmethod
    def of(cls, inputs: Inputs) -> "Sources":
        single = isinstance(inputs, str | os.PathLike) or _is_table(inputs) or not _is_collection(inputs)
        files, tables, empty = [], [], []
        if hasattr(inputs, "to_numpy") or isinstance(inputs, dict):
            raise UsageError(f"Give an astropy Table, not a {type(inputs).__name__}.")
        for given in [inputs] if single else inputs:
            if _is_table(given):
                tables.append(TableSource.of(given))
            elif not isinstance(given, str | os.PathLike):
                raise UsageError(f"Give paths or astropy Tables, not a {type(given).__name__}.")
            elif found := find_files(Path(given)):
                files += found
            else:
                empty.append(str(given))
        return cls(list(dict.fromkeys(files)), tables, empty)

    def __len__(self) -> int:
        return len(self.files) + len(self.tables)

    def file_sources(self) -> Iterator[FileSource]:
        names = FolderNames(self.files)
        return (FileSource(file, names.object_of(file)) for file in self.files)

    def __iter__(self) -> Iterator[Source]:
        yield from self.file_sources()
        yield from self.tables


def _is_collection(given: object) -> bool:
    return isinstance(given, Iterable) or hasattr(given, "__getitem__")  # as lightkurve's collections are


def _is_table(given: object) -> bool:
    module = sys.modules.get("astropy.table")  # whoever holds a Table has imported it
    return module is not None and isinstance(given, module.Table)


def source_chunks(sources: Iterable[Source], options: ReadOptions) -> Iterator[Sequence[Source]]:
    """Batches of about equal work. What is to be joined has to be read together."""
    chunk, size = [], 0
    for source in sources:
        chunk.append(source)
        size += source.size
        if not options.join and (size >= CHUNK_BYTES or len(chunk) >= CHUNK_FILES):
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def file_fingerprint(path: str, options: object) -> bytes:
    """The same for an unchanged file that is read with the same options; empty for one that is not there."""
    try:
        status = os.stat(path)
    except OSError:
        return b""
    described = (os.path.abspath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns, options)
    return hashlib.sha256(ascii(described).encode()).digest()[:16]
