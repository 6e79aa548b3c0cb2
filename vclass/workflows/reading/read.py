"""Reading many files: one that cannot be read is named with the cause, and the rest go on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vclass.core.errors import OpenQuestion, PartOfAnother, ReadError
from vclass.core.items import Data, Item, Question
from vclass.core.names import name_items
from vclass.core.notes import JOINED, assumptions_in, note
from vclass.core.tasks import Task
from vclass.sciences.options import read_options
from vclass.sciences.protocol import Span
from vclass.sciences.table import gathering_kind, get_kind, get_task, sciences
from vclass.tables.options import ReadOptions
from vclass.tables.pieces import first_rows
from vclass.workflows.reading.sources import Inputs, PieceSource, Source, Sources


@dataclass(frozen=True)
class Failure:
    source: str
    cause: str
    is_question: bool = False
    science: str = ""
    """The science whose reader asks."""

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


def list_sources(inputs: Inputs) -> tuple[Sources, list[Failure]]:
    sources = Sources.of(inputs)
    return sources, [Failure(folder, "the folder holds no files to read") for folder in sources.empty_folders]


def list_files(inputs: Inputs) -> tuple[list[str], list[Failure]]:
    sources, failures = list_sources(inputs)
    return sources.files, failures


def read_sources(
    sources: Iterable[Source], options: ReadOptions, kinds: tuple[str, ...]
) -> tuple[list[Item], list[Failure]]:
    items, failures = [], []
    for source in sources:
        try:
            items += source.read(options, kinds)
        except PartOfAnother:
            continue
        except OpenQuestion as question:
            failures.append(Failure(str(source), str(question), True, question.science))
        except ReadError as error:
            failures.append(Failure(str(source), str(error)))
        except Exception as error:  # one strange file must not end a run over thousands
            failures.append(Failure(str(source), f"it could not be read ({type(error).__name__}: {error})"))
    if kind := gathering_kind(kinds):
        return kind.gather(items), failures
    return (_joined(items, failures) if options.join else items), failures


def _joined(items: list[Item], failures: list[Failure]) -> list[Item]:
    groups = defaultdict(list)
    for n, item in enumerate(items):
        groups[(item.object, item.catalogue.get("band")) if get_kind(item.kind).join else n].append(item)
    joined = []
    for group in groups.values():
        try:
            distinct = list({item.key: item for item in group}.values())
            joined.append(join_items(distinct)[0] if len(distinct) > 1 else distinct[0])
        except ReadError as error:
            failures += [
                Failure(item.source, f"the {get_kind(item.kind).title} of {item.object}: {error}") for item in group
            ]
    return joined


def _points(data: Data) -> int:
    return int(data.summary().get("points") or 0)


def join_items(items: Sequence[Item]) -> tuple[Item, list[Span]]:
    """One item, named like the first, whose visits they are; and where each lies in it."""
    kind = get_kind(items[0].kind)
    if kind.join is None or any(item.kind != kind.name for item in items):
        raise ReadError(f"{kind.title} cannot be joined")
    data, spans = kind.join([item.data for item in items])
    text = f"joined {', '.join(Path(item.source).name for item in items)}"
    if data.summary().get("start_jd", 0) is None:
        text += "; no dates, so the gaps are arbitrary"
    given, kept = sum(_points(item.data) for item in items), _points(data)
    if kept < given:
        text += f"; {given - kept:,} points left out where a file of shorter cadence or less noise overlaps"
    assumed = (entry for item in items[1:] for entry in item.reading if assumptions_in([entry]))
    reading = tuple(dict.fromkeys([note(text, JOINED), *items[0].reading, *assumed]))
    part = str(items[0].catalogue.get("band") or "")
    return replace(items[0], data=data, part=part, reading=reading, fixed_key=""), spans


def with_ids(items: Sequence[Item]) -> list[Item]:
    names = name_items([(item.object, item.part, item.source, item.key) for item in items])
    return [replace(item, id=id, part=part, fixed_key=item.key) for item, (id, part) in zip(items, names, strict=True)]


def describe_assumptions(counts: Counter[str]) -> list[str]:
    """A line for each kind of assumption, with the number of items that it was made for."""
    return [f"Assumed for {count:,} {'item' if count == 1 else 'items'}: {what}." for what, count in counts.items()]


def read(path: Inputs, task: str | None = None, **options: Any) -> list[Item]:
    """Read the items in files, folders or tables.

    Parameters
    ----------
    path : path-like, astropy.table.Table, or a list of those
        A Table may be a TimeSeries, or lightkurve's LightCurve.
    task : str, optional
        The name of a task. Only its kinds of item are read, which settles what a bare table holds.
    **options
        Reading options, such as ``time_unit="h"``.

    Returns
    -------
    list of Item
        Each has its ``id``, its ``data``, its ``catalogue`` values, and what was ``assumed``.

    Raises
    ------
    VclassError
        If any file cannot be read. The message names each file and cause.
    """
    found = inspect(path, get_task(task) if task else None, read_options(options))
    if found.failures:
        raise (OpenQuestion if found.failures[0].is_question else ReadError)("\n".join(map(str, found.failures)))
    return found.items


@dataclass(frozen=True)
class Reading:
    items: list[Item]
    failures: list[Failure]
    is_partial: bool = False
    """Whether the file holds more items than these."""

    def as_dict(self) -> dict[str, Any]:
        return {
            "format": ", ".join(dict.fromkeys(item.format for item in self.items)),
            "questions": [failure.cause for failure in self.failures if failure.is_question],
            "errors": [str(failure) for failure in self.failures if not failure.is_question],
            "items": [
                {"id": item.id, "object": item.object, "part": item.part, "kind": item.kind, **item.data.summary()}
                | {"source": item.source, "reading": list(item.reading), "assumed": list(item.assumed)}
                | {"catalogue": dict(item.catalogue)}
                for item in self.items
            ],
        }


def inspect(inputs: Inputs, task: Task | None, options: ReadOptions) -> Reading:
    sources, empty = list_sources(inputs)
    items, failures = read_sources(sources, options, task.kinds if task else ())
    asked = [replace(item, question=Question(task.name if task else "")) for item in items]
    return Reading(with_ids(asked), empty + failures)


def first_readable(files: Sequence[str], task: Task | None, options: ReadOptions) -> tuple[str, Reading]:
    """The first file that gives items or asks a question, since a folder may begin with a README."""
    tried = []
    for file in files[:10]:
        tried.append((file, found := _inspect_start(file, task, options)))
        if found.items or any(failure.is_question for failure in found.failures):
            return tried[-1]
    return tried[0]


def _inspect_start(file: str, task: Task | None, options: ReadOptions) -> Reading:
    """Of a large table of many objects, only the first are read."""
    if content := first_rows(Path(file), options.id_column):
        items, failures = read_sources([PieceSource(file, content)], options, task.kinds if task else ())
        if items:
            return Reading(with_ids(items), failures, is_partial=True)
    return inspect(file, task, options)


def as_task_takes(found: Reading, task: Task) -> Reading:
    """For what was read before the task was known."""
    kind = gathering_kind(task.kinds)
    return replace(found, items=with_ids(kind.gather(found.items))) if kind else found


def likely_task(found: Reading) -> tuple[Task | None, str]:
    """The task that suits what was read, or the science that asked about it; and why."""
    kinds, asking = {item.kind for item in found.items[:1]}, [failure.science for failure in found.failures]
    for science in sciences():
        own = [item for item in found.items if item.kind in kinds & {kind.name for kind in science.kinds}]
        if own or (not kinds and science.name in asking):
            name, reason = science.likely_task(own)
            return get_task(name or science.tasks[0].task.name), reason
    return None, ""
