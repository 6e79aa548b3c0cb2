"""Light curves from ZTF, ASAS-SN, ATLAS and Gaia."""

import numpy as np

from vclass.formats.light_curve_table import Layout
from vclass.formats.table import Table
from vclass.formats.units import MJD_ZERO
from vclass.items import Array

GAIA_ZERO_JD = 2455197.5
ZTF_CLOUDY = 32768


def ztf(table: Table) -> list[Layout]:
    if not table.has("catflags", "mag"):
        return []
    cloudy = (np.nan_to_num(table.numbers("catflags")).astype(np.int64) & ZTF_CLOUDY) > 0
    time, value = table.find("hjd", "mjd", "hmjd"), table.find("mag")
    return [Layout("ztf", time, "d", value=value, value_kind="mag", rejects={"flagged as cloudy or moonlit": cloudy})]


def asassn(table: Table) -> list[Layout]:
    if not table.has("camera", "mag", "mag_err"):
        return []
    limits = {"that are limits": table.numbers("mag_err") > 90}
    return [Layout("asas-sn", table.find("hjd", "jd"), "d", value=table.find("mag"), value_kind="mag", rejects=limits)]


def atlas(table: Table) -> list[Layout]:
    if not table.has("mjd", "m", "ujy", "f"):
        return []
    rejects = {"with negative flux": table.numbers("m") <= 0}
    if table.has("err"):
        rejects["with an error code"] = table.numbers("err") > 0
    return [Layout("atlas", table.find("mjd"), "d", MJD_ZERO, table.find("m"), "mag", table.find("f"), rejects=rejects)]


def gaia(table: Table) -> list[Layout]:
    if table.has("averagemag"):
        titles = [line.strip(" ,;\t") for line in table.preamble if line.startswith("Gaia")]
        value = table.find("averagemag")
        return [Layout("gaia-alerts", table.find("jd"), "d", 0, value, "mag", name=titles[0] if titles else "")]
    if table.has("source_id", "band", "time", "flux"):
        return [_gaia_band(table, "time", "flux", "", "rejected_by_photometry", "rejected_by_variability")]
    bands = (
        ("observation_time", "g_flux", "G", "rejected"),
        ("g_transit_time", "g_transit_flux", "G", "variability_flag_g_reject"),
        ("bp_obs_time", "bp_flux", "BP", "variability_flag_bp_reject"),
        ("rp_obs_time", "rp_flux", "RP", "variability_flag_rp_reject"),
    )
    return [_gaia_band(table, *band) for band in bands if table.has(*band[:2])]


def _gaia_band(table: Table, time: str, flux: str, band: str, *flags: str) -> Layout:
    rejected: Array = np.zeros(len(table), bool)
    for flag in filter(table.has, flags):
        rejected |= [text.lower() in ("true", "1", "t") for text in table.texts(table.keys.index(flag))]
    return Layout(
        "gaia",
        table.find(time),
        "d",
        GAIA_ZERO_JD,
        table.find(flux),
        "flux",
        part=band,
        rejects={"that Gaia rejected": rejected},
        catalogue={"band": band} if band else {},
    )
