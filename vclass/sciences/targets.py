"""Keeping outputs from replacing inputs. Projects are guarded lower down, by `files.check_target`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vclass.core.errors import UsageError
from vclass.core.files import StrPath, check_target
from vclass.sciences.folders import find_files, is_companion_file
from vclass.tables.writers import written_columns

MIN_LEADING_COLUMNS = 3
"""A table is taken for a command's earlier output if it begins with this many of the command's columns."""


def check_output(path: Path, inputs: Iterable[StrPath], columns: Iterable[str] = ()) -> None:
    """Refuse a `path` that is a project, one of `inputs`, a file under one of them, or a companion of one.

    Files are compared by identity, so links do not hide them. `columns` are those of the table that is to be
    written: an earlier table of that kind may be replaced wherever it lies.
    """
    check_target(path)
    if not path.exists() or is_earlier_output(path, columns):
        return
    target = path.stat()
    for file in _reachable(inputs):
        try:
            same = os.path.samestat(os.stat(file), target)
        except (OSError, ValueError):  # an input that is gone, or a source that is no file
            continue
        if same:
            raise UsageError(f"The output would replace {file}, which is an input; choose another name than {path}.")


def check_figure_output(path: Path, inputs: Iterable[StrPath]) -> None:
    from vclass.core.figures.pages import check_figure_path  # matplotlib is slow to import

    check_figure_path(path, ".pdf", ".png", ".svg")
    check_output(path, inputs)


def is_earlier_output(path: Path, columns: Iterable[str]) -> bool:
    """Whether `path` is a table with these columns, or some of them, and with none that a person has added.

    A name that ends with * stands for all that begin so.
    """
    wanted = list(columns)
    if not wanted or not path.is_file():
        return False
    found = written_columns(path)
    if found[:MIN_LEADING_COLUMNS] != wanted[:MIN_LEADING_COLUMNS]:
        return False
    starts = ("p_", *(name[:-1] for name in wanted if name.endswith("*")))
    return all(name in wanted or name.startswith(starts) for name in found)


def without_outputs(paths: Sequence[Path], outputs: Iterable[Path]) -> list[Path]:
    """`paths` with outputs that passed `check_output` left out, so that a rerun does not read its own table."""
    earlier = {os.path.realpath(output) for output in outputs if output.exists()}
    kept = []
    for path in paths:
        real = Path(os.path.realpath(path))
        if any(Path(output).is_relative_to(real) for output in earlier):
            kept += [Path(file) for file in find_files(path) if os.path.realpath(file) not in earlier]
        else:
            kept.append(path)
    if paths and not kept:
        raise UsageError(f"There is nothing to read in {paths[0]} but the output, which it would replace.")
    return kept


def _reachable(inputs: Iterable[StrPath]) -> Iterator[str]:
    beside = set()
    for path in map(str, inputs):
        if os.path.isdir(path):
            yield from _files_under(path)
        elif path:
            yield path
            beside.add(os.path.dirname(path) or os.curdir)
    for folder in beside:
        yield from _companions(folder)


def _files_under(top: str) -> Iterator[str]:
    visited = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            folders.clear()
            continue
        visited.add(real)
        yield from (os.path.join(folder, name) for name in names)


def _companions(folder: str) -> list[str]:
    """The files that a reader may open along with another one in this folder."""
    try:
        names = frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if is_companion_file(name, names)]
