"""The search over 1,000 asteroids of 1,500 samples, beside the libration analysis of the `resonances` package.

Needs `resonances` 0.5, which brings REBOUND for the run: Jupiter, Saturn, and bodies drawn evenly from 2.1 to 4.0 au.
The package gets the same candidates and samples for every fifth body, in turns with vclass, and both are timed in
processor time. Finding the candidates and forming their angles counts for vclass only.
"""

import tempfile
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import rebound
import resonances
from resonances.simulation.config import SimulationConfig

import vclass
from vclass.resonance.analysis.search.ranking import best_candidate, candidate_arguments

BODIES = 1000
SAMPLES = 1500
SPAN_YR = 30_000
EVERY = 5


def integrate(path):
    rng = np.random.default_rng(0)
    simulation = rebound.Simulation()
    simulation.units = ("yr", "AU", "Msun")
    simulation.add(m=1)
    simulation.add(m=9.548e-4, a=5.2043, e=0.0488, inc=0.0228, Omega=1.754, pomega=0.272, l=0.600)
    simulation.add(m=2.859e-4, a=9.582, e=0.0557, inc=0.0434, Omega=1.983, pomega=1.565, l=0.873)
    simulation.N_active = simulation.N
    for _ in range(BODIES):
        angles = dict(zip(("Omega", "omega", "M"), rng.uniform(0, 2 * np.pi, 3), strict=True))
        shape = {"a": rng.uniform(2.1, 4.0), "e": rng.uniform(0.02, 0.2), "inc": rng.uniform(0, 0.3)}
        simulation.add(primary=simulation.particles[0], **shape, **angles)
    simulation.move_to_com()
    simulation.integrator, simulation.dt = "whfast", 0.2
    simulation.ri_whfast.safe_mode = 0
    for time_yr in np.linspace(0, SPAN_YR, SAMPLES):
        simulation.integrate(time_yr, exact_finish_time=0)
        simulation.save_to_file(str(path))


def peer_seconds(orbit, arguments):
    config = SimulationConfig(tmax=2 * np.pi * SPAN_YR)
    config.Nout = len(orbit.time_yr)
    body = resonances.Body()
    body.axis, body.ecc = orbit.elements["a"].astype(float), orbit.elements["e"].astype(float)
    body.mmrs = [SimpleNamespace(to_s=lambda name=argument.name: name) for argument in arguments]
    angles = {argument.name: np.radians(argument.angle_deg(orbit.longitude_deg)) for argument in arguments}
    body.angle = lambda resonance: angles[resonance.to_s()]
    start = time.process_time()
    statuses = resonances.libration.body(SimpleNamespace(config=config, times=2 * np.pi * orbit.time_yr), body)
    seconds = time.process_time() - start
    assert len(statuses) == len(arguments)
    return seconds


def main():
    with tempfile.TemporaryDirectory() as folder:
        integrate(Path(folder, "run.bin"))
        orbits = [item.data for item in vclass.read(Path(folder, "run.bin"))]
    own, peer, regimes = [], {}, Counter()
    for n, orbit in enumerate(orbits):
        start = time.process_time()
        regimes[best_candidate(orbit).libration.regime or "no class"] += 1
        own.append(time.process_time() - start)
        if n % EVERY == 0 and len(orbit.time_yr) == SAMPLES:
            peer[n] = peer_seconds(orbit, [argument for _, argument, _ in candidate_arguments(orbit)])
    candidates = np.mean([len(candidate_arguments(orbit)) for orbit in orbits])
    same = sum(own[n] for n in peer)
    print(f"{len(orbits):,} bodies with {candidates:.0f} candidates each on average: {dict(regimes)}")
    print(f"vclass: {sum(own):.1f} s for all")
    print(f"{len(peer)} of them: resonances {sum(peer.values()):.1f} s, vclass {same:.2f} s")
    print(f"ratio: {sum(peer.values()) / same:.0f}")


if __name__ == "__main__":
    main()
