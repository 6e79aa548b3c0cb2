"""Tables of orbital elements: Mercury's `.aei` files, and those that REBOUND users write.

Planets may stand in the same table, under an id column or in columns like `lambda_Mars`, or in files named after them.
"""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Item
from vclass.resonance.analysis.argument import PLANETS, split_element
from vclass.resonance.options import AngleOptions
from vclass.resonance.readers.angle_table import rows_by_body, time_column, years
from vclass.resonance.readers.angle_units import angle_unit
from vclass.resonance.readers.orbits import Orbit, argument_item, wanted_argument
from vclass.tables.input_file import InputFile
from vclass.tables.table import Table
from vclass.tables.text_table import parse_text

_UNIT = re.compile(r"\s*[(\[].*|_(deg|rad)$")


def planet_named(text: str) -> str:
    name = text.strip().lower().removeprefix("planet-").removeprefix("planet_").capitalize()
    return "Earth" if name in ("Earthmoo", "Earthmoon", "Emb") else name if name in PLANETS else ""


def is_companion(name: str, siblings: frozenset[str]) -> bool:
    return bool(planet_named(name.split(".")[0])) and not name.endswith(".png")


def _element_columns(table: Table) -> dict[tuple[str, str], int]:
    columns = {}
    for n, name in enumerate(table.names):
        word = _UNIT.sub("", name).replace(" ", "_")
        head, _, tail = word.partition("_")
        if planet_named(head):
            word = f"{tail}_{head}"
        # In Mercury's files `long` is the longitude of perihelion.
        element = (
            ("varpi", "") if word == "long" else split_element(word.removesuffix("_ast").removesuffix("_asteroid"))
        )
        if element:
            if element in columns and element[0] == "omega":
                raise ReadError("two columns are called omega; name the node Omega and the other omega")
            columns[element] = n
    return columns


def holds_elements(file: InputFile, table: Table) -> bool:
    count = len(_element_columns(table))
    return count >= 2 and (bool(file.options.as_type(AngleOptions).angle) or not table.has("angle"))


def _orbits(file: InputFile, table: Table) -> tuple[list[Orbit], list[str]]:
    columns = _element_columns(table)
    if not columns:
        raise ReadError(f"{file.name} holds no orbital elements")
    mercury = file.name.suffix.lower() == ".aei"
    time_yr, time_note = years(file, table, time_column(file, table))
    values = {key: table.numbers(n) for key, n in columns.items()}
    words = [word for n in columns.values() for word in table.words(n)]
    stated = file.options.as_type(AngleOptions).angle_unit or ("deg" if mercury else "")
    groups = rows_by_body(file, table, time_yr)
    unit, unit_note = angle_unit([v[group] for v in values.values() for group in groups.values()], words, stated)
    orbits = []
    for name, group in groups.items():
        for owner in dict.fromkeys(owner for _, owner in values):
            elements = {
                e: v[group] * (180 / np.pi if unit == "rad" else 1) for (e, o), v in values.items() if o == owner
            }
            orbits.append(Orbit(owner or name or file.name.stem, time_yr[group], elements))
    return orbits, [time_note, f"elements in {unit_note}", *table.notes]


@lru_cache(maxsize=8)
def _planet_from(file: InputFile) -> Orbit:
    """Cached, since every body in a folder needs the same planets."""
    return _orbits(file, parse_text(file.content))[0][0]


def read_elements(file: InputFile, table: Table) -> list[Item]:
    wanted_argument(file)
    orbits, reading = _orbits(file, table)
    planets = {planet_named(orbit.name): orbit for orbit in orbits}

    def planet(name: str) -> Orbit:
        if name in planets:
            return planets[name]
        for path in sorted(file.path.parent.iterdir()):
            if path.suffix.lower() == file.path.suffix.lower() and planet_named(path.name.split(".")[0]) == name:
                return replace(_planet_from(file.sibling(path)), name=name)
        raise ReadError(
            f"the argument needs {name}, which is neither in this table nor in a file {name}{file.path.suffix}"
        )

    bodies = [orbit for orbit in orbits if not planet_named(orbit.name) and orbit.name.lower() != "sun"]
    if not bodies:
        raise ReadError("it holds only planets; choose the small bodies' files, or their folder")
    format = "mercury" if file.name.suffix.lower() == ".aei" else "elements"
    return [argument_item(file, format, body, planet, reading) for body in bodies]
