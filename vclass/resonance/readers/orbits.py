"""From the orbital elements that integrators write to items: an orbit, or a series for each argument that was named."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vclass.core.errors import OpenQuestion, ReadError
from vclass.core.items import Array, Cell, Item
from vclass.core.notes import note
from vclass.resonance.analysis.judgement import is_far_from, with_secular_motion
from vclass.resonance.angles import AngleSeries, ends_early
from vclass.resonance.arguments.argument import PRESETS, Argument
from vclass.resonance.arguments.notation import concerns, resolve_argument
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.descriptions import describe_distance
from vclass.resonance.options import AngleOptions
from vclass.resonance.orbit import Orbit, SecularOrbit
from vclass.resonance.readers.angle_table import angle_series
from vclass.resonance.readers.bodies import Body
from vclass.tables import rows
from vclass.tables.input_file import MIN_ITEM_POINTS, InputFile

_NAME_IT = f"Answer with --angle ({', '.join(PRESETS)}, shorthand like 4J-2S-1, or a sum like 'varpi - varpi_Saturn')."


def body_items(
    file: InputFile,
    format: str,
    body: Body,
    planets: Mapping[str, Body],
    reading: list[str],
    catalogue: dict[str, Cell] | None = None,
) -> list[Item]:
    others = {name: planet for name, planet in planets.items() if name != body.name}
    reading = [*reading, *body.notes]
    named = file.options.as_type(AngleOptions).arguments
    if not named:
        orbit, notes = _orbit(file, body, others)
        return [
            file.item(
                replace(orbit, is_lost=_is_lost(orbit.time_yr, others)),
                format,
                [*reading, *notes],
                body.name,
                "",
                catalogue,
            )
        ]
    items = []
    for text in named:
        if body.name in planets and not concerns(text, body.name, planets):
            continue
        series, about, notes = _series(text, body, others, body.name in planets)
        items.append(file.item(series, format, [*about, *reading, *notes], body.name, text, catalogue))
    return items


def _is_lost(time_yr: Array, planets: Mapping[str, Body]) -> bool:
    return any(ends_early(time_yr, planet.time_yr) for planet in planets.values())


def _series(
    text: str, body: Body, planets: Mapping[str, Body], is_planet: bool
) -> tuple[AngleSeries, list[str], list[str]]:
    """With notes on the argument, and on the rows."""
    axes_au = {name: planet.a_au or AXES_AU.get(name) for name, planet in planets.items()}
    try:
        argument = resolve_argument(text, body.a_au, axes_au, body.name if is_planet else "")
    except ValueError as error:
        raise ReadError(str(error)) from None
    elements = {"": body.elements}
    for name in argument.planets:
        if (shared := planets[name].elements_at(body.time_yr)) is None:
            raise ReadError(f"{body.name} and {name} were not saved at the same times")
        elements[name] = shared

    def longitude_deg(longitude: str, name: str) -> Array:
        if longitude not in elements[name]:
            has = ", ".join(planets[name].given if name else body.given)
            raise ReadError(f"the argument needs {longitude} of {name or body.name}, which has only {has}")
        return elements[name][longitude]

    series, notes = angle_series(body.time_yr, argument.angle_deg(longitude_deg), body.elements)
    nominal_a_au = argument.nominal_a_au({name: axis for name, axis in axes_au.items() if axis})
    series = replace(
        series, argument=argument.name, nominal_a_au=nominal_a_au, is_lost=_is_lost(series.time_yr, planets)
    )
    series = with_secular_motion(series, _as_orbit(series, body, planets), argument)
    return series, _about(argument, series), [*notes, *_loss(body, series.time_yr)]


def _as_orbit(series: AngleSeries, body: Body, planets: Mapping[str, Body]) -> Orbit:
    """At the times of the series, with the elements that are known at all of them."""

    def at_its_times(one: Body) -> dict[str, Array]:
        elements = one.elements_at(series.time_yr) or {}
        return {name: values for name, values in elements.items() if np.isfinite(values).all()}

    return Orbit.of(series.time_yr, at_its_times(body), {name: at_its_times(own) for name, own in planets.items()})


def _about(argument: Argument, series: AngleSeries) -> list[str]:
    notes = [f"argument: {argument.name} = {argument.formula}", argument.dalembert_fault]
    if series.free_deg is not None:
        notes.append("judged without its forced terms")
    if is_far_from(series.nominal_a_au, series.a_au) and series.nominal_a_au and series.a_au is not None:
        notes.append(describe_distance(series.nominal_a_au, float(np.median(series.a_au))))
    return list(filter(None, notes))


def _orbit(file: InputFile, body: Body, planets: Mapping[str, Body]) -> tuple[Orbit, list[str]]:
    kind = SecularOrbit if SecularOrbit.kind in file.kinds else Orbit
    if file.kinds and kind.kind not in file.kinds and AngleSeries.kind in file.kinds:
        raise OpenQuestion(f"It holds orbital elements: which resonant argument is wanted? {_NAME_IT}")
    needed = {"varpi"} if kind is SecularOrbit else {"a", "lambda", "varpi"}
    if missing := needed - body.elements.keys():
        lacks = " and ".join(sorted(missing))
        raise OpenQuestion(f"It holds orbital elements, but not {lacks}, which the search needs. {_NAME_IT}")
    shared, notes = _planets_at(body, planets, {"varpi"} if kind is SecularOrbit else {"a", "lambda"})
    if kind is SecularOrbit and "Saturn" not in shared:
        raise OpenQuestion(f"ν6 needs the perihelion of Saturn, which it lacks. Which argument is wanted? {_NAME_IT}")
    if not shared:
        raise OpenQuestion(
            f"The search needs a planet with its a and λ, and none was found beside {body.name}. "
            "Name the planets with --planets, or an argument of the body alone with --angle."
        )

    own = _mostly_known(body.elements)
    total = np.sum([values for elements in (own, *shared.values()) for values in elements.values()], axis=0)
    unbound = (own.get("a", 1) <= 0) | (own.get("e", 0) >= 1)
    kept, row_notes = rows.usable_rows(body.time_yr, total, {"in which it is unbound": np.asarray(unbound)})
    kept = kept[rows.first_at_each_time(body.time_yr[kept], total[kept], row_notes)]
    orbit = kind.of(
        body.time_yr[kept],
        {name: values[kept] for name, values in own.items()},
        {planet: {name: values[kept] for name, values in elements.items()} for planet, elements in shared.items()},
    )
    return orbit, [*notes, *row_notes, *_loss(body, orbit.time_yr)]


def _loss(body: Body, kept_yr: Array) -> list[str]:
    """A note that `classify` and `import` show, if a tenth of the body's times or more were dropped."""
    count = len(np.unique(body.time_yr))
    if len(kept_yr) > 0.9 * count:
        return []
    short = "times at which a body is unbound, or it or a planet is missing, can be left out, though a tenth or more"
    return [note(f"kept {len(kept_yr):,} of its {count:,} times", assumed=short)]


def _mostly_known(elements: Mapping[str, Array]) -> dict[str, Array]:
    """An element that is mostly blank would cost the others their rows."""
    counts = {name: int(np.isfinite(values).sum()) for name, values in elements.items()}
    most = max(counts.values(), default=0)
    return {name: values for name, values in elements.items() if counts[name] > 0.5 * most or name in ("a", "lambda")}


def _planets_at(
    body: Body, planets: Mapping[str, Body], needed: set[str]
) -> tuple[dict[str, dict[str, Array]], list[str]]:
    """The planets that last about as long as the longest-lived, at the body's times."""
    found = {}
    for name, planet in planets.items():
        if elements := planet.elements_at(body.time_yr):
            standard = {"a": np.full(len(body.time_yr), AXES_AU[name])} if name in AXES_AU else {}
            found[name] = _mostly_known({**standard, **{k: v for k, v in elements.items() if k not in ("e", "inc")}})
    if planets and not found:
        raise ReadError(f"{body.name} and its planets were not saved at the same times")
    found = {name: elements for name, elements in found.items() if needed <= elements.keys()}
    counts = {name: int(np.isfinite(sum(elements.values())).sum()) for name, elements in found.items()}
    kept = {name: elements for name, elements in found.items() if counts[name] >= 0.9 * max(counts.values())}
    left_out = [name for name in planets if name not in kept]
    text = f"left out {', '.join(left_out)}: too few elements or times"
    return kept, [note(text, assumed="planets with too few elements or times can be left out")] if left_out else []


def each_body_items(
    file: InputFile,
    format: str,
    bodies: list[Body],
    planets: Mapping[str, Body],
    reading: list[str],
    catalogues: Mapping[str, dict[str, Cell]] = {},
) -> list[Item]:
    """A body that was lost at once does not keep the others of its run from being read."""
    lasting = [body for body in bodies if body.a_au is None or np.sum(body.given["a"] > 0) >= MIN_ITEM_POINTS]
    lasting = [body for body in lasting if len(body.time_yr) >= MIN_ITEM_POINTS] or bodies
    if lost := [body.name for body in bodies if body not in lasting]:
        names = ", ".join(lost if len(lost) <= 10 else [*lost[:10], "…"])
        text = f"left out {len(lost):,} bodies with fewer than {MIN_ITEM_POINTS} points: {names}"
        reading = [*reading, note(text, assumed=f"bodies with fewer than {MIN_ITEM_POINTS} points can be left out")]
    return [
        item for body in lasting for item in body_items(file, format, body, planets, reading, catalogues.get(body.name))
    ]
