"""Synthetic resonant angles, from the integrated motion in two overlapping resonances.

With time in units of the span, the angle obeys

    σ″ = −ω²·m(t)·[sin(σ − c) + s·sin(σ − c − φ(t))] / (1 + s) + f(t)

where s is the strength of the sister resonance, φ its drifting phase (ϖ − ϖ_Mars for M1:2), m a slow
modulation, and f a weak random force that stands for everything else. Short-period terms are added after.

A forced angle is instead the direction of a free vector that turns about a fixed one, as ϖ is near ν6. It librates
while the fixed vector is the longer, and otherwise circulates, lingering about that vector's direction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vclass.core.items import Array, Cell, Sample
from vclass.core.parameters import Counts, Parameters, Range, parameter
from vclass.resonance.analysis.libration import class_name
from vclass.resonance.analysis.stretches import regime_of
from vclass.resonance.angles import AngleSeries
from vclass.resonance.simulation.plotting import plot_in_any_style

STEPS = 4000
KNOTS = 40
"""The random force is constant over each of this many parts of the span."""


@dataclass(frozen=True)
class AngleParameters(Parameters):
    task: str = parameter("resonance", "Task", choices=("resonance", "secular"))
    span_yr: float = parameter(110_000.0, "Span (yr)", 1, 1e11)
    points: Counts = parameter((300, 4000), "Points", 50, 100_000, help="Few points alias a fast circulation")
    cycles: Range = parameter((1.5, 70.0), "Librations in the span", 0.3, 120, help="At small amplitude; log-uniform")
    speed: Range = parameter((0.0, 1.7), "Speed", 0, 8, help="At the centre, in units of the separatrix's: 1 escapes")
    centre_deg: Range = parameter((0.0, 360.0), "Centre (°)", -360, 360)
    opposite_share: float = parameter(0.0, "Share about centre + 180°", 0, 1)
    sister_strength: Range = parameter((0.0, 0.5), "Sister's strength", 0, 20, help="Relative to the main resonance")
    sister_turns: Range = parameter((-3.0, 3.0), "Sister's turns", -100, 100, help="Drift of its phase in the span")
    modulation: Range = parameter((0.0, 0.4), "Slow modulation", 0, 0.95, help="Relative change of the strength")
    diffusion: Range = parameter((0.0, 0.4), "Diffusion", 0, 3, help="Random change of speed over the span")
    short_period_deg: Range = parameter((0.0, 40.0), "Short-period terms (°)", 0, 170, help="Largest excursion")
    image_share: float = parameter(0.0, "Share as images", 0, 1, help="Plotted in varied styles; the rest are series")
    forced_share: float = parameter(0.0, "Share of forced angles", 0, 1, help="They bunch at the centre, as ν6 does")
    clutter_share: float = parameter(0.0, "Cluttered images", 0, 1, help="With guide lines, a legend or an early end")

    @property
    def mean_bytes(self) -> float:
        return (1 - self.image_share) * 6 * sum(self.points) + self.image_share * 8000


def generate(parameters: AngleParameters, seed: int, indices: Sequence[int]) -> list[Sample]:
    """Each orbit has a random stream of its own; they are only integrated side by side."""
    rngs = [np.random.default_rng([seed, index]) for index in indices]
    orbits = [_draw_orbit(parameters, rng) for rng in rngs]
    forces = np.array([rng.standard_normal(KNOTS) * rng.exponential(1, KNOTS) for rng in rngs]).T
    paths = _integrate({name: np.array([orbit[name] for orbit in orbits]) for name in orbits[0]}, forces)
    return [_observe(parameters, *entry) for entry in zip(orbits, paths.T, rngs, strict=True)]


def _draw_orbit(p: AngleParameters, rng: Generator) -> dict[str, float]:
    return {
        "cycles": float(np.exp(rng.uniform(*np.log(p.cycles)))),
        "speed": rng.uniform(*p.speed),
        "centre_deg": (rng.uniform(*p.centre_deg) + 180 * (rng.random() < p.opposite_share)) % 360,
        "sister_strength": _mostly_small(rng, p.sister_strength),
        "sister_turns": rng.uniform(*p.sister_turns),
        "modulation": rng.uniform(*p.modulation),
        "diffusion": _mostly_small(rng, p.diffusion),
        "short_period_deg": rng.uniform(*p.short_period_deg),
        "_sister_phase": rng.uniform(0, 2 * np.pi),
        "_modulation_phase": rng.uniform(0, 2 * np.pi),
        "_modulation_turns": rng.uniform(0.3, 3),
        "_direction": float(rng.choice([-1, 1])),
        "_start_phase": rng.uniform(-np.pi / 2, np.pi / 2),
    }


def _mostly_small(rng: Generator, limits: Range) -> float:
    return limits[0] + (limits[1] - limits[0]) * rng.random() ** 2


def _integrate(orbit: dict[str, Array], forces: Array) -> Array:
    """σ − c in radians, shaped (steps, orbits), by leapfrog."""
    omega = 2 * np.pi * orbit["cycles"] / STEPS
    time = np.linspace(0, 1, 401)[:, None]
    sister = orbit["sister_strength"] * np.exp(1j * (2 * np.pi * orbit["sister_turns"] * time + orbit["_sister_phase"]))
    modulation = 1 + orbit["modulation"] * np.sin(
        2 * np.pi * orbit["_modulation_turns"] * time + orbit["_modulation_phase"]
    )
    # The two resonances add up to one pendulum whose depth and centre change slowly.
    well = (1 + sister) * modulation / (1 + orbit["sister_strength"])
    depth, centre = omega**2 * np.abs(well), np.unwrap(np.angle(well), axis=0)
    kicks = forces * orbit["diffusion"] * 2 * omega * np.sqrt(KNOTS / 2) / STEPS
    top_speed = 2 * omega * orbit["speed"] * np.abs(well[0]) ** 0.25
    separatrix = 2 * np.sqrt(depth[0])
    half_sine = np.minimum(top_speed / separatrix, 1) * np.sin(orbit["_start_phase"])
    angle = centre[0] + 2 * np.arcsin(half_sine)
    velocity = orbit["_direction"] * np.sqrt(np.maximum(top_speed**2 - (separatrix * half_sine) ** 2, 0))
    path = np.empty((STEPS, len(omega)))
    for step in range(STEPS):
        slow = step * 400 // STEPS
        # A steady force would only shift a librator's centre; one along the motion changes its energy.
        velocity += kicks[step * KNOTS // STEPS] * np.sign(velocity) - depth[slow] * np.sin(angle - centre[slow])
        angle += velocity
        path[step] = angle
    return path


def _observe(p: AngleParameters, orbit: dict[str, float], path: Array, rng: Generator) -> Sample:
    # A share of 0 draws no number, so that recipes which lack it keep their items.
    vector = _forced_vector(orbit, rng) if p.forced_share and rng.random() < p.forced_share else None
    unwrapped = np.degrees(path if vector is None else np.unwrap(np.angle(vector))) + orbit["centre_deg"]
    regime = regime_of(unwrapped[::2])[0]
    label = class_name(regime, float(unwrapped.max() + unwrapped.min()) / 2, p.task)

    time = np.linspace(0, 1, round(np.exp(rng.uniform(*np.log(p.points)))))
    angle = np.interp(time, np.linspace(0, 1, STEPS), unwrapped)
    if vector is not None:
        second = rng.uniform(0.03, 0.4) * np.exp(2j * np.pi * (rng.uniform(100, 400) * time + rng.random()))
        angle += np.degrees(np.angle(1 + second / np.interp(time, np.linspace(0, 1, STEPS), vector)))
    angle += _short_period_terms(time, orbit["short_period_deg"], rng)
    series = AngleSeries(time * p.span_yr, (angle % 360).astype(np.float32))
    truth: dict[str, Cell] = {f"true_{name}": value for name, value in orbit.items() if not name.startswith("_")}
    is_image = rng.random() < p.image_share
    return Sample(plot_in_any_style(series, p.clutter_share, rng) if is_image else series, label, truth)


def _forced_vector(orbit: dict[str, float], rng: Generator) -> Array:
    """At each step, in units of the free vector."""
    walks = np.cumsum(rng.standard_normal((2, STEPS)), axis=1) / np.sqrt(STEPS) * (0.1 + orbit["diffusion"])
    forced = np.exp(rng.normal(-0.2, 0.5) + walks[0] - walks[0].mean())
    turns = orbit["_direction"] * orbit["cycles"] * np.cumsum(np.exp(0.5 * walks[1])) / STEPS
    return np.asarray(forced + np.exp(2j * np.pi * (turns + rng.random())))


def _short_period_terms(time: Array, largest_deg: float, rng: Generator) -> Array:
    """Forced terms add to the eccentricity and inclination vectors, and so swing their directions."""
    swing = np.zeros(len(time))
    split = rng.uniform(0.5, 1)
    for share in (split, 1 - split):
        sizes = rng.dirichlet(np.ones(3)) * np.tan(np.radians(min(share * largest_deg, 120)) / 2) * 1.5
        turns = np.exp(rng.uniform(np.log(60), np.log(900), 3)) * rng.choice([-1, 1], 3)
        forced = sizes @ np.exp(2j * np.pi * (np.outer(turns, time) + rng.random((3, 1))))
        swing += np.degrees(np.angle(1 + forced))
    return swing
