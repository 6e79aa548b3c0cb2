"""What the name of a column says about its part in a light curve."""

import re
from enum import Enum, auto

from vclass.tables.table import Table


class Role(Enum):
    TIME = auto()
    BRIGHTNESS = auto()
    ERROR = auto()
    OTHER = auto()
    """Anything else that has a known meaning: another star, the airmass, a flag."""
    UNKNOWN = auto()


BANDS = {*"UBVRIJHGugriz", "Rc", "Ic", "Ks", "BP", "RP", "NUV", "FUV"}
_KIND_WORDS = {
    "mmag": "mmag millimag",
    "ppt": "ppt mma mmi",
    "ppm": "ppm",
    "percent": "% percent pct",
    "mag": "mag mags magnitude magnitudes dmag diffmag deltamag averagemag instmag vmag gmag rmag bmag imag",
    "flux": "flux counts count cps rate intensity electron e adu mjy ujy njy jy normflux relflux",
}
_SCALED = ("mmag", "ppt", "ppm", "percent")
_ERROR = re.compile(
    r"err|unc|(^|_)(sig|sigma|sigm|std|stdev|stddev|sd|rms|noise)(_|$|mag|flux|psf)|^e_|_e$|^(e|s)(mag|flux)$"
)
_OTHER_STAR = re.compile(
    r"(comp|cmp|comparison|check|chk|ref|reference|ensemble|ens|companion)(star|mag|flux)?|[ck](mag|flux)"
)
_OTHER_WORDS = """
airmass amass secz am alt altitude elevation ha fwhm seeing sky bkg bg background zp magzp zeropoint limit lim
maglim limitmag diffmaglim snr chi sharp flag flags quality qual status mask phase cycle exp exptime exposure expt
texp integration index idx frame image img cadence cadenceno number ra dec xpos ypos xc yc centroid pos col row temp
temperature humidity focus model fit trend baseline resid residual residuals color colour lst sidereal aperture
radius weight weights timecorr barycorr correction size band filter id name
"""
_TIME = re.compile(r"time|jd|date|(^|_)(t|ut|utc|secs?|seconds|minutes|hours?|hrs?|days?|epoch)(_|$)")
_TARGET_WORDS = {"target", "star", "var", "variable", "obj", "object", "source", "brightness", "signal"}


def named_value_kind(table: Table, column: int) -> str:
    """The kind of brightness that a column's unit or name states, or empty. The unit goes before the name."""
    kinds = [kind for word in table.words(column) for kind, known in _KIND_WORDS.items() if word in known.split()]
    if table.names and table.keys[column] == "v_c":  # variable less comparison
        return "mag"
    return next((kind for kind in kinds if kind in _SCALED), kinds[0] if kinds else "")


def band_of(table: Table, column: int) -> str:
    """The band in a name such as `V`, `Vmag` or `flux_g`, or empty."""
    name = table.names[column].split("(")[0].split("[")[0].strip() if table.names else ""
    if name in BANDS:
        return name
    match = re.fullmatch(r"([a-z]{1,2}?)_?(?:mag|flux)|(?:mag|flux)_([a-z]{1,2})", table.keys[column] if name else "")
    band = (match[1] or match[2]) if match else ""
    return "" if band == "d" else band


def names_the_target(table: Table, column: int) -> bool:
    return bool(_TARGET_WORDS & set(table.words(column))) or table.keys[column].endswith(("_t1", "v_c"))


def role_of(table: Table, column: int) -> Role:
    key = table.keys[column] if table.names else ""
    words = re.findall(r"[^\W\d_]+", key)
    if _ERROR.search(key):
        return Role.ERROR
    if key == "v_c":
        return Role.BRIGHTNESS
    kind = named_value_kind(table, column) if key != "e" else ""
    # `star_minus_comp` is the star, and `comp_minus_check` is not.
    other_star = any(map(_OTHER_STAR.fullmatch, words)) or re.search(r"(^|_)c\d+($|_)|^[ck]_[ck]$", key)
    if other_star and not (words[0] in _TARGET_WORDS | {"v"} and len(words) > 1 and _OTHER_STAR.fullmatch(words[-1])):
        return Role.OTHER
    other_words = set(_OTHER_WORDS.split()) & set(words)
    if other_words - ({"aperture"} if kind else set()) and not re.search("jd", key):
        return Role.OTHER
    if _TIME.search(key) and (not kind or "jd" in key):
        return Role.TIME
    if kind or (key and (band_of(table, column) or names_the_target(table, column))):
        return Role.BRIGHTNESS
    return Role.UNKNOWN
