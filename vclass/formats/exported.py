"""Light curves that vclass has written itself."""

from vclass.formats.item_files import facts_of
from vclass.formats.layout import Layout
from vclass.formats.table import Table, is_number


def layouts(table: Table) -> list[Layout]:
    facts = facts_of(table)
    if not facts or not table.has("time_s", "flux_ppt"):
        return []
    zero_jd = float(facts["start_jd"]) if is_number(facts.get("start_jd", "")) else None
    instrument, name, part = (facts.get(key, "") for key in ("instrument", "object", "part"))
    return [Layout("vclass", 0, "s", zero_jd, 1, "ppt", instrument=instrument, name=name, part=part)]
