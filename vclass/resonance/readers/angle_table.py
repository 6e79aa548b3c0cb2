"""Resonant arguments in tables: time and angle, or the four columns of Carruba et al.'s `res_arg` files."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vclass.core.errors import OpenQuestion, ReadError, UsageError
from vclass.core.items import Array, Item
from vclass.core.notes import column_note
from vclass.resonance.angles import AngleSeries, ends_early
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.options import AngleOptions
from vclass.resonance.readers.angle_units import angle_unit
from vclass.resonance.readers.body_columns import body_columns, body_name
from vclass.tables import rows
from vclass.tables.facts import facts_of
from vclass.tables.input_file import InputFile
from vclass.tables.table import Table
from vclass.tables.time_units import TIME_UNITS_S, YEAR_S, named_time_unit

ANGLE_WORDS = {"angle", "sigma", "σ", "phi", "φ", "theta", "arg", "argument", "resarg"}
TIME_KEYS = ("time", "times", "t")
# The `resonances` package saves data-BODY-RESONANCE.csv, with years and radians.
_PACKAGE_FILE = re.compile(r"data-(.+?)(?:-(\d+[RVEMJSUN][-+]\d.*|[a-z]+\d+(?:_\w+)?|\d*[gs][-+].*))?")
_FIELDS = {"a": "a_au", "e": "e", "inc": "inc_deg", "peri": "omega_deg", "free": "free_deg"}
"""What a series can hold beside its angle."""
_PACKAGE_KEYS = ("times", "angle", "a", "e")


def is_companion(name: str, siblings: frozenset[str]) -> bool:
    """The periodograms, plots and summaries in an output folder of the `resonances` package."""
    extra = (
        name in ("summary.csv", "simulation.json", "simulation.cfg") or name.endswith(".png") or "-periodogram-" in name
    )
    return extra and "summary.csv" in siblings and any(other.startswith("data-") for other in siblings)


def holds_angles(file: InputFile, table: Table) -> bool:
    if _is_res_arg(table):
        return True
    if angles := angle_columns(table):
        # Beside a time and a brightness, `sigma` is an error.
        may_be_error = len(table.columns) > 2 and [table.keys[n] for n in angles] == ["sigma"]
        if not may_be_error:
            return True
        if not file.kinds:
            return bool(np.nanmin(table.numbers(angles[0])) <= 0 or np.ptp(table.numbers(angles[0])) > 3)
    if file.kinds:
        return AngleSeries.kind in file.kinds
    if len(table.columns) != 2:
        return named_time_unit(table, 0).endswith("yr") and bool(body_columns(table, 0))
    time, values = table.numbers(0), table.numbers(1)
    usable = np.isfinite(time) & np.isfinite(values)
    if named_time_unit(table, 0).endswith("yr") or not usable.any():
        return bool(usable.any())
    time, values = time[usable], values[usable]
    # No star changes by a third while keeping within 360 counts.
    usual_range = np.ptp(np.percentile(values, [10, 90]))
    return bool(np.ptp(time) > 1e4 and values.min() >= -180 and values.max() <= 360 and usual_range > 60)


def _is_res_arg(table: Table) -> bool:
    if table.names or len(table.columns) != 4:
        return False
    return bool(np.mean(np.abs(np.hypot(table.numbers(1), table.numbers(2)) - 1) < 0.01) > 0.9)


def angle_columns(table: Table) -> list[int]:
    if table.has(*_PACKAGE_KEYS):
        return [table.keys.index("angle")]
    return [
        n
        for n, key in enumerate(table.keys)
        if ANGLE_WORDS & set(table.words(n)) and not re.search("cos|sin|filt|peri", key)
    ]


def time_column(file: InputFile, table: Table) -> int:
    timelike = [
        n for n in range(len(table.names)) if set(TIME_KEYS) & set(table.words(n)) or table.keys[n].endswith("yr")
    ]
    for column in (table.chosen(file.options.time_column), table.find(*TIME_KEYS), *timelike):
        if column is not None:
            return column
    if table.names and len(table.columns) > 2:
        raise table.ask("the time", "--time-column")
    return 0


def years(file: InputFile, table: Table, column: int, stated: str = "") -> tuple[Array, str]:
    """The class does not depend on the unit of time, so years are assumed where nothing says."""
    unit = file.options.time_unit or stated or named_time_unit(table, column)
    note = column_note("time", table.title(column), f"in {unit or 'yr'}", not unit)
    return table.numbers(column) * (TIME_UNITS_S[unit or "yr"] / YEAR_S), note


def _res_arg_years(file: InputFile, table: Table, column: int) -> tuple[Array, str]:
    """The programs that write these files differ: some give Myr, and some years."""
    if file.options.time_unit:
        return years(file, table, column)
    time = table.numbers(column)
    distinct = np.unique(time[np.isfinite(time)])
    span, step = (np.ptp(distinct), np.median(np.diff(distinct))) if len(distinct) > 1 else (0.0, 0.0)
    # No run outlasts the Sun or saves less often than each Myr. None ends within a century or saves every few days.
    plausible = {"Myr": span <= 10_000 and step <= 1, "yr": span >= 100 and step >= 0.01}
    units = [unit for unit in plausible if plausible[unit]]
    if len(units) != 1:
        raise OpenQuestion(
            f"Are the times, which span {span:g} in steps of {step:g}, years or Myr? Answer with --time-unit."
        )
    return years(file, table, column, units[0])[0], column_note("time", table.title(column), f"in {units[0]}", True)


def angle_series(time_yr: Array, angle_deg: Array, elements: Mapping[str, Array] = {}) -> tuple[AngleSeries, list[str]]:
    """Of the body's `elements`, it keeps those of `_FIELDS` that are known at all its times."""
    kept, notes = rows.usable_rows(time_yr, angle_deg, {})
    time_yr, angle_deg = time_yr[kept], angle_deg[kept] % 360
    if np.ptp(angle_deg) == 0:
        raise ReadError(f"the angle is constant: every value is {angle_deg[0]:g}°")
    first = rows.first_at_each_time(time_yr, angle_deg, notes)  # wrapped angles are never averaged
    known = {name: values[kept][first].astype(np.float32) for name, values in elements.items()}
    known = {name: values for name, values in known.items() if np.isfinite(values).all()}
    if "a" in known and known["a"].min() <= 0:
        del known["a"]
    angles = angle_deg[first].astype(np.float32)
    fields = {field: known.get(name) for name, field in _FIELDS.items()}
    return replace(AngleSeries(time_yr[first], angles), **fields), notes  # type: ignore[arg-type]


def rows_by_body(file: InputFile, table: Table, time_yr: Array) -> dict[str, Array]:
    """Each body's rows in order of time."""
    groups = rows.groups(table, rows.id_column(table, file.options.id_column))
    return {name: group[np.argsort(time_yr[group], kind="stable")] for (name,), group in groups}


def _own_elements(table: Table, package: bool) -> dict[str, Array]:
    """Those that the `resonances` package or vclass wrote beside the angle."""
    keys = {"a": "a", "e": "e", "inc": "inc"} if package else _FIELDS
    elements = {name: table.numbers(key) for name, key in keys.items() if table.has(key)}
    return {name: np.degrees(values) if package and name == "inc" else values for name, values in elements.items()}


def _with_argument(series: AngleSeries, text: str, nominal_a_au: float | None) -> AngleSeries:
    try:
        argument = parse_argument(text)
    except UsageError:  # the package has further names for secular resonances
        return series
    if not isinstance(argument, Argument):
        return series
    return replace(series, argument=argument.name, nominal_a_au=nominal_a_au or argument.nominal_a_au(AXES_AU))


def read_angles(file: InputFile, table: Table) -> list[Item]:
    res_arg, package = _is_res_arg(table), table.has(*_PACKAGE_KEYS)
    time = time_column(file, table)
    chosen = table.chosen(file.options.value_column)
    columns = [chosen] if chosen is not None else [3] if res_arg else angle_columns(table)
    bodies = [] if columns or len(table.columns) == 2 else body_columns(table, time)
    if not columns and not bodies and len(table.columns) != 2:
        raise table.ask("the angle", "--value-column")
    columns = columns or bodies or [1 - time]
    time_yr, time_note = (
        _res_arg_years(file, table, time) if res_arg else years(file, table, time, "yr" if package else "")
    )
    from_name = _PACKAGE_FILE.fullmatch(file.name.stem) if package else None
    format = "res-arg" if res_arg else "resonances" if package else "angle-table"

    groups = rows_by_body(file, table, time_yr)
    facts = facts_of(table)
    elements = _own_elements(table, package) if package or facts else {}
    stated = file.options.as_type(AngleOptions).angle_unit or ("deg" if res_arg else "rad" if package else "")
    # The bodies of one table share their unit, which a narrow libration does not show on its own.
    shared = angle_unit([table.numbers(n) for n in bodies], table.words(bodies[0]), stated) if bodies else None
    items = []
    for column in columns:
        angles = table.numbers(column)
        unit, is_assumed = shared or angle_unit([angles[part] for part in groups.values()], table.words(column), stated)
        angle_deg = np.degrees(angles) if unit == "rad" else angles
        for name, group in groups.items():
            series, notes = angle_series(time_yr[group], angle_deg[group], {k: v[group] for k, v in elements.items()})
            part = table.names[column] if len(columns) > 1 and not bodies else ""
            if bodies:
                name = body_name(table, column, file.name.stem)
            elif from_name:
                name, part = from_name[1], from_name[2] or ""
                series = _with_argument(series, part, None)
            elif facts:
                name, part = facts.get("object", name), facts.get("part", part)
                series = _with_argument(series, facts.get("argument", ""), float(facts.get("nominal_a_au", 0)))
                proper = np.array(facts["proper"].split(), float) if "proper" in facts else None
                series = replace(series, proper=proper, is_lost="lost" in facts)
            if (len(groups) > 1 or len(bodies) > 1) and ends_early(series.time_yr, time_yr):
                series = replace(series, is_lost=True)
            reading = [
                time_note,
                column_note("angle", table.title(column), f"in {unit}", is_assumed),
                *notes,
                *table.notes,
            ]
            items.append(file.item(series, format, reading, name, part))
    return items
