"""The models of a project and what they said. A prediction never touches a label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.core.prediction import Prediction
from vclass.learning.assessment import FAILURE_FLAGS, Assessment
from vclass.learning.card import Card
from vclass.learning.library import bundled_model, bundled_names
from vclass.learning.model import Model
from vclass.project.database import AMONG, Database, listed

_EVIDENCE = [
    "peak_uhz",
    "peak_ppt",
    "snr",
    "fap",
    "slow_peak_uhz",
    "slow_snr",
    "centre_deg",
    "amplitude_deg",
    "period_yr",
    "librating_fraction",
]
EVIDENCE_VERSION = 2


def built_in_names() -> dict[str, str]:
    return {bundled_model(name).key: name for name in bundled_names()} | {"rule-2": "rule"}


@dataclass(frozen=True)
class StoredModel:
    number: int
    key: str
    name: str
    has_file: bool

    @property
    def lookup_name(self) -> str:
        """The name that finds this very model, also after a release has given its own name to another."""
        return self.name if self.has_file else built_in_names().get(self.key, self.name)


class ModelTable:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[StoredModel]:
        return [StoredModel(*row) for row in self._db.rows("SELECT model, key, name, length(onnx) > 0 FROM models")]

    def named(self, name: str) -> StoredModel | None:
        return next((model for model in self.all() if model.name == name), None)

    def card(self, model: StoredModel) -> Card:
        return Card.from_json(self._db.value("SELECT card FROM models WHERE model = ?", model.number))

    def content(self, model: StoredModel) -> bytes:
        return bytes(self._db.value("SELECT onnx FROM models WHERE model = ?", model.number))

    def add(self, model: Model) -> StoredModel:
        """The same model is stored once. Another of the same name gets a number."""
        if known := self.with_key(model.key):
            return known
        with self._db.writing() as connection:
            reserved, namesake = built_in_names(), self.named(model.name)
            built_in, stored = reserved.get(model.key) == model.name, {entry.name for entry in self.all()}
            taken = stored | set(reserved.values())
            name = next(n for k in range(1, len(taken) + 2) if (n := model.name + f"-{k}" * (k > 1)) not in taken)
            if built_in and namesake:  # an earlier release's model, whose predictions stay
                other = name if namesake.lookup_name in stored else namesake.lookup_name
                connection.execute("UPDATE models SET name = ? WHERE model = ?", (other, namesake.number))
            values = (
                model.key,
                model.name if built_in else name,
                model.card.to_json(),
                None if built_in else model.content,
            )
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
        missing[np.r_[0, done]] = False
        return np.flatnonzero(missing)

    def failed(self, model: StoredModel) -> Array:
        """The rows whose prediction failed, and may succeed on another try."""
        sql = "SELECT item FROM predictions WHERE model = ? AND predicted IS NULL AND instr(flags, ?)"
        return np.concatenate([self._db.integers(sql, [model.number, flag]) for flag in FAILURE_FLAGS])

    def save(self, model: StoredModel, assessments: Mapping[int, Assessment]) -> None:
        with self._db.writing() as connection:
            self.save_predictions(model, {row: (entry.prediction, entry.flags) for row, entry in assessments.items()})
            connection.executemany(
                f"INSERT OR REPLACE INTO evidence (item, version, rule, {', '.join(_EVIDENCE)}) "
                f"VALUES (?, ?, ?{', ?' * len(_EVIDENCE)})",
                [
                    (row, EVIDENCE_VERSION, entry.rule, *map(entry.measurements.values.get, _EVIDENCE))
                    for row, entry in assessments.items()
                    if entry.measurements.values
                ],
            )
            connection.executemany(
                "INSERT OR REPLACE INTO caches VALUES (?, ?, ?)",
                [
                    (_embedding_name(model), row, entry.prediction.embedding.astype("<f2").tobytes())
                    for row, entry in assessments.items()
                    if entry.prediction.embedding is not None
                ],
            )

    def save_predictions(self, model: StoredModel, predictions: Mapping[int, tuple[Prediction, str]]) -> None:
        """Each prediction comes with its flags."""
        with self._db.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO predictions VALUES (?, ?, ?, ?, ?)",
                [
                    (
                        model.number,
                        row,
                        prediction.predicted,
                        max(prediction.probabilities.values(), default=None),
                        flags or None,
                    )
                    for row, (prediction, flags) in predictions.items()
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
        """Have every model look at these items again."""
        with self._db.writing() as connection:
            for model in self.all():
                connection.execute(
                    f"DELETE FROM predictions WHERE model = ? AND item {AMONG}", (model.number, listed(rows))
                )
                for name in self.card(model).classes:
                    sql = f"DELETE FROM probabilities WHERE model = ? AND class = ? AND item {AMONG}"
                    connection.execute(sql, (model.number, name, listed(rows)))

    def embeddings(self, model: StoredModel) -> Iterator[tuple[Array, Array]]:
        """Rows and their embeddings, in pieces so that no writer waits long."""
        sql, after = "SELECT item, value FROM caches WHERE name = ? AND item > ? ORDER BY item LIMIT 20000", 0
        while found := self._db.rows(sql, _embedding_name(model), after):
            rows, blobs = zip(*found, strict=True)
            yield np.array(rows), np.frombuffer(b"".join(blobs), "<f2").reshape(len(rows), -1)
            after = rows[-1]

    def flags(self, model: StoredModel, rows: Sequence[int] | Array) -> dict[int, str]:
        sql = f"SELECT item, flags FROM predictions WHERE model = ? AND flags IS NOT NULL AND item {AMONG}"
        return dict(self._db.rows(sql, model.number, listed(rows)))


def _embedding_name(model: StoredModel) -> str:
    return f"embedding:{model.key[:12]}"
