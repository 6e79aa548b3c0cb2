"""The catalogue values of items: those that came with their files, as events have changed them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from vclass.core.items import Array, Cell
from vclass.project.database import AMONG, Database, listed

Cells = Mapping[int, Mapping[str, Cell]]
"""Values by row and column."""


class CatalogueTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def values(self, rows: Sequence[int] | Array) -> dict[int, dict[str, Cell]]:
        found: dict[int, dict[str, Cell]] = defaultdict(dict)
        sql = f"SELECT item, name, value FROM catalogue_columns CROSS JOIN catalogue USING (field) WHERE item {AMONG}"
        for row, name, value in self._db.rows(sql, listed(rows)):
            found[row][name] = value
        return found

    def as_read(self, rows: Sequence[int] | Array) -> dict[int, dict[str, Cell]]:
        """Without what events have changed."""
        found = self.values(rows)
        for row, name, value in self._originals(rows):
            if value is None:
                found[row].pop(name, None)
            else:
                found[row][name] = value
        return found

    def changes_to(self, wanted: Cells) -> dict[int, str]:
        """For each item that lacks some of these values, those as the value of an event."""
        present, changes = self.values(list(wanted)), {}
        for row, cells in wanted.items():
            if new := {name: cell for name, cell in cells.items() if present[row].get(name) != cell}:
                changes[row] = json.dumps(new)
        return changes

    def _originals(self, rows: Iterable[int]) -> list[tuple[int, str, Cell]]:
        sql = f"SELECT item, name, value FROM catalogue_as_read JOIN catalogue_columns USING (field) WHERE item {AMONG}"
        return self._db.rows(sql, listed(rows))

    def add_as_read(self, values: Cells) -> None:
        """Values from the items' own files. None of them replaces another."""
        with self._db.writing() as connection:
            for number, column in self._by_field(connection, values):
                connection.executemany(f"INSERT OR IGNORE INTO catalogue VALUES ({number:d}, ?, ?)", column)

    def apply(self, changes: Cells) -> None:
        """Make these items' values those that were read, with `changes` on top."""
        wanted = {row: dict(cells) for row, cells in changes.items()}
        for row, name, value in self._originals(changes):
            wanted[row].setdefault(name, value)
        with self._db.writing() as connection:
            for number, column in self._by_field(connection, wanted):
                cells, rows = f"FROM catalogue WHERE field = {number:d}", listed(row for row, _ in column)
                connection.executemany(
                    "INSERT OR IGNORE INTO catalogue_as_read "
                    f"VALUES (?1, {number:d}, (SELECT value {cells} AND item = ?1))",
                    [(row,) for row, _ in column],
                )
                had_text = self._db.value(f"SELECT 1 {cells} AND item {AMONG} AND typeof(value) = 'text'", rows)
                connection.execute(f"DELETE {cells} AND item {AMONG}", [rows])
                filled = [(row, value) for row, value in column if value is not None]
                connection.executemany(f"INSERT INTO catalogue VALUES ({number:d}, ?, ?)", filled)
                if had_text:
                    numeric = f"NOT EXISTS (SELECT 1 {cells} AND typeof(value) = 'text')"
                    connection.execute(f"UPDATE catalogue_columns SET numeric = {numeric} WHERE field = {number:d}")

    @staticmethod
    def _by_field(connection: sqlite3.Connection, values: Cells) -> Iterator[tuple[int, list[tuple[int, Cell]]]]:
        """Each column's number, made if need be, with its rows and values."""
        columns: dict[str, list[tuple[int, Cell]]] = defaultdict(list)
        for row, cells in values.items():
            for name, cell in cells.items():
                columns[name].append((row, cell))
        for name, column in columns.items():
            number = connection.execute(
                "INSERT INTO catalogue_columns (name, numeric) VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET numeric = numeric AND excluded.numeric RETURNING field",
                (name, not any(isinstance(cell, str) for _, cell in column)),
            ).fetchall()[0][0]
            yield number, column
