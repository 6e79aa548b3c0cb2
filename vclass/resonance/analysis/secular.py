"""Free and forced motion of the perihelion and the node, and the proper elements.

The vectors e·exp(iϖ) and sin i·exp(iΩ) are each a free term plus terms that turn at the planets' frequencies. Those are
measured in the run itself, fitted and taken away, as for synthetic proper elements (Knežević & Milani 2000).
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vclass.core.items import Array, cached_per_item
from vclass.resonance.analysis.filtering import FORCED_FILTER_YR, FORCED_PERIOD_YR
from vclass.resonance.analysis.sampling import middle_of, observed_time, smooth, time_shares, transform
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.planets import MASSES
from vclass.resonance.orbit import Orbit

ARCSEC_PER_TURN = 1_296_000
MIN_SPAN_YR = 2.5 * FORCED_PERIOD_YR
MODE_PLANETS = ("Jupiter", "Saturn")
"""Their perihelia and nodes stand for the modes g5, g6 and s6."""
SATURN_LINES = 3
"""Its perihelion also shows g5 and 2g6 − g5. Of any other longitude, only the strongest line is taken."""
MIN_CYCLES_APART = 2.0
"""Two lines must drift apart by so many turns in the run to be told from each other."""
MAX_RESONANT_OFFSET = 0.2
"""A forced term that outweighs the free one, and lies within this share of its frequency, is a linear resonance."""
MAX_STEP_TURNS = 0.2
MIN_REGULARITY = 0.7
"""The share of the free vector that must turn at about one rate."""


@dataclass(frozen=True, eq=False)
class Modes:
    """The planets' lines in one longitude. Frequencies are in turns over the span."""

    cycles: Array
    waves: Array
    """exp(2πi × cycles × share of the span), shaped (lines, times)."""
    is_main: Array
    """Which are modes of the planets, and no combinations of those."""
    of_planet: dict[str, tuple[int, float]]
    """Each planet's strongest line, and its phase in degrees."""


@dataclass(frozen=True, eq=False)
class Motion:
    modes: Modes
    free: Array
    resonant: Array
    """The complex amplitude that was taken away of each mode, if the body precesses at nearly its rate; else 0."""
    proper: tuple[float, float]
    """The free amplitude, and its rate in arcseconds a year; NaN where there is none to be told."""


def free_angle_deg(orbit: Orbit, argument: Argument) -> Array | None:
    """A secular argument from the body's free longitudes and the planets' modes. None if those cannot be had."""
    if not argument.is_secular or not argument.planets or not set(argument.planets) <= set(MODE_PLANETS):
        return None
    motions = {longitude: free_motions(orbit).get(longitude) for longitude, _ in argument.terms}
    angle = np.zeros(len(orbit.time_yr))
    for (longitude, planet), factor in argument.terms.items():
        if (motion := motions[longitude]) is None or (planet and planet not in motion.modes.of_planet):
            return None
        modes = motion.modes
        if planet:
            line, phase_deg = modes.of_planet[planet]
            if abs(modes.cycles[line]) < 1:  # the run does not show the mode
                return None
            angle += factor * (np.angle(modes.waves[line], deg=True) + phase_deg)
            continue
        # In a linear resonance the body moves with the mode, whose term is then no forced one to take away.
        own = [modes.of_planet[name][0] for name in argument.planets if name in modes.of_planet and len(motions) == 1]
        angle += factor * np.angle(motion.free + motion.resonant[own] @ modes.waves[own], deg=True)
    return angle % 360


@cached_per_item
def proper_elements(orbit: Orbit) -> Array:
    """The proper e and sin i, then g and s in arcseconds a year; NaN for those that the run cannot give."""
    motions = free_motions(orbit)
    pairs = [motions[name].proper if name in motions else (np.nan, np.nan) for name in ("varpi", "Omega")]
    return np.array(pairs).T.ravel()


@cached_per_item
def free_motions(orbit: Orbit) -> dict[str, Motion]:
    """By longitude. Only a run of the Solar System that is long enough, and saved often enough, has any."""
    elements, time_yr = orbit.elements, orbit.time_yr.astype(float)
    if np.ptp(time_yr) < MIN_SPAN_YR or "a" not in elements or not orbit.planets.keys() & MASSES.keys():
        return {}
    fastest = max(_precession_per_yr(middle_of(elements["a"])), 1 / FORCED_PERIOD_YR)
    if fastest * middle_of(np.diff(time_yr)) > MAX_STEP_TURNS:
        return {}
    sizes = {"varpi": elements.get("e"), "Omega": np.sin(np.radians(elements["inc"])) if "inc" in elements else None}
    motions = {}
    for name, size in sizes.items():
        planets = tuple(
            (planet, own[name].tobytes())
            for planet, own in orbit.planets.items()
            if planet in MASSES and name in own and np.isfinite(own[name]).all()
        )
        if planets and size is not None and name in elements and np.isfinite(size + elements[name]).all():
            vector = size * np.exp(1j * np.radians(elements[name].astype(float)))
            motions[name] = _motion(time_yr, vector, _modes(name, time_yr.tobytes(), planets))
    return motions


def _precession_per_yr(a_au: float) -> float:
    """The turns a year that Jupiter causes in linear theory (Murray & Dermott 1999, ch. 7), to foresee an alias."""
    ratio = min(a_au / 5.2, 5.2 / a_au, 0.85)
    angles = np.linspace(0, np.pi, 65)[:-1] + np.pi / 128
    laplace = 2 * np.mean(np.cos(angles) / (1 - 2 * ratio * np.cos(angles) + ratio**2) ** 1.5)
    return float(a_au**-1.5 / 4 * MASSES["Jupiter"] * ratio * (ratio if a_au < 5.2 else 1) * laplace)


def _taper(time_yr: Array) -> Array:
    return np.asarray(2 * np.sin(np.pi * observed_time(time_yr)) ** 2)


def _strongest_line(time_yr: Array, vector: Array, sign: int = 0) -> float:
    """Its turns over the span, between the points of the transform; with a `sign`, only in that direction."""
    cycles, (x, y) = transform(time_yr, _taper(time_yr) * np.array([vector.real, vector.imag]))
    heights = np.abs([x + 1j * y, x - 1j * y]) * np.array([[sign >= 0], [sign <= 0]]) + 1e-30
    side, n = np.unravel_index(heights[:, 1:-1].argmax(), heights[:, 1:-1].shape)
    left, middle, right = np.log(heights[side, n : n + 3])
    shift = np.clip(0.5 * (left - right) / min(left - 2 * middle + right, -1e-12), -1, 1)
    return float((1 - 2 * side) * (cycles[n + 1] + shift * (cycles[1] - cycles[0])))


def _waves(time_yr: Array, cycles: Array | list[float]) -> Array:
    return np.asarray(np.exp(2j * np.pi * np.outer(cycles, (time_yr - time_yr[0]) / np.ptp(time_yr))))


def _fitted(time_yr: Array, waves: Array, vector: Array) -> Array:
    weighted = waves.conj() * (_taper(time_yr) * time_shares(observed_time(time_yr)))
    return np.asarray(np.linalg.solve(weighted @ waves.T + 1e-6 * np.eye(len(waves)), weighted @ vector))


@lru_cache(maxsize=4)
def _modes(longitude: str, times: bytes, planets: tuple[tuple[str, bytes], ...]) -> Modes:
    """It takes bytes, so that the bodies of one run share the result."""
    time_yr, sign = np.frombuffer(times), 1 if longitude == "varpi" else -1  # perihelia advance, and nodes regress
    fixed = [] if longitude == "varpi" else [0.0]  # the invariable plane
    strongest, weaker, phases_deg = {}, [], {}
    for name, stored in planets:
        vector = np.exp(1j * np.radians(np.frombuffer(stored, np.float32).astype(float)))
        lines, left = list(fixed), vector - vector.mean() * len(fixed)
        for n in range(SATURN_LINES if (name, longitude) == ("Saturn", "varpi") else 1):
            lines.append(_strongest_line(time_yr, left, 0 if n else sign))
            amplitudes = _fitted(time_yr, waves := _waves(time_yr, lines), vector)
            left = vector - amplitudes @ waves
        strongest[name], *others = lines[len(fixed) :]
        weaker += others
        phases_deg[name] = float(np.angle(amplitudes[len(fixed)], deg=True))
    cycles = list(fixed)
    for line in [*(strongest[name] for name in sorted(strongest, key=lambda name: name != "Saturn")), *weaker]:
        if all(abs(line - other) > 1 for other in cycles):
            cycles.append(line)
    nearest = {name: int(np.abs(np.array(cycles) - line).argmin()) for name, line in strongest.items()}
    # The phases are matched in the middle of the run, where the fit holds best.
    of_planet = {name: (n, phases_deg[name] + 180 * (strongest[name] - cycles[n])) for name, n in nearest.items()}
    is_main = [
        n in nearest.values() or 0 <= line < strongest.get("Saturn", 0) or line == 0 for n, line in enumerate(cycles)
    ]
    return Modes(np.array(cycles), _waves(time_yr, cycles), np.array(is_main), of_planet)


def _motion(time_yr: Array, vector: Array, modes: Modes) -> Motion:
    is_main, main = modes.is_main, modes.waves[modes.is_main]
    cycles = _strongest_line(time_yr, vector - _fitted(time_yr, main, vector) @ main)
    offsets = np.abs(modes.cycles - cycles)
    is_apart = offsets >= MIN_CYCLES_APART
    removed = np.zeros(len(offsets), complex)
    *removed[is_apart], free = _fitted(time_yr, np.vstack([modes.waves[is_apart], _waves(time_yr, [cycles])]), vector)
    is_near = offsets < MAX_RESONANT_OFFSET * np.abs(modes.cycles)
    holds = is_main & is_near & (np.abs(removed) > abs(free))
    if holds.any():
        cycles, removed[holds] = modes.cycles[holds][0], 0
    left = vector - removed @ modes.waves
    is_resolved = abs(cycles) >= MIN_CYCLES_APART and is_apart[is_main].all()
    return Motion(modes, left, removed * is_near, _proper(time_yr, left, cycles) if is_resolved else (np.nan, np.nan))


def _proper(time_yr: Array, free: Array, cycles: float) -> tuple[float, float]:
    """The mean length and rate, which a slow libration of the rate does not lower as it does the height of a line."""
    clock, span_yr = observed_time(time_yr), float(np.ptp(time_yr))
    shares, progress = time_shares(clock), (time_yr - time_yr[0]) / span_yr
    envelope = smooth(free * _waves(time_yr, [-cycles])[0], clock, FORCED_FILTER_YR / span_yr)
    size = float(shares @ np.abs(envelope))
    if not size > MIN_REGULARITY * (shares @ np.abs(free)):
        return np.nan, np.nan
    more = np.polyfit(progress, np.unwrap(np.angle(envelope)), 1, w=np.sqrt(shares))[0] / (2 * np.pi)
    return size, float((cycles + more) * ARCSEC_PER_TURN / span_yr)
