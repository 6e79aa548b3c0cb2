"""What the plots of one light curve show. The window and the print figures draw the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array, Item
from vclass.core.parameters import Range
from vclass.photometry.analysis.band import BAND_UHZ
from vclass.photometry.analysis.cleaning import clean
from vclass.photometry.analysis.folding import Fold, best_frequency, fold
from vclass.photometry.analysis.periodogram import Periodogram, periodogram
from vclass.photometry.analysis.sliding import SlidingFT, sliding_ft
from vclass.photometry.analysis.times import Clock, TimeAxis
from vclass.photometry.curve import LightCurve
from vclass.photometry.frequency_table import StarSolution

VIEWS = {
    "inspect": "Inspect as a whole",
    "curve": "Light curve",
    "residuals": "Residuals",
    "spectrum": "Spectrum",
    "fold": "Fold",
    "sliding": "Sliding FT",
    "window": "Spectral window",
    "echelle": "Échelle diagram",
}
MAX_POINTS_FRAMED = 3000
"""A fold of more points is framed on its means."""


@dataclass(frozen=True, eq=False)
class Inspection:
    id: str
    curve: LightCurve
    clock: Clock
    axis: TimeAxis
    periodogram: Periodogram
    folded: Fold
    sliding: SlidingFT
    """Along `elapsed`."""
    elapsed: TimeAxis
    star: StarSolution | None = None
    unit: str = "µHz"
    with_slow_peaks: bool = False
    """Whether peaks below the band count for the height of the spectrum."""
    spacing_s: float | None = None
    """The modulus of the échelle diagram, if it is not the best spacing."""
    ranges: Mapping[str, tuple[Range, Range]] = field(default_factory=dict)
    """The horizontal and vertical range of each view that is zoomed."""

    @classmethod
    def of(cls, item: Item, with_slow_peaks: bool = False) -> "Inspection":
        curve = item.data
        assert isinstance(curve, LightCurve)
        axis, folded = TimeAxis.elapsed(curve), fold(curve, best_frequency(curve))
        found, sliding = periodogram(curve), sliding_ft(curve, axis)
        return cls(
            item.id, curve, Clock.of_item(item), axis, found, folded, sliding, axis, with_slow_peaks=with_slow_peaks
        )

    @property
    def flux_title(self) -> str:
        return f"Flux ({self.curve.flux_unit})"

    @property
    def amplitude_title(self) -> str:
        return f"Amplitude ({self.curve.flux_unit})"

    @property
    def has_modes(self) -> bool:
        return self.star is not None and bool(self.star.solution.modes)

    @property
    def kept(self) -> Array:
        """Which points are analysed."""
        if self.star is None:
            return clean(self.curve).kept(len(self.curve.time_s))
        kept = np.zeros(len(self.curve.time_s), bool)
        kept[self.star.solution.index] = True
        return kept

    @property
    def observed_ppt(self) -> Array:
        """The flux with the user's trend still in it."""
        return self.curve.flux_ppt if self.curve.trend_ppt is None else self.curve.flux_ppt + self.curve.trend_ppt

    def fit_at(self, time_s: Array) -> Array:
        """Comparable with `observed_ppt`."""
        assert self.star
        fit, trend = self.star.solution.model_at(time_s), self.curve.trend_ppt
        return fit if trend is None else fit + np.interp(time_s, self.curve.time_s, trend)

    def trend_at(self, time_s: Array) -> Array:
        """The user's trend; NaN between visits."""
        curve = self.curve
        assert curve.trend_ppt is not None
        between = np.isin(np.searchsorted(curve.time_s, time_s), [*curve.visit_starts, len(curve.time_s)])
        return np.where(between, np.nan, np.interp(time_s, curve.time_s, curve.trend_ppt))

    def residuals(self) -> tuple[Array, Array]:
        """The times of the fitted points, and what the fit leaves there."""
        assert self.star
        index = self.star.solution.index
        return self.curve.time_s[index], self.curve.flux_ppt[index] - self.star.solution.model_ppt

    @property
    def time_range(self) -> Range:
        masked = () if self.curve.masked_s is None else self.curve.masked_s[[0, -1]]
        ends = self.axis.position(np.r_[self.curve.time_s[[0, -1]], masked])
        return float(ends.min() - 0.01 * np.ptp(ends)), float(ends.max() + 0.01 * np.ptp(ends))

    @property
    def flux_range(self) -> Range:
        """What is analysed, but for a few far points, and with a little room for what is left out."""
        flux = self.observed_ppt
        low, high = padded_range(flux[self.kept], 0 if clean(self.curve).repeat_uhz else 0.1)
        room = (high - low) / 4
        return max(min(float(flux.min()), low), low - room), min(max(float(flux.max()), high), high + room)

    @property
    def left_out(self) -> str:
        clipped = int(np.sum(~self.kept))
        counts = {"left out": clipped, "masked": 0 if self.curve.masked_s is None else len(self.curve.masked_s)}
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)

    @property
    def fold_range(self) -> Range:
        """In a long curve the wave may be far smaller than the scatter, and still be clear in the means."""
        folded = self.folded
        flux = folded.flux_ppt[folded.kept]
        low, high = padded_range(flux, 0.1)
        if len(flux) <= MAX_POINTS_FRAMED or clean(self.curve).repeat_uhz:
            return padded_range(flux, 0)
        middle = float(np.nanmedian(folded.means_ppt))
        reach = 2.5 * float(np.nanmax(np.abs(folded.means_ppt - middle))) or 1
        return max(low, middle - reach), min(high, middle + reach)

    def spectrum_ranges(self, found: Periodogram) -> tuple[Range, Range]:
        frequency, (low, high) = found.frequency_uhz, found.band_uhz
        start = found.slowest_uhz if self.with_slow_peaks and low == BAND_UHZ[0] else low
        band = slice(*np.searchsorted(frequency, [start, high]))
        line = float(np.median(found.detection_ppt[:: 1 + len(frequency) // 200]))
        top = max(float(found.amplitude_ppt[band].max(initial=0)), line, 1e-6)
        return (low if low > 0.25 * high else 0, 1.02 * high), (0, 1.15 * top)

    def spectrum_remark(self, found: Periodogram) -> str:
        cleaned, remarks = clean(self.curve), []
        weighted = (
            found.gain > 1 if self.star is None else any(w is not None for w in self.star.solution.points.weights)
        )
        if weighted:
            remarks.append("weighted")
        if campaigns := cleaned.visits[-1].campaign:
            remarks.append(f"{campaigns + 1} spectra averaged in power")
        elif len(cleaned.visits) > 1:
            remarks.append(f"{len(cleaned.visits)} visits transformed together")
        slow_fit = self.star is not None and not self.star.solution.points.in_band
        if not slow_fit and cleaned.repeat_uhz and any(visit.repeating_ppt is not None for visit in cleaned.visits):
            remarks.append(f"the fold at {cleaned.repeat_uhz:.4g} µHz taken out of the band")
        return "; ".join(remarks)

    @property
    def window_reach_uhz(self) -> float:
        return max(150.0, 4 * self.periodogram.lobe_uhz, 12 * self.periodogram.resolution_uhz)

    @property
    def spacing_is_doubtful(self) -> bool:
        found = self.star.patterns.spacing if self.star else None
        return self.spacing_s is None and not (found and found.is_significant)

    def echelle(self) -> tuple[Array, Array, float] | None:
        """Each period modulo the spacing, with the ridge in the middle; the periods; and the spacing."""
        if self.star is None or not len(period_s := self.star.patterns.period_s):
            return None
        found = self.star.patterns.spacing
        spacing = self.spacing_s or (found.spacing_s if found else None)
        if spacing is None:
            return None
        zero = np.angle(np.exp(2j * np.pi * period_s / spacing).sum()) / (2 * np.pi) * spacing
        return (period_s - zero + spacing / 2) % spacing - spacing / 2, period_s, spacing
