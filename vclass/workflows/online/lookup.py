"""Looking the items of a project up. Nothing is written until every service has answered in full."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Cell
from vclass.core.names import catalogue_name
from vclass.core.progress import SILENT, Progress
from vclass.core.spill import Spill
from vclass.project.columns import LOOKED_UP
from vclass.project.event_log import Author, Change
from vclass.project.store import Store
from vclass.sciences.table import science_of
from vclass.services import cds, mast
from vclass.services.calls import ServiceError
from vclass.tables.coordinates import Place, place_in
from vclass.workflows.online.counterparts import counterparts

PRIVACY = (
    "The positions of the items go to the CDS (cds.unistra.fr, France). The names of those without a position go to "
    "MAST (mastresolver.stsci.edu, USA), unencrypted. No light curve, label or path is sent."
)
PICTURE_PRIVACY = "The position of this item goes to the CDS (cds.unistra.fr, France)."
ITEMS_AT_ONCE = 5000
MIN_NAME_LENGTH = 4
"""A shorter name, such as M1 or C3, is more likely the user's own than a catalogue's."""
FIELD = "picture of the field"
Values = dict[int, dict[str, Cell]]


@dataclass
class LookupReport:
    counts: Counter[str] = field(default_factory=Counter)
    """Of the items that were `looked_up`, and of those with each other column."""
    earlier: int = 0
    unplaced: int = 0

    def __str__(self) -> str:
        counts, sentences = self.counts, []
        if counts["looked_up"]:
            found = "{gaia_name:,} are in Gaia DR3, {vsx_name:,} in VSX and {simbad_name:,} in SIMBAD".format_map(
                counts
            )
            sentences.append(f"Of {counts['looked_up']:,} items that were looked up, {found}.")
        if counts["gaia_rivals"]:
            sentences.append(f"{counts['gaia_rivals']:,} lie between Gaia sources, and get none of them.")
        if self.unplaced:
            sentences.append(f"{self.unplaced:,} items have no position, and no name that MAST knows.")
        if self.earlier:
            sentences.append(f"{self.earlier:,} items had been looked up before.")
        return " ".join(sentences) or "There are no items to look up."


@dataclass
class Lookup:
    answers: Spill[Values]
    report: LookupReport

    def apply(self, store: Store, who: str) -> None:
        """As one step. What an earlier lookup gave, and this one does not, is cleared."""

        def changes() -> Iterator[list[Change]]:
            for values in self.answers.values():
                wanted = {row: dict.fromkeys(LOOKED_UP) | cells for row, cells in values.items()}
                yield [Change(row, "catalogue", value) for row, value in store.catalogue.changes_to(wanted).items()]

        store.steps.record_in_parts(changes(), Author(who, "imported", from_table=True), "lookup")


def plan_lookup(store: Store, rows: Sequence[int], again: bool = False, progress: Progress = SILENT) -> Lookup:
    """Without `again`, items that have been looked up are left as they are."""
    blur_arcsec = science_of(store.task).blur_arcsec
    if blur_arcsec is None:
        raise UsageError("Only stars can be looked up, and this project's items are none.")
    lookup, today = Lookup(Spill(), LookupReport()), datetime.now(UTC).date().isoformat()
    try:
        for chunk in progress.chunks("Looking up", rows, ITEMS_AT_ONCE):
            known = store.catalogue.values(chunk)
            wanted = [row for row in chunk if again or "looked_up" not in known[row]]
            places, values = _places(store, {row: place_in(known[row]) for row in wanted}, progress)
            # The parts of one object share a request.
            rows_at: dict[float, dict[Place, list[int]]] = defaultdict(lambda: defaultdict(list))
            for row, name, format in store.items.formats(list(places)):
                rows_at[blur_arcsec(name, format)][places[row]].append(row)
            for blur, at in rows_at.items():
                for own_rows, cells in zip(at.values(), counterparts(np.array(list(at)), blur, progress), strict=True):
                    values |= {row: values.get(row, {}) | cells | {"looked_up": today} for row in own_rows}
            lookup.answers.add(values)
            lookup.report.counts.update(name for cells in values.values() for name in cells)
            lookup.report.earlier += len(chunk) - len(wanted)
            lookup.report.unplaced += len(wanted) - len(places)
    except ServiceError as error:
        raise ServiceError(f"{error} Nothing has changed.") from error
    return lookup


def _places(store: Store, given: dict[int, Place | None], progress: Progress) -> tuple[dict[int, Place], Values]:
    """Those that can be had, and as catalogue values the ones that came from a name."""
    unplaced = store.items.identities([row for row, place in given.items() if place is None])
    names = {row: catalogue_name(name) for row, _, name, _ in unplaced}
    asked = [name for name in dict.fromkeys(names.values()) if len(name) >= MIN_NAME_LENGTH and not name.isdecimal()]
    by_name = mast.resolve(asked, progress)
    resolved = {row: by_name[name] for row, name in names.items() if name in by_name}
    values: Values = {row: {"ra_deg": ra, "dec_deg": dec} for row, (ra, dec) in resolved.items()}
    return {row: place for row, place in given.items() if place} | resolved, values


def field_of(store: Store, row: int) -> tuple[float, float]:
    """The width of an item's picture, and the radius at which a neighbour's light counts for half, in arcseconds."""
    blur_arcsec, ((_, name, format),) = science_of(store.task).blur_arcsec, store.items.formats([row])
    blur = blur_arcsec(name, format) if blur_arcsec else 0.0
    return max(8 * blur, 90.0), float(np.sqrt(2 * np.log(2))) * blur


def field_picture(store: Store, row: int, progress: Progress = SILENT) -> bytes:
    """A JPEG, which the project keeps."""
    if kept := store.data.kept(FIELD, row):
        return kept
    place = place_in(store.catalogue.values([row])[row])
    if place is None:
        raise UsageError("This item has no position. Look it up first, or add a catalogue that gives one.")
    picture = cds.field_picture(place, field_of(store, row)[0], progress)
    store.data.keep(FIELD, row, picture)
    return picture
