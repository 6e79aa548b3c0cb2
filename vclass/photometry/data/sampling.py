"""What the times of a light curve can tell."""

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.curve import LightCurve

MAX_RUN_STEP_S = 7200.0
NIGHT_GAP_D = 0.2
MIN_SURVEY_NIGHTS = 15
DAY_PER_D = 1.00137
"""Between the solar and the sidereal day."""
MONTH_D, YEAR_D = 29.5306, 365.25
SKY_PER_D = {
    "Moon": np.array([1, 2]) / MONTH_D,
    "seasons": np.array([1, 2]) / YEAR_D,
    "airmass": np.arange(1, 5) * (1 + 1 / YEAR_D),
    "night": np.arange(1, 5.0),
}
"""The frequencies at which the sky changes a constant star's measurements from the ground."""


def fraction(cycles: Array) -> Array:
    """The phase from 0 to 1, several times as fast as `cycles % 1`."""
    return np.asarray(cycles - np.floor(cycles))


def has_runs(curve: LightCurve) -> bool:
    """Whether nearly all points follow each other at the cadence, and not in a survey's pairs or fours."""
    return curve.cadence_s < MAX_RUN_STEP_S and bool(np.mean(np.diff(curve.time_s) < 4 * curve.cadence_s) > 0.87)


def is_fast(curve: LightCurve) -> bool:
    """Whether it can show the band of `pulsation`."""
    return curve.cadence_s < 300 and has_runs(curve)


def near_a_day(frequency_per_d: Array | float, span_d: float) -> Array:
    days = np.maximum(np.rint(frequency_per_d / DAY_PER_D), 1)
    return np.asarray(np.abs(frequency_per_d - days * DAY_PER_D) < 0.004 + 0.0014 * days + 0.5 / span_d)


def nearness_to_sky(frequency_per_d: float, span_d: float) -> Array:
    """For each cause in `SKY_PER_D`, from 1 at one of its frequencies to 0 beyond the resolution."""
    apart = np.array([np.abs(own - frequency_per_d).min() for own in SKY_PER_D.values()])
    return np.asarray(np.exp(-0.5 * (apart * span_d / 0.3) ** 2))


def may_be_alias(curve: LightCurve, frequency_uhz: float) -> bool:
    """Whether the highest slow peak of a plain spectrum says more about the sampling than about the star."""
    steps_d = np.diff(curve.time_s) / DAY_S
    gaps = steps_d > NIGHT_GAP_D
    nightly = gaps.sum() >= MIN_SURVEY_NIGHTS and steps_d[~gaps].sum() < gaps.sum()
    return not has_runs(curve) or (nightly and bool(near_a_day(frequency_uhz * DAY_S / 1e6, 10)))
