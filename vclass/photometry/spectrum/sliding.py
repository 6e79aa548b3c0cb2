"""Spectra visit by visit, and the sliding Fourier transform."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.core.parameters import Range
from vclass.photometry.data.band import BAND_UHZ, MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.times import TimeAxis
from vclass.photometry.data.visits import time_without_gaps
from vclass.photometry.spectrum.cleaning import clean
from vclass.photometry.spectrum.periodogram import periodogram
from vclass.spectra.fast import spectrum, window_sums

WINDOWS = 48
MAX_BINS = 400
MAX_PER_BIN = 500


def visit_spectra(curves: Sequence[LightCurve], frequency_uhz: Array) -> list[Array]:
    """For each curve, amplitudes shaped (visits, frequencies). Visits on the same times share one product."""
    groups: dict[bytes, list[tuple[int, Array, Array]]] = defaultdict(list)
    count = 0
    for curve in curves:
        for visit in curve.visit_slices:
            time_s = curve.time_s[visit]
            groups[(time_s - time_s[0]).astype(np.float32).tobytes()].append((count, time_s, curve.flux_ppt[visit]))
            count += 1
    spectra = np.zeros((count, len(frequency_uhz)), np.float32)
    for group in groups.values():
        rows, times, fluxes = zip(*group, strict=True)
        if len(times[0]) > 1:
            spectra[list(rows)] = spectrum(times[0], np.array(fluxes), frequency_uhz)
    return np.split(spectra, np.cumsum([len(curve.visit_starts) for curve in curves])[:-1])


@dataclass(frozen=True, eq=False)
class SlidingFT:
    amplitude_ppt: Array
    """Shaped (windows, frequency bins); NaN where a window holds no data."""
    band_uhz: Range
    """The bins run evenly through this range."""
    extent: Range
    """The windows' centres run evenly through this range of the time axis."""
    window_s: float

    @property
    def window_text(self) -> str:
        return f"{self.window_s / DAY_S:.3g} d" if self.window_s >= DAY_S else f"{self.window_s / 3600:.3g} h"

    @property
    def ceiling_ppt(self) -> float:
        """A top for the colour scale that slow trends do not set, and that noise stays well below."""
        above_trends = self.amplitude_ppt[:, MAX_BINS // 25 if self.band_uhz[0] == 0 else 0 :]
        known = above_trends[np.isfinite(above_trends)]
        return max(float(np.percentile(known, 99.9)), 3.5 * float(np.median(known)), 1e-9) if len(known) else 1.0


def sliding_ft(
    curve: LightCurve,
    axis: TimeAxis,
    window_s: float | None = None,
    band_uhz: Range | None = None,
    extent: Range | None = None,
) -> SlidingFT:
    """Overlapping windows along a time axis, or along a part of it.

    A window stays within its visit if it fits there, and otherwise within its campaign. Unless its length is given,
    it is made long enough to resolve a thirtieth of the band.
    """
    visits = clean(curve).visits
    first, last = axis.range_of((curve.time_s[0], curve.time_s[-1]))
    extent = (max(extent[0], first), min(extent[1], last)) if extent else (first, last)
    low, high = band_uhz or (0.0, min(periodogram(curve).nyquist_uhz, BAND_UHZ[1]))
    longest = max(visit.span_s for visit in visits)
    if window_s is None:
        shown_s = float(time_without_gaps(curve)[-1]) * (extent[1] - extent[0]) / (last - first)
        window_s = max(shown_s / 4 if shown_s < 1e5 else shown_s / 24, min(30e6 / (high - low), shown_s / 3))
        window_s = min(max(window_s, 20 * curve.cadence_s), max(longest, curve.cadence_s))
    window_s = min(window_s, float(np.ptp(curve.time_s)))
    per_bin = int(np.clip(np.ceil(2e-6 * window_s * (high - low) / MAX_BINS), 1, MAX_PER_BIN))
    grid = low + (np.arange(MAX_BINS * per_bin) + 0.5) * (high - low) / (MAX_BINS * per_bin)

    time_s = np.concatenate([visit.time_s for visit in visits])
    flux = np.concatenate([visit.flux_ppt - visit.flux_ppt.mean() for visit in visits])
    starts_s = np.array([visit.time_s[0] for visit in visits])
    columns = max(WINDOWS, min(8 * len(visits), 400))
    amplitudes = np.full((columns, MAX_BINS), np.nan, np.float32)
    done: dict[tuple[int, int], Array] = {}
    for column in range(columns):
        centre_s = axis.time_s(extent[0] + (column + 0.5) * (extent[1] - extent[0]) / columns)
        visit = visits[max(int(np.searchsorted(starts_s, centre_s, "right")) - 1, 0)]
        among = [other for other in visits if other.campaign == visit.campaign] if window_s > longest else [visit]
        begin_s = max(min(centre_s - window_s / 2, among[-1].time_s[-1] - window_s), among[0].time_s[0])
        end_s = min(begin_s + window_s, among[-1].time_s[-1])
        start, stop = np.searchsorted(time_s, [begin_s, end_s + 1e-6]).tolist()
        nearest_s = np.abs(time_s[start:stop] - centre_s).min(initial=np.inf)
        if (
            stop - start < MIN_VISIT_POINTS
            or nearest_s > min(window_s, longest) / 4
            or time_s[stop - 1] == time_s[start]
        ):
            continue
        if (start, stop) not in done:
            # A bin shows its highest amplitude, so that narrow peaks survive.
            done[start, stop] = spectrum(time_s[start:stop], flux[start:stop], grid).reshape(MAX_BINS, -1).max(axis=1)
        amplitudes[column] = done[start, stop]
    return SlidingFT(amplitudes, (low, high), extent, window_s)


def spectral_window(curve: LightCurve, reach_uhz: float) -> tuple[Array, Array]:
    """What the sampling makes of a single sine: offsets from its frequency (µHz) and relative amplitudes."""
    offsets = np.linspace(-reach_uhz, reach_uhz, 40001)
    power = np.zeros(len(offsets))
    for _, members in groupby(clean(curve).visits, lambda visit: visit.campaign):
        visits = list(members)
        weights = np.concatenate([np.full(len(visit.time_s), visit.precision) for visit in visits])
        power += np.abs(window_sums(np.concatenate([visit.time_s for visit in visits]), weights, offsets)) ** 2
    return offsets, np.sqrt(power / (power.max() or 1))
