"""A table with a row for each stretch in which a body librates, in any of its resonances."""

from collections.abc import Iterable
from pathlib import Path

from vclass.core.files import StrPath
from vclass.core.items import Cell, Item
from vclass.core.quantities import Degrees, Years
from vclass.resonance.analysis.finding import history
from vclass.resonance.angles import AngleSeries
from vclass.resonance.orbit import Orbit
from vclass.sciences.targets import check_output
from vclass.tables.writers import write_table

STRETCH_TYPES: dict[str, type] = {
    **dict.fromkeys(("id", "argument", "libration_kind"), str),
    **dict.fromkeys(("start_yr", "end_yr"), Years),
    **dict.fromkeys(("centre_deg", "amplitude_deg"), Degrees),
    "period_yr": Years,
}


def stretch_table(items: Iterable[Item]) -> list[dict[str, Cell]]:
    """A plot has no times, and so no rows."""
    return [
        {
            "id": item.id,
            "argument": finding.series.argument or None,
            "libration_kind": finding.kind_of(stretch) or None,
            "start_yr": stretch.start_yr,
            "end_yr": stretch.end_yr,
            "centre_deg": stretch.centre_deg,
            "amplitude_deg": stretch.amplitude_deg,
            "period_yr": stretch.period_yr,
        }
        for item in items
        if isinstance(item.data, AngleSeries | Orbit)
        for finding, stretch in history(item.data, item.question.answer)
    ]


def export_stretches(items: Iterable[Item], path: Path, inputs: Iterable[StrPath]) -> int:
    check_output(path, inputs, STRETCH_TYPES)
    write_table(path, STRETCH_TYPES, records := stretch_table(items))
    return len(records)
