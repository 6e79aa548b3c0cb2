"""Adding the columns of a catalogue to items, by id or on the sky. A plan shows the matches before anything changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vclass.core.errors import ReadError, UsageError
from vclass.core.items import Array, Cell
from vclass.project.event_log import Author, Change
from vclass.project.store import Store
from vclass.tables.coordinates import (
    DEC_KEYS,
    MOTION_KEYS,
    RA_KEYS,
    matches_on_sky,
    motion_in,
    place_in,
    rivals_of_nearest,
    to_degrees,
)
from vclass.tables.input_file import InputFile
from vclass.tables.labels.header import NAME_KEYS, Vocabulary
from vclass.tables.labels.rows import catalogue_columns, read_tables, words
from vclass.tables.table import Table
from vclass.workflows.items.designations import Designations, catalogue_in

MATCHES = ("id", "sky")
RADIUS_ARCSEC = 3.0


@dataclass
class CataloguePlan:
    path: Path
    method: str = ""
    """How the rows were matched, in words."""
    values: dict[int, dict[str, Cell]] = field(default_factory=dict)
    matches: dict[str, str] = field(default_factory=dict)
    """For each item's id, what it matched."""
    unmatched: list[str] = field(default_factory=list)
    """Items that match no row."""
    ambiguous: list[str] = field(default_factory=list)
    """Items that match several rows, and so get none."""
    replaced: int = 0
    """How many values that the items have would change."""

    @property
    def source(self) -> str:
        return self.path.name

    def report(self, most: int = 20) -> str:
        def shown(names: Sequence[str]) -> str:
            return ", ".join(names if len(names) <= most else [*names[:most], "…"])

        total = len(self.matches) + len(self.unmatched) + len(self.ambiguous)
        lines = [f"{self.source}: {len(self.matches):,} of {total:,} items match {self.method}."]
        if self.matches:
            lines.append(
                f"Columns: {', '.join(dict.fromkeys(name for cells in self.values.values() for name in cells))}"
            )
        if by_other_name := [f"{id} = {match}" for id, match in self.matches.items() if match != id]:
            lines.append(f"Matches to check: {shown(by_other_name)}")
        if self.replaced:
            lines.append(f"{self.replaced:,} values that the items have are replaced.")
        if self.ambiguous:
            lines.append(f"{len(self.ambiguous):,} match several rows, and get none: {shown(self.ambiguous)}")
        if self.unmatched:
            lines.append(f"{len(self.unmatched):,} match no row: {shown(self.unmatched)}")
        return "\n".join(lines)

    def apply(self, store: Store, who: str) -> None:
        store.items.note_table(self.path)
        changes = [Change(row, "catalogue", value) for row, value in store.catalogue.changes_to(self.values).items()]
        store.steps.record(changes, Author(who, "imported", from_table=True), f"catalogue {self.source}")


def plan_catalogue(
    store: Store, path: Path, match: str | None = None, radius_arcsec: float = RADIUS_ARCSEC, id_column: str = ""
) -> CataloguePlan:
    """With no `match`, by id if any id matches, and else on the sky."""
    if match not in (None, *MATCHES) or not radius_arcsec > 0:
        raise UsageError("A catalogue is matched by id, or on the sky within a radius above 0.")
    plan, matcher = CataloguePlan(path.absolute()), Designations(store)
    try:
        table = read_tables(InputFile.open(path), Vocabulary(is_item=lambda text: bool(matcher.rows(text))))[0][0]
        columns = catalogue_columns(table)
        found: dict[int, list[int]] = {}
        if match != "sky":
            column, found = _by_id(store, table, matcher, id_column)
            plan.method, names = f"by the id in {table.title(column)}", words(table, column)
        if match == "id" or found or (match is None and (table.find(*RA_KEYS) is None or not _positions(store))):
            del columns[list(columns)[column]]
            described = {row: names[lines[0]] for row, lines in found.items()}
        else:
            found, apart = _on_the_sky(store, table, radius_arcsec)
            plan.method = f"on the sky, within {radius_arcsec:g}″"
            described = {row: f"row {lines[0] + 1} at {apart[row]:.2f}″" for row, lines in found.items()}
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from error
    rows = store.select().tolist()
    for row, record in zip(rows, store.columns().records(rows, ["id"]), strict=True):
        options = [
            {name: cells[n] for name, cells in columns.items() if cells[n] is not None} for n in found.get(row, ())
        ]
        if not options:
            plan.unmatched.append(str(record["id"]))
        elif any(option != options[0] for option in options):
            plan.ambiguous.append(str(record["id"]))
        else:
            plan.values[row], plan.matches[str(record["id"])] = options[0], described[row]
    present = store.catalogue.values(list(plan.values))
    plan.replaced = sum(
        present[row].get(name, cell) != cell for row, cells in plan.values.items() for name, cell in cells.items()
    )
    return plan


def _by_id(store: Store, table: Table, matcher: Designations, answer: str) -> tuple[int, dict[int, list[int]]]:
    """The id column that matches the most items, and for each item the table's rows."""
    named = [
        n for n, key in enumerate(table.keys) if key in NAME_KEYS or catalogue_in(key) or key.endswith(("_id", "name"))
    ]
    chosen = table.chosen(answer)
    results = []
    for column in (named or [0]) if chosen is None else [chosen]:
        found, catalogue = defaultdict(list), catalogue_in(table.keys[column]) if table.names else ""
        for line, name in enumerate(words(table, column)):
            for row in matcher.rows(name, catalogue) or (store.items.named(name) if "/" in name else ()):
                found[row].append(line)
        results.append((column, dict(found)))
    return max(results, key=lambda result: len(result[1]))


def _positions(store: Store) -> dict[int, tuple[float, float]]:
    return {row: place for row, cells in store.catalogue.values(store.select()).items() if (place := place_in(cells))}


def _on_the_sky(store: Store, table: Table, radius_arcsec: float) -> tuple[dict[int, list[int]], dict[int, float]]:
    """For each item the nearest row, with any that is nearly as near, and the distance to the nearest."""
    ra, dec, positions = table.find(*RA_KEYS), table.find(*DEC_KEYS), _positions(store)
    if ra is None or dec is None:
        raise ReadError(f"it has no columns for RA and Dec; it has {table.listing()}")
    if not positions:
        raise ReadError("no item has a position; their files give none, so add a catalogue with ra and dec by id first")
    ra_deg, dec_deg = _degrees(table, ra, 15), _degrees(table, dec, 1)
    if table.unit(ra) in ("h", "hr", "hourangle") and np.nanmax(ra_deg, initial=0) <= 24:
        ra_deg *= 15
    lines, rows = np.flatnonzero(np.isfinite(ra_deg) & (np.abs(dec_deg) <= 90)), list(positions)
    if not len(lines):
        raise ReadError(f"{table.title(ra)} and {table.title(dec)} hold no positions")
    cells = store.catalogue.values(rows)
    ours, our_motions = np.array(list(positions.values())).T, np.array([motion_in(cells[row]) for row in rows]).T / 1000
    theirs, their_motions = np.array([ra_deg, dec_deg])[:, lines], _motions(table)[:, lines]
    matches = matches_on_sky(ours, our_motions, theirs, their_motions, radius_arcsec)
    found = {rows[n]: lines[rivals_of_nearest(apart)].tolist() for n, apart in matches.items()}
    return found, {rows[n]: min(apart.values()) for n, apart in matches.items()}


def _degrees(table: Table, column: int, sexagesimal_deg: float) -> Array:
    """`Table.numbers` knows decimal commas. It is not asked about sexagesimal cells, whose blanks may look alike."""
    degrees = np.array([to_degrees(text, sexagesimal_deg) for text in words(table, column)])
    return degrees if np.isfinite(degrees).all() else np.where(np.isfinite(degrees), degrees, table.numbers(column))


def _motions(table: Table) -> Array:
    """In arcseconds a year. They are taken to be in mas unless the heading says arcseconds."""
    columns = [column for keys in MOTION_KEYS if (column := table.find(*keys)) is not None]
    if len(columns) < 2:
        return np.full((2, len(table.columns[0])), np.nan)
    in_arcsec = table.unit(columns[0]).startswith(("arcsec", "as"))
    return np.array([table.numbers(column) for column in columns]) / (1 if in_arcsec else 1000)
