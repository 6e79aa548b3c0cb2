"""The numbers by which catalogues describe a folded curve."""

import numpy as np

from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.data.sampling import near_a_day
from vclass.photometry.periods.analysis import Analysis
from vclass.photometry.periods.harmonics import normal_equations
from vclass.photometry.periods.period import NARROW_ECLIPSE
from vclass.photometry.periods.shape import CURVE_POINTS, PHASES, Shape
from vclass.photometry.periods.transform import highest_peaks

MIN_SIGMAS = 2.0
"""A harmonic or an eclipse that stands lower above its error gets no number."""
RADIAL_RATIOS = (0.6, 0.85)
"""Between the periods of two radial modes."""


def fourier_shape(fit: Shape) -> tuple[float | None, float | None]:
    """R21, and φ31 in degrees, of the magnitudes as a series of cosines (Simon & Lee 1981, ApJ 248, 291)."""
    normal, sums = normal_equations(fit.series, fit.frequency_per_d, max(min((fit.parameters - 1) // 2, 12), 3))
    covariance = np.linalg.inv(normal + 1e-3 * np.diag(np.arange(len(sums)) ** 2 + 1e-3))
    solution = covariance @ sums
    terms = solution[1:7:2] - 1j * solution[2:7:2]
    errors = np.sqrt(covariance.diagonal()[1:7].reshape(3, 2).mean(axis=1) * fit.residual_variance)
    is_clear = np.abs(terms) > MIN_SIGMAS * errors
    phi31 = float(np.degrees(np.angle(terms[2]) - 3 * np.angle(terms[0])) % 360)
    return float(abs(terms[1] / terms[0])) if is_clear[0] else None, phi31 if is_clear[0] and is_clear[2] else None


def eclipse_depths(fit: Shape) -> tuple[float, ...]:
    """The deeper first. They count from the light between the eclipses, or for a contact binary from its maximum."""
    curve = np.roll(fit.curve, -round(fit.faintest_phase * CURVE_POINTS))
    width = float(np.mean(curve > curve[0] - 0.5 * fit.amplitude))
    level = float(np.median(curve) if width < 2 * NARROW_ECLIPSE else curve[0] - fit.amplitude)
    apart = np.where(np.abs(PHASES - 0.5) < 0.5 - np.clip(2 * width, 0.1, 0.3), curve, -np.inf)
    second = int(apart.argmax())
    near = np.abs((fit.phase - fit.faintest_phase - PHASES[second] + 0.5) % 1 - 0.5) < max(width / 2, 0.01)
    error = np.sqrt(fit.residual_variance / max(fit.series.weight[near].sum(), 1e-9))
    is_dip = np.isfinite(apart[[second - 1, second + 1]]).all() and curve[second] - level > 2 * MIN_SIGMAS * error
    return (curve[0] - level, curve[second] - level) if is_dip else (curve[0] - level,)


def second_mode_d(found: Analysis, fit: Shape, radial: bool) -> float | None:
    """The strongest period in the residuals that is no harmonic, no slow change and no daily alias of those.

    Of aliases that are nearly as high, one in the ratio of two radial modes is taken. In a `radial` pulsator, peaks
    beside the harmonics are its modulation.
    """
    if found.second_fap > DETECTION_FAP or abs(fit.frequency_per_d / found.fit.frequency_per_d - 1) > 0.01:
        return None
    positions, power = highest_peaks(found.residual_power, 8)
    frequency, series = positions[power > 0.7 * power[0]] * found.search.transform.step_per_d, found.series
    beside = np.abs(frequency[:, None] - fit.frequency_per_d * np.arange(7))
    reach = 0.06 * fit.frequency_per_d if radial else 1.5 / series.span_d
    is_explained = (beside < reach).any(axis=1) | (frequency * series.span_d < 3)
    if not series.is_continuous:
        is_explained |= near_a_day(np.sort(beside)[:, :2], series.span_d).any(axis=1)
    ratio = np.minimum(frequency / fit.frequency_per_d, fit.frequency_per_d / frequency)
    overtones = frequency[(ratio > RADIAL_RATIOS[0]) & (ratio < RADIAL_RATIOS[1]) & ~is_explained]
    if is_explained[0] or (radial and not len(overtones)):
        return None
    return float(1 / (overtones[0] if len(overtones) else frequency[0]))
