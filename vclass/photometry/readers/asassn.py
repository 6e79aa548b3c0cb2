"""ASAS-SN's Sky Patrol, in both its versions."""

from vclass.photometry.readers.layout import Layout
from vclass.tables.table import Table


def layouts(table: Table) -> list[Layout]:
    if not table.has("mag", "mag_err") or table.find("camera", "asas_sn_id") is None:
        return []
    rejects = {"that are limits": table.numbers("mag_err") > 90}
    if (quality := table.find("quality")) is not None:
        rejects["from images of bad quality"] = table.texts(quality) == "B"
    return [Layout("asas-sn", table.find("hjd", "jd"), "d", value=table.find("mag"), value_kind="mag", rejects=rejects)]
