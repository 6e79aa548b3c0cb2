"""A resonant argument: a whole-number combination of longitudes, and its names."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vclass.core.items import Array
from vclass.resonance.arguments.planets import PLANETS, short_name

Terms = Mapping[tuple[str, str], int]
SYMBOLS = {"lambda": "λ", "varpi": "ϖ", "Omega": "Ω"}
_NU6 = {("varpi", ""): 1, ("varpi", "Saturn"): -1}
_NU16 = {("Omega", ""): 1, ("Omega", "Saturn"): -1}
PRESETS: dict[str, Terms] = {
    "m12": {("lambda", ""): 2, ("lambda", "Mars"): -1, ("varpi", "Mars"): -1},
    "nu5": {("varpi", ""): 1, ("varpi", "Jupiter"): -1},
    "nu6": _NU6,
    "nu16": _NU16,
    "z1": {**_NU6, **_NU16},
    "z2": {**{term: 2 * k for term, k in _NU6.items()}, **_NU16},
    "kozai": {("varpi", ""): 1, ("Omega", ""): -1},
}


@dataclass(frozen=True)
class Argument:
    terms: Terms
    """The coefficient of each (longitude, planet); the body's own planet is empty."""

    def angle_deg(self, longitude_deg: Callable[[str, str], Array]) -> Array:
        angle: Array = np.sum([k * longitude_deg(*term) for term, k in self.terms.items()], axis=0) % 360
        return angle

    @cached_property
    def mean_motions(self) -> dict[str, int]:
        """The coefficient of each planet's mean longitude."""
        return {planet: k for (longitude, planet), k in self.terms.items() if longitude == "lambda" and planet}

    @property
    def own(self) -> int:
        """The coefficient of the body's mean longitude."""
        return self.terms.get(("lambda", ""), 0)

    @property
    def is_mean_motion(self) -> bool:
        return bool(self.own and self.mean_motions)

    @property
    def is_main(self) -> bool:
        """Whether it is a mean-motion argument whose only other longitude is the body's perihelion."""
        return self.is_mean_motion and all(term[0] == "lambda" or term == ("varpi", "") for term in self.terms)

    @property
    def is_secular(self) -> bool:
        return all(longitude != "lambda" for longitude, _ in self.terms)

    @property
    def order(self) -> int:
        return abs(self.own + sum(self.mean_motions.values()))

    @property
    def planets(self) -> list[str]:
        return list(dict.fromkeys(planet for _, planet in self.terms if planet))

    def nominal_a_au(self, axes_au: Mapping[str, float]) -> float | None:
        """Where the mean motions cancel, by Kepler's third law. None if that is nowhere, or unknown."""
        if not self.is_mean_motion or not self.mean_motions.keys() <= axes_au.keys():
            return None
        motion = -sum(k * axes_au[planet] ** -1.5 for planet, k in self.mean_motions.items()) / self.own
        return float(motion ** (-2 / 3)) if motion > 0 else None

    @cached_property
    def name(self) -> str:
        """The shortest text that `parse_argument` reads back to these terms."""
        if preset := next((name for name, terms in PRESETS.items() if terms == self.terms), None):
            return preset
        if not self.is_mean_motion or set(self.planets) != set(self.mean_motions):
            return self._sum({longitude: longitude for longitude in SYMBOLS}, "*", "-")
        bodies = [*self.mean_motions, ""]
        head = "".join(f"{k:+d}{short_name(planet)}" for planet, k in self.mean_motions.items()).removeprefix("+")
        perihelia, nodes = ([self.terms.get((slow, body), 0) for body in bodies] for slow in ("varpi", "Omega"))
        if any(nodes):
            tail = perihelia + nodes
        elif any(perihelia[:-1]) or sum(self.terms.values()) != 0:
            tail = perihelia
        else:
            tail = []
        return head + "".join(f"{k:+d}" for k in (self.own, *tail))

    @property
    def formula(self) -> str:
        """As in `2λ_Neptune − 3λ + ϖ`."""
        return "ω" if self.name == "kozai" else self._sum(SYMBOLS, "", "−")

    def _sum(self, words: Mapping[str, str], times: str, minus: str) -> str:
        text = ""
        for (longitude, planet), k in sorted(self.terms.items(), key=lambda term: list(SYMBOLS).index(term[0][0])):
            factor = "" if abs(k) == 1 else f"{abs(k)}{times}"
            owner = f"_{planet if planet in PLANETS else short_name(planet)}" if planet else ""
            text += f" {'+' if k > 0 else minus} {factor}{words[longitude]}{owner}"
        return text.removeprefix(" + ").strip()

    @property
    def dalembert_fault(self) -> str:
        """How a mean-motion argument breaks the d'Alembert rule, if it does."""
        if self.is_secular:
            return ""
        if total := sum(self.terms.values()):
            return f"'{self.name}' breaks the d'Alembert rule: its coefficients add up to {total}, not 0."
        if sum(k for (longitude, _), k in self.terms.items() if longitude == "Omega") % 2:
            return f"'{self.name}' breaks the d'Alembert rule: the coefficients of the nodes add up to an odd number."
        return ""


def mean_motion_argument(
    planets: Mapping[str, int], own: int, perihelia: Sequence[int] = (), nodes: Sequence[int] = ()
) -> Argument:
    """`perihelia` and `nodes` list the planets' coefficients, then the body's. By default its ϖ makes up the sum."""
    bodies = [*planets, ""]
    perihelia = perihelia or [0] * len(planets) + [-own - sum(planets.values())]
    terms: Counter[tuple[str, str]] = Counter()
    for body, k, perihelion in zip(bodies, [*planets.values(), own], perihelia, strict=True):
        terms.update({("lambda", body): k, ("varpi", body): perihelion})
    terms.update({("Omega", body): k for body, k in zip(bodies, nodes, strict=False)})
    return Argument({term: k for term, k in terms.items() if k})
