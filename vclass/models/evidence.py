"""The measurements shown beside every verdict, whichever model gave it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from vclass.items import AngleSeries, Array, Data, LightCurve
from vclass.photometry.versions import SEARCHES
from vclass.resonance.libration import measure_libration

EVIDENCE_VERSION = max(SEARCHES)
CURVE_COLUMNS = ("peak_uhz", "peak_ppt", "snr", "fap", "slow_peak_uhz", "slow_snr")
ANGLE_COLUMNS = ("centre_deg", "amplitude_deg", "period_yr", "librating_fraction")


@dataclass(frozen=True)
class Evidence:
    values: Mapping[str, float | None] = field(default_factory=dict)
    flags: tuple[str, ...] = ()


def evidence_columns(kinds: tuple[str, ...]) -> tuple[str, ...]:
    return CURVE_COLUMNS if "light_curve" in kinds else ANGLE_COLUMNS


def measure_evidence(data: Data, version: int = EVIDENCE_VERSION) -> Evidence:
    values: tuple[float | None, ...]
    if isinstance(data, LightCurve):
        search = SEARCHES[version](data)
        peak, slow = search.peak, search.slow_peak
        values = (peak.frequency_uhz, peak.amplitude_ppt, peak.snr, peak.fap) if peak else (None,) * 4
        values += (slow.frequency_uhz, slow.snr) if slow else (None, None)
        measured, flags = dict(zip(CURVE_COLUMNS, values, strict=True)), list(search.flags)
        if data.difference_unit:
            measured["peak_ppt"] = None
            flags.append("no_reference_flux")
        if data.time_precision_s:
            flags.append("coarse_times")
        return Evidence(measured, tuple(flags))
    if isinstance(data, AngleSeries):
        found = measure_libration(data)
        values = (found.centre_deg, found.amplitude_deg, found.period_yr, found.fraction)
        return Evidence(dict(zip(ANGLE_COLUMNS, values, strict=True)))
    return Evidence()


def evidence_features(columns: Mapping[str, Array], count: int) -> Array:
    """Evidence columns as a classifier's input, shaped (count, 12). What is missing becomes 0."""

    def column(name: str) -> Array:
        return columns.get(name, np.full(count, np.nan))

    centre = np.radians(column("centre_deg"))
    features = [np.log10(1 + column(name)) for name in ("peak_uhz", "peak_ppt", "snr", "slow_peak_uhz", "slow_snr")]
    features += [np.log10(1 - np.log10(np.maximum(column("fap"), 1e-100))), np.log10(1 + column("period_yr"))]
    features += [np.cos(centre), np.sin(centre), column("amplitude_deg") / 180, column("librating_fraction")]
    features.append(np.isfinite(column("slow_snr")).astype(float))
    return np.nan_to_num(np.column_stack(features)).astype(np.float32)


def features_of(items: Sequence[Data], version: int) -> Array:
    values = [measure_evidence(item, version).values for item in items]
    names = (*CURVE_COLUMNS, *ANGLE_COLUMNS)
    return evidence_features({name: np.array([v.get(name) for v in values], float) for name in names}, len(items))
