"""What many stars share, in period or in moment, is the instrument's even if no list has it.

Each function takes the columns of a run or a project, and gives a mask.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import pdtrc

from vclass.core.items import Array

MIN_STARS, MIN_SURVEY_STARS = 3, 5
"""One star may stand in a table under the names of several surveys."""
MAX_SHARED_FAP = 0.01
CHANCE = 0.01
"""The odds that a run holds any such group by chance."""
WANDER_UHZ, WANDER_PER_D = 0.2, 2e-4
"""How far a false peak may move from star to star, beside the error of measuring it."""
SAME_MOMENT_D = 0.02
OWN_SIGNAL = 5.0
"""A star that shows it so many times as strongly as most of its group may be its source."""


def has_shared_peak(columns: Mapping[str, Array]) -> Array:
    return _peaks_in_crowds(columns, at_one_time=False)


def has_instruments_signal(columns: Mapping[str, Array]) -> Array:
    """Only curves that were observed together count, since one pulsator's nights may bear different names."""
    moment_d = columns["dip_d"]
    reach_d, window_d = np.full(len(moment_d), SAME_MOMENT_D), np.full(len(moment_d), 10.0)
    dips = _in_crowds(columns, moment_d, reach_d, window_d, np.ones(len(moment_d)), MIN_STARS)
    return np.asarray(_peaks_in_crowds(columns, at_one_time=True) | dips)


def has_shared_period(columns: Mapping[str, Array]) -> Array:
    frequency = 1 / columns["period_d"]
    reach = WANDER_PER_D + 4 * columns["period_error_d"] * frequency**2
    return _in_crowds(columns, frequency, reach, 0.2 * frequency, columns["amplitude_mag"], MIN_SURVEY_STARS)


def _peaks_in_crowds(columns: Mapping[str, Array], at_one_time: bool) -> Array:
    frequency = np.where(columns["fap"] < MAX_SHARED_FAP, columns["peak_uhz"], np.nan)
    reach = np.minimum(WANDER_UHZ, 0.01 * frequency) + 4 * columns["peak_error_uhz"]
    sizes = columns["peak_ppt"] if at_one_time else np.ones(len(reach))
    return _in_crowds(columns, frequency, reach, 0.2 * frequency, sizes, MIN_STARS, at_one_time)


def _in_crowds(
    columns: Mapping[str, Array],
    values: Array,
    reach: Array,
    window: Array,
    sizes: Array,
    fewest: int,
    at_one_time: bool = False,
) -> Array:
    """The count of other objects within `reach` is compared with the Poisson odds of the density within `window`."""
    rows = np.flatnonzero(np.isfinite(values + reach))
    rows = rows[np.argsort(values[rows])]
    ordered, reach, window = values[rows], reach[rows], window[rows]
    starts, stops = np.searchsorted(ordered, ordered - reach), np.searchsorted(ordered, ordered + reach, "right")
    around = np.searchsorted(ordered, ordered + window) - np.searchsorted(ordered, ordered - window)
    expected = np.maximum(around - (stops - starts), 1) * reach / window
    shared = np.zeros(len(values), bool)
    for n in np.flatnonzero((stops - starts >= fewest) & (stops - starts > 3 * expected)):
        # A value that is known far less well agrees with anything, and so proves nothing.
        near, row = rows[starts[n] : stops[n]][reach[starts[n] : stops[n]] < 5 * reach[n]], rows[n]
        if at_one_time:
            first_d, last_d = columns["first_d"], columns["last_d"]
            near = near[(first_d[near] < last_d[row]) & (last_d[near] > first_d[row])]
        others = len(set(columns["object"][near])) - 1
        if others >= fewest - 1 and len(rows) * pdtrc(others - 1, expected[n]) < CHANCE:
            shared[row] = not sizes[row] > OWN_SIGNAL * np.median(sizes[near])
    return shared
