"""The part of the filter language that computes, as in `abs(period_d / vsx_period_d - 1) > 0.01`."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from vclass.core.items import Array
from vclass.project.columns import Columns

Value = Callable[[], Array | float]
"""Columns are read only once the whole comparison has been parsed."""
FUNCTIONS = {"abs": np.abs, "sqrt": np.sqrt, "log10": np.log10}
_OPERATORS = {"+": np.add, "-": np.subtract, "−": np.subtract, "*": np.multiply, "/": np.divide}
_COMPARISONS = {"<=": np.less_equal, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}
_COMPARISONS |= {"<": np.less, ">": np.greater, "=": np.equal}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])"


class NotArithmetic(Exception):
    """The text is something else, or ends too early."""


class Arithmetic:
    """Recursive descent over the text itself, since a minus may also be part of a word or of a column's name."""

    def __init__(self, columns: Columns, text: str) -> None:
        self._columns, self._text = columns, text
        self.position = 0
        self.computes = False
        """Whether it has met an operator or a function."""
        self.is_unfinished = False
        """Whether an operator that stands apart, after a column, lacks its second operand."""
        self._named = 0
        numeric = sorted(
            (
                name
                for name, own in columns.by_name.items()
                if issubclass(own.type, float | int) and own.type is not bool
            ),
            key=len,
        )
        names = "|".join(map(re.escape, numeric[::-1])) or "(?!)"
        self._name = rf"""(?i:"(?:{names})"|'(?:{names})'|(?:{names})(?!\w))"""

    def comparison(self, start: int) -> Array:
        """The mask of the one that begins here. A column against a plain number is left to SQL, which is faster."""
        self.position, self.computes, self.is_unfinished, self._named = start, False, False, 0
        left = self._sum()
        sign = self._need("|".join(_COMPARISONS))
        named_left, right = self._named, self._sum()
        if not self._named or not (self.computes or self._named > named_left):
            raise NotArithmetic
        with np.errstate(all="ignore"):
            return np.asarray(_COMPARISONS[sign](left(), right()))

    def _take(self, pattern: str) -> str:
        match = re.compile(rf"\s*({pattern})").match(self._text, self.position)
        self.position = match.end() if match else self.position
        return match[1] if match else ""

    def _need(self, pattern: str) -> str:
        if not (found := self._take(pattern)):
            raise NotArithmetic
        return found

    def _chain(self, signs: str, operand: Callable[[], Value]) -> Value:
        value = operand()
        while sign := self._take(signs):
            self.computes = True
            self.is_unfinished = bool(self._named) and not self._text[self.position : self.position + 1].strip()
            value = _applied(_OPERATORS[sign], value, operand())
            self.is_unfinished = False
        return value

    def _sum(self) -> Value:
        return self._chain("[-−+]", partial(self._chain, r"\*(?!\*)|/", self._signed))

    def _signed(self) -> Value:
        if sign := self._take("[-−+]"):
            named, value = self._named, self._signed()
            self.computes |= self._named > named
            return value if sign == "+" else _applied(np.negative, value)
        value = self._atom()
        if self._take(r"\^|\*\*"):
            self.computes = True
            return _applied(np.power, value, self._signed())
        return value

    def _atom(self) -> Value:
        if function := self._take(rf"(?i:{'|'.join(FUNCTIONS)})(?=\s*\()"):
            self.computes = True
            return _applied(FUNCTIONS[function.lower()], self._atom())
        if self._take(r"\("):
            value = self._sum()
            self._need(r"\)")
            self.computes = True
            return value
        if number := self._take(_NUMBER):
            return partial(float, number)
        name = self._need(self._name)
        self._named += 1
        return partial(self._columns.numbers, name if name in self._columns.by_name else name.strip("\"'"))


def _applied(function: np.ufunc, *operands: Value) -> Value:
    return lambda: function(*(operand() for operand in operands))
