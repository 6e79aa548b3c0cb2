"""Finding the items that a row of a label table is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache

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
        objects = lru_cache(1000)(lambda name: _Object(self._items.parts_of(name), per_object[name]))
        matches = []
        for entry in entries:
            if not entry.object:
                matches.append(self.named(entry.id))
            elif objects(entry.object).parts:
                matches.append(objects(entry.object).choose_part(entry))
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


def _endings(path: str) -> list[tuple[str, ...]]:
    """The whole path first, and its file's name last."""
    steps = _steps(path)
    return [tuple(steps[:count]) for count in range(len(steps), 0, -1)]


def _grouped(parts: Parts, keys_of: Callable[[str, str], Iterable[Hashable]]) -> dict[Hashable, Parts]:
    """`keys_of` takes an item's part and source."""
    groups = defaultdict(list)
    for item in parts:
        for key in keys_of(*item[1:]):
            groups[key].append(item)
    return dict(groups)


class _Object:
    """Its items, and the table's rows about it, which `sources` counts by their file."""

    def __init__(self, parts: Parts, sources: Counter[str]) -> None:
        self.parts, self._sources, self._rows = parts, sources, sources.total()
        self._in_table = Counter(ending for source in sources for ending in _endings(source))
        self._by_path = _grouped(parts, lambda _, source: [source, *_endings(source)])
        self._by_title = _grouped(parts, lambda part, source: [composed(part) or _file_name(source)])
        self._by_part = _grouped(
            parts, lambda part, source: [(key, composed(part)) for key in (source, *_endings(source))]
        )

    def _same_file(self, source: str) -> Hashable:
        """The ending by which items' paths are most like `source`, and more so than the table's other paths are."""
        if source in self._by_path:
            return source
        own = (ending for ending in _endings(source) if self._in_table[ending] == 1)
        return next((ending for ending in own if ending in self._by_path), None)

    def choose_part(self, entry: LabelRow) -> list[int]:
        """Ids depend on which parts a project has, so an item is found by its file and its part."""
        wanted, file_name = composed(entry.part), _file_name(entry.source)
        ending = self._same_file(entry.source) if entry.source else None
        same_file = self._by_path.get(ending, [])
        if len(same_file) == 1 and self._sources[entry.source] == 1:
            row, part, source = same_file[0]
            # A part that only repeats the file's path tells nothing more; two bands of one file do.
            if not (part and wanted) or _is_from_path(wanted, entry.source) or _is_from_path(part, source):
                return [row]
        if alike := self._by_part.get((ending, wanted)):
            return [row for row, _, _ in alike]
        if len(found := [row for row, part, _ in same_file if _unnumbered(part) == _unnumbered(wanted)]) == 1:
            return found
        # Among files of one name, a part with that name tells only the order in which they were imported.
        if file_name and wanted.startswith(file_name) and self._in_table[file_name,] > 1:
            return []
        if (wanted or file_name) and (alike := self._by_title.get(wanted or file_name)):
            return [row for row, _, _ in alike]
        if self._rows == 1 and (not entry.part or (len(self.parts) == 1 and not self.parts[0][1])):
            return [row for row, _, _ in self.parts]
        return []


def _unnumbered(part: str) -> str:
    """Without the number that tells equal parts of different files apart."""
    return re.sub(r"-\d+$", "", composed(part))


def _is_from_path(part: str, source: str) -> bool:
    return composed(part) in _steps(source) or _unnumbered(part) in _steps(source)
