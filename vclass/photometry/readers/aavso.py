"""The AAVSO's downloads, old and new, and its extended format for reports."""

from collections import Counter

import numpy as np

from vclass.photometry.readers.layout import Layout
from vclass.tables.table import Table

# The columns of a download, for files saved without their header.
JD, MAGNITUDE, UNCERTAINTY, BAND, VALIDATION, STAR_NAME = 0, 1, 2, 4, 13, 17
EXTENDED_NAMES = ("NAME", "DATE", "MAG", "MERR", "FILT")
EXCEL_ZERO_JD = 2415018.5


def layouts(table: Table) -> list[Layout]:
    if any(line.upper().replace(" ", "").startswith("#TYPE=EXTENDED") for line in table.preamble):
        return [_extended(table)]
    if table.has("jd", "band") and (table.has("magnitude") or table.has("mag", "fainterthan")):
        value = table.find("magnitude", "mag")
        error, validation = table.find("uncertainty"), table.find("validation_flag", "validation", "val")
        time, band, star = table.find("jd"), table.find("band"), table.find("star_name", "target")
    elif not table.names and len(table.columns) > STAR_NAME and np.nanmin(table.numbers(JD), initial=np.inf) > 2.3e6:
        time, value, error, band, validation, star = JD, MAGNITUDE, UNCERTAINTY, BAND, VALIDATION, STAR_NAME
    else:
        return []
    rejects = {} if validation is None else {"marked as discrepant": table.texts(validation) == "T"}
    if table.has("fainterthan"):
        rejects["that are limits"] = table.booleans("fainterthan")
    if star is not None and table.has("auid") and len(set(table.texts(table.keys.index("auid")))) > 1:
        return [Layout("aavso", time, "d", 0, value, "mag", error, band, ids=star, rejects=rejects)]
    # Observers report one star under several of its names.
    name = "" if star is None else Counter(table.texts(star)).most_common(1)[0][0]
    return [Layout("aavso", time, "d", 0, value, "mag", error, band, name=name, rejects=rejects)]


def _extended(table: Table) -> Layout:
    """The columns stand in a fixed order, whether or not a comment names them."""
    columns = {name: n for n, name in enumerate(EXTENDED_NAMES)}
    excel = any(line.upper().replace(" ", "").startswith("#DATE=EXCEL") for line in table.preamble)
    return Layout(
        "aavso-extended",
        time=columns["DATE"],
        time_unit="d",
        zero_jd=EXCEL_ZERO_JD if excel else 0,
        value=columns["MAG"],
        value_kind="mag",
        error=columns["MERR"],
        band=columns["FILT"],
        ids=columns["NAME"],
    )
