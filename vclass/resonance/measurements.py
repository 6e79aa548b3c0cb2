"""The measurements of an angle series."""

from collections.abc import Mapping

import numpy as np

from vclass.core.items import Array
from vclass.core.prediction import Measurements
from vclass.resonance.analysis.libration import measure_libration
from vclass.resonance.angles import AngleSeries

ANGLE_COLUMNS = dict.fromkeys(("centre_deg", "amplitude_deg", "period_yr", "librating_fraction"), float)


def measure_series(series: AngleSeries) -> Measurements:
    found = measure_libration(series)
    values = (found.centre_deg, found.amplitude_deg, found.period_yr, found.fraction)
    return Measurements(dict(zip(ANGLE_COLUMNS, values, strict=True)))


def angle_features(columns: Mapping[str, Array], count: int) -> Array:
    """Stored models take twelve, of which seven are always 0. What is missing becomes 0."""
    features = np.zeros((count, 12), np.float32)
    centre = np.radians(columns["centre_deg"])
    features[:, 6] = np.log10(1 + columns["period_yr"])
    features[:, 7] = np.cos(centre)
    features[:, 8] = np.sin(centre)
    features[:, 9] = columns["amplitude_deg"] / 180
    features[:, 10] = columns["librating_fraction"]
    return np.nan_to_num(features)
