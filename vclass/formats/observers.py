"""Light curves from observers' own tools: AAVSO, VStar, AstroImageJ and vclass itself."""

import re
from collections import Counter

import numpy as np

from vclass.formats.item_files import facts_of
from vclass.formats.light_curve_table import Layout
from vclass.formats.table import Table, is_number

# The columns of an AAVSO download, for files saved without their header.
JD, MAGNITUDE, BAND, VALIDATION, STAR_NAME = 0, 1, 4, 13, 17


def aavso(table: Table) -> list[Layout]:
    if table.has("jd", "magnitude", "band"):
        columns = [table.find(key) for key in ("jd", "magnitude", "band", "validation_flag", "star_name")]
    elif not table.names and len(table.columns) > STAR_NAME and np.nanmin(table.numbers(JD), initial=np.inf) > 2.3e6:
        columns = [JD, MAGNITUDE, BAND, VALIDATION, STAR_NAME]
    else:
        return []
    time, value, band, validation, star = columns
    rejects = {} if validation is None else {"marked as discrepant": table.texts(validation) == "T"}
    # Observers report one star under several of its names.
    name = "" if star is None else Counter(table.texts(star)).most_common(1)[0][0]
    return [Layout("aavso", time, "d", 0, value, "mag", band, name=name, rejects=rejects)]


def vstar(table: Table) -> list[Layout]:
    """VStar's flexible text format names its columns in a `#FIELDS=` line."""
    directives = {m[1].upper(): m[2].strip() for line in table.preamble if (m := re.match(r"#(\w+)=(.*)", line))}
    fields = [field.strip() for field in directives.get("FIELDS", "").lower().split(",")]
    if "time" not in fields or "mag" not in fields or len(fields) > len(table.columns):
        return []
    band = fields.index("filter") if "filter" in fields else None
    name = directives.get("NAME", "")
    return [Layout("vstar", fields.index("time"), "d", None, fields.index("mag"), "mag", band, name=name)]


def astroimagej(table: Table) -> list[Layout]:
    targets = [n for n, key in enumerate(table.keys) if re.fullmatch(r"rel_flux_t\d+", key) and not table.unit(n)]
    time = table.find("bjd_tdb", "hjd_utc", "jd_utc", "jd_2400000")
    if time is None:
        return []
    return [Layout("astroimagej", time, "d", None, n, "flux", part=table.keys[n][9:].upper()) for n in targets]


def exported(table: Table) -> list[Layout]:
    facts = facts_of(table)
    if not facts or not table.has("time_s", "flux_ppt"):
        return []
    zero_jd = float(facts["start_jd"]) if is_number(facts.get("start_jd", "")) else None
    instrument, name, part = (facts.get(key, "") for key in ("instrument", "object", "part"))
    return [Layout("vclass", 0, "s", zero_jd, 1, "ppt", instrument=instrument, name=name, part=part)]
