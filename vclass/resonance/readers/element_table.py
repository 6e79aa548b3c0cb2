"""Tables of orbital elements: Mercury's `.aei` files, Horizons', SWIFT's `follow`, and those that users write.

Planets may stand in the same table, under an id column or in columns like `lambda_Mars`, or in files named after them.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from vclass.core.errors import PartOfAnother, ReadError
from vclass.core.items import Item
from vclass.core.notes import assumption
from vclass.resonance.arguments.notation import LONGITUDES
from vclass.resonance.arguments.planets import find_planet, solar_planet
from vclass.resonance.edits import edited_orbit
from vclass.resonance.options import AngleOptions
from vclass.resonance.orbit import Orbit
from vclass.resonance.readers import clock, follow, horizons, mercury
from vclass.resonance.readers.angle_table import angle_columns, rows_by_body, time_column, years
from vclass.resonance.readers.angle_units import angle_unit
from vclass.resonance.readers.bodies import Body, with_standard_longitudes
from vclass.resonance.readers.element_columns import count_angles, element_columns, without_unclear_omega
from vclass.resonance.readers.orbits import each_body_items
from vclass.resonance.readers.planet_choice import bodies_to_judge, split_planets
from vclass.sciences.reading import parse_table
from vclass.tables.facts import facts_of
from vclass.tables.input_file import InputFile, plain_file_name
from vclass.tables.table import Table
from vclass.tables.time_units import named_time_unit


def is_companion(name: str, siblings: frozenset[str]) -> bool:
    return bool(solar_planet(name.split(".")[0])) and not name.endswith(".png")


def holds_elements(file: InputFile, table: Table) -> bool:
    options = file.options.as_type(AngleOptions)
    plain, possible = count_angles(table, options.planet_names)
    if plain >= 2:
        return bool(options.angle) or not table.has("angle")
    return possible >= 2 and (bool(options.angle) or not (options.value_column or angle_columns(table)))


def _parse(file: InputFile) -> Table:
    if horizons.recognises(file):
        return horizons.parse(file)
    return mercury.parse_dated(file) if mercury.has_dates(file) else follow.as_follow(parse_table(file))


def _bodies(file: InputFile, table: Table) -> tuple[list[Body], list[str]]:
    options = file.options.as_type(AngleOptions)
    columns, column_notes = without_unclear_omega(table, element_columns(table, options.planet_names))
    angles = {key: n for key, n in columns.items() if key[0] in LONGITUDES}
    if not angles:
        raise ReadError(f"{file.name} holds no orbital elements")
    time = time_column(file, table)
    time_yr, time_note = years(file, table, time)
    values = {key: table.numbers(n) for key, n in columns.items()}
    groups = rows_by_body(file, table, time_yr)
    words = [word for n in angles.values() for word in table.words(n)]
    stated = options.angle_unit or ("deg" if mercury.is_aei(file) or table.format == follow.FORMAT else "")
    unit, is_assumed = angle_unit([values[key][group] for key in angles for group in groups.values()], words, stated)
    for key, n in columns.items():
        # An inclination in degrees may stand beside longitudes in radians.
        in_degrees = key[0] == "inc" and ("deg" in table.words(n) or (values[key] > np.pi + 0.01).any())
        if (key in angles or key[0] == "inc") and unit == "rad" and not in_degrees:
            values[key] = values[key] * (180 / np.pi)
    from_rebound = any(table.keys[n].split("_")[0] in ("pomega", "l") for n in angles.values())

    bodies: dict[str, Body] = {}
    for name, group in groups.items():
        for owner in dict.fromkeys(owner for _, owner in values):
            given = {e: v[group] for (e, o), v in values.items() if o == owner and np.isfinite(v[group]).any()}
            # In capitals, the mass looks like the mean anomaly.
            if "M" in given and "".join(table.names).isupper() and np.nanmin(given["M"]) == np.nanmax(given["M"]):
                given.setdefault("mass", table.numbers(columns["M", owner])[group])
                del given["M"]
            mass = float(np.nanmax(given.pop("mass", 0.0)))
            body = Body(owner or name or file.name.stem, time_yr[group], given, mass)
            # A planet's columns repeat for each body of a long table, and the longest-lived body has the most of them.
            if given.keys() & LONGITUDES.keys() and (
                body.name not in bodies or len(group) > len(bodies[body.name].time_yr)
            ):
                bodies[body.name] = with_standard_longitudes(body, from_rebound)
    found = list(bodies.values())
    if table.format == follow.FORMAT:
        found = follow.with_names(found, file.name.stem, options.planet_names)
    if not options.time_unit and not named_time_unit(table, time):
        if table.format == follow.FORMAT:
            found, time_note = clock.swift_in_years(found, table.title(time))
        elif len(found) > 1:  # a planet's own file keeps the times of the bodies beside it
            found, time_note = clock.by_planets(found, table.title(time)) or (found, time_note)
    return found, [time_note, (assumption if is_assumed else str)(f"elements in {unit}"), *column_notes, *table.notes]


@lru_cache(maxsize=16)
def _planet_from(file: InputFile, name: str, frame: str) -> Body:
    """Cached, since every body in a folder needs the same planets. `frame` is the body's, where its file names one."""
    table = _parse(file)
    bodies = _bodies(file, table)[0]
    if not bodies:
        raise ReadError(f"{file.name} holds no orbital elements")
    if frame and table.meta.get("frame", frame) != frame:
        raise ReadError(f"its elements refer to {table.meta['frame']}, and the body's to {frame}")
    if table.format == "horizons" and solar_planet(name) and solar_planet(bodies[0].name) != name:
        raise ReadError(f"its target is {bodies[0].name}, not {name}")
    return replace(bodies[0], name=name)


@lru_cache(maxsize=4)
def _planet_files(folder: Path, changed_ns: int, suffix: str, answers: tuple[str, ...]) -> dict[str, Path]:
    """Those that the user named, else the Sun's planets, else the massive bodies of a Mercury run."""
    names = {name: plain_file_name(name) for name in sorted(os.listdir(folder))}
    paths = {plain.stem: folder / name for name, plain in names.items() if plain.suffix.lower() == suffix}
    paths = {solar_planet(stem.split(".")[0]) or stem: path for stem, path in paths.items()}
    if answers:
        return {name: paths[name] for answer in answers if (name := find_planet(solar_planet(answer) or answer, paths))}
    solar = {name: path for name, path in paths.items() if solar_planet(name)}
    return solar or (mercury.massive(paths) if suffix == ".aei" else {})


def _planets_beside(
    file: InputFile, answers: list[str], known: dict[str, Body], frame: str, notes: list[str]
) -> dict[str, Body]:
    """Raises PartOfAnother for a planet's own file, unless all the files are planets'."""
    if not file.content:  # a table in memory
        return {}
    folder, suffix = file.path.parent, file.name.suffix.lower()
    paths = _planet_files(folder, folder.stat().st_mtime_ns, suffix, tuple(answers))
    if file.name.stem in paths and not solar_planet(file.name.stem):
        alike = sum(plain_file_name(name).suffix.lower() == suffix for name in os.listdir(folder))
        if alike > len(paths):
            raise PartOfAnother("it holds a planet; choose the small bodies' files, or their folder")
    planets = {}
    for name, path in paths.items():
        if name not in known and path != file.path:
            try:
                planets[name] = _planet_from(file.sibling(path), name, frame)
            except ReadError as error:
                # The search would miss this planet's resonances. A named argument fails by itself if it needs it.
                if not (known or file.options.as_type(AngleOptions).angle):
                    raise ReadError(f"the planet's file {path.name} cannot be read: {error}") from error
                notes.append(f"left out {path.name}: {error}")
    return planets


def read_elements(file: InputFile, table: Table) -> list[Item]:
    facts = facts_of(table)
    answers = file.options.as_type(AngleOptions).planet_names or list(filter(None, facts.get("planets", "").split(";")))
    everything, reading = _bodies(file, table)
    small, planets = split_planets(everything, answers)
    bodies = bodies_to_judge(small, planets)
    if "object" in facts:
        bodies = [replace(body, name=facts["object"]) for body in bodies]
    else:
        planets |= _planets_beside(file, answers, planets, str(table.meta.get("frame", "")), reading)
    if missing := [answer for answer in answers if not find_planet(solar_planet(answer) or answer, planets)]:
        raise ReadError(
            f"the planet {missing[0]} is neither in this table nor in a file {missing[0]}{file.name.suffix}"
        )
    format = table.format if table.format in ("horizons", follow.FORMAT) else "elements"
    items = each_body_items(file, "mercury" if mercury.is_aei(file) else format, bodies, planets, reading)
    return [_with_facts(item, facts) for item in items] if facts else items


def _with_facts(item: Item, facts: Mapping[str, str]) -> Item:
    if not isinstance(item.data, Orbit):
        return item
    orbit = replace(item.data, is_lost="lost" in facts)
    return replace(item, data=edited_orbit(orbit, {"argument": facts.get("argument", "")}))


def read_file(file: InputFile) -> list[Item]:
    """For products whose text is no plain table."""
    return read_elements(file, _parse(file))
