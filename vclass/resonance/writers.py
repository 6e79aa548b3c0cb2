"""Angles and orbits as files of their own, for training sets. They read back with their names."""

import csv
import json
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from PIL import Image, PngImagePlugin

from vclass.core.items import Array
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.axis_range import range_text
from vclass.resonance.orbit import ELEMENTS, Orbit
from vclass.tables.facts import MARK


def _write_rows(path: Path, facts: Mapping[str, object], names: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"# {MARK} {json.dumps(facts)}\n")
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(names)
        writer.writerows(rows)


def _cells(values: Array) -> list[str]:
    """With the digits that give the same numbers back, on which an item's key depends."""
    return [f"{value:.9g}" if values.itemsize == 4 else repr(value) for value in values.tolist()]


def write_series(series: AngleSeries, path: Path, facts: Mapping[str, object]) -> None:
    columns = {"time_yr": series.time_yr, "angle_deg": series.angle_deg}
    elements = {"a_au": series.a_au, "e": series.e, "inc_deg": series.inc_deg}
    elements |= {"omega_deg": series.omega_deg, "free_deg": series.free_deg}
    columns |= {name: values for name, values in elements.items() if values is not None}
    proper = None if series.proper is None else " ".join(_cells(series.proper))
    known = {"argument": series.argument, "nominal_a_au": series.nominal_a_au, "proper": proper, "lost": series.is_lost}
    about = {name: value for name, value in known.items() if value}
    _write_rows(path, {**facts, **about}, columns, zip(*map(_cells, columns.values()), strict=True))


def write_image(image: AngleImage, path: Path, facts: Mapping[str, object]) -> None:
    text = PngImagePlugin.PngInfo()
    angle_range = range_text(*image.range_deg) if image.range_deg else ""
    text.add_text(MARK, json.dumps({**facts, "angle_range": angle_range, "panel": image.panel}))
    Image.fromarray(image.pixels).save(path, pnginfo=text)


def write_orbit(orbit: Orbit, path: Path, facts: Mapping[str, object]) -> None:
    """A row per time for the body, and then for each planet."""
    times, rows = _cells(orbit.time_yr), []
    for name, elements in {"body": orbit.elements, **orbit.planets}.items():
        cells = [_cells(elements[key]) if key in elements else ["nan"] * len(times) for key in ELEMENTS]
        rows.append(zip(times, [name] * len(times), *cells, strict=True))
    about = {"planets": ";".join(orbit.planets), "argument": orbit.argument, "lost": orbit.is_lost}
    names = ("time_yr", "name", "a_au", "lambda_deg", "varpi_deg", "Omega_deg", "e", "inc_deg")
    _write_rows(path, {**facts, **about}, names, chain(*rows))
