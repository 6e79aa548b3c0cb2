"""The facts that vclass writes into an item's own file, so that it reads back with its name and label."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image

from vclass.core.items import Array
from vclass.tables.table import Table

MARK = "vclass"
"""The comment, or the PNG text, that holds what a file's name and numbers cannot."""
_COMMENT = re.compile(rf"# {MARK} (\{{.*\}})")


def write_with_facts(path: Path, columns: Mapping[str, Array], facts: Mapping[str, object]) -> None:
    """As CSV. The first column, the time, gets the digits of double precision."""
    header = f"# {MARK} {json.dumps(facts)}\n{','.join(columns)}"
    digits = ["%.15g", *["%.7g"] * (len(columns) - 1)]
    np.savetxt(path, np.column_stack(list(columns.values())), digits, ",", header=header, comments="")


def parse_facts(text: str) -> dict[str, str]:
    try:
        return {key: str(value) for key, value in json.loads(text).items() if value}
    except (ValueError, AttributeError):
        return {}


def facts_in_file(content: bytes) -> dict[str, str]:
    """The facts of a file that vclass wrote; none for any other."""
    if content.startswith(b"\x89PNG"):
        with Image.open(io.BytesIO(content)) as image:
            return parse_facts(image.info.get(MARK, ""))
    first_line = content.partition(b"\n")[0].removeprefix(b"\xef\xbb\xbf")
    comment = _COMMENT.match(first_line.decode()) if first_line.isascii() else None
    return parse_facts(comment[1]) if comment else {}


def facts_of(table: Table) -> dict[str, str]:
    comment = _COMMENT.match(table.preamble[0]) if table.preamble else None
    return parse_facts(comment[1]) if comment else {}
