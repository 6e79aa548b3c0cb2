"""Single items as files of their own, for training sets."""

import re
from collections.abc import Mapping
from pathlib import Path

from vclass.core.items import Item
from vclass.sciences.table import get_kind


def write_item(item: Item, folder: Path, more_facts: Mapping[str, str] = {}) -> None:
    kind = get_kind(item.kind)
    stem = re.sub(r"[^\w+.\- ]", "_", item.id).strip(". ")[:100] or "item"
    path = folder / f"{stem}{kind.suffix}"
    if path.exists():
        path = folder / f"{stem}-{item.key[:8]}{kind.suffix}"
    kind.write(item.data, path, {"object": item.object, "part": item.part, **more_facts})
