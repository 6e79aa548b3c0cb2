"""Synthetic orbits in and near two-body resonances, from the averaged motion of the resonant argument.

The argument moves in a potential: that of the circular co-orbital problem for 1:1 (Murray & Dermott 1999, ch. 3), two
harmonics for 1:n, which give the leading and the trailing island, and a pendulum's otherwise. The mean longitude
follows from the argument, and a(t) from its rate by Kepler's third law.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vclass.core.errors import UsageError
from vclass.core.items import Array, Cell, Sample
from vclass.core.parameters import Parameters, Range, parameter
from vclass.resonance.analysis.stretches import regime_of
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.orbit import Orbit

STEPS_PER_PERIOD = 60
MAX_CYCLES = 2000
KNOTS = 40
"""The random force is constant over each of this many parts of the span."""
GRID = np.linspace(0, 2 * np.pi, 1441)


@dataclass(frozen=True)
class OrbitParameters(Parameters):
    task: str = parameter("resonance", "Task", choices=("resonance",))
    resonances: str = parameter("1J-1", "Resonances", help="Two-body, in shorthand and parted by spaces: 2N-3 1N-2")
    span_yr: float = parameter(20_000.0, "Span (yr)", 1, 1e10)
    output_step_yr: float = parameter(10.0, "Output step (yr)", 1e-3, 1e8)
    libration_period_yr: Range = parameter(
        (145.0, 160.0), "Libration period (yr)", 1e-2, 1e9, help="At small amplitude"
    )
    amplitude_deg: Range = parameter((3.0, 170.0), "Libration amplitude (°)", 1, 179, help="At the start; mostly small")
    resonant_share: float = parameter(0.7, "Share in resonance", 0, 1, help="The rest start beyond the separatrix")
    eccentricity: Range = parameter((0.02, 0.15), "Eccentricity", 0.001, 0.9)
    inclination_deg: Range = parameter((0.0, 30.0), "Inclination (°)", 0, 80)
    precession_period_yr: Range = parameter(
        (3300.0, 4200.0), "Precession period (yr)", 1, 1e11, help="Of the perihelion"
    )
    diffusion: Range = parameter((0.0, 0.6), "Chaotic diffusion", 0, 3, help="Over the span, in half-widths")

    def conflicts(self) -> dict[str, str]:
        try:
            arguments = [parse_argument(text) for text in self.resonances.split()]
        except UsageError:
            arguments = []
        if not arguments or not all(isinstance(entry, Argument) and _is_two_body(entry) for entry in arguments):
            return {"resonances": "needs two-body resonances with planets of the Solar System, such as 1J-1 or 2N-3"}
        if not 20 <= self.span_yr / self.output_step_yr <= 100_000:
            return {"output_step_yr": "must give from 20 to 100,000 samples in the span"}
        if self.span_yr / self.libration_period_yr[0] > MAX_CYCLES:
            return {"libration_period_yr": f"must give at most {MAX_CYCLES:,} librations in the span"}
        return {}

    @property
    def mean_bytes(self) -> float:
        return 45 * self.span_yr / self.output_step_yr


def _is_two_body(argument: Argument) -> bool:
    if len(argument.planets) != 1 or argument.planets[0] not in AXES_AU:
        return False
    return argument.own < 0 < argument.mean_motions.get(argument.planets[0], 0)


@dataclass(frozen=True)
class _Start:
    argument: Argument
    force: Array
    """On GRID, in radians per step squared."""
    angle: float
    velocity: float
    kicks: Array
    period_yr: float


def generate(parameters: OrbitParameters, seed: int, indices: Sequence[int]) -> list[Sample]:
    """Each orbit has a random stream of its own; they are only integrated side by side."""
    steps = max(round(STEPS_PER_PERIOD * parameters.span_yr / parameters.libration_period_yr[0]), 1000)
    rngs = [np.random.default_rng([seed, index]) for index in indices]
    starts = [_draw_start(parameters, steps, rng) for rng in rngs]
    paths = _integrate(starts, steps)
    return [_observe(parameters, *entry) for entry in zip(starts, paths.T, rngs, strict=True)]


def _potential(argument: Argument) -> Array:
    p, q = argument.mean_motions[argument.planets[0]], -argument.own
    if p == q:
        # Eccentricity and inclination keep the body from ever meeting the planet.
        potential: Array = (2 - 2 * np.cos(GRID) + 0.3**2) ** -0.5 - np.cos(GRID)
    elif p == 1:
        potential = np.cos(GRID) + 0.6 * np.cos(2 * GRID)
    else:
        potential = -np.cos(GRID) if p > q and argument.order % 2 else np.cos(GRID)
    return potential - float(potential.min())


def _draw_start(p: OrbitParameters, steps: int, rng: Generator) -> _Start:
    argument = parse_argument(str(rng.choice(p.resonances.split())))
    assert isinstance(argument, Argument)
    period_yr = rng.uniform(*p.libration_period_yr)
    potential = _potential(argument)
    centre = int(potential[: len(GRID) // 2 + 1].argmin())
    curvature = (potential[centre + 1] + potential[abs(centre - 1)]) / GRID[1] ** 2
    potential *= (2 * np.pi * p.span_yr / period_yr / steps) ** 2 / curvature
    amplitude_deg = p.amplitude_deg[0] + np.ptp(p.amplitude_deg) * rng.random() ** 2
    # The energy below which the angle can reach an arc of twice that amplitude, within one island or around both.
    energy = np.quantile(potential, amplitude_deg / 180)
    if 0 < centre < len(GRID) // 2 and energy < potential[len(GRID) // 2]:
        energy = min(np.quantile(potential, min(amplitude_deg / 90, 1)), 0.9 * potential[len(GRID) // 2])
    if rng.random() >= p.resonant_share:
        energy = potential.max() * rng.uniform(1.1, 3)
    diffusion = p.diffusion[0] + np.ptp(p.diffusion) * rng.random() ** 2
    return _Start(
        argument,
        force=-np.gradient(potential, GRID),
        angle=GRID[centre] * rng.choice([-1, 1]),
        velocity=np.sqrt(2 * energy) * rng.choice([-1, 1]),
        kicks=rng.standard_normal(KNOTS) * diffusion * np.sqrt(2 * potential.max() * KNOTS) / steps,
        period_yr=period_yr,
    )


def _integrate(starts: list[_Start], steps: int) -> Array:
    """The argument in radians, shaped (steps, orbits), by leapfrog."""
    forces, kicks = np.array([start.force for start in starts]), np.array([start.kicks for start in starts]).T
    angle, velocity = np.array([(start.angle, start.velocity) for start in starts]).T.copy()
    orbits, path = np.arange(len(starts)), np.empty((steps, len(starts)))
    for step in range(steps):
        place = angle % (2 * np.pi) / GRID[1]
        cell = np.minimum(place.astype(int), len(GRID) - 2)
        force = forces[orbits, cell] * (cell + 1 - place) + forces[orbits, cell + 1] * (place - cell)
        # A push along the motion changes the energy. It weakens near the centre, which the angle would else stop at.
        velocity += force + kicks[step * KNOTS // steps] * np.tanh(velocity * STEPS_PER_PERIOD / 3)
        angle += velocity
        path[step] = angle
    return path


def _observe(p: OrbitParameters, start: _Start, path: Array, rng: Generator) -> Sample:
    argument, planet = start.argument, start.argument.planets[0]
    dense_yr = np.linspace(0, p.span_yr, len(path))
    time_yr = np.arange(int(p.span_yr / p.output_step_yr) + 1) * p.output_step_yr
    sigma = np.interp(time_yr, dense_yr, path)
    sigma_rate = np.interp(time_yr, dense_yr, np.gradient(path, dense_yr))

    def turning(period_yr: float) -> Array:
        angle: Array = 2 * np.pi * (time_yr / period_yr + rng.random())
        return angle

    precession_yr = rng.uniform(*p.precession_period_yr)
    planet_year = AXES_AU[planet] ** 1.5
    planet_lambda, varpi = turning(planet_year), turning(precession_yr)
    k, q = argument.mean_motions[planet], -argument.own
    motion = (2 * np.pi * (k / planet_year + (q - k) / precession_yr) - sigma_rate) / q
    a_au = (2 * np.pi / np.abs(motion)) ** (2 / 3)
    e, inc_deg = rng.uniform(*p.eccentricity), rng.uniform(*p.inclination_deg)
    body = {
        "a": a_au + 0.03 * np.std(a_au) * rng.standard_normal(len(a_au)),
        "e": e * (1 + 0.1 * np.cos(varpi)),
        "inc": inc_deg * (1 + 0.03 * np.cos(turning(1.7 * precession_yr))),
        "lambda": np.degrees((k * planet_lambda + (q - k) * varpi - sigma) / q) % 360,
        "varpi": np.degrees(varpi) % 360,
        "Omega": np.degrees(turning(-1.7 * precession_yr)) % 360,
    }
    of_planet = {"a": np.full(len(time_yr), AXES_AU[planet]), "lambda": np.degrees(planet_lambda) % 360}
    orbit = Orbit.of(time_yr, body, {planet: of_planet})
    truth: dict[str, Cell] = {"true_argument": argument.name, "true_libration_period_yr": start.period_yr}
    return Sample(orbit, regime_of(np.degrees(path[::3]))[0], truth)
