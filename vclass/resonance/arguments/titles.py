"""Resonances as people say them: 7:4 for the argument 4N-7."""

import re
from functools import lru_cache

from vclass.core.errors import UsageError
from vclass.resonance.arguments.argument import SYMBOLS, Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import short_name

_PRESETS = {"m12": "M1:2", "nu5": "ν5", "nu6": "ν6", "nu16": "ν16", "z1": "z1", "z2": "z2", "kozai": "Kozai"}


@lru_cache(maxsize=4096)
def title_of(name: str) -> str:
    """A ratio stands alone inside Jupiter's orbit and beyond Neptune's. A sub-argument adds what sets it apart."""
    try:
        argument = parse_argument(name)
    except UsageError:
        return name
    if not isinstance(argument, Argument):
        return name
    if argument.name in _PRESETS:
        return _PRESETS[argument.name]
    if not argument.is_mean_motion or len(argument.planets) > 1:
        return name.replace("-", "−")
    ((planet, factor),), own = argument.mean_motions.items(), abs(argument.own)
    is_usual = (planet == "Jupiter" and abs(factor) >= own) or (planet == "Neptune" and abs(factor) <= own)
    words = [f"{max(abs(factor), own)}:{min(abs(factor), own)}", *([] if is_usual else [planet])]
    slow = [
        f"{abs(k) if abs(k) > 1 else ''}{SYMBOLS[longitude]}{short_name(body) if body else ''}"
        for (longitude, body), k in argument.terms.items()
        if longitude != "lambda" and (longitude, body) != ("varpi", "")
    ]
    return " ".join(words + ([f"({' '.join(slow)})"] if slow else []))


def split_names(names: str) -> list[str]:
    """Those of the column `other_arguments`. A planet's name in brackets may hold blanks."""
    return re.findall(r"(?:\[[^\]]*\]|\S)+", names)
