"""Bringing files into a project. It can be stopped at any point, and goes on from there when run again."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vclass.core.items import assumptions_in
from vclass.core.parallel import map_chunks
from vclass.core.progress import SILENT, Progress
from vclass.project.entry import Entry
from vclass.project.payload import Link
from vclass.project.steps import NewStep
from vclass.project.store import Store
from vclass.sciences.table import gathering_kind, get_kind
from vclass.tables.input_file import printable
from vclass.tables.options import ReadOptions
from vclass.workflows.items.changes import edit_changes
from vclass.workflows.items.format_1 import import_again, is_unchanged_since_format_1
from vclass.workflows.labeller import default_labeller
from vclass.workflows.reading.read import Failure, describe_assumptions, list_sources, read_sources
from vclass.workflows.reading.sources import FileSource, Inputs, Source, file_fingerprint
from vclass.workflows.reading.whole_objects import arrange

LINKED_ABOVE_BYTES = 1_000_000_000


@dataclass
class ImportReport:
    added: int = 0
    known: int = 0
    """Items that were in the project already."""
    removed: int = 0
    """Items that were removed from the project, and stay so."""
    filled_in: int = 0
    """Known items that lacked something that their files have."""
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
        if self.removed:
            parts.append(f"{self.removed:,} were removed or joined earlier, and stay so")
        if self.filled_in:
            parts.append(f"{self.filled_in:,} were brought up to date from their files")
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
    who: str = "",
) -> ImportReport:
    """One step for `who` to undo. With `link` left open, an import of over 1 GB is linked and a smaller one copied."""
    progress.update("Listing files", 0, 1)
    sources, failures = list_sources(inputs)
    if link is None:
        link = sum(FileSource(file).size for file in sources.files) > LINKED_ABOVE_BYTES
    # A gathered item may come from several files, or from a table too large to read for each item.
    link = link and not gathering_kind(store.task.kinds)
    report = ImportReport(linked=link and not options.join, failures=failures)
    named = str(next(iter(sources))) if len(sources) == 1 else ""
    step = NewStep(store.steps, who or default_labeller(), f"import of {Path(named).name or f'{len(sources):,} files'}")
    gives_edits = any(get_kind(kind).edits_in(options) for kind in store.task.kinds)
    of_format_1 = store.items.format_1_sources()

    def is_fresh(source: Source) -> bool:
        if options.join or gives_edits or not isinstance(source, FileSource):
            return True
        rows = of_format_1.get(printable(str(Path(source.path).absolute())))
        if rows and is_unchanged_since_format_1(store, source.path, options):
            report.filled_in += import_again(store, source, rows, options, step)
        elif not store.data.was_imported(_fingerprint(source, options)):
            return True
        report.skipped_files += 1
        return False

    arranged = arrange(sources, options, store.task.kinds, progress)
    done = 0
    progress.update("Importing", 0, len(arranged))
    shared = (options, store.task.kinds, store.path.parent if report.linked else None)
    chunks = arranged.chunks(options, is_fresh)
    for count, entries, fingerprints, failed in map_chunks(_read_entries, shared, chunks):
        with store.database.writing():
            _store_entries(store, entries, options, step, report)
            store.data.mark_imported(fingerprints)
        report.failures += failed
        done += count
        progress.update("Importing", done + report.skipped_files, len(arranged))
    progress.update("Importing", len(arranged), len(arranged))
    return report


def _store_entries(
    store: Store, entries: Sequence[Entry], options: ReadOptions, step: NewStep, report: ImportReport
) -> None:
    read_again = store.items.rows_read_as(entry.key for entry in entries)
    report.known += sum(entry.key in read_again for entry in entries)
    entries = [entry for entry in entries if entry.key not in read_again]
    added = store.add_items(entries, step)
    removed = len(store.items.unlisted(added.rows))
    report.added += len(added.new)
    report.removed += removed
    report.known += len(entries) - len(added.new) - removed
    report.filled_in += added.filled_in
    report.assumed.update(what for entry in entries for what in assumptions_in(json.loads(entry.reading)))
    for row, entry in zip(added.rows, entries, strict=True):
        edits = get_kind(entry.kind).edits_in(options)
        if row in added.new or not edits:
            continue
        # The same data is the same item, so a new answer corrects the old one.
        if store.items.edits(row) or store.items.answers(row) != options.answers:
            store.steps.extend(step, edit_changes(store, [row], edits))


def _fingerprint(source: Source, options: ReadOptions) -> bytes:
    return file_fingerprint(source.path, sorted(options.answers.items())) if isinstance(source, FileSource) else b""


def _read_entries(
    shared: tuple[ReadOptions, tuple[str, ...], Path | None], sources: Sequence[Source]
) -> tuple[int, list[Entry], list[bytes], list[Failure]]:
    options, kinds, link_from = shared
    if options.join:
        items, failures = read_sources(sources, options, kinds)
        return len(sources), [Entry.of(item, options=options) for item in items], [], failures
    entries, fingerprints, failures = [], [], []
    for source in sources:
        fingerprint = _fingerprint(source, options)
        items, failed = read_sources([source], options, kinds)
        link = None
        if items and link_from and isinstance(source, FileSource):
            link = Link.to(Path(source.path), link_from, options)
        entries += [Entry.of(item, link, options) for item in items]
        if items and fingerprint:
            fingerprints.append(fingerprint)
        failures += failed
    return len(sources), entries, fingerprints, failures
