"""Reading the files of stored items again. The items keep their keys, and so their labels."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vclass.core.errors import ReadError, UsageError
from vclass.core.items import Item
from vclass.core.names import composed
from vclass.core.progress import SILENT, Progress
from vclass.project.entry import Entry
from vclass.project.event_log import Author, Change
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.sciences.reading import read_file
from vclass.sciences.table import get_kind
from vclass.tables.options import ReadOptions
from vclass.workflows.items.changes import edit_changes, step_title


def read_again(
    store: Store, rows: Sequence[int], answers: Mapping[str, Any], who: str, progress: Progress = SILENT
) -> tuple[int, list[str]]:
    """`answers` go on top of each item's own options. Returns how many items changed, and why others could not."""
    read_options(answers)  # refuses unknown ones
    if answers.get("join") or answers.get("object"):
        raise UsageError("Stored items are joined or renamed as they are, without reading them again.")
    changes, failures, count = [], [], 0
    found: dict[tuple[str, str], list[Item]] = {}
    for row in progress.each("Reading", rows):
        entry, options = store.items.entry(row), read_options({**store.items.answers(row), **answers})
        try:
            path = _file_of(store, row, entry)
            place = (str(path), json.dumps(options.answers))
            if place not in found:
                found = {place: read_file(path, options, store.task.kinds)}
            item = counterpart(entry, found[place])
        except ReadError as error:
            failures.append(f"{store.items.id_of(row)}: {error}")
            continue
        if own := reading_changes(store, row, item, options):
            changes += own
            count += 1
    store.steps.record(changes, Author(who), step_title(store, "new reading of", sorted({c.row for c in changes})))
    return count, failures


def _file_of(store: Store, row: int, entry: Entry) -> Path:
    if any(note.startswith("joined ") for note in json.loads(entry.reading)):
        raise ReadError("it was joined from several files; remove it, and import those again")
    link = store.data.links([row]).get(row)
    path = (link and link.locate(store.path.parent)) or Path(entry.source)
    if not path.is_file():
        raise ReadError(f"its file {entry.source} is not there")
    return path


def counterpart(entry: Entry, items: Sequence[Item]) -> Item:
    """The item of a new reading of its file that stands for a stored one."""
    named = [item for item in items if item.object == composed(entry.object)]
    if len({item.object for item in items}) == 1:  # its folder or an option may have named it
        named = list(items)
    for alike in ([i for i in items if i.key == entry.key], named, [i for i in named if i.part == entry.part]):
        if len(alike) == 1:
            return alike[0]
    raise ReadError(f"read so, its file holds {len(items):,} items, and none of them is clearly this one")


def reading_changes(store: Store, row: int, item: Item, options: ReadOptions) -> list[Change]:
    """The events that put a new reading in force; none if it is the same as the present one."""
    edits = dict(get_kind(item.kind).edits_in(options))
    try:
        present = store.items.load(row, edited=False)
    except ReadError:
        present = None
    same_data = (
        present is not None
        and replace(present, object=item.object, fixed_key="").key == replace(item, fixed_key="").key
    )
    changes = []
    if not (same_data and present and present.reading == item.reading and not store.items.incomplete([row])):
        changes.append(Change(row, "read", store.data.add_reading(Entry.of(item, options=options))))
    if not same_data:  # edits and a solution speak of the data as it was
        edits = dict.fromkeys(store.items.edits(row)) | edits
        if store.items.solution(row) is not None:
            changes.append(Change(row, "solution", "null"))
    return changes + edit_changes(store, [row], edits)
