"""The reading options of all sciences together, as commands and forms offer them."""

from collections.abc import Mapping
from dataclasses import make_dataclass
from functools import cache
from typing import Any

from vclass.sciences.protocol import Science
from vclass.sciences.table import SCIENCES, sciences
from vclass.tables.options import ReadOptions


def read_options(answers: Mapping[str, Any] = {}) -> ReadOptions:
    return _combined(tuple(SCIENCES))().changed(answers)


@cache
def _combined(modules: tuple[str, ...]) -> type[ReadOptions]:
    """`modules` is the table of sciences, and only keys the cache."""
    types = [science.options for science in sciences() if science.options is not ReadOptions]
    # A class without a module cannot be pickled by name, so worker processes make theirs from the answers.
    namespace = {"__reduce__": lambda options: (read_options, (options.answers,))}
    return make_dataclass("AllReadOptions", [], bases=(*reversed(types), ReadOptions), namespace=namespace, frozen=True)


def own_options(science: Science) -> list[str]:
    """The names of the options that only this science has."""
    return [name for name in science.options.specs() if name not in ReadOptions.specs()]
