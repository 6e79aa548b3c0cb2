"""Small tables as lines of text."""

import math
from collections.abc import Iterable, Mapping, Sequence


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Lines for a fixed-width font."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]


def plain_number(value: float, digits: int = 3) -> str:
    """With so many significant digits, all the whole ones, and an exponent only where it is far from 1."""
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:.0f}" if abs(value) >= 10**digits - 0.5 else f"{value:.{digits}g}"


def with_error(value: float, error: float) -> str:
    """Both to the error's second significant digit, as in 134.551800 ± 0.000088."""
    if not 0 < error < math.inf:
        return plain_number(value, 6)
    decimals = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:.{decimals}f} ± {error:.{decimals}f}"


def cell_text(cell: object, column: str = "") -> str:
    """A cell for reading, with as many digits as its column deserves."""
    if isinstance(cell, bool):
        return "yes" if cell else ""
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if column == "probability" or column.startswith("p_"):
        return f"{cell:.3f}"
    if column == "fap" or "error" in column:
        return plain_number(cell, 2)
    if column.endswith(("snr", "_ppt", "_fraction", "_mag", "amplitude_deg", "centre_deg", "period_yr")):
        return plain_number(cell)
    return plain_number(cell, 6)


def record_rows(names: Iterable[str], records: Iterable[Mapping[str, object]]) -> list[list[str]]:
    """A header, then each record's cells."""
    names = list(names)
    return [names, *([cell_text(record.get(name), name) for name in names] for record in records)]
