"""Removing short-period terms from an angle. The filter works on exp(iσ), never on the wrapped angle."""

from itertools import pairwise

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import middle_of, smooth, transform
from vclass.resonance.analysis.stretches import wrapped_steps

MIN_VECTOR = 0.4
MAX_FILTER = 1 / 100
"""As a share of the span."""
FORCED_PERIOD_YR = 54_000.0
"""That of g6 − g5, with which Saturn's perihelion, and every argument that holds it, swings about its mean."""
FORCED_FILTER_YR = 30_000.0
"""A Gaussian this wide leaves a four-hundredth of that swing."""


def low_pass(angle_deg: Array, clock: Array, width: float) -> tuple[Array, Array]:
    """The unwrapped direction and the length of exp(iσ) after a Gaussian filter, `width` wide on `clock`."""
    vector = smooth(np.exp(1j * np.radians(angle_deg)), clock, width)
    return np.degrees(np.unwrap(np.angle(vector))), np.abs(vector)


def automatic_width(
    angle_deg: Array, unwrapped_deg: Array, clock: Array, span_yr: float, forced: bool, min_period_yr: float
) -> float:
    """As a share of the span; 0 for no filter. With `forced`, the angle has the terms of `FORCED_PERIOD_YR`.

    The filter spares a libration of `min_period_yr`, unless that is 0 for unknown.
    """
    if forced and span_yr > 20 * FORCED_PERIOD_YR and _is_slow_but_for_forced_terms(angle_deg, clock, span_yr):
        return 2 * FORCED_FILTER_YR / span_yr
    widest = min(MAX_FILTER, min_period_yr / 6 / span_yr or MAX_FILTER)
    width = _width(angle_deg, clock, min(max(forced * FORCED_FILTER_YR / span_yr, widest), 0.1))
    if width:
        filtered = low_pass(angle_deg, clock, width)[0]
        return 0.0 if _misleads(unwrapped_deg, filtered, about(angle_deg, filtered)) else width
    if not forced or (width := FORCED_FILTER_YR / span_yr) > 0.1:
        return 0.0
    # Where e gets small, the forced terms take a librator round now and then, and a circulator at most of their cycles.
    filtered, lengths = low_pass(angle_deg, clock, width)
    hidden_turns = np.ptp(about(angle_deg, filtered) - unwrapped_deg) / 360
    is_sound = hidden_turns < 0.03 * span_yr / FORCED_PERIOD_YR + 0.5 and np.percentile(lengths, 2) > MIN_VECTOR / 2
    return width if is_sound else 0.0


def about(angle_deg: Array, filtered_deg: Array) -> Array:
    """The angle, unwrapped to within half a turn of the filtered one."""
    return np.asarray(filtered_deg + (angle_deg - filtered_deg + 180) % 360 - 180)


def _width(angle_deg: Array, clock: Array, widest: float) -> float:
    """The widest filter that removes short-period terms without averaging over a circulation.

    Averaging over a whole turn leaves a short vector at the densest angle, which would fake libration.
    """
    # An angle that is followed step by step gains nothing from a narrow filter, which would only shrink its swings.
    followed = np.percentile(np.abs(wrapped_steps(angle_deg)), 99) < 90
    narrowest = max(min(widest, MAX_FILTER) / 5 if followed else 0, 0.66 / len(angle_deg))
    widths = [width for n in range(40) if (width := widest / 1.5**n) >= narrowest]
    vector = np.exp(1j * np.radians(angle_deg))
    lengths = (np.percentile(np.abs(smooth(vector, clock, width)), 2) for width in widths)
    for width, (length, narrower) in zip(widths, pairwise(lengths), strict=False):
        # A length that still falls with the width means that the filter eats into the main motion.
        if length >= max(MIN_VECTOR, 0.85 * narrower):
            return width
    return 0.0


def _misleads(raw_deg: Array, filtered_deg: Array, about_filtered_deg: Array) -> bool:
    """Whether it hides a turn that the samples follow closely, or adds one to an angle that stays within a turn."""
    if np.ptp(raw_deg) < 360 <= np.ptp(filtered_deg):
        return True
    hidden = about_filtered_deg - raw_deg
    return bool(abs(hidden[-1] - hidden[0]) > 180 and np.abs(np.diff(raw_deg)).max() < 75)


def has_forced_terms(time_yr: Array, angle_deg: Array) -> bool:
    """Whether the rate of an angle has a line at the forced period, which shows it to be a secular argument."""
    span_yr = float(np.ptp(time_yr))
    if span_yr < 3 * FORCED_PERIOD_YR or middle_of(np.diff(time_yr)) > FORCED_PERIOD_YR / 3 or len(time_yr) < 30:
        return False
    cycles, (amplitudes,) = transform(time_yr[1:], np.sin(np.radians(np.diff(angle_deg)))[None])
    heights, expected = np.abs(amplitudes), span_yr / FORCED_PERIOD_YR
    line = heights[np.abs(cycles - expected) < 0.03 * expected + 0.3].max(initial=0)
    return bool(line > max(0.25 * heights.max(), 6 * middle_of(heights)))


def _is_slow_but_for_forced_terms(angle_deg: Array, clock: Array, span_yr: float) -> bool:
    """Whether the strongest band of exp(iσ) lies at a multiple of the forced frequency, and a vector is left at 0.

    In z2 the forced terms can carry a librator all round the circle, and leave it as short a vector as a circulator's.
    """
    width = 2 * FORCED_FILTER_YR / span_yr
    cells = np.rint(clock * (len(clock) - 1)).astype(int)
    vector = np.exp(1j * np.radians(angle_deg))
    even = np.bincount(cells, vector.real) + 1j * np.bincount(cells, vector.imag)
    power, cycles = np.abs(np.fft.fft(even)) ** 2, np.fft.fftfreq(len(even), 1 / len(even))
    passed = np.fft.irfft(np.fft.rfft(power) * np.fft.rfft(np.exp(-((2 * np.pi * width * cycles) ** 2))), len(power))
    multiple = cycles[passed.argmax()] * FORCED_PERIOD_YR / span_yr
    is_forced = (
        0 < abs(round(multiple)) <= 2 and abs(multiple - round(multiple)) < 0.04 + FORCED_PERIOD_YR / span_yr / 2
    )
    return bool(is_forced and np.percentile(low_pass(angle_deg, clock, width)[1], 2) > MIN_VECTOR / 2)
