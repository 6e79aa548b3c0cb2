"""A light curve of any length and cadence as one fixed array: significance against log frequency.

Stored models rest on the channels, which keep their meaning; new ones are appended. The first twelve describe a
campaign by what its single visits resolve.
"""

import numpy as np

from vclass.core.items import Array
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median, robust_sigma
from vclass.photometry.data.sampling import fraction
from vclass.photometry.spectrum.cleaning import clean
from vclass.photometry.spectrum.content import content, lopsidedness, share_in_offsets
from vclass.photometry.spectrum.excess import excess_scatter
from vclass.photometry.spectrum.peaks import PeakSearch, search_peaks
from vclass.photometry.spectrum.periodogram import Periodogram

BINS = 384
CHANNELS = 28
EDGES_UHZ = np.geomspace(0.5, BAND_UHZ[1], BINS + 1)
SHAPE_BINS = 48
_NOTHING = -3.0
"""−log₁₀ of the false alarms at which a bin counts as empty."""


def encode_significance(curve: LightCurve) -> Array:
    """Shaped (BINS, CHANNELS)."""
    search = search_peaks(curve)
    found = search.periodogram
    frequency, power = found.frequency_uhz, found.power
    multiple = np.zeros(len(frequency), bool)
    raised = np.flatnonzero(power > 0.3 * found.detection_power)
    multiple[raised] = search.is_multiple(frequency[raised])
    centres = np.sqrt(EDGES_UHZ[:-1] * EDGES_UHZ[1:])
    noise = np.log10(np.interp(centres, frequency[::4], found.noise_ppt[::4]))
    slowest_uhz = 2 * found.lobe_uhz if found.lobe_uhz > found.resolution_uhz else 0
    slow_uhz = search.slow_peak.frequency_uhz if search.slow_peak else 0
    sharpening = np.log10(found.lobe_uhz / found.resolution_uhz) / 2

    channels = np.empty((CHANNELS, BINS), np.float32)
    channels[0] = _significance(found, search.trusted)
    channels[1] = _significance(found, found.in_band & ~search.trusted)
    channels[2] = _significance(found, _below_band(found) & ~multiple & (frequency > slowest_uhz))
    channels[3] = _significance(found, multiple & ~found.instrumental & (frequency > slowest_uhz))
    channels[4] = (centres > 2 * found.lobe_uhz) & (centres < found.band_uhz[1])
    channels[5] = np.linspace(-1, 1, BINS)
    channels[6] = np.clip(noise - noise[-1], -1, 2)
    channels[7] = _folded_shape(curve, slow_uhz) if slow_uhz > slowest_uhz else 0
    channels[8] = np.log10(found.independent_frequencies) / 2 - 1.5 - sharpening
    channels[9] = np.log10(found.visits * max(found.lobe_uhz / found.noise_step_uhz, 1))
    channels[10] = np.arcsinh(3 * _skewness(curve))
    channels[11] = _other_peaks(search)

    channels[12] = channels[0]
    channels[13] = _significance(found, _below_band(found))
    channels[14] = 0 if curve.difference_unit else _large_amplitudes(found)
    channels[15] = sharpening
    channels[16], channels[17] = _standing(search)
    share = clean(curve).repeat_share
    channels[18] = np.sign(share) + np.cbrt(share)
    channels[19] = np.log10(1 + min(excess_scatter(curve), 100))
    channels[20] = _overtone(search)

    parts = content(curve)
    usable = ~found.instrumental & (frequency > found.slowest_uhz)
    channels[21] = _significance(found, usable & ~parts.on_ladder)
    channels[22] = _significance(found, usable & parts.on_ladder)
    channels[23], channels[24] = 3 * lopsidedness(curve)
    channels[25] = share_in_offsets(curve) + (search.slow_peak is not None)
    channels[26] = np.log1p(len(parts.others_uhz))
    channels[27] = np.log1p(len(parts.harmonics_uhz))
    return channels.T


def _below_band(found: Periodogram) -> Array:
    below: Array = (found.frequency_uhz < BAND_UHZ[0]) & (found.frequency_uhz > found.slowest_uhz) & ~found.instrumental
    return below


def _highest_in_bins(found: Periodogram, values: Array, among: Array) -> Array:
    edges = np.searchsorted(found.frequency_uhz, EDGES_UHZ)
    chosen = np.zeros(edges[-1] + 1, np.float32)
    np.copyto(chosen[:-1], values[: edges[-1]], where=among[: edges[-1]])
    highest = np.maximum.reduceat(chosen, edges[:-1])
    highest[edges[:-1] == edges[1:]] = 0
    return highest.astype(float)


def _significance(found: Periodogram, among: Array) -> Array:
    """In each bin, how unlikely noise is to give its highest peak anywhere in the band; 0 for nothing."""
    highest = _highest_in_bins(found, found.power, among)
    digits = np.full(BINS, _NOTHING)
    raised = highest > 1
    digits[raised] = np.maximum(-np.log10(np.maximum(found.false_alarms(highest[raised]), 1e-100)), _NOTHING)
    scaled: Array = (np.arcsinh((digits - 2) / 2) - np.arcsinh((_NOTHING - 2) / 2)) / 2
    return scaled


def _large_amplitudes(found: Periodogram) -> Array:
    """Significant peaks of over 10 ppt: the g-modes of hot subdwarfs are lower, whatever the noise."""
    highest = _highest_in_bins(found, found.amplitude_ppt, found.power > found.detection_power)
    return np.log10(np.clip(highest / 10, 1, 100))


def _skewness(curve: LightCurve) -> float:
    residual = np.concatenate([visit.residual_ppt - visit.residual_ppt.mean() for visit in clean(curve).visits])
    return float(np.mean(residual * residual * residual) / max(float(residual.std()), 1e-9) ** 3)


def _other_peaks(search: PeakSearch) -> float:
    """What the peaks after the first add up to: each term is about the log odds that one is a faint mode."""
    alarms = search.periodogram.false_alarms(search.highest_powers(12)[1:].astype(float))
    return float(np.arcsinh(np.log1p(0.5 / np.maximum(alarms, 1e-6)).sum() / 2 - 1))


def _standing(search: PeakSearch) -> tuple[float, float]:
    """How far a significant peak stands above the detection line, and how far below the highest slow peak."""
    peak, slow = search.peak, search.slow_peak
    if peak is None or peak.fap >= DETECTION_FAP:
        return 0.0, 0.0
    found = search.periodogram
    line = np.sqrt(found.detection_power) / found.mean_over_rms
    dwarfed = np.log10(np.clip(slow.amplitude_ppt / peak.amplitude_ppt, 1, 1000)) if slow else 0.0
    return float(np.log10(np.clip(peak.snr / line, 1, 100))), float(dwarfed)


def _overtone(search: PeakSearch) -> float:
    """The slow peak's second harmonic as a share of it, where that is significant: g-modes are nearly sines."""
    found, slow = search.periodogram, search.slow_peak
    if slow is None:
        return 0.0
    near = slice(
        *np.searchsorted(found.frequency_uhz, 2 * slow.frequency_uhz + np.array([-1, 1]) * found.resolution_uhz)
    )
    clear = found.power[near] > 0.6 * found.detection_power
    return float(np.sqrt(min(found.amplitude_ppt[near].max(where=clear, initial=0) / slow.amplitude_ppt, 1)))


def _folded_shape(curve: LightCurve, frequency_uhz: float) -> Array:
    """The mean curve over two cycles of the slow peak, which tells dips from waves.

    Each visit is shifted to its own maximum, which makes a wave of noise too: this is an input, and no plot.
    """
    limit = 4.5 * (robust_sigma(curve.flux_ppt) or np.inf)
    sums, counts = np.zeros(SHAPE_BINS), np.zeros(SHAPE_BINS)
    for visit in curve.visit_slices:
        cycles = fraction(curve.time_s[visit] * (frequency_uhz * 0.5e-6))
        flux = curve.flux_ppt[visit] - median(curve.flux_ppt[visit])
        angle, tame = (2 * np.pi * cycles).astype(np.float32), np.clip(flux, -limit, limit)
        summit = np.arctan2(np.sum(tame * np.sin(angle)), np.sum(tame * np.cos(angle))) / (2 * np.pi)
        index = np.minimum((fraction(cycles - summit + 0.25) * SHAPE_BINS).astype(int), SHAPE_BINS - 1)
        sums += np.bincount(index, np.minimum(flux, limit), SHAPE_BINS)
        counts += np.bincount(index, minlength=SHAPE_BINS)
    means = sums / np.maximum(counts, 1)
    means = np.roll(means, 12 - int(np.argmin(means)))
    return np.repeat((means - np.median(means)) / (np.ptp(means) or 1), BINS // SHAPE_BINS)
