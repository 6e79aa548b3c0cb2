"""The text that SWIFT's `follow` and its relatives write: elements in degrees, in the run's own unit of time."""

from dataclasses import replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.readers.bodies import Body
from vclass.resonance.readers.swift import named_planets
from vclass.tables.input_file import MIN_ITEM_POINTS
from vclass.tables.table import Table

FORMAT = "swift-follow"
LAYOUTS = (
    "t a e i Omega omega M q Q",  # SWIFT
    "t a e i Omega omega M q Q obar",  # SWIFT, with ϖ in a unit that differs between versions
    "t id a e i Omega omega M q Q",  # Swifter
    "t id a e i Omega omega M q Q mass",  # SyMBA
    "id t a e i Omega omega M q Q",
    "id t a e i Omega omega M",
)


def as_follow(table: Table) -> Table:
    """The table with its columns named and its format set, if it is in one of the layouts; else as it is."""
    for names in map(str.split, LAYOUTS):
        if len(names) == len(table.columns) and _fits(table, names):
            return replace(table, names=names, format=FORMAT)
    return table


def _fits(table: Table, names: list[str]) -> bool:
    """Under a header, the planets' negative ids show it. Without one, the perihelion and aphelion distances do."""

    def column(name: str) -> Array:
        return table.numbers(names.index(name))

    if table.names:
        return [name.rstrip(",") for name in table.names] == names and "id" in names and bool((column("id") < 0).any())
    if "q" not in names:
        return False
    if "id" in names and len(np.unique(column("id"))) * MIN_ITEM_POINTS > len(table):
        return False
    a, e = column("a"), column("e")
    with np.errstate(all="ignore"):
        misses = np.abs(column("q") - a * (1 - e)) + np.abs(column("Q") - a * (1 + e))
        return bool(np.mean((misses < 3e-4 + 1e-4 * a) & (a > 0) & (e >= 0)) > 0.5 and np.nanmax(e) > 0)


def with_names(bodies: list[Body], stem: str, answers: list[str]) -> list[Body]:
    """The planets have negative ids. The only other body is named after its file, since most are number 0 or 1."""
    planets = [body for body in bodies if body.name.startswith("-")]
    if any(planet.name in answers for planet in planets):
        return bodies
    small = [body for body in bodies if body not in planets]
    if len(small) == 1:
        small = [replace(small[0], name=stem)]
    return [*small, *named_planets(planets).values()]
