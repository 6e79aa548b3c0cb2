"""Reading many files: one that cannot be read is named with the cause, and the rest go on."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vclass.errors import OpenQuestion, ReadError
from vclass.files import StrPath
from vclass.formats.input_file import MOST_POINTS, printable
from vclass.formats.options import ReadOptions
from vclass.formats.registry import find_files, read_file
from vclass.items import DAY_S, Item, LightCurve, name_items
from vclass.photometry.visits import find_visit_starts
from vclass.tasks import Task, get_task

Paths = StrPath | Iterable[StrPath]
CHUNK_BYTES = 4_000_000
CHUNK_FILES = 200


@dataclass(frozen=True)
class Failure:
    source: str
    cause: str
    is_question: bool = False

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


def list_files(paths: Paths) -> tuple[list[str], list[Failure]]:
    """As text, which for a million files takes a quarter of the memory."""
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    found = [find_files(path) for path in given]
    failures = [
        Failure(str(path), "the folder holds no files to read")
        for path, files in zip(given, found, strict=True)
        if not files
    ]
    return list(dict.fromkeys(file for files in found for file in files)), failures


def file_size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:  # reading it will name the cause
        return 0


def file_chunks(files: Iterable[str], options: ReadOptions) -> Iterator[list[str]]:
    """Batches of about equal work. Files that are to be joined have to be read together."""
    chunk, size = [], 0
    for file in files:
        chunk.append(file)
        size += file_size(file)
        if not options.join and (size >= CHUNK_BYTES or len(chunk) >= CHUNK_FILES):
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def read_files(files: Sequence[str], options: ReadOptions, kinds: tuple[str, ...]) -> tuple[list[Item], list[Failure]]:
    items, failures = [], []
    for file in files:
        try:
            items += read_file(Path(file), options, kinds)
        except ReadError as error:
            failures.append(Failure(printable(file), str(error), isinstance(error, OpenQuestion)))
        except Exception as error:  # one strange file must not end a run over thousands
            failures.append(Failure(printable(file), f"it could not be read ({type(error).__name__}: {error})"))
    return (_joined(items, failures) if options.join else items), failures


def _joined(items: list[Item], failures: list[Failure]) -> list[Item]:
    groups = defaultdict(list)
    for n, item in enumerate(items):
        groups[(item.object, item.catalogue.get("band")) if isinstance(item.data, LightCurve) else n].append(item)
    joined = []
    for group in groups.values():
        try:
            joined.append(_join(list({item.key: item for item in group}.values())))
        except ReadError as error:
            failures += [Failure(item.source, str(error)) for item in group]
    return joined


def _join(items: list[Item]) -> Item:
    if len(items) == 1:
        return items[0]
    curves = [item.data for item in items if isinstance(item.data, LightCurve)]
    if sum(len(curve.time_s) for curve in curves) > MOST_POINTS:
        raise ReadError(f"joined, {items[0].object} would pass the limit of {MOST_POINTS:,} points")
    dated = all(curve.start_jd is not None for curve in curves)
    if dated:
        curves.sort(key=lambda curve: curve.start_jd or 0)
        offsets = np.array([((curve.start_jd or 0) - (curves[0].start_jd or 0)) * DAY_S for curve in curves])
    else:  # visits are combined in power, so their distance in time does not matter
        offsets = np.cumsum([0, *(3 * curve.time_s[-1] + DAY_S for curve in curves[:-1])])
    time_s = np.concatenate([curve.time_s + offset for curve, offset in zip(curves, offsets, strict=True)])
    if (np.diff(time_s) <= 0).any():
        raise ReadError(f"the light curves of {items[0].object} overlap in time, so they cannot be joined")
    firsts = np.cumsum([0, *(len(curve.time_s) for curve in curves[:-1])])
    starts = np.concatenate(
        [first + find_visit_starts(curve.time_s) for first, curve in zip(firsts, curves, strict=True)]
    )
    instruments = {curve.instrument for curve in curves}
    flux = np.concatenate([curve.flux_ppt for curve in curves])
    curve = LightCurve(
        time_s, flux, starts, instruments.pop() if len(instruments) == 1 else "", curves[0].start_jd if dated else None
    )
    note = f"joined {', '.join(Path(item.source).name for item in items)}" + "; no dates, so the gaps are arbitrary" * (
        not dated
    )
    return replace(
        items[0], data=curve, part=str(items[0].catalogue.get("band") or ""), reading=(note, *items[0].reading)
    )


def with_ids(items: Sequence[Item]) -> list[Item]:
    names = name_items([(item.object, item.part, item.source) for item in items])
    return [replace(item, id=id, part=part) for item, (id, part) in zip(items, names, strict=True)]


def read(path: Paths, task: str | None = None, **options: Any) -> list[Item]:
    """The items in a file or folder. Raises `ReadError`, with each file and cause, if any cannot be read."""
    found = inspect(path, get_task(task) if task else None, ReadOptions().changed(options))
    if found.failures:
        raise (OpenQuestion if found.failures[0].is_question else ReadError)("\n".join(map(str, found.failures)))
    return found.items


@dataclass(frozen=True)
class Inspection:
    items: list[Item]
    failures: list[Failure]

    def as_dict(self) -> dict[str, Any]:
        return {
            "format": ", ".join(dict.fromkeys(item.format for item in self.items)),
            "questions": [failure.cause for failure in self.failures if failure.is_question],
            "errors": [str(failure) for failure in self.failures if not failure.is_question],
            "items": [
                {"id": item.id, "object": item.object, "part": item.part, "kind": item.kind, **item.data.summary()}
                | {"source": item.source, "reading": list(item.reading), "catalogue": dict(item.catalogue)}
                for item in self.items
            ],
        }


def inspect(paths: Paths, task: Task | None, options: ReadOptions) -> Inspection:
    files, empty = list_files(paths)
    items, failures = read_files(files, options, task.kinds if task else ())
    return Inspection(with_ids(items), empty + failures)


def first_readable(files: Sequence[str], task: Task | None, options: ReadOptions) -> tuple[str, Inspection]:
    """The first file that gives items or asks a question, since a folder may begin with a README."""
    tried = []
    for file in files[:10]:
        tried.append((file, found := inspect(file, task, options)))
        if found.items or found.failures[0].is_question:
            return tried[-1]
    return tried[0]


def likely_task(found: Inspection) -> Task | None:
    if found.items:
        return get_task("pulsation" if found.items[0].kind == "light_curve" else "resonance")
    question = next((failure.cause for failure in found.failures if failure.is_question), None)
    return get_task("resonance" if "--angle" in question else "pulsation") if question else None
