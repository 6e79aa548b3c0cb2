"""A light curve's amplitude spectrum, with the local noise and the odds that noise makes a peak."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc, fdtri

from vclass.core.items import Array, cached_per_item
from vclass.core.parameters import Range
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP, MAX_CADENCE_S, MIN_NYQUIST_UHZ
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median
from vclass.photometry.data.visits import is_even
from vclass.photometry.spectrum.artefacts import MARGIN, Artefact, known_artefacts, side_peaks, spill, within
from vclass.photometry.spectrum.cleaning import Cleaned, CleanVisit, clean
from vclass.photometry.spectrum.weighting import MIN_GAIN, point_weights
from vclass.spectra.fast import window_sums

OVERSAMPLING = 5
MAX_FREQUENCIES = 8_000_000
SURVEY_BAND_UHZ = (0.0, 290.0)
"""Sparse, uneven times have no Nyquist frequency at their median step; this reaches 25 cycles a day."""
# The local noise is a median over this many µHz, or this many independent frequencies if that is wider.
NOISE_WINDOW_UHZ = 200.0
NOISE_WINDOW_FREQUENCIES = 50
Weights = Sequence[Array | None]
"""For each visit, the weights of its points, with a mean of 1; None where they are equal."""


@dataclass(frozen=True, eq=False)
class Periodogram:
    frequency_uhz: Array
    amplitude_ppt: Array
    noise_ppt: Array
    """Root-mean-square amplitude of the noise at each frequency."""
    resolution_uhz: float
    lobe_uhz: float
    """The resolution of a single visit, within which a peak's aliases crowd."""
    noise_step_uhz: float
    """How far apart frequencies lie whose noise is independent."""
    noise_frequencies: float
    """How many independent frequencies give each value of the noise."""
    nyquist_uhz: float
    visits: float
    """The effective number of spectra whose power was averaged."""
    other_visits: tuple[tuple[slice, float], ...]
    """The stretches of the grid where that number differs, since visits of a slower cadence do not reach them all."""
    gain: float
    """The factor by which weighting the points has lowered the noise from 833 µHz up; 1 if they weigh the same."""
    artefacts: list[Artefact]
    instrumental: Array
    """The frequencies that belong to the artefacts' peaks."""
    skip_reason: str
    """Why the band of `pulsation` cannot be judged, or empty."""
    band_uhz: Range
    """The frequencies that are searched, and that false-alarm probabilities refer to."""

    @property
    def has_aliases(self) -> bool:
        return self.lobe_uhz > 1.5 * self.resolution_uhz

    @property
    def slowest_uhz(self) -> float:
        """Anything slower cannot be told from a trend: two cycles in a lone visit, or one in each of several."""
        return max(2 * self.resolution_uhz, self.lobe_uhz)

    def is_too_slow(self, frequency_uhz: Array | float) -> Array:
        """Whether the running median there reaches down to zero frequency, and so cannot follow red noise."""
        return np.less(frequency_uhz, narrowest_window_uhz(self.noise_step_uhz, self.lobe_uhz))

    @cached_property
    def mean_noise_ppt(self) -> Array:
        """The mean amplitude of the noise, against which observers quote S/N."""
        return self.noise_ppt * self.mean_over_rms

    @property
    def mean_over_rms(self) -> float:
        return float(np.sqrt(1 - (1 - np.pi / 4) / self.visits))

    @cached_property
    def detection_ppt(self) -> Array:
        line: Array = self.noise_ppt * np.float32(np.sqrt(self.detection_power))
        for stretch, visits in self.other_visits:
            line[stretch] = self.noise_ppt[stretch] * np.sqrt(_as_likely(self.detection_power, self.visits, visits))
        return line

    @cached_property
    def power(self) -> Array:
        """Power in units of the local noise: pure noise averages 1."""
        power = (self.amplitude_ppt / self.noise_ppt) ** 2
        for stretch, visits in self.other_visits:
            power[stretch] = _as_likely(power[stretch], visits, self.visits)
        return power

    def power_of(self, amplitude_ppt: float, index: int) -> float:
        """The `power` that this amplitude would have at that place in the grid."""
        power = (amplitude_ppt / float(self.noise_ppt[index])) ** 2
        for stretch, visits in self.other_visits:
            if stretch.start <= index < stretch.stop:
                return float(_as_likely(power, visits, self.visits))
        return power

    @cached_property
    def in_band(self) -> Array:
        return (self.frequency_uhz >= self.band_uhz[0]) & (self.frequency_uhz <= self.band_uhz[1])

    @property
    def independent_frequencies(self) -> float:
        return max((self.band_uhz[1] - self.band_uhz[0]) / self.resolution_uhz, 1.0)

    def _degrees_of_freedom(self) -> tuple[float, float]:
        # The noise level is itself measured, by a median about 0.7 times as efficient as a mean.
        return 2 * self.visits, max(2 * 0.7 * self.noise_frequencies * self.visits, 2.0)

    def _trials(self, power: Array | float) -> Array:
        # An oversampled grid also finds the peaks between independent frequencies.
        excess = np.maximum(self.visits * (power - 1) ** 2 / np.maximum(power, 1), 1)
        trials: Array = self.independent_frequencies * np.sqrt(excess)
        return trials

    def false_alarms(self, power: Array | float) -> Array:
        """How many peaks of this `power` or more the band is expected to hold if it is Gaussian noise.

        Power over a measured noise level follows an F distribution. The number of trials is Baluev's (2008, MNRAS
        385, 1279) bound for an oversampled spectrum.
        """
        alarms: Array = fdtrc(*self._degrees_of_freedom(), power) * self._trials(power)
        return alarms

    @cached_property
    def detection_power(self) -> float:
        """The `power` at which the false-alarm probability is `DETECTION_FAP`."""
        power = 10.0
        for _ in range(4):
            power = float(fdtri(*self._degrees_of_freedom(), 1 - DETECTION_FAP / self._trials(power)))
        return power


def _as_likely(power: Array | float, visits: float, other_visits: float) -> Array:
    """The mean power of `other_visits` that noise reaches as rarely (Wilson & Hilferty 1931, PNAS 17, 684)."""
    deviation = (np.cbrt(power) - 1 + 1 / (9 * visits)) * np.sqrt(visits / other_visits)
    same: Array = np.maximum(1 - 1 / (9 * other_visits) + deviation, 0) ** 3
    return same


@cached_per_item
def periodogram(curve: LightCurve) -> Periodogram:
    """The visits of a campaign are transformed together, and campaigns are averaged in power."""
    band = chosen_band(curve)
    has_fast_part = band and band[1] > BAND_UHZ[0] and not clean(curve).skip_reason
    return periodogram_of(curve, clean(curve), (max(band[0], BAND_UHZ[0]), band[1]) if band and has_fast_part else None)


def chosen_band(curve: LightCurve) -> Range | None:
    """The user's. It ends at the Nyquist frequency if it begins below, since mirrors are as high as their peaks."""
    if (band := curve.edits.band_uhz) is None or not is_even(curve):
        return band
    nyquist = max(nyquist_limits(curve, clean(curve).visits))
    return (band[0], min(band[1], nyquist)) if band[0] < nyquist else band


def search_band(curve: LightCurve, with_slow: bool) -> Range | None:
    """The user's band, or else that of a task with or without slow classes. None is that of `periodogram`."""
    if band := chosen_band(curve):
        return band
    if clean(curve).skip_reason:
        return None if is_even(curve) else SURVEY_BAND_UHZ
    found = periodogram(curve)
    return (min(found.slowest_uhz, BAND_UHZ[0]), found.band_uhz[1]) if with_slow else None


def periodogram_in(curve: LightCurve, band_uhz: Range | None) -> Periodogram:
    found = periodogram(curve)
    if band_uhz is None or band_uhz == found.band_uhz:
        return found
    if band_uhz[1] <= found.frequency_uhz[-1] + found.resolution_uhz:
        return replace(found, band_uhz=band_uhz)
    return periodogram_of(curve, clean(curve), band_uhz)


def periodogram_of(
    curve: LightCurve,
    cleaned: Cleaned,
    band_uhz: Range | None = None,
    weights: Weights | None = None,
    common_level: bool = False,
) -> Periodogram:
    """A chosen band may pass Nyquist. Without `weights`, points are weighted in the band if that lowers the noise.

    Each visit counts from its own mean flux, unless they have a `common_level`.
    """
    visits = cleaned.visits
    limits = [0.5e6 / curve.cadence_s] if cleaned.skip_reason else nyquist_limits(curve, visits)
    nyquist = max(limits)
    fast = [n for n, visit in enumerate(visits) if visit.cadence_s <= MAX_CADENCE_S or cleaned.skip_reason]
    main = _Stack(visits, fast, common_level)
    resolution = main.resolution_uhz

    top = min(nyquist, max(BAND_UHZ[1], NOISE_WINDOW_FREQUENCIES * main.lobe_uhz))
    if cleaned.skip_reason:
        top = min(top, BAND_UHZ[0] if nyquist > MIN_NYQUIST_UHZ else top, 100_000 * resolution)
    if band_uhz:
        top = max(top, band_uhz[1])
    else:  # at Nyquist itself noise has one degree of freedom, not two, and so a longer tail
        band_uhz = (0.0, top) if cleaned.skip_reason else (BAND_UHZ[0], min(BAND_UHZ[1], nyquist - main.lobe_uhz / 2))
    finest = resolution if len(fast) == len(visits) else _Stack(visits, range(len(visits))).resolution_uhz
    step = max(min(resolution, finest) / OVERSAMPLING, top / MAX_FREQUENCIES)
    frequency = step * np.arange(1, max(int(top / step), 4) + 1)
    split = int(np.searchsorted(frequency, BAND_UHZ[0]))

    power, noise, gains = np.zeros(len(frequency)), np.zeros(len(frequency), np.float32), []
    other_visits, start = [], 0
    for limit in sorted(set(limits)):  # above its own Nyquist frequency, a visit would add mirrors
        stop = len(frequency) if limit == nyquist else min(int(limit / step), len(frequency))
        if stop <= start:
            continue
        members = [n for n, own in enumerate(limits) if own >= limit]
        stack = main if members == fast else _Stack(visits, members, common_level)
        middle = min(max(split, start), stop)
        power[start:middle] = stack.power(frequency[start:middle], weights, detrended=False)
        # In the band the trend is left out, since gaps would scatter its power there.
        power[middle:stop], gain = stack.quietest_power(frequency[middle:stop], weights)
        # The running median must not see the step that weighting leaves at the edge of the band.
        level = np.r_[power[start:middle], power[middle:stop] * gain**2]
        window = main.noise_window_uhz * max(stack.noise_step_uhz / main.noise_step_uhz, 1)
        noise[start:stop] = _local_noise(frequency[start:stop], level, stack, window)
        noise[middle:stop] /= gain
        # Detrending may leave a cliff at the band's edge, over which the median would fall too early.
        if middle > start and frequency[middle - 1] - frequency[start] > 4 * window:
            edge = slice(int(np.searchsorted(frequency, frequency[middle - 1] - window)), middle)
            noise[edge] = np.maximum(noise[edge], _local_noise(frequency[edge], power[edge], stack, window))
        gains.append(gain)
        if stack is not main:
            other_visits.append((slice(start, stop), stack.count))
        start = stop

    amplitude = np.sqrt(power).astype(np.float32)
    artefacts = known_artefacts(curve, MARGIN * main.lobe_uhz)
    artefacts += side_peaks(curve, frequency, amplitude, noise, MARGIN * main.lobe_uhz)
    return Periodogram(
        frequency_uhz=frequency,
        amplitude_ppt=amplitude,
        noise_ppt=noise,
        resolution_uhz=resolution,
        lobe_uhz=main.lobe_uhz,
        noise_step_uhz=main.noise_step_uhz,
        noise_frequencies=min(main.noise_window_uhz, float(frequency[-1])) / main.noise_step_uhz,
        nyquist_uhz=nyquist,
        visits=main.count,
        other_visits=tuple(other_visits),
        gain=max(gains),
        artefacts=artefacts,
        instrumental=within(artefacts, frequency) | spill(artefacts, frequency, amplitude, main.lobe_uhz),
        skip_reason=cleaned.skip_reason,
        band_uhz=band_uhz,
    )


def nyquist_limits(curve: LightCurve, visits: Sequence[CleanVisit]) -> list[float]:
    """The Nyquist frequency of each visit. Visits of nearly one cadence share that of their typical point."""
    cadences = np.array([visit.cadence_s for visit in visits])
    if cadences.max() <= 1.3 * cadences.min() and cadences.max() <= MAX_CADENCE_S:
        typical = curve.cadence_s if cadences.min() / 1.01 <= curve.cadence_s <= 1.01 * cadences.max() else cadences[0]
        return [0.5e6 / float(typical)] * len(visits)
    points = np.array([len(visit.time_s) for visit in visits])
    limits, left = np.zeros(len(visits)), np.ones(len(visits), bool)
    while left.any():
        # A short burst of quick exposures does not open a band of its own.
        order = np.flatnonzero(left)[np.argsort(cadences[left])]
        enough = np.searchsorted(np.cumsum(points[order]), min(100, 0.25 * points[left].sum()))
        cadence_s = cadences[order[enough]]
        alike = left & (cadences <= min(1.3 * cadence_s, np.inf if cadence_s > MAX_CADENCE_S else MAX_CADENCE_S))
        limits[alike], left = 0.5e6 / cadence_s, left & ~alike
    return [float(limit) for limit in limits]


def narrowest_window_uhz(noise_step_uhz: float, lobe_uhz: float) -> float:
    """The running median needs enough independent frequencies, and must span far more than one mode's aliases."""
    return max(NOISE_WINDOW_FREQUENCIES * noise_step_uhz, 20 * lobe_uhz)


class _Stack:
    """Visits in groups, each of which is transformed as one. Their spectra are averaged in power."""

    def __init__(self, visits: Sequence[CleanVisit], members: Sequence[int], common_level: bool = False) -> None:
        self.visits, self.members, self.common_level = visits, members, common_level
        grouped = defaultdict(list)
        for n in members:
            grouped[visits[n].campaign].append(n)
        self.groups = list(grouped.values())
        self.precision = {n: visits[n].precision for n in members}
        weight_sums = {n: len(visits[n].time_s) * self.precision[n] for n in members}
        # Weighting power by 1/noise² is best for a faint mode that has one amplitude in all visits.
        total = np.array([sum(weight_sums[n] for n in group) for group in self.groups])
        total /= total.max()
        self.shares, self.count = total**2 / np.sum(total**2), float(total.sum())

        spans, lobes, observed = [], [], []
        for group, share in zip(self.groups, self.shares, strict=True):
            if share >= 0.1 * self.shares.max():
                most = max(weight_sums[n] for n in group)
                weighty = [visits[n] for n in group if weight_sums[n] >= 0.03 * most]
                spans.append(max(weighty[-1].time_s[-1] - weighty[0].time_s[0], weighty[0].cadence_s))
                lobes.append(max(max(visit.span_s, visit.cadence_s) for visit in weighty))
                lengths = np.array([max(visits[n].span_s, visits[n].cadence_s) for n in group])
                parts = np.array([weight_sums[n] for n in group])
                observed.append(parts.sum() ** 2 / np.sum(parts**2 / lengths))
        self.resolution_uhz, self.lobe_uhz = 1e6 / float(max(spans)), 1e6 / float(max(lobes))
        self.noise_step_uhz = 1e6 / float(max(observed))
        self.narrowest_window_uhz = narrowest_window_uhz(self.noise_step_uhz, self.lobe_uhz)
        self.noise_window_uhz = max(NOISE_WINDOW_UHZ, self.narrowest_window_uhz)

    def power(self, frequency: Array, weights: Weights | None, detrended: bool) -> Array:
        power = np.zeros(len(frequency))
        for group, share in zip(self.groups, self.shares, strict=True) if len(frequency) else ():
            fluxes = [self.visits[n].residual_ppt if detrended else self.visits[n].flux_ppt for n in group]
            own = [weights[n] if weights else None for n in group]
            levels = [np.average(flux, weights=w) for flux, w in zip(fluxes, own, strict=True)]
            weight_sums = [len(flux) * self.precision[n] for flux, n in zip(fluxes, group, strict=True)]
            if self.common_level:
                levels = [np.average(levels, weights=weight_sums)] * len(group)
            terms = [
                (flux - level) * (2 * self.precision[n] / sum(weight_sums) * (1 if w is None else w))
                for flux, level, w, n in zip(fluxes, levels, own, group, strict=True)
            ]
            sums = window_sums(np.concatenate([self.visits[n].time_s for n in group]), np.concatenate(terms), frequency)
            power += share * (sums.real**2 + sums.imag**2)
        return power

    def quietest_power(self, frequency: Array, weights: Weights | None) -> tuple[Array, float]:
        """The power of the detrended flux, with the gain if weighting the points makes it quieter.

        The scatter of a bright pulsator follows the beat of its modes. Weights taken from that add noise, and so lose.
        """
        plain = self.power(frequency, weights, detrended=True)
        if weights is not None or not len(frequency):
            return plain, 1.0
        weights = [
            point_weights(visit.residual_ppt, visit.error_ppt) if n in self.precision else None
            for n, visit in enumerate(self.visits)
        ]
        if all(entry is None for entry in weights):
            return plain, 1.0
        power = self.power(frequency, weights, detrended=True)
        gain = float(np.sqrt(median(plain[::OVERSAMPLING]) / max(float(median(power[::OVERSAMPLING])), 1e-300)))
        return (power, gain) if gain > MIN_GAIN else (plain, 1.0)


def _local_noise(frequency: Array, power: Array, stack: _Stack, window_uhz: float) -> Array:
    """RMS noise amplitude from running medians, whose window narrows where red noise is steep."""
    nodes: list[float] = []
    medians, coarse = [], power.astype(np.float32)  # single precision sorts faster
    centre, last = float(frequency[0]), float(frequency[-1])
    while centre < last or not nodes:
        width = max(min(window_uhz, centre / 2), stack.narrowest_window_uhz)
        low, high = frequency.searchsorted((centre - width / 2, centre + width / 2)).tolist()
        nodes.append(centre)
        medians.append(float(median(coarse[low : high : 1 + (high - low) // 1500])))
        centre += width / 3
    median_over_mean = (1 - 1 / (9 * stack.count)) ** 3  # of a gamma distribution (Wilson–Hilferty)
    # Noiseless data has only rounding errors left, which are no peaks.
    floor = max(1e-10 * float(power.max()), 1e-12)
    noise: Array = np.interp(frequency, nodes, np.sqrt(np.maximum(np.array(medians) / median_over_mean, floor)))
    return noise
