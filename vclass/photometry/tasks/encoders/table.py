"""The table of light-curve encoders."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vclass.core.items import Array
from vclass.photometry.classes import CURVES, PERIODIC
from vclass.photometry.data.band import MIN_NYQUIST_UHZ, MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.periods.analysis import skip_reason
from vclass.photometry.spectrum.periodogram import periodogram
from vclass.photometry.tasks.details import true_details
from vclass.photometry.tasks.encoders import fold, paper_inputs, significance
from vclass.sciences.model_parts import Encoder, for_each


def _long_visits(curve: LightCurve) -> list[LightCurve]:
    return [visit for visit in curve.visits() if len(visit.time_s) >= MIN_VISIT_POINTS]


def _band_skip_reason(curve: LightCurve) -> str:
    if 0.5e6 / curve.cadence_s < MIN_NYQUIST_UHZ:
        return "cadence_too_slow"
    return "" if any(visit.stop - visit.start >= MIN_VISIT_POINTS for visit in curve.visit_slices) else "too_few_points"


def _paper_encoder(name: str, title: str, shape: tuple[int, ...], convert: Callable[[Any], Array]) -> Encoder:
    return Encoder(name, 1, title, CURVES, shape, convert, _band_skip_reason)


ENCODERS = (
    Encoder(
        "significance",
        3,
        "significance against log frequency",
        CURVES,
        (significance.BINS, significance.CHANNELS),
        for_each(significance.encode_significance),
        lambda curve: periodogram(curve).skip_reason,
        min_channels=11,
    ),
    replace(
        _paper_encoder(
            "amplitudes", "500 amplitudes, maximum, median, frequency", (503,), paper_inputs.network_a_inputs
        ),
        split=_long_visits,
    ),
    _paper_encoder("sliding-ft", "the sliding FT as an image", (300, 300, 1), paper_inputs.network_b_inputs),
    _paper_encoder("visit-spectra", "a spectrum per visit", (50, 300), paper_inputs.lstm_inputs),
    _paper_encoder("summed-power", "power summed over visits", (1000, 2), paper_inputs.summed_inputs),
    Encoder(
        "fold",
        1,
        "period, amplitude and shape of the fold",
        PERIODIC.kinds,
        (fold.FEATURES,),
        for_each(fold.encode_star),
        skip_reason,
        min_channels=fold.FIRST_FEATURES,
        details=true_details,
    ),
)
