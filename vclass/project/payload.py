"""An item's data as it is stored: plain arrays, or a link to its file."""

import hashlib
import io
import json
import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Cell, Data, Item
from vclass.sciences.options import read_options
from vclass.sciences.protocol import Edits
from vclass.sciences.reading import read_file
from vclass.sciences.table import get_kind
from vclass.tables.options import ReadOptions


@dataclass(frozen=True)
class Link:
    path: str
    relative: str
    """The path from the project's folder, which still holds when the two are moved together."""
    sha256: str
    options: dict[str, Any]

    @classmethod
    def to(cls, path: Path, folder: Path, options: ReadOptions) -> "Link":
        return cls(**cls.places(path, folder), sha256=file_hash(path), options=options.answers)

    @staticmethod
    def places(path: Path, folder: Path) -> dict[str, Any]:
        try:
            relative = os.path.relpath(path, folder)
        except ValueError:  # on another drive
            relative = str(path.absolute())
        return {"path": str(path.absolute()), "relative": relative}

    def locate(self, folder: Path) -> Path | None:
        places = (self.path, os.path.join(folder, self.relative))
        return next((Path(place) for place in places if os.path.isfile(place)), None)


@dataclass(frozen=True)
class Payload:
    """Small and plain, so that it can be sent to another process and opened there."""

    key: str
    kind: str
    data: bytes | None
    link: str | None
    folder: Path
    edits: Edits = field(default_factory=dict)
    object: str = ""
    part: str = ""
    earlier_answers: str | None = None
    answer: str = ""
    """As in `Question`."""
    catalogue: dict[str, Cell] = field(default_factory=dict)
    """Filled only for a model that takes columns."""

    @property
    def size(self) -> int:
        """Bytes of the data or of its file, as a measure of the work that it means."""
        if self.link is None:
            return len(self.data or b"") or 1
        path = Link(**json.loads(self.link)).locate(self.folder)
        return max(path.stat().st_size, 1) if path else 1

    def open(self) -> Data:
        if self.data is not None:
            data = unpack(self.kind, self.data)
        elif self.link is not None:
            data = self._read(Link(**json.loads(self.link)))
        else:
            raise ReadError("The item's data was dropped from the project; read its file again.")
        return get_kind(self.kind).edited(data, self.edits) if self.edits else data

    def _read(self, link: Link) -> Data:
        path = link.locate(self.folder)
        if path is None:
            raise ReadError(f"The linked file {link.path} is missing. If its folder has moved, relink the project.")
        status = path.stat()
        failure = ReadError(f"The linked file {path} has changed since it was imported.")
        items: dict[str, Item] = {}
        for answers in dict.fromkeys(
            map(json.dumps, (link.options, json.loads(self.earlier_answers or "{}") | link.options))
        ):
            try:
                found = _linked_items(path, (status.st_mtime_ns, status.st_size), answers, self.kind)
            except ReadError as error:
                failure = ReadError(f"The linked file {path} cannot be read: {error}")
                continue
            if self.key in found:
                return found[self.key].data
            items = items or found
        # The file is the same, but today's reader makes other data of it.
        named = [item for item in items.values() if item.object == self.object] or list(items.values())
        alike = [item for item in named if len(named) == 1 or item.part == self.part]
        if len(alike) == 1 and file_hash(path) == link.sha256:
            return alike[0].data
        raise failure


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def pack(data: Data) -> bytes:
    kind, buffer = get_kind(data.kind), io.BytesIO()
    (np.savez_compressed if kind.compressed else np.savez)(buffer, **kind.to_arrays(data))
    return buffer.getvalue()


def unpack(kind: str, content: bytes) -> Data:
    data_type = get_kind(kind).from_arrays or get_kind(kind).data
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = dict(stored)
        return data_type(**{name: array if array.ndim else array.item() for name, array in arrays.items()})
    except MemoryError:
        raise
    except Exception as error:  # zipfile, zlib and numpy share no base error
        raise ReadError(f"The item's data in the project is damaged ({error}).") from error


@lru_cache(maxsize=4)
def _linked_items(path: Path, stamp: tuple[int, int], options: str, kind: str) -> dict[str, Item]:
    """Cached, since one file may hold many items."""
    return {item.key: item for item in read_file(path, _options(options), (kind,))}


@lru_cache
def _options(stored: str) -> ReadOptions:
    return read_options(json.loads(stored))
