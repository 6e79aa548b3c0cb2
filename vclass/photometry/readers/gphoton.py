"""GALEX light curves from gPhoton."""

import numpy as np

from vclass.photometry.readers.layout import Layout
from vclass.tables.table import Table

GALEX_ZERO_JD = 2444244.5
HOTSPOT, MASK_EDGE, SHORT_EXPOSURE, LOW_RESPONSE, DETECTOR_EDGE = 1, 2, 4, 8, 32
BAD_FLAGS = HOTSPOT | MASK_EDGE | SHORT_EXPOSURE | LOW_RESPONSE | DETECTOR_EDGE


def layouts(table: Table) -> list[Layout]:
    if not table.has("t0", "t1") or table.find("cps", "flux", "flux_bgsub") is None:
        return []
    rejects = {}
    if (exposure := table.find("exptime", "expt")) is not None:
        seconds = np.nan_to_num(table.numbers(exposure))
        rejects["exposed for under half the usual time"] = seconds < 0.5 * np.median(seconds)
    if table.has("flags"):
        flagged = (np.nan_to_num(table.numbers("flags")).astype(np.int64) & BAD_FLAGS) > 0
        # A flag on most rows describes the star's place on the detector, not bad moments.
        if flagged.mean() < 0.2:
            rejects["with a bad quality flag"] = flagged
    candidates = [table.keys.index(key) for key in ("flux_bgsub", "flux", "cps_bgsub", "cps") if table.has(key)]
    value = next((n for n in candidates if np.isfinite(table.numbers(n)).any()), candidates[0])
    time = table.find("t_mean", "t0")
    return [Layout("gphoton", time, "s", GALEX_ZERO_JD, value, "flux", instrument="galex", rejects=rejects)]
