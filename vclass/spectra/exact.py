"""The amplitude spectrum as it is defined. The fast version is tested against this one."""

import numpy as np
from numpy.typing import ArrayLike

from vclass.core.items import Array


def exact_spectrum(time_s: ArrayLike, flux_ppt: ArrayLike, frequency_uhz: ArrayLike) -> Array:
    """(2/N)·|Σ (y − ȳ)·exp(−2πift)| in ppt, at any frequencies, for one star or one per row."""
    time = np.asarray(time_s, float)
    flux = np.asarray(flux_ppt, float)
    flux = flux - flux.mean(axis=-1, keepdims=True)
    sums = [flux @ np.exp(-2j * np.pi * 1e-6 * f * (time - time[0])) for f in np.asarray(frequency_uhz, float)]
    return np.abs(np.stack(sums, axis=-1)) * (2 / len(time))
