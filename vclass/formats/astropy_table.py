"""Tables in the formats that describe themselves: FITS, Parquet, ECSV, VOTable, IPAC and CDS."""

import io
import warnings
from typing import Any

import numpy as np

from vclass.errors import ReadError
from vclass.formats.arrays import one_row_per_point
from vclass.formats.fits_table import parse_fits
from vclass.formats.input_file import decode
from vclass.formats.parquet_table import parse_parquet
from vclass.formats.table import Table
from vclass.items import Array

ESCAPED_TEXT = "VCESCAPE"
"""A keyword: the table's text has Python's backslash escapes for what the format cannot hold."""


def self_describing_format(content: bytes) -> str:
    head = content[:2000].removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"SIMPLE  ="):
        return "fits"
    if head.startswith(b"PAR1") and b"\0" in head:
        return "parquet"
    if head.startswith(b"# %ECSV"):
        return "ascii.ecsv"
    if b"<VOTABLE" in head:
        return "votable"
    if b"Byte-by-byte Description" in head:
        return "ascii.cds"
    lines = [line for line in content[:20000].splitlines() if line.strip() and not line.startswith(b"\\")]
    return "ascii.ipac" if len(lines) > 2 and lines[0][:1] == b"|" and lines[-1][:1] != b"|" else ""


def parse_self_describing(content: bytes, format: str) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            table = _parse(content, format)
            if not table.columns or not len(table):
                raise ReadError("it holds no rows of data")
            if table.meta.get(ESCAPED_TEXT):
                table.columns = [_unescaped(np.asarray(cells)) for cells in table.columns]
            return one_row_per_point(table)
    except (ReadError, MemoryError):
        raise
    except Exception as error:  # the libraries raise a dozen kinds of error on damaged files
        raise ReadError(
            f"the {format.removeprefix('ascii.').upper()} file is truncated or damaged ({error})"
        ) from error


def _parse(content: bytes, format: str) -> Table:
    if format == "fits":
        return parse_fits(content)
    if format == "parquet":
        return parse_parquet(content)
    from astropy.table import Table as AstropyTable

    if format == "votable":
        table = AstropyTable.read(io.BytesIO(content), format=format, use_names_over_ids=True)
    else:
        table = AstropyTable.read(decode(content).splitlines(), format=format)
    return from_astropy(table, format.removeprefix("ascii."))


def from_astropy(table: Any, format: str) -> Table:
    """Also takes a TimeSeries, and lightkurve's LightCurve."""
    from astropy.time import Time, TimeDelta

    meta = {str(key).upper(): value for key, value in table.meta.items() if isinstance(value, str | float | int)}
    result = Table([], [], [], format, meta=meta)
    for name, column in table.columns.items():
        if column.ndim > 2:
            continue
        if isinstance(column, Time):
            result.add(name, _filled(column.jd), "JD")
        elif isinstance(column, TimeDelta):
            result.add(name, _filled(column.sec), "s")
        elif hasattr(column, "dtype"):
            result.add(name, _filled(column), str(getattr(column, "unit", None) or ""))
    return result


def _filled(column: Any) -> Array:
    """Blank where it is masked."""
    cells, missing = np.array(getattr(column, "unmasked", column)), np.array(getattr(column, "mask", False))
    if cells.dtype.kind == "f":
        return np.where(missing, np.nan, cells)
    if cells.dtype.kind == "S":
        cells = np.char.decode(cells, "utf-8")
    if cells.dtype.kind == "O" and any(isinstance(cell, np.ndarray) for cell in cells[:5]):
        return cells
    return np.where(missing, "", cells.astype(str)) if missing.any() else cells


def _unescaped(cells: Array) -> Array:
    if cells.dtype.kind != "U":
        return cells
    return np.array([cell.encode("latin-1", "backslashreplace").decode("unicode_escape") for cell in cells.tolist()])
