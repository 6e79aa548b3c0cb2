"""N-body runs for the benchmarks of orbits, read back as users' runs are."""

import tempfile
from pathlib import Path

import numpy as np
import rebound

import vclass

ELEMENTS = ("m", "a", "e", "inc", "Omega", "pomega", "l")
INNER_GIANTS = [
    (9.548e-4, 5.2043, 0.0488, 0.0228, 1.754, 0.272, 0.6),
    (2.859e-4, 9.582, 0.0557, 0.0434, 1.983, 1.565, 0.873),
]
OUTER_GIANTS = [
    (4.366e-5, 19.229, 0.0444, 0.0135, 1.291, 2.977, 5.47),
    (5.151e-5, 30.104, 0.0112, 0.0309, 2.3, 0.655, 5.33),
]
GAPS_AU = (2.502, 2.706, 2.825, 2.958, 3.03, 3.075, 3.174, 3.279, 3.97)
"""The 3:1, 8:3, 5:2, 7:3, 9:4, 11:5, 5J-2S-2, 2:1 and 3:2."""


def near_gaps(count, rng):
    return rng.choice(GAPS_AU, count) * rng.uniform(0.998, 1.002, count)


def integrate(planets, axes_au, max_e, span_yr, samples, rng):
    """The orbits of massless bodies with these semi-major axes."""
    simulation = rebound.Simulation()
    simulation.units = ("yr", "AU", "Msun")
    simulation.add(m=1)
    for planet in planets:
        simulation.add(**dict(zip(ELEMENTS, planet, strict=True)))
    simulation.N_active = simulation.N
    for a_au in axes_au:
        angles = dict(zip(("Omega", "omega", "M"), rng.uniform(0, 2 * np.pi, 3), strict=True))
        shape = {"a": a_au, "e": rng.uniform(0.02, max_e), "inc": rng.uniform(0, 0.3)}
        simulation.add(primary=simulation.particles[0], **shape, **angles)
    simulation.move_to_com()
    simulation.integrator, simulation.dt = "whfast", min(*axes_au, planets[0][1]) ** 1.5 / 16
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.bin")
        for time_yr in np.linspace(0, span_yr, samples):
            simulation.integrate(time_yr, exact_finish_time=0)
            simulation.save_to_file(str(path))
        return [item.data for item in vclass.read(path)]
