"""What the times of a light curve can tell."""

import numpy as np

from vclass.core.items import DAY_S
from vclass.photometry.curve import LightCurve
from vclass.photometry.periodic.search import near_a_day
from vclass.photometry.periodic.series import MIN_SURVEY_NIGHTS, NIGHT_GAP_D

MAX_RUN_STEP_S = 7200.0


def has_runs(curve: LightCurve) -> bool:
    """Whether nearly all points follow each other at the cadence, and not in a survey's pairs or fours."""
    return curve.cadence_s < MAX_RUN_STEP_S and bool(np.mean(np.diff(curve.time_s) < 4 * curve.cadence_s) > 0.87)


def may_be_alias(curve: LightCurve, frequency_uhz: float) -> bool:
    """Whether the highest slow peak of a plain spectrum says more about the sampling than about the star."""
    steps_d = np.diff(curve.time_s) / DAY_S
    gaps = steps_d > NIGHT_GAP_D
    nightly = gaps.sum() >= MIN_SURVEY_NIGHTS and steps_d[~gaps].sum() < gaps.sum()
    return not has_runs(curve) or (nightly and bool(near_a_day(frequency_uhz * DAY_S / 1e6, 10)))
