"""Units of time, as options and columns name them."""

import re

from vclass.core.items import DAY_S
from vclass.tables.table import Table

YEAR_S = 365.25 * DAY_S
TIME_UNITS_S = {
    "ms": 1e-3,
    "s": 1.0,
    "ks": 1e3,
    "min": 60.0,
    "h": 3600.0,
    "d": DAY_S,
    "yr": YEAR_S,
    "kyr": 1e3 * YEAR_S,
    "Myr": 1e6 * YEAR_S,
}
# In order of rank: `bjd_sec` is in seconds, and `Kilo_Secs` in ks.
_UNIT_WORDS = {
    "ks": "ks ksec kilo kiloseconds kilosecs",
    "ms": "ms msec millisec milliseconds",
    "s": "s sec secs second seconds",
    "min": "min mins minute minutes",
    "h": "h hr hrs hour hours",
    "d": "d day days jd bjd hjd mjd btjd bkjd bjed bmjd hmjd mhjd rjd tbjd",
    "Myr": "myr my ma",
    "kyr": "kyr ky",
    "yr": "yr yrs y year years a",
}


def _unit_among(words: list[str]) -> str:
    return next((unit for unit, known in _UNIT_WORDS.items() if set(known.split()) & set(words)), "")


def named_time_unit(table: Table, column: int) -> str:
    """From the column's unit, else from its name."""
    return _unit_among(re.findall(r"[a-z]+", table.unit(column).lower())) or _unit_among(table.words(column))
