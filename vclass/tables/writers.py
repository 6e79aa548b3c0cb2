"""Writing tables, whole or not at all."""

import csv
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.files import atomic_write, check_target
from vclass.core.items import Cell
from vclass.core.names import folded
from vclass.core.quantities import Rounding, unit_of
from vclass.tables.astropy_table import ESCAPED_TEXT, self_describing_format
from vclass.tables.cds_table import write_cds
from vclass.tables.parquet_table import write_parquet
from vclass.tables.spreadsheet import guard

if TYPE_CHECKING:
    from astropy.table import Table

Record = Mapping[str, Cell]
EXTENSIONS = {".csv": "csv", ".ecsv": "ecsv", ".vot": "votable", ".votable": "votable", ".xml": "votable"}
EXTENSIONS |= {".fits": "fits", ".fit": "fits", ".parquet": "parquet", ".mrt": "cds", ".cds": "cds"}
TABLE_FORMATS = tuple(dict.fromkeys(EXTENSIONS.values()))
ECSV_ROWS = 5000
# FITS and CDS tables hold only printable ASCII, and in ECSV a line that begins with # is a comment.
_UNWRITABLE = {"fits": r"[^ -~]", "cds": r"[^ -~]", "ecsv": r"^#|[\0-\x1f\x85\u2028\u2029]"}


def table_format(path: Path, format: str | None = None) -> str:
    """Also checks that the target can be written, which is best known before the work is done."""
    check_target(path)
    if path.suffix.lower() == ".vclass":
        raise UsageError(f"{path.name} is the name of a project, not of a table.")
    format = format or EXTENSIONS.get(path.suffix.lower())
    if format is None:
        raise UsageError(f"The name {path.name} does not tell the format; end it with {', '.join(EXTENSIONS)}.")
    return format


def picked(types: Mapping[str, type], names: Sequence[str]) -> dict[str, type]:
    """The named columns in that order, or with no names all. One that ends with * stands for all that begin so."""
    chosen: list[str] = []
    for name in names:
        if name.endswith("*"):
            found = [own for own in types if own.startswith(name[:-1])]
        else:
            found = [name] if name in types else [own for own in types if folded(own) == folded(name)][:1]
        if not found:
            raise UsageError(f"There is no column '{name}'; there are {', '.join(types)}.")
        chosen += found
    return {name: types[name] for name in chosen or types}


def write_table(
    path: Path,
    types: Mapping[str, type],
    records: Iterable[Record],
    format: str | None = None,
    names: Sequence[str] = (),
) -> None:
    """`types` gives the columns in order, of which `names` may pick some. CSV is written as the records come."""
    format, shown = table_format(path, format), picked(types, names)
    with atomic_write(path) as draft:
        if format == "csv":
            with draft.open("w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file)
                writer.writerow(map(guard, shown))
                writer.writerows(
                    [_text(record.get(name)) for name in shown] for record in map(Rounding(types), records)
                )
        else:
            _write_with_astropy(to_astropy(types, records, names), draft, format, path)


def written_columns(path: Path) -> list[str]:
    """The columns of a table that `write_table` may have written; none for any other file."""
    try:
        with path.open("rb") as file:
            head = file.read(2**16)
        if head.startswith(b"PAR1"):
            import pyarrow.parquet

            return list(pyarrow.parquet.read_schema(path).names)
        if format := self_describing_format(head):
            from astropy.table import Table

            with warnings.catch_warnings(action="ignore"):
                options = {"memmap": False} if format == "fits" else {}
                return list(Table.read(path, format=format, **options).colnames)
        return next(csv.reader([head.splitlines()[0].decode("utf-8-sig")]))
    except Exception:  # astropy raises a dozen kinds of error on other files
        return []


def _text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else guard(cell) if isinstance(cell, str) else str(cell)


def to_astropy(types: Mapping[str, type], records: Iterable[Record], names: Sequence[str] = ()) -> "Table":
    """Missing text is empty, and a missing number is masked."""
    from astropy.table import Column, MaskedColumn, Table

    columns: dict[str, list[Cell]] = {name: [] for name in picked(types, names)}
    for record in map(Rounding(types), records):
        for name, cells in columns.items():
            cells.append(record.get(name))
    table = Table()
    for name, cells in columns.items():
        if types[name] is str:
            table[name] = Column(np.array(["" if cell is None else str(cell) for cell in cells], str))
        else:
            dtype, unit = float if issubclass(types[name], float) else types[name], unit_of(types[name]) or None
            table[name] = MaskedColumn(
                [cell or 0 for cell in cells], dtype=dtype, mask=[cell is None for cell in cells], unit=unit
            )
    return table


def _escape(match: re.Match[str]) -> str:
    return r"\x23" if match[0] == "#" else match[0].encode("unicode_escape").decode()


def _write_with_astropy(table: "Table", path: Path, format: str, target: Path) -> None:
    table.rename_columns(table.colnames, [" ".join(name.split()) for name in table.colnames])
    texts = [name for name in table.colnames if table[name].dtype.kind == "U"]
    unwritable = _UNWRITABLE.get(format)
    if unwritable and any(re.search(unwritable, cell) for name in texts for cell in table[name]):
        table.meta[ESCAPED_TEXT] = True
        for name in texts:
            table[name] = [re.sub(rf"\\|{unwritable}", _escape, cell) for cell in table[name]]
    if format == "fits":
        table.rename_columns(
            table.colnames, [name.encode("ascii", "backslashreplace").decode() for name in table.colnames]
        )
    if format == "votable":  # XML has no way to spell these
        for name in texts:
            table[name] = np.array([re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f]", " ", cell) for cell in table[name]], str)
    with warnings.catch_warnings(action="ignore"):
        if format == "parquet":
            write_parquet(table, path)
        elif format == "cds":
            write_cds(
                table, path, target.name, f"Its text has backslash escapes ({ESCAPED_TEXT})." if table.meta else ""
            )
        elif format == "ecsv":
            _write_ecsv(table, path)
        else:
            table.write(path, format=format)


def _write_ecsv(table: "Table", path: Path) -> None:
    """Only the header is left to astropy, which formats masked cells one by one."""
    with path.open("w", encoding="utf-8", newline="") as file:
        table[:0].write(file, format="ascii.ecsv")
        for start in range(0, len(table), ECSV_ROWS):
            columns = (map(_ecsv_cell, own[start : start + ECSV_ROWS].tolist()) for own in table.itercols())
            file.writelines(" ".join(row) + os.linesep for row in zip(*columns, strict=True))


def _ecsv_cell(cell: Cell) -> str:
    text = "" if cell is None else str(cell).strip()
    return text if text and " " not in text and '"' not in text else '"{}"'.format(text.replace('"', '""'))
