"""Writing tables, whole or not at all."""

import csv
import io
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.files import atomic_write, check_target
from vclass.core.items import Cell
from vclass.core.names import folded
from vclass.core.quantities import Rounding, unit_of
from vclass.core.spill import Spill
from vclass.tables.astropy_table import ESCAPED_TEXT, self_describing_format
from vclass.tables.cds_table import write_cds
from vclass.tables.fits_table import BLOCK_BYTES
from vclass.tables.parquet_table import write_parquet
from vclass.tables.spreadsheet import guard

if TYPE_CHECKING:
    from astropy.table import Table

Record = Mapping[str, Cell]
EXTENSIONS = {".csv": "csv", ".ecsv": "ecsv", ".vot": "votable", ".votable": "votable", ".xml": "votable"}
EXTENSIONS |= {".fits": "fits", ".fit": "fits", ".parquet": "parquet", ".mrt": "cds", ".cds": "cds"}
TABLE_FORMATS = tuple(dict.fromkeys(EXTENSIONS.values()))
CHUNK_ROWS = 10_000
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
    """`types` gives the columns in order, of which `names` may pick some. CSV, ECSV and FITS are streamed."""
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
            chunks = _writable(_chunks(types, records, names), format)
            with warnings.catch_warnings(action="ignore"):
                _write_with_astropy(chunks, draft, format, path)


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
    return _joined(_chunks(types, records, names))


def _chunks(types: Mapping[str, type], records: Iterable[Record], names: Sequence[str]) -> Iterator["Table"]:
    """At least one, which may be empty."""
    from astropy.table import Table

    rounded, shown = map(Rounding(types), records), picked(types, names)
    while True:
        rows = list(islice(rounded, CHUNK_ROWS))
        yield Table({name: _column([row.get(name) for row in rows], type) for name, type in shown.items()}, copy=False)
        if len(rows) < CHUNK_ROWS:
            return


def _column(cells: list[Cell], type: type) -> Any:
    from astropy.table import Column, MaskedColumn

    if type is str:
        return Column(np.array(["" if cell is None else str(cell) for cell in cells], str))
    numbers = np.array([cell or 0 for cell in cells], float if issubclass(type, float) else type)
    return MaskedColumn(numbers, mask=np.array([cell is None for cell in cells], bool), unit=unit_of(type) or None)


def _joined(chunks: Iterable["Table"]) -> "Table":
    from astropy.table import vstack

    return vstack(list(chunks))


def _escape(match: re.Match[str]) -> str:
    return r"\x23" if match[0] == "#" else match[0].encode("unicode_escape").decode()


def _writable(chunks: Iterable["Table"], format: str) -> Spill["Table"]:
    """With names and texts that the format can hold. If one cell needs escapes, all are escaped."""
    plain, escaped, unwritable, needs_escapes = Spill["Table"](), Spill["Table"](), _UNWRITABLE.get(format), False
    for table in chunks:
        names = [" ".join(name.split()) for name in table.colnames]
        if format == "fits":
            names = [name.encode("ascii", "backslashreplace").decode() for name in names]
        table.rename_columns(table.colnames, names)
        if format == "votable":  # XML has no way to spell these
            _substitute(table, r"[\0-\x08\x0b\x0c\x0e-\x1f]", lambda match: " ")
        texts = (cell for name in _texts(table) for cell in set(table[name].tolist()))
        needs_escapes = needs_escapes or bool(unwritable and any(map(re.compile(unwritable).search, texts)))
        plain.add(table)
    if not needs_escapes:
        return plain
    for table in plain.values():
        table.meta[ESCAPED_TEXT] = True
        _substitute(table, rf"\\|{unwritable}", _escape)
        escaped.add(table)
    return escaped


def _texts(table: "Table") -> list[str]:
    return [name for name in table.colnames if table[name].dtype.kind == "U"]


def _substitute(table: "Table", pattern: str, replacement: Callable[[re.Match[str]], str]) -> None:
    substitute = re.compile(pattern).sub
    for name in _texts(table):
        table[name] = np.array([substitute(replacement, cell) for cell in table[name].tolist()], str)


def _write_with_astropy(chunks: Spill["Table"], path: Path, format: str, target: Path) -> None:
    if format == "ecsv":
        _write_ecsv(chunks, path)
    elif format == "fits":
        _write_fits(chunks, path)
    elif format == "parquet":
        write_parquet(_joined(chunks.values()), path)
    elif format == "cds":
        table = _joined(chunks.values())
        write_cds(table, path, target.name, f"Its text has backslash escapes ({ESCAPED_TEXT})." if table.meta else "")
    else:
        _joined(chunks.values()).write(path, format=format)


def _write_fits(chunks: Spill["Table"], path: Path) -> None:
    """astropy writes each chunk as a file. Their rows are put under the first one's headers."""
    from astropy.io import fits

    rows, widths = 0, Counter[str]()
    for table in chunks.values():
        rows += len(table)
        widths |= Counter({name: table[name].dtype.itemsize // 4 for name in _texts(table)})
    with path.open("wb") as file:
        for table in chunks.values():
            for name, width in widths.items():
                table[name] = table[name].astype(f"S{width}")
            for column in (column for column in table.itercols() if column.dtype.kind == "i"):
                column.fill_value = np.iinfo(column.dtype).min  # astropy's own mark for a blank, 999999, may be an id
            table.write(written := io.BytesIO(), format="fits")
            written.seek(0)
            primary, header = fits.Header.fromfile(written), fits.Header.fromfile(written)
            if not file.tell():
                header["NAXIS2"] = rows
                file.write((primary.tostring() + header.tostring()).encode())
            file.write(written.read(len(table) * header["NAXIS1"]))
        file.write(bytes(-file.tell() % BLOCK_BYTES))


def _write_ecsv(chunks: Spill["Table"], path: Path) -> None:
    """Only the header is left to astropy, which formats masked cells one by one."""
    with path.open("w", encoding="utf-8", newline="") as file:
        next(chunks.values())[:0].write(file, format="ascii.ecsv")
        for table in chunks.values():
            columns = (map(_ecsv_cell, column.tolist()) for column in table.itercols())
            file.writelines(" ".join(row) + os.linesep for row in zip(*columns, strict=True))


def _ecsv_cell(cell: Cell) -> str:
    text = "" if cell is None else str(cell).strip()
    return text if text and " " not in text and '"' not in text else '"{}"'.format(text.replace('"', '""'))
