"""Light curves as files of their own, which vclass writes for training sets and reads back."""

from collections.abc import Mapping
from pathlib import Path

from vclass.photometry.curve import LightCurve
from vclass.photometry.readers.layout import Layout
from vclass.tables.facts import facts_of, write_with_facts
from vclass.tables.table import Table, is_number


def write_curve(curve: LightCurve, path: Path, facts: Mapping[str, object]) -> None:
    columns = {"time_s": curve.time_s, "flux_ppt": curve.flux_ppt}
    if curve.difference_unit:
        columns = {"time_s": curve.time_s, f"difference ({curve.difference_unit})": curve.flux_ppt}
    if curve.error_ppt is not None:
        columns["error"] = curve.error_ppt
    write_with_facts(
        path, columns, {**facts, "instrument": curve.instrument, "start_jd": curve.start_jd, "band": curve.band}
    )


def layouts(table: Table) -> list[Layout]:
    facts = facts_of(table)
    if not facts or table.keys[:2] not in (["time_s", "flux_ppt"], ["time_s", "difference"]):
        return []
    return [
        Layout(
            "vclass",
            time=0,
            time_unit="s",
            zero_jd=float(facts["start_jd"]) if is_number(facts.get("start_jd", "")) else None,
            value=1,
            value_kind="ppt" if table.has("flux_ppt") else "difference",
            error=table.find("error"),
            band_name=facts.get("band", ""),
            instrument=facts.get("instrument", ""),
            name=facts.get("object", ""),
            part=facts.get("part", ""),
        )
    ]
