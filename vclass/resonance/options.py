"""The reading options of angles."""

import re
from dataclasses import dataclass

from vclass.core.parameters import parameter
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.axis_range import parse_range, range_text
from vclass.tables.options import ReadOptions

RANGES = ("0..360", "-180..180")
ARGUMENTS = ("m12", "nu6", "z1", "z2", "kozai", "1:1", "2:1", "3:2", "3:1", "5:2", "3:2N", "4J-2S-1", "5J-2S-2")


@dataclass(frozen=True)
class AngleOptions(ReadOptions):
    angle_unit: str = parameter("", "Angle unit", choices=("", "deg", "rad"), help="The unit of angles in tables")
    angle: str = parameter(
        "",
        "Argument",
        help="For orbital elements: 3:2, 3:2N, 4J-2S-1, m12, nu6, z1, z2, kozai or a sum like 'varpi - varpi_Saturn'. "
        "Several may be given; with none, each body's resonance is searched for",
        suggestions=ARGUMENTS,
        several=True,
    )
    planets: str = parameter(
        "", "Planets", help="The names or numbers of the planets among the bodies, such as b,c", several=True
    )
    panel: str = parameter("", "Panel", help="Which panel of a figure shows the angle, counted from 1")
    angle_range: str = parameter(
        "", "Plots run", help="The fixed angle axis of images as LOW..HIGH, such as -180..180", suggestions=RANGES
    )

    @property
    def arguments(self) -> list[str]:
        return _listed(self.angle)

    @property
    def planet_names(self) -> list[str]:
        return _listed(self.planets)

    def conflicts(self) -> dict[str, str]:
        for text in self.arguments:
            parse_argument(text)
        if self.panel and not (self.panel.isdecimal() and 1 <= int(self.panel) <= 1000):
            return {"panel": "must be a whole number from 1"}
        if self.angle_range:
            try:
                object.__setattr__(self, "angle_range", range_text(*parse_range(self.angle_range)))
            except ValueError as error:
                return {"angle_range": str(error)}
        return super().conflicts()

    @property
    def warning(self) -> str:
        faults = (
            parsed.dalembert_fault for parsed in map(parse_argument, self.arguments) if isinstance(parsed, Argument)
        )
        return " ".join(filter(None, faults)) or super().warning


def _listed(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[;,](?![^\[]*\])", text)))))
