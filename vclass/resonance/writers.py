"""Angles and orbits as files of their own, for training sets. They read back with their names."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, PngImagePlugin

from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.axis_range import range_text
from vclass.resonance.orbit import ELEMENTS, Orbit
from vclass.tables.facts import MARK, write_with_facts


def write_series(series: AngleSeries, path: Path, facts: Mapping[str, object]) -> None:
    columns = {"time_yr": series.time_yr, "angle_deg": series.angle_deg}
    elements = {"a_au": series.a_au, "e": series.e, "inc_deg": series.inc_deg}
    columns |= {name: values for name, values in elements.items() if values is not None}
    about = {"argument": series.argument, "nominal_a_au": series.nominal_a_au} if series.argument else {}
    write_with_facts(path, columns, {**facts, **about})


def write_image(image: AngleImage, path: Path, facts: Mapping[str, object]) -> None:
    text = PngImagePlugin.PngInfo()
    angle_range = range_text(*image.range_deg) if image.range_deg else ""
    text.add_text(MARK, json.dumps({**facts, "angle_range": angle_range, "panel": image.panel}))
    Image.fromarray(image.pixels).save(path, pnginfo=text)


def write_orbit(orbit: Orbit, path: Path, facts: Mapping[str, object]) -> None:
    """A row per time for the body, and then for each planet."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(
            f"# {MARK} {json.dumps({**facts, 'planets': ';'.join(orbit.planets), 'argument': orbit.argument})}\n"
        )
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["time_yr", "name", "a_au", "lambda_deg", "varpi_deg", "Omega_deg", "e", "inc_deg"])
        for name, elements in {"body": orbit.elements, **orbit.planets}.items():
            cells = [
                [f"{value:.9g}" for value in elements[key].tolist()] if key in elements else None for key in ELEMENTS
            ]
            for n, time_yr in enumerate(orbit.time_yr.tolist()):
                writer.writerow([repr(time_yr), name, *(column[n] if column else "nan" for column in cells)])
