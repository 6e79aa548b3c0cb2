"""An item's data as it is stored: plain arrays, or a link to its file."""

import hashlib
import io
import json
import os
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Data
from vclass.sciences.options import read_options
from vclass.sciences.reading import read_file
from vclass.sciences.table import get_kind
from vclass.tables.options import ReadOptions


@dataclass(frozen=True)
class Link:
    path: str
    relative: str
    """The path from the project's folder, which still holds when the two are moved together."""
    sha256: str
    options: dict[str, object]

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

    @property
    def size(self) -> int:
        """Bytes of the data or of its file, as a measure of the work that it means."""
        if self.data is not None:
            return len(self.data)
        path = Link(**json.loads(self.link or "")).locate(self.folder)
        return max(path.stat().st_size, 1) if path else 1

    def open(self) -> Data:
        if self.data is not None:
            return _unpack(self.kind, self.data)
        link = Link(**json.loads(self.link or ""))
        path = link.locate(self.folder)
        if path is None:
            raise ReadError(f"The linked file {link.path} is missing. If its folder has moved, relink the project.")
        status = path.stat()
        stamp = (status.st_mtime_ns, status.st_size)
        found = _linked_data(path, stamp, json.dumps(link.options), self.kind).get(self.key)
        if found is None:
            raise ReadError(f"The linked file {path} has changed since it was imported.")
        return found


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def pack(data: Data) -> bytes:
    values = {entry.name: value for entry in fields(data) if (value := getattr(data, entry.name)) is not None}
    buffer = io.BytesIO()
    (np.savez_compressed if get_kind(data.kind).compressed else np.savez)(buffer, **values)
    return buffer.getvalue()


def _unpack(kind: str, content: bytes) -> Data:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = dict(stored)
        return get_kind(kind).data(**{name: array if array.ndim else array.item() for name, array in arrays.items()})
    except MemoryError:
        raise
    except Exception as error:  # zipfile, zlib and numpy each have their own
        raise ReadError(f"The item's data in the project is damaged ({error}).") from error


@lru_cache(maxsize=2)
def _linked_data(path: Path, stamp: tuple[int, int], options: str, kind: str) -> dict[str, Data]:
    """Cached, since one file may hold many items."""
    return {item.key: item.data for item in read_file(path, _options(options), (kind,))}


@lru_cache
def _options(stored: str) -> ReadOptions:
    return read_options(json.loads(stored))
