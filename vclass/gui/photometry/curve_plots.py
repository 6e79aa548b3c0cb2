"""The four plots of a light curve."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from vclass.core.figures.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.gui.photometry.frequency_axis import FrequencyAxis
from vclass.gui.photometry.marks import ErrorBars, Flagged, MaskingView, ModelLine, Remark, RoundDots
from vclass.gui.widgets.images import argb_image
from vclass.gui.widgets.marks import Bands, Dots, Picture, Trace, logarithm
from vclass.gui.widgets.plots import Plots, relabel
from vclass.photometry.analysis.periodogram import DETECTION_FAP
from vclass.photometry.inspection import Inspection
from vclass.photometry.units import UNITS, in_unit

MAX_FOLDED = 15_000
SHADES = 256
LEGEND = (
    (VERMILION, f"╌ detection ({DETECTION_FAP:.1%} false alarms)"),
    (SKY, "━ mean noise, fit"),
    (ORANGE, "▮ artefacts"),
    (PURPLE, "│ Nyquist"),
    (GREEN, "│ folded peak"),
    (GREY, "▮ outside the band"),
    (VERMILION, "● left out"),
    (PURPLE, "● masked"),
)


class CurvePlots(Plots):
    peak_clicked = Signal(float, float, bool)
    """The frequency and reach of a click on the spectrum in µHz, and whether Shift was held."""

    def __init__(self) -> None:
        self.remarks: dict[pg.PlotItem, Remark] = {}
        super().__init__()
        self._axes = [FrequencyAxis("bottom"), FrequencyAxis("left")]
        self.curve_view = MaskingView(enableMenu=False)
        self.curve_plot = self.add(0, 0, "Time (h)", "Flux (ppt)", viewBox=self.curve_view)
        self.fold_plot = self.add(0, 1, "Phase", "Flux (ppt)")
        self.spectrum_plot = self.add(
            1,
            0,
            UNITS["µHz"],
            "Amplitude (ppt)",
            logs=True,
            axisItems={"bottom": self._axes[0]},
        )
        self.last_plot = self.add(1, 1, "Sliding FT: time (h)", UNITS["µHz"], "xy", axisItems={"left": self._axes[1]})
        self.ci.layout.setColumnStretchFactor(0, 7)
        self.ci.layout.setColumnStretchFactor(1, 4)
        self._gaps = Bands(self.curve_plot, GREY, 0.25)
        self._errors = ErrorBars(self.curve_plot, GREY)
        self._points = Dots(self.curve_plot)
        self.clipped = Flagged(self.curve_plot, VERMILION)
        self.masked = Flagged(self.curve_plot, PURPLE)
        self._trend = ModelLine(self.curve_plot, GREEN)
        self.fit = ModelLine(self.curve_plot, SKY)
        self._fold_points = Dots(self.fold_plot, GREY)
        self._fold_clipped = Dots(self.fold_plot, VERMILION)
        self._fold_errors = ErrorBars(self.fold_plot, BLUE)
        self._fold_means = Trace(self.fold_plot, BLUE, 2)
        self._outside = Bands(self.spectrum_plot, GREY, 0.18)
        self._artefacts = Bands(self.spectrum_plot, ORANGE, 0.4)
        self._fitted = Bands(self.spectrum_plot, SKY, 0.45)
        self._nyquist = Bands(self.spectrum_plot, PURPLE, 1)
        self._chosen = Bands(self.spectrum_plot, GREEN, 0.9)
        self._amplitudes = Trace(self.spectrum_plot, filled=True)
        self._noise = Trace(self.spectrum_plot, SKY)
        self._line = Trace(self.spectrum_plot, VERMILION, dashed=True)
        self._sliding = Picture(self.last_plot)
        self._window = Trace(self.last_plot, filled=True)
        self.echelle = RoundDots(self.last_plot, BLUE)
        self._shades = np.append(
            pg.colormap.get("viridis").getLookupTable(nPts=SHADES, alpha=True)[:, [2, 1, 0, 3]].copy().view("<u4"),
            np.uint32(0),
        )
        self.remarks = {plot: Remark(plot) for plot in self.plots}
        self.clicked.connect(self._clicked)

    def zoom_to(self, plot: pg.PlotItem, x_range: Range) -> None:
        ends = logarithm(np.array(x_range)) if self._logs.get(plot, [False])[0] else x_range
        plot.setXRange(*ends, padding=0)
        self._fit_y(plot)

    def clear_marks(self) -> None:
        super().clear_marks()
        for plot in self.plots:
            self._say(plot, "")

    def _say(self, plot: pg.PlotItem, text: str) -> None:
        self.remarks[plot].say(text)

    def _follow_theme(self) -> None:
        super()._follow_theme()
        for remark in self.remarks.values():
            remark.say(remark.words)

    def zoom_of(self, plot: pg.PlotItem) -> tuple[Range, Range] | None:
        """None while the plot shows all that it showed at first."""
        (left, right), (bottom, top) = self.data_ranges(plot)
        home = np.array(self._full_ranges.get(plot, np.nan))
        at_home = np.allclose([[left, right], [bottom, top]], home, rtol=1e-9, atol=0)
        return None if at_home else ((left, right), (bottom, top))

    def show_curve(self, shown: Inspection, residuals: bool = False) -> None:
        curve = shown.curve
        time, kept, flux = shown.axis.position(curve.time_s), shown.kept, shown.observed_ppt
        for marks in (self._gaps, self._errors, self.clipped, self.masked, self._trend, self.fit):
            marks.clear()
        self._gaps.set(*shown.axis.gaps)
        relabel(self.curve_plot, "bottom", shown.axis.title)
        if residuals and shown.has_modes:
            time_s, left = shown.residuals()
            self._points.set(shown.axis.position(time_s), left)
            self.frame(self.curve_plot, shown.time_range, padded_range(left))
            relabel(self.curve_plot, "left", f"Residual ({curve.flux_unit})")
            self._say(self.curve_plot, f"RMS {left.std():.3g}")
            return
        self._points.set(time[kept], flux[kept])
        self.clipped.set(time[~kept], flux[~kept])
        if curve.error_ppt is not None:
            self._errors.errors = curve.error_ppt
            self._errors.set(time, flux)
        if curve.masked_s is not None and curve.masked_ppt is not None:
            self.masked.set(shown.axis.position(curve.masked_s), curve.masked_ppt)
        if curve.trend_ppt is not None:
            self._trend.function = lambda x: shown.trend_at(shown.axis.times_s(x))
            self._trend.set(time[:1], flux[:1])
        if shown.has_modes:
            self.fit.function = lambda x: shown.fit_at(shown.axis.times_s(x))
            self.fit.set(time[:1], flux[:1])
        self.frame(self.curve_plot, shown.time_range, shown.flux_range)
        relabel(self.curve_plot, "left", shown.flux_title)
        trend = "the green trend is taken out" if curve.trend_ppt is not None else ""
        self._say(self.curve_plot, "; ".join(filter(None, [shown.left_out, trend])))

    def show_spectrum(self, shown: Inspection) -> None:
        found = shown.star.solution.residual if shown.star else shown.periodogram
        fitted = shown.star.solution.frequencies_uhz if shown.star else []
        frequency, (low, high) = found.frequency_uhz, found.band_uhz
        self._amplitudes.set(frequency, found.amplitude_ppt)
        taken = {0: "", 1: "1 peak taken out"}.get(len(fitted), f"{len(fitted)} peaks taken out")
        self._say(self.spectrum_plot, "; ".join(filter(None, [shown.spectrum_remark(found), taken])))
        nodes = np.r_[np.geomspace(1, len(frequency), 100), np.linspace(1, len(frequency), 200)]
        nodes = np.unique(nodes.astype(int)) - 1
        self._noise.set(frequency[nodes], found.noise_ppt[nodes] * found.mean_over_rms)
        self._line.set(frequency[nodes], found.detection_ppt[nodes])
        self._outside.set_ranges([(-high, low), (high, 100 * high)])
        self._artefacts.set_ranges([(a.low_uhz, a.high_uhz) for a in found.artefacts if a.high_uhz > low])
        self._fitted.set_ranges([(f, f) for f in fitted])
        self._nyquist.set_ranges([(found.nyquist_uhz, found.nyquist_uhz)])
        self.frame(self.spectrum_plot, *shown.spectrum_ranges(found))
        self._set_unit(0, shown.unit)
        relabel(self.spectrum_plot, "bottom", UNITS[shown.unit])
        relabel(self.spectrum_plot, "left", shown.amplitude_title)

    def show_fold(self, shown: Inspection) -> None:
        folded = shown.folded
        for marks, chosen in ((self._fold_points, folded.kept), (self._fold_clipped, ~folded.kept)):
            index = np.flatnonzero(chosen)
            if len(index) > MAX_FOLDED:  # every nth point could fall at a few phases only
                index = index[np.random.default_rng(0).random(len(index)) < MAX_FOLDED / len(index)]
            marks.set(np.r_[folded.phase[index], folded.phase[index] + 1], np.tile(folded.flux_ppt[index], 2))
        centres, means = np.r_[folded.centres, folded.centres + 1], np.tile(folded.means_ppt, 2)
        self._fold_means.set(centres, means)
        self._fold_errors.errors = np.tile(folded.errors_ppt, 2)
        self._fold_errors.set(centres, means)
        self._chosen.set_ranges([(folded.frequency_uhz, folded.frequency_uhz)])
        self.frame(self.fold_plot, (0, 2), shown.fold_range)
        unit = {"period": "s", "cycles/day": "c/d"}.get(shown.unit, shown.unit)
        relabel(self.fold_plot, "bottom", f"Phase at {in_unit(folded.frequency_uhz, shown.unit):.8g} {unit}")
        relabel(self.fold_plot, "left", shown.flux_title)
        self._say(self.fold_plot, folded.remark)

    def show_sliding(self, shown: Inspection, whole: tuple[Range, Range] | None = None) -> None:
        """With `whole`, this is a part of those ranges, which a double click brings back."""
        sliding = shown.sliding
        # Halving the rows by their highest keeps narrow peaks from falling between pixels.
        amplitudes = np.maximum(sliding.amplitude_ppt[:, ::2], sliding.amplitude_ppt[:, 1::2]).T[::-1]
        levels = np.nan_to_num((amplitudes / sliding.ceiling_ppt).clip(0, 1) * (SHADES - 1), nan=-1).astype(np.int16)
        ranges = sliding.extent, sliding.band_uhz
        self._start_last(f"Sliding FT: {shown.elapsed.short_title.lower()}", UNITS[shown.unit], shown.unit)
        self._sliding.set_image(argb_image(self._shades[levels]), *ranges)
        self.frame(self.last_plot, *(whole or ranges))
        self.last_plot.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self._say(self.last_plot, f"windows of {sliding.window_text}")

    def show_window(self, offsets_uhz: Array, amplitudes: Array) -> None:
        self._start_last("Spectral window: offset (µHz)", "Relative amplitude")
        self._window.set(offsets_uhz, amplitudes)
        self.frame(self.last_plot, (offsets_uhz[0], offsets_uhz[-1]), (0, 1.05))

    def show_echelle(self, shown: Inspection) -> None:
        if (echelle := shown.echelle()) is None:
            self._start_last("Period modulo the spacing (s)", "Period (s)")
            self.frame(self.last_plot, (-1, 1), (0, 1000))
            self._say(self.last_plot, "needs 5 fitted modes, or a typed spacing")
            return
        offsets, periods, spacing = echelle
        self._start_last(f"Period modulo {spacing:.5g} s", "Period (s)")
        self.echelle.set(offsets, periods)
        self.frame(self.last_plot, (-spacing / 2, spacing / 2), padded_range(periods))
        self._say(self.last_plot, "not significant" if shown.spacing_is_doubtful else "")

    def _start_last(self, x_label: str, y_label: str, unit: str = "µHz") -> None:
        self._sliding.set_image(None)
        self._window.clear()
        self.echelle.clear()
        self._say(self.last_plot, "")
        self._set_unit(1, unit)
        relabel(self.last_plot, "bottom", x_label)
        relabel(self.last_plot, "left", y_label)

    def _set_unit(self, axis: int, unit: str) -> None:
        if self._axes[axis].unit != unit:
            self._axes[axis].unit = unit
            self._axes[axis].picture = None
            self._axes[axis].update()

    def _clicked(self, plot: pg.PlotItem, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if plot is self.spectrum_plot:
            reach = 6 * plot.getViewBox().viewPixelSize()[0]
            if self._logs[plot][0]:
                reach *= np.log(10) * point.x()
            self.peak_clicked.emit(point.x(), reach, bool(modifiers & Qt.KeyboardModifier.ShiftModifier))
