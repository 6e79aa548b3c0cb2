"""When surveys look at a star, and how well they measure it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vclass.core.items import DAY_S, Array
from vclass.photometry.periodic.simulation.processes import log_uniform, outbursts, random_walk
from vclass.photometry.periodic.star import Star, curve_from_magnitudes

CADENCES = ("ground", "scanning", "space", "space-fast", "nights")
BAND_AMPLITUDES = {"u": 1.25, "g": 1.2, "V": 1.0, "r": 0.85, "i": 0.68, "z": 0.6}
"""Of a pulsator, relative to V."""


@dataclass(frozen=True, eq=False)
class Survey:
    cadence: str
    time_d: Array
    """Ascending from zero."""
    band: Array
    noise_mag: float
    exposure_d: float = 0.0

    @property
    def span_d(self) -> float:
        return float(self.time_d[-1])

    @property
    def in_space(self) -> bool:
        return self.cadence.startswith("space")


def draw_survey(cadence: str, points: tuple[int, int], rng: Generator) -> Survey:
    """`points` limits the sparse cadences."""
    count = round(log_uniform(rng, *points))
    if cadence == "ground":
        survey = _ground(count, rng)
    elif cadence == "scanning":
        survey = _scanning(count, rng)
    elif cadence == "nights":
        survey = _visits(rng) if rng.random() < 0.2 else _nights(rng)
    else:
        survey = _space(cadence, rng)
    order = np.argsort(survey.time_d)
    return replace(survey, time_d=survey.time_d[order] - survey.time_d.min(), band=survey.band[order])


def _ground(count: int, rng: Generator) -> Survey:
    names = rng.permutation(list(BAND_AMPLITUDES))[: rng.choice([1, 1, 1, 2, 2, 3, 5, 6])]
    names = names[: max(count // 12, 1)]
    together = len(names) > 1 and count > 20 * len(names) and rng.random() < 0.4
    per_night = len(names) if together else int(rng.choice([1, 1, 1, 2, 3, 4])) if count > 70 else 1
    visits = max(count // per_night, 20)
    days = np.arange(int(log_uniform(rng, 250, 4000)))
    season = (days / 365.25 + rng.random()) % 1
    chance = (season < rng.uniform(0.3, 0.85)) * (1.05 + np.sin(2 * np.pi * days / 29.53) * rng.random())
    chance = chance * rng.gamma(2, 1, 12)[days // 365] + 1e-6
    nights = rng.choice(days, visits, p=chance / chance.sum())
    # Through a season the star is observed ever earlier in the night, but not quite by the sidereal clock.
    starts = nights - 0.55 * season[nights] + rng.normal(0, rng.uniform(0.015, 0.08), visits)
    step = 0.0008 if together else log_uniform(rng, 0.001, 0.03)
    time_d = (starts[:, None] + step * np.arange(per_night)).ravel()
    band = np.tile(names, visits) if together else np.repeat(rng.choice(names, visits), per_night)
    if count > 100 and rng.random() < 0.1:  # a night of continuous exposures
        run = starts[0] + np.arange(1, rng.integers(30, 250)) * 0.0006
        time_d, band = np.r_[time_d, run + 1], np.r_[band, np.full(len(run), band[0])]
    return Survey("ground", time_d, band, log_uniform(rng, 0.004, 0.15))


def _scanning(count: int, rng: Generator) -> Survey:
    """As Hipparcos and Gaia: two fields of view, a few turns of the satellite in a row, and then weeks of nothing."""
    turn, lag = (0.25, 0.074) if rng.random() < 0.6 else (0.0889, 0.0143)
    span_d, times = rng.uniform(700, 3600), list[float]()
    while len(times) < count:
        transits = np.arange(min(rng.geometric(0.35), 12)) + rng.integers(2)
        times += list(rng.uniform(0, span_d) + transits // 2 * turn + transits % 2 * lag)
    names = ["V", "g", "i"] if rng.random() < 0.25 and count < 150 else ["V"]
    time_d = (np.array(times[:count])[:, None] + 0.0003 * np.arange(len(names))).ravel()
    return Survey("scanning", time_d, np.tile(names, count), log_uniform(rng, 0.002, 0.04))


def _space(cadence: str, rng: Generator) -> Survey:
    if cadence == "space-fast":
        step_s, span_d = rng.choice([58.85, 120, 120, 200]), rng.uniform(6, 27)
    else:
        step_s, span_d = [(1765.5, rng.uniform(30, 140)), (1800, rng.uniform(22, 55)), (600, 27)][
            rng.choice([0, 0, 1, 2])
        ]
    time_d = np.arange(0, span_d, step_s / DAY_S)
    orbit = rng.choice([13.7, 31.0])
    kept = ((time_d / orbit + rng.random()) % 1 > rng.uniform(0.02, 0.12)) & (rng.random(len(time_d)) > 0.02)
    time_d = time_d[kept]
    if span_d < 30 and cadence == "space" and rng.random() < 0.25:
        time_d = np.r_[time_d, time_d + step_s / DAY_S * rng.integers(20_000, 40_000)]
    noise = log_uniform(rng, 2e-5, 5e-3) if cadence == "space" else log_uniform(rng, 2e-4, 5e-2)
    return Survey(cadence, time_d, np.full(len(time_d), "r"), noise, step_s / DAY_S)


def _visits(rng: Generator) -> Survey:
    """As GALEX: some minutes at a time, days or years apart."""
    step_d = rng.choice([5, 10, 30]) / DAY_S
    starts = np.cumsum([log_uniform(rng, 0.07, 400) for _ in range(min(rng.geometric(0.35), 10))])
    time_d = np.concatenate(
        [start + np.arange(0, max(rng.uniform(0.001, 0.02), 40 * step_d), step_d) for start in starts]
    )
    return Survey("nights", time_d, np.full(len(time_d), "u"), log_uniform(rng, 0.01, 0.2), step_d)


def _nights(rng: Generator) -> Survey:
    step_d = log_uniform(rng, 15, 240) / DAY_S
    nights = np.cumsum(rng.geometric(rng.choice([0.9, 0.4, 0.1]), min(rng.geometric(0.25), 12)))
    runs = [
        night + rng.normal(0, 0.04) + np.arange(0, max(rng.uniform(0.04, 0.3), 40 * step_d), step_d) for night in nights
    ]
    time_d = np.concatenate(runs)
    time_d = time_d + rng.uniform(0, 0.05 * step_d, len(time_d))
    names = ["V", "g", "r"] if rng.random() < 0.2 and len(time_d) > 200 else ["V"]
    return Survey("nights", time_d, np.resize(names, len(time_d)), log_uniform(rng, 0.002, 0.04), step_d)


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
