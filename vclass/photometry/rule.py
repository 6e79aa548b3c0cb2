"""The classical baselines. Their numbers rank items; they are not calibrated probabilities."""

from vclass.core.prediction import Prediction, certain
from vclass.photometry.analysis.peaks import PeakSearch, search_peaks
from vclass.photometry.analysis.periodogram import DETECTION_FAP
from vclass.photometry.curve import LightCurve
from vclass.photometry.tasks import VARIABILITY

SLOWEST_G_MODE_UHZ = 100.0
ECLIPSE_HARMONICS = 4


def pulsation_rule(curve: LightCurve) -> Prediction:
    search = search_peaks(curve)
    if search.periodogram.skip_reason:
        return Prediction(skip_reason=search.periodogram.skip_reason)
    pulsator = 1 / (1 + ((search.peak.fap if search.peak else 1) / DETECTION_FAP) ** 0.5)
    return Prediction({"nov": 1 - pulsator, "pulsator": pulsator})


def variability_rule(curve: LightCurve) -> Prediction:
    in_band = pulsation_rule(curve)
    if in_band.skip_reason:
        return in_band
    return certain(_kind_of_variable(search_peaks(curve), in_band.predicted == "pulsator"), VARIABILITY.class_names)


def _kind_of_variable(search: PeakSearch, in_band: bool) -> str:
    if search.slow_peak is None:
        return "p_mode" if in_band else "nov"
    if search.is_multiple(search.slow_peaks).sum() >= ECLIPSE_HARMONICS:
        return "eclipsing"
    if search.slow_peak.frequency_uhz >= SLOWEST_G_MODE_UHZ:
        return "hybrid" if in_band else "g_mode"
    return "p_mode" if in_band else "other_variable"
