"""Saving matplotlib figures."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from vclass.core.errors import UsageError
from vclass.core.files import atomic_write, check_target

PAGE_IN = 7.1
"""The width of a journal's page."""
FONT_SIZE = 8
MAX_VECTOR_POINTS = 5000


def literal(text: object) -> str:
    """Users' text, kept from being read as mathematics."""
    return str(text).replace("$", r"\$")


def check_figure_path(path: Path, *suffixes: str) -> None:
    check_target(path)
    if path.suffix.lower() not in (suffixes := suffixes or (".pdf", ".png")):
        raise UsageError(f"The name of this figure must end with {' or '.join(suffixes)}.")


def save_pages(path: Path, pages: Iterable[Figure]) -> None:
    """A PDF takes any number of pages, and a PNG one."""
    check_figure_path(path)
    # Drawn in memory, since a failed write leaves matplotlib's PDF writer in a state that hides the cause.
    content = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about glyphs that the font lacks
        if path.suffix.lower() == ".png":
            (page,) = pages
            page.savefig(content, format="png", dpi=130)
        else:
            with PdfPages(content) as pdf:
                for page in pages:
                    pdf.savefig(page)
    with atomic_write(path) as draft:
        draft.write_bytes(content.getbuffer())


def save_print_figure(path: Path, figure: Figure) -> None:
    """As PDF, PNG or SVG, at 300 dots per inch and with the TrueType fonts that journals ask for."""
    content = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), rc_context({"pdf.fonttype": 42}):
        figure.savefig(content, format=path.suffix.lower().lstrip("."), dpi=300)
    with atomic_write(path) as draft:
        draft.write_bytes(content.getbuffer())
