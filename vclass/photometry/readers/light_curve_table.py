"""From the columns of a table to light curves in ppt."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import DAY_S, Array, Item
from vclass.core.notes import assumption, column_note, note
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median
from vclass.photometry.data.visits import find_visit_starts
from vclass.photometry.readers import time_units
from vclass.photometry.readers.column_roles import band_of, named_value_kind
from vclass.photometry.readers.error_units import errors_of
from vclass.photometry.readers.grouping import with_groupings
from vclass.photometry.readers.layout import Layout
from vclass.photometry.readers.options import CurveOptions
from vclass.photometry.readers.time_column import coarse_precision, find_time, read_times, refuse_if_folded
from vclass.photometry.readers.value_column import find_error, find_values
from vclass.photometry.readers.value_kinds import has_no_scale, infer_value_kind, placeholders, to_ppt
from vclass.photometry.spectrum.artefacts import instrument_by_cadence
from vclass.tables import rows
from vclass.tables.coordinates import header_position, row_positions
from vclass.tables.input_file import InputFile
from vclass.tables.table import Table, plain_name
from vclass.tables.time_units import TIME_UNITS_S, named_time_unit

MAX_NAMED_FAILURES = 20
MOST_ROWS = 2 / 3
_PHYSICAL_UNIT = re.compile(r"electron|e-? ?/ ?s|jy|erg|ct|count|adu|cps", re.IGNORECASE)


@dataclass(frozen=True)
class _Points:
    """The usable rows of one object and band, in order of time."""

    time: Array
    values: Array
    errors: Array | None
    precision: float
    notes: list[str]


class _Failure(NamedTuple):
    object: str
    band: str
    cause: str

    def __str__(self) -> str:
        return f"left out {f'{self.object} {self.band}'.strip() or 'the rows without a name'}: {self.cause}"


def read_light_curves(file: InputFile, table: Table, layouts: list[Layout]) -> list[Item]:
    """One item per object and band. One with too few points is named in the notes of its object, or of the first."""
    items: list[Item] = []
    failures: list[_Failure] = []
    layouts = _completed(file, table, layouts)
    for layout in layouts:
        items += _read_layout(file, table, layout, failures, is_alone=len(layouts) == 1)
    if not items:
        raise ReadError(failures[0].cause if failures else "it holds no rows of data")
    first, lost = {item.object: n for n, item in reversed(list(enumerate(items)))}, list[str]()
    for failure in failures:
        if (n := first.get(failure.object) if failure.object else 0) is None:
            lost.append(str(failure))
        else:
            said = note(str(failure), assumed="a band or part with too few usable points is left out")
            items[n] = replace(items[n], reading=(*items[n].reading, said))
    if lost:
        short = "other objects of its file have too few usable points, and are left out"
        said = assumption(f"{len(lost):,} {short}", short)
        items[0] = replace(items[0], reading=(*items[0].reading, said, *lost[:MAX_NAMED_FAILURES]))
    return items


def _completed(file: InputFile, table: Table, layouts: list[Layout]) -> list[Layout]:
    """The layouts with all their columns: the user's choice, else the product's, else what can be told."""
    options = file.options.as_type(CurveOptions)
    time, value = table.chosen(options.time_column), table.chosen(options.value_column)
    if value is not None:
        own = replace(layouts[0], value=value, value_kind="", error=None, rows=None, notes=())
        layouts = [layout for layout in layouts if layout.value == value] or [own]
    if options.value_kind and layouts[0].rows is not None:  # the answer settles what the product left to each row
        stated = next((layout for layout in layouts if layout.value_kind == options.value_kind), layouts[0])
        layouts = [replace(stated, rows=None, notes=())]
    completed, ignored = [], _ignored(file, table)
    for layout in layouts:
        if time not in (None, layout.time):
            layout = replace(layout, time=time, time_unit="", zero_jd=None, time_system="")
        if layout.time is None:
            column, guessed = find_time(table)
            guesses = [assumption(f"the time is {table.title(column)}")] if guessed and len(table.columns) > 2 else []
            layout = replace(layout, time=column, notes=(*layout.notes, *guesses))
        if options.id_column or (layout.ids is None and not layout.name):
            layout = replace(layout, ids=rows.id_column(table, options.id_column))
        if layout.band is None and not layout.band_name:
            layout = replace(layout, band=rows.band_column(table))
        layout = replace(layout, **{name: None for name in ("ids", "band") if getattr(layout, name) in ignored})  # type: ignore[arg-type]
        if (band := table.chosen(options.band_column)) not in (None, layout.band):
            is_first = layout.band is None and not layout.band_name
            layout = replace(layout, band=band) if is_first else replace(layout, camera=band)
        completed += [layout] if layout.value is not None else _with_values(table, layout)
    if any(layout.time == layout.value for layout in completed):
        raise table.ask("the time, and which the brightness", "--time-column and --value-column")
    return completed


def _ignored(file: InputFile, table: Table) -> set[int | None]:
    """One answer serves all the files of an import, so a table need not have these columns."""
    names = [name.strip() for name in file.options.as_type(CurveOptions).ignore_columns.split(",")]
    return {table.chosen(name) for name in names if name and (name.isdecimal() or table.has(plain_name(name)))}


def _with_values(table: Table, layout: Layout) -> list[Layout]:
    assert layout.time is not None
    columns, guessed = find_values(table, layout.time, {layout.ids, layout.band, layout.camera})
    if guessed:
        layout = replace(layout, notes=(*layout.notes, assumption(f"the brightness is {table.title(columns[0])}")))
    if len(columns) == 1:
        return [replace(layout, value=columns[0])]
    return [replace(layout, value=n, band_name=band_of(table, n)) for n in columns]


def _read_layout(file: InputFile, table: Table, layout: Layout, failures: list[_Failure], is_alone: bool) -> list[Item]:
    assert layout.time is not None
    assert layout.value is not None
    time, form = read_times(table, layout.time)
    error = find_error(table, layout.time, layout.value) if layout.error is None else layout.error
    named_kind, values = layout.value_kind or named_value_kind(table, layout.value), table.numbers(layout.value)
    errors = None if error is None else errors_of(table, error, layout.value, named_kind)
    if not (layout.format and (layout.name or layout.ids is not None)):
        measured = np.where(placeholders(values, named_kind), np.nan, values)
        days = time if form == "number" else time / DAY_S
        layout = with_groupings(table, layout, days, measured, {error, *_ignored(file, table)})
    assert layout.time is not None
    assert layout.value is not None
    found: dict[tuple[str, str, str], tuple[_Points, Array]] = {}
    for (name, band, camera), group in rows.groups(table, layout.ids, layout.band, layout.camera, among=layout.rows):
        if form == "number" and not found:
            refuse_if_folded(table, layout.time, time[group])
        rejects = {reason: mask[group] for reason, mask in layout.rejects.items()}
        rejects["with a placeholder such as 99.99"] = placeholders(values[group], _answered_kind(file) or named_kind)
        try:
            kept, notes = rows.usable_rows(time[group], values[group], rejects)
            # Where bands stand side by side, blanks are the rows of another.
            if len(kept) < MOST_ROWS * (len(group) if is_alone else np.isfinite(values[group]).sum()):
                notes.append(assumption("over a third of the rows are blank, limits or flagged, and are left out"))
            points = _points(table, layout.time, group[kept], time, values, errors, notes)
            found[name, band or layout.band_name, camera] = points, group
        except ReadError as failure:
            failures.append(_Failure(name, band or layout.band_name or layout.part, str(failure)))
    if not found:
        return []

    # A column has one unit, which its longest light curve shows best.
    longest = max((points for points, _ in found.values()), key=lambda points: len(points.time))
    if form != "number":
        layout = replace(layout, time_unit="s", zero_jd=time_units.UNIX_ZERO_JD if form == "date" else None)
    layout = _with_units(file, table, layout, longest, named_kind, dated=form != "number")
    position, positions = header_position(table), row_positions(table)
    items = []
    for (name, band, camera), (points, group) in found.items():
        part = f"{band if layout.band is not None else layout.part or band} {camera}".strip()
        curve, notes = _curve(table, layout, points, f"{band} {camera}".strip())
        catalogue = {**(position or positions(group)), **layout.catalogue, **({"band": band} if band else {})}
        format, reading = layout.format or table.format, [*layout.notes, *notes, *table.notes]
        items.append(file.item(curve, format, reading, name or layout.name, part, catalogue))
    return items


def _points(
    table: Table, column: int, kept: Array, time: Array, values: Array, errors: Array | None, notes: list[str]
) -> _Points:
    time, values = time[kept], values[kept]
    precision = coarse_precision(table, column, time)
    try:
        starts = rows.first_at_each_time(time, values, notes)
    except ReadError:
        if not precision:
            raise
        raise ReadError(
            f"the times in {table.title(column)} are rounded to steps of {precision:.3g}, so that many rows share a "
            "time; save them in double precision, with all their digits"
        ) from None
    counts = np.append(starts[1:], len(time)) - starts
    values = np.add.reduceat(values, starts) / counts
    if np.ptp(values) == 0:
        raise ReadError(f"the brightness is constant: every value is {values[0]:g}")
    if errors is not None:
        errors = np.where((errors[kept] > 0) & ~placeholders(errors[kept], ""), errors[kept], np.nan)
        errors = np.sqrt(np.add.reduceat(errors**2, starts)) / counts if np.isfinite(errors).any() else None
    return _Points(time[starts], values, errors, precision, notes)


def _with_units(file: InputFile, table: Table, layout: Layout, points: _Points, named_kind: str, dated: bool) -> Layout:
    assert layout.time is not None
    assert layout.value is not None
    unit = layout.time_unit if dated else file.options.time_unit or layout.time_unit
    if not unit and (unit := named_time_unit(table, layout.time) or _header_time_unit(table)):
        time_units.check_named_unit(points.time, unit)
    stated, unit = unit, unit or time_units.infer_time_unit(points.time, _exposure_s(table))
    time_note = column_note("time", table.title(layout.time), f"in {unit}", not stated)

    physical = _PHYSICAL_UNIT.search(" ".join([table.unit(layout.value), *table.words(layout.value)])) is not None
    kind = _answered_kind(file) or layout.value_kind or infer_value_kind(points.values, named_kind, physical)
    is_assumed = kind not in (_answered_kind(file), named_kind)
    value_note = column_note("brightness", table.title(layout.value), f"as {kind}", is_assumed)
    return replace(layout, time_unit=unit, value_kind=kind, notes=(time_note, value_note, *layout.notes))


def _answered_kind(file: InputFile) -> str:
    return file.options.as_type(CurveOptions).value_kind


def _header_time_unit(table: Table) -> str:
    unit = str(table.meta.get("TIMEUNIT", "")).strip()
    return unit if unit in TIME_UNITS_S else ""


def _exposure_s(table: Table) -> float | None:
    column = table.find("exptime", "exp_time", "exposure", "exposure_s", "exptime_s", "texp", "t_exp")
    if column is None or table.unit(column) not in ("", "s", "sec"):
        return None
    seconds = table.numbers(column)
    # Exposures under a second are more likely given in the unit of the time.
    return float(np.median(seconds[seconds >= 1])) if np.mean(seconds >= 1) > 0.5 else None


def _curve(table: Table, layout: Layout, points: _Points, band: str) -> tuple[LightCurve, list[str]]:
    assert layout.time is not None
    assert layout.value is not None
    unit_s, notes = TIME_UNITS_S[layout.time_unit], list[str]()
    time_s = (points.time - points.time[0]) * unit_s
    first_day = float(points.time[0]) * unit_s / DAY_S
    zero_jd = time_units.time_zero_jd(table, layout.time, first_day) if layout.zero_jd is None else layout.zero_jd
    instrument = layout.instrument or instrument_by_cadence(float(median(np.diff(time_s))))
    if instrument != layout.instrument:
        notes.append(assumption("Kepler short cadence, by its 58.85 s step"))
    kind = "difference" if layout.value_kind == "flux" and has_no_scale(points.values) else layout.value_kind
    if kind == "difference":
        notes.append("no reference flux, so no amplitudes in ppt")
    if points.precision:
        notes.append(f"the times are rounded to {points.precision * unit_s:.3g} s, which is coarse for their cadence")
    brightness = to_ppt(points.values, points.errors, kind)
    curve = LightCurve(
        time_s,
        brightness.flux_ppt,
        find_visit_starts(time_s),
        instrument,
        start_jd=None if zero_jd is None else zero_jd + first_day,
        start_d=first_day,
        error_ppt=brightness.error_ppt,
        band=band or band_of(table, layout.value),
        median_mag=brightness.median_mag,
        difference_unit=(table.unit(layout.value) or "flux units") if kind == "difference" else "",
        time_precision_s=points.precision * unit_s,
        time_system=layout.time_system or time_units.time_system(table, layout.time, is_dated=zero_jd is not None),
    )
    return curve, notes + points.notes
