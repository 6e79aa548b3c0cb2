"""Bringing files into a project. It can be stopped at any point, and goes on from there when run again."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vclass.core.items import assumptions_in
from vclass.core.parallel import map_chunks
from vclass.core.progress import SILENT, Progress
from vclass.project.item_table import Entry
from vclass.project.payload import Link, pack
from vclass.project.store import Store
from vclass.sciences.protocol import Edits
from vclass.sciences.table import get_kind
from vclass.tables.options import ReadOptions
from vclass.workflows.reading.read import Failure, describe_assumptions, list_sources, read_sources
from vclass.workflows.reading.sources import FileSource, Inputs, Source, source_chunks

LINKED_ABOVE_BYTES = 1_000_000_000


@dataclass
class ImportReport:
    added: int = 0
    known: int = 0
    """Items that were in the project already."""
    skipped_files: int = 0
    """Files that were imported before and have not changed."""
    linked: bool = False
    failures: list[Failure] = field(default_factory=list)
    assumed: Counter[str] = field(default_factory=Counter)
    """For each assumption, the number of items that it was made for."""

    def __str__(self) -> str:
        parts = [f"Imported {self.added:,} {'item' if self.added == 1 else 'items'}"]
        if self.known:
            parts.append(f"{self.known:,} were in the project already")
        if self.skipped_files:
            parts.append(f"{self.skipped_files:,} unchanged files were imported before")
        if self.failures:
            parts.append(f"{len(self.failures):,} could not be read")
        summary = "; ".join(parts) + "."
        if self.linked:
            summary += " The data is linked, not copied in: keep the files, or pack the project."
        return "\n".join([summary, *describe_assumptions(self.assumed)])


def import_files(
    store: Store,
    inputs: Inputs,
    options: ReadOptions = ReadOptions(),
    progress: Progress = SILENT,
    link: bool | None = None,
) -> ImportReport:
    """With `link` left open, an import of over 1 GB is linked and a smaller one copied in."""
    progress.update("Listing files", 0, 1)
    sources, failures = list_sources(inputs)
    if link is None:
        link = sum(FileSource(file).size for file in sources.files) > LINKED_ABOVE_BYTES
    report = ImportReport(linked=link and not options.join, failures=failures)

    edits = {name: value for kind in store.task.kinds for name, value in get_kind(kind).edits_in(options).items()}

    def is_fresh(source: Source) -> bool:
        if options.join or edits or not store.items.was_imported(_fingerprint(source, options)):
            return True
        report.skipped_files += 1
        return False

    done = 0
    progress.update("Importing", 0, len(sources))
    shared = (options, store.task.kinds, store.path.parent if report.linked else None)
    chunks = source_chunks(filter(is_fresh, sources), options)
    for count, entries, fingerprints, failed in map_chunks(_read_entries, shared, chunks):
        with store.database.writing():
            before = len(store.items)
            rows, added = store.items.add(entries)
            if options.answers.get(
                "angle_range", ""
            ):  # the same picture is the same item, so a new answer corrects the old one
                edit_items(store, [row for row in rows if row <= before], edits)
            store.items.mark_imported(fingerprints)
        report.added += added
        report.known += len(entries) - added
        report.failures += failed
        report.assumed.update(what for entry in entries for what in assumptions_in(json.loads(entry.reading)))
        done += count
        progress.update("Importing", done + report.skipped_files, len(sources))
    progress.update("Importing", len(sources), len(sources))
    return report


def edit_items(store: Store, rows: Sequence[int], edits: Edits, progress: Progress = SILENT) -> None:
    """Their predictions are dropped, and their labels stay."""
    for chunk in progress.chunks("Editing", rows, 200):
        with store.database.writing():
            for row in chunk:
                item = store.items.load(row)
                kind = get_kind(item.kind)
                if (data := kind.edited(item.data, edits)) is not item.data:
                    store.items.copy_in({row: pack(data)})
                    store.items.set_reading(row, kind.edited_notes(item.reading, edits))
                    store.models.forget([row])


def _fingerprint(source: Source, options: ReadOptions) -> bytes:
    """Empty for what has to be read every time."""
    if not isinstance(source, FileSource):
        return b""
    try:
        status = os.stat(source.path)
    except OSError:
        return b""
    described = (
        os.path.abspath(source.path),
        status.st_size,
        status.st_mtime_ns,
        status.st_ctime_ns,
        sorted(options.answers.items()),
    )
    return hashlib.sha256(ascii(described).encode()).digest()[:16]


def _read_entries(
    shared: tuple[ReadOptions, tuple[str, ...], Path | None], sources: Sequence[Source]
) -> tuple[int, list[Entry], list[bytes], list[Failure]]:
    options, kinds, link_from = shared
    if options.join:
        items, failures = read_sources(sources, options, kinds)
        return len(sources), [Entry.of(item) for item in items], [], failures
    entries, fingerprints, failures = [], [], []
    for source in sources:
        fingerprint = _fingerprint(source, options)
        items, failed = read_sources([source], options, kinds)
        link = None
        if items and link_from and isinstance(source, FileSource):
            link = Link.to(Path(source.path), link_from, options)
        entries += [Entry.of(item, link) for item in items]
        if items and fingerprint:
            fingerprints.append(fingerprint)
        failures += failed
    return len(sources), entries, fingerprints, failures
