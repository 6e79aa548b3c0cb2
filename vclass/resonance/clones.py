"""What the clones of each body do, summed up from a table of classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from vclass.core.errors import UsageError
from vclass.core.items import Cell
from vclass.core.quantities import Quantity
from vclass.resonance.analysis.finding import REGIME_OF_CLASS
from vclass.resonance.arguments.argument import PRESETS, Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.resonance import Resonance
from vclass.resonance.arguments.titles import split_names
from vclass.tables.writers import to_astropy

if TYPE_CHECKING:
    from astropy.table import Table

Record = Mapping[str, Cell]
CLONE_TYPES: dict[str, type] = {
    "group": str,
    **dict.fromkeys(("clones", "classed", "resonant", "lost"), int),
    **dict.fromkeys(("resonant_share", "libration_share"), Quantity),
    "argument": str,
    "argument_share": Quantity,
    "resonances": str,
}
USED_COLUMNS = ("object", "source", "label", "predicted", "flags", "argument", "librating_fraction", "other_arguments")
_CLONE_NUMBER = re.compile(
    r"^clone[\s_.#-]*\d+[\s_.-]+(?=.)"
    r"|(?<=.)(?:[\s_.#(-]*(?:clone|copy)[\s_.#-]*\d*\)?|(?:[\s_.#-]+(?:c?l?|va)|(?<=\d)cl?)\d+"
    r"|[_.-](?:nominal|best|min|max))$",
    re.IGNORECASE,
)


def clone_table(table: "Table", by: str | int = "") -> "Table":
    """Sum up the clones of each body.

    Parameters
    ----------
    table : astropy.table.Table
        From `vclass.classify` or `Project.table`, under the task ``resonance`` or ``secular``.
    by : str or int, optional
        A column that names each row's group, or how many characters the names of a group's objects begin with alike.
        By default, a group is what is left of the names without a clone's number, as in ``433_clone7``.

    Returns
    -------
    astropy.table.Table
        One row per group.
    """
    records = (
        dict(zip(table.colnames, row, strict=True)) for row in zip(*(c.tolist() for c in table.itercols()), strict=True)
    )
    return to_astropy(CLONE_TYPES, clone_records(records, str(by)))


def clone_records(records: Iterable[Record], by: str = "") -> list[dict[str, Cell]]:
    """A clone that has a row for each of several arguments counts once."""
    groups: dict[str, dict[tuple[Cell, Cell], list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        groups[_group(record, by)][record["object"], record.get("source")].append(record)
    return [_summary(name, list(clones.values())) for name, clones in groups.items()]


def _group(record: Record, by: str) -> str:
    if not {"object", "argument", "librating_fraction"} <= record.keys():
        raise UsageError("Clones are summed up from a table of resonant arguments, with all its columns.")
    if by in record:
        return "" if record[by] is None else str(record[by])
    if by.isdecimal() and int(by):
        return str(record["object"])[: int(by)]
    if by:
        raise UsageError(f"There is no column '{by}'. Name one, or give the number of characters that clones share.")
    return _CLONE_NUMBER.sub("", str(record["object"]), count=1)


def _regime(record: Record) -> str:
    """By its label, or else its prediction. A class of the user's own goes by the share that librates."""
    name, fraction = str(record.get("label") or record.get("predicted") or ""), record["librating_fraction"]
    if name in REGIME_OF_CLASS or not name or fraction is None:
        return REGIME_OF_CLASS.get(name, "")
    return "libration" if fraction == 1 else "switching" if fraction else "circulation"


def _resonance(name: str) -> str:
    """Sister arguments count as one resonance."""
    argument = parse_argument(name)
    if isinstance(argument, Argument) and argument.is_mean_motion and name not in PRESETS:
        return Resonance.of(argument).main_argument.name
    return name


def _summary(group: str, clones: list[list[Record]]) -> dict[str, Cell]:
    classed = [rows for rows in clones if any(map(_regime, rows))]
    held = [[row for row in rows if _regime(row) in ("switching", "libration")] for rows in classed]
    main = Counter(name for rows in held for name in {_resonance(str(r["argument"])) for r in rows if r["argument"]})
    visited: Counter[str] = Counter()
    for rows, own in zip(classed, held, strict=True):
        names = [str(row["argument"] or "") for row in rows if row["librating_fraction"] or row in own]
        names += [name for row in rows for name in split_names(str(row.get("other_arguments") or ""))]
        visited.update(sorted({_resonance(name) for name in names if name}))

    def share(count: int) -> float | None:
        return count / len(classed) if classed else None

    argument, count = main.most_common(1)[0] if main else (None, 0)
    return {
        "group": group,
        "clones": len(clones),
        "classed": len(classed),
        "resonant": sum(map(bool, held)),
        "lost": sum(any("lost" in str(row.get("flags") or "").split() for row in rows) for rows in clones),
        "resonant_share": share(sum(map(bool, held))),
        "libration_share": share(sum(any(_regime(row) == "libration" for row in rows) for rows in held)),
        "argument": argument,
        "argument_share": share(count) if argument else None,
        "resonances": " ".join(f"{name}={n / len(classed):.2f}" for name, n in visited.most_common()) or None,
    }
