"""Importing again a file that format 1 has read, where today's readers would ask about it or read it otherwise."""

import json
from collections.abc import Sequence
from pathlib import Path

from vclass.core.errors import ReadError
from vclass.project.entry import Entry
from vclass.project.migrations import format_1_answers
from vclass.project.payload import Link
from vclass.project.steps import NewStep
from vclass.project.store import Store
from vclass.sciences.options import read_options
from vclass.tables.options import ReadOptions
from vclass.workflows.items.rereading import counterpart, reading_changes
from vclass.workflows.reading.read import read_sources
from vclass.workflows.reading.sources import FileSource, file_fingerprint

# The options of format 1, in the order in which its fingerprints hold them.
_OPTIONS = (
    "time_column",
    "time_unit",
    "value_column",
    "value_kind",
    "id_column",
    "angle_unit",
    "angle_range",
    "angle",
    "object",
)


def is_unchanged_since_format_1(store: Store, path: str, options: ReadOptions) -> bool:
    """Whether format 1 imported this very file, with these options."""
    answers = {**{name: options.answers.get(name, "") for name in _OPTIONS}, "join": False}
    return options.answers.keys() <= answers.keys() and store.data.was_imported(file_fingerprint(path, answers))


def import_again(store: Store, source: FileSource, rows: Sequence[int], options: ReadOptions, step: NewStep) -> int:
    """Fill in the file's items, or give them today's reading where that differs. Returns how many changed."""
    entries = {row: store.items.entry(row) for row in rows}
    items = read_sources([source], options, store.task.kinds)[0]
    if not items:  # it has become a question, which the stored items answer
        options = read_options(format_1_answers(json.loads(entries[rows[0]].reading)) | options.answers)
        items = read_sources([source], options, store.task.kinds)[0]
    changed, keys = 0, {item.key for item in items}
    with store.database.writing():
        for row, entry in entries.items():
            try:
                item = counterpart(entry, items)
            except ReadError:
                continue
            if item.key == entry.key:
                link = Link.to(Path(source.path), store.path.parent, options) if entry.link else None
                changed += store.add_items([Entry.of(item, link, options)]).filled_in
            elif item.key not in store.items.rows_of(keys):
                store.steps.extend(step, reading_changes(store, row, item, options))
                changed += 1
    return changed
