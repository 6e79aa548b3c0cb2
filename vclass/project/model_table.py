"""The models of a project and what they said. A prediction never touches a label."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vclass.core.items import Array, Cell
from vclass.core.prediction import Measurements, Prediction
from vclass.core.tasks import Task
from vclass.learning.assessment import CLASS_REMOVED, FAILURE_FLAGS, Answer, Assessment, answers
from vclass.learning.card import Card
from vclass.learning.library import bundled_keys
from vclass.learning.model import Model
from vclass.learning.rule import Rule
from vclass.project.database import AMONG, Database, listed
from vclass.sciences.table import get_kind, required_classes, science_of

ANSWER, UNASKED = "_answer", "_unasked"
"""The names under which those fields of `Measurements` are stored."""
CACHED = ("embedding", "refused")
"""The arrays of a `Prediction` that are kept for the learner."""


@dataclass(frozen=True)
class StoredModel:
    number: int
    key: str
    name: str
    has_file: bool
    lookup_name: str
    """The name that finds this very model, also after a release has given its own name to another."""
    is_available: bool
    """False for an earlier rule, and for a bundled model of which the project has no copy."""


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

    def mark_learnt_here(self, model: StoredModel) -> None:
        self._db.set_setting(f"learnt_here:{model.key}", "1")

    def was_learnt_here(self, model: StoredModel) -> bool:
        return bool(self._db.setting(f"learnt_here:{model.key}"))

    def refused_without_cache(self, model: StoredModel) -> Array:
        """The rows whose class was refused, and whose probabilities are not in the cache."""
        cached = "EXISTS (SELECT 1 FROM caches c WHERE name = ? AND c.item = p.item)"
        sql = f"SELECT item FROM predictions p WHERE model = ? AND predicted IS NULL AND {cached} AND NOT {cached}"
        names = (_cache_name(what, model) for what in CACHED)
        return self._db.integers(f"{sql} AND NOT instr(flags, ?)", [model.number, *names, CLASS_REMOVED])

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
        """The rows that were measured before an edit, by another version of the analysis, or for another class."""
        sql = "SELECT item FROM measurements WHERE name = 'rule' AND version != ? AND item NOT IN unlisted"
        return np.union1d(self._db.integers(sql, [self.analysis_version]), self.reclassed())

    def reclassed(self, rows: Sequence[int] | None = None) -> Array:
        """Those of these rows, or of all, whose measurements depend on a class that they no longer have."""
        among = "" if rows is None else f"AND item {AMONG}"
        answer, parameters = self._answer("m.item")
        sql = f"SELECT item FROM measurements m WHERE name = ? AND item NOT IN unlisted {among} AND value != {answer}"
        return self._db.integers(sql, [ANSWER, *([] if rows is None else [listed(rows)]), *parameters])

    def answers(self, rows: Sequence[int] | Array) -> dict[int, str]:
        """For each row, the `Question.answer`."""
        answer, parameters = self._answer("wanted.value")
        return dict(self._db.rows(f"SELECT value, {answer} FROM json_each(?) wanted", *parameters, listed(rows)))

    def _answer(self, row: str) -> tuple[str, list[str]]:
        task = self._task()
        tops = {name: task.lineage(name)[-1] for name in task.class_names}
        model = "SELECT model FROM models WHERE key = (SELECT value FROM meta WHERE key = 'active_model')"
        predicted = f"SELECT predicted FROM predictions WHERE model = ({model}) AND item = {row}"
        predicted = predicted if get_kind(task.kinds[0]).follows_prediction else "NULL"
        name = f"coalesce((SELECT label FROM labels WHERE item = {row}), ({predicted}))"
        return f"coalesce((SELECT value FROM json_each(?) WHERE key = {name}), '')", [json.dumps(tops)]

    def unasked(self) -> Iterator[tuple[int, dict[str, float | None]]]:
        """The rows that have `Measurements.unasked`, with those."""
        for row, values in self._db.rows("SELECT item, value FROM measurements WHERE name = ?", UNASKED):
            yield row, json.loads(values)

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
                    (_cache_name(what, made_by or model), row, values.astype("<f2").tobytes())
                    for row, entry in assessments.items()
                    for what in CACHED
                    if (values := getattr(entry.prediction, what)) is not None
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
                    for name, value in _stored(entry).items()
                    if value is not None or name == "rule"
                ],
            )
            self._follow_flags({row: a.measurements for row, a in measured.items() if a.measurements.flags_of_answer})

    def _follow_flags(self, measured: Mapping[int, Measurements]) -> None:
        """Give the stored predictions the flags that go with these measurements."""
        sql = f"SELECT model, item, flags FROM models CROSS JOIN predictions USING (model) WHERE item {AMONG}"
        changes = []
        for model, row, stored in self._db.rows(sql, listed(measured)):
            found, before = measured[row], (stored or "").split()
            flags = [flag for flag in before if flag in found.flags or flag not in found.flags_of_answer]
            flags += [flag for flag in found.flags if flag in found.flags_of_answer and flag not in before]
            if flags != before:
                changes.append((" ".join(flags) or None, model, row))
        with self._db.writing() as connection:
            connection.executemany("UPDATE predictions SET flags = ? WHERE model = ? AND item = ?", changes)

    def _measured_names(self) -> list[str]:
        return measured_names(self._db)

    def save_predictions(
        self, model: StoredModel, predictions: Mapping[int, tuple[Prediction, str]], made_by: StoredModel | None = None
    ) -> None:
        """Each prediction comes with its flags."""
        stand_in = made_by.number if made_by else None
        found = answers(self._task(), [prediction.probabilities for prediction, _ in predictions.values()])
        with self._db.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (model.number, row, answer.name, answer.probability, answer.flagged(flags) or None, stand_in)
                    for (row, (_, flags)), answer in zip(predictions.items(), found, strict=True)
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

    def choose_again(self) -> None:
        """After classes were placed, merged or removed, take each model's answers from its probabilities again."""
        task = self._task()
        for model in self.all():
            if set(self.card(model).classes) <= set(required_classes(task)):
                continue
            sql = "SELECT item FROM predictions WHERE model = ? AND (predicted IS NOT NULL OR instr(flags, ?))"
            found = self._answers(model, self._db.integers(sql, [model.number, CLASS_REMOVED]).tolist())
            with self._db.writing():
                self._set_answers(model, found)
                self.set_flag(
                    model, CLASS_REMOVED, [row for row, answer in found.items() if not answer.name], first=True
                )

    def taking_columns(self) -> dict[StoredModel, list[str]]:
        """The models that were learnt with columns of the user's choice, and those columns."""
        found = self._db.rows("SELECT key, json_extract(card, '$.columns') FROM models")
        columns = {key: json.loads(names or "[]") for key, names in found}
        return {model: columns[model.key] for model in self.all() if columns[model.key]}

    def forget(self, rows: Sequence[int], models: Sequence[StoredModel] | None = None) -> None:
        """Have these items measured again, and have these models, or all, look at them again."""
        if not rows:
            return
        among = listed(rows)
        with self._db.writing() as connection:
            connection.execute(
                f"UPDATE measurements SET version = 0 WHERE name {AMONG} AND item {AMONG}",
                (listed(self._measured_names()), among),
            )
            for model in models or self.all():
                connection.execute(f"DELETE FROM predictions WHERE model = ? AND item {AMONG}", (model.number, among))
                connection.execute(
                    f"DELETE FROM caches WHERE name {AMONG} AND item {AMONG}",
                    (listed(_cache_name(what, model) for what in CACHED), among),
                )
                connection.execute(
                    f"DELETE FROM probabilities WHERE model = ? AND class {AMONG} AND item {AMONG}",
                    (model.number, listed(self.card(model).classes), among),
                )

    def cached(self, what: str, model: StoredModel) -> Iterator[tuple[Array, Array]]:
        """Rows and their arrays of one of `CACHED`, in pieces so that no writer waits long."""
        sql, after = "SELECT item, value FROM caches WHERE name = ? AND item > ? ORDER BY item LIMIT 20000", 0
        while found := self._db.rows(sql, _cache_name(what, model), after):
            rows, blobs = zip(*found, strict=True)
            yield np.array(rows), np.frombuffer(b"".join(blobs), "<f2").reshape(len(rows), -1)
            after = rows[-1]

    def set_flag(self, model: StoredModel, flag: str, rows: Sequence[int] | Array, first: bool = False) -> None:
        """Give it to these rows' predictions, and take it from all others. The reason for no class comes `first`."""
        sql = "SELECT item, flags FROM predictions WHERE model = ? AND instr(' ' || flags, ' ' || ?)"
        flagged, wanted = dict(self._db.rows(sql, model.number, flag)), set(map(int, rows))
        new = list(wanted - set(flagged))
        others = self.flags(model, new)
        changed = {row: " ".join([flag, others.get(row, "")][:: 1 if first else -1]).strip() for row in new}
        for row in set(flagged) - wanted:
            changed[row] = " ".join(word for word in flagged[row].split() if word != flag)
        if changed:
            with self._db.writing() as connection:
                connection.executemany(
                    "UPDATE predictions SET flags = ? WHERE model = ? AND item = ?",
                    [(flags or None, model.number, row) for row, flags in changed.items()],
                )

    def refuse(self, model: StoredModel, flag: str, rows: Array) -> None:
        """The flag takes the place of these rows' classes, but for the task's first. All others get theirs back."""
        task = self._task()
        sql = "SELECT item FROM predictions WHERE model = ? AND instr(' ' || flags, ' ' || ?)"
        before = set(self._db.integers(sql, [model.number, flag]).tolist())
        sql = f"SELECT item FROM predictions WHERE model = ? AND predicted != ? AND item {AMONG}"
        new = self._db.integers(sql, [model.number, task.class_names[0], listed(rows)]).tolist()
        freed = before - set(rows.tolist())
        with self._db.writing():
            self._set_answers(model, dict.fromkeys(new, Answer()) | self._answers(model, list(freed)))
            self.set_flag(model, flag, [*new, *(before - freed)], first=True)

    def _answers(self, model: StoredModel, rows: Sequence[int]) -> dict[int, Answer]:
        """From the stored probabilities."""
        by_row: dict[int, dict[str, float]] = defaultdict(dict)
        sql = f"SELECT item, class, value FROM probabilities WHERE model = ? AND item {AMONG}"
        for row, name, value in self._db.rows(sql, model.number, listed(rows)) if len(rows) else ():
            by_row[row][name] = value
        return dict(zip(by_row, answers(self._task(), list(by_row.values())), strict=True)) if by_row else {}

    def _set_answers(self, model: StoredModel, found: Mapping[int, Answer]) -> None:
        update = "UPDATE predictions SET predicted = ?, probability = ? WHERE model = ? AND item = ?"
        with self._db.writing() as connection:
            connection.executemany(update, [(a.name, a.probability, model.number, row) for row, a in found.items()])

    def flags(self, model: StoredModel, rows: Sequence[int] | Array) -> dict[int, str]:
        sql = f"SELECT item, flags FROM predictions WHERE model = ? AND flags IS NOT NULL AND item {AMONG}"
        return dict(self._db.rows(sql, model.number, listed(rows)))

    def flags_of_analysis(self, model: StoredModel, rows: Sequence[int]) -> dict[int, list[str]]:
        """For each row its flags, without the first where that says why the item has no class."""
        sql = f"SELECT item, flags, predicted IS NULL FROM predictions WHERE model = ? AND item {AMONG}"
        found = self._db.rows(sql, model.number, listed(rows))
        return defaultdict(list, {row: (flags or "").split()[has_no_class:] for row, flags, has_no_class in found})


def measured_names(database: Database) -> list[str]:
    """All that any item has. Each takes one look into the index."""
    names: list[str] = []
    while name := database.value("SELECT min(name) FROM measurements WHERE name > ?", names[-1] if names else ""):
        names.append(name)
    return names


def _stored(assessment: Assessment) -> dict[str, Cell]:
    found = assessment.measurements
    unasked = json.dumps(found.unasked) if found.unasked else None
    return {**found.values, "rule": assessment.rule, ANSWER: found.answer, UNASKED: unasked}


def _cache_name(what: str, model: StoredModel) -> str:
    return f"{what}:{model.key[:12]}"
