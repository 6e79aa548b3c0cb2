"""The classical baselines. Their numbers rank items; they are not calibrated probabilities."""

import numpy as np

from vclass.core.prediction import Prediction, certain
from vclass.photometry.analysis.cleaning import clean
from vclass.photometry.analysis.folding import fold
from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.analysis.periodogram import DETECTION_FAP
from vclass.photometry.curve import LightCurve
from vclass.photometry.tasks import VARIABILITY
from vclass.photometry.vetoes import can_be_subdwarf_pulsator, variability_veto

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
    kind = _kind_of_variable(curve, in_band.predicted == "pulsator")
    if veto := variability_veto(curve, kind):
        return Prediction(skip_reason=veto)
    return certain(kind, VARIABILITY.class_names)


def _kind_of_variable(curve: LightCurve, in_band: bool) -> str:
    search = search_peaks(curve)
    if search.slow_peak is None:
        return "p_mode" if in_band else "nov"
    if clean(curve).repeat_share < 0 or search.is_multiple(search.slow_peaks).sum() >= ECLIPSE_HARMONICS:
        means = fold(curve, search.slow_peak.frequency_uhz).means_ppt
        dips = clean(curve).repeat_share < 0 or np.nanmean((means - np.nanmean(means)) ** 3) < 0
        return "eclipsing" if dips else "other_variable"
    if search.slow_peak.frequency_uhz >= SLOWEST_G_MODE_UHZ and can_be_subdwarf_pulsator(curve, "g_mode"):
        return "hybrid" if in_band else "g_mode"
    return "p_mode" if in_band else "other_variable"
