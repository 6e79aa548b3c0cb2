"""Prewhitening: fitting sines jointly, taking them out, and looking at what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array
from vclass.core.parameters import ParameterError, Range, Spec
from vclass.core.progress import SILENT, Progress
from vclass.photometry.analysis.cleaning import slow_trend
from vclass.photometry.analysis.peaks import Peak, list_peaks, rate_peak
from vclass.photometry.analysis.periodogram import BAND_UHZ, DETECTION_FAP, Periodogram, cleaned_visits, periodogram_in
from vclass.photometry.analysis.weighting import point_weights
from vclass.photometry.curve import LightCurve

MAX_MODES = 30


@dataclass(frozen=True)
class Mode:
    """amplitude · sin(2π · frequency · t + phase), with t from the curve's first point. Errors are 1σ."""

    peak: Peak
    """Its S/N and false-alarm probability are against the noise that is left after prewhitening."""
    frequency_error_uhz: float
    amplitude_error_ppt: float
    phase_deg: float | None
    """None for several visits, each of which has a phase of its own."""
    phase_error_deg: float | None


@dataclass(frozen=True, eq=False)
class Solution:
    modes: tuple[Mode, ...]
    residual: Periodogram

    @property
    def frequencies_uhz(self) -> list[float]:
        return [mode.peak.frequency_uhz for mode in self.modes]


def checked_band(text: str) -> Range:
    """`LOW,HIGH` in µHz."""
    try:
        low, high = Spec(BAND_UHZ, "Band", 0, 1e6).convert(text)
        if low == high:
            raise ValueError("needs a lowest and a highest frequency")
    except ValueError as error:
        raise ParameterError({"band": str(error)}) from None
    return low, high


def prewhiten(curve: LightCurve, frequencies_uhz: Sequence[float], band_uhz: Range | None = None) -> Solution:
    """Fit sines near these frequencies by least squares, all at once."""
    if not frequencies_uhz:
        return Solution((), periodogram_in(curve, band_uhz))
    visits, _ = cleaned_visits(curve)
    keep_trend = min(frequencies_uhz) < BAND_UHZ[0] or bool(band_uhz and band_uhz[0] < BAND_UHZ[0])
    times, fluxes = [v.time_s for v in visits], [v.flux_ppt if keep_trend else v.residual_ppt for v in visits]

    def solve(weights: list[Array]) -> tuple[_Sines, Array, Array, Periodogram]:
        sines = _Sines(times, fluxes, weights)
        fitted, covariance = sines.fit(np.array(frequencies_uhz, float))
        left = np.concatenate([visit.flux_ppt for visit in visits]) - sines.model(fitted)
        rest = replace(curve, time_s=np.concatenate(times), flux_ppt=left.astype(np.float32), visit_starts=sines.starts)
        return sines, fitted, covariance, periodogram_in(rest, band_uhz)

    sines, fitted, covariance, residual = solve([np.ones(len(time)) for time in times])
    if residual.gain > 1:  # only now, with the modes gone, does the scatter show the noise alone
        waves = np.split(sines.model(fitted), sines.starts[1:])
        rests = [flux - wave for flux, wave in zip(fluxes, waves, strict=True)]
        rests = [
            rest - slow_trend(time, rest, np.ones(len(time), bool)) for time, rest in zip(times, rests, strict=True)
        ]
        found = [point_weights(rest) for rest in rests]
        sines, fitted, covariance, residual = solve(
            [np.ones(len(time)) if weights is None else weights for time, weights in zip(times, found, strict=True)]
        )

    count, modes = len(frequencies_uhz), []
    for k in range(count):
        frequency, amplitude, phase = fitted[k], fitted[count + k], fitted[2 * count + k]
        # The scatter that white noise would need to give the noise found near this mode; it allows for red noise.
        sigma = float(np.interp(frequency, residual.frequency_uhz, residual.noise_ppt)) * np.sqrt(
            sines.typical_points / 4
        )
        errors = sigma * np.sqrt(np.abs(covariance.diagonal()))
        # The fit counts phase from the visit's middle, where it is independent of the frequency.
        lever = np.zeros(len(fitted))
        lever[[k, 2 * count + k]] = -2e-6 * np.pi * sines.middles[0], 1
        phase_deg = float(np.degrees(phase + lever[k] * frequency + np.pi * (amplitude < 0)) % 360)
        phase_error = float(np.degrees(sigma * np.sqrt(abs(lever @ covariance @ lever))))
        peak = rate_peak(residual, float(frequency), abs(float(amplitude)))
        phases = (phase_deg, phase_error) if len(visits) == 1 else (None, None)
        modes.append(Mode(peak, float(errors[k]), float(errors[count + k]), *phases))
    return Solution(tuple(modes), residual)


def prewhiten_automatically(
    curve: LightCurve, frequencies_uhz: Sequence[float] = (), band_uhz: Range | None = None, progress: Progress = SILENT
) -> Solution:
    """Go on from these frequencies, highest peak first, until no significant peak is left in the band."""
    solution = prewhiten(curve, frequencies_uhz, band_uhz)
    while len(solution.modes) < MAX_MODES:
        progress.update("Prewhitening", len(solution.modes), MAX_MODES)
        known, apart = np.array(solution.frequencies_uhz), 0.7 * solution.residual.resolution_uhz
        # What is left right beside a fitted mode is its own change in time, and no second mode.
        peaks = [
            peak
            for peak in list_peaks(solution.residual, 50)
            if peak.fap < DETECTION_FAP and not (np.abs(known - peak.frequency_uhz) < apart).any()
        ]
        if not peaks:
            break
        highest = max(peaks, key=lambda peak: peak.amplitude_ppt)
        solution = prewhiten(curve, [*known, highest.frequency_uhz], band_uhz)
    return solution


class _Sines:
    """Parameters: all frequencies, all amplitudes, the phases visit by visit, then each visit's offset."""

    def __init__(self, times: list[Array], fluxes: list[Array], weights: list[Array]) -> None:
        self.weights = weights
        self.middles = [float(time.mean()) for time in times]
        self.radians = [2e-6 * np.pi * (time - middle) for time, middle in zip(times, self.middles, strict=True)]
        self.fluxes = [flux - flux.mean() for flux in fluxes]
        points = np.array([len(time) for time in times])
        self.starts = np.cumsum(points) - points
        self.typical_points = float(points @ points / points.sum())
        self.resolution_uhz = 1e6 / max(float(np.ptp(time)) for time in times)

    def _angles(self, p: Array, visit: int) -> tuple[Array, Array]:
        """The amplitudes, and each point's angle in each sine."""
        count = (len(p) - len(self.fluxes)) // (2 + len(self.fluxes))
        angles = np.outer(self.radians[visit], p[:count]) + p[(2 + visit) * count : (3 + visit) * count]
        angles -= 2 * np.pi * np.round(angles / (2 * np.pi))
        return p[count : 2 * count], angles.astype(np.float32)

    def model(self, p: Array) -> Array:
        waves = (self._angles(p, visit) for visit in range(len(self.fluxes)))
        return np.concatenate([np.sin(angles) @ amplitudes for amplitudes, angles in waves])

    def _start(self, frequencies: Array) -> Array:
        count, visits = len(frequencies), len(self.fluxes)
        p = np.r_[frequencies, np.zeros(count + (count + 1) * visits)]
        amplitudes, phases = [], []
        for visit, flux in enumerate(self.fluxes):
            angles = self._angles(p, visit)[1]
            design = np.c_[np.sin(angles), np.cos(angles)].astype(float)
            sine, cosine = np.linalg.solve(design.T @ design + 1e-3 * np.eye(2 * count), design.T @ flux).reshape(2, -1)
            amplitudes.append(np.hypot(sine, cosine))
            phases.append(np.arctan2(cosine, sine))
        longest = int(np.argmax([len(flux) for flux in self.fluxes]))
        return np.concatenate([frequencies, amplitudes[longest], *phases, np.zeros(visits)])

    def _normal_equations(self, p: Array, count: int) -> tuple[Array, Array, float]:
        """JᵀJ, Jᵀr and rᵀr, summed over visits, each of which touches only its own phases and offset."""
        matrix, gradient, squares = np.zeros((len(p), len(p))), np.zeros(len(p)), 0.0
        for visit, flux in enumerate(self.fluxes):
            amplitudes, angles = self._angles(p, visit)
            sines, slopes, offset = np.sin(angles), np.cos(angles) * amplitudes, len(p) - len(self.fluxes) + visit
            jacobian = np.c_[slopes * self.radians[visit][:, None], sines, slopes, np.ones(len(flux))]
            own = np.r_[: 2 * count, (2 + visit) * count : (3 + visit) * count, offset]
            residual = flux - sines @ amplitudes - p[offset]
            weighted = jacobian.T * self.weights[visit]
            matrix[np.ix_(own, own)] += weighted @ jacobian
            gradient[own] += weighted @ residual
            squares += float(self.weights[visit] @ residual**2)
        return matrix, gradient, squares

    def fit(self, frequencies: Array) -> tuple[Array, Array]:
        """Levenberg–Marquardt. The parameters, and their covariance for unit noise."""
        count, p, damping = len(frequencies), self._start(frequencies), 1e-4
        matrix, gradient, squares = self._normal_equations(p, count)
        points = sum(map(len, self.fluxes))
        for _ in range(25):
            step = np.linalg.solve(matrix + np.diag(damping * matrix.diagonal() + 1e-12), gradient)
            if step @ gradient < 1e-3 * squares / points:  # a small part of the errors
                break
            step[:count] = np.clip(step[:count], -self.resolution_uhz / 2, self.resolution_uhz / 2)
            trial = self._normal_equations(p + step, count)
            if trial[2] < squares:
                p, (matrix, gradient, squares), damping = p + step, trial, damping / 10
            else:
                damping *= 10
        scale = np.outer(*[1 / np.sqrt(matrix.diagonal() + 1e-300)] * 2)
        return p, np.linalg.pinv(matrix * scale, hermitian=True) * scale
