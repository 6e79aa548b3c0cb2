"""The frequency table of a light curve: fitted modes, then the highest peaks that are left."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from vclass.core.files import StrPath
from vclass.core.items import Cell
from vclass.photometry.analysis.naming import name_peaks
from vclass.photometry.analysis.peaks import list_peaks
from vclass.photometry.analysis.prewhitening import Solution
from vclass.sciences.targets import check_output
from vclass.tables.writers import write_table

TYPES: dict[str, type] = {
    "name": str,
    "fitted": bool,
    **dict.fromkeys(
        ("frequency_uhz", "frequency_error_uhz", "period_s", "amplitude_ppt", "amplitude_error_ppt"), float
    ),
    **dict.fromkeys(("phase_deg", "phase_error_deg", "snr", "fap", "mirror_uhz"), float),
    "remark": str,
}
TABLE_TYPES: dict[str, type] = {"id": str, **TYPES}


def frequency_table(solution: Solution, unfitted: int = 10) -> list[dict[str, Cell]]:
    """`mirror_uhz` is the frequency above Nyquist that would look the same."""
    found = solution.residual
    peaks = [mode.peak for mode in solution.modes] + list_peaks(found, unfitted)
    table: list[dict[str, Cell]] = [
        {"name": f"f{n}", "fitted": False, **vars(peak), "period_s": 1e6 / peak.frequency_uhz, "remark": remark}
        | {"mirror_uhz": abs(2 * found.nyquist_uhz - peak.frequency_uhz)}
        for n, (peak, remark) in enumerate(zip(peaks, name_peaks(peaks, found), strict=True), 1)
    ]
    for record, mode in zip(table, solution.modes, strict=False):
        record |= {"fitted": True, **{name: value for name, value in vars(mode).items() if name != "peak"}}
    return table


def save_frequencies(
    path: Path, tables: Sequence[tuple[str, Sequence[dict[str, Cell]]]], inputs: Iterable[StrPath] = ()
) -> None:
    """`tables` holds each item's id with its table, and `inputs` the files that must not be replaced."""
    check_output(path, inputs, TABLE_TYPES)
    write_table(path, TABLE_TYPES, ({"id": id, **record} for id, table in tables for record in table))
