"""Finding items by a catalogue number, written with or without its prefix."""

import re
from collections import defaultdict

from vclass.core.names import folded, object_key
from vclass.project.store import Store

_PREFIXES = {"ktwo": "epic", "kplr": "kic", "ticid": "tic", "kepid": "kic", "keplerid": "kic", "epicid": "epic"}
_CATALOGUES = ("tic", "kic", "epic", "hd", "hip", "toi", "koi", "gaiadr1", "gaiadr2", "gaiadr3", "gaiaedr3")
# Such as `TIC 0042`, `Gaia DR3 42` or `EPIC42_k2`; but in `HD 42 B` or `J0042+10` more of the name follows.
_DESIGNATION = re.compile(r"(gaia[ _]?e?dr\d|[a-z]*)[ _-]?0*(\d+)(?:\.0|_.*|-[cqs]\d.*)?")
_GROUPED = re.compile(r"\d{1,3}(?:[,.\s']\d{3}){2,}")  # as a spreadsheet may show a long number
MIN_BARE_DIGITS = 4
"""A shorter number matches only with the name of a catalogue on one side: else it may just count the rows."""


def _prefix(text: str) -> str:
    letters = re.sub(r"[ _]", "", text)
    return _PREFIXES.get(letters, letters)


def catalogue_in(heading: str) -> str:
    """The catalogue that a column such as `TIC` or `epic_id` is named for, or empty."""
    prefix = _prefix(folded(heading))
    return next((name for name in _CATALOGUES if prefix in (name, f"{name}id", f"{name}number")), "")


class Designations:
    def __init__(self, store: Store) -> None:
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._by_number: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, _, name, _ in store.items.identities(store.select()):
            self._by_key[object_key(name)].append(row)
            if match := _DESIGNATION.fullmatch(folded(name)):
                self._by_number[match[2]][_prefix(match[1])].append(row)

    def rows(self, name: str, catalogue: str = "") -> list[int]:
        """None for a bare number that stars of two catalogues share. `catalogue` is the one that its column names."""
        digits = re.sub(r"\D", "", name) if _GROUPED.fullmatch(name.strip()) else ""
        match = _DESIGNATION.fullmatch(digits or folded(name.strip()))
        if not match or match[2] not in self._by_number:
            return self._by_key.get(object_key(name), [])
        prefix, found = _prefix(match[1]) or catalogue, self._by_number[match[2]]
        if match[0] != match[0].partition("_")[0] and object_key(name) in self._by_key:
            return self._by_key[object_key(name)]
        other = prefix if prefix in found else "" if prefix else next(iter(found)) if len(found) == 1 else None
        if other not in found:
            return []
        clear = other == prefix or len(match[2]) >= MIN_BARE_DIGITS or (prefix or other) in _CATALOGUES
        return found[other] if clear else []
