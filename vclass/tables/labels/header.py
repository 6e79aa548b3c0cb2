"""Telling the titles, the header and the data of a label table apart."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vclass.core.errors import ReadError
from vclass.tables.rows import ID_KEYS, MORE_ID_KEYS
from vclass.tables.table import Table, is_number, plain_name

NAME_KEYS = ("id", *ID_KEYS, *MORE_ID_KEYS, "number", "designation", "file", "filename", "image", "source")
LABEL_KEYS = ("label", "labels", "label_code")
CLASS_KEYS = ("class", "classification", "class_code", "verdict", "status", "category", "code")
"""Headings of labels, which catalogues also use for other things."""
NOTE_KEYS = ("note", "notes", "comment", "comments")
MAX_TITLE_ROWS = 100
MAX_PROBE_ROWS = 1000
_HEADINGS = frozenset((*NAME_KEYS, *LABEL_KEYS, *CLASS_KEYS, *NOTE_KEYS, "ra", "dec", "type", "unsure"))
_RULER = re.compile(r"[-=_+|: ]*|```\w*")


def knows_nothing(text: str) -> bool:
    return False


class Summary(NamedTuple):
    """Another program's table, with a row per item."""

    object_column: int
    part_column: int
    classes: list[str]
    """Of each row; empty where the program leaves it open."""


@dataclass(frozen=True)
class Vocabulary:
    """What the project knows. It is the best evidence of what a cell is."""

    is_class: Callable[[str], bool] = knows_nothing
    is_item: Callable[[str], bool] = knows_nothing
    measurements: tuple[str, ...] = ()
    """The names of the measured columns."""
    summary_of: Callable[[Table], Summary | None] = lambda table: None
    """Recognises a table that another program wrote."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool = False
    is_delimited: bool = True
    """Between blanks, there are no empty cells, and a mark always begins a comment."""

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def heading_count(cells: Sequence[str]) -> int:
    return len({plain_name(cell) for cell in cells} & _HEADINGS)


def assemble(rows: Sequence[Row], known: Vocabulary, format: str = "text") -> Table:
    rows = [row for row in rows if not _RULER.fullmatch("".join(row.cells).strip())]
    parted = [row for row in rows if len(row.filled) > 1]
    plain = [row for row in parted if not row.is_comment or known.is_item(row.filled[0])][:MAX_PROBE_ROWS]
    if not plain:
        raise ReadError("a label table needs an id and at least one more column")
    # On a tie the later rows count, since titles come first.
    usual = Counter(len(row.filled) for row in reversed(plain)).most_common(1)[0][0]
    if header := _find_header(parted[:MAX_TITLE_ROWS], plain, usual, known):
        names = [cell.strip() for cell in header.cells]
        body = [row for row in rows if row.line > header.line and row.filled != header.filled]
    else:
        names = []
        first = next(row for row in plain if len(row.filled) == usual or _is_data(row, known))
        body = [row for row in rows if row.line >= first.line or known.is_item(row.filled[0])]
    body = [row for row in body if not row.is_comment or _has_marked_id(row, names, known)]
    if not body:
        raise ReadError("it holds no rows of data")

    if names and format == "text":
        width = len(names)
    elif body[0].is_delimited:  # only some rows may have a note
        width = max(len(names), *(len(row.cells) for row in body))
    else:
        width = usual
    for row in body:
        if "".join(row.cells[width:]).strip():
            raise ReadError(f"line {row.line} has more than {width} columns: '{' '.join(row.filled)[:60]}'")
    columns = [[row.cells[n] if n < len(row.cells) else "" for row in body] for n in range(width)]
    headings = names + [""] * (width - len(names))
    kept = [n for n in range(width) if headings[n] or any(map(str.strip, columns[n]))]
    return Table([headings[n] for n in kept if names], [columns[n] for n in kept], [""] * len(kept), format)


def _has_marked_id(row: Row, names: Sequence[str], known: Vocabulary) -> bool:
    """An id may begin with #."""
    is_full_row = row.is_delimited and len(row.cells) == len(names) and row.filled[0][1:2].strip() != ""
    return is_full_row or known.is_item(row.filled[0])


def _is_data(row: Row, known: Vocabulary) -> bool:
    if any(known.is_item(cell) or known.is_class(cell) for cell in row.filled if not is_number(cell)):
        return True
    return any(map(is_number, row.filled)) and plain_name(row.filled[0]) not in NAME_KEYS


def _find_header(rows: Sequence[Row], plain: Sequence[Row], usual: int, known: Vocabulary) -> Row | None:
    candidates = []
    for row in rows:
        if known.is_item(row.filled[0]) and heading_count(row.cells) < 2:
            break
        row = _uncommented(row)
        if len(row.cells) == usual or (len(row.cells) > usual and (row.is_delimited or heading_count(row.cells) > 1)):
            candidates.append(row)

    # A heading of ids and one more settle it, whatever stands above and whatever the classes are called.
    certain = [
        row for row in candidates if heading_count(row.cells) > 1 and set(NAME_KEYS) & set(map(plain_name, row.cells))
    ]
    if certain:
        return max(certain, key=lambda row: (not row.is_comment, heading_count(row.cells) / len(row.filled)))

    # Otherwise it is a row of words above the data, unless those words recur below.
    wordy = []
    for row in candidates:
        if _is_data(row, known):
            if not row.is_comment and len(row.filled) >= usual:
                break
        elif (heading_count(row.cells) or not row.is_comment) and not _repeats_below(row, plain):
            wordy.append(row)
    return max(wordy, key=lambda row: (len(row.filled) >= usual, heading_count(row.cells)), default=None)


def _uncommented(row: Row) -> Row:
    """A header is often written as a comment."""
    if not row.is_comment:
        return row
    cells = [row.cells[0].lstrip("#%!/ \t"), *row.cells[1:]]
    return row._replace(cells=cells if cells[0] or row.is_delimited else cells[1:])


def _repeats_below(row: Row, plain: Sequence[Row]) -> bool:
    below = (other for other in plain if other.line > row.line and other.filled != row.filled)
    return any(a.strip() and a == b for other in below for a, b in zip(row.cells, other.cells, strict=False))
