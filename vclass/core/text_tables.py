"""Small tables as lines of text."""

from collections.abc import Iterable, Mapping, Sequence


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Lines for a fixed-width font."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]


def cell_text(cell: object, column: str = "") -> str:
    """A cell for reading, with as many digits as its column deserves."""
    if isinstance(cell, bool):
        return "yes" if cell else ""
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if column == "probability" or column.startswith("p_"):
        return f"{cell:.3f}"
    if column == "fap" or "error" in column:
        return f"{cell:.2g}"
    if column.endswith(("snr", "_ppt")):
        return f"{cell:.3g}" if abs(cell) < 1000 else f"{cell:.0f}"
    return f"{cell:.6g}" if abs(cell) < 1e6 or abs(cell) > 1e12 else f"{cell:.0f}"


def record_rows(names: Iterable[str], records: Iterable[Mapping[str, object]]) -> list[list[str]]:
    """A header, then each record's cells."""
    names = list(names)
    return [names, *([cell_text(record.get(name), name) for name in names] for record in records)]
