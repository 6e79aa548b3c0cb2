"""Choosing the rows of a table that are measurements, and saying which were dropped and why."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array
from vclass.tables.headings import Grouping, grouping_of
from vclass.tables.input_file import MAX_ITEM_POINTS, MIN_ITEM_POINTS
from vclass.tables.table import Table

ID_KEYS = ("object", "object_id", "objid", "obj_id", "star", "star_id", "target", "target_id", "name", "source_id")
MORE_ID_KEYS = (
    *("oid", "objectid", "diaobjectid", "asas_sn_id", "tic", "tic_id", "ticid", "kic", "epic"),
    *("asteroid", "body", "particle", "star_name", "id"),
)
BAND_KEYS = ("band", "filter", "filtercode", "passband", "phot_filter", "flt", "filt", "bandpass")


def _headed(table: Table, grouping: Grouping, first: Sequence[str]) -> list[int]:
    known = [table.keys.index(key) for key in first if table.has(key)]
    return known + [n for n, name in enumerate(table.names) if n not in known and grouping_of(name) is grouping]


def naming_columns(table: Table) -> list[int]:
    """Those whose headings say that they name objects, the surest first."""
    return _headed(table, Grouping.OBJECT, (*ID_KEYS, *MORE_ID_KEYS))


def id_column(table: Table, answer: str) -> int | None:
    """The column that names objects. One that differs from row to row names observations instead."""
    if answer:
        return table.chosen(answer)
    counts = {n: Counter(table.texts(n)) for n in naming_columns(table)}
    usual = [n for n, own in counts.items() if len(own) * MIN_ITEM_POINTS <= len(table)]
    # A column with one value and an unusual heading may hold a catalogue value, and no name.
    usual = [n for n in usual if len(counts[n]) > 1 or table.keys[n] in (*ID_KEYS, *MORE_ID_KEYS)]
    sparse = [n for n, own in counts.items() if sum(c for name, c in own.items() if name and c > 1) > 0.2 * len(table)]
    return next((n for n in (*usual, *sparse) if n in usual or len(counts[n]) > 1), None)


def band_column(table: Table) -> int | None:
    """One whose heading says so, and whose values are few."""
    headed = _headed(table, Grouping.BAND, BAND_KEYS)
    few = max(len(table) / MIN_ITEM_POINTS, 2)
    return next((n for n in headed if table.keys[n] in BAND_KEYS or 1 < len(set(table.texts(n))) <= few), None)


def groups(table: Table, *columns: int | None, among: Array | None = None) -> Iterator[tuple[tuple[str, ...], Array]]:
    """Each combination of these columns' texts with its row numbers, in order of appearance. `among` is a mask."""
    wanted = np.arange(len(table)) if among is None else np.flatnonzero(among)
    if all(column is None for column in columns):
        if len(wanted):
            yield ("",) * len(columns), wanted
        return
    texts = [np.full(len(wanted), "", object) if column is None else table.texts(column)[wanted] for column in columns]
    is_new = np.arange(len(wanted)) == 0
    for own in texts:
        is_new[1:] |= own[1:] != own[:-1]
    starts, numbers = np.flatnonzero(is_new), dict[tuple[str, ...], int]()
    keys = zip(*(own[starts] for own in texts), strict=True)
    number = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)[np.cumsum(is_new) - 1]
    members = np.split(wanted[np.argsort(number, kind="stable")], np.cumsum(np.bincount(number)))
    yield from zip(numbers, members, strict=False)


def usable_rows(time: Array, values: Array, rejects: Mapping[str, Array]) -> tuple[Array, list[str]]:
    """Row numbers in order of time, and a note for each reason that dropped some."""
    if len(time) > MAX_ITEM_POINTS:
        raise ReadError(f"it has {len(time):,} points, over the limit of {MAX_ITEM_POINTS:,} for one item")
    kept = np.isfinite(time) & np.isfinite(values)
    if not kept.any():
        raise ReadError(f"every {'value' if np.isfinite(time).any() else 'time'} is NaN, blank or not a number")
    notes = [] if kept.all() else [f"dropped {np.sum(~kept):,} rows with a blank, a limit or no number"]
    for reason, rejected in rejects.items():
        if count := int(np.sum(kept & rejected)):
            notes.append(f"dropped {count:,} rows {reason}")
            kept &= ~rejected
    rows = np.flatnonzero(kept)
    if len(rows) < MIN_ITEM_POINTS:
        raise ReadError("; ".join([f"only {len(rows)} usable points, fewer than {MIN_ITEM_POINTS}", *notes]))
    return rows[np.argsort(time[rows], kind="stable")], notes


def first_at_each_time(time: Array, values: Array, notes: list[str]) -> Array:
    """The index of the first of the rows that share each time. `time` is sorted."""
    first = np.append(True, time[1:] > time[:-1])
    if not first.all():
        if np.sum(~first[1:] & (np.diff(values) != 0)) > 0.3 * len(time) or first.sum() < MIN_ITEM_POINTS:
            raise ReadError(
                "many rows share a time but not a value: the times are rounded too far (see --time-column), "
                "or the table holds several objects (see --id-column)"
            )
        notes.append(f"merged {np.sum(~first):,} rows that repeat a time")
    return np.flatnonzero(first)
