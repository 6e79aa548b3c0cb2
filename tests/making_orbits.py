"""Orbits whose arguments do what a test says."""

import numpy as np
from making import write_columns

from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.orbit import Orbit

YEARS = np.arange(1500) * 13.0
GIANTS = {name: AXES_AU[name] for name in ("Jupiter", "Saturn")}


def orbit_with(planets, own, sigma_deg, axes_au=GIANTS, years=YEARS, planet_share=0, noise=0.0):
    """A body whose argument is `sigma_deg`, with the a(t) that Kepler's third law gives it."""
    others = {
        name: {
            "a": years * 0 + a_au,
            "lambda": 360 * years * a_au**-1.5 + 40 * n,
            "varpi": 9 * n - 300 * years / years[-1],
        }
        for n, (name, a_au) in enumerate(axes_au.items())
    }
    varpi, rest = 900 * years / years[-1], -own - sum(planets.values())
    slow = (rest - planet_share) * varpi + planet_share * others[next(iter(planets))]["varpi"]
    longitude = (sigma_deg - slow - sum(k * others[name]["lambda"] for name, k in planets.items())) / own
    a_au = (np.gradient(longitude, years) / 360) ** (-2 / 3) + noise * np.random.default_rng(0).standard_normal(
        len(years)
    )
    body = {"a": a_au, "e": years * 0 + 0.2, "inc": years * 0 + 5, "lambda": longitude, "varpi": varpi, "Omega": -varpi}
    return Orbit.of(years, body, others)


def swing(centre_deg, amplitude_deg, period_yr=400, years=YEARS):
    return centre_deg + amplitude_deg * np.sin(2 * np.pi * years / period_yr)


def write_run(path, **orbits):
    """A long table, with the planets of the first orbit."""
    first = next(iter(orbits.values()))
    bodies = {**first.planets, **{name: orbit.elements for name, orbit in orbits.items()}}
    years = first.time_yr
    keys = ("a", "e", "inc", "lambda", "varpi", "Omega")
    columns = [np.concatenate([body.get(key, years * 0 + 0.01) for body in bodies.values()]) for key in keys]
    times, names = np.tile(years, len(bodies)), np.repeat(list(bodies), len(years))
    return write_columns(path, "t,name,a,e,inc_deg,lambda_deg,varpi_deg,Omega_deg", times, names, *columns)
