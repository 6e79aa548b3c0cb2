"""A body's elements against time, with those of its planets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from vclass.core.items import Array, Cell
from vclass.resonance.angles import Marks, time_summary
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import resolve_argument
from vclass.resonance.arguments.planets import PLANETS

Elements = Mapping[str, Array]
ELEMENTS = ("a", "lambda", "varpi", "Omega", "e", "inc")
"""`a` is in au and angles are in degrees, with ϖ = Ω + ω and λ = ϖ + M at any inclination."""
PLANET_ELEMENTS = ELEMENTS[:4]


def stacked(elements: Elements, names: tuple[str, ...], count: int) -> Array:
    """A row for each name, which is NaN if that element is unknown."""
    rows = np.array([elements.get(name, np.full(count, np.nan)) for name in names], float)
    rows[1:4] %= 360
    single = rows.astype(np.float32)
    single[1:4] %= 360
    return single


def _known(names: tuple[str, ...], rows: Array) -> dict[str, Array]:
    return {name: row for name, row in zip(names, rows, strict=True) if np.isfinite(row[0])}


@dataclass(frozen=True, eq=False)
class Orbit:
    """A body whose mean-motion resonance is to be found."""

    kind: ClassVar[str] = "orbit"
    default_argument: ClassVar[str] = ""
    time_yr: Array
    body_rows: Array
    """Shaped (ELEMENTS, times)."""
    planet_names: Array
    planet_rows: Array
    """Shaped (planets, PLANET_ELEMENTS, times)."""
    argument: str = ""
    """The one that the user chose to judge it by."""
    is_lost: bool = False
    filter_yr: float | None = None
    marks: Marks | None = None
    """These three are as in `AngleSeries`."""

    @classmethod
    def of(cls, time_yr: Array, elements: Elements, planets: Mapping[str, Elements]) -> Self:
        planet_rows = np.array([stacked(planet, PLANET_ELEMENTS, len(time_yr)) for planet in planets.values()])
        return cls(time_yr, stacked(elements, ELEMENTS, len(time_yr)), np.array(list(planets)), planet_rows)

    @cached_property
    def elements(self) -> Elements:
        return _known(ELEMENTS, self.body_rows)

    @cached_property
    def planets(self) -> dict[str, Elements]:
        pairs = zip(self.planet_names.tolist(), self.planet_rows, strict=True)
        return {name: _known(PLANET_ELEMENTS, rows) for name, rows in pairs}

    @cached_property
    def axes_au(self) -> dict[str, float]:
        """The mean semi-major axis of each planet that has one."""
        return {name: float(np.mean(rows["a"], dtype=float)) for name, rows in self.planets.items() if "a" in rows}

    @cached_property
    def median_a_au(self) -> float:
        return float(np.median(self.elements["a"]))

    @cached_property
    def omega_deg(self) -> Array | None:
        """The argument of perihelion."""
        known = {"varpi", "Omega"} <= self.elements.keys()
        return (self.elements["varpi"] - self.elements["Omega"]) % 360 if known else None

    @property
    def is_searchable(self) -> bool:
        """Whether it has all that the search for mean-motion resonances needs."""
        has_planet = any({"a", "lambda"} <= own.keys() for own in self.planets.values())
        return has_planet and {"a", "lambda", "varpi"} <= self.elements.keys()

    @property
    def is_exoplanet(self) -> bool:
        """Whether it belongs to another planetary system than the Sun's."""
        return self.planets.keys().isdisjoint(PLANETS)

    def longitude_deg(self, longitude: str, planet: str) -> Array:
        elements = self.planets[planet] if planet else self.elements
        if longitude not in elements:
            raise ValueError(f"the argument needs {longitude} of {planet or 'the body'}, which its file lacks")
        return elements[longitude].astype(float)

    def has(self, argument: Argument) -> bool:
        return all(
            name in (self.planets.get(planet, {}) if planet else self.elements) for name, planet in argument.terms
        )

    def resolve(self, text: str) -> Argument:
        """Raises ValueError with the reason, where this orbit does not have that argument."""
        a_au = self.median_a_au if "a" in self.elements else None
        argument = resolve_argument(text, a_au, {name: self.axes_au.get(name) for name in self.planets})
        for term in argument.terms:
            self.longitude_deg(*term)
        return argument

    def key_arrays(self) -> tuple[Array, ...]:
        return self.time_yr.astype("<f8"), np.nan_to_num(self.body_rows).astype("<f4")

    def summary(self) -> dict[str, Cell]:
        return {**time_summary(self.time_yr), "planets": ", ".join(self.planets)}

    def __str__(self) -> str:
        return f"{len(self.time_yr):,} points over {np.ptp(self.time_yr):,.0f} yr, with {', '.join(self.planets)}"


@dataclass(frozen=True, eq=False)
class SecularOrbit(Orbit):
    """A body that is judged by ν6."""

    kind: ClassVar[str] = "secular_orbit"
    default_argument: ClassVar[str] = "nu6"
