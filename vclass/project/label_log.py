"""Appending events, undo and redo, and the labels that follow."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from vclass.core.errors import UsageError
from vclass.project.database import AMONG, Database, listed
from vclass.project.events import IMPORT_ACTION, Event, State, opinions_of, standing, state_of

_EVENT_FIELDS = ", ".join(Event._fields)
# Stored events may lack the bulk mark although they were accepted together. They then share their action.
_EVENT_IS_BULK = (
    f"(e.bulk OR (e.origin = 'accepted' AND e.action NOT LIKE '{IMPORT_ACTION}%' "
    "AND EXISTS (SELECT 1 FROM events other WHERE other.action = e.action AND other.item != e.item)))"
)
_OF_ACCEPTING_EVENT = (
    "CASE WHEN labels.label_origin = 'accepted' THEN (SELECT {} FROM events e WHERE e.item = labels.item "
    "AND e.type = 'label' AND e.origin = 'accepted' AND e.at = labels.labelled_at ORDER BY e.sequence DESC LIMIT 1) END"
)
LABEL_IS_BULK = f"(CASE WHEN labels.bulk THEN 1 ELSE coalesce({_OF_ACCEPTING_EVENT.format(_EVENT_IS_BULK)}, 0) END)"
LABEL_MODEL = _OF_ACCEPTING_EVENT.format("nullif(e.model, '')")
_CHUNK = 5000
# What each type of event takes the place of. Being unsure leaves a label as it is.
_REPLACES = {
    "label": ("label", "clear", "unsure"),
    "clear": ("label", "clear", "unsure"),
    "unsure": ("unsure",),
    "note": ("note",),
}


@dataclass(frozen=True)
class Author:
    """Who makes a change, and how."""

    who: str
    origin: str = "human"
    model: str = ""
    blind: bool = False
    bulk: bool = False
    from_table: bool = False

    def replaces(self, event: Event) -> bool:
        """A table or a bulk step supersedes nobody's label, and a blind label only its author's own."""
        if self.from_table or self.origin in ("imported", "synthetic"):
            return event.type == "clear"
        if self.bulk:
            return event.type == "clear" or bool(event.bulk)
        return not self.blind or event.who == self.who or event.origin == "accepted"


class Change(NamedTuple):
    row: int
    type: str
    value: str = ""
    author: Author | None = None
    """Where it differs from the author of the whole action."""


class Step(NamedTuple):
    title: str
    rows: list[int]


class LabelLog:
    def __init__(self, database: Database) -> None:
        self._db = database

    def record(self, changes: Sequence[Change], author: Author, title: str | None) -> None:
        """Append the changes as one action. It is a step that can be undone if it has a title."""
        if not changes:
            return
        if unknown := {change.type for change in changes} - set(_REPLACES):
            raise UsageError(f"'{min(unknown)}' is no kind of change; there are {', '.join(_REPLACES)}.")
        action, now = _new_uuid(), _now()
        if author.from_table:
            action = IMPORT_ACTION + action
        with self._db.writing() as connection:
            for start in range(0, len(changes), _CHUNK):
                chunk = changes[start : start + _CHUNK]
                history = self.history({change.row for change in chunk})
                events = []
                for row, type, value, own_author in chunk:
                    by = own_author or author
                    replaced = [e.uuid for e in standing(history[row]) if e.type in _REPLACES[type] and by.replaces(e)]
                    how = (by.origin, by.model, by.blind, by.bulk)
                    events.append(
                        Event(_new_uuid(), int(row), type, value, by.who, now, action, " ".join(replaced), *how)
                    )
                self.append(events)
            if title:
                connection.execute("DELETE FROM steps WHERE undone")
                connection.execute("INSERT INTO steps (title, action, undone) VALUES (?, ?, 0)", (title, action))

    def append(self, events: Sequence[Event]) -> int:
        """Add those that are not here yet, and bring their items' labels up to date."""
        with self._db.writing() as connection:
            self._check(events)
            marks = ", ".join("?" * len(Event._fields))
            insert = f"INSERT INTO events ({_EVENT_FIELDS}) VALUES ({marks}) ON CONFLICT (uuid) DO NOTHING"
            added = connection.executemany(insert, events).rowcount
            history = self.history({event.item for event in events})
            states = [(row, *state_of(own)) for row, own in history.items()]
            connection.executemany("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", states)
            connection.execute(f"DELETE FROM opinions WHERE item {AMONG}", [listed(history)])
            opinions = [(row, who, *view) for row, own in history.items() for who, view in opinions_of(own).items()]
            connection.executemany("INSERT INTO opinions VALUES (?, ?, ?, ?)", opinions)
        return added

    def _check(self, events: Sequence[Event]) -> None:
        classes = [name for (name,) in self._db.rows("SELECT name FROM classes ORDER BY code")]
        count = self._db.value("SELECT max(item) FROM items") or 0
        for event in events:
            if event.type == "label" and event.value not in classes:
                raise UsageError(f"'{event.value}' is not a class of this project ({', '.join(classes)}).")
            if not 1 <= event.item <= count:
                raise UsageError(f"There is no item in row {event.item}.")

    def next_step(self, redo: bool) -> tuple[int, str, str] | None:
        """The number, title and latest action of the step that would be undone or redone."""
        order = "ASC" if redo else "DESC"
        found = self._db.rows(
            f"SELECT step, title, action FROM steps WHERE undone = ? ORDER BY step {order} LIMIT 1", redo
        )
        return found[0] if found else None

    def step_size(self, redo: bool) -> int:
        found = self.next_step(redo)
        return int(self._db.value("SELECT count(*) FROM events WHERE action = ?", found[2])) if found else 0

    def revert(self, who: str, redo: bool = False) -> Step | None:
        """Undo the latest step, or redo the one undone last."""
        with self._db.writing() as connection:
            if (found := self.next_step(redo)) is None:
                return None
            step, title, latest = found
            action, now = _new_uuid(), _now()
            targets = self._db.rows("SELECT uuid, item FROM events WHERE action = ? ORDER BY sequence", latest)
            for start in range(0, len(targets), _CHUNK):
                self.append(
                    [
                        Event(_new_uuid(), row, "undo", "", who, now, action, target, "human", "", False, False)
                        for target, row in targets[start : start + _CHUNK]
                    ]
                )
            connection.execute("UPDATE steps SET action = ?, undone = ? WHERE step = ?", (action, not redo, step))
        return Step(title, list(dict.fromkeys(row for _, row in targets)))

    def history(self, rows: Iterable[int]) -> dict[int, list[Event]]:
        events: dict[int, list[Event]] = defaultdict(list)
        sql = (
            f"SELECT {_EVENT_FIELDS.replace('bulk', _EVENT_IS_BULK)} FROM events e WHERE item {AMONG} ORDER BY sequence"
        )
        for event in map(Event._make, self._db.rows(sql, listed(map(int, rows)))):
            events[event.item].append(event)
        return events

    def rival_labels(self, row: int) -> list[Event]:
        return [event for event in standing(self.history([row])[row]) if event.type == "label"]

    def latest_row(self) -> int:
        """The item that a person dealt with last, or 0."""
        latest = self._db.rows(f"SELECT {_EVENT_FIELDS} FROM events ORDER BY sequence DESC LIMIT 1")
        events = map(Event._make, latest)
        return next((e.item for e in events if e.origin != "synthetic" and not e.from_table and not e.bulk), 0)

    def state(self, row: int) -> State:
        fields = ", ".join(State._fields).replace("bulk", LABEL_IS_BULK)
        found = self._db.rows(f"SELECT {fields} FROM labels WHERE item = ?", int(row))
        return State(*found[0]) if found else State()

    def all(self, with_bulk: bool = True) -> list[tuple[int, str]]:
        """The row and label of each labelled item."""
        sql = f"SELECT item, label FROM labels WHERE label IN (SELECT name FROM classes) AND (? OR NOT {LABEL_IS_BULK})"
        return self._db.rows(f"{sql} ORDER BY item", with_bulk)

    def accepted(self, bulk: bool) -> set[int]:
        """The rows whose label is a prediction that was accepted in bulk, or else one by one."""
        sql = f"SELECT item FROM labels WHERE label_origin = 'accepted' AND {LABEL_IS_BULK} = ?"
        return set(self._db.integers(sql, [bulk]).tolist())

    def without_class(self) -> list[tuple[int, str]]:
        """The row and value of each standing label that is no class of the task."""
        sql = "SELECT item FROM events WHERE type = 'label' AND value NOT IN (SELECT name FROM classes)"
        classes = {name for (name,) in self._db.rows("SELECT name FROM classes")}
        rows = sorted(set(self._db.integers(sql).tolist()))
        return [(row, event.value) for row in rows for event in self.rival_labels(row) if event.value not in classes]

    def count(self, who: str | None = None) -> int:
        """How many items have a label, or have one from `who`."""
        if who is None:
            return int(self._db.value("SELECT count(label) FROM labels"))
        return int(self._db.value("SELECT count(label) FROM opinions WHERE who = ?", who))

    def tally(self) -> list[tuple[str, str, int]]:
        """Counts by label and origin."""
        return self._db.rows("SELECT label, label_origin, count(*) FROM labels WHERE label IS NOT NULL GROUP BY 1, 2")

    def shared_opinions(self) -> list[tuple[str, str, str, str]]:
        """For each item that two people judged apart: both names and both labels."""
        return self._db.rows(
            "SELECT a.who, b.who, a.label, b.label FROM opinions a JOIN opinions b USING (item) "
            "WHERE a.who < b.who AND a.label IS NOT NULL AND b.label IS NOT NULL"
        )

    def start_audit(self, rows: Sequence[int]) -> None:
        with self._db.writing() as connection:
            audit = 1 + (self._db.value("SELECT max(audit) FROM audits") or 0)
            sql = f"INSERT INTO audits SELECT {audit:d}, ?, item, label FROM labels WHERE item = ?"
            connection.executemany(sql, enumerate(map(int, rows)))

    def audit(self) -> list[tuple[int, str]]:
        """The items of the latest audit in their random order, each with the label that was accepted."""
        return self._db.rows(
            "SELECT item, accepted FROM audits WHERE audit = (SELECT max(audit) FROM audits) ORDER BY position"
        )


def _new_uuid() -> str:
    return uuid.uuid4().hex


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
