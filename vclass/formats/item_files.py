"""Single items as files of their own, for training sets. They read back with their names."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from vclass.formats.table import Table
from vclass.items import AngleImage, AngleSeries, Item

MARK = "vclass"
"""The comment, or the PNG text, that holds what a file's name and numbers cannot."""
_COMMENT = re.compile(rf"# {MARK} (\{{.*\}})")


def write_item(item: Item, folder: Path, more_facts: Mapping[str, str] = {}) -> None:
    data = item.data
    stem = re.sub(r"[^\w+.\- ]", "_", item.id).strip(". ")[:100] or "item"
    suffix = ".png" if isinstance(data, AngleImage) else ".csv"
    path = folder / f"{stem}{suffix}"
    if path.exists():
        path = folder / f"{stem}-{item.key[:8]}{suffix}"
    facts: dict[str, object] = {"object": item.object, "part": item.part, **more_facts}
    if isinstance(data, AngleImage):
        text = PngImagePlugin.PngInfo()
        text.add_text(MARK, json.dumps(facts | {"angle_range": "-180..180" if data.bottom_deg else "0..360"}))
        Image.fromarray(data.pixels).save(path, pnginfo=text)
        return
    if isinstance(data, AngleSeries):
        names, columns = "time_yr,angle_deg", (data.time_yr, data.angle_deg)
    else:
        names, columns = "time_s,flux_ppt", (data.time_s, data.flux_ppt)
        facts |= {"instrument": data.instrument, "start_jd": data.start_jd}
    header = f"# {MARK} {json.dumps(facts)}\n{names}"
    np.savetxt(path, np.column_stack(columns), ("%.15g", "%.7g"), ",", header=header, comments="")


def parse_facts(text: str) -> dict[str, str]:
    try:
        return {key: str(value) for key, value in json.loads(text).items() if value}
    except (ValueError, AttributeError):
        return {}


def facts_in_file(content: bytes) -> dict[str, str]:
    """The facts of a file that `write_item` wrote; none for any other."""
    if content.startswith(b"\x89PNG"):
        with Image.open(io.BytesIO(content)) as image:
            return parse_facts(image.info.get(MARK, ""))
    comment = _COMMENT.match(content.partition(b"\n")[0].decode("utf-8-sig", "replace"))
    return parse_facts(comment[1]) if comment else {}


def facts_of(table: Table) -> dict[str, str]:
    comment = _COMMENT.match(table.preamble[0]) if table.preamble else None
    return parse_facts(comment[1]) if comment else {}
