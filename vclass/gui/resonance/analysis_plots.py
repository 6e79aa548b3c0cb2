"""The angle, unwrapped too, with its periodogram and the picture that a model sees."""

import numpy as np

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array
from vclass.gui.resonance.time_axis import AnglePlot, TimeAxis
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.marks import Bands, Dots, Picture, Trace
from vclass.gui.widgets.plots import Plots, relabel
from vclass.resonance.analysis.finding import Finding

MODEL_AXES = ("Model input: share of span", "Angle (°)")


class AnalysisPlots(Plots):
    def __init__(self) -> None:
        super().__init__()
        self.angle = AnglePlot(self, "Time (yr)")
        self._model_plot = self.add(0, 1, *MODEL_AXES)
        self._unwrapped_plot = self.add(1, 0, "Time (yr)", "Unwrapped angle (°)")
        self._period_plot = self.add(1, 1, "Period (yr)", "Amplitude (°)")
        self._period_plot.getAxis("bottom").setLogMode(True)
        self._model_plot.getAxis("left").setTickSpacing(levels=[(90, 0)])
        self.ci.layout.setColumnStretchFactor(0, 3)
        self.ci.layout.setColumnStretchFactor(1, 2)
        self._shading = Bands(self._unwrapped_plot, GREEN, 0.18)
        self._unwrapped = Dots(self._unwrapped_plot)
        self._filtered = Trace(self._unwrapped_plot, VERMILION)
        self._spectrum = Trace(self._period_plot)
        self._model_input = Picture(self._model_plot)

    def show_finding(self, finding: Finding, bottom_deg: float, ink: Array, periodogram: tuple[Array, Array]) -> None:
        found, time = finding.libration, TimeAxis.of(finding)
        self.angle.show(finding, time, bottom_deg)
        self._model_input.set_image(ink_image(ink, ink_colour()), (0, 1), (0, 360))
        unit, degrees = ("turns", 360) if np.abs(found.unwrapped_deg).max() > 3600 else ("°", 1)
        self._unwrapped.set(found.time_yr / time.years, found.unwrapped_deg / degrees)
        if found.filter_yr:
            self._filtered.set(found.time_yr / time.years, found.low_passed_deg / degrees)
        else:
            self._filtered.clear()
        self._shading.set_ranges(time.stretches)
        periods_yr, amplitudes_deg = periodogram
        log_periods = np.log10(periods_yr[::-1] / time.years)
        self._spectrum.set(log_periods, amplitudes_deg[::-1])

        self.frame(self._model_plot, (0, 1), (0, 360))
        self.frame(self._unwrapped_plot, time.range, padded_range(found.unwrapped_deg / degrees))
        relabel(self._unwrapped_plot, "left", f"Unwrapped angle ({unit})")
        self.frame(self._period_plot, (log_periods[0], log_periods[-1]), (0, 1.1 * float(amplitudes_deg.max()) or 1))
        relabel(self.angle.plot, "bottom", f"Time ({time.unit})")
        relabel(self._unwrapped_plot, "bottom", f"Time ({time.unit})")
        relabel(self._period_plot, "bottom", f"Period ({time.unit})")
