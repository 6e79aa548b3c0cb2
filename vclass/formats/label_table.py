"""Tables that give objects a label, a note or catalogue columns."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from vclass.errors import ReadError
from vclass.formats.astropy_table import parse_self_describing, self_describing_format
from vclass.formats.input_file import InputFile
from vclass.formats.rows import ID_KEYS, MORE_ID_KEYS
from vclass.formats.spreadsheet import unguard
from vclass.formats.table import Table, is_number
from vclass.formats.text_table import parse_text
from vclass.items import Cell

STATUS_COLUMNS = ("a", "e", "sin_i", "H")
"""Between id and class in the tables of Carruba et al., which have no header."""
_ID_KEYS = ("id", *ID_KEYS, *MORE_ID_KEYS, "number", "designation", "file", "filename", "image", "source")
_LABEL_KEYS = ("label", "class", "classification", "label_code", "class_code", "status", "category", "code")
_BLANKS = ("nan", "na", "n/a", "none", "null", "-", "--", "#n/a", "#div/0!", "#value!")
_NOTE_KEYS = ("note", "notes", "comment", "comments")
_EXPORTED = re.compile(
    r"id|object|part|source|predicted|p_\w+|model|flags|peak_uhz|peak_ppt|snr|fap|centre_deg|amplitude_deg|period_yr"
    r"|librating_fraction|label(_code|_origin|led_by|led_at)?|unsure|conflict|note"
)


@dataclass(frozen=True)
class LabelRow:
    id: str
    label: str = ""
    """A class's name, title or code, as written."""
    note: str = ""
    unsure: bool = False
    catalogue: dict[str, Cell] = field(default_factory=dict)


def read_label_rows(file: InputFile, is_class: Callable[[str], bool] = lambda text: False) -> list[LabelRow]:
    def is_value(cell: str) -> bool:
        return is_number(cell) or is_class(cell) or cell.strip().lower() in ("true", "false")

    if format := self_describing_format(file.content):
        table = parse_self_describing(file.content, format)
    else:
        table = parse_text(file.content, is_value, exact_text=True)
    if len(table.columns) < 2:
        raise ReadError("a label table needs an id and at least one more column")
    ids, labels = _id_and_label_columns(table, is_class)
    notes, unsure = table.find(*_NOTE_KEYS), table.find("unsure")
    exported = table.has("label_origin")
    names = table.names or ["", *(STATUS_COLUMNS if len(table.columns) in (5, 6) else ())]
    catalogue = {
        (names[n] if n < len(names) else "") or f"column_{n + 1}": _cells(table, n)
        for n in range(len(table.columns))
        if n not in (ids, labels, notes, unsure) and not (exported and _EXPORTED.fullmatch(table.names[n]))
    }
    words = [[""] * len(table) if n is None else _words(table, n) for n in (ids, labels, notes, unsure)]
    return [
        LabelRow(
            id,
            "" if label.lower() in _BLANKS and not is_class(label) else label,
            note,
            marked.lower() in ("true", "1", "yes", "x"),
            {name: cells[row] for name, cells in catalogue.items() if cells[row] is not None},
        )
        for row, (id, label, note, marked) in enumerate(zip(*words, strict=True))
        if id
    ]


def _id_and_label_columns(table: Table, is_class: Callable[[str], bool]) -> tuple[int, int | None]:
    labels, last = table.find(*_LABEL_KEYS), len(table.columns) - 1
    ids = table.find(*_ID_KEYS)
    if ids is None:
        ids = 1 if labels == 0 else 0
    if labels is None and last != ids:
        if (last == 1 and not table.names) or (last == 5 and not table.names):
            labels = last
        elif not table.has("predicted") and (not table.names or last == 1):
            labels = last if all(is_class(text) for text in table.texts(last) if text) and last != 4 else None
    return ids, labels


def _words(table: Table, column: int) -> list[str]:
    return [unguard(text) if table.format == "text" else text for text in table.texts(column)]


def _cells(table: Table, column: int) -> list[Cell]:
    """Numbers where the whole column is numeric; long ids and those with leading zeros stay text."""
    texts = ["" if text.lower() in _BLANKS else text for text in _words(table, column)]
    filled = [text for text in texts if text]
    if not all(map(is_number, filled)) or any(re.fullmatch(r"0\d+|\d{16,}", text) for text in filled):
        return [text or None for text in texts]
    whole = all(re.fullmatch(r"-?\d+", text) for text in filled)
    return [(int(x) if whole else x) if math.isfinite(x) else None for x in table.numbers(column).tolist()]
