"""The period of a libration, and whether the semi-major axis shares it."""

from dataclasses import dataclass, replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import OVERSAMPLING, is_even, middle_of, observed_time, transform

SLOW_OSCILLATION_YR = 1e5
"""Libration in a secular resonance of the Solar System takes longer than this."""
BAND = 1.5
"""A chaotic libration wanders in frequency. Its power is summed within this factor of the peak."""
MIN_COHERENCE = 0.6
MIN_AXIS_SNR = 3.0
PEAKS_TRIED = 6
MIRRORED_ABOVE = 0.8
"""Of the Nyquist frequency."""
MIN_BAND_SHARE = 0.85
MIN_PART_POINTS, MIN_PART_CYCLES = 40, 2.0
"""With so many, a part of a stretch is tested in place of the whole."""


@dataclass(frozen=True)
class Oscillation:
    period_yr: float
    cycles: float
    amplitude_deg: float
    """Of this oscillation alone, without forced terms."""
    axis_swing_au: float | None = None
    """The amplitude with which a(t) follows, a quarter of a cycle apart. None where it is not seen to."""
    excess: float = 1.0
    """That amplitude over the one which the period implies about the Sun. An alias of a shorter period has too much."""
    axis_share: float = 0.0
    """Its part in all the scatter of a(t)."""


@dataclass(frozen=True, eq=False)
class Axis:
    """What a mean-motion argument is checked against."""

    a_au: Array
    own: int
    """The coefficient of the body's mean longitude."""
    max_swing_au: float = np.inf
    """A wider swing of a(t) is forced by another term, since this resonance could not hold it."""


def free_oscillation(time_yr: Array, angle_deg: Array, is_secular: bool = False) -> Oscillation:
    """The libration in an unwrapped angle alone.

    In a mean-motion resonance the centre follows the slower, and often wider, secular cycle of the eccentricity, so the
    libration is the fastest strong peak. In a secular resonance it is the strongest.
    """
    cycles, (amplitudes,) = transform(time_yr, angle_deg[None])
    return _strongest(time_yr, cycles, np.abs(amplitudes), is_secular)


def _peaks(heights: Array, lowest: float) -> Array:
    """An end counts as one."""
    rises = np.concatenate([[True], heights[1:] > heights[:-1], [False]])
    return np.flatnonzero(rises[:-1] & ~rises[1:] & (heights >= lowest))


def _strongest(time_yr: Array, cycles: Array, heights: Array, is_secular: bool) -> Oscillation:
    span_yr = float(time_yr[-1] - time_yr[0])
    best = int(heights.argmax())
    if not is_secular and span_yr / cycles[best] < SLOW_OSCILLATION_YR:
        strong = _peaks(heights, max(0.15 * heights[best], 6 * middle_of(heights)))
        # Harmonics of a lopsided oscillation are strong only up to the third.
        # Where the step changes, the longer step repeats each peak beyond its own Nyquist frequency.
        faster = strong[cycles[strong] > 3.5 * cycles[best]]
        if len(faster) and not is_even(time_yr):
            weights = np.diff(observed_time(time_yr))
            step_yr = np.quantile(np.diff(time_yr), 0.5, method="inverted_cdf", weights=weights)
            faster = faster[cycles[faster] <= 0.5 * span_yr / step_yr]
        if len(faster):
            best = int(faster[heights[faster].argmax()])
    return Oscillation(span_yr / cycles[best], cycles[best], _band_amplitude(cycles, heights, best))


def shared_oscillation(time_yr: Array, angle_deg: Array, of_body: Axis) -> Oscillation:
    """The oscillation that an unwrapped angle and a(t) have in quadrature, as those of a pendulum are.

    Aliasing moves the oscillation of both to one frequency, so coarse sampling keeps them together.
    """
    found = _in_quadrature(time_yr, angle_deg, of_body)
    if found.axis_swing_au or is_even(time_yr) or len(time_yr) < 2 * MIN_PART_POINTS:
        return found
    # Where the step changes, each has aliases of its own, which hide the quadrature. The densest half has fewer.
    half = len(time_yr) // 2
    start = int((time_yr[half:] - time_yr[:-half]).argmin())
    rows = slice(start, start + half)
    part = shared_oscillation(time_yr[rows], angle_deg[rows], replace(of_body, a_au=of_body.a_au[rows]))
    if not part.axis_swing_au or part.cycles < MIN_PART_CYCLES:
        return found
    return replace(part, cycles=float(np.ptp(time_yr)) / part.period_yr)


def _in_quadrature(time_yr: Array, angle_deg: Array, of_body: Axis) -> Oscillation:
    middle_au = middle_of(of_body.a_au)
    reach_au = 6 * middle_of(np.abs(of_body.a_au - middle_au)) or np.inf  # a stretch may end in an encounter
    a_au, own = np.clip(of_body.a_au, middle_au - reach_au, middle_au + reach_au), of_body.own
    cycles, (angle, axis) = transform(time_yr, np.array([angle_deg, a_au], float))
    quadrature = (angle * axis.conj()).imag
    heights, axis_heights = np.abs(angle), np.abs(axis)
    noise_au = middle_of(axis_heights)
    # By Kepler's third law, a libration of a given frequency and amplitude needs a certain swing of a(t). Secular
    # cycles have less, and short-period terms more. This only ranks the peaks, so the star need not be the Sun.
    rate_deg_per_au = 1.5 * abs(own) * 360 * middle_au**-2.5 * float(np.ptp(time_yr))
    peaks = _peaks(heights, max(0.05 * heights.max(), 1e-9))
    peaks = peaks[axis_heights[peaks] <= of_body.max_swing_au]
    excess = rate_deg_per_au * np.abs(quadrature[peaks]) / heights[peaks] ** 2 / (2 * np.pi * cycles[peaks]) + 1e-30
    scores = heights[peaks] * cycles[peaks] ** 0.5 * np.minimum(excess**2, excess**-0.7)
    for n in np.argsort(-scores)[:PEAKS_TRIED].tolist():
        peak = int(peaks[n])
        band = _band(cycles, peak)
        shared = abs(quadrature[band].sum()) / np.linalg.norm(heights[band])
        in_band_au = np.linalg.norm(axis[band])
        # Here a libration overlaps its own mirror image, whose quadrature has the other sign. Only the band is shared.
        if cycles[peak] > MIRRORED_ABOVE * cycles[-1] and in_band_au > MIN_BAND_SHARE * np.linalg.norm(axis):
            shared = in_band_au
        swing_au, stands_out = float(shared) * OVERSAMPLING**-0.5, axis_heights[peak] > MIN_AXIS_SNR * noise_au
        if shared > MIN_COHERENCE * in_band_au and stands_out and swing_au <= of_body.max_swing_au:
            period_yr = float(np.ptp(time_yr)) / cycles[peak]
            amplitude_deg, share = (
                _band_amplitude(cycles, heights, peak),
                swing_au / np.sqrt(2 * a_au.var(dtype=float) + 1e-30),
            )
            return Oscillation(period_yr, cycles[peak], amplitude_deg, swing_au, excess[n], share)
    return _strongest(time_yr, cycles, heights, is_secular=False)


def _band(cycles: Array, peak: int) -> slice:
    return slice(*np.searchsorted(cycles, [cycles[peak] / BAND, cycles[peak] * BAND]).tolist())


def _band_amplitude(cycles: Array, heights: Array, peak: int) -> float:
    return float(np.linalg.norm(heights[_band(cycles, peak)])) * OVERSAMPLING**-0.5
