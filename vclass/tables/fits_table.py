"""The first table of a FITS file, with its headers."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array
from vclass.tables.table import Table

BLOCK_BYTES = 2880
_TIME_SCALES = ("UTC", "TAI", "TT", "TDB", "TCB", "TCG", "UT1", "LOCAL")
_PLAIN_FORMATS = {"B": "u1", "I": ">i2", "J": ">i4", "K": ">i8", "E": ">f4", "D": ">f8"}


class Keywords(Mapping[str, Any]):
    """The values in some headers, the first header's first. astropy parses a card only when it is asked for."""

    def __init__(self, *headers: Any) -> None:
        self._headers = headers
        self._names = [set(header) for header in headers]

    def __getitem__(self, key: str) -> Any:
        from astropy.io.fits import VerifyError

        for header, names in zip(self._headers, self._names, strict=True):
            with suppress(VerifyError):
                if key in names and isinstance(value := header[key], str | float | int) and value != "":
                    return value
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (key for key in set().union(*self._names) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def parse_fits(content: bytes) -> Table:
    from astropy.io import fits

    with fits.open(io.BytesIO(content)) as hdus:
        hdu = next((hdu for hdu in hdus if isinstance(hdu, fits.BinTableHDU | fits.TableHDU)), None)
        if hdu is None:
            if len(content) % BLOCK_BYTES:
                raise ReadError("the FITS file is truncated")
            if any(hdu.header.get("NAXIS") for hdu in hdus):
                raise ReadError("it is a FITS image, with no table; measure a light curve from its pixels first")
            raise ReadError("the FITS file holds no table")
        if (start := hdu.fileinfo()["datLoc"]) + hdu.size > len(content):
            raise ReadError("the FITS file is truncated: its table ends early")
        table = Table([], [], [], "fits", meta=Keywords(hdu.header, hdus[0].header))
        if isinstance(hdu, fits.BinTableHDU) and _add_plain_columns(table, content, start):
            return table
        if "FLUX" in hdu.columns.names and hdu.data["FLUX"].ndim == 3:
            raise ReadError("it is a target pixel file, not a light curve; lightkurve's to_lightcurve() makes one")
        for column in hdu.columns:
            cells = hdu.data[column.name]
            if cells.shape[1:] == (2,) and column.coord_type in _TIME_SCALES:
                # astropy writes a Time as the two parts of its Julian date.
                table.add(column.name, cells.sum(axis=1) + float(table.meta.get("JDREF", 0)), "JD")
            elif cells.ndim <= 2:
                table.add(column.name, _without_nulls(hdu, column), column.unit or column.coord_unit or "")
    return table


def _add_plain_columns(table: Table, content: bytes, start: int) -> bool:
    """If each is one unscaled number, as in the missions' files. astropy takes 0.5 ms to set up a column."""
    meta = table.meta
    numbers = range(1, meta["TFIELDS"] + 1)
    formats = [_PLAIN_FORMATS.get(meta.get(f"TFORM{n}", "").removeprefix("1"), "") for n in numbers]
    is_special = (f"{key}{n}" in meta for key in ("TSCAL", "TZERO", "TDIM") for n in numbers)
    if (
        not all(formats)
        or any(is_special)
        or (row := np.dtype([("", own) for own in formats])).itemsize != meta["NAXIS1"]
    ):
        return False
    rows = np.frombuffer(content, row, meta["NAXIS2"], start)
    for n in numbers:
        cells, null = rows[f"f{n - 1}"], meta.get(f"TNULL{n}")
        unit = meta.get(f"TUNIT{n}") or meta.get(f"TCUNI{n}", "")
        table.add(str(meta[f"TTYPE{n}"]), _blanked(cells, cells == null) if null is not None else cells, str(unit))
    return True


def _without_nulls(hdu: Any, column: Any) -> Array:
    """TNULL is compared with the numbers as they are stored, before TSCAL and TZERO."""
    cells = np.asarray(hdu.data[column.name])
    if cells.dtype.kind == "S":
        return np.char.decode(cells, "utf-8")
    if column.null is None or cells.dtype.kind == "O":
        return cells
    stored = hdu.data.view(np.ndarray)[column.name]
    if stored.dtype.kind == "S":
        return _blanked(cells, np.char.strip(stored) == str(column.null).strip().encode())
    return _blanked(cells, stored == column.null)


def _blanked(cells: Array, missing: Array) -> Array:
    if not missing.any():
        return cells
    # Whole numbers may be ids, which must keep every digit.
    return np.where(missing, np.nan, cells) if cells.dtype.kind == "f" else np.where(missing, "", cells.astype(str))
