"""The language of the filter bar and of `--where`, such as `unlabelled and snr > 5`."""

import re

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.names import composed, folded
from vclass.core.tags import tag_name
from vclass.project.arithmetic import Arithmetic, NotArithmetic
from vclass.project.columns import Columns

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|<=|>=|!=|==|[()<>=~]|[^\s()<>=!~]+|\S""")
_COMPARISONS = {"=": "=", "==": "=", "!=": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "~": "~"}
_CLASS_COLUMNS = ("label", "predicted", "rule")
MAX_TOKENS = 300


def matching(columns: Columns, text: str) -> Array:
    """A mask, indexed by row, of the items that pass the filter."""
    mask = np.ones(columns.count + 1, bool)
    if text.strip():
        parser = _Parser(columns, text)
        try:
            if len(parser.tokens) > MAX_TOKENS:
                raise RecursionError
            mask = parser.any_of()
        except RecursionError:
            raise UsageError("The filter is too long.") from None
        if parser.tokens:
            raise UsageError(f"In the filter, '{parser.tokens[-1]}' is out of place.")
    passing: Array = mask & columns.listed
    return passing


class _Parser:
    """Recursive descent; `tokens` are consumed from the end."""

    def __init__(self, columns: Columns, text: str) -> None:
        self.columns, self._text, self._arithmetic = columns, text, Arithmetic(columns, text)
        self._go_to(0)

    def _go_to(self, position: int) -> None:
        matches = list(_TOKEN.finditer(self._text, position))[::-1]
        self.tokens, self._starts = [match[0] for match in matches], [match.start() for match in matches]

    def _computed(self) -> Array | None:
        start = self._starts[len(self.tokens) - 1] if self.tokens else len(self._text)
        try:
            mask = self._arithmetic.comparison(start)
        except NotArithmetic:
            if self._arithmetic.is_unfinished:
                rest = self._text[self._arithmetic.position :].split()
                needs = f"a number or a numeric column, not '{rest[0]}'" if rest else "more; it ends too early"
                raise UsageError(f"In the filter, the calculation needs {needs}.") from None
            return None
        self._go_to(self._arithmetic.position)
        return mask

    def _take(self, word: str) -> bool:
        return bool(self.tokens) and self.tokens[-1].lower() == word and bool(self.tokens.pop())

    def _word(self) -> str:
        if not self.tokens:
            raise UsageError("The filter ends too early.")
        if self.tokens[-1] in (*_COMPARISONS, "(", ")", "!"):
            raise UsageError(f"In the filter, '{self.tokens[-1]}' is out of place.")
        return self.tokens.pop()

    def any_of(self) -> Array:
        mask = self._all_of()
        while self._take("or"):
            mask = mask | self._all_of()
        return mask

    def _all_of(self) -> Array:
        mask = self._term()
        while self._take("and") or (self.tokens and self.tokens[-1].lower() not in ("or", ")")):
            mask = mask & self._term()
        return mask

    def _term(self) -> Array:
        if self._take("not"):
            return ~self._term()
        if (computed := self._computed()) is not None:
            return computed
        if self._take("("):
            mask = self.any_of()
            if not self._take(")"):
                raise UsageError("In the filter, a bracket is not closed.")
            return mask
        word = self._word()
        if self.tokens and self.tokens[-1] in _COMPARISONS:
            sign = self.tokens.pop()
            name, other = _unquoted(word), self._word()
            alike = self._alike(name, other) if _COMPARISONS[sign] == "=" else None
            mask = self._compare(name, _COMPARISONS[sign], _unquoted(other)) if alike is None else alike
            return ~mask if sign == "!=" else mask
        return self._keyword(word)

    def _alike(self, name: str, other: str) -> Array | None:
        """Where two columns of text agree. None unless `other` names one, and is no value of the first."""
        columns = self.columns
        if not all(own in columns.by_name and columns[own].type is str for own in (name, other)):
            return None
        if other in columns.task.class_names or columns.meeting(name, "{} = ?", other).any():
            return None
        mask, rows = np.zeros(columns.count + 1, bool), np.flatnonzero(columns.filled(name) & columns.filled(other))
        mask[rows] = [folded(str(own[name])) == folded(str(own[other])) for own in columns.records(rows, [name, other])]
        return mask

    def _compare(self, name: str, sign: str, text: str) -> Array:
        column = self.columns["tags" if name.lower() == "tag" and name not in self.columns.by_name else name]
        name = column.name
        value: str | float = text
        if sign == "~":
            return self._contains(name, text)
        if not text and sign == "=":
            return ~self.columns.meeting(name, "{} != ''")
        if name == "tags" and sign == "=":
            return self.columns.tagged(tag_name(text))
        if name in _CLASS_COLUMNS:
            value = self.columns.task.get_class(text).name
            if sign == "=":
                return self.columns.among(name, self.columns.task.family(value))
        elif column.type is bool:
            if sign != "=" or text.lower() not in ("true", "false", "1", "0"):
                raise UsageError(f"In the filter, {name} can be true or false.")
            marked = self.columns.meeting(name, "{}")
            return marked if text.lower() in ("true", "1") else ~marked
        elif column.type is not str:
            try:
                value = float(text)
            except ValueError:
                raise UsageError(f"In the filter, {name} needs a number, not '{text}'.") from None
        elif not text.isascii():
            return self.columns.meeting(name, f"composed({{}}) {sign} ?", composed(text))
        return self.columns.meeting(name, f"{{}} {sign} ?", value)

    def _contains(self, name: str, text: str) -> Array:
        if text.isascii():  # SQLite's own function is the faster, but knows only ASCII
            return self.columns.meeting(name, "instr(lower({}), lower(?)) > 0", text)
        return self.columns.meeting(name, "instr(folded({}), ?) > 0", folded(text))

    def _keyword(self, word: str) -> Array:
        columns, lower = self.columns, folded(word)
        if lower in ("labelled", "unlabelled", "labeled", "unlabeled"):
            labelled = columns.meeting("label", "{} IS NOT NULL")
            return ~labelled if lower.startswith("un") else labelled
        if lower in ("unsure", "conflict", "bulk"):
            return columns.meeting(lower, "{}")
        if lower == "flagged":
            return columns.meeting("flags", "{} IS NOT NULL")
        if lower == "disagree":
            return columns.task.differ(columns.classes("label"), columns.classes("predicted"))
        if lower == "tagged":
            return columns.meeting("tags", "{} IS NOT NULL")
        if name := next((name for name in columns.task.class_names if folded(name) == lower), None):
            labelled = self._compare("label", "=", name)
            if columns.blind:
                return labelled
            return labelled | (self._compare("predicted", "=", name) & self._keyword("unlabelled"))
        text = _unquoted(word)
        return self._contains("id", text) | self._contains("note", text) | columns.tagged("_".join(text.split()))


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "\"'" else word
