"""What a column's numbers mean. A unit is inferred only where one reading is plausible."""

import re

import numpy as np

from vclass.errors import OpenQuestion
from vclass.formats.options import RELATIVE_PPT, VALUE_KINDS
from vclass.formats.table import Table
from vclass.items import Array
from vclass.photometry.cleaning import robust_sigma

MJD_ZERO, BKJD_ZERO, BTJD_ZERO = 2400000.5, 2454833.0, 2457000.0
_TIME_WORDS = {
    "ks": "ks ksec kilo kiloseconds kilosecs",
    "s": "s sec secs second seconds",
    "min": "min mins minute minutes",
    "h": "h hr hrs hour hours",
    "d": "d day days jd bjd hjd mjd btjd bkjd bjed bmjd hmjd rjd tbjd",
    "Myr": "myr my ma",
    "kyr": "kyr ky",
    "yr": "yr yrs y year years a",
}
_VALUE_WORDS = {
    "mmag": "mmag millimag",
    "ppt": "ppt mma mmi",
    "ppm": "ppm",
    "percent": "% percent",
    "mag": "mag mags magnitude magnitudes dmag diffmag averagemag vmag gmag rmag bmag imag",
    "flux": "flux counts count cps rate intensity electron e adu mjy ujy jy normflux relflux",
}


def _named(words: list[str], vocabulary: dict[str, str]) -> str:
    """The meaning of the first word that has one; a unit's words come before a name's."""
    return next((meaning for word in words for meaning, known in vocabulary.items() if word in known.split()), "")


def named_time_unit(table: Table, column: int) -> str:
    return _named(table.words(column), _TIME_WORDS)


def named_value_kind(table: Table, column: int) -> str:
    words = table.words(column)
    scaled = _named(words, {kind: _VALUE_WORDS[kind] for kind in ("mmag", "ppt", "ppm", "percent")})
    return scaled or _named(words, _VALUE_WORDS)


def infer_time_unit(time: Array) -> str:
    """Days or seconds, for a light curve whose file does not say."""
    steps = np.diff(np.unique(time))
    step, first = float(np.median(steps)), float(time.min())
    regular = np.mean(np.abs(steps / step - 1) < 0.25) > 0.6
    if 2.4e6 < first < 2.5e6:
        return "d"
    # In hours, such a step would be under 11 s; and hours are not counted from far back.
    if step < 0.003 or (step < 0.2 and first > 100):
        return "d"
    may_be_mjd = 4.5e4 < first < time.max() < 6.5e4 and step < 20
    if may_be_mjd and not regular:
        return "d"
    if step >= 5 and regular and not may_be_mjd:
        return "s"
    raise OpenQuestion(
        f"What is the unit of time? It runs from {first:g} to {time.max():g} in steps of {step:.3g}. "
        "Answer with --time-unit (s, ks, min, h or d)."
    )


def time_zero_jd(table: Table, column: int, first_day: float) -> float | None:
    """The Julian date of time 0, where the column or its size tells."""
    if first_day > 2.4e6:
        return 0.0
    text = f"{table.names[column] if table.names else ''} {table.unit(column)}".lower()
    if offset := re.search(r"-\s*(24\d{5}(?:\.\d+)?)", text):
        return float(offset[1])
    return next(
        (zero for word, zero in (("mjd", MJD_ZERO), ("btjd", BTJD_ZERO), ("bkjd", BKJD_ZERO)) if word in text), None
    )


def infer_value_kind(values: Array, named: str) -> str:
    """`named` is what the column's name says, if anything."""
    middle, scatter = float(np.median(values)), robust_sigma(values) or float(np.std(values))
    about_zero = abs(middle) < 0.5 * scatter
    if named and (named != "flux" or (middle > 0 and not about_zero)):
        return named
    if about_zero and scatter < 0.3:
        return "relative"
    if not named and not about_zero:
        if 0.8 < middle < 1.2 or middle > 30:
            return "flux"
        if 3 < middle < 25 and scatter < 2:
            return "mag"
    raise OpenQuestion(
        f"What are the values? They lie about {middle:.4g} with a scatter of {scatter:.3g}. "
        f"Answer with --value-kind ({', '.join(VALUE_KINDS)})."
    )


def to_ppt(values: Array, kind: str) -> Array:
    middle = float(np.median(values))
    if kind in RELATIVE_PPT:
        return (values - middle) * RELATIVE_PPT[kind]
    if kind == "flux":
        if middle <= 0:
            raise OpenQuestion(f"The median flux is {middle:.4g}, so it has no scale. Answer with --value-kind.")
        return (values / middle - 1) * 1000
    ppt: Array = (10 ** (-0.4 * np.clip((values - middle) / (1000 if kind == "mmag" else 1), -50, 50)) - 1) * 1000
    return ppt


def angle_unit(angles: Array, words: list[str], answer: str) -> tuple[str, str]:
    """`deg` or `rad`, and how that is known."""
    if known := answer or _named(words, {"deg": "deg degree degrees °", "rad": "rad radian radians"}):
        return known, known
    largest = float(np.nanmax(np.abs(angles), initial=0))
    if largest > 720:
        raise OpenQuestion(f"Are the angles, which reach {largest:g}, degrees or radians? Answer with --angle-unit.")
    unit = "rad" if largest <= 2 * np.pi + 0.01 else "deg"
    return unit, f"{unit} (assumed)"
