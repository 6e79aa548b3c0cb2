"""What the catalogues say of a star, and whether a neighbour could be the cause of its signal."""

import re
from collections.abc import Mapping

from vclass.core.items import Cell
from vclass.core.names import catalogue_name
from vclass.photometry.data.band import DETECTION_FAP
from vclass.tables.table import plain_name

BLUR_ARCSEC = {"tess": 25.0, "kepler": 6.0, "gphoton": 5.0, "asas-sn": 10.0, "superwasp": 35.0, "wise": 5.0}
BLUR_ARCSEC |= {"atlas": 4.0, "ztf": 2.0, "gaia": 0.5, "rubin": 0.7, "pan-starrs": 1.0}
"""By the start of a format's name: the σ of a Gaussian that says how much of a neighbour's light is in the aperture.
It is a little over a pixel in space, and about the seeing or the aperture's radius from the ground."""
USUAL_BLUR_ARCSEC = 3.0
MAX_CHANGE = 0.6
"""The share of its light by which a neighbour is thought able to vary, as an RR Lyrae star or a deep binary does."""
_BY_NAME = {"TIC": "tess", "KIC": "kepler", "EPIC": "kepler"}
_PERIOD = re.compile(r"(catalogue_|published_)?(period|per)(_d|_days?)?")
Record = Mapping[str, Cell]


def blur_arcsec(name: str, format: str) -> float:
    """A plain table of a star with a mission's number is taken for that mission's."""
    keys = (format, _BY_NAME.get(catalogue_name(name).partition(" ")[0], ""))
    return next(
        (blur for key in keys for start, blur in BLUR_ARCSEC.items() if key.startswith(start)), USUAL_BLUR_ARCSEC
    )


def published_period(catalogue: Record) -> tuple[str, float] | None:
    """Its column and its value in days: that of VSX, or else that of a catalogue of the user's."""
    own = [name for name in catalogue if _PERIOD.fullmatch(plain_name(name)) and not re.search(r"[(\[]\s*[^d\s]", name)]
    values = ((name, catalogue.get(name)) for name in ("vsx_period_d", *own))
    return next(((name, float(value)) for name, value in values if isinstance(value, int | float) and value > 0), None)


def describe_known(record: Record) -> str:
    """Empty for a star that has not been looked up."""
    if not record.get("looked_up"):
        return ""
    period_d = record.get("vsx_period_d")
    facts = [str(record.get("vsx_type") or "variable"), *([f"{period_d:.7g} d"] if period_d else [])]
    parts = [f"Known: {', '.join(facts)} (VSX), {record['vsx_name']}" if record.get("vsx_name") else "Not in VSX"]
    simbad = [record.get(name) for name in ("simbad_name", "simbad_type")]
    if texts := [str(text) for text in simbad if text and text != record.get("vsx_name")]:
        parts.append(f"SIMBAD: {', '.join(texts)}")
    titles = {"gaia_g_mag": "G", "gaia_bp_rp": "BP−RP", "gaia_absolute_g_mag": "abs. G"}
    if gaia := [f"{title} {record[name]:.2f}" for name, title in titles.items() if record.get(name) is not None]:
        parts.append(", ".join(gaia))
    elif record.get("gaia_rivals"):
        parts.append(f"{record['gaia_rivals']:g} Gaia sources lie about as near")
    return ".  ".join(parts) + "."


def neighbour_warning(record: Record) -> str:
    sentences = [f"Near it lies the variable {record['vsx_neighbour']}."] if record.get("vsx_neighbour") else []
    ratio, change = record.get("neighbour_ratio"), _change(record)
    if isinstance(ratio, int | float) and 0 < change <= MAX_CHANGE * ratio:
        star = f"A neighbour of G {record['neighbour_g_mag']:.1f} at {record['neighbour_arcsec']:.0f}″"
        sentences.insert(0, f"{star} would cause this signal by varying by {100 * change / ratio:.2g} %.")
    return " ".join(sentences)


def _change(record: Record) -> float:
    """From peak to peak, as a share of the star's light; 0 if it is not seen to vary."""
    amplitude_mag, peak_ppt, fap = (record.get(name) for name in ("amplitude_mag", "peak_ppt", "fap"))
    if isinstance(amplitude_mag, float):
        return 0.0 if (record.get("label") or record.get("predicted")) == "nov" else 1 - 10 ** (-0.4 * amplitude_mag)
    return 2e-3 * peak_ppt if isinstance(peak_ppt, float) and isinstance(fap, float) and fap < DETECTION_FAP else 0.0
