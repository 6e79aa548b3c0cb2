"""Pages of plain text and small tables."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from vclass.core.figures.pages import literal
from vclass.core.text_tables import aligned

A4_IN = (8.27, 11.69)
LINES, WIDTH = 56, 96


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str]
    table: Sequence[Sequence[str]] = ()


def text_pages(title: str, sections: Sequence[Section]) -> Iterator[Figure]:
    lines: list[tuple[str, dict[str, object]]] = [(title, {"size": 13, "weight": "bold"})]
    for section in sections:
        if LINES - len(lines) % LINES < 3:  # a title stays with its first line
            lines += [("", {})] * (LINES - len(lines) % LINES)
        lines += [("", {}), (section.title, {"size": 11, "weight": "bold"})]
        lines += [(line, {"size": 9}) for text in section.paragraphs for line in textwrap.wrap(text, WIDTH)]
        lines += [(line, {"size": 8.5, "family": "monospace"}) for line in aligned(section.table)]
    for start in range(0, len(lines), LINES):
        page = Figure(figsize=A4_IN)
        for n, (text, style) in enumerate(lines[start : start + LINES]):
            page.text(0.09, 0.94 - 0.88 * n / LINES, literal(text), style)
        yield page
