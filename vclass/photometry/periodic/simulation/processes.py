"""Random functions of time."""

import numpy as np
from numpy.random import Generator

from vclass.core.items import Array

MAX_KNOTS = 20_000


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(np.log(low) + rng.random() * np.log(high / low)))


def random_walk(time_d: Array, timescale_d: float, rng: Generator) -> Array:
    """A damped random walk of unit variance."""
    from scipy.signal import lfilter

    knots = int(np.clip(30 * time_d[-1] / timescale_d, 500, MAX_KNOTS))
    grid, step = np.linspace(0, time_d[-1], knots, retstep=True)
    memory = np.exp(-step / timescale_d)
    kicks = rng.standard_normal(knots) * np.r_[1, np.full(knots - 1, np.sqrt(1 - memory**2))]
    return np.asarray(np.interp(time_d, grid, lfilter([1], [1, -memory], kicks)))


def wander(time_d: Array, timescale_d: float, rng: Generator) -> Array:
    """Smooth, with about unit variance."""
    from scipy.interpolate import CubicSpline

    step = max(timescale_d, time_d[-1] / 2000)
    knots = (np.arange(int(time_d[-1] / step) + 5) - 1 - rng.random()) * step
    return np.asarray(CubicSpline(knots, rng.standard_normal(len(knots)))(time_d))


def oscillator(time_d: Array, period_d: float, coherence_d: float, rng: Generator) -> Array:
    """A sine whose amplitude and phase wander; of about unit variance."""
    angle = 2 * np.pi * time_d / period_d
    return np.asarray(
        wander(time_d, coherence_d, rng) * np.cos(angle) + wander(time_d, coherence_d, rng) * np.sin(angle)
    )


def sines(time_d: Array, frequency_per_d: Array, amplitude: Array, exposure_d: float, rng: Generator) -> Array:
    cycles = np.outer(frequency_per_d, time_d) + rng.random((len(amplitude), 1))
    angle = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
    return np.asarray((amplitude * np.sinc(frequency_per_d * exposure_d)) @ np.sin(angle))


def outbursts(time_d: Array, starts_d: Array, heights: Array, rise_d: float, decay_d: float) -> Array:
    """Each rises steeply and decays exponentially."""
    total = np.zeros(len(time_d))
    for start, height in zip(starts_d, heights, strict=True):
        part = slice(*np.searchsorted(time_d, [start - 8 * rise_d, start + 10 * decay_d]))
        since = time_d[part] - start
        total[part] += height * np.exp(np.where(since < 0, since / rise_d, -since / decay_d))
    return total


def magnitudes(flux: Array) -> Array:
    return np.asarray(-2.5 * np.log10(np.maximum(flux, 1e-3)))
