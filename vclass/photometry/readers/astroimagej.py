"""AstroImageJ's tables of measurements."""

import re

from vclass.photometry.readers.layout import Layout
from vclass.tables.table import Table


def layouts(table: Table) -> list[Layout]:
    targets = [n for n, key in enumerate(table.keys) if re.fullmatch(r"rel_flux_t\d+", key) and not table.unit(n)]
    time = table.find("bjd_tdb", "hjd_utc", "jd_utc", "jd_2400000")
    if time is None:
        return []
    apertures = {n: table.keys[n].removeprefix("rel_flux_") for n in targets}
    return [
        Layout("astroimagej", time, "d", None, n, "flux", table.find(f"rel_flux_err_{name}"), part=name.upper())
        for n, name in apertures.items()
    ]
