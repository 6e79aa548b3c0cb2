"""The search for each body's whole history, beside the libration analysis of the `resonances` package.

Needs `resonances` 0.5, which brings REBOUND for the runs: Jupiter, Saturn, and bodies drawn from 2.1 to 4.0 au, or
close to the strong resonances. The package gets the same candidates and samples for every tenth body, in turns with
vclass, and both are timed in processor time. Finding the candidates and forming their angles counts for vclass only.
"""

import time
from collections import Counter
from types import SimpleNamespace

import numpy as np
import resonances
from rebound_runs import INNER_GIANTS, integrate, near_gaps
from resonances.simulation.config import SimulationConfig

from vclass.resonance.analysis.finding import examine, history
from vclass.resonance.analysis.search.ranking import candidate_arguments

SAMPLES = 1500
SPAN_YR = 30_000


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


def compare(orbits, every):
    own, peer, regimes = [], {}, Counter()
    for n, orbit in enumerate(orbits):
        start = time.process_time()
        history(orbit)
        regimes[examine(orbit).libration.regime or "no class"] += 1
        own.append(time.process_time() - start)
        if n % every == 0 and len(orbit.time_yr) == SAMPLES:
            peer[n] = peer_seconds(orbit, [argument for _, argument, _ in candidate_arguments(orbit)])
    candidates = np.mean([len(candidate_arguments(orbit)) for orbit in orbits])
    same = sum(own[n] for n in peer)
    print(f"{len(orbits):,} bodies with {candidates:.0f} candidates each on average: {dict(regimes)}")
    print(f"vclass: {sum(own):.1f} s for all")
    print(f"{len(peer)} of them: resonances {sum(peer.values()):.1f} s, vclass {same:.2f} s")
    print(f"ratio: {sum(peer.values()) / same:.0f}")


def main():
    rng = np.random.default_rng(0)
    for axes_au, every in ((rng.uniform(2.1, 4.0, 1000), 10), (near_gaps(300, rng), 1)):
        compare(integrate(INNER_GIANTS, axes_au, 0.2, SPAN_YR, SAMPLES, rng), every)


if __name__ == "__main__":
    main()
