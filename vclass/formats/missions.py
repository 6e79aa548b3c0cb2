"""TESS, Kepler and K2 light curves: the archives' FITS files, and what lightkurve saves from them."""

import re

import numpy as np

from vclass.formats.light_curve_table import Layout
from vclass.formats.table import Table
from vclass.formats.units import BKJD_ZERO, BTJD_ZERO, MJD_ZERO
from vclass.items import Array, Cell

# The flags that lightkurve masks by default: cadences that are of no use at all.
QUALITY_MASKS = {"tess": 17087, "kepler": 1130799}
ZERO_JD = {"tess": BTJD_ZERO, "kepler": BKJD_ZERO}
KEPLER_CADENCES_D = (58.8488 / 86400, 1765.46 / 86400)
CATALOGUE = {"RA_OBJ": "ra_deg", "DEC_OBJ": "dec_deg", "TESSMAG": "tess_mag", "KEPMAG": "kepler_mag"}


def layouts(table: Table) -> list[Layout]:
    mission = _mission(table)
    time = table.find("time")
    if not mission or time is None:
        return []
    quality = table.find("quality", "sap_quality")
    rejects = {}
    if quality is not None:
        rejects["with a bad quality flag"] = (_flags(table.numbers(quality)) & QUALITY_MASKS[mission]) > 0
    first = np.nanmin(table.numbers(time), initial=np.inf)
    name = str(table.meta.get("OBJECT", "")).strip()
    runs = [f"{key[0].lower()}{table.meta[key]:0>2}" for key in ("SECTOR", "QUARTER", "CAMPAIGN") if key in table.meta]
    catalogue: dict[str, Cell] = {
        column: value for key, column in CATALOGUE.items() if isinstance(value := table.meta.get(key), float)
    }
    return [
        Layout(
            f"{mission}-{'csv' if table.format == 'text' else table.format}",
            time=time,
            time_unit="d",
            zero_jd=0 if first > 2.4e6 else MJD_ZERO if first > 5e4 else ZERO_JD[mission],
            value_kind="flux" if table.unit(table.find("flux") or time) not in ("ppm", "ppt", "%") else "",
            instrument=mission,
            name=f"TIC {name}" if mission == "tess" and name.isdecimal() else name,
            part=runs[0] if runs else "",
            rejects=rejects,
            catalogue=catalogue,
        )
    ]


def _mission(table: Table) -> str:
    telescope = f"{table.meta.get('TELESCOP', '')} {table.meta.get('MISSION', '')}".lower()
    if named := re.search("tess|kepler|k2", telescope):
        return "tess" if named[0] == "tess" else "kepler"
    if not table.has("time", "cadenceno") and not table.has("time", "sap_flux"):
        return ""
    steps = np.diff(table.numbers("time"))
    step = np.median(steps[steps > 0]) if (steps > 0).any() else np.nan
    return "kepler" if np.isclose(step, KEPLER_CADENCES_D, rtol=2e-3).any() else "tess"


def _flags(quality: Array) -> Array:
    """lightkurve's CSV spells flags out in binary digits."""
    flags = np.nan_to_num(quality)
    digits = {value: f"{value:.0f}" for value in np.unique(flags)}
    if flags.max() >= 10 and all(set(text) <= {"0", "1"} for text in digits.values()):
        return np.array([int(digits[value], 2) for value in flags])
    return flags.astype(np.int64)
