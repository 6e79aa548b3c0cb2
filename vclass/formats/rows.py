"""Choosing the rows of a table that are measurements, and saying which were dropped and why."""

from collections.abc import Iterator, Mapping

import numpy as np

from vclass.errors import ReadError
from vclass.formats.input_file import FEWEST_POINTS, MOST_POINTS
from vclass.formats.table import Table
from vclass.items import Array

ID_KEYS = ("object", "object_id", "objid", "obj_id", "star", "star_id", "target", "target_id", "name", "source_id")
MORE_ID_KEYS = ("oid", "tic", "tic_id", "ticid", "kic", "epic", "asteroid", "body", "particle", "id")


def id_column(table: Table, answer: str) -> int | None:
    """The column that names objects. One that differs from row to row names observations instead."""
    if answer:
        return table.chosen(answer)
    for key in (*ID_KEYS, *MORE_ID_KEYS):
        column = table.find(key)
        if column is not None and len(set(table.texts(column))) * FEWEST_POINTS <= len(table):
            return column
    return None


def groups(table: Table, *columns: int | None) -> Iterator[tuple[tuple[str, ...], Array]]:
    """Each combination of these columns' texts with its row numbers, in order of appearance."""
    if all(column is None for column in columns):
        yield ("",) * len(columns), np.arange(len(table))
        return
    rows: dict[tuple[str, ...], list[int]] = {}
    texts = [[""] * len(table) if column is None else table.texts(column) for column in columns]
    for row, key in enumerate(zip(*texts, strict=True)):
        rows.setdefault(key, []).append(row)
    yield from ((key, np.array(numbers)) for key, numbers in rows.items())


def usable_rows(time: Array, values: Array, rejects: Mapping[str, Array]) -> tuple[Array, list[str]]:
    """Row numbers in order of time, and a note for each reason that dropped some."""
    if len(time) > MOST_POINTS:
        raise ReadError(f"it has {len(time):,} points, over the limit of {MOST_POINTS:,} for one item")
    kept = np.isfinite(time) & np.isfinite(values)
    if not kept.any():
        raise ReadError(f"every {'value' if np.isfinite(time).any() else 'time'} is NaN, blank or not a number")
    notes = [f"dropped {np.sum(~kept):,} rows with a blank, a limit or no number"] * (not kept.all())
    for reason, rejected in rejects.items():
        if count := int(np.sum(kept & rejected)):
            notes.append(f"dropped {count:,} rows {reason}")
            kept &= ~rejected
    rows = np.flatnonzero(kept)
    if len(rows) < FEWEST_POINTS:
        raise ReadError("; ".join([f"only {len(rows)} usable points, fewer than {FEWEST_POINTS}", *notes]))
    return rows[np.argsort(time[rows], kind="stable")], notes


def merge_repeats(time: Array, values: Array, notes: list[str]) -> tuple[Array, Array]:
    """Average the values that share a time. `time` is sorted."""
    first = np.r_[True, np.diff(time) > 0]
    if first.all():
        return time, values
    if np.sum(~first[1:] & (np.diff(values) != 0)) > 0.3 * len(time) or first.sum() < FEWEST_POINTS:
        raise ReadError(
            "many rows share a time but not a value: the times are rounded too far (see --time-column), "
            "or the table holds several objects (see --id-column)"
        )
    notes.append(f"merged {np.sum(~first):,} rows that repeat a time")
    starts = np.flatnonzero(first)
    return time[first], np.add.reduceat(values, starts) / np.diff(np.r_[starts, len(time)])
