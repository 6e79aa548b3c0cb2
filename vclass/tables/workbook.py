"""The sheets of an Excel workbook, as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from datetime import date, datetime, time
from typing import Any

from vclass.core.errors import ReadError

MAX_UNPACKED_BYTES = 2**29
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
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        raise ReadError(f"the workbook is truncated or damaged ({error})") from error
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    return {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in visible}


def first_sheet_as_text(content: bytes) -> bytes:
    """As CSV, so that titles and headers are found as in any text table."""
    text = io.StringIO()
    csv.writer(text).writerows(next((rows for rows in read_sheets(content).values() if any(map(any, rows))), []))
    return text.getvalue().encode()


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
    for merged in sheet.merged_cells.ranges:  # a cell that spans rows speaks for each of them
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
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
