"""A light curve of any length and cadence as one fixed array: significance against log frequency."""

import numpy as np

from vclass.core.items import Array
from vclass.photometry.analysis.peaks import PeakSearch, search_peaks
from vclass.photometry.analysis.periodogram import BAND_UHZ, Periodogram
from vclass.photometry.analysis.sliding import fold
from vclass.photometry.curve import LightCurve

BINS = 384
CHANNELS = 12
"""New ones are only ever appended, since a stored model takes as many as it was made with."""
EDGES_UHZ = np.geomspace(0.5, BAND_UHZ[1], BINS + 1)
_NOTHING = -3.0
"""−log₁₀ of the false alarms at which a bin counts as empty."""


def encode_significance(curve: LightCurve) -> Array:
    """Shaped (BINS, CHANNELS)."""
    search = search_peaks(curve)
    found = search.periodogram
    frequency, power = found.frequency_uhz, found.power
    below = (frequency < BAND_UHZ[0]) & (frequency > 2 * found.resolution_uhz) & ~found.instrumental
    multiple = np.zeros(len(frequency), bool)
    raised = np.flatnonzero(power > 0.3 * found.detection_power)
    multiple[raised] = search.is_multiple(frequency[raised])
    centres = np.sqrt(EDGES_UHZ[:-1] * EDGES_UHZ[1:])
    noise = np.log10(np.interp(centres, frequency, found.noise_ppt))

    channels = np.empty((CHANNELS, BINS), np.float32)
    channels[0] = _significance(found, search.trusted)
    channels[1] = _significance(found, found.in_band & ~search.trusted)
    channels[2] = _significance(found, below & ~multiple)
    channels[3] = _significance(found, multiple & ~found.instrumental)
    channels[4] = (centres > 2 * found.resolution_uhz) & (centres < found.band_uhz[1])
    channels[5] = np.linspace(-1, 1, BINS)
    channels[6] = np.clip(noise - noise[-1], -1, 2)
    channels[7] = _folded_shape(curve, search.slow_peak.frequency_uhz) if search.slow_peak else 0
    channels[8] = np.log10(found.independent_frequencies) / 2 - 1.5
    channels[9] = np.log10(found.visits)
    channels[10] = np.arcsinh(3 * found.skewness)
    channels[11] = _other_peaks(search)
    return channels.T


def _significance(found: Periodogram, among: Array) -> Array:
    """In each bin, how unlikely noise is to give its highest peak anywhere in the band; 0 for nothing."""
    edges = np.searchsorted(found.frequency_uhz, EDGES_UHZ)
    highest = np.maximum.reduceat(np.r_[np.where(among, found.power, 0)[: edges[-1]], 0], edges[:-1])
    highest[edges[:-1] == edges[1:]] = 0
    digits = -np.log10(np.maximum(found.false_alarms(highest.astype(float)), 1e-100))
    digits = np.where(highest > 1, np.maximum(digits, _NOTHING), _NOTHING)
    scaled: Array = (np.arcsinh((digits - 2) / 2) - np.arcsinh((_NOTHING - 2) / 2)) / 2
    return scaled


def _other_peaks(search: PeakSearch) -> float:
    """What the peaks after the first add up to: each term is about the log odds that one is a faint mode."""
    alarms = search.periodogram.false_alarms(search.highest_powers(12)[1:].astype(float))
    return float(np.arcsinh(np.log1p(0.5 / np.maximum(alarms, 1e-6)).sum() / 2 - 1))


def _folded_shape(curve: LightCurve, frequency_uhz: float) -> Array:
    """The mean curve over two cycles of the slow peak, which tells dips from waves."""
    means = np.nan_to_num(fold(curve, frequency_uhz / 2, bins=48, clip=False)[2])
    means = np.roll(means, 12 - int(np.argmin(means)))
    return np.repeat((means - np.median(means)) / (np.ptp(means) or 1), BINS // 48)
