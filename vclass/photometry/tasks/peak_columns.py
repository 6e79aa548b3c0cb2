"""The measurements of a light curve."""

from collections.abc import Mapping

import numpy as np

from vclass.core.items import Array, Cell, Question
from vclass.core.prediction import Measurements
from vclass.core.quantities import Date, Days, Microhertz, Odds, PartsPerThousand, Quantity
from vclass.photometry.classes import has_slow_classes
from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.sampling import may_be_alias
from vclass.photometry.data.times import Clock
from vclass.photometry.spectrum.artefacts import may_be_drive
from vclass.photometry.spectrum.content import content
from vclass.photometry.spectrum.excess import excess
from vclass.photometry.spectrum.peaks import main_peak, search_peaks
from vclass.photometry.tasks.seen import seen_in_curve

CURVE_COLUMNS: dict[str, type] = {
    "peak_uhz": Microhertz,
    "peak_ppt": PartsPerThousand,
    "snr": Quantity,
    "fap": Odds,
    "slow_peak_uhz": Microhertz,
    "slow_snr": Quantity,
    "peak_error_uhz": Microhertz,
    "chosen_period_d": Days,
    "seen": str,
    **dict.fromkeys(("first_d", "last_d", "dip_d"), Date),
}


def measure_curve(curve: LightCurve, question: Question) -> Measurements:
    search, with_slow = search_peaks(curve), has_slow_classes(question.task)
    values, plain = _peak_values(curve, with_slow), _peak_values(curve, with_slow=False)
    unasked = {name: value for name, value in plain.items() if value != values[name]}
    if (slow := search.slow_peak) and not may_be_alias(curve, slow.frequency_uhz):
        values |= {"slow_peak_uhz": slow.frequency_uhz, "slow_snr": slow.snr}
    values |= {"chosen_period_d": curve.edits.period_d, "seen": seen_in_curve(curve), **_dates(curve)}
    # These flags are about the peak above 833 µHz, or of a band that begins there.
    needless = {"variable_below_band"} if with_slow else set()
    needless |= {"may_be_nyquist_mirror", "may_be_alias"} if unasked else set()
    flags = [flag for flag in search.flags if flag not in needless]
    peak, error_uhz = main_peak(curve, with_slow), values["peak_error_uhz"]
    if peak and peak.fap < DETECTION_FAP and isinstance(error_uhz, float) and not len(content(curve).modes_uhz):
        flags += ["may_be_drive_period"] * may_be_drive(curve, peak.frequency_uhz, error_uhz)
    if curve.difference_unit:
        flags.append("no_reference_flux")
    if curve.time_precision_s:
        flags.append("coarse_times")
    return Measurements(values, tuple(flags), unasked=unasked)


def _dates(curve: LightCurve) -> dict[str, Cell]:
    """None for times that count from 0, which say nothing of when the star was observed."""
    clock, found = Clock.of(curve), excess(curve)
    if not clock.zero_d:
        return {}
    dates: dict[str, Cell] = {"first_d": clock.date(curve.time_s[0]), "last_d": clock.date(curve.time_s[-1])}
    return dates | ({"dip_d": clock.date(found.dip_s)} if found.dip > 1 and not content(curve).main else {})


def _peak_values(curve: LightCurve, with_slow: bool) -> dict[str, Cell]:
    if (peak := main_peak(curve, with_slow)) is None:
        return dict.fromkeys(("peak_uhz", "snr", "fap", "peak_error_uhz", "peak_ppt"))
    return {
        "peak_uhz": peak.frequency_uhz,
        "snr": peak.snr,
        "fap": peak.fap,
        # The error of a lone sine's frequency (Montgomery & O'Donoghue 1999, DSSN 13, 28)
        "peak_error_uhz": 0.44 * search_peaks(curve).periodogram.resolution_uhz / max(peak.snr, 1),
        "peak_ppt": None if curve.difference_unit else peak.amplitude_ppt,
    }


def curve_features(columns: Mapping[str, Array], count: int) -> Array:
    """Stored models take twelve, of which five are always 0. What is missing becomes 0."""
    features = np.zeros((count, 12), np.float32)
    for n, name in enumerate(("peak_uhz", "peak_ppt", "snr", "slow_peak_uhz", "slow_snr")):
        features[:, n] = np.log10(1 + columns[name])
    features[:, 5] = np.log10(1 - np.log10(np.maximum(columns["fap"], 1e-100)))
    features[:, 11] = np.isfinite(columns["slow_snr"])
    return np.nan_to_num(features)
