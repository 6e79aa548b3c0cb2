"""Comparing names. macOS spells ü as two characters in file names, and a keyboard as one."""

import re
import unicodedata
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
