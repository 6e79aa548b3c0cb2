"""Finding the items that a row of a label table is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from vclass.core.names import composed
from vclass.project.store import Store
from vclass.tables.labels.rows import LabelRow
from vclass.workflows.items.designations import Designations

Parts = list[tuple[int, str, str]]
"""The row, part and source of an object's items."""


class Matcher:
    def __init__(self, store: Store) -> None:
        self._store, self._items = store, store.items

    def named(self, name: str) -> list[int]:
        """The items of an object, the item with an id, or the items of a file."""
        if not name:
            return []
        rows = self._items.named(name)
        if not rows and re.fullmatch(r"\d{1,15}\.0", name):  # as pandas writes whole numbers in a column with gaps
            rows = self._items.named(name.removesuffix(".0"))
        if not rows and not name.isdecimal():
            rows = self._by_file.get(composed(name)) or self._by_file.get(_file_name(name), [])
        # A short number may be a class code, which must not pass for an item.
        return rows or (self._designations.rows(name) if re.search(r"\d{4}", name) else [])

    @cached_property
    def _designations(self) -> Designations:
        return Designations(self._store)

    def match(self, entries: Sequence[LabelRow]) -> list[list[int]]:
        """The rows of the project for each entry."""
        per_object: dict[str, Counter[str]] = defaultdict(Counter)
        for entry in entries:
            per_object[entry.object][entry.source] += 1
        per_source = Counter(entry.source for entry in entries)
        matches = []
        for entry in entries:
            if not entry.object:
                matches.append(self.named(entry.id))
            elif parts := self._items.parts_of(entry.object):
                matches.append(_choose_part(entry, parts, per_object[entry.object]))
            elif entry.source:  # the same file may have given its item another name
                rows = self._by_file.get(composed(entry.source), [])
                matches.append(rows if len(rows) == per_source[entry.source] == 1 else [])
            else:  # plots of the `resonances` package are named BODY_RESONANCE
                matches.append(self._items.named(f"{entry.object}_{entry.part}"))
        return matches

    @cached_property
    def _by_file(self) -> dict[str, list[int]]:
        """By whole paths, and by the names, with or without their extension, that a single file has."""
        files: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, _, _, source in self._items.identities(self._store.select()):
            name = _file_name(source)
            for key in {composed(source), name, name.rpartition(".")[0]} - {""}:
                files[key][source].append(row)
        return {key: next(iter(sources.values())) for key, sources in files.items() if len(sources) == 1}


def _steps(path: str) -> list[str]:
    """The file's name and then its folders, of a path from any system."""
    return composed(path).replace("\\", "/").split("/")[::-1]


def _file_name(path: str) -> str:
    return _steps(path)[0]


def _shared_steps(first: str, second: str) -> int:
    pairs = zip(_steps(first), _steps(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _same_file(source: str, parts: Parts, sources: Counter[str]) -> Parts:
    """The items whose path ends most like `source`, and more so than the table's other paths do."""
    if exact := [item for item in parts if item[2] == source]:
        return exact
    shared = [_shared_steps(source, item[2]) for item in parts]
    if max(shared) <= max((_shared_steps(source, other) for other in sources if other != source), default=0):
        return []
    return [item for item, count in zip(parts, shared, strict=True) if count == max(shared)]


def _choose_part(entry: LabelRow, parts: Parts, sources: Counter[str]) -> list[int]:
    """Ids depend on which parts a project has, so an item is found by its file and its part.

    `sources` counts the table's rows about this object, by their file.
    """
    wanted, file_name = composed(entry.part), _file_name(entry.source)
    same_file = _same_file(entry.source, parts, sources) if entry.source else []
    if len(same_file) == 1 and sources[entry.source] == 1:
        row, part, _ = same_file[0]
        # A part that only repeats the file's path tells nothing more; two bands of one file do.
        if not (part and wanted) or _is_from_path(wanted, entry.source) or _is_from_path(part, same_file[0][2]):
            return [row]
    if found := [row for row, part, _ in same_file if composed(part) == wanted]:
        return found
    if len(found := [row for row, part, _ in same_file if _unnumbered(part) == _unnumbered(wanted)]) == 1:
        return found
    # Among files of one name, a part with that name tells only the order in which they were imported.
    if file_name and wanted.startswith(file_name) and sum(_file_name(other) == file_name for other in sources) > 1:
        return []
    wanted = wanted or file_name
    if found := [row for row, part, source in parts if wanted and (composed(part) or _file_name(source)) == wanted]:
        return found
    if sources.total() == 1 and (not entry.part or (len(parts) == 1 and not parts[0][1])):
        return [row for row, _, _ in parts]
    return []


def _unnumbered(part: str) -> str:
    """Without the number that tells equal parts of different files apart."""
    return re.sub(r"-\d+$", "", composed(part))


def _is_from_path(part: str, source: str) -> bool:
    return composed(part) in _steps(source) or _unnumbered(part) in _steps(source)
