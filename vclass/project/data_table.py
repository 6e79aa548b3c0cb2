"""Where the items' data lies: links to files, further readings, and which files were imported."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from vclass.core.items import Array
from vclass.project.database import AMONG, Database, listed
from vclass.project.entry import Entry
from vclass.project.payload import Link


class DataTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def linked(self) -> Array:
        return self._db.integers("SELECT item FROM item_data WHERE link IS NOT NULL")

    def links(self, rows: Sequence[int] | Array) -> dict[int, Link]:
        sql = f"SELECT item, link FROM item_data WHERE link IS NOT NULL AND item {AMONG}"
        return {row: Link(**json.loads(link)) for row, link in self._db.rows(sql, listed(rows))}

    def set_links(self, links: Mapping[int, Link]) -> None:
        with self._db.writing() as connection:
            changes = [(json.dumps(asdict(link)), row) for row, link in links.items()]
            connection.executemany("UPDATE item_data SET link = ? WHERE item = ?", changes)

    def copy_in(self, data: Mapping[int, bytes]) -> None:
        with self._db.writing() as connection:
            connection.executemany("UPDATE item_data SET link = NULL, data = ?2 WHERE item = ?1", data.items())

    def add_reading(self, entry: Entry) -> str:
        """Store another reading of an item's file, and give the name by which an event puts it in force."""
        name = hashlib.sha256(f"{entry.key}{entry.reading}{entry.options}".encode()).hexdigest()[:32]
        self._insert_readings([(name, entry.key, entry.kind, entry.format, entry.reading, entry.options, entry.data)])
        return name

    def reading_options(self, name: str) -> str:
        """In words."""
        options = json.loads(self._db.value("SELECT options FROM readings WHERE name = ?", name) or "{}")
        return ", ".join(f"{option} {answer}" for option, answer in options.items()) or "with no options"

    def copy_readings(self, other: "DataTable", names: Iterable[str]) -> None:
        self._insert_readings(other._db.rows(f"SELECT * FROM readings WHERE name {AMONG}", listed(names)))

    def _insert_readings(self, readings: Sequence[tuple[Any, ...]]) -> None:
        with self._db.writing() as connection:
            connection.executemany(
                "INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET data = coalesce(data, excluded.data)",
                readings,
            )

    def drop_unlisted(self) -> list[int]:
        """Delete the data of the items that are not listed, and give their rows. Events stay, and so do parts."""
        with self._db.writing() as connection:
            dropped = connection.execute(
                "UPDATE item_data SET data = NULL, link = NULL "
                "WHERE item IN unlisted AND (typeof(data) != 'null' OR link IS NOT NULL) "
                "AND item NOT IN (SELECT part FROM joins WHERE whole NOT IN unlisted) RETURNING item"
            ).fetchall()
            in_use = "SELECT value FROM events JOIN item_data USING (item) WHERE type = 'read' AND "
            in_use += "(typeof(data) != 'null' OR link IS NOT NULL)"
            connection.execute(f"UPDATE readings SET data = NULL WHERE name NOT IN ({in_use})")
            connection.execute("DELETE FROM imported_files")  # so that importing their files fills them in again
        return [row for (row,) in dropped]

    def was_imported(self, fingerprint: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM imported_files WHERE fingerprint = ?", fingerprint))

    def mark_imported(self, fingerprints: Iterable[bytes]) -> None:
        with self._db.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO imported_files VALUES (?)", [(f,) for f in fingerprints])

    def keep(self, name: str, row: int, content: bytes) -> None:
        """Something that was fetched for an item, so that it is there offline."""
        with self._db.writing() as connection:
            connection.execute("INSERT OR REPLACE INTO caches VALUES (?, ?, ?)", (name, row, content))

    def kept(self, name: str, row: int) -> bytes | None:
        content: bytes | None = self._db.value("SELECT value FROM caches WHERE name = ? AND item = ?", name, row)
        return content
