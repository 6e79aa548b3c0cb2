"""Each person's undo history.

Undoing one's own events appends events that say so, and these travel with a merge. Undoing an import or a merge only
hides what it brought, in this file: passed on to a colleague's copy, it would take away what is theirs.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vclass.project.database import AMONG, Database, listed
from vclass.project.event_log import CHUNK, Author, Change, EventLog, new_uuid, timestamp
from vclass.project.events import LABEL_TYPES, PROJECT_ROW, Event, in_force

DONE, UNDONE, CLOSED = 0, 1, 2


class Step(NamedTuple):
    title: str
    rows: list[int]
    labels_only: bool = True
    """Whether it changes nothing but labels, marks and notes."""


class NewStep:
    """An import or a merge, which goes into the history once it brings something."""

    def __init__(self, steps: "Steps", who: str, title: str) -> None:
        self._steps, self._title = steps, title
        self.who = who
        self.action = new_uuid()
        """For events of the person's own that belong to it."""
        self._number: int | None = None

    def number(self) -> int:
        if self._number is None:
            self._number = self._steps.add(self.who, self._title, self.action, adds_items=True)
        return self._number


class Steps:
    def __init__(self, database: Database, events: EventLog) -> None:
        self._db, self._events = database, events

    def record(self, changes: Sequence[Change], author: Author, title: str) -> None:
        """Append the changes as one step."""
        if changes:
            self.record_in_parts([changes], author, title)

    def record_in_parts(self, parts: Iterable[Sequence[Change]], author: Author, title: str) -> None:
        """The same for changes that are too many to hold at once."""
        with self._db.writing():
            action = ""
            for changes in filter(None, parts):
                action = self._events.record(changes, author, action)
            if action:
                self.add(author.who, title, action)

    def extend(self, step: NewStep, changes: Sequence[Change]) -> None:
        """Append the changes as part of an import."""
        if changes:
            with self._db.writing():
                step.number()
                self._events.record(changes, Author(step.who), step.action)

    def add(self, who: str, title: str, action: str, adds_items: bool = False) -> int:
        with self._db.writing() as connection:
            connection.execute("UPDATE steps SET undone = ? WHERE who = ? AND undone = ?", (CLOSED, who, UNDONE))
            sql = "INSERT INTO steps (title, action, undone, who, brings) VALUES (?, ?, ?, ?, ?) RETURNING step"
            return int(connection.execute(sql, (title, action, DONE, who, adds_items)).fetchall()[0][0])

    def _next(self, who: str, redo: bool) -> tuple[int, str, str, bool] | None:
        order = "ASC" if redo else "DESC"
        sql = (
            f"SELECT step, title, action, brings FROM steps WHERE who = ? AND undone = ? ORDER BY step {order} LIMIT 1"
        )
        found = self._db.rows(sql, who, UNDONE if redo else DONE)
        return found[0] if found else None

    def next_title(self, who: str, redo: bool) -> str:
        """Of the step that would be undone or redone; empty if there is none."""
        found = self._next(who, redo)
        return found[1] if found else ""

    def next_size(self, who: str, redo: bool) -> float:
        """Its number of events. That of an import or a merge is slow to count, and given as infinite."""
        if (found := self._next(who, redo)) is None:
            return 0
        return float("inf") if found[3] else self._db.value("SELECT count(*) FROM events WHERE action = ?", found[2])

    def revert(self, who: str, redo: bool = False) -> Step | None:
        """Undo this person's latest step, or redo the one that they undid last."""
        with self._db.writing() as connection:
            if (found := self._next(who, redo)) is None:
                return None
            step, title, latest, adds_items = found
            action, now = new_uuid(), timestamp()
            sequences = sorted(
                self._db.integers("SELECT sequence AS item FROM events WHERE action = ?", [latest]).tolist()
            )
            rows: list[int] = []
            for start in range(0, len(sequences), CHUNK):
                sql = f"SELECT uuid, item FROM events WHERE sequence {AMONG} ORDER BY sequence"
                targets = self._db.rows(sql, listed(sequences[start : start + CHUNK]))
                undos = [
                    Event(new_uuid(), row, "undo", "", who, now, action, target, "human", "", False, False)
                    for target, row in targets
                ]
                self._events.append(undos)
                rows += [row for _, row in targets]
            if adds_items:
                rows += self._set_hidden(step, not redo)
            connection.execute(
                "UPDATE steps SET action = ?, undone = ? WHERE step = ?", (action, DONE if redo else UNDONE, step)
            )
            first = self._db.rows(f"SELECT uuid FROM events WHERE sequence {AMONG}", listed(sequences[:1]))
            labels_only = not adds_items and all(self._first_type(uuid) in LABEL_TYPES for (uuid,) in first)
        return Step(title, [row for row in dict.fromkeys(rows) if row != PROJECT_ROW], labels_only)

    def _first_type(self, uuid: str) -> str:
        """The type of the event, or of the one that a chain of undos began with."""
        while True:
            ((type, uuid),) = self._db.rows("SELECT type, supersedes FROM events WHERE uuid = ?", uuid)
            if type != "undo":
                return str(type)

    def _set_hidden(self, step: int, hidden: bool) -> list[int]:
        with self._db.writing() as connection:
            sql = "UPDATE {} SET hidden = ? WHERE step = ? RETURNING item"
            rows = connection.execute(sql.format("events"), (hidden, step)).fetchall()
            if hidden:
                self._keep_worked_on(step)
            rows += connection.execute(sql.format("items"), (hidden, step)).fetchall()
            connection.execute("DELETE FROM imported_files")  # they would keep the same files from coming again
            changed = sorted({row for (row,) in rows})
            self._events.refresh(changed)
        return changed

    def _keep_worked_on(self, step: int) -> None:
        """An item that somebody else has worked on since is theirs too. It stays, and so does the join that made it."""
        sql = "SELECT DISTINCT item FROM events e JOIN items i USING (item) WHERE i.step = ? AND NOT e.hidden"
        history = self._events.written(self._db.integers(f"{sql} AND origin != 'synthetic'", [step]))
        kept = listed(row for row, events in history.items() if any(e.origin != "synthetic" for e in in_force(events)))
        with self._db.writing() as connection:
            connection.execute(
                f"UPDATE items SET step = NULL WHERE step = ? "
                f"AND (item {AMONG} OR item IN (SELECT part FROM joins WHERE whole {AMONG}))",
                (step, kept, kept),
            )
            connection.execute(
                "UPDATE events SET step = NULL, hidden = 0 WHERE step = ? "
                f"AND action IN (SELECT action FROM events WHERE type = 'join' AND item {AMONG})",
                (step, kept),
            )

    def close_those_on(self, rows: Sequence[int]) -> None:
        """Take out of the history the steps that would bring back these items, whose data is gone."""
        removals = f"SELECT action FROM events WHERE type IN ('remove', 'undo') AND item {AMONG}"
        with self._db.writing() as connection:
            connection.execute(
                f"UPDATE steps SET undone = ? WHERE action IN ({removals}) "
                f"OR (undone = ? AND step IN (SELECT step FROM items WHERE item {AMONG}))",
                (CLOSED, listed(rows), UNDONE, listed(rows)),
            )
