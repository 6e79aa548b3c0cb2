"""The first table of a FITS file, with its headers."""

import io
from typing import Any

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array
from vclass.tables.table import Table

BLOCK_BYTES = 2880
_TIME_SCALES = ("UTC", "TAI", "TT", "TDB", "TCB", "TCG", "UT1", "LOCAL")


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
        if hdu.fileinfo()["datLoc"] + hdu.size > len(content):
            raise ReadError("the FITS file is truncated: its table ends early")
        if "FLUX" in hdu.columns.names and hdu.data["FLUX"].ndim == 3:
            raise ReadError("it is a target pixel file, not a light curve; lightkurve's to_lightcurve() makes one")
        meta = {
            key: value
            for header in (hdus[0].header, hdu.header)
            for key, value in header.items()
            if isinstance(value, str | float | int) and value != ""
        }
        table = Table([], [], [], "fits", meta=meta)
        for column in hdu.columns:
            cells = hdu.data[column.name]
            if cells.shape[1:] == (2,) and column.coord_type in _TIME_SCALES:
                # astropy writes a Time as the two parts of its Julian date.
                table.add(column.name, cells.sum(axis=1) + float(meta.get("JDREF", 0)), "JD")
            elif cells.ndim <= 2:
                table.add(column.name, _without_nulls(hdu, column), column.unit or column.coord_unit or "")
    return table


def _without_nulls(hdu: Any, column: Any) -> Array:
    """TNULL is compared with the numbers as they are stored, before TSCAL and TZERO."""
    cells = np.asarray(hdu.data[column.name])
    if cells.dtype.kind == "S":
        return np.char.decode(cells, "utf-8")
    if column.null is None or cells.dtype.kind == "O":
        return cells
    stored = hdu.data.view(np.ndarray)[column.name]
    if stored.dtype.kind == "S":
        missing = np.char.strip(stored) == str(column.null).strip().encode()
    else:
        missing = stored == column.null
    if not missing.any():
        return cells
    # Whole numbers may be ids, which must keep every digit.
    return np.where(missing, np.nan, cells) if cells.dtype.kind == "f" else np.where(missing, "", cells.astype(str))
