"""How columns and flags are put into words for the window and for figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vclass.core.items import Cell
from vclass.core.prediction import RULE_DIFFERS
from vclass.core.quantities import symbol_of
from vclass.core.text_tables import cell_text

_COLUMNS = {"id": "Id", "label": "Label", "predicted": "Predicted", "probability": "P", "rule": "Rule"}
_COLUMNS |= {"flags": "Flags", "note": "Note", "tags": "Tags", "ra_deg": "RA", "dec_deg": "Dec"}
_COLUMNS |= {"gaia_bp_rp": "BP−RP (mag)", "gaia_absolute_g_mag": "Absolute G (mag)"}
_FLAGS = {
    "analysis_failed": "The analysis failed; it is tried again with the next prediction",
    "model_gave_nan": "The model gave no number",
    "class_removed": "The model gives a class that has been removed",
    "column_missing": "The model was learnt with a column that this item lacks",
}


@dataclass(frozen=True)
class Wording:
    flags: Mapping[str, str] = field(default_factory=dict)
    """Each flag as a sentence, without its full stop."""
    remarks: tuple[str, ...] = ()
    """The flags that seldom change a decision. Inspect gives them among the details."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Titles, without the unit."""
    headline_columns: tuple[str, ...] = ()
    """Those that Inspect shows after the key columns, where a task has them."""
    key_columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By task or by kind, the two or three measurements that say most about an item."""
    cells: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    """For columns that read better in other words than an export has. These include the unit."""
    on_tile: Callable[[Mapping[str, Cell]], str] = lambda record: ""
    """The measurements that a tile gives under the class."""
    solution: Callable[[Any], str] = lambda stored: "a solution"
    """Tells one saved solution from another."""

    def flag(self, name: str) -> str:
        return self.flags.get(name) or _FLAGS.get(name) or name.replace("_", " ").capitalize()

    def warnings(self, flags: Cell) -> list[str]:
        """The sentences of the flags that cast doubt on an answer. The rule is the weaker judge, so it casts none."""
        return [self.flag(name) for name in str(flags or "").split() if name not in (*self.remarks, RULE_DIFFERS)]

    def cell(self, value: Cell, column: str) -> str:
        return self.cells[column](value) if column in self.cells and value is not None else cell_text(value, column)

    def unit(self, column: str, type: type) -> str:
        """The one that `cell` leaves out."""
        return "" if column in self.cells else symbol_of(type)

    def title(self, column: str, type: type = float) -> str:
        """With the unit that its type declares."""
        title = (
            f"P({column[2:]})" if column.startswith("p_") else self.columns.get(column, _COLUMNS.get(column, column))
        )
        return f"{title} ({symbol_of(type)})" if symbol_of(type) else title
