"""The resonant angles of a planetary system: each pair of neighbours, and the Laplace angle of each three."""

import re
from collections import Counter
from itertools import pairwise
from math import gcd

import numpy as np

from vclass.resonance.analysis.judgement import Finding
from vclass.resonance.analysis.libration import find_libration
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.orbit import Elements, Orbit

RATIOS = [(p + order, p) for order in (1, 2, 3) for p in range(1, 10) if gcd(p, order) == 1]
"""Of the outer planet's period to the inner one's."""


def system_findings(orbit: Orbit, name: str) -> list[tuple[str, Finding]]:
    """With their titles, from the star outward, and the pairs first. `name` is that of the orbit's own planet."""
    everyone = {**orbit.planets, name: orbit.elements}
    letters = {planet: re.sub(r"^.*[\d\W_](?=[a-z]$)", "", planet) for planet in everyone}  # "TOI-178 d" is "d"
    if len(set(letters.values())) == len(letters):
        everyone = {letters[planet]: own for planet, own in everyone.items()}
    planets = {planet: own for planet, own in everyone.items() if {"a", "lambda"} <= own.keys()}
    axes_au = {planet: float(np.median(own["a"])) for planet, own in planets.items()}
    names = sorted(planets, key=axes_au.__getitem__)
    ratios = [_nearest_ratio((axes_au[outer] / axes_au[inner]) ** 1.5) for inner, outer in pairwise(names)]
    pairs, found = [], []
    for (inner, outer), (q, p) in zip(pairwise(names), ratios, strict=True):
        pairs.append(terms := {("lambda", outer): q, ("lambda", inner): -p})
        arguments = [terms | {("varpi", own): p - q} for own in (inner, outer) if "varpi" in planets[own]]
        if findings := [_judged(orbit, planets, own) for own in arguments]:
            found.append((f"{inner}–{outer}  {q}:{p}", min(findings, key=_looseness)))
    for n, (first, second) in enumerate(pairwise(pairs)):
        # The middle planet's perihelion is in both arguments, and cancels in this difference.
        combined = Counter({term: -k * sum(first.values()) for term, k in second.items()})
        combined.update({term: k * sum(second.values()) for term, k in first.items()})
        divisor = -gcd(*combined.values())
        laplace = {("lambda", own): combined["lambda", own] // divisor for own in names[n : n + 3]}
        found.append((f"{'–'.join(names[n : n + 3])}  Laplace", _judged(orbit, planets, laplace)))
    return found


def _nearest_ratio(period_ratio: float) -> tuple[int, int]:
    """A resonance of lower order reaches further."""
    return min(RATIOS, key=lambda pair: abs(np.log(pair[0] / pair[1] / period_ratio)) * 4 ** (pair[0] - pair[1]))


def _judged(orbit: Orbit, planets: dict[str, Elements], terms: dict[tuple[str, str], int]) -> Finding:
    argument = Argument(terms)
    angle_deg = argument.angle_deg(lambda longitude, planet: planets[planet][longitude].astype(float))
    series = AngleSeries(orbit.time_yr, angle_deg, argument.name)
    return Finding(series, argument, find_libration(orbit.time_yr, angle_deg, is_secular=False, filter_yr=0))


def _looseness(finding: Finding) -> tuple[float, float]:
    return -finding.libration.fraction, finding.libration.amplitude_deg or 180
