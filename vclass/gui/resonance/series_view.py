"""The four plots of an angle series."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array
from vclass.gui.widgets.controls import combo_box
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.marks import Bands, Dots, Picture, Trace
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.text import legend_label, text_label
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.analysis.libration import Libration, angle_periodogram, measure_libration, unwrapped_angle
from vclass.resonance.angles import AngleSeries

ANGLE_RANGES = {"0…360°": 0.0, "−180…180°": -180.0}
"""The angle at the bottom of a plot, by the title of its range."""
MODEL_AXES = ("Model input: share of span", "Angle (°)")


@dataclass(frozen=True, eq=False)
class SeriesPlotData:
    """All that the plots need, computed in the background."""

    series: AngleSeries
    ink: Array
    libration: Libration
    unwrapped_deg: Array
    periods_yr: Array
    amplitudes_deg: Array

    @classmethod
    def of(cls, series: AngleSeries) -> "SeriesPlotData":
        return cls(
            series, angle_image(series), measure_libration(series), unwrapped_angle(series), *angle_periodogram(series)
        )


def _time_unit(span_yr: float) -> tuple[str, float]:
    """The name of a unit that suits the span, and its length in years."""
    if span_yr > 2e6:
        return "Myr", 1e6
    if span_yr > 2e3:
        return "kyr", 1e3
    return "yr", 1


class SeriesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._data: SeriesPlotData | None = None
        self.plots = plots = Plots()
        self._angle_plot = plots.add(0, 0, "Time (yr)", "Angle (°)")
        self._model_plot = plots.add(0, 1, *MODEL_AXES)
        self._unwrapped_plot = plots.add(1, 0, "Time (yr)", "Unwrapped angle (°)")
        self._period_plot = plots.add(1, 1, "Period (yr)", "Amplitude (°)")
        self._period_plot.getAxis("bottom").setLogMode(True)
        for plot in (self._angle_plot, self._model_plot):
            plot.getAxis("left").setTickSpacing(levels=[(90, 0)])
        plots.ci.layout.setColumnStretchFactor(0, 3)
        plots.ci.layout.setColumnStretchFactor(1, 2)

        self.shading = [Bands(plot, GREEN, 0.18) for plot in (self._angle_plot, self._unwrapped_plot)]
        self._angle = Dots(self._angle_plot)
        self._filtered_angle = Dots(self._angle_plot, VERMILION)
        self._unwrapped = Dots(self._unwrapped_plot)
        self._filtered_unwrapped = Trace(self._unwrapped_plot, VERMILION)
        self._spectrum = Trace(self._period_plot)
        self._model_input = Picture(self._model_plot)

        self.range = combo_box(list(ANGLE_RANGES), lambda: self.show_series(self._data))
        legend = legend_label([(GREEN, "▮ librating"), (VERMILION, "● low-passed, where needed")])
        self.setLayout(column(plots, row(legend, text_label("Show"), self.range, grow=legend), grow=plots))

    def show_series(self, data: SeriesPlotData | None) -> None:
        self._data = data
        if data is None:
            self.plots.clear_marks()
            return
        series, libration = data.series, data.libration
        unit, scale = _time_unit(float(np.ptp(series.time_yr)))
        bottom = ANGLE_RANGES[self.range.currentText()]

        def wrapped(angle_deg: Array) -> Array:
            return (angle_deg - bottom) % 360 + bottom

        self._model_input.set_image(ink_image(data.ink, ink_colour()), (0, 1), (0, 360))
        self._angle.set(series.time_yr / scale, wrapped(series.angle_deg))
        self._unwrapped.set(libration.time_yr / scale, data.unwrapped_deg)
        if libration.filter_yr:
            self._filtered_angle.set(libration.time_yr / scale, wrapped(libration.unwrapped_deg))
            self._filtered_unwrapped.set(libration.time_yr / scale, libration.unwrapped_deg)
        else:
            self._filtered_angle.clear()
            self._filtered_unwrapped.clear()
        for shading in self.shading:
            shading.set_ranges([(start / scale, stop / scale) for start, stop in libration.stretches_yr])
        log_periods = np.log10(data.periods_yr[::-1] / scale)
        self._spectrum.set(log_periods, data.amplitudes_deg[::-1])

        times = (series.time_yr[0] / scale, series.time_yr[-1] / scale)
        top_deg = 1.1 * float(data.amplitudes_deg.max()) or 1
        self.plots.frame(self._model_plot, (0, 1), (0, 360))
        self.plots.frame(self._angle_plot, times, (bottom, bottom + 360))
        self.plots.frame(self._unwrapped_plot, times, padded_range(data.unwrapped_deg))
        self.plots.frame(self._period_plot, (log_periods[0], log_periods[-1]), (0, top_deg))
        relabel(self._angle_plot, "bottom", f"Time ({unit})")
        relabel(self._unwrapped_plot, "bottom", f"Time ({unit})")
        relabel(self._period_plot, "bottom", f"Period ({unit})")
