"""Bringing files into a project. It can be stopped at any point, and goes on from there when run again."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from vclass.formats.image import angle_axis
from vclass.formats.options import ReadOptions
from vclass.items import AngleImage
from vclass.progress import SILENT, Progress
from vclass.project.item_table import Entry
from vclass.project.payload import Link, pack
from vclass.project.store import Store
from vclass.workflows.parallel import map_chunks
from vclass.workflows.reading import Failure, Paths, file_chunks, file_size, list_files, read_files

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

    def __str__(self) -> str:
        parts = [f"Imported {self.added:,} item{'s' * (self.added != 1)}"]
        parts += [f"{self.known:,} were in the project already"] * bool(self.known)
        parts += [f"{self.skipped_files:,} unchanged files were imported before"] * bool(self.skipped_files)
        parts += [f"{len(self.failures):,} could not be read"] * bool(self.failures)
        link_note = " The data is linked, not copied in: keep the files, or pack the project."
        return "; ".join(parts) + "." + link_note * self.linked


def import_files(
    store: Store,
    paths: Paths,
    options: ReadOptions = ReadOptions(),
    progress: Progress = SILENT,
    link: bool | None = None,
) -> ImportReport:
    """With `link` left open, an import of over 1 GB is linked and a smaller one copied in."""
    progress.update("Listing files", 0, 1)
    files, failures = list_files(paths)
    if link is None:
        link = sum(map(file_size, files)) > LINKED_ABOVE_BYTES
    report = ImportReport(linked=link and not options.join, failures=failures)
    fresh = [
        file
        for file in files
        if options.join or options.angle_range or not store.items.was_imported(_fingerprint(file, options))
    ]
    report.skipped_files = len(files) - len(fresh)

    done = 0
    progress.update("Importing", 0, len(fresh))
    shared = (options, store.task.kinds, store.path.parent if report.linked else None)
    for count, entries, fingerprints, failed in map_chunks(_read_entries, shared, file_chunks(fresh, options)):
        with store.database.writing():
            before = len(store.items)
            rows, added = store.items.add(entries)
            if options.angle_range:  # the same picture is the same item, so a new answer corrects the old one
                set_angle_range(store, [row for row in rows if row <= before], options.angle_range)
            store.items.mark_imported(fingerprints)
        report.added += added
        report.known += len(entries) - added
        report.failures += failed
        progress.update("Importing", done := done + count, len(fresh))
    return report


def set_angle_range(store: Store, rows: Sequence[int], angle_range: str, progress: Progress = SILENT) -> None:
    """Say how the angle axis of these images runs. Their predictions are dropped, and their labels stay."""
    bottom_deg, note = angle_axis(angle_range)
    for chunk in progress.chunks("Changing the angle axis", rows, 200):
        with store.database.writing():
            changed = []
            for row in chunk:
                item = store.items.load(row)
                if isinstance(item.data, AngleImage) and item.data.bottom_deg != bottom_deg:
                    store.items.copy_in({row: pack(replace(item.data, bottom_deg=bottom_deg))})
                    store.items.set_reading(row, [*item.reading[:1], note])
                    changed.append(row)
            store.models.forget(changed)


def _fingerprint(file: str, options: ReadOptions) -> bytes:
    try:
        status = os.stat(file)
    except OSError:
        return b""
    described = (os.path.abspath(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns, vars(options))
    return hashlib.sha256(ascii(described).encode()).digest()[:16]


def _read_entries(
    shared: tuple[ReadOptions, tuple[str, ...], Path | None], files: Sequence[str]
) -> tuple[int, list[Entry], list[bytes], list[Failure]]:
    options, kinds, link_from = shared
    if options.join:
        items, failures = read_files(files, options, kinds)
        return len(files), [Entry.of(item) for item in items], [], failures
    entries, fingerprints, failures = [], [], []
    for file in files:
        fingerprint = _fingerprint(file, options)
        items, failed = read_files([file], options, kinds)
        link = Link.to(Path(file), link_from, options) if items and link_from else None
        entries += [Entry.of(item, link) for item in items]
        fingerprints += [fingerprint] * bool(items)
        failures += failed
    return len(files), entries, fingerprints, failures
