"""The columns of a table of orbital elements."""

import re
from collections import Counter
from collections.abc import Sequence

from vclass.core.errors import ReadError
from vclass.resonance.arguments.notation import LONGITUDES, element_named
from vclass.resonance.arguments.planets import PLANET_LETTERS, solar_planet
from vclass.tables.table import Table

_UNIT = re.compile(r"\s*[(\[].*|_(deg|rad|au|AU)$")
_OTHER_ELEMENTS = {
    "a": ("a", "sma", "axis", "semimajor", "semimajor_axis", "semi_major_axis", "semi-major_axis"),
    "e": ("e", "ecc", "eccentricity"),
    "inc": ("i", "inc", "incl", "inclination"),
    "mass": ("m", "mass"),
}
_OWN = ("ast", "asteroid")
_NO_BODIES = ("err", "error", "sigma", "min", "max", "mean", "dot", "filtered", "std")


def _element(word: str) -> str | None:
    # In Mercury's files `long` is the longitude of perihelion.
    if found := "varpi" if word == "long" else element_named(word):
        return found
    return next((element for element, spellings in _OTHER_ELEMENTS.items() if word.lower() in spellings), None)


def _element_and_owner(name: str) -> tuple[str, str] | None:
    """`varpi_Mars`, `Mars_varpi`, `lambda_b` or `a2`. The owner is empty for the table's own body."""
    word = _UNIT.sub("", name.strip()).replace(" ", "_")
    if element := _element(word):
        return element, ""
    head, _, tail = word.partition("_")
    if solar_planet(head) and (element := _element(tail)):
        return element, solar_planet(head)
    splits = [(word[:n], word[n + 1 :]) for n in reversed(range(len(word))) if word[n] == "_"]
    splits += re.findall(r"^(\D+)(\d+)$", word)
    for head, tail in splits:
        if element := _element(head):
            return element, "" if tail in _OWN else PLANET_LETTERS.get(tail) or solar_planet(tail) or tail
    return None


def element_columns(table: Table, planets: Sequence[str] = ()) -> dict[tuple[str, str], int]:
    """The column of each (element, owner). `planets` are the names that the user gave."""
    columns: dict[tuple[str, str], int] = {}
    for n, found in enumerate(map(_element_and_owner, table.names)):
        if found:
            if found in columns and found[0] == "omega":
                raise ReadError("two columns are called omega; name the node Omega and the other omega")
            columns[found] = n
    angles = Counter(owner for element, owner in columns if element in LONGITUDES)

    def is_body(owner: str) -> bool:
        has_orbit = ("a", owner) in columns and angles[owner] > 0 and owner.lower() not in _NO_BODIES
        return not owner or bool(solar_planet(owner)) or owner in planets or has_orbit

    return {key: n for key, n in columns.items() if is_body(key[1])}


def count_angles(table: Table, planets: Sequence[str] = ()) -> int:
    return sum(element in LONGITUDES for element, _ in element_columns(table, planets))
