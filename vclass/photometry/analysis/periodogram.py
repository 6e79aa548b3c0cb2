"""A light curve's amplitude spectrum, with the local noise and the odds that noise makes a peak."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import fdtrc, fdtri

from vclass.core.items import Array, cached_per_item
from vclass.core.parameters import Range
from vclass.photometry.analysis.artefacts import MARGIN, Artefact, known_artefacts, spill, within
from vclass.photometry.analysis.cleaning import CleanVisit, clean_visit, median
from vclass.photometry.analysis.weighting import MIN_GAIN, point_weights, weighted
from vclass.photometry.curve import LightCurve
from vclass.spectra.fast import spectrum

BAND_UHZ = (833.0, 16670.0)
MIN_NYQUIST_UHZ = 1667.0
OVERSAMPLING = 5
DETECTION_FAP = 1e-3
MIN_POINTS = 8
MAX_FREQUENCIES = 8_000_000
# The local noise is a median over this many µHz, or this many independent frequencies if that is wider.
NOISE_WINDOW_UHZ = 200.0
NOISE_WINDOW_FREQUENCIES = 50


@dataclass(frozen=True, eq=False)
class Periodogram:
    frequency_uhz: Array
    amplitude_ppt: Array
    noise_ppt: Array
    """Root-mean-square amplitude of the noise at each frequency."""
    resolution_uhz: float
    nyquist_uhz: float
    visits: float
    """The effective number of visits whose power was averaged."""
    gain: float
    """The factor by which weighting the points has lowered the noise from 833 µHz up; 1 if they weigh the same."""
    artefacts: list[Artefact]
    instrumental: Array
    """The frequencies that belong to the artefacts' peaks."""
    skewness: float
    skip_reason: str
    """Why the band of `pulsation` cannot be judged, or empty."""
    band_uhz: Range
    """The frequencies that are searched, and that false-alarm probabilities refer to."""

    @cached_property
    def mean_noise_ppt(self) -> Array:
        """The mean amplitude of the noise, against which observers quote S/N."""
        return self.noise_ppt * self.mean_over_rms

    @property
    def mean_over_rms(self) -> float:
        return float(np.sqrt(1 - (1 - np.pi / 4) / self.visits))

    @property
    def detection_ppt(self) -> Array:
        line: Array = self.noise_ppt * np.sqrt(self.detection_power)
        return line

    @cached_property
    def power(self) -> Array:
        """Power in units of the local noise: pure noise averages 1."""
        return (self.amplitude_ppt / self.noise_ppt) ** 2

    @cached_property
    def in_band(self) -> Array:
        return (self.frequency_uhz >= self.band_uhz[0]) & (self.frequency_uhz <= self.band_uhz[1])

    @property
    def independent_frequencies(self) -> float:
        return max((self.band_uhz[1] - self.band_uhz[0]) / self.resolution_uhz, 1.0)

    def _degrees_of_freedom(self) -> tuple[float, float]:
        # The noise level is itself measured, by a median about 0.7 times as efficient as a mean.
        window = max(NOISE_WINDOW_UHZ / self.resolution_uhz, NOISE_WINDOW_FREQUENCIES)
        window = min(window, self.frequency_uhz[-1] / self.resolution_uhz)
        return 2 * self.visits, max(2 * 0.7 * window * self.visits, 2.0)

    def _trials(self, power: Array | float) -> Array:
        # An oversampled grid also finds the peaks between independent frequencies.
        excess = np.maximum(self.visits * (power - 1) ** 2 / np.maximum(power, 1), 1)
        trials: Array = self.independent_frequencies * np.sqrt(excess)
        return trials

    def false_alarms(self, power: Array | float) -> Array:
        """How many noise peaks of this `power` or more the band is expected to hold."""
        alarms: Array = fdtrc(*self._degrees_of_freedom(), power) * self._trials(power)
        return alarms

    @cached_property
    def detection_power(self) -> float:
        """The `power` at which the false-alarm probability is `DETECTION_FAP`."""
        power = 10.0
        for _ in range(4):
            power = float(fdtri(*self._degrees_of_freedom(), 1 - DETECTION_FAP / self._trials(power)))
        return power


@cached_per_item
def periodogram(curve: LightCurve) -> Periodogram:
    return periodogram_in(curve, None)


def cleaned_visits(curve: LightCurve) -> tuple[list[CleanVisit], str]:
    """The visits to analyse, and the skip_reason if there is one; then the whole curve is taken as it is."""
    pieces = [(curve.time_s[visit], curve.flux_ppt[visit]) for visit in curve.visit_slices]
    usable = [(t, flux) for t, flux in pieces if len(t) >= MIN_POINTS and t[-1] > t[0] and np.ptp(flux) > 0]
    if skip_reason := _skip_reason(curve) or ("" if usable else "too_few_points"):
        return [CleanVisit(curve.time_s, curve.flux_ppt, curve.flux_ppt)], skip_reason
    return [clean_visit(*piece) for piece in usable], ""


def periodogram_in(curve: LightCurve, band_uhz: Range | None) -> Periodogram:
    """Visits are combined in power, not phase: they may lie years apart. A chosen band may pass Nyquist."""
    nyquist = 0.5e6 / curve.cadence_s
    visits, skip_reason = cleaned_visits(curve)

    # Weighting power by 1/noise² is best for a faint mode that has one amplitude in all visits.
    precision = np.array([len(v.time_s) / max(float(np.var(v.residual_ppt)), 1e-12) for v in visits])
    precision /= precision.max()
    weights = precision**2 / np.sum(precision**2)
    spans = np.array([max(v.time_s[-1] - v.time_s[0], curve.cadence_s) for v in visits])
    resolution = 1e6 / float(spans[weights >= 0.1 * weights.max()].max())

    top = min(nyquist, max(BAND_UHZ[1], NOISE_WINDOW_FREQUENCIES * resolution))
    if skip_reason:
        top = min(top, BAND_UHZ[0] if nyquist > MIN_NYQUIST_UHZ else top, 100_000 * resolution)
    if band_uhz:
        top = max(top, band_uhz[1])
    else:  # at Nyquist itself noise has one degree of freedom, not two, and so a longer tail
        band_uhz = (0.0, top) if skip_reason else (BAND_UHZ[0], min(BAND_UHZ[1], nyquist - resolution / 2))
    step = max(resolution / OVERSAMPLING, top / MAX_FREQUENCIES)
    frequency = step * np.arange(1, max(int(top / step), 4) + 1)
    split = int(np.searchsorted(frequency, BAND_UHZ[0]))
    # In the band the trend is left out, since gaps would scatter its power there.
    slow = _mean_power(visits, [visit.flux_ppt for visit in visits], weights, frequency[:split])
    fast = _mean_power(visits, [visit.residual_ppt for visit in visits], weights, frequency[split:])
    gain = 1.0
    if len(fast):
        fast, gain = _with_weighted_points(fast, visits, weights, frequency[split:])

    count = float(precision.sum())
    # The running median must not see the step that weighting leaves at the edge of the band.
    noise = _local_noise(frequency, np.r_[slow, fast * gain**2], resolution, count)
    noise[split:] /= gain
    amplitude = np.sqrt(np.r_[slow, fast]).astype(np.float32)
    artefacts = known_artefacts(curve, MARGIN * resolution)
    residual = np.concatenate([v.residual_ppt - v.residual_ppt.mean() for v in visits])
    return Periodogram(
        frequency_uhz=frequency,
        amplitude_ppt=amplitude,
        noise_ppt=noise.astype(np.float32),
        resolution_uhz=resolution,
        nyquist_uhz=nyquist,
        visits=count,
        gain=gain,
        artefacts=artefacts,
        instrumental=within(artefacts, frequency) | spill(artefacts, frequency, amplitude, resolution),
        skewness=float(np.mean(residual * residual * residual) / max(float(residual.std()), 1e-9) ** 3),
        skip_reason=skip_reason,
        band_uhz=band_uhz,
    )


def _mean_power(visits: list[CleanVisit], fluxes: list[Array], shares: Array, frequency: Array) -> Array:
    power = np.zeros(len(frequency))
    if len(frequency):
        for visit, flux, share in zip(visits, fluxes, shares, strict=True):
            power += share * spectrum(visit.time_s, flux, frequency) ** 2
    return power


def _with_weighted_points(
    plain: Array, visits: list[CleanVisit], shares: Array, frequency: Array
) -> tuple[Array, float]:
    """The quieter of the plain and the weighted power, and the gain.

    The scatter of a bright pulsator follows the beat of its modes. Weights taken from that add noise, and so lose.
    """
    weights = [point_weights(visit.residual_ppt) for visit in visits]
    if all(entry is None for entry in weights):
        return plain, 1.0
    pairs = zip(visits, weights, strict=True)
    fluxes = [v.residual_ppt if w is None else weighted(v.residual_ppt, w) for v, w in pairs]
    power = _mean_power(visits, fluxes, shares, frequency)
    gain = float(np.sqrt(median(plain[::OVERSAMPLING]) / max(float(median(power[::OVERSAMPLING])), 1e-300)))
    return (power, gain) if gain > MIN_GAIN else (plain, 1.0)


def _skip_reason(curve: LightCurve) -> str:
    if 0.5e6 / curve.cadence_s < MIN_NYQUIST_UHZ:
        return "cadence_too_slow"
    # Surveys take a few quick exposures a night: a short cadence, but no run to see a pulsation in.
    runs = np.diff(np.flatnonzero(np.r_[True, np.diff(curve.time_s) > 1e6 / BAND_UHZ[0], True]))
    return "too_few_points" if runs[runs >= MIN_POINTS].sum() < 0.25 * len(curve.time_s) else ""


def _local_noise(frequency: Array, power: Array, resolution: float, visits: float) -> Array:
    """RMS noise amplitude from running medians, whose window narrows where red noise is steep."""
    nodes: list[float] = []
    medians, coarse = [], power.astype(np.float32)  # single precision sorts faster
    centre = frequency[0]
    while centre < frequency[-1] or not nodes:
        width = max(min(NOISE_WINDOW_UHZ, centre / 2), NOISE_WINDOW_FREQUENCIES * resolution)
        low, high = np.searchsorted(frequency, [centre - width / 2, centre + width / 2])
        nodes.append(centre)
        medians.append(float(median(coarse[low : high : 1 + (high - low) // 1500])))
        centre += width / 3
    median_over_mean = (1 - 1 / (9 * visits)) ** 3  # of a gamma distribution (Wilson–Hilferty)
    # Noiseless data has only rounding errors left, which are no peaks.
    floor = max(1e-10 * float(power.max()), 1e-12)
    noise: Array = np.interp(frequency, nodes, np.sqrt(np.maximum(np.array(medians) / median_over_mean, floor)))
    return noise
