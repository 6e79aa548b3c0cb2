"""Tables in the formats that describe themselves: FITS, ECSV, VOTable, IPAC and CDS."""

import io
import warnings
from typing import Any

import numpy as np

from vclass.errors import ReadError
from vclass.formats.table import Table
from vclass.items import Array

ESCAPED_TEXT = "VCESCAPE"
"""A keyword: the table's text has Python's backslash escapes for what the format cannot hold."""
FITS_KEYWORDS = (
    *("OBJECT", "TELESCOP", "MISSION", "SECTOR", "QUARTER", "CAMPAIGN"),
    *("RA_OBJ", "DEC_OBJ", "TESSMAG", "KEPMAG", ESCAPED_TEXT),
)


def self_describing_format(content: bytes) -> str:
    head = content[:2000].removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"SIMPLE  ="):
        return "fits"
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
            table = _from_fits(content) if format == "fits" else _from_astropy(content, format)
            if table.meta.get(ESCAPED_TEXT):
                table.columns = [_unescaped(np.asarray(cells)) for cells in table.columns]
            return table
    except ReadError:
        raise
    except Exception as error:  # astropy raises a dozen kinds of error on damaged files
        raise ReadError(
            f"the {format.removeprefix('ascii.').upper()} file is truncated or damaged ({error})"
        ) from error


def _from_fits(content: bytes) -> Table:
    from astropy.io import fits

    with fits.open(io.BytesIO(content)) as units:
        unit = next((unit for unit in units if isinstance(unit, fits.BinTableHDU | fits.TableHDU)), None)
        if unit is None:
            raise ReadError("the FITS file is truncated" if len(content) % 2880 else "the FITS file holds no table")
        if unit.fileinfo()["datLoc"] + unit.size > len(content):
            raise ReadError("the FITS file is truncated: its table ends early")
        headers = (units[0].header, unit.header)
        meta = {key: header[key] for header in headers for key in FITS_KEYWORDS if header.get(key) not in (None, "")}
        fields = [(column, unit.data[column.name]) for column in unit.columns]
    fields = [(column, cells) for column, cells in fields if cells.ndim == 1]
    if not fields or not len(fields[0][1]):
        raise ReadError("it holds no rows of data")
    columns: list[Any] = [np.asarray(cells).astype(str) if cells.dtype.kind == "S" else cells for _, cells in fields]
    return Table([c.name for c, _ in fields], columns, [c.unit or "" for c, _ in fields], "fits", meta=meta)


def _from_astropy(content: bytes, format: str) -> Table:
    from astropy.table import Table as AstropyTable
    from astropy.time import Time

    if format == "votable":
        table = AstropyTable.read(io.BytesIO(content), format=format, use_names_over_ids=True)
    else:
        table = AstropyTable.read(content.decode("utf-8-sig").splitlines(), format=format)
    if not len(table):
        raise ReadError("it holds no rows of data")
    result = Table([], [], [], format.removeprefix("ascii."), meta={str(k).upper(): v for k, v in table.meta.items()})
    for name, column in table.columns.items():
        if column.ndim == 1:
            result.names.append(name)
            result.columns.append(column.jd if isinstance(column, Time) else _filled(column))
            result.units.append("JD" if isinstance(column, Time) else str(getattr(column, "unit", None) or ""))
    return result


def _filled(column: Any) -> Array:
    cells, missing = np.array(getattr(column, "unmasked", column)), np.array(getattr(column, "mask", False))
    if cells.dtype.kind == "f":
        return np.where(missing, np.nan, cells)
    return np.where(missing, "", cells.astype(str)) if missing.any() or cells.dtype.kind == "S" else cells


def _unescaped(cells: Array) -> Array:
    if cells.dtype.kind != "U":
        return cells
    return np.array([cell.encode("latin-1", "backslashreplace").decode("unicode_escape") for cell in cells.tolist()])
