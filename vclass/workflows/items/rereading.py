"""Reading the files of stored items again. The items keep their keys, and so their labels."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from vclass.core.errors import ReadError, UsageError
from vclass.core.items import Item
from vclass.core.names import composed
from vclass.core.notes import JOINED, topic_of
from vclass.core.progress import SILENT, Progress
from vclass.project.entry import Entry
from vclass.project.event_log import Author, Change
from vclass.project.payload import file_hash
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.sciences.protocol import SOLUTION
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
    read = lru_cache(maxsize=2)(lambda path, options: by_object(read_file(path, options, store.task.kinds)))
    for row in progress.each("Reading", sorted(rows, key=lambda row: store.items.identities([row])[0][3])):
        entry, before = store.items.entry(row), store.items.answers(row)
        options = read_options({**before, **answers})
        try:
            present = stored_item(store, row)
            path = _file_of(store, row, present.reading if present else entry.notes, entry.source)
            item = counterpart(entry, read(path, options))
            as_before = partial(read, path, read_options(json.loads(entry.earlier_answers or "{}") | before))
            if not _is_same_object(store, row, entry, path, present, item, as_before):
                raise ReadError(f"its file {path} now holds other data; import it as a new item")
        except ReadError as error:
            failures.append(f"{store.items.id_of(row)}: {error}")
            continue
        if own := reading_changes(store, row, item, options, present):
            changes += own
            count += 1
    store.steps.record(changes, Author(who), step_title(store, "new reading of", sorted({c.row for c in changes})))
    return count, failures


def stored_item(store: Store, row: int) -> Item | None:
    """Without its edits; None if its data cannot be had."""
    try:
        return store.items.load(row, edited=False)
    except ReadError:
        return None


def _file_of(store: Store, row: int, notes: Sequence[str], source: str) -> Path:
    if JOINED in map(topic_of, notes):
        raise ReadError("it was joined from several files; remove it, and import those again")
    link = store.data.links([row]).get(row)
    path = (link and link.locate(store.path.parent)) or Path(source)
    if not path.is_file():
        raise ReadError(f"its file {source} is not there")
    return path


def by_object(items: Sequence[Item]) -> dict[str, list[Item]]:
    found = defaultdict(list)
    for item in items:
        found[item.object].append(item)
    return dict(found)


def counterpart(entry: Entry, items: Mapping[str, Sequence[Item]]) -> Item:
    """Among the items of a new reading of its file, by object, the one that stands for a stored one."""
    # A file's only object may have been named by its folder, or by an option.
    named = next(iter(items.values())) if len(items) == 1 else items.get(composed(entry.object), ())
    for alike in ([i for i in named if i.key == entry.key], named, [i for i in named if i.part == entry.part]):
        if len(alike) == 1:
            return alike[0]
    raise ReadError(f"read so, its file holds {sum(map(len, items.values())):,} items, and none is clearly this one")


def _is_same_object(
    store: Store,
    row: int,
    entry: Entry,
    path: Path,
    present: Item | None,
    item: Item,
    as_before: Callable[[], Mapping[str, Sequence[Item]]],
) -> bool:
    """Whether the file still holds the stored observations, read in the new way or in the earlier one."""
    link = store.data.links([row]).get(row)
    if item.key == entry.key or (link and file_hash(path) == link.sha256):
        return True
    if present and is_alike(present, item):
        return True
    try:
        earlier = counterpart(entry, as_before())
    except ReadError:
        return False
    return earlier.key == entry.key or (present is not None and is_alike(present, earlier))


def is_alike(old: Item, new: Item) -> bool:
    return _has_same_data(old, new) or get_kind(old.kind).alike(old.data, new.data)


def _has_same_data(old: Item, new: Item) -> bool:
    return replace(old, object=new.object, fixed_key="").key == replace(new, fixed_key="").key


def reading_changes(store: Store, row: int, item: Item, options: ReadOptions, present: Item | None) -> list[Change]:
    """The events that put a new reading in force; none if it is the same as `present`, the stored item."""
    kind, state = get_kind(item.kind), store.events.state(row)
    same_data, edits, changes = present is not None and _has_same_data(present, item), {}, []
    if not (same_data and present and present.reading == item.reading and not store.items.incomplete([row])):
        changes.append(Change(row, "read", store.data.add_reading(Entry.of(item, options=options))))
    if not same_data:  # some edits, and a solution, hold only for the old data
        given = {**state.edits, SOLUTION: state.solution}
        carried = kind.carried_edits(present.data, item.data, given) if present and present.kind == item.kind else {}
        edits = {name: carried.get(name) for name in state.edits if carried.get(name) != state.edits[name]}
        if carried.get(SOLUTION) != state.solution:
            changes.append(Change(row, "solution", "null"))
    return changes + edit_changes(store, row, edits | dict(kind.edits_in(options)))
