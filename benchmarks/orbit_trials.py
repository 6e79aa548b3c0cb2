"""False stretches, and the calibration of the model `resonance`, on REBOUND runs. Needs `rebound`.

python benchmarks/orbit_trials.py [SEED]
"""

import sys
from itertools import product

import numpy as np
from rebound_runs import INNER_GIANTS, OUTER_GIANTS, integrate, near_gaps

from vclass.learning.library import bundled_model
from vclass.learning.metrics import calibration_error
from vclass.resonance.analysis.finding import examine, history
from vclass.resonance.orbit import Orbit


def is_far_from_resonances(orbit, planet):
    """By 3 % of a from those of first order, 0.3 % up to order 7, and 0.1 % from three-body ones up to order 2."""
    motion, motions = orbit.elements["a"].mean() ** -1.5, [axis**-1.5 for axis in orbit.axes_au.values()]
    limits = {
        p / q * orbit.axes_au[planet] ** -1.5: 0.03 if abs(p - q) == 1 else 0.003
        for p, q in product(range(1, 16), repeat=2)
        if abs(p - q) <= 7 and np.gcd(p, q) == 1
    }
    for first, second, own in product(range(-8, 9), range(-8, 9), range(1, 9)):
        if first and second and abs(first + second - own) <= 2:
            limits.setdefault((first * motions[0] + second * motions[1]) / own, 0.001)
    return all(abs(nominal / motion - 1) > 1.5 * limit for nominal, limit in limits.items())


def false_stretches(title, orbits, planet):
    far = [orbit for orbit in orbits if is_far_from_resonances(orbit, planet)]
    found = [{finding.series.argument for finding, _ in stretches} for orbit in far if (stretches := history(orbit))]
    print(f"{title}: of {len(far)} bodies far from resonances, {len(found)} get a stretch: {found}", flush=True)


def calibration(orbits):
    """The truth is the class at full sampling."""
    model, pairs = bundled_model("resonance"), []
    for every in (4, 12, 36):
        own = []
        for orbit in (orbit for orbit in orbits if len(orbit.time_yr) > 1000 and examine(orbit).libration.regime):
            rows = orbit.body_rows[:, ::every], orbit.planet_names, orbit.planet_rows[:, :, ::every]
            (answer,) = model.predict([Orbit(orbit.time_yr[::every], *rows)])
            if answer.predicted:
                own.append((max(answer.probabilities.values()), answer.predicted == examine(orbit).libration.regime))
        print(f"one sample in {every}: {len(own)} get a class; stated and right:", np.mean(own, axis=0).round(3))
        pairs += own
    stated, right = np.array(pairs).T
    print(f"mean gap {calibration_error(stated, right.astype(bool)):.3f}; over 0.9: {right[stated > 0.9].mean():.3f}")


def main(seed=0):
    rng = np.random.default_rng(int(seed))
    false_stretches("Main belt", integrate(INNER_GIANTS, rng.uniform(2.15, 3.15, 500), 0.2, 5e4, 2500, rng), "Jupiter")
    false_stretches("Kuiper belt", integrate(OUTER_GIANTS, rng.uniform(41, 47, 150), 0.13, 4e6, 2500, rng), "Neptune")
    axes_au = np.r_[near_gaps(100, rng), rng.uniform(2.15, 3.15, 100)]
    calibration(integrate(INNER_GIANTS, axes_au, 0.25, 6e4, 6000, rng))


if __name__ == "__main__":
    main(*sys.argv[1:])
