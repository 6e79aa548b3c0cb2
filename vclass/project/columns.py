"""The project as one wide table, read column by column so that no query needs a join."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array, Cell
from vclass.core.names import folded
from vclass.core.prediction import RULE_DIFFERS
from vclass.core.quantities import POSITION_COLUMNS, Probability
from vclass.core.tasks import Task
from vclass.project.database import AMONG, Database, listed
from vclass.project.events import Opinion
from vclass.project.model_table import StoredModel, measured_names
from vclass.sciences.table import measured_columns, science_of

WINDOW_ONLY = ("probability",)
"""Columns to sort and filter by that exports leave out."""
LOOKED_UP = (
    *("vsx_name", "vsx_type", "vsx_period_d", "vsx_neighbour", "simbad_name", "simbad_type"),
    *("gaia_name", "gaia_g_mag", "gaia_bp_rp", "gaia_parallax_mas", "gaia_absolute_g_mag"),
    *("gaia_pmra_mas_yr", "gaia_pmdec_mas_yr", "gaia_rivals"),
    *("neighbour_name", "neighbour_g_mag", "neighbour_arcsec", "neighbour_ratio", "looked_up"),
)
"""The catalogue columns that a lookup fills. Whoever labels blind does not see them."""

_CATALOGUE_COLUMNS = (
    "SELECT field, name, numeric FROM catalogue_columns c WHERE EXISTS "
    "(SELECT 1 FROM catalogue WHERE field = c.field AND item NOT IN unlisted) ORDER BY field"
)


@dataclass(frozen=True)
class Column:
    name: str
    type: type
    table: str
    expression: str
    scope: str = "1"
    """Which rows of the table belong to this column. Users' text is only ever in `parameters`."""
    parameters: tuple[Any, ...] = ()
    catalogue: bool = False

    @property
    def is_users_own(self) -> bool:
        """Whether it came with the items' files, or from a catalogue that the user added."""
        return self.catalogue and self.name not in LOOKED_UP

    @property
    def is_numeric(self) -> bool:
        return issubclass(self.type, float) or (self.type is int and self.table == "measurements")

    def select(self, what: str, condition: str) -> str:
        return f"SELECT {what} FROM {self.table} WHERE {self.scope} AND {condition}"


class Columns:
    """With `blind_for`, that person sees their own labels and notes, and no predictions."""

    def __init__(self, database: Database, task: Task, model: StoredModel | None, blind_for: str | None = None) -> None:
        self._db, self.task, self.blind = database, task, blind_for is not None
        self.count = int(database.value("SELECT max(item) FROM items") or 0)
        """The last row. Masks and arrays of values have one element more, so that a row is their index."""
        self.listed = np.arange(self.count + 1) > 0
        unlisted = database.integers("SELECT item FROM unlisted")
        self.listed[unlisted[unlisted <= self.count]] = False
        self.item_count = int(self.listed.sum())
        self.revision = database.setting("revision")
        version = science_of(task).analysis_version
        columns = [Column(name, str, "items", name) for name in ("id", "object", "part", "source")]
        if blind_for is None:
            columns += _prediction_columns(task, model.number if model else 0, version)
        columns += [
            _measurement(name, type, version) for name, type in measured_columns(task, measured_names(database)).items()
        ]
        assumed = Column("assumed", str, "assumptions", "assumed")
        if blind_for is None:
            columns += [_measurement("rule", str, version), assumed, *_label_columns()]
        else:
            columns.append(assumed)
            columns += [Column(name, str, "opinions", name, "who = ?", (blind_for,)) for name in Opinion._fields]
        self.by_name = {column.name: column for column in columns}
        reserved = {column.name for column in (*columns, *_label_columns(), *_prediction_columns(task, 0, version))} | {
            "rule"
        }
        for field, name, numeric in database.rows(_CATALOGUE_COLUMNS):
            if self.blind and name in LOOKED_UP:
                continue
            name = f"catalogue_{name}" if name.lower() in reserved else name
            self.by_name[name] = Column(
                name,
                POSITION_COLUMNS.get(name, float) if numeric else str,
                "catalogue",
                "value",
                "field = ?",
                (field,),
                True,
            )

        if "looked_up" in self.by_name:  # so that a filter on one holds also where no item has a value in it
            for name in LOOKED_UP:
                type = str if name.endswith(("name", "type", "neighbour", "looked_up")) else float
                self.by_name[name] = self.by_name.pop(name, Column(name, type, "catalogue", "value", "0", (), True))

    def __getitem__(self, name: str) -> Column:
        column = self.by_name.get(name) or next(
            (c for c in self.by_name.values() if folded(c.name) == folded(name)), None
        )
        if column is None:
            raise UsageError(f"There is no column '{name}'; there are {', '.join(self.by_name)}.")
        return column

    def records(self, rows: Sequence[int] | Array, names: Iterable[str] | None = None) -> list[dict[str, Cell]]:
        among = listed(rows if isinstance(rows, np.ndarray) else map(int, rows))
        found = {}
        with self._db.reading():
            for column in (self[name] for name in names or self.by_name):
                sql = column.select(f"item, {column.expression}", f"item {AMONG}")
                found[column.name] = dict(self._db.rows(sql, *column.parameters, among))
        flags = [name for name in found if self.by_name[name].type is bool]
        records = [{name: cells.get(row) for name, cells in found.items()} for row in map(int, rows)]
        return [record | {name: bool(record[name]) for name in flags} for record in records]

    def rows(self) -> Array:
        """The listed items, in the order of import."""
        return np.flatnonzero(self.listed)

    def numbers(self, name: str) -> Array:
        """A numeric column, indexed by row; NaN where it is empty."""
        column, values = self[name], np.full(self.count + 1, np.nan)
        sql = column.select(f"item, {column.expression}", f"item BETWEEN ? AND ? AND {column.expression} IS NOT NULL")
        for start in range(1, self.count + 1, 50_000):
            if found := self._db.rows(sql, *column.parameters, start, min(start + 49_999, self.count)):
                rows, cells = np.fromiter(chain.from_iterable(found), float, 2 * len(found)).reshape(-1, 2).T
                values[rows.astype(int)] = cells
        return values

    def _ranks(self, column: Column) -> Array:
        """Probabilities scaled to whole numbers, which come out of SQLite in less than half the time."""
        values, filled = np.full(self.count + 1, np.nan), f"item <= {self.count:d} AND {column.expression} IS NOT NULL"
        sql = column.select(f"group_concat(item), group_concat(CAST({column.expression} * 1e18 AS INTEGER))", filled)
        rows, ranks = (
            np.fromstring(text or "", np.int64, sep=",") for text in self._db.rows(sql, *column.parameters)[0]
        )
        values[rows] = ranks
        return values

    def classes(self, name: str) -> Array:
        """A column of class names as positions among the task's classes, indexed by row; −1 where it is empty."""
        positions = np.full(self.count + 1, -1, np.int16)
        for position, class_name in enumerate(self.task.class_names):
            positions[self.meeting(name, "{} = ?", class_name)] = position
        return positions

    def among(self, name: str, values: Iterable[str]) -> Array:
        """A mask, indexed by row, of the items whose cell is one of these."""
        return self.meeting(name, f"{{}} {AMONG}", listed(values))

    def filled(self, name: str) -> Array:
        """A mask of the items whose cell is not empty, or is true."""
        return self.meeting(name, "{}" if self[name].type is bool else "{} IS NOT NULL")

    def at_least(self, name: str, value: float | str) -> Array:
        return self.meeting(name, "{} >= ?", value)

    def checked(self) -> Array:
        """A mask of the items whose label is more than a prediction that was accepted in bulk."""
        labelled = self.meeting("label", "{} IS NOT NULL")
        return labelled if self.blind else labelled & ~self.meeting("bulk", "{}")

    def tagged(self, tag: str) -> Array:
        return self.meeting("tags", "instr(' ' || folded({}) || ' ', ?) > 0", f" {folded(tag)} ")

    def meeting(self, name: str, condition: str, *values: Any) -> Array:
        """A mask, indexed by row, of the items whose cell, `{}` in the SQL `condition`, meets it.

        Only this package passes SQL.
        """
        column, mask = self[name], np.zeros(self.count + 1, bool)
        rows = self._db.integers(
            column.select("item", condition.format(column.expression)), [*column.parameters, *values]
        )
        mask[rows[rows <= self.count]] = True
        return mask

    def ordered(self, mask: Array, name: str | None = None, descending: bool = False) -> Array:
        """The rows in `mask`, sorted by a column with its empty cells last, or in the order of import."""
        if name is None:
            return np.flatnonzero(mask)
        column = self[name]
        if column.is_numeric:
            values = self._ranks(column) if column.table in ("predictions", "probabilities") else self.numbers(name)
            rows = np.flatnonzero(mask)
            return rows[np.argsort(-values[rows] if descending else values[rows], kind="stable")]
        key = "sort_key" if name in ("id", "object") else column.expression
        sql = f"{column.select('item', f'{key} IS NOT NULL')} ORDER BY {key} {'DESC' if descending else 'ASC'}"
        filled = self._db.integers(sql, column.parameters)
        filled = filled[filled <= self.count]
        empty = mask.copy()
        empty[filled] = False
        return np.concatenate([filled[mask[filled]], np.flatnonzero(empty)])


def _measurement(name: str, type: type, version: int) -> Column:
    """Stale values are left out, so that a column never mixes two analyses."""
    return Column(name, type, "measurements", "value", "name = ? AND version = ?", (name, version))


def _literal_list(names: Iterable[str]) -> str:
    """Names as SQL, in hexadecimal so that none can be read as code. An expression has no parameters of its own."""
    return "({})".format(", ".join(f"CAST(x'{name.encode().hex()}' AS TEXT)" for name in names))


def _top_class(task: Task) -> str:
    """SQL for the class at the top that `predicted` counts as."""
    cases = [
        f"WHEN predicted IN {_literal_list(task.family(name))} THEN {_literal_list([name])}"
        for name in task.children("")
        if task.children(name)
    ]
    return f"(CASE {' '.join(cases)} ELSE predicted END)" if cases else "predicted"


def _prediction_columns(task: Task, model: int, version: int) -> list[Column]:
    # `rule_differs` is worked out on reading, so that it always agrees with the columns `predicted` and `rule`.
    rule = f"SELECT value FROM measurements WHERE name = 'rule' AND item = predictions.item AND version = {version:d}"
    flags = (
        f"(CASE WHEN {_top_class(task)} != ({rule}) THEN coalesce(flags || ' ', '') || '{RULE_DIFFERS}' ELSE flags END)"
    )

    def predicted(name: str, type: type, expression: str = "") -> Column:
        return Column(name, type, "predictions", expression or name, "model = ?", (model,))

    def probability(name: str) -> Column:
        members = [*task.family(name), *(gone for gone, _ in task.former if name in task.lineage(gone))]
        if len(members) == 1:
            return Column(f"p_{name}", Probability, "probabilities", "value", "model = ? AND class = ?", (model, name))
        parts = f"FROM probabilities p WHERE model = {model:d} AND class IN {_literal_list(members)}"
        return predicted(
            f"p_{name}", Probability, f"(SELECT min(sum(value), 1.0) {parts} AND p.item = predictions.item)"
        )

    return [
        predicted("predicted", str),
        predicted("probability", float),
        *map(probability, task.class_names),
        predicted("model", str, f"(SELECT name FROM models WHERE models.model = coalesce(made_by, {model:d}))"),
        predicted("flags", str, flags),
    ]


def _label_columns() -> list[Column]:
    return [
        Column("label", str, "labels", "label"),
        Column("label_code", int, "labels", "(SELECT code FROM classes WHERE name = label)"),
        *(Column(name, str, "labels", name) for name in ("labelled_by", "label_origin", "labelled_at")),
        *(Column(name, bool, "labels", name) for name in ("unsure", "conflict")),
        Column("note", str, "labels", "note"),
        Column("bulk", bool, "labels", "bulk"),
        Column("label_model", str, "labels", "label_model"),
        Column("tags", str, "labels", "tags"),
    ]
