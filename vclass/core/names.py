"""Naming items, and comparing names. macOS spells ü as two characters in file names, and a keyboard as one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """Equal for texts that differ only in letter case or Unicode form."""
    return composed(composed(text).casefold())


def spellings(name: str) -> list[str]:
    """The Unicode forms in which a name may be stored. In `object/part`, each side may have its own."""
    if name.isascii():
        return [name]
    forms = [{side, composed(side), unicodedata.normalize("NFD", side)} for side in name.split("/", 2)]
    return sorted("/".join(sides) for sides in product(*forms))


def object_key(name: str) -> str:
    """Equal for the usual ways to write one object's name, such as `TIC 42` and `tic_0042`."""
    return re.sub(r"(?<!\d)[\s_]+|[\s_]+(?!\d)|(?<![\d.])0+(?=\d)", "", folded(name)).replace("_", " ")


def name_items(items: Sequence[tuple[str, str, str, str]]) -> list[tuple[str, str]]:
    """The `(id, part)` of each `(object, part, source, key)`. They do not depend on the order of the items.

    Among the items of one object, the file's name stands in for a missing part. Where parts are equal, what differs
    between the files' paths tells them apart, and failing that the key.
    """
    siblings = defaultdict(list)
    for n, (name, _, _, _) in enumerate(items):
        siblings[name].append(n)
    named = [(name, part) for name, part, _, _ in items]
    for name, numbers in siblings.items():
        if len(numbers) > 1:
            for n, part in zip(numbers, _distinct_parts([items[n][1:] for n in numbers]), strict=True):
                named[n] = (f"{name}/{part}", part)
    return named


def _distinct_parts(items: Sequence[tuple[str, str, str]]) -> list[str]:
    paths = [re.split(r"[/\\]", unicodedata.normalize("NFC", source)) for _, source, _ in items]
    parts = [part or path[-1] or "1" for (part, _, _), path in zip(items, paths, strict=True)]
    sharing = defaultdict(list)
    for n, part in enumerate(parts):
        sharing[part].append(n)
    for numbers in (numbers for numbers in sharing.values() if len(numbers) > 1):
        common = set.intersection(*(set(paths[n]) for n in numbers))
        for n in numbers:
            differing = [word for word in paths[n] if word not in common]
            parts[n] = "/".join(filter(None, [*differing, items[n][0]])) or parts[n]
    counts = Counter(parts)
    return [part if counts[part] == 1 else f"{part}-{key[:6]}" for part, (_, _, key) in zip(parts, items, strict=True)]


def natural_order(name: str) -> str:
    """A key under which `star9` sorts before `star10`."""
    return re.sub(r"0*(\d+)", lambda digits: f"{len(digits[1]):02d}{digits[1]}", name.casefold())


def catalogue_name(name: str) -> str:
    """An object's name as archives spell it: `ktwo201367065_llc` is `EPIC 201367065`, and `RR_Lyr` is `RR Lyr`."""
    known = re.match(r"(tic|kic|epic|kplr|ktwo)[ _-]?0*(\d+)(?![^\W_])", name.strip(), re.IGNORECASE)
    if not known:
        return " ".join(name.replace("_", " ").split())
    prefix = known[1].upper().replace("KPLR", "KIC").replace("KTWO", "EPIC")
    return f"{prefix} {known[2]}"
