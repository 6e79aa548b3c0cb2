"""When instruments take their exposures, and the noise and false peaks that they add."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vclass.core.items import DAY_S, Array
from vclass.core.parameters import Range
from vclass.photometry.analysis.artefacts import (
    GALEX_DITHER_UHZ,
    K2_THRUSTER_UHZ,
    KEPLER_CADENCE_S,
    KEPLER_COMB_UHZ,
    KEPLER_SPURIOUS_UHZ,
)
from vclass.photometry.simulation.signals import log_uniform, sine

# For each instrument in space: its cadence, the length of a usual run, and the family whose artefacts it has.
IN_SPACE = {
    "tess": (120.0, 27.0, "tess"),
    "tess-20s": (20.0, 27.0, "tess"),
    "kepler": (KEPLER_CADENCE_S, 31.0, "kepler"),
    "k2": (KEPLER_CADENCE_S, 80.0, "kepler"),
}
INSTRUMENTS = (*IN_SPACE, "galex", "ground")


@dataclass(frozen=True)
class Sampling:
    time_s: Array
    cadence_s: float
    exposure_s: float
    family: str


def sampling(instrument: str, run_share: Range, rng: Generator, campaign: bool = False) -> Sampling:
    """`run_share` scales the usual length of a run in space. A `campaign` has its visits close together."""
    if instrument in IN_SPACE:
        cadence, run_days, family = IN_SPACE[instrument]
        time_s = np.arange(0, log_uniform(rng, *run_share) * run_days * DAY_S, cadence)
        # One gap for sending the data home, and scattered bad exposures.
        kept = np.abs(time_s / time_s[-1] - rng.uniform(0.4, 0.6)) > rng.uniform(0, 0.08 if family == "tess" else 0.03)
        kept &= rng.random(len(time_s)) > 0.02
        if instrument == "k2":
            kept &= time_s % (1e6 / K2_THRUSTER_UHZ) > rng.uniform(0, 900)
        return Sampling(time_s[kept] - time_s[kept][0], cadence, cadence, family)
    if instrument == "galex":
        cadence = exposure = float(rng.choice([5, 10, 10, 10, 20, 30]))
        more = rng.geometric(0.3) - 1
        lengths = np.where(rng.random(1 + more) < 0.6, rng.uniform(90, 130, 1 + more), rng.uniform(600, 1750, 1 + more))
        lengths[0] = rng.uniform(600, 1750) if cadence > 10 or rng.random() < 0.85 else lengths[0]
    else:
        cadence = log_uniform(rng, 10, 120)
        exposure = cadence * rng.uniform(0.6, 1)
        lengths = rng.uniform(max(2500, 50 * cadence), 25000, rng.geometric(0.7))
    offsets = np.cumsum(rng.integers(1, 300, len(lengths))) * DAY_S
    if campaign and instrument == "galex":  # an orbit takes 98.6 minutes
        offsets = np.cumsum(rng.geometric(0.4, len(lengths))) * 5916.0
    elif campaign:
        lengths = lengths[0] * rng.uniform(0.5, 1.2, rng.integers(2, 9))
        offsets = (np.cumsum(rng.geometric(0.6, len(lengths))) + rng.uniform(0, 0.1, len(lengths))) * DAY_S
    time_s = np.concatenate([start + np.arange(0, n, cadence) for start, n in zip(offsets, lengths, strict=True)])
    time_s += rng.uniform(0, 0.05 * cadence, len(time_s))
    return Sampling(time_s - time_s[0], cadence, exposure, "galex" if instrument == "galex" else "")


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
    hit = rng.random(points) < log_uniform(rng, 1e-4, 2e-2)
    flux[hit] = rng.normal(3, 8, hit.sum())
    return flux


def false_peaks(instrument: str, time_s: Array, rng: Generator) -> Array:
    """In units of the spectrum's noise."""
    flux = np.zeros(len(time_s))
    if instrument in ("kepler", "k2"):
        strength = log_uniform(rng, 1, 40)
        teeth = [*KEPLER_COMB_UHZ * np.arange(1, 15), *KEPLER_SPURIOUS_UHZ]
        teeth += [K2_THRUSTER_UHZ * n for n in range(1, 5) if instrument == "k2"]
        for frequency in teeth:
            if (amplitude := strength * rng.random() ** 3) > 1:
                flux += amplitude * sine(time_s, frequency + rng.normal(0, 0.3), rng)
    if instrument == "galex":
        dither, strength = rng.uniform(*GALEX_DITHER_UHZ), log_uniform(rng, 0.5, 12)
        flux += strength * (sine(time_s, dither, rng) + rng.random() * sine(time_s, 2 * dither, rng))
    return flux
