"""The arrays behind a light curve's plots."""

from dataclasses import dataclass

import numpy as np

from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import DAY_S, Array
from vclass.core.parameters import Range
from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.analysis.periodogram import Periodogram
from vclass.photometry.analysis.sliding import SlidingFT, fold, sliding_ft
from vclass.photometry.analysis.visits import time_without_gaps
from vclass.photometry.curve import LightCurve

MAX_FOLDED = 15_000
SHADES = 256


@dataclass(frozen=True, eq=False)
class Folded:
    frequency_uhz: float
    phase: Array
    flux_ppt: Array
    means_ppt: Array

    @classmethod
    def of(cls, curve: LightCurve, frequency_uhz: float) -> "Folded":
        phase, flux, means = fold(curve, frequency_uhz, clip=False)
        shown = np.random.default_rng(0).permutation(len(phase))[:MAX_FOLDED]
        return cls(frequency_uhz, np.r_[phase[shown], phase[shown] + 1], np.tile(flux[shown], 2), np.tile(means, 2))


@dataclass(frozen=True, eq=False)
class CurvePlotData:
    """All that the plots need, computed in the background."""

    curve: LightCurve
    time: Array
    unit_s: float
    flux_range: Range
    periodogram: Periodogram
    sliding: SlidingFT
    sliding_levels: Array
    """The sliding FT as indices of `SHADES` colours; −1 where there is no data."""
    folded: Folded

    @classmethod
    def of(cls, curve: LightCurve) -> "CurvePlotData":
        search, time_s = search_peaks(curve), time_without_gaps(curve)
        unit_s = DAY_S if time_s[-1] > 3 * DAY_S else 3600.0
        sliding = sliding_ft(curve)
        # Halving the rows by their highest keeps narrow peaks from falling between pixels.
        amplitudes = np.maximum(sliding.amplitude_ppt[:, ::2], sliding.amplitude_ppt[:, 1::2]).T[::-1]
        levels = np.nan_to_num((amplitudes / sliding.ceiling_ppt).clip(0, 1) * (SHADES - 1), nan=-1).astype(np.int16)
        folded = Folded.of(curve, search.fold_uhz)
        flux_range = padded_range(curve.flux_ppt, 0.1)
        return cls(curve, time_s / unit_s, unit_s, flux_range, search.periodogram, sliding, levels, folded)
