"""Importing a file again whose stored items lack some of what it holds."""

import json
from collections.abc import Sequence
from pathlib import Path

from vclass.core.errors import ReadError
from vclass.project.entry import Entry
from vclass.project.payload import Link
from vclass.project.steps import NewStep
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.tables.options import ReadOptions
from vclass.workflows.items.rereading import by_object, counterpart, is_alike, reading_changes, stored_item
from vclass.workflows.reading.read import read_sources
from vclass.workflows.reading.sources import FileSource


def complete(
    store: Store, source: FileSource, rows: Sequence[int], options: ReadOptions, step: NewStep
) -> tuple[int, bool]:
    """Fill in these items, or give them today's reading where that differs.

    Returns how many that were, and whether the file holds further items.
    """
    entries = {row: store.items.entry(row) for row in rows}
    items = read_sources([source], options, store.task.kinds)[0]
    if not items:  # today's reader asks a question, and the stored items hold the answer
        options = read_options(json.loads(entries[rows[0]].earlier_answers or "{}") | options.answers)
        items = read_sources([source], options, store.task.kinds)[0]
    named, known, keys = by_object(items), store.items.rows_of(item.key for item in items), []
    with store.database.writing():
        for row, entry in entries.items():
            try:
                item = counterpart(entry, named)
            except ReadError:
                continue
            if item.key == entry.key:
                link = Link.to(Path(source.path), store.path.parent, options) if entry.link else None
                store.add_items([Entry.of(item, link, options)])
                keys.append(item.key)
            elif item.key not in known and (present := stored_item(store, row)) and is_alike(present, item):
                store.steps.extend(step, reading_changes(store, row, item, options, present))
                keys.append(item.key)
    return len(keys), not items or len({*keys, *known}) < len(items)
