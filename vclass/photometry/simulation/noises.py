"""The noise, drifts and false peaks that instruments and surveys add."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vclass.core.items import Array
from vclass.photometry.data.sampling import SKY_PER_D
from vclass.photometry.data.star import Star, curve_from_magnitudes
from vclass.photometry.simulation.cadences import BAND_AMPLITUDES, Sampling, Survey
from vclass.photometry.simulation.signals import log_between, log_uniform, outbursts, random_walk, sine
from vclass.photometry.spectrum.artefacts import (
    GALEX_DITHER_UHZ,
    K2_THRUSTER_UHZ,
    KEPLER_COMB_UHZ,
    KEPLER_SPURIOUS_UHZ,
)


@dataclass(frozen=True)
class RedNoise:
    """Power that rises as a power law below the frequency at which it equals the white noise."""

    knee_uhz: float
    slope: float

    def amplitude(self, frequency_uhz: Array | float) -> Array:
        """Relative to the white noise."""
        return np.asarray((self.knee_uhz / (frequency_uhz + 10.0)) ** (self.slope / 2))

    def draw(self, observed: Sampling, rng: Generator) -> Array:
        points = len(observed.time_s)
        size = 2 ** int(np.ceil(np.log2(1.2 * points)))
        frequency_uhz = np.fft.rfftfreq(size, observed.cadence_s * 1e-6) + 0.5e6 / (size * observed.cadence_s)
        white = np.fft.rfft(rng.standard_normal(size, np.float32))
        return np.fft.irfft(white * self.amplitude(frequency_uhz))[:points]


def outliers(points: int, rng: Generator) -> Array:
    """Cosmic rays and worse, in units of the white noise."""
    flux = np.zeros(points)
    hit = rng.random(points) < log_between(rng, 1e-4, 2e-2)
    flux[hit] = rng.normal(3, 8, hit.sum())
    return flux


def false_peaks(instrument: str, time_s: Array, rng: Generator) -> Array:
    """In units of the spectrum's noise."""
    flux = np.zeros(len(time_s))
    if instrument in ("kepler", "k2"):
        strength = log_between(rng, 1, 40)
        teeth = [*KEPLER_COMB_UHZ * np.arange(1, 15), *KEPLER_SPURIOUS_UHZ]
        teeth += [K2_THRUSTER_UHZ * n for n in range(1, 5) if instrument == "k2"]
        for frequency in teeth:
            if (amplitude := strength * rng.random() ** 3) > 1:
                flux += amplitude * sine(time_s, frequency + rng.normal(0, 0.3), rng)
    if instrument == "galex":
        dither, strength = rng.uniform(*GALEX_DITHER_UHZ), log_between(rng, 0.5, 12)
        flux += strength * (sine(time_s, dither, rng) + rng.random() * sine(time_s, 2 * dither, rng))
    return flux


def spacecraft_signal(time_d: Array, rng: Generator) -> Array:
    """Momentum dumps, steps between orbits or a slipping aperture, as flux in units of the white noise."""
    kind = rng.random()
    if kind < 0.5:  # the pointing is lost at once, and settles
        period = rng.uniform(1.8, 7)
        cycles = time_d / period + rng.random()
        depths = log_uniform(rng, 1, 12) * (1 + rng.uniform(0, 0.5) * rng.standard_normal(int(cycles[-1]) + 1))
        return np.asarray(-depths[cycles.astype(int)] * np.exp(-(cycles % 1) * period / log_uniform(rng, 0.01, 0.15)))
    if kind < 0.8:
        stretch = np.r_[0, np.cumsum(np.diff(time_d) > 0.35)]
        return np.asarray(log_uniform(rng, 0.02, 1.5) * rng.standard_normal(stretch[-1] + 1)[stretch])
    flux = np.zeros(len(time_d))  # the star drifts out until a thruster fires
    for end in rng.choice(time_d, rng.integers(1, 12)):
        ahead = (time_d - end) / log_uniform(rng, 0.03, 0.25)
        flux -= log_uniform(rng, 1, 7) * np.where(ahead <= 0, np.maximum(1 + ahead, 0) ** 2, 0)
    return flux


def sky_signal(time_d: Array, noise_mag: float, rng: Generator) -> Array:
    """What moonlight, extinction or the seasons leave in the magnitudes of a survey from the ground."""
    cause = str(rng.choice(["Moon", "seasons", "airmass"]))
    angle = 2 * np.pi * time_d * SKY_PER_D[cause][0]
    if cause == "airmass":  # most points are taken near the meridian
        angle -= np.angle(np.exp(1j * angle).sum()) + rng.normal(0, 0.1)
        shape = 1 / np.maximum(np.cos(angle), rng.uniform(0.3, 0.5))
    else:
        angle += rng.uniform(0, 2 * np.pi)
        shape = (0.5 + 0.5 * np.cos(angle)) ** log_uniform(rng, 0.7, 3)
    size = min(noise_mag * log_uniform(rng, 0.3, 3), 0.07)
    return np.asarray(rng.choice([-1, 1]) * size * (shape - shape.mean()) / (shape.std() or 1))


def observe(survey: Survey, mag: Array, colour: float, rng: Generator) -> Star:
    """`mag` is the change in V. `colour` runs from 0, for a grey change, to 1 for a pulsator's."""
    curves = []
    drift = _systematics(survey, rng) + _glitches(survey, rng)
    error_scale = error_bar_scale(rng) * (log_uniform(rng, 0.4, 1) if survey.in_space else 1)
    has_errors = rng.random() < 0.9
    for number, name in enumerate(np.unique(survey.band)):
        members = survey.band == name
        change = mag[members] * BAND_AMPLITUDES[name] ** colour
        error = survey.noise_mag * (log_uniform(rng, 0.7, 2.5) if number else 1)
        error = error * 10 ** (rng.uniform(0, 0.25) * np.clip(change - np.median(change), -2, 2))
        error = error * np.exp(rng.normal(0, 0.01 if survey.in_space else rng.uniform(0.03, 0.4), len(change)))
        measured = 15 + rng.normal(0, 0.3) + change + drift[members] + noise(error, rng)
        if len(measured) > 2:
            stated = error * error_scale if has_errors else None
            curves.append(curve_from_magnitudes(survey.time_d[members], measured, stated, str(name)))
    if rng.random() < 0.03:
        curves = [replace(curve, median_mag=None, difference_unit="µJy") for curve in curves]
    return Star.of(curves)


def with_errors_of_faint_star(star: Star, rng: Generator) -> Star:
    """Near a survey's limit an error bar follows the measured magnitude, not the true one, and is often too wide."""
    slope, scale, curves = rng.uniform(0.15, 0.45), log_uniform(rng, 0.8, 2.2), []
    for curve in star.curves:
        if curve.error_ppt is not None:
            flux = 1 + curve.flux_ppt / 1000
            error = curve.error_ppt / flux
            error = error * (np.median(error) / error) ** rng.uniform(0.3, 1) * np.clip(flux, 0.3, 3) ** (-2.5 * slope)
            curve = replace(curve, error_ppt=(scale * error * flux).astype(np.float32))
        curves.append(curve)
    return Star.of(curves)


def error_bar_scale(rng: Generator) -> float:
    """Stated over true error."""
    return log_uniform(rng, 0.48, 2.0)


def noise(error: Array, rng: Generator) -> Array:
    """Gaussian, with a few outliers in most stars."""
    draws = rng.standard_normal(len(error))
    if rng.random() < 0.65:
        hits = rng.integers(len(error), size=1 + rng.poisson(rng.uniform(0, 3 + min(len(error) / 60, 15))))
        faint = rng.random(len(hits)) < rng.choice([0.1, 0.5, 0.5, 0.9])
        draws[hits] = np.where(faint, 1, -1) * rng.uniform(2.5, log_uniform(rng, 5, 30), len(hits))
    return np.asarray(draws * error)


def _systematics(survey: Survey, rng: Generator) -> Array:
    """Drifts and nightly offsets below the noise of one point."""
    if rng.random() < 0.4:
        return np.zeros(len(survey.time_d))
    if survey.in_space:
        return (
            random_walk(survey.time_d, log_uniform(rng, 0.2, 10), rng) * survey.noise_mag * log_uniform(rng, 0.03, 0.6)
        )
    timescale = log_uniform(rng, 0.02, 0.5) if survey.cadence == "nights" or rng.random() < 0.6 else 300
    return (
        random_walk(survey.time_d, timescale, rng) * survey.noise_mag * rng.uniform(0, 0.6 if timescale < 1 else 0.35)
    )


def _glitches(survey: Survey, rng: Generator) -> Array:
    """Bad pointing and scattered light in space: some hours at a time, at a few times the noise."""
    if not survey.in_space or rng.random() < 0.6:
        return np.zeros(len(survey.time_d))
    count, length = rng.integers(1, 12), log_uniform(rng, 0.03, 0.5)
    heights = survey.noise_mag * log_uniform(rng, 0.3, 3) * rng.normal(rng.uniform(-1, 1), 0.7, count)
    return outbursts(survey.time_d, rng.uniform(0, survey.span_d, count), heights, length * rng.uniform(0.1, 1), length)
