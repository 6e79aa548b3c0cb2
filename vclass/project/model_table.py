"""The models of a project and what they said. A prediction never touches a label."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vclass.core.items import Array
from vclass.core.prediction import Prediction
from vclass.core.tasks import Task
from vclass.learning.assessment import FAILURE_FLAGS, Assessment
from vclass.learning.card import Card
from vclass.learning.library import bundled_keys
from vclass.learning.model import Model
from vclass.learning.rule import Rule
from vclass.project.database import AMONG, Database, listed
from vclass.sciences.table import measured_columns, science_of


@dataclass(frozen=True)
class StoredModel:
    number: int
    key: str
    name: str
    has_file: bool
    lookup_name: str
    """The name that finds this very model, also after a release has given its own name to another."""
    is_available: bool
    """False for an earlier rule, and for a bundled model of which a project of format 1 had no copy."""


class ModelTable:
    def __init__(self, database: Database, task: Callable[[], Task]) -> None:
        self._db, self._task = database, task

    def _built_in_keys(self) -> dict[str, str]:
        return bundled_keys() | {Rule.name: f"{Rule.name}-{self.analysis_version}"}

    @cached_property
    def analysis_version(self) -> int:
        return science_of(self._task()).analysis_version

    def all(self) -> list[StoredModel]:
        built_in, models = self._built_in_keys(), []
        for number, key, name, has_file in self._db.rows("SELECT model, key, name, typeof(onnx) = 'blob' FROM models"):
            lookup_name = name
            if built_in.get(name, key) != key:
                lookup_name = key if name == Rule.name else f"{name}-{key[:6]}"
            models.append(StoredModel(number, key, name, has_file, lookup_name, has_file or key in built_in.values()))
        return models

    def named(self, name: str) -> StoredModel | None:
        return next((model for model in self.all() if model.lookup_name == name), None)

    def card(self, model: StoredModel) -> Card:
        return Card.from_json(self._db.value("SELECT card FROM models WHERE model = ?", model.number))

    def content(self, model: StoredModel) -> bytes:
        return bytes(self._db.value("SELECT onnx FROM models WHERE model = ?", model.number))

    def add(self, model: Model) -> StoredModel:
        """The same model is stored once. Another of the same name gets a number."""
        if known := self.with_key(model.key):
            return known
        with self._db.writing() as connection:
            built_in, stored, name = self._built_in_keys(), self.all(), model.name
            if built_in.get(name) == model.key:
                for earlier in (entry for entry in stored if entry.name == name):  # its predictions stay
                    connection.execute(
                        "UPDATE models SET name = ? WHERE model = ?", (earlier.lookup_name, earlier.number)
                    )
            else:
                taken, number = {*built_in, *(entry.name for entry in stored)}, 1
                while name in taken:
                    number += 1
                    name = f"{model.name}-{number}"
            values = (model.key, name, model.card.to_json(), model.content)
            connection.execute("INSERT OR IGNORE INTO models (key, name, card, onnx) VALUES (?, ?, ?, ?)", values)
        return next(entry for entry in self.all() if entry.key == model.key)

    @property
    def active(self) -> StoredModel | None:
        """The model whose predictions are shown and exported."""
        return self.with_key(self._db.setting("active_model"))

    def with_key(self, key: str) -> StoredModel | None:
        return next((model for model in self.all() if model.key == key), None)

    def activate(self, model: StoredModel) -> None:
        self._db.set_setting("active_model", model.key)

    def unpredicted(self, model: StoredModel) -> Array:
        done = self._db.integers("SELECT item FROM predictions WHERE model = ?", [model.number])
        missing = np.ones(1 + (self._db.value("SELECT max(item) FROM items") or 0), bool)
        missing[np.r_[0, done, self._db.integers("SELECT item FROM unlisted")]] = False
        return np.flatnonzero(missing)

    def failed(self, model: StoredModel) -> Array:
        """The rows whose prediction failed, and may succeed on another try."""
        sql = "SELECT item FROM predictions WHERE model = ? AND predicted IS NULL AND item NOT IN unlisted"
        return np.concatenate(
            [self._db.integers(f"{sql} AND instr(flags, ?)", [model.number, flag]) for flag in FAILURE_FLAGS]
        )

    def stale(self) -> Array:
        """The rows that were edited since they were measured, or were measured by another version of the analysis."""
        sql = "SELECT item FROM measurements WHERE name = 'rule' AND version != ? AND item NOT IN unlisted"
        return self._db.integers(sql, [self.analysis_version])

    def made_by(self, model: StoredModel, rows: Sequence[int]) -> dict[int, StoredModel]:
        """For each of these rows that `model` has a prediction for, the model that really made it."""
        models = {entry.number: entry for entry in self.all()}
        sql = f"SELECT item, coalesce(made_by, model) FROM predictions WHERE model = ? AND item {AMONG}"
        return {row: models[number] for row, number in self._db.rows(sql, model.number, listed(rows))}

    def save(
        self, model: StoredModel, assessments: Mapping[int, Assessment], made_by: StoredModel | None = None
    ) -> None:
        """`made_by` is the model that stood in for `model`."""
        with self._db.writing() as connection:
            self.save_predictions(model, {row: (a.prediction, a.flags) for row, a in assessments.items()}, made_by)
            self.save_measurements(assessments)
            connection.executemany(
                "INSERT OR REPLACE INTO caches VALUES (?, ?, ?)",
                [
                    (_embedding_name(made_by or model), row, entry.prediction.embedding.astype("<f2").tobytes())
                    for row, entry in assessments.items()
                    if entry.prediction.embedding is not None
                ],
            )

    def save_measurements(self, assessments: Mapping[int, Assessment]) -> None:
        measured = {row: entry for row, entry in assessments.items() if not entry.failure}
        with self._db.writing() as connection:
            connection.execute(
                f"DELETE FROM measurements WHERE name {AMONG} AND item {AMONG}",
                (listed(self._measured_names()), listed(measured)),
            )
            connection.executemany(
                "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?)",
                [
                    (name, row, self.analysis_version, value)
                    for row, entry in measured.items()
                    for name, value in {**entry.measurements.values, "rule": entry.rule}.items()
                    if value is not None or name == "rule"
                ],
            )

    def _measured_names(self) -> list[str]:
        return ["rule", *measured_columns(self._task())]

    def save_predictions(
        self, model: StoredModel, predictions: Mapping[int, tuple[Prediction, str]], made_by: StoredModel | None = None
    ) -> None:
        """Each prediction comes with its flags."""
        stand_in = made_by.number if made_by else None
        with self._db.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (
                        model.number,
                        row,
                        p.predicted,
                        max(p.probabilities.values(), default=None),
                        flags or None,
                        stand_in,
                    )
                    for row, (p, flags) in predictions.items()
                ],
            )
            connection.executemany(
                "INSERT OR REPLACE INTO probabilities VALUES (?, ?, ?, ?)",
                [
                    (model.number, name, row, value)
                    for row, (prediction, _) in predictions.items()
                    for name, value in prediction.probabilities.items()
                ],
            )

    def forget(self, rows: Sequence[int]) -> None:
        """Have these items measured again, and have every model look at them again."""
        among = listed(rows)
        with self._db.writing() as connection:
            connection.execute(
                f"UPDATE measurements SET version = 0 WHERE name {AMONG} AND item {AMONG}",
                (listed(self._measured_names()), among),
            )
            for model in self.all():
                connection.execute(f"DELETE FROM predictions WHERE model = ? AND item {AMONG}", (model.number, among))
                connection.execute(
                    f"DELETE FROM caches WHERE name = ? AND item {AMONG}", (_embedding_name(model), among)
                )
                connection.execute(
                    f"DELETE FROM probabilities WHERE model = ? AND class {AMONG} AND item {AMONG}",
                    (model.number, listed(self.card(model).classes), among),
                )

    def embeddings(self, model: StoredModel) -> Iterator[tuple[Array, Array]]:
        """Rows and their embeddings, in pieces so that no writer waits long."""
        sql, after = "SELECT item, value FROM caches WHERE name = ? AND item > ? ORDER BY item LIMIT 20000", 0
        while found := self._db.rows(sql, _embedding_name(model), after):
            rows, blobs = zip(*found, strict=True)
            yield np.array(rows), np.frombuffer(b"".join(blobs), "<f2").reshape(len(rows), -1)
            after = rows[-1]

    def set_flag(self, model: StoredModel, flag: str, rows: Sequence[int] | Array) -> None:
        """Give it to these rows' predictions, and take it from all others."""
        sql = "SELECT item, flags FROM predictions WHERE model = ? AND instr(flags, ?)"
        flagged, wanted = dict(self._db.rows(sql, model.number, flag)), set(map(int, rows))
        new = list(wanted - set(flagged))
        others = self.flags(model, new)
        changed = {row: f"{others.get(row, '')} {flag}".strip() for row in new}
        for row in set(flagged) - wanted:
            changed[row] = " ".join(word for word in flagged[row].split() if word != flag)
        if changed:
            with self._db.writing() as connection:
                connection.executemany(
                    "UPDATE predictions SET flags = ? WHERE model = ? AND item = ?",
                    [(flags or None, model.number, row) for row, flags in changed.items()],
                )

    def flags(self, model: StoredModel, rows: Sequence[int] | Array) -> dict[int, str]:
        sql = f"SELECT item, flags FROM predictions WHERE model = ? AND flags IS NOT NULL AND item {AMONG}"
        return dict(self._db.rows(sql, model.number, listed(rows)))


def _embedding_name(model: StoredModel) -> str:
    return f"embedding:{model.key[:12]}"
