"""Named columns, whatever file they came from, and the numbers in their cells."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from vclass.core.errors import OpenQuestion, ReadError
from vclass.core.items import Array

_NUMBER = re.compile(r"[+-]?(?:\d[\d.,'’]*(?: \d{3}[\d.,]*)*|[.,]\d+)(?:[ed][+-]?\d+)?|[+-]?(?:nan|inf)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_THOUSANDS_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+")
_DOTTED_DATE = re.compile(r"(\d\d?|\d{4})\.\d\d?\.\d{1,4}")
_UNIT = re.compile(r"(.*?)\s*[(\[]\s*(.*?)\s*[)\]]")
_PLAIN = str.maketrans({"d": "e", "D": "e", "'": None, "’": None, " ": None})


def _ordinary(cell: str) -> str:
    """With ASCII's digits, blanks and minus."""
    return cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def unbroken(text: str) -> str:
    """Stripped, and with plain spaces for the no-break ones that web pages leave."""
    return text.strip() if text.isascii() else re.sub("[\xa0\u2007\u202f]", " ", text).strip()


def is_number(cell: str) -> bool:
    cell = _ordinary(cell)
    return _NUMBER.fullmatch(cell) is not None and (cell.count(".") < 2 or not _DOTTED_DATE.fullmatch(cell))


def plain_name(name: str) -> str:
    """`Rel. Flux (ppt)` as `rel_flux`, and Fink's `i:jd` as `jd`."""
    name = re.sub(r"^[a-z]:(?=\w)", "", name)
    with_unit = _UNIT.fullmatch(name.strip())
    return re.sub(r"[\W_]+", "_", (with_unit[1] if with_unit else name).lower().replace(".", "")).strip("_")


@dataclass
class Table:
    names: list[str]
    """Empty where the file has no header."""
    columns: list[Sequence[str] | Array]
    units: list[str]
    format: str = "text"
    preamble: list[str] = field(default_factory=list)
    """The lines above the data."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    delimiter: str | None = None

    def __len__(self) -> int:
        return len(self.columns[0])

    @cached_property
    def keys(self) -> list[str]:
        return [plain_name(name) for name in self.names]

    def add(self, name: str, cells: Sequence[str] | Array, unit: str = "") -> int:
        """Append a column, and give its number."""
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "M":
            cells = cells.astype("datetime64[us]").astype(str)
        elif isinstance(cells, np.ndarray) and cells.dtype.kind == "m":
            cells, unit = cells / np.timedelta64(1, "s"), "s"
        if self.names or not self.columns:
            self.names.append(name)
        self.columns.append(cells)
        self.units.append(unit)
        vars(self).pop("keys", None)
        return len(self.columns) - 1

    def with_columns(self, kept: Sequence[int]) -> "Table":
        return replace(
            self,
            names=[self.names[n] for n in kept if self.names],
            columns=[self.columns[n] for n in kept],
            units=[self.units[n] for n in kept],
        )

    def title(self, column: int) -> str:
        return f"'{self.names[column]}'" if self.names and self.names[column] else f"column {column + 1}"

    def unit(self, column: int) -> str:
        with_unit = _UNIT.fullmatch(self.names[column].strip()) if self.names else None
        return self.units[column] or (with_unit[2] if with_unit else "")

    def words(self, column: int) -> list[str]:
        """The words of a column's unit and then of its name, in lower case."""
        text = f"{self.unit(column)} {self.keys[column] if self.names else ''}"
        return re.findall(r"[^\W\d_]+|[%°]", text.lower())

    def has(self, *keys: str) -> bool:
        return set(keys) <= set(self.keys)

    def find(self, *keys: str) -> int | None:
        """The column with the first of these plain names that the table has."""
        return next((self.keys.index(key) for key in keys if key in self.keys), None)

    def chosen(self, answer: str) -> int | None:
        """The column that a user gave by name or by number."""
        if not answer:
            return None
        column = self.names.index(answer) if answer in self.names else self.find(plain_name(answer))
        if column is None and answer.isdecimal() and 1 <= int(answer) <= len(self.columns):
            return int(answer) - 1
        if column is None:
            raise ReadError(f"it has no column '{answer}'; it has {self.listing()}")
        return column

    def ask(self, what: str, option: str) -> OpenQuestion:
        return OpenQuestion(f"Which column holds {what}? It has {self.listing()}. Answer with {option}.")

    def listing(self) -> str:
        if not self.names:
            return f"{len(self.columns)} columns without names"
        return ", ".join(self.names if len(self.names) <= 20 else [*self.names[:20], "…"])

    def texts(self, column: int) -> Array:
        cells = self.columns[column]
        texts = list(map(str, cells.tolist() if isinstance(cells, np.ndarray) else cells))
        return np.array(list(map(str.strip if "".join(texts).isascii() else unbroken, texts)), object)

    def booleans(self, column: int | str) -> Array:
        index = self.keys.index(column) if isinstance(column, str) else column
        return np.isin(np.char.lower(self.texts(index).astype(str)), ("true", "t", "1", "1.0", "yes", "y"))

    def numbers(self, column: int | str) -> Array:
        """NaN where a cell is blank, a word, or a limit such as `<12.8`."""
        index = self.keys.index(column) if isinstance(column, str) else column
        if isinstance(own := self.columns[index], np.ndarray):
            with suppress(ValueError, TypeError):
                return np.array(own, float)
        elif not self._has_decimal_commas:
            with suppress(ValueError, TypeError):
                return np.fromiter(map(float, [cell or "nan" for cell in own]), float, len(own))
        cells = [_ordinary(cell).translate(_PLAIN) if is_number(cell) else "nan" for cell in self.texts(index)]
        mark = self._decimal_mark(index, cells)
        other = "," if mark == "." else "."
        try:
            return np.array([cell.replace(other, "").replace(mark, ".") for cell in cells], float)
        except ValueError as error:
            raise ReadError(f"{self.title(index)} holds a malformed number ({error})") from error

    @cached_property
    def _first_numbers(self) -> list[str]:
        texts = (cells for cells in self.columns if not isinstance(cells, np.ndarray))
        return [cell.strip() for cells in texts for cell in cells[:20] if is_number(cell)]

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in self._first_numbers)

    def _decimal_mark(self, column: int, cells: list[str]) -> str:
        commas = [cell for cell in cells if "," in cell]
        pointed = [cell for cell in cells if cell.rfind(".") > cell.rfind(",")]
        if self._has_decimal_commas and all(map(_THOUSANDS_BY_POINTS.fullmatch, pointed)):
            return ","
        if not commas:
            return "."
        points = pointed[0] if pointed else None
        if not all(_THOUSANDS.fullmatch(cell) for cell in commas):
            if points:
                raise ReadError(f"{self.title(column)} mixes decimal commas and points: {commas[0]} and {points}")
            return ","
        if points or any(cell.count(",") > 1 for cell in commas):
            return "."
        # Every value reads like 1,234: another column may tell which mark the file uses.
        if any("." in cell for cell in self._first_numbers):
            return "."
        raise ReadError(
            f"{commas[0]} in {self.title(column)} may hold a decimal comma or thousands; save it with points"
        )
