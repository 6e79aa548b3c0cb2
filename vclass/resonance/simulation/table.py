"""The table of angle generators, and their presets."""

from typing import Any

from vclass.resonance.simulation import dynamics, orbits
from vclass.sciences.model_parts import Generator

GENERATORS = (
    Generator("angles", "Resonant angles", dynamics.AngleParameters, dynamics.generate, 256, "resonance"),
    Generator("orbits", "Resonant orbits", orbits.OrbitParameters, orbits.generate, 128, "resonance"),
)
_SECULAR = {"span_yr": 1.5e7, "points": (1500, 4000), "sister_strength": (0, 0.3), "sister_turns": (-6, 6)}
_Z = {**_SECULAR, "cycles": (1.3, 6), "speed": (0, 2), "modulation": (0, 0.15), "diffusion": (0, 0.3)}
PRESETS: dict[str, dict[str, Any]] = {
    "m12": {
        "generator": "angles",
        "n": 5000,
        "parameters": {
            "points": (950, 1200),
            "cycles": (14, 75),
            "speed": (0, 2.1),
            "centre_deg": (0, 0),
            "sister_strength": (0.15, 3),
            "sister_turns": (0.7, 2.6),
            "modulation": (0, 0.5),
            "diffusion": (0, 0.25),
            "short_period_deg": (0, 6),
        },
    },
    "nu6": {
        "generator": "angles",
        "n": 5000,
        "parameters": {
            **_SECULAR,
            "task": "secular",
            "cycles": (4, 45),
            "speed": (0, 1.6),
            "centre_deg": (180, 180),
            "opposite_share": 0.45,
            "diffusion": (0, 0.9),
            "short_period_deg": (5, 80),
        },
    },
    "z1": {"generator": "angles", "n": 5000, "parameters": {**_Z, "short_period_deg": (15, 140)}},
    "z2": {"generator": "angles", "n": 5000, "parameters": {**_Z, "cycles": (1.3, 10), "short_period_deg": (30, 160)}},
    "angles": {"generator": "angles", "n": 5000},
    "trojans": {"generator": "orbits", "n": 1000},
    "tno": {
        "generator": "orbits",
        "n": 1000,
        "parameters": {
            "resonances": "2N-3 1N-2 3N-5 4N-7 2N-5 3N-4 1N-3",
            "span_yr": 2e6,
            "output_step_yr": 1000.0,
            "libration_period_yr": (15_000, 28_000),
            "eccentricity": (0.08, 0.35),
            "precession_period_yr": (1e6, 4e6),
        },
    },
}
