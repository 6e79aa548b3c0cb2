"""Opening a project file safely, and transactions on it."""

import json
import os
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from vclass.core.errors import ProjectError
from vclass.core.files import atomic_write
from vclass.core.items import Array
from vclass.core.names import composed, folded
from vclass.project import schema
from vclass.project.migrations import MIGRATIONS

WAIT_S = 20
"""How long to wait for another program's transaction."""
CHECKED_WHOLE_BYTES = 30_000_000
"""A larger file would take too long to check on opening; damage in it shows when that part is read."""
_HAS_EFFECTIVE_IDS = os.access in os.supports_effective_ids
AMONG = "IN (SELECT value FROM json_each(?))"

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "the file or its folder is read-only, or the file was moved",
    "SQLITE_CANTOPEN": "the file or its folder cannot be opened; it may be read-only or gone",
    "SQLITE_BUSY": "another program keeps it locked",
    "SQLITE_IOERR": "the disk is full or failing",
    "SQLITE_CORRUPT": "it is damaged",
    "SQLITE_NOTADB": "it is not a vclass project, or it is damaged",
}


def listed(values: Iterable[Any]) -> str:
    """The parameter that goes with `AMONG`."""
    return json.dumps(values.tolist() if isinstance(values, np.ndarray) else list(values))


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows UNC path goes into the URI's path."""
    uri = path.as_uri()
    if not uri.startswith("file:///"):
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?mode=rw"


class Database:
    """One connection per thread. The rollback journal is used because WAL does not work on NFS."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        """A project of an earlier format that is `read_only`, or cannot be written, is migrated in a temporary copy."""
        self.path = path.absolute()
        self._uri = sqlite_uri(self.path)
        self._temporary: tempfile.TemporaryDirectory[str] | None = None
        self._connections: dict[int, sqlite3.Connection] = {}
        if not path.is_file():
            raise ProjectError(f"There is no project {path}.")
        try:
            self._check(read_only)
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
        """The file appears only when it is complete."""
        if path.exists():
            raise ProjectError(f"{path} already exists.")
        with _explained(f"Cannot create {path}"), atomic_write(path) as draft, closing(sqlite3.connect(draft)) as new:
            new.executescript(
                f"PRAGMA page_size = 8192; BEGIN; {schema.SCHEMA} PRAGMA application_id = {schema.APPLICATION_ID};"
                f"PRAGMA user_version = {schema.FORMAT_VERSION};"
            )
            fill(new)
            new.commit()

    def _check(self, read_only: bool) -> None:
        if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
            raise ProjectError(f"{self.path} is not a vclass project.")
        version = self.value("PRAGMA user_version")
        if version > schema.FORMAT_VERSION:
            raise ProjectError(f"{self.path} was saved by a newer vclass (format {version}); update vclass to open it.")
        if self.path.stat().st_size <= CHECKED_WHOLE_BYTES and self.value("PRAGMA quick_check(1)") != "ok":
            raise ProjectError(f"Cannot read {self.path}: it is damaged.")
        if version == schema.FORMAT_VERSION:
            return
        if read_only or not all(
            os.access(path, os.W_OK, effective_ids=_HAS_EFFECTIVE_IDS) for path in (self.path, self.path.parent)
        ):
            self._migrate_a_copy(version)
        else:
            self._migrate(version, back_up=True)

    def _migrate_a_copy(self, version: int) -> None:
        self._temporary = tempfile.TemporaryDirectory()
        copy = Path(self._temporary.name, self.path.name)
        with _explained(f"Cannot read {self.path}"), closing(sqlite3.connect(copy)) as target:
            self._connection().backup(target)
        self._disconnect()
        self._uri = sqlite_uri(copy)
        self._migrate(version, back_up=False)
        self._disconnect()
        self._uri = sqlite_uri(copy).replace("?mode=rw", "?mode=ro")

    def _migrate(self, version: int, back_up: bool) -> None:
        with self.writing() as connection:
            if self.value("PRAGMA user_version") != version:  # another program has done it meanwhile
                return
            if back_up:
                self._back_up(version)
            for step in range(version, schema.FORMAT_VERSION):
                MIGRATIONS[step](connection)
            connection.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")

    def _back_up(self, version: int) -> None:
        backup, number = self.path.with_name(f"{self.path.name}.format{version}.bak"), 1
        while backup.exists():
            number += 1
            backup = self.path.with_name(f"{self.path.name}.format{version}-{number}.bak")
        # Through SQLite, since closing another handle on the file would release this process's lock on it.
        with (
            atomic_write(backup) as draft,
            closing(sqlite3.connect(self._uri, uri=True)) as source,
            closing(sqlite3.connect(draft)) as target,
        ):
            source.backup(target)

    def _connection(self) -> sqlite3.Connection:
        thread = threading.get_ident()
        if thread not in self._connections:
            connection = sqlite3.connect(self._uri, WAIT_S, isolation_level=None, check_same_thread=False, uri=True)
            self._connections[thread] = connection
            connection.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF;"
                "PRAGMA cache_size = -32000"
            )
            connection.create_function("composed", 1, lambda cell: composed(cell) if isinstance(cell, str) else cell)
            connection.create_function("folded", 1, lambda cell: folded(cell) if isinstance(cell, str) else cell)
            # Spilling a long transaction to the file early would lock readers out until it ends.
            connection.execute("PRAGMA cache_spill = OFF")
        return self._connections[thread]

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is on disk when it ends, or none of it is. Blocks may nest."""
        with _explained(f"Not saved to {self.path}"):
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Many short queries under one lock, which also makes them agree with each other."""
        with _explained(f"Cannot read {self.path}"):
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN")
            try:
                yield
            finally:
                connection.rollback()

    def rows(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        with _explained(f"Cannot read {self.path}"):
            return self._connection().execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: Any) -> Any:
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def integers(self, sql: str, parameters: Sequence[Any] = ()) -> Array:
        """A query's `item` column. As one string it arrives three times as fast as row by row."""
        return np.fromstring(
            self.value(f"SELECT group_concat(item) FROM ({sql})", *parameters) or "", np.int64, sep=","
        )

    def vacuum(self) -> None:
        """Give the space of what was deleted back to the disk."""
        with _explained(f"Cannot shrink {self.path}"):
            self._connection().execute("VACUUM")

    def setting(self, key: str) -> str:
        return str(self.value("SELECT value FROM meta WHERE key = ?", key) or "")

    def set_setting(self, key: str, value: str) -> None:
        with self.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def foreign_changes(self) -> int:
        """A number that changes when another thread or program has written."""
        return int(self.value("PRAGMA data_version"))

    def _disconnect(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def close(self) -> None:
        self._disconnect()
        if self._temporary:
            self._temporary.cleanup()


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise ProjectError(f"{what}: {_CAUSES.get(name, error)}.") from error
