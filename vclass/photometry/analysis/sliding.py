"""Spectra visit by visit, and the sliding Fourier transform."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.photometry.analysis.cleaning import CLIP_SIGMA, robust_sigma
from vclass.photometry.analysis.periodogram import BAND_UHZ, MIN_POINTS
from vclass.photometry.analysis.visits import time_without_gaps
from vclass.photometry.curve import LightCurve
from vclass.spectra.fast import spectrum

WINDOWS = 48
MAX_BINS = 400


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
    top_uhz: float
    """The bins run evenly from zero to here."""
    span_s: float
    """The windows run evenly along this much time, gaps between visits folded away."""

    @property
    def ceiling_ppt(self) -> float:
        """A top for the colour scale that slow trends do not set, and that noise stays well below."""
        above_trends = self.amplitude_ppt[:, MAX_BINS // 25 :]
        known = above_trends[np.isfinite(above_trends)]
        return max(float(np.percentile(known, 99.9)), 3.5 * float(np.median(known)), 1e-9) if len(known) else 1.0


def sliding_ft(curve: LightCurve) -> SlidingFT:
    """Overlapping windows along the curve; with many visits, each visit is a window."""
    folded_s = time_without_gaps(curve)
    span = float(folded_s[-1])
    top = min(0.5e6 / curve.cadence_s, BAND_UHZ[1])
    limit = 2 * CLIP_SIGMA * (robust_sigma(curve.flux_ppt) or np.inf)
    width = max(span / 4 if span < 1e5 else span / 24, 20 * curve.cadence_s)
    longest = max(curve.time_s[visit.stop - 1] - curve.time_s[visit.start] for visit in curve.visit_slices)
    per_bin = max(int(np.ceil(2e-6 * min(width, longest) * top / MAX_BINS)), 1)
    grid = (np.arange(MAX_BINS * per_bin) + 0.5) * top / (MAX_BINS * per_bin)

    visits = curve.visit_slices
    columns = max(WINDOWS, min(8 * len(visits), 400))
    amplitudes = np.full((columns, MAX_BINS), np.nan, np.float32)
    done: dict[tuple[int, int], Array] = {}
    for column, centre in enumerate((np.arange(columns) + 0.5) * span / columns):
        visit = visits[int(np.searchsorted(folded_s[curve.visit_starts], centre, "right")) - 1]
        first, last = folded_s[visit.start], folded_s[visit.stop - 1]
        start = max(min(centre - width / 2, last - width), first)
        low, high = np.searchsorted(folded_s, start), np.searchsorted(folded_s, min(start + width, last), "right")
        usual = (visit.stop - visit.start) * min(width / max(last - first, 1e-9), 1)
        if centre > last or high - low < max(MIN_POINTS, usual / 3):
            continue
        if (low, high) not in done:
            flux = curve.flux_ppt[low:high]
            flux = np.clip(flux - np.median(flux), -limit, limit)
            # Each bin keeps its highest amplitude, so that narrow peaks survive.
            done[low, high] = spectrum(folded_s[low:high], flux, grid).reshape(MAX_BINS, -1).max(axis=1)
        amplitudes[column] = done[low, high]
    return SlidingFT(amplitudes, top, span)


def fold(curve: LightCurve, frequency_uhz: float, bins: int = 24, clip: bool = True) -> tuple[Array, Array, Array]:
    """Phase (0…1) and flux of each point, and the mean flux in phase bins.

    The frequency is too coarse to count cycles between visits, so each visit is shifted to peak at phase 0.25.
    Flares never count fully in the means; without `clip`, dips do.
    """
    phase, flux = np.empty(len(curve.time_s)), np.empty(len(curve.time_s))
    limit = CLIP_SIGMA * (robust_sigma(curve.flux_ppt) or np.inf)
    for visit in curve.visit_slices:
        cycles = curve.time_s[visit] * (frequency_uhz * 1e-6) % 1
        flux[visit] = curve.flux_ppt[visit] - np.median(curve.flux_ppt[visit])
        angle, tame = (2 * np.pi * cycles).astype(np.float32), np.clip(flux[visit], -limit, limit)
        summit = np.arctan2(np.sum(tame * np.sin(angle)), np.sum(tame * np.cos(angle))) / (2 * np.pi)
        phase[visit] = (cycles - summit + 0.25) % 1
    index = np.minimum((phase * bins).astype(int), bins - 1)
    with np.errstate(invalid="ignore"):
        means = np.bincount(index, np.clip(flux, -limit if clip else -np.inf, limit), bins) / np.bincount(
            index, minlength=bins
        )
    return phase, flux, means


def spectral_window(curve: LightCurve, reach_uhz: float) -> tuple[Array, Array]:
    """What the sampling makes of a single sine: offsets from its frequency (µHz) and relative amplitudes."""
    offsets = np.linspace(-reach_uhz, reach_uhz, 40001)
    carrier = 0.2371e6 / curve.cadence_s  # far from zero, from Nyquist and from simple fractions of it
    power = np.zeros(len(offsets))
    for visit in curve.visit_slices:
        time_s = curve.time_s[visit]
        if len(time_s) >= MIN_POINTS or len(curve.visit_starts) == 1:
            power += (len(time_s) * spectrum(time_s, np.exp(2e-6j * np.pi * carrier * time_s), carrier + offsets)) ** 2
    return offsets, np.sqrt(power / (power.max() or 1))
