"""From the orbital elements that integrators write to a resonant argument."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from vclass.core.errors import OpenQuestion, ReadError
from vclass.core.items import Array, Cell, Item
from vclass.resonance.analysis.argument import PRESETS, Argument, parse_argument
from vclass.resonance.options import AngleOptions
from vclass.resonance.readers.angle_table import angle_series
from vclass.tables.input_file import InputFile

# Each longitude as a signed sum of other elements, for files that lack it.
_SUMS = {
    "varpi": ({"Omega": 1, "omega": 1}, {"lambda": 1, "M": -1}),
    "lambda": ({"varpi": 1, "M": 1}, {"Omega": 1, "omega": 1, "M": 1}),
    "Omega": ({"varpi": 1, "omega": -1},),
}


@dataclass(frozen=True)
class Orbit:
    name: str
    time_yr: Array
    elements_deg: Mapping[str, Array]

    def longitude_deg(self, longitude: str) -> Array:
        for terms in ({longitude: 1}, *_SUMS[longitude]):
            if terms.keys() <= self.elements_deg.keys():
                total: Array = np.sum([k * self.elements_deg[name] for name, k in terms.items()], axis=0)
                return total
        raise ReadError(f"the argument needs {longitude} of {self.name}, which has only {', '.join(self.elements_deg)}")


def wanted_argument(file: InputFile) -> Argument:
    if not file.options.as_type(AngleOptions).angle:
        raise OpenQuestion(
            "It holds orbital elements: which resonant argument is wanted? Answer with --angle "
            f"({', '.join(PRESETS)}, a sum like '{PRESETS['m12']}', or shorthand like 4J-2S-1)."
        )
    return parse_argument(file.options.as_type(AngleOptions).angle)


def argument_item(
    file: InputFile,
    format: str,
    body: Orbit,
    planet: Callable[[str], Orbit],
    reading: list[str],
    catalogue: dict[str, Cell] | None = None,
) -> Item:
    """The argument at the times that the body shares with the planets: mean longitudes cannot be interpolated."""
    argument = wanted_argument(file)
    planets = {name: planet(name) for name in {name for _, name in argument.terms if name}}

    def longitude_deg(longitude: str, name: str) -> Array:
        if not name:
            return body.longitude_deg(longitude)
        other = planets[name]
        order = np.argsort(other.time_yr)
        slack = 1e-9 * np.nanmax(np.abs(body.time_yr), initial=0)
        nearest = order[np.minimum(np.searchsorted(other.time_yr[order], body.time_yr - slack), len(order) - 1)]
        shared = np.abs(other.time_yr[nearest] - body.time_yr) <= slack
        if shared.sum() < 0.5 * min(len(body.time_yr), len(order)):
            raise ReadError(f"{body.name} and {name} were not saved at the same times")
        return np.where(shared, other.longitude_deg(longitude)[nearest], np.nan)

    series, notes = angle_series(body.time_yr, argument.angle_deg(longitude_deg))
    described = PRESETS.get(argument.text.lower(), argument.text)
    reading = [f"argument: {described}", *filter(None, [argument.dalembert_fault]), *reading, *notes]
    return file.item(series, format, reading, body.name, argument.text, catalogue)
