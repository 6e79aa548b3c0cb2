"""Tables in plain text, as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array
from vclass.tables.cells import DELIMITERS, is_comment, split_line, split_lines
from vclass.tables.input_file import text_lines
from vclass.tables.table import Table, is_number

PROBE_LINES = 500
_RULE = re.compile(r"[-=_+|: ]*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")


def is_measurement(cell: str) -> bool:
    return cell.replace(".", "", 1).isdecimal() or is_number(cell) or _DATE.fullmatch(cell.strip()) is not None


def parse_text(content: bytes) -> Table:
    """Find the delimiter, the header and the first row of data in a table of measurements."""
    lines = text_lines(content)
    try:
        delimiter = _find_delimiter(lines)
        return _long_and_regular(lines, delimiter) or _assemble(lines, delimiter)
    except csv.Error as error:
        raise ReadError(f"it is not a table ({error})") from error


def _find_delimiter(lines: list[str]) -> str | None:
    """The first mark that parts the rows evenly and cuts no number; failing that, blanks."""
    sample = [line for line in lines[:PROBE_LINES] if line.strip(" \t,;") and not is_comment(line)][:200]
    text = "".join(sample)
    for delimiter in (mark for mark in DELIMITERS if mark in text):
        rows = split_lines(sample, delimiter)
        parted = [row for row in rows if len(row) > 1]
        if len(parted) <= 0.5 * len(rows):
            continue
        # Cutting at decimal commas leaves scraps such as "5 2".
        spaced = parted if len(text.split(maxsplit=1)) > 1 else []
        words = (cell.split() for row in spaced for cell in row[:3] if delimiter == "," or not is_number(cell))
        scraps = sum(len(pair) > 1 and is_number(pair[0]) and is_number(pair[-1]) for pair in words)
        # Tabs that only align columns vary in number.
        aligning = delimiter == "\t" and len(set(map(len, parted))) > len(
            {len(" ".join(row).split()) for row in parted}
        )
        if scraps < 0.5 * len(parted) and not aligning and any(is_measurement(cell) for row in parted for cell in row):
            return delimiter
    return None


def _long_and_regular(lines: list[str], delimiter: str | None) -> Table | None:
    """A long table whose rows all have the same cells is cut up at once, several times as fast as row by row."""
    if len(lines) < 2 * PROBE_LINES:
        return None
    try:
        table = _assemble(lines[:PROBE_LINES], delimiter)
    except ReadError:
        return None
    body = [line for line in lines[len(table.preamble) :] if line and line[0] != "#"]
    columns = _number_columns(body, delimiter, table) or _text_columns(body, delimiter)
    return replace(table, columns=columns) if len(columns) == len(table.columns) else None


def _number_columns(body: list[str], delimiter: str | None, first_rows: Table) -> list[Sequence[str] | Array]:
    try:
        numbers = np.loadtxt(body, delimiter=delimiter, ndmin=2)
    except ValueError:
        return []
    if numbers.shape[1] != len(first_rows.columns):
        return []
    # Whole numbers may be ids, which must keep every digit.
    return [
        np.loadtxt(body, str, delimiter=delimiter, usecols=n) if str(cells[0]).strip().isdecimal() else numbers[:, n]
        for n, cells in enumerate(first_rows.columns)
    ]


def _text_columns(body: list[str], delimiter: str | None) -> list[Sequence[str] | Array]:
    """Empty if a row needs a closer look: one with quotes, padding or another width, a comment or a blank one."""
    if delimiter is None or not all(first.isalnum() or first in "-+." for first in {line[0] for line in body}):
        return []
    text, widths = delimiter.join(body), {line.count(delimiter) + 1 for line in body}
    if len(widths) != 1 or '"' in text or f"{delimiter} " in text:
        return []
    cells, width = text.split(delimiter), widths.pop()
    return [cells[n::width] for n in range(width)]


def _assemble(lines: list[str], delimiter: str | None) -> Table:
    top = next((n for n, line in enumerate(lines) if line.strip() and not is_comment(line)), len(lines))
    rows = split_lines(lines[top:], delimiter)
    probe = [row for row in rows[:1000] if any(map(is_measurement, row[:12])) and not is_comment(row[0])]
    if not probe:
        raise ReadError("it holds no rows of data")
    width = Counter(map(len, probe)).most_common(1)[0][0]
    start = _first_data_row(rows, width, Counter(sum(map(is_measurement, row)) for row in probe[:200]))
    preamble = lines[:top] + [(delimiter or " ").join(row) for row in rows[:start]]
    names, units = _header(lines[:top], rows[:start], delimiter, width)
    if names and delimiter:
        width = len(names)

    body = rows[start:]
    marks = {row[0][:1] for row in body if row}
    if any(not mark.strip() or is_comment(mark * 2) for mark in marks) or set(map(len, body)) - {0} != {width}:
        body = [row for row in body if "".join(row).strip() and not is_comment(row[0])]
    body = list(filter(None, body))
    ragged = [row for row in body if len(row) != width and "".join(row[width:]).strip()]
    if ragged and len(ragged) > 0.05 * len(body):
        raise ReadError(f"the row '{(delimiter or ' ').join(ragged[0])[:60]}' has more than {width} columns")
    notes = []
    if set(map(len, body)) - {width}:
        # Between blanks, a missing cell shifts the rest; a short last row was cut off.
        shortest = width if delimiter is None else min(map(len, probe[:-1] or probe))
        whole = [row for row in body if len(row) >= shortest and not "".join(row[width:]).strip()]
        if len(whole) < len(body):
            notes.append(f"dropped {len(body) - len(whole)} rows without {width} columns")
        body = [(row + [""] * width)[:width] for row in whole]
    if not body:
        raise ReadError("it holds no rows of data")
    cells = [[row[n] for row in body] for n in range(width)]
    # Spreadsheets leave empty columns beside a small table; in a wide one without names, position matters.
    kept = [n for n in range(width) if any(cells[n]) or (names[n] if names else width > 12)]
    return Table(
        [names[n] for n in kept if names],
        [cells[n] for n in kept],
        [units[n] if units else "" for n in kept],
        preamble=preamble,
        notes=notes,
        delimiter=delimiter,
    )


def _first_data_row(rows: list[list[str]], width: int, usual: Counter[int]) -> int:
    """A title may hold a number too, so data begins under a header, or at a row much like the others."""
    typical = usual.most_common(1)[0][0]
    for n, row in enumerate(rows):
        values = sum(map(is_measurement, row))
        if row and not is_comment(row[0]) and values and (len(row) == width or values >= min(typical, 2)):
            later_header = any(len(r) >= width and _is_header(r) for r in rows[n + 1 : n + 8])
            if values >= typical or not later_header:
                return n
    raise ReadError("it holds no rows of data")


def _is_header(row: list[str]) -> bool:
    filled = [cell for cell in row if cell.strip()]
    return (
        len(filled) >= min(2, len(row)) and not any(map(is_measurement, filled)) and not _RULE.fullmatch("".join(row))
    )


def _header(
    comments: list[str], above: list[list[str]], delimiter: str | None, width: int
) -> tuple[list[str], list[str]]:
    """The names and units above the data, as a row or as a comment."""
    above = [row for row in above if row and not _RULE.fullmatch("".join(row))]
    plain = [row for row in above if not is_comment(row[0])]
    if delimiter is None:
        plain = [[cell.rstrip(",") for cell in row] for row in plain]
        plain = [_join_units(row, width) for row in plain]
    headers = [row for row in plain if (len(row) == width or (delimiter and len(row) > width)) and _is_header(row)]
    if headers:
        cells = [[cell.strip() for cell in row] for row in headers[-2:]]
        if len(cells) == 2 and len(cells[0]) == len(cells[1]) and 2 * sum(map(_is_unit, cells[1])) > len(cells[1]):
            return cells[0], [unit.strip("()[]") for unit in cells[1]]
        return cells[-1], []
    lines = comments + [(delimiter or " ").join(row) for row in above]
    for line in [line for line in lines if line.strip()][:-4:-1]:
        if "=" in line:
            continue
        line = line.lstrip("#%!/ \t")
        for cells_ in (split_line(line, delimiter), split_line(line, ","), _join_units(line.split(), width)):
            # Column numbers in a comment, as in "0 time, 1 flux", are no part of the names.
            names = [re.sub(r"^\d+[\s:.)]+", "", cell.strip()) for cell in cells_]
            if len(names) == width and _is_header(names):
                return names, []
    return [], []


def _is_unit(cell: str) -> bool:
    units = r"[(\[].*[)\]]|-*|s|sec|seconds|min|h|hours|d|days?|[kM]?yr|years"
    units += r"|m?mag|ppt|ppm|deg|degrees|°|rad|au|e-/s|counts"
    return re.fullmatch(units, cell, re.IGNORECASE) is not None


def _join_units(words: list[str], width: int) -> list[str]:
    """Between blanks, `Time (s)` is one name."""
    return words if len(words) == width else re.findall(r"[^\s(\[]+(?:\s*[(\[][^)\]]*[)\]])?", " ".join(words))
