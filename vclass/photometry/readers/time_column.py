"""Finding the time of a light curve among a table's columns, and reading it."""

import re
import warnings

import numpy as np

from vclass.core.errors import OpenQuestion, ReadError
from vclass.core.items import DAY_S, Array
from vclass.photometry.data.robust import percentiles
from vclass.photometry.readers.column_roles import Role, role_of
from vclass.photometry.readers.time_units import is_julian_date, is_modified_julian_date
from vclass.tables.from_astropy import TIME_DIFFERENCES
from vclass.tables.table import Table
from vclass.tables.time_units import named_time_unit

# Barycentric dates come first: they are the best, and often the only ones saved with enough digits.
TIME_KEYS = ("bjd_tdb", "bjd", "btjd", "bkjd", "time", "hjd", "jd", "mjd", "t", "times", "date", "datetime")
_FOLDED = "it is a folded light curve, with a phase and no time; give the light curve before folding"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(r"\d{1,4}:\d\d:\d\d(\.\d+)?")


def find_time(table: Table) -> tuple[int, bool]:
    """The column, and whether it was told by its values alone."""
    if table.has("time_original"):  # lightkurve keeps it beside the phase of a folded curve
        return table.keys.index("time_original"), False
    exact = [table.keys.index(key) for key in TIME_KEYS if key in table.keys]
    named = exact + [n for n in range(len(table.names)) if n not in exact and role_of(table, n) is Role.TIME]
    if len(named) > 1:
        return _best_named(table, named), False
    if named:
        return named[0], False
    unnamed = [n for n in range(len(table.columns)) if role_of(table, n) is Role.UNKNOWN]
    if dated := [n for n in unnamed if _sample(table, n, _DATE) or _is_date(table.numbers(n))]:
        return dated[0], True
    if any("phase" in table.words(n) for n in range(len(table.names))):
        raise ReadError(_FOLDED)
    rising = [n for n in unnamed if _sample(table, n, _CLOCK) or is_monotonic(table.numbers(n))]
    clocks = [n for n in rising if not counts_rows(table.numbers(n)) and not _may_be_airmass(table.numbers(n))]
    if len(clocks) == 1 or clocks[:1] == [0]:
        return clocks[0], True
    if not clocks and 0 in unnamed and len(table.columns) <= (2 if rising else 3):
        return 0, True
    raise table.ask("the time", "--time-column")


def _best_named(table: Table, named: list[int]) -> int:
    """The first that is filled and not rounded too far; one with a known unit goes before one without."""
    times = {n: read_times(table, n)[0] for n in named}
    distinct = {n: len(np.unique(time[np.isfinite(time)])) for n, time in times.items()}
    whole = [n for n in named if distinct[n] >= 0.9 * max(distinct.values())]
    known = [n for n in whole if named_time_unit(table, n) or _is_date(times[n]) or _sample(table, n, _DATE)]
    return (known or whole)[0]


def _is_date(values: Array) -> bool:
    """Counts can lie in the same ranges, but they scatter from row to row."""
    if is_monotonic(values):
        return is_julian_date(values) or is_modified_julian_date(values)
    return is_julian_date(values) and float(np.nanmax(values)) < 2.47e6


def is_monotonic(values: Array) -> bool:
    """Nearly so: a table of several objects starts again with each."""
    steps = np.diff(values[np.isfinite(values)])
    steps = steps[steps != 0]
    return len(steps) > 0.2 * len(values) and bool(abs(np.mean(np.sign(steps))) > 0.8)


def counts_rows(values: Array) -> bool:
    return bool(np.all(values == np.round(values)) and np.mean(np.diff(values) == 1) > 0.9)


def _may_be_airmass(values: Array) -> bool:
    return bool(0.999 <= np.nanmin(values) < 2.5 and np.nanmax(values) < 6)


def _sample(table: Table, column: int, pattern: re.Pattern[str]) -> bool:
    cells = table.columns[column]
    return any(pattern.match(str(cell).strip()) for cell in cells[:: 1 + len(cells) // 5])


def read_times(table: Table, column: int) -> tuple[Array, str]:
    """The times, and their form: `number`, `date` (seconds from 1970) or `clock` (seconds from midnight)."""
    if _sample(table, column, _DATE):
        return _unix_seconds(table, column), "date"
    if not _sample(table, column, _CLOCK):
        return table.numbers(column), "number"
    parts = [text.split(":") if _CLOCK.fullmatch(text) else ["nan"] * 3 for text in table.texts(column)]
    seconds = np.array(parts, float) @ [3600, 60, 1]
    date = next((n for n in range(len(table.columns)) if _sample(table, n, re.compile(_DATE.pattern + "$"))), None)
    midnights = np.zeros(len(table)) if date is None else _unix_seconds(table, date)
    # The clock starts again at midnight, also where the date is that of the evening.
    known = np.isfinite(seconds + midnights)
    for midnight in np.unique(midnights[known]):
        night = known & (midnights == midnight)
        if seconds[night].max() < DAY_S:
            seconds[night] = np.unwrap(seconds[night], period=DAY_S)
    if date is None and np.mean(np.diff(seconds[known]) < -600) * len(table) >= 1 and is_monotonic(seconds):
        raise OpenQuestion(f"{table.title(column)} holds times of several nights without their dates; add the dates.")
    return midnights + seconds, "clock" if date is None else "date"


def _unix_seconds(table: Table, column: int) -> Array:
    texts = [text if _DATE.match(text) else "NaT" for text in table.texts(column)]
    # ASAS-SN writes the fraction of the day after the date.
    fractions = [re.fullmatch(r"(.{10})(\.\d+)", text) for text in texts]
    try:
        with warnings.catch_warnings(action="ignore"):  # numpy warns that it applies time zones
            dates = np.array([m[1] if m else text for m, text in zip(fractions, texts, strict=True)], "datetime64[us]")
    except ValueError as error:
        raise ReadError(f"{table.title(column)} holds a date that is not ISO 8601 ({error})") from error
    seconds: Array = (dates - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    return seconds + [float(match[2]) * DAY_S if match else 0 for match in fractions]


def refuse_if_folded(table: Table, column: int, time: Array) -> None:
    """lightkurve and astropy go on calling the phase `time`. `time` is that of one light curve, in the file's order."""
    time = time[np.isfinite(time)]
    if len(time) < 10 or (table.names and table.keys[column] == "time_original") or not (span := float(np.ptp(time))):
        return
    is_centred, steps = abs(time.min() + time.max()) < 0.02 * span, np.diff(time)
    is_stated = "PHNORM" in table.meta or "Folded" in str(table.meta.get("CREATOR"))
    is_stated |= is_centred and ("PERIOD" in table.meta or (TIME_DIFFERENCES in table.meta and not _is_even(steps)))
    # Rows that keep their order run through the same range again and again.
    returns = steps[steps < 0]
    is_sawtooth = 2 <= len(returns) < len(steps) / 3 and np.median(returns) < -0.6 * span and _is_even(steps[steps > 0])
    if is_stated or (
        is_sawtooth and _is_even(-returns) and len(np.unique(time)) > 0.5 * len(time) and time.min() < span
    ):
        raise ReadError(_FOLDED)


def _is_even(steps: Array) -> bool:
    return bool(np.mean(np.abs(steps - np.median(steps)) < 0.02 * np.median(steps)) > 0.8 and steps.min() > 0)


def coarse_precision(table: Table, column: int, time: Array) -> float:
    """The step to which these ascending times are rounded, if that is coarse for their cadence; else 0."""
    steps = np.diff(time)
    cadence = float(steps[steps <= percentiles(steps, [90])].mean())
    if getattr(table.columns[column], "dtype", np.dtype(float)).str[1:] == "f4":
        precision = float(np.spacing(np.float32(np.abs(time).max())))
        return precision if precision > 0.05 * cadence else 0.0
    # A spreadsheet saves only the digits that it shows.
    for precision in (1e-2, 1e-3, 1e-4):
        if precision > 0.25 * cadence and (is_julian_date(time) or is_modified_julian_date(time)):
            whole = np.round(steps / precision)
            if np.abs(steps / precision - whole).max() <= 1e-3:
                return precision if np.ptp(whole) else 0.0
    return 0.0
