"""From the columns of a table to light curves in ppt."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from vclass.errors import OpenQuestion, ReadError
from vclass.formats import rows, units
from vclass.formats.input_file import InputFile
from vclass.formats.options import TIME_UNITS_S
from vclass.formats.table import Table, is_number
from vclass.items import DAY_S, Array, Cell, Item, LightCurve
from vclass.photometry.artefacts import instrument_by_cadence
from vclass.photometry.cleaning import robust_sigma
from vclass.photometry.visits import find_visit_starts

# Barycentric dates come first: they are the best, and often the only ones saved with enough digits.
TIME_KEYS = ("bjd_tdb", "bjd", "btjd", "bkjd", "time", "hjd", "jd", "mjd", "t", "times", "date", "datetime")
VALUE_KEYS = ("flux", "pdcsap_flux", "sap_flux", "rel_flux", "mag", "magnitude", "counts", "rate", "brightness")
BAND_KEYS = ("band", "filter", "filtercode", "passband", "phot_filter", "flt")
_NOT_A_VALUE = re.compile(r"err|sig|unc|std|lim|zp|bkg|sky|snr|^[de]_|_e$")
_WIDE_BAND = re.compile(r"(\w{1,2}?)_?(?:mag|flux)|(?:mag|flux)_(\w{1,2})")
_PLACEHOLDERS = (0, 9.999, 99, 99.9, 99.99, 99.999, 999, 999.9, 999.99, 9999, 99999)
UNIX_ZERO_JD = 2440587.5


@dataclass(frozen=True)
class Layout:
    """What a known product says about its table. Whatever is left out is looked for."""

    format: str = ""
    time: int | None = None
    time_unit: str = ""
    zero_jd: float | None = None
    value: int | None = None
    value_kind: str = ""
    band: int | None = None
    instrument: str = ""
    name: str = ""
    """The object, if the product names one; then no id column is looked for."""
    part: str = ""
    rejects: Mapping[str, Array] = field(default_factory=dict)
    """Rows to drop, by reason."""
    catalogue: Mapping[str, Cell] = field(default_factory=dict)


def read_light_curves(file: InputFile, table: Table, layouts: list[Layout]) -> list[Item]:
    """One item per object and band. Those with too few points are named in the others' notes."""
    chosen = table.chosen(file.options.value_column)
    if chosen is not None:
        layouts = [next((x for x in layouts if x.value == chosen), replace(layouts[0], value=chosen, value_kind=""))]
    elif layouts[0].value is None:
        layouts = _find_values(file, table, layouts[0])
    items, failures = [], []
    for layout in layouts:
        time_column = _find_time(file, table, layout)
        time, layout = _times(table, time_column, layout)
        assert layout.value is not None
        values = table.numbers(layout.value)
        ids = None if layout.name and not file.options.id_column else rows.id_column(table, file.options.id_column)
        band = table.find(*BAND_KEYS) if layout.band is None else layout.band
        for (name, band_name), group in rows.groups(table, ids, band):
            rejects = {reason: mask[group] for reason, mask in layout.rejects.items()}
            try:
                curve, notes = _curve(
                    file, table, replace(layout, time=time_column, rejects=rejects), time[group], values[group]
                )
            except OpenQuestion:
                raise
            except ReadError as error:
                failures.append((" ".join(filter(None, [name, band_name or layout.part])), str(error)))
                continue
            catalogue = {**layout.catalogue, **({"band": band_name} if band_name else {})}
            format, part = layout.format or table.format, band_name or layout.part
            items.append(file.item(curve, format, notes + table.notes, name or layout.name, part, catalogue))
    if not items:
        raise ReadError(failures[0][1])
    left_out = tuple(f"left out {name or 'the rows without a name'}: {cause}" for name, cause in failures)
    return [replace(item, reading=item.reading + left_out) for item in items[:1]] + items[1:]


def _find_time(file: InputFile, table: Table, layout: Layout) -> int:
    for column in (table.chosen(file.options.time_column), layout.time, table.find(*TIME_KEYS)):
        if column is not None:
            if column == layout.value:
                raise table.ask("the time, and which the brightness", "--time-column and --value-column")
            return column
    timelike = [n for n, key in enumerate(table.keys) if re.search(r"time|jd|date|secs?(_|$)|days?$|hours?$", key)]
    timelike = [n for n in timelike if not re.search("exp|corr|err", table.keys[n])]
    if timelike or (len(table.columns) <= 3 and layout.value != 0):
        return timelike[0] if timelike else 0
    if not table.names and _is_julian_date(table):
        return 0
    raise table.ask("the time", "--time-column")


def _is_julian_date(table: Table) -> bool:
    return bool(np.mean((table.numbers(0) > 2.4e6) & (table.numbers(0) < 2.5e6)) > 0.9)


def _find_values(file: InputFile, table: Table, layout: Layout) -> list[Layout]:
    exact = [table.keys.index(key) for key in VALUE_KEYS if key in table.keys]
    if exact:
        return [replace(layout, value=next((n for n in exact if np.isfinite(table.numbers(n)).any()), exact[0]))]
    named = [n for n, key in enumerate(table.keys) if units.named_value_kind(table, n) and not _NOT_A_VALUE.search(key)]
    if len(named) == 1:
        return [replace(layout, value=named[0])]
    bands = {n: match[1] or match[2] for n in named if (match := _WIDE_BAND.fullmatch(table.keys[n]))}
    if named and len(set(bands.values())) == len(named):
        return [replace(layout, value=n, part=band, catalogue={"band": band}) for n, band in bands.items()]
    if len(table.columns) == 1:
        raise ReadError("it has only one column; a light curve needs a time and a brightness")
    if len(table.columns) == 2:
        return [replace(layout, value=0 if (table.chosen(file.options.time_column) or table.find(*TIME_KEYS)) else 1)]
    # Time, value, error; but a first column that counts rows is no time.
    counts_rows = np.array_equal(np.diff(table.numbers(0)), np.ones(len(table) - 1))
    if not table.names and not counts_rows and (len(table.columns) == 3 or _is_julian_date(table)):
        return [replace(layout, value=1)]
    raise table.ask("the brightness", "--value-column")


def _times(table: Table, column: int, layout: Layout) -> tuple[Array, Layout]:
    if column != layout.time and layout.time is not None:
        layout = replace(layout, time_unit="", zero_jd=None)
    sample = str(table.columns[column][len(table) // 2]).strip()
    if is_number(sample) or not re.match(r"\d{4}-\d\d-\d\d", sample):
        return table.numbers(column), layout
    try:
        with warnings.catch_warnings(action="ignore"):  # numpy warns that it applies time zones
            dates = np.array(list(table.texts(column)), "datetime64[us]")
    except ValueError as error:
        raise ReadError(f"{table.title(column)} holds a date that is not ISO 8601 ({error})") from error
    return (dates - np.datetime64(0, "us")) / np.timedelta64(1, "s"), replace(
        layout, time_unit="s", zero_jd=UNIX_ZERO_JD
    )


def _curve(file: InputFile, table: Table, layout: Layout, time: Array, values: Array) -> tuple[LightCurve, list[str]]:
    assert layout.time is not None
    assert layout.value is not None
    named_kind = layout.value_kind or units.named_value_kind(table, layout.value)
    rejects = {
        **layout.rejects,
        "with a placeholder such as 99.99": _placeholders(values, file.options.value_kind or named_kind),
    }
    kept, notes = rows.usable_rows(time, values, rejects)
    time, values = rows.merge_repeats(time[kept], values[kept], notes)
    if np.ptp(values) == 0:
        raise ReadError(f"the brightness is constant: every value is {values[0]:g}")

    stated_unit = file.options.time_unit or layout.time_unit or units.named_time_unit(table, layout.time)
    unit = stated_unit or units.infer_time_unit(time)
    kind = file.options.value_kind or units.infer_value_kind(values, named_kind)
    time_s = (time - time[0]) * TIME_UNITS_S[unit]
    first_day = float(time[0]) * TIME_UNITS_S[unit] / DAY_S
    zero_jd = units.time_zero_jd(table, layout.time, first_day) if layout.zero_jd is None else layout.zero_jd
    instrument = layout.instrument or instrument_by_cadence(float(np.median(np.diff(time_s))))
    curve = LightCurve(
        time_s,
        units.to_ppt(values, kind).astype(np.float32),
        find_visit_starts(time_s),
        instrument,
        None if zero_jd is None else zero_jd + first_day,
    )
    return curve, [
        f"time: {table.title(layout.time)}, in {unit}" + " (assumed)" * (not stated_unit),
        f"brightness: {table.title(layout.value)}, as {kind}"
        + " (assumed)" * (kind not in (file.options.value_kind, named_kind)),
        *["Kepler short cadence, by its 58.85 s step"] * (instrument != layout.instrument),
        *notes,
    ]


def _placeholders(values: Array, kind: str) -> Array:
    """Round stand-in values far from the real ones; no magnitude is above 90."""
    suspects = np.isin(np.abs(values), _PLACEHOLDERS)
    real = values[np.isfinite(values) & ~suspects]
    if suspects.any() and len(real) > 2:
        suspects &= np.abs(values - np.median(real)) > 10 * (robust_sigma(real) or float(real.std()))
    else:
        suspects[:] = False
    placeholders: Array = suspects | (np.abs(values) > 90) if kind == "mag" else suspects
    return placeholders
