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


def is_far_from_resonances(orbit):
    """In each tenth of the run: by 3 % of a from those of first order, 0.3 % up to order 7, 0.04 % up to order 12,
    and 0.1 % from three-body ones up to order 2."""
    motion = np.array([part.mean() for part in np.array_split(orbit.elements["a"], 10)]) ** -1.5
    motions, limits = [axis**-1.5 for axis in orbit.axes_au.values()], {}
    for planet, p, q in product(motions, range(1, 31), range(1, 31)):
        if (order := abs(p - q)) <= 12 and np.gcd(p, q) == 1:
            limits[p / q * planet] = 0.0004 if order > 7 or p > 15 else 0.03 if order == 1 else 0.003
    for first, second, own in product(range(-8, 9), range(-8, 9), range(1, 9)):
        if first and second and abs(first + second - own) <= 2:
            limits.setdefault((first * motions[0] + second * motions[1]) / own, 0.001)
    return all(np.abs(nominal / motion - 1).min() > 1.5 * limit for nominal, limit in limits.items())


def false_stretches(title, orbits):
    far = [orbit for orbit in orbits if is_far_from_resonances(orbit)]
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
    false_stretches("Main belt", integrate(INNER_GIANTS, rng.uniform(2.15, 3.15, 500), 0.2, 5e4, 2500, rng))
    false_stretches("Kuiper belt", integrate(OUTER_GIANTS, rng.uniform(41, 47, 250), 0.13, 4e6, 2500, rng))
    axes_au = np.r_[near_gaps(100, rng), rng.uniform(2.15, 3.15, 100)]
    calibration(integrate(INNER_GIANTS, axes_au, 0.25, 6e4, 6000, rng))


if __name__ == "__main__":
    main(*sys.argv[1:])
