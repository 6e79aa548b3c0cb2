"""The sheets of an Excel workbook, as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import chain
from typing import Any

import numpy as np

from vclass.core.errors import ReadError
from vclass.tables.table import Table
from vclass.tables.text_table import parse_text

MAX_UNPACKED_BYTES = 2**29
SHEET = "SHEET"
"""The key of `Table.meta` that holds the name of a table's sheet."""
MAX_EXACT_DIGITS = 15
"""Excel rounds a number to this many digits."""


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in content


def read_sheets(content: bytes) -> dict[str, list[list[str]]]:
    """The visible sheets by name. A formula gives the value that was saved with it."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ReadError("the workbook is too large; save its table as CSV")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(content))
    except ReadError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl share no base error
        raise ReadError(f"the workbook is truncated or damaged ({error})") from error
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    return {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in visible}


def parse_workbook(content: bytes) -> list[Table]:
    """Sheets with the same headings become one table, with their names in a column. The first says which were lost."""
    alike: dict[object, dict[str, Table]] = defaultdict(dict)
    failures = {}
    for name, rows in read_sheets(content).items():
        text = io.StringIO()
        csv.writer(text).writerows(rows)  # so that titles and headers are found as in any text table
        try:
            if any(map(any, rows)):
                table = parse_text(text.getvalue().encode())
                alike[tuple(table.names), tuple(table.units)][name] = table
        except ReadError as error:
            failures[name] = error
    if not alike:
        raise next(iter(failures.values()), ReadError("it holds no rows of data"))
    tables = list(map(_stacked, alike.values()))
    tables[0].notes += [f"passed over the sheet '{name}': {error}" for name, error in failures.items()]
    return tables


def _stacked(sheets: Mapping[str, Table]) -> Table:
    first, *others = sheets.values()
    table = replace(first, meta={SHEET: next(iter(sheets))})
    if others:
        table.columns = [list(chain(*cells)) for cells in zip(*(own.columns for own in sheets.values()), strict=True)]
        table.add("sheet", np.repeat(list(sheets), list(map(len, sheets.values()))))
    return table


def _rows(sheet: Any, formulas: Any) -> list[list[str]]:
    rows = []
    for cells in sheet.iter_rows():
        for cell in cells:
            if cell.value is None and cell.data_type == "n" and formulas[cell.coordinate].data_type == "f":
                raise ReadError(
                    f"the formula in {sheet.title}!{cell.coordinate} has no saved value; "
                    "open the workbook in a spreadsheet and save it"
                )
        rows.append([_text(cell) for cell in cells])
    for merged in sheet.merged_cells.ranges:  # each row of a merged cell gets its value
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value < datetime(1900, 2, 1):  # a time of day that has passed 24:00
        value -= datetime(1899, 12, 31)
    if isinstance(value, timedelta) and value >= timedelta():
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return str(value)


def _number(value: float, format: str) -> str:
    """One that Excel may have rounded gets an exponent, so that it cannot pass for an id."""
    if abs(value) >= 10**MAX_EXACT_DIGITS:
        has_all_digits = isinstance(value, int) and len(str(abs(value)).rstrip("0")) > MAX_EXACT_DIGITS
        return str(value) if has_all_digits else f"{value:.{MAX_EXACT_DIGITS - 1}e}"
    if value != int(value):
        return repr(value)
    width = len(format) if re.fullmatch("0+", format) else 0  # the format 0000 shows 42 as 0042
    return str(int(value)).zfill(width)
