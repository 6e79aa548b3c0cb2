"""The items of a project, with their catalogue columns. A `row` is an item's number in this file."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from vclass.core.errors import UsageError
from vclass.core.items import Array, Cell, Item
from vclass.core.names import name_items, natural_order, spellings
from vclass.project.database import AMONG, Database, listed
from vclass.project.payload import Link, Payload, pack


@dataclass(frozen=True)
class Entry:
    """An item ready to be stored. Making one is the costly part, and needs no database."""

    key: str
    object: str
    part: str
    source: str
    kind: str
    format: str
    reading: str
    link: str | None
    data: bytes | None
    catalogue: Mapping[str, Cell]

    @classmethod
    def of(cls, item: Item, link: Link | None = None) -> "Entry":
        linked, data = (json.dumps(vars(link)), None) if link else (None, pack(item.data))
        names = (item.key, item.object, item.part, item.source, item.kind, item.format)
        return cls(*names, json.dumps(item.reading), linked, data, item.catalogue)


class ItemTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def __len__(self) -> int:
        """Items are never removed, so their rows run from 1 to this."""
        return int(self._db.value("SELECT max(item) FROM items") or 0)

    def add(self, entries: Sequence[Entry]) -> tuple[list[int], int]:
        """The row of each entry, and how many were new."""
        with self._db.writing() as connection:
            rows = self.rows_of(entry.key for entry in entries)
            new = list({entry.key: entry for entry in reversed(entries) if entry.key not in rows}.values())[::-1]
            rows |= {entry.key: row for row, entry in enumerate(new, len(self) + 1)}
            connection.executemany(
                "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(rows[e.key], e.key, e.object, natural_order(e.object), e.object, e.part, e.source) for e in new],
            )
            connection.executemany(
                "INSERT INTO item_data VALUES (?, ?, ?, ?, ?, ?)",
                [(rows[e.key], e.kind, e.format, e.reading, e.link, e.data) for e in new],
            )
            self.set_catalogue({rows[entry.key]: entry.catalogue for entry in new})
            self._rename_siblings(connection, {entry.object for entry in new})
        return [rows[entry.key] for entry in entries], len(new)

    def _rename_siblings(self, connection: sqlite3.Connection, objects: Iterable[str]) -> None:
        several = f"SELECT object FROM items WHERE object {AMONG} GROUP BY object HAVING count(*) > 1"
        siblings = self._db.rows(
            f"SELECT item, object, part, source, key FROM items WHERE object IN ({several}) ORDER BY item",
            listed(objects),
        )
        own = [
            (name, "" if path.endswith(part) or f"/{part}/" in path else part, path, key)
            for _, name, part, path, key in siblings
        ]
        names = name_items(own)
        connection.executemany(
            "UPDATE items SET id = ?, sort_key = ?, part = ? WHERE item = ?",
            [(id, natural_order(id), part, sibling[0]) for sibling, (id, part) in zip(siblings, names, strict=True)],
        )

    def set_catalogue(self, values: Mapping[int, Mapping[str, Cell]]) -> None:
        columns: dict[str, list[tuple[int, Cell]]] = defaultdict(list)
        for row, cells in values.items():
            for name, cell in cells.items():
                columns[name].append((row, cell))
        with self._db.writing() as connection:
            for name, column in columns.items():
                field = connection.execute(
                    "INSERT INTO catalogue_columns (name, numeric) VALUES (?, ?) "
                    "ON CONFLICT DO UPDATE SET numeric = numeric AND excluded.numeric RETURNING field",
                    (name, not any(isinstance(cell, str) for _, cell in column)),
                ).fetchall()[0][0]
                connection.executemany(f"INSERT OR REPLACE INTO catalogue VALUES ({field:d}, ?, ?)", column)

    def rows_of(self, keys: Iterable[str]) -> dict[str, int]:
        return dict(self._db.rows(f"SELECT key, item FROM items WHERE key {AMONG}", listed(keys)))

    def named(self, name: str) -> list[int]:
        """The items of this object, or the one with this id, in any Unicode form."""
        return sorted({row for spelling in spellings(name) for row in self._spelled(spelling)})

    def _spelled(self, name: str) -> list[int]:
        found = self._db.rows(
            "SELECT item FROM items WHERE object = ?1 UNION SELECT item FROM items WHERE sort_key = ?2 AND id = ?1",
            name,
            natural_order(name),
        )
        return [row for (row,) in found]

    def parts_of(self, name: str) -> list[tuple[int, str, str]]:
        """The row, part and source of each item of this object."""
        return self._db.rows(f"SELECT item, part, source FROM items WHERE object {AMONG}", listed(spellings(name)))

    def row_of(self, id: str) -> int:
        rows = self.named(id)
        if len(rows) > 1 and len(exact := self._spelled(id)) == 1 and self.id_of(exact[0]) == id:
            rows = exact
        if len(rows) == 1:
            return rows[0]
        ids = [name for (name,) in self._db.rows(f"SELECT id FROM items WHERE item {AMONG} LIMIT 10", listed(rows))]
        raise UsageError(f"'{id}' has several items: {', '.join(ids)}." if rows else f"There is no item '{id}'.")

    def id_of(self, row: int) -> str:
        return str(self._db.value("SELECT id FROM items WHERE item = ?", int(row)))

    def identities(self, rows: Sequence[int] | Array) -> list[tuple[int, str, str, str]]:
        """Row, key, object and source."""
        return self._db.rows(f"SELECT item, key, object, source FROM items WHERE item {AMONG}", listed(rows))

    def payloads(self, rows: Sequence[int] | Array) -> list[Payload]:
        sql = f"SELECT item, key, kind, data, link FROM items JOIN item_data USING (item) WHERE item {AMONG}"
        found = {
            row: Payload(key, kind, data, link, self._db.path.parent)
            for row, key, kind, data, link in self._db.rows(sql, listed(rows))
        }
        return [found[row] for row in rows]

    def entry(self, row: int) -> Entry:
        sql = (
            "SELECT key, object, part, source, kind, format, reading, link, data FROM items JOIN item_data USING (item)"
        )
        cells = "SELECT name, value FROM catalogue_columns CROSS JOIN catalogue USING (field) WHERE item = ?"
        stored = self._db.rows(f"{sql} WHERE item = ?", int(row))[0]
        return Entry(*stored, catalogue=dict(self._db.rows(cells, int(row))))  # type: ignore[misc]

    def load(self, row: int) -> Item:
        e = self.entry(row)
        data = Payload(e.key, e.kind, e.data, e.link, self._db.path.parent).open()
        return Item(
            e.object, data, e.part, e.source, e.format, tuple(json.loads(e.reading)), e.catalogue, self.id_of(row)
        )

    def linked(self) -> Array:
        return self._db.integers("SELECT item FROM item_data WHERE link IS NOT NULL")

    def links(self, rows: Sequence[int] | Array) -> dict[int, Link]:
        sql = f"SELECT item, link FROM item_data WHERE link IS NOT NULL AND item {AMONG}"
        return {row: Link(**json.loads(link)) for row, link in self._db.rows(sql, listed(rows))}

    def files(self) -> Iterator[str]:
        """The files that the items came from, and each place where a linked one is looked for."""
        for (source,) in self._db.rows("SELECT DISTINCT source FROM items"):
            yield source
        for (stored,) in self._db.rows("SELECT DISTINCT link FROM item_data WHERE link IS NOT NULL"):
            link = Link(**json.loads(stored))
            yield link.path
            yield os.path.join(self._db.path.parent, link.relative)

    def set_links(self, links: Mapping[int, Link]) -> None:
        with self._db.writing() as connection:
            changes = [(json.dumps(asdict(link)), row) for row, link in links.items()]
            connection.executemany("UPDATE item_data SET link = ? WHERE item = ?", changes)

    def copy_in(self, data: Mapping[int, bytes]) -> None:
        with self._db.writing() as connection:
            connection.executemany("UPDATE item_data SET link = NULL, data = ?2 WHERE item = ?1", data.items())

    def set_reading(self, row: int, reading: Sequence[str]) -> None:
        with self._db.writing() as connection:
            connection.execute("UPDATE item_data SET reading = ? WHERE item = ?", (json.dumps(reading), int(row)))

    def was_imported(self, fingerprint: bytes) -> bool:
        return bool(self._db.value("SELECT 1 FROM imported_files WHERE fingerprint = ?", fingerprint))

    def mark_imported(self, fingerprints: Iterable[bytes]) -> None:
        with self._db.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO imported_files VALUES (?)", [(f,) for f in fingerprints])
