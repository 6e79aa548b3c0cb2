"""The four plots of a light curve."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from vclass.core.figures.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from vclass.core.items import DAY_S, Array
from vclass.core.parameters import Range
from vclass.gui.photometry.frequency_axis import UNITS, FrequencyAxis, in_unit
from vclass.gui.photometry.plot_data import SHADES, CurvePlotData, Folded
from vclass.gui.widgets.images import argb_image
from vclass.gui.widgets.marks import MAX_ROUND_DOTS, Bands, Dots, Picture, Trace
from vclass.gui.widgets.plots import Plots, relabel
from vclass.photometry.analysis.periodogram import BAND_UHZ, DETECTION_FAP, OVERSAMPLING, Periodogram

LEGEND = (
    (VERMILION, f"╌ detection ({DETECTION_FAP:.1%} false alarms)"),
    (SKY, "━ mean noise"),
    (ORANGE, "▮ artefacts"),
    (PURPLE, "│ Nyquist"),
    (GREEN, "│ folded peak"),
    (GREY, "▮ outside the band"),
)


class CurvePlots(Plots):
    peak_clicked = Signal(float, float, bool)
    """The frequency and reach of a click on the spectrum in µHz, and whether Shift was held."""

    def __init__(self, with_slow_peaks: bool) -> None:
        """With `with_slow_peaks`, peaks below the band also count for the height of the spectrum."""
        super().__init__()
        self._with_slow_peaks = with_slow_peaks
        self._axes = [FrequencyAxis("bottom"), FrequencyAxis("left")]
        self.curve_plot = self.add(0, 0, "Time (h)", "Flux (ppt)")
        self.fold_plot = self.add(0, 1, "Phase", "Flux (ppt)")
        self.spectrum_plot = self.add(1, 0, UNITS["µHz"], "Amplitude (ppt)", axisItems={"bottom": self._axes[0]})
        self.sliding_plot = self.add(1, 1, "Sliding FT: time (h)", UNITS["µHz"], axisItems={"left": self._axes[1]})
        self.ci.layout.setColumnStretchFactor(0, 7)
        self.ci.layout.setColumnStretchFactor(1, 4)
        self._gaps = Bands(self.curve_plot, GREY, 0.25)
        self._points = Dots(self.curve_plot)
        self._fold_points = Dots(self.fold_plot, GREY)
        self._fold_means = Trace(self.fold_plot, BLUE, 2.5)
        self._outside = Bands(self.spectrum_plot, GREY, 0.18)
        self._artefacts = Bands(self.spectrum_plot, ORANGE, 0.4)
        self._nyquist = Bands(self.spectrum_plot, PURPLE, 1)
        self._chosen = Bands(self.spectrum_plot, GREEN, 0.9)
        self._amplitudes = Trace(self.spectrum_plot, filled=True)
        self._noise = Trace(self.spectrum_plot, SKY)
        self._line = Trace(self.spectrum_plot, VERMILION, dashed=True)
        self._sliding = Picture(self.sliding_plot)
        self._window = Trace(self.sliding_plot, filled=True)
        self._shades = np.append(
            pg.colormap.get("viridis").getLookupTable(nPts=SHADES, alpha=True)[:, [2, 1, 0, 3]].copy().view("<u4"),
            np.uint32(0),
        )
        self._remark = pg.LabelItem(justify="right", size="8pt")
        self._remark.setParentItem(self.spectrum_plot.getViewBox())
        self._remark.anchor(itemPos=(1, 0), parentPos=(1, 0))
        self._unit = "µHz"
        self.scene().sigMouseClicked.connect(self._clicked)

    def show_curve(self, data: CurvePlotData) -> None:
        curve, starts = data.curve, data.curve.visit_starts[1:]
        self._points.set(data.time, curve.flux_ppt)
        self._gaps.set(data.time[starts - 1], data.time[starts])
        self.frame(self.curve_plot, (-0.01 * data.time[-1], 1.01 * data.time[-1]), data.flux_range)
        time_title = "Time, gaps between visits folded away" if len(starts) else "Time"
        relabel(self.curve_plot, "bottom", f"{time_title} ({_time_unit(data)})")
        self.show_spectrum(data.periodogram, frame=True)
        self.show_fold(data.folded, data.flux_range)
        self.show_sliding(data)

    def show_spectrum(self, periodogram: Periodogram, frame: bool, fitted: int = 0) -> None:
        frequency, (low, high) = periodogram.frequency_uhz, periodogram.band_uhz
        self._amplitudes.set(frequency, periodogram.amplitude_ppt)
        remarks = []
        if periodogram.gain > 1:
            remarks.append("weighted")
        if fitted:
            remarks.append("1 peak taken out" if fitted == 1 else f"{fitted} peaks taken out")
        self._remark.setVisible(bool(remarks))
        if remarks:
            self._remark.setText("; ".join(remarks), color=self.palette().text().color())
        nodes = (
            np.unique(np.r_[np.geomspace(1, len(frequency), 100), np.linspace(1, len(frequency), 200)].astype(int)) - 1
        )
        noise = periodogram.noise_ppt[nodes]
        self._noise.set(frequency[nodes], noise * periodogram.mean_over_rms)
        self._line.set(frequency[nodes], noise * np.sqrt(periodogram.detection_power))
        self._outside.set_ranges([(-high, low), (high, 100 * high)])
        self._artefacts.set_ranges([(a.low_uhz, a.high_uhz) for a in periodogram.artefacts if a.high_uhz > low])
        self._nyquist.set_ranges([(periodogram.nyquist_uhz, periodogram.nyquist_uhz)])
        if frame:
            band = slice(*np.searchsorted(frequency, periodogram.band_uhz))
            if self._with_slow_peaks and low == BAND_UHZ[0]:
                band = slice(2 * OVERSAMPLING, band.stop) if len(frequency) > 20 else band
            line = float(np.median(noise)) * np.sqrt(periodogram.detection_power)
            top = max(float(periodogram.amplitude_ppt[band].max(initial=0)), line, 1e-6)
            self.frame(self.spectrum_plot, (low if low > 0.25 * high else 0, 1.02 * high), (0, 1.15 * top))

    def show_fold(self, folded: Folded, flux_range: Range) -> None:
        self._fold_points.set(folded.phase, folded.flux_ppt)
        self._fold_means.set((np.arange(len(folded.means_ppt)) + 0.5) * 2 / len(folded.means_ppt), folded.means_ppt)
        self._chosen.set_ranges([(folded.frequency_uhz, folded.frequency_uhz)])
        # In a long curve the wave may be far smaller than the scatter, and still be clear in the means.
        reach = 2.5 * np.nanmax(np.abs(folded.means_ppt)) if len(folded.phase) > MAX_ROUND_DOTS else np.inf
        self.frame(self.fold_plot, (0, 2), (max(flux_range[0], -reach or -1), min(flux_range[1], reach or 1)))
        unit = {"period": "s", "cycles/day": "c/d"}.get(self._unit, self._unit)
        relabel(self.fold_plot, "bottom", f"Phase at {in_unit(folded.frequency_uhz, self._unit):.6g} {unit}")

    def show_sliding(self, data: CurvePlotData) -> None:
        sliding = data.sliding
        ranges = (0, sliding.span_s / data.unit_s), (0, sliding.top_uhz)
        self._sliding.set_image(argb_image(self._shades[data.sliding_levels]), *ranges)
        self._window.clear()
        self._label_last_plot(f"Sliding FT: time ({_time_unit(data)})", self._unit, UNITS[self._unit])
        self.frame(self.sliding_plot, *ranges)

    def show_window(self, offsets_uhz: Array, amplitudes: Array) -> None:
        self._sliding.set_image(None)
        self._window.set(offsets_uhz, amplitudes)
        self._label_last_plot("Spectral window: offset (µHz)", "µHz", "Relative amplitude")
        self.frame(self.sliding_plot, (offsets_uhz[0], offsets_uhz[-1]), (0, 1.05))

    def _label_last_plot(self, x_label: str, unit: str, y_label: str) -> None:
        self._axes[1].unit = unit
        self._axes[1].picture = None
        relabel(self.sliding_plot, "bottom", x_label)
        relabel(self.sliding_plot, "left", y_label)

    def set_unit(self, unit: str) -> None:
        self._unit = self._axes[0].unit = unit
        self._axes[0].picture = None
        relabel(self.spectrum_plot, "bottom", UNITS[unit])

    def _clicked(self, event: Any) -> None:
        view = self.spectrum_plot.getViewBox()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and not event.double()
            and view.sceneBoundingRect().contains(event.scenePos())
        ):
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.peak_clicked.emit(view.mapSceneToView(event.scenePos()).x(), 6 * view.viewPixelSize()[0], shift)


def _time_unit(data: CurvePlotData) -> str:
    return "d" if data.unit_s == DAY_S else "h"
