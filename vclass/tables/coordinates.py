"""A star's place on the sky, from its file's header or columns, as catalogue values."""

import re
from collections.abc import Callable

import numpy as np

from vclass.core.items import Array, Cell
from vclass.tables.table import Table

_HEADER_KEYS = (("RA_OBJ", "DEC_OBJ"), ("RA_TARG", "DEC_TARG"), ("CEN_RA", "CEN_DEC"), ("RA", "DEC"))
_COLUMN_KEYS = (("ra_deg", "dec_deg"), ("ra", "dec"), ("objra", "objdec"), ("coord_ra", "coord_dec"))
_COMMENT = re.compile(r"[#%!\s]*(?:Requested input )?(R\.?A\.?|Dec\.?)\s*[=:]\s*([-+\d:.]+)", re.IGNORECASE)


def header_position(table: Table) -> dict[str, Cell]:
    """From FITS keywords, or from comments such as `#RA = 12:49:37.7`."""
    matches = filter(None, map(_COMMENT.match, table.preamble))
    header = {match[1].replace(".", "").upper(): match[2] for match in matches} | table.meta
    for ra, dec in _HEADER_KEYS:
        if (
            ra in header
            and dec in header
            and (position := _position(to_degrees(header[ra], 15), to_degrees(header[dec], 1)))
        ):
            return position
    return {}


def row_positions(table: Table) -> Callable[[Array], dict[str, Cell]]:
    """A function from an object's rows to its position."""
    keys = next((keys for keys in _COLUMN_KEYS if table.has(*keys)), None)
    if keys is None or table.unit(table.keys.index(keys[0])) not in ("", "deg", "degrees"):
        return lambda rows: {}
    ra, dec = map(table.numbers, keys)

    def position(rows: Array) -> dict[str, Cell]:
        known = rows[np.isfinite(ra[rows] + dec[rows])]
        return _position(float(ra[known[0]]), float(dec[known[0]])) if len(known) else {}

    return position


def _position(ra_deg: float, dec_deg: float) -> dict[str, Cell]:
    return {"ra_deg": ra_deg, "dec_deg": dec_deg} if 0 <= ra_deg <= 360 and abs(dec_deg) <= 90 else {}


def to_degrees(value: object, sexagesimal_deg: float) -> float:
    """A plain number is in degrees. In `12:49:37.7` the first part counts `sexagesimal_deg`."""
    text = str(value).strip()
    try:
        parts = [abs(float(part)) for part in re.split(r"[:\s]+", text)]
    except ValueError:
        return np.nan
    size = parts[0] if len(parts) == 1 else sexagesimal_deg * sum(part / 60**n for n, part in enumerate(parts))
    return -size if text.startswith("-") else size
