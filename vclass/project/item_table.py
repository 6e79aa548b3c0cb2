"""The items of a project and their names. A `row` is an item's number in this file, which it keeps when removed."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from vclass.core.errors import UsageError
from vclass.core.items import Array, Item, Question
from vclass.core.names import name_items, natural_order, spellings
from vclass.core.notes import assumptions_in, notes_from_json
from vclass.project.catalogue_table import CatalogueTable
from vclass.project.database import AMONG, Database, listed
from vclass.project.entry import Entry
from vclass.project.events import PROJECT_ROW
from vclass.project.model_table import ModelTable
from vclass.project.payload import Link, Payload
from vclass.sciences.protocol import Edits
from vclass.sciences.table import get_kind
from vclass.tables.input_file import printable

# `item_data` with the reading and the edits that are in force.
_IN_FORCE = "item_data d LEFT JOIN overrides o USING (item) LEFT JOIN readings r ON r.name = o.reading"


class ItemTable:
    def __init__(self, database: Database, catalogue: CatalogueTable, models: ModelTable) -> None:
        self._db, self._catalogue, self._models = database, catalogue, models

    def __len__(self) -> int:
        """The number of listed items."""
        return self.last_row - int(self._db.value("SELECT count(*) FROM unlisted"))

    @property
    def last_row(self) -> int:
        return int(self._db.value("SELECT max(item) FROM items") or 0)

    @property
    def revision(self) -> int:
        """A number that rises when stored items are removed, brought back, renamed, read again or edited."""
        return int(self._db.setting("revision") or 0)

    # Writing

    def insert(self, entries: Sequence[Entry], step: int | None) -> list[int]:
        """Store items whose keys are new, and give their rows."""
        with self._db.writing() as connection:
            rows = dict(enumerate(entries, self.last_row + 1))
            connection.executemany(
                "INSERT INTO items (item, key, id, sort_key, object, part, source, step) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (row, e.key, e.object, natural_order(e.object), e.object, e.part, e.source, step)
                    for row, e in rows.items()
                ],
            )
            connection.executemany(
                "INSERT INTO item_data VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (row, e.kind, e.format, e.reading, e.link, e.data, e.options, e.earlier_answers)
                    for row, e in rows.items()
                ],
            )
            self._save_assumptions({row: entry.notes for row, entry in rows.items()})
            if any(entry.options is None for entry in entries):
                self._db.set_setting("has_incomplete_items", "1")
            self._catalogue.add_as_read({row: entry.catalogue for row, entry in rows.items()})
            self.name_siblings({entry.object for entry in entries}, min_count=2)
        return list(rows)

    def fill_in(self, entries: Mapping[int, Entry]) -> None:
        """Take the data, notes and names of these items from a new reading that has the same key."""
        with self._db.writing() as connection:
            connection.executemany(
                "UPDATE item_data SET format = ?, reading = ?, link = ?, data = ?, options = ? WHERE item = ?",
                [(e.format, e.reading, e.link, e.data, e.options, row) for row, e in entries.items()],
            )
            connection.executemany(
                "UPDATE items SET read_object = ?, read_part = ? WHERE item = ?",
                [(entry.object, entry.part, row) for row, entry in entries.items()],
            )
            self._catalogue.add_as_read({row: entry.catalogue for row, entry in entries.items()})
            self.note_assumptions(list(entries))

    def show(self, rows: Sequence[int], step: int | None) -> None:
        """Items of an undone step, which another has brought again."""
        with self._db.writing() as connection:
            connection.execute(f"UPDATE items SET hidden = 0, step = ? WHERE item {AMONG}", (step, listed(rows)))

    def rename(self, names: Mapping[int, str | None]) -> set[str]:
        """None stands for the name that was read. Returns the old and new names of those that changed."""
        sql = f"SELECT item, object, coalesce(read_object, object) FROM items WHERE item {AMONG}"
        found = ((row, now, names[row] or read, read) for row, now, read in self._db.rows(sql, listed(names)))
        changed = [(row, before, after, read) for row, before, after, read in found if before != after]
        with self._db.writing() as connection:
            connection.executemany(
                "UPDATE items SET id = ?1, object = ?1, read_object = ?2 WHERE item = ?3",
                [(after, read, row) for row, _, after, read in changed],
            )
        return {name for _, before, after, _ in changed for name in (before, after)}

    def name_siblings(self, objects: Iterable[str], min_count: int = 1) -> None:
        """Give the listed items of these objects their ids and parts."""
        wanted = f"SELECT object FROM items WHERE object {AMONG} GROUP BY object HAVING count(*) >= ?"
        siblings = self._db.rows(
            "SELECT item, object, coalesce(read_part, part), source, key FROM items "
            f"WHERE object IN ({wanted}) AND item NOT IN unlisted",
            listed(objects),
            min_count,
        )
        names = name_items([sibling[1:] for sibling in siblings])
        with self._db.writing() as connection:
            connection.executemany(
                "UPDATE items SET id = ?, sort_key = ?, part = ?, read_part = ? WHERE item = ?",
                [(id, natural_order(id), part, s[2], s[0]) for s, (id, part) in zip(siblings, names, strict=True)],
            )

    def note_assumptions(self, rows: Sequence[int]) -> None:
        """Bring the column `assumed` up to date with the reading and the edits in force."""
        sql = "SELECT item, coalesce(r.kind, d.kind), coalesce(r.reading, d.reading), coalesce(o.edits, '{}')"
        found = self._db.rows(f"{sql} FROM {_IN_FORCE} WHERE item {AMONG}", listed(rows))
        with self._db.writing() as connection:
            connection.execute(f"DELETE FROM assumptions WHERE item {AMONG}", [listed(rows)])
            self._save_assumptions(
                {
                    row: get_kind(kind).edited_notes(notes_from_json(notes), json.loads(edits))
                    for row, kind, notes, edits in found
                }
            )

    def _save_assumptions(self, notes: Mapping[int, Sequence[str]]) -> None:
        assumed = [(row, "; ".join(assumptions_in(own))) for row, own in notes.items()]
        with self._db.writing() as connection:
            connection.executemany("INSERT INTO assumptions VALUES (?, ?)", [entry for entry in assumed if entry[1]])

    # Finding

    def rows_of(self, keys: Iterable[str]) -> dict[str, int]:
        """Also of items that are not listed."""
        return dict(self._db.rows(f"SELECT key, item FROM items WHERE key {AMONG}", listed(keys)))

    def rows_read_as(self, keys: Iterable[str]) -> dict[str, int]:
        """The items that were read again, and then had these keys."""
        sql = f"SELECT r.key, item FROM overrides o JOIN readings r ON r.name = o.reading WHERE r.key {AMONG}"
        return dict(self._db.rows(sql, listed(keys)))

    def unlisted(self, rows: Iterable[int]) -> set[int]:
        """Those that were removed or hidden."""
        return {row for (row,) in self._db.rows(f"SELECT item FROM unlisted WHERE item {AMONG}", listed(rows))}

    def hidden(self, rows: Iterable[int]) -> set[int]:
        """Those whose import or merge is undone."""
        return {row for (row,) in self._db.rows(f"SELECT item FROM items WHERE hidden AND item {AMONG}", listed(rows))}

    def incomplete(self, rows: Iterable[int]) -> set[int]:
        """Those that lack some of what their files hold, or whose data was dropped."""
        sql = "SELECT item FROM item_data WHERE (options IS NULL OR (typeof(data) = 'null' AND link IS NULL))"
        return {row for (row,) in self._db.rows(f"{sql} AND item {AMONG}", listed(rows))}

    def incomplete_by_source(self) -> dict[str, list[int]]:
        """The rows, by file, of the items that lack some of what it holds."""
        rows = defaultdict(list)
        if self._db.setting("has_incomplete_items"):
            sql = f"SELECT source, item FROM {_IN_FORCE} JOIN items USING (item)"
            for source, row in self._db.rows(f"{sql} WHERE r.name IS NULL AND d.options IS NULL"):
                rows[source].append(row)
        return dict(rows)

    def removed(self) -> list[tuple[int, str, str]]:
        """The row, object and id of each removed item."""
        return self._db.rows("SELECT item, object, id FROM unlisted JOIN items USING (item) WHERE NOT hidden")

    def named(self, name: str) -> list[int]:
        """The items of this object, or the one with this id, in any Unicode form."""
        return sorted({row for spelling in spellings(name) for row in self._spelled(spelling)})

    def _spelled(self, name: str) -> list[int]:
        found = self._db.rows(
            "SELECT item FROM items WHERE (object = ?1 OR (sort_key = ?2 AND id = ?1)) AND item NOT IN unlisted",
            name,
            natural_order(name),
        )
        return [row for (row,) in found]

    def parts_of(self, name: str) -> list[tuple[int, str, str]]:
        """The row, part and source of each item of this object."""
        return self._db.rows(
            f"SELECT item, part, source FROM items WHERE object {AMONG} AND item NOT IN unlisted",
            listed(spellings(name)),
        )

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

    def in_order_of_keys(self) -> Array:
        """All rows. Keys are hashes, so this order is random, and yet the same in every copy of the project."""
        return self._db.integers("SELECT item FROM items ORDER BY key")

    def identities(self, rows: Sequence[int] | Array) -> list[tuple[int, str, str, str]]:
        """Row, key, object and source."""
        return self._db.rows(f"SELECT item, key, object, source FROM items WHERE item {AMONG}", listed(rows))

    def formats(self, rows: Sequence[int] | Array) -> list[tuple[int, str, str]]:
        """Row, object and the format of its file."""
        sql = f"SELECT item, object, format FROM items JOIN item_data USING (item) WHERE item {AMONG}"
        return self._db.rows(sql, listed(rows))

    # Loading

    def payloads(self, rows: Sequence[int] | Array, edited: bool = True) -> list[Payload]:
        sql = (
            "SELECT item, i.key, coalesce(r.kind, d.kind), iif(r.name IS NULL, d.data, r.data), "
            "iif(r.name IS NULL, d.link, NULL), coalesce(o.edits, '{}'), coalesce(read_object, object), "
            f"coalesce(read_part, part), earlier_answers FROM {_IN_FORCE} JOIN items i USING (item) WHERE item {AMONG}"
        )
        found, shared, answers = {}, self.edits(PROJECT_ROW), self._models.answers(rows)
        for row, key, kind, data, link, own, name, part, earlier in self._db.rows(sql, listed(rows)):
            edits = {**shared, **json.loads(own)} if edited else {}
            found[row] = Payload(key, kind, data, link, self._db.path.parent, edits, name, part, earlier, answers[row])
        return [found[row] for row in rows]

    def entry(self, row: int) -> Entry:
        """The item as it was first read."""
        sql = (
            "SELECT key, coalesce(read_object, object), coalesce(read_part, part), source, kind, format, reading, "
            "link, data, options, earlier_answers FROM items JOIN item_data USING (item) WHERE item = ?"
        )
        catalogue = self._catalogue.as_read([int(row)])[row]
        return Entry(*self._db.rows(sql, int(row))[0], catalogue=catalogue)  # type: ignore[misc]

    def load(self, row: int, edited: bool = True) -> Item:
        (payload,) = self.payloads([int(row)], edited)
        sql = (
            "SELECT object, part, source, id, coalesce(r.format, d.format), coalesce(r.reading, d.reading) "
            f"FROM {_IN_FORCE} JOIN items USING (item) WHERE item = ?"
        )
        ((name, part, source, id, format, notes),) = self._db.rows(sql, int(row))
        reading = tuple(get_kind(payload.kind).edited_notes(notes_from_json(notes), payload.edits))
        catalogue = self._catalogue.values([int(row)])[row]
        question = Question(json.loads(self._db.setting("task"))["name"], payload.answer)
        return Item(name, payload.open(), part, source, format, reading, catalogue, id, payload.key, question)

    def edits(self, row: int) -> Edits:
        """Its own, or those of the project."""
        if row == PROJECT_ROW:
            return dict(json.loads(self._db.setting("edits") or "{}"))
        return dict(json.loads(self._db.value("SELECT edits FROM overrides WHERE item = ?", int(row)) or "{}"))

    def reading_names(self, rows: Iterable[int]) -> dict[int, str]:
        """Of those that were read again or extended."""
        sql = f"SELECT item, reading FROM overrides WHERE reading IS NOT NULL AND item {AMONG}"
        return dict(self._db.rows(sql, listed(rows)))

    def read_as(self, objects: Iterable[str], last_row: int) -> dict[str, list[int]]:
        """The listed items up to this row that have these objects, or had them when they were read."""
        rows, names = defaultdict(list), listed(objects)
        found = (f"SELECT item, {column} FROM items WHERE {column} {AMONG}" for column in ("object", "read_object"))
        sql = f"SELECT * FROM ({' UNION '.join(found)})"
        for row, name in self._db.rows(f"{sql} WHERE item <= ? AND item NOT IN unlisted", names, names, last_row):
            rows[name].append(row)
        return dict(rows)

    def answers(self, row: int) -> dict[str, Any]:
        """The options that the item was read with."""
        sql = (
            f"SELECT coalesce(r.options, d.options, json_extract(d.link, '$.options')) FROM {_IN_FORCE} WHERE item = ?"
        )
        return dict(json.loads(self._db.value(sql, int(row)) or "{}"))

    def note_table(self, path: Path) -> None:
        """Remember a table of labels or a catalogue that was imported, so that no output replaces it."""
        self._db.set_setting(f"table:{printable(str(path.absolute()))}", "1")

    def files(self) -> Iterator[str]:
        """The files that the items, labels and catalogues came from, and each place where a linked one may be."""
        for (key,) in self._db.rows("SELECT key FROM meta WHERE key LIKE 'table:%'"):
            yield key.removeprefix("table:")
        for (source,) in self._db.rows("SELECT DISTINCT source FROM items"):
            yield source
        for (stored,) in self._db.rows("SELECT DISTINCT link FROM item_data WHERE link IS NOT NULL"):
            link = Link(**json.loads(stored))
            yield link.path
            yield os.path.join(self._db.path.parent, link.relative)
