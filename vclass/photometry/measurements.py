"""The measurements of a light curve."""

from collections.abc import Mapping

import numpy as np

from vclass.core.items import Array, Cell
from vclass.core.prediction import Measurements
from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.curve import LightCurve
from vclass.photometry.periodic.sampling import may_be_alias

CURVE_COLUMNS = dict.fromkeys(
    ("peak_uhz", "peak_ppt", "snr", "fap", "slow_peak_uhz", "slow_snr", "peak_error_uhz"), float
)


def measure_curve(curve: LightCurve) -> Measurements:
    search = search_peaks(curve)
    values: dict[str, Cell] = {}
    if peak := search.peak:
        values |= {"peak_uhz": peak.frequency_uhz, "snr": peak.snr, "fap": peak.fap}
        # The error of a lone sine's frequency (Montgomery & O'Donoghue 1999, DSSN 13, 28)
        values["peak_error_uhz"] = 0.44 * search.periodogram.resolution_uhz / max(peak.snr, 1)
        if not curve.difference_unit:
            values["peak_ppt"] = peak.amplitude_ppt
    if (slow := search.slow_peak) and not may_be_alias(curve, slow.frequency_uhz):
        values |= {"slow_peak_uhz": slow.frequency_uhz, "slow_snr": slow.snr}
    flags = list(search.flags)
    if curve.difference_unit:
        flags.append("no_reference_flux")
    if curve.time_precision_s:
        flags.append("coarse_times")
    return Measurements(values, tuple(flags))


def curve_features(columns: Mapping[str, Array], count: int) -> Array:
    """Stored models take twelve, of which five are always 0. What is missing becomes 0."""
    features = np.zeros((count, 12), np.float32)
    for n, name in enumerate(("peak_uhz", "peak_ppt", "snr", "slow_peak_uhz", "slow_snr")):
        features[:, n] = np.log10(1 + columns[name])
    features[:, 5] = np.log10(1 - np.log10(np.maximum(columns["fap"], 1e-100)))
    features[:, 11] = np.isfinite(columns["slow_snr"])
    return np.nan_to_num(features)
