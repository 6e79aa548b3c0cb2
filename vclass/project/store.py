"""One open project file."""

import json
import sqlite3
from pathlib import Path
from typing import Self

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.tasks import Task, TaskClass, check_class_name
from vclass.project.columns import Columns
from vclass.project.database import Database
from vclass.project.filters import matching
from vclass.project.item_table import ItemTable
from vclass.project.label_log import LabelLog
from vclass.project.model_table import ModelTable


class Store:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.path = self.database.path
        self.items = ItemTable(self.database)
        self.labels = LabelLog(self.database)
        self.models = ModelTable(self.database)

    @classmethod
    def create(cls, path: Path, task: Task) -> Self:
        def fill(connection: sqlite3.Connection) -> None:
            described = {
                "name": task.name,
                "title": task.title,
                "kinds": task.kinds,
                "default_model": task.default_model,
            }
            connection.execute("INSERT INTO meta VALUES ('task', ?)", [json.dumps(described)])
            connection.executemany(
                "INSERT INTO classes VALUES (?, ?, ?)", [(c.name, c.code, c.title) for c in task.classes]
            )

        Database.create(path, fill)
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def task(self) -> Task:
        stored = json.loads(self.database.setting("task"))
        classes = tuple(
            TaskClass(*row) for row in self.database.rows("SELECT code, name, title FROM classes ORDER BY code")
        )
        return Task(stored["name"], stored["title"], classes, tuple(stored["kinds"]), stored["default_model"])

    def add_class(self, name: str, title: str = "") -> TaskClass:
        """It takes the next code, so existing codes keep their meaning."""
        check_class_name(name)
        with self.database.writing() as connection:
            self._check_free(name, title)
            added = TaskClass(1 + max((c.code for c in self.task.classes), default=-1), name, title.strip() or name)
            connection.execute("INSERT INTO classes VALUES (?, ?, ?)", (added.name, added.code, added.title))
        return added

    def retitle_class(self, name: str, title: str) -> None:
        """Only the title changes: labels, models and merges go by the name."""
        with self.database.writing() as connection:
            entry = self.task.get_class(name)
            self._check_free(title, own=entry)
            connection.execute("UPDATE classes SET title = ? WHERE name = ?", (title.strip() or entry.name, entry.name))

    def _check_free(self, *words: str, own: TaskClass | None = None) -> None:
        for word in filter(str.strip, words):
            if self.task.find_class(word) not in (None, own) or word.strip().isdecimal():
                raise UsageError(f"'{word}' could be mistaken for another class or its code.")

    def columns(self, blind_for: str | None = None) -> Columns:
        return Columns(self.database, self.task, self.models.active, blind_for)

    def select(
        self, where: str = "", sort: str | None = None, descending: bool = False, blind_for: str | None = None
    ) -> Array:
        """The rows that pass a filter."""
        columns = self.columns(blind_for)
        return columns.ordered(matching(columns, where), sort, descending)
