"""The peaks of a periodogram that may be pulsation modes."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.sampling import may_be_alias
from vclass.photometry.spectrum.cleaning import clean
from vclass.photometry.spectrum.periodogram import Periodogram, chosen_band, periodogram, periodogram_in, search_band

ALIAS_CHI2 = 14.0
"""An alias that fits worse by less than this may be the true frequency; beyond it, the odds are under 1 in 5,000."""


@dataclass(frozen=True)
class Peak:
    frequency_uhz: float
    amplitude_ppt: float
    snr: float
    """Amplitude over the local mean noise amplitude."""
    fap: float


@dataclass(frozen=True, eq=False)
class PeakSearch:
    periodogram: Periodogram
    trusted: Array
    """The frequencies in the band that are neither instrumental nor harmonics of a slower signal."""
    peak: Peak | None
    """The highest significant trusted peak, or failing that the most significant one."""
    slow_peak: Peak | None
    """The highest significant peak below the band."""
    slow_peaks: Array
    """The frequencies of all significant peaks below the band that stand clear of higher ones."""
    flags: tuple[str, ...]

    @property
    def fold_uhz(self) -> float:
        """The frequency most worth folding on."""
        if self.peak and (self.peak.fap < DETECTION_FAP or not self.slow_peak):
            return self.peak.frequency_uhz
        found = self.periodogram
        return self.slow_peak.frequency_uhz if self.slow_peak else float(found.frequency_uhz[found.power.argmax()])

    def highest_powers(self, count: int) -> Array:
        """The `power` of the most significant trusted peaks, in falling order, without their side lobes."""
        found = self.periodogram
        raised = self.trusted & (found.power > 1 + 0.35 * (found.detection_power - 1))
        return -np.sort(-found.power[clear_peaks(found, raised & summits(found))])[:count]

    def is_multiple(self, frequency_uhz: Array) -> Array:
        """Whether these are multiples of half the slow peak's frequency: an orbit often shows twice its own."""
        if self.slow_peak is None:
            return np.zeros(len(frequency_uhz), bool)
        return _multiples(frequency_uhz, self.slow_peak, self.periodogram)


def _multiples(frequency_uhz: Array, slow: Peak, found: Periodogram) -> Array:
    base = slow.frequency_uhz / 2
    order = np.round(frequency_uhz / base)
    near: Array = np.abs(frequency_uhz - order * base) < found.resolution_uhz * (1 + 0.02 * order)
    return near


@cached_per_item
def search_peaks(curve: LightCurve) -> PeakSearch:
    found, repeat_uhz, band = periodogram(curve), clean(curve).repeat_uhz, chosen_band(curve)
    frequency, power = found.frequency_uhz, found.power
    summit = summits(found)
    significant = summit & (power >= found.detection_power) & ~found.instrumental
    below = significant & (frequency < BAND_UHZ[0]) & (frequency > found.slowest_uhz)
    slow, slow_peaks = _highest(found, below), frequency[clear_peaks(found, below)]
    eclipse_uhz = repeat_uhz if repeat_uhz and repeat_uhz < BAND_UHZ[0] else None
    if eclipse_uhz and not slow:  # the harmonics of a few narrow eclipses stand too close to rise above the "noise"
        slow = peak_near(found, eclipse_uhz, 0)
    flags = ["variable_below_band"] if slow else []
    if found.skip_reason:
        return PeakSearch(found, np.zeros(len(frequency), bool), None, slow, slow_peaks, (found.skip_reason, *flags))

    trusted = found.in_band & ~found.instrumental
    if band:
        trusted &= frequency <= band[1]
    if eclipse_uhz:
        flags.append("harmonics_in_band")
        trusted &= ~_left_by_eclipses(found, eclipse_uhz)
    # Rich pulsators show the differences of their modes below the band, but far lower than the modes themselves.
    if slow and slow.amplitude_ppt > 0.7 * found.amplitude_ppt.max(where=significant & trusted, initial=0):
        harmonics = _harmonics_of(slow, found) & trusted
        trusted &= ~harmonics
        if (harmonics & significant).any():
            flags.append("harmonics_in_band")
            # The ladder has missing rungs, so its multiples go too, unless they would cover much of the band.
            multiples = _multiples(frequency, slow, found)
            if multiples[found.in_band].mean() < 0.15:
                trusted &= ~(multiples & (power >= 0.5 * found.detection_power))
            # Among strong harmonics, much weaker peaks are their combinations and side lobes.
            tallest = found.amplitude_ppt[harmonics].max()
            trusted &= (power < 0.5 * found.detection_power) | (found.amplitude_ppt > 0.5 * tallest)
    peak = _highest(found, significant & trusted)
    if peak is None and trusted.any():
        candidates = trusted & summit if (trusted & summit).any() else trusted
        peak = _describe(found, int(np.argmax(np.where(candidates, power, -1))))
    elif peak and peak.frequency_uhz > found.nyquist_uhz / 2:  # further down, a mirror would be smeared away
        flags.append("may_be_nyquist_mirror")
    if peak and peak.fap < DETECTION_FAP and _has_rival(found, peak):
        flags.append("may_be_alias")
    return PeakSearch(found, trusted, peak, slow, slow_peaks, tuple(dict.fromkeys(flags)))


def main_peak(curve: LightCurve, with_slow: bool) -> Peak | None:
    """The clearest significant peak in the `search_band`, or failing that what comes nearest to one."""
    search, band = search_peaks(curve), search_band(curve, with_slow)
    if not (with_slow or curve.edits.band_uhz) or (band and band[0] >= BAND_UHZ[0] and search.peak):
        return search.peak
    if curve.edits.band_uhz:
        found = periodogram_in(curve, band)
        among = summits(found) & found.in_band & ~found.instrumental & (found.frequency_uhz > found.slowest_uhz)
        among &= (found.frequency_uhz < BAND_UHZ[0]) | bool(found.skip_reason)
        clear = among & (found.power >= min(found.detection_power, found.power.max(where=among, initial=0)))
        slow = _highest(found, clear)
    else:
        slow = search.slow_peak
    peaks = [search.peak, None if slow is None or may_be_alias(curve, slow.frequency_uhz) else slow]
    return max(filter(None, peaks), key=lambda peak: (-max(peak.fap, DETECTION_FAP), peak.snr), default=None)


def _has_rival(found: Periodogram, peak: Peak) -> bool:
    """Whether the gaps between visits give this peak an alias that is nearly as good."""
    if not found.has_aliases:
        return False
    apart = np.abs(found.frequency_uhz - peak.frequency_uhz)
    rivals = summits(found) & (apart < found.lobe_uhz) & (apart > found.resolution_uhz / 2)
    noise = float(np.interp(peak.frequency_uhz, found.frequency_uhz, found.noise_ppt))
    rival = float(found.amplitude_ppt.max(where=rivals, initial=0))
    return 2 * found.visits * (peak.amplitude_ppt**2 - rival**2) / noise**2 < ALIAS_CHI2


def _left_by_eclipses(found: Periodogram, eclipse_uhz: float) -> Array:
    """Peaks at the multiples of an orbit's frequency or at their mirrors, where the folded curve has missed some."""
    mask = np.zeros(len(found.power), bool)
    raised = np.flatnonzero(found.power > 0.4 * found.detection_power)
    if eclipse_uhz < 20 * found.resolution_uhz:
        return mask
    frequency = found.frequency_uhz[raised]
    for seen in (frequency, 2 * found.nyquist_uhz - frequency):
        mask[raised] |= np.abs(seen - np.round(seen / eclipse_uhz) * eclipse_uhz) < 1.5 * found.resolution_uhz
    return mask


def peak_near(found: Periodogram, frequency_uhz: float, reach_uhz: float) -> Peak | None:
    """The highest peak within reach of a frequency, such as a clicked one."""
    return _highest(found, np.abs(found.frequency_uhz - frequency_uhz) <= max(reach_uhz, found.resolution_uhz))


def list_peaks(found: Periodogram, count: int) -> list[Peak]:
    """The most significant peaks in the band, instrumental ones included."""
    candidates = summits(found) & found.in_band
    if candidates.sum() > 200:
        candidates &= found.power >= np.partition(found.power[candidates], -200)[-200]
    return sorted((_describe(found, n) for n in clear_peaks(found, candidates)), key=lambda peak: -peak.snr)[:count]


def summits(found: Periodogram) -> Array:
    amplitude = found.amplitude_ppt
    mask: Array = np.r_[False, (amplitude[1:-1] >= amplitude[:-2]) & (amplitude[1:-1] >= amplitude[2:]), False]
    return mask


def clear_peaks(found: Periodogram, among: Array) -> Array:
    """The indices of the highest few of these peaks, without their side lobes."""
    indices = np.flatnonzero(among)
    indices = indices[np.argsort(-found.amplitude_ppt[indices])[:200]]
    apart = np.abs(indices[:, None] - indices) * (found.frequency_uhz[0] / found.lobe_uhz)
    lobes = np.triu(found.amplitude_ppt[indices, None] > found.amplitude_ppt[indices] * apart / 2, 1)
    return indices[~lobes.any(axis=0)]


def _highest(found: Periodogram, among: Array) -> Peak | None:
    return _describe(found, int(np.argmax(np.where(among, found.amplitude_ppt, -1)))) if among.any() else None


def _describe(found: Periodogram, index: int) -> Peak:
    frequency, amplitude = float(found.frequency_uhz[index]), float(found.amplitude_ppt[index])
    if 0 < index < len(found.frequency_uhz) - 1:
        left, right = float(found.amplitude_ppt[index - 1]), float(found.amplitude_ppt[index + 1])
        if amplitude > max(left, right):  # the summit of a parabola through three points
            shift = 0.5 * (left - right) / (left - 2 * amplitude + right)
            frequency += shift * float(found.frequency_uhz[0])
            amplitude -= 0.25 * (left - right) * shift
    return rate_peak(found, frequency, amplitude)


def rate_peak(found: Periodogram, frequency_uhz: float, amplitude_ppt: float, noise_ppt: float = 0) -> Peak:
    """How a peak of this amplitude stands against the noise of `found`, or against another RMS noise amplitude."""
    index = min(int(np.searchsorted(found.frequency_uhz, frequency_uhz)), len(found.frequency_uhz) - 1)
    relative = amplitude_ppt / (noise_ppt or float(found.noise_ppt[index]))
    alarms = found.false_alarms(found.power_of(relative * float(found.noise_ppt[index]), index))
    return Peak(frequency_uhz, amplitude_ppt, relative / found.mean_over_rms, float(-np.expm1(-alarms)))


def _harmonics_of(slow: Peak, found: Periodogram) -> Array:
    """Frequencies on a ladder of peaks that climbs from a slower, larger signal.

    Looking at the rungs below a peak, not at its ratio to the slow frequency, also catches combination
    frequencies, and spares a true mode that happens to lie on a multiple.
    """
    amplitude, power = found.amplitude_ppt, found.power
    raised = 1 + 0.25 * (found.detection_power - 1)
    candidates = np.flatnonzero(found.in_band & (power > raised) & (amplitude < slow.amplitude_ppt))
    # Rungs at least 30 µHz apart, so that a multiplet or one broad mode makes no ladder.
    stride = np.ceil(30 / slow.frequency_uhz)
    rungs = np.zeros(len(candidates), int)
    oversampling = round(found.resolution_uhz / found.frequency_uhz[0])
    for multiple in stride * np.arange(1, 5):
        reach = min(int(oversampling * (0.5 + 0.03 * multiple)), 4 * oversampling)
        below = candidates - round(multiple * slow.frequency_uhz / found.frequency_uhz[0])
        around = np.clip(below[:, None] + np.arange(-reach, reach + 1), 0, None)
        comparable = (power[around] > raised) & (amplitude[around] > 0.5 * amplitude[candidates, None])
        rungs += comparable.any(axis=1) & (below > 0)
    # The second harmonic has only the slow peak itself below it.
    second = np.abs(found.frequency_uhz[candidates] - 2 * slow.frequency_uhz) < 1.5 * found.resolution_uhz
    mask = np.zeros(len(power), bool)
    mask[candidates[(rungs >= 2) | second]] = True
    return mask
