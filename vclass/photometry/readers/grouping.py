"""Accounting for the columns that a reading leaves unused. One may tell stars, bands or cameras apart."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from vclass.core.errors import OpenQuestion
from vclass.core.items import DAY_S, Array
from vclass.core.names import natural_order
from vclass.core.notes import assumption
from vclass.photometry.data.star import BY_WAVELENGTH
from vclass.photometry.readers.column_roles import Role, role_of
from vclass.photometry.readers.group_evidence import Groups
from vclass.photometry.readers.layout import Layout
from vclass.tables import rows
from vclass.tables.coordinates import DEC_KEYS, RA_KEYS, SAME_PLACE_ARCSEC, row_positions, separation_arcsec
from vclass.tables.headings import Grouping, grouping_of
from vclass.tables.input_file import MIN_ITEM_POINTS
from vclass.tables.table import Table, is_number
from vclass.tables.time_units import TIME_UNITS_S, named_time_unit

MAX_BANDS = 12
MAX_CURVES_TESTED = 3
_BAND = re.compile(
    r"(?i:ztf|sdss|lsst|ps1?|gaia|atlas)?[ _.:-]*"
    rf"(?:{'|'.join(BY_WAVELENGTH)}|Rc|Ic|[CT][VBGR]|w|q|W[34])(?:['p]|[ _-]band)?"
)
_DESIGNATION = re.compile(
    r"\d{6,}|(?i:tic|kic|epic|hd|hip|tyc|gaia|ztf|ogle|sn|wd|star|obj|j)[ _A-Za-z-]*\d.*"
    r"|(?:V\d+|[A-Z]{1,2})[ _][A-Z][A-Za-z][a-z]"
)
_UNSET = ("", "0", "0.0", "false", "f", "n", "no", "ok", "good", "nan", "none")


def with_groupings(table: Table, layout: Layout, time: Array, values: Array, ignored: set[int | None]) -> Layout:
    """The layout with each column that is shown to matter. Raises a question if it is unclear what one stands for.

    A product's own columns are known, so only one that a user has added to tell stars apart is looked for.
    """
    usable = np.isfinite(time) & np.isfinite(values) & (True if layout.rows is None else layout.rows)
    taken = {layout.time, layout.value, layout.error, layout.ids, layout.band, *ignored}
    headings = {n: grouping_of(table.names[n]) if table.names else Grouping.UNKNOWN for n in range(len(table.columns))}
    columns = [n for n in headings if n not in taken and _may_group(table, n, headings[n], bool(layout.format))]
    columns.sort(key=lambda n: _holds_fractions(table, n))

    @cache
    def meaning_beside(column: int, others: tuple[int, ...]) -> Grouping:
        texts = table.texts(column).astype(str)
        for own in largest_curves(others):
            meaning = _meaning(table, layout, headings[column], texts[own], own, time[own], values[own])
            if meaning is Grouping.OBJECT or (meaning is not Grouping.HARMLESS and not layout.format):
                return meaning
        return Grouping.HARMLESS

    @cache
    def largest_curves(others: tuple[int, ...]) -> list[Array]:
        found = rows.groups(table, layout.ids, layout.band, layout.camera, *others, among=usable)
        return sorted((own for _, own in found), key=len, reverse=True)[:MAX_CURVES_TESTED]

    # Stars that are still mixed can hide a column's effect, or mimic one, so each is judged again beside the others.
    meanings = dict.fromkeys(columns, Grouping.HARMLESS)
    for column in columns * 2:
        settled = (n for n in columns if n != column and meanings[n] not in (Grouping.HARMLESS, Grouping.UNKNOWN))
        meanings[column] = meaning_beside(column, tuple(settled))
    grouped = layout
    for column, meaning in meanings.items():
        if meaning is not Grouping.HARMLESS:
            grouped = _grouped_by(table, grouped, column, meaning)
    return grouped


def _may_group(table: Table, column: int, heading: Grouping, of_product: bool) -> bool:
    if heading is Grouping.HARMLESS or (of_product and heading is not Grouping.UNKNOWN):
        return False
    if heading is Grouping.UNKNOWN and role_of(table, column) not in (Role.UNKNOWN, Role.OTHER):
        return False
    cells = table.columns[column]
    sample = set(map(str, cells[:: 1 + len(cells) // 500]))
    if _holds_fractions(table, column):  # a measurement, unless it takes few values
        return 1 < len(sample) <= min(len(cells), 250) / MIN_ITEM_POINTS and not of_product
    return len(sample) > 1 or len(set(cells)) > 1


def _holds_fractions(table: Table, column: int) -> bool:
    cells = table.columns[column]
    return any(
        is_number(text) and re.search(r"[.,]\d*[1-9]", text) for text in map(str, cells[:: 1 + len(cells) // 20])
    )


def _meaning(
    table: Table, layout: Layout, heading: Grouping, texts: Array, own: Array, time: Array, values: Array
) -> Grouping:
    """What the texts of one column stand for among the rows `own`; `UNKNOWN` if they matter, but it is unclear how."""
    names, number, counts = np.unique(texts, return_inverse=True, return_counts=True)
    if len(names) < 2 or counts.max() < MIN_ITEM_POINTS or 3 * len(names) > 2 * len(texts):
        return Grouping.HARMLESS
    if names[counts.argmax()].lower() in _UNSET and counts.max() > 0.65 * len(texts):
        return Grouping.HARMLESS
    if heading is not Grouping.CAMERA and all(map(_BAND.fullmatch, names)):
        return Grouping.BAND
    if _lie_apart(table, own, number):
        return Grouping.OBJECT
    assert layout.time is not None
    groups, days = Groups(time, values, number), TIME_UNITS_S[named_time_unit(table, layout.time) or "d"] / DAY_S
    are_designations = all(map(_DESIGNATION.fullmatch, names)) and heading is not Grouping.CAMERA
    if groups.follow_each_other:
        in_order = [natural_order(name) for name in names[groups.in_order_of_time]]
        counts_on = in_order == sorted(in_order) and all(re.search(r"\d", name) for name in names)
        if are_designations and not (counts_on and all(map(is_number, names))):
            return Grouping.OBJECT
        differ = groups.jump and (heading is not Grouping.UNKNOWN or not counts_on)
    else:
        differ = groups.share_times or (groups.start_again and heading is not Grouping.CAMERA)
        if not differ and _follows_brightness(names, groups):
            return Grouping.HARMLESS
        if groups.have_own_signals(days):
            return Grouping.OBJECT
        differ = differ or groups.have_own_levels(days)
    if not differ:
        return (
            Grouping.OBJECT
            if are_designations and layout.ids is None and not groups.follow_each_other
            else Grouping.HARMLESS
        )
    if heading is Grouping.CAMERA or heading is Grouping.OBJECT:  # a survey's own numbers for one named star
        return Grouping.CAMERA
    return Grouping.OBJECT if are_designations or (len(names) > MAX_BANDS and groups.start_again) else Grouping.UNKNOWN


def _follows_brightness(names: Array, groups: Groups) -> bool:
    """As the number of saturated pixels does: each value has its own slice of the brightness."""
    if len(names) < MIN_ITEM_POINTS or not all(map(is_number, names)):
        return False
    numbers = Table([], [list(names)], [""]).numbers(0)[groups.number]
    return bool(abs(np.corrcoef(numbers, groups.values)[0, 1]) > 0.5) and not groups.jump


def _lie_apart(table: Table, own: Array, number: Array) -> bool:
    """Whether the groups have their own places on the sky, and stay there."""
    if table.find(*RA_KEYS) is None or table.find(*DEC_KEYS) is None:
        return False
    position = row_positions(table)
    first, second = (own[number == group] for group in np.argsort(-np.bincount(number))[:2])
    within, between = (separation_arcsec(position(first), position(other)) for other in (first[::-1], second))
    return between > SAME_PLACE_ARCSEC and between > 10 * within


def _grouped_by(table: Table, layout: Layout, column: int, meaning: Grouping) -> Layout:
    title = table.title(column)
    if meaning is Grouping.UNKNOWN:
        answer = table.names[column] if table.names and table.names[column] else str(column + 1)
        raise OpenQuestion(
            f"What does {title} stand for? It sorts the rows into groups with their own level or run of times. "
            f"Answer with --id-column {answer} for stars, --band-column {answer} for bands or cameras, "
            f"or --ignore-columns {answer}."
        )
    field, what = {Grouping.OBJECT: ("ids", "stars"), Grouping.BAND: ("band", "bands")}.get(
        meaning, ("camera", "cameras")
    )
    if (before := getattr(layout, field)) is not None:
        column = table.add("", table.texts(before) + " " + table.texts(column))
    notes = (*layout.notes, assumption(f"{title} tells {what} apart"))
    return replace(layout, **{field: column}, notes=notes)  # type: ignore[arg-type]
