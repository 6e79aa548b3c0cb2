"""Inspecting a resonant argument: a series, or somebody's plot of one."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget

from vclass.figures.colours import GREEN, VERMILION
from vclass.figures.thumbnails import padded_range
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.image_view import ImageView
from vclass.gui.widgets.images import argb_image, ink_colour, ink_image
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.marks import Bands, Dots, Picture, Trace
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.text import legend_label, text_label
from vclass.items import AngleImage, AngleSeries, Array, Item
from vclass.resonance.images import angle_image
from vclass.resonance.libration import Libration, angle_periodogram, measure_libration, unwrapped_angle

RANGES = {"0…360°": 0.0, "−180…180°": -180.0}
_MODEL_AXES = ("What the model sees: share of the span", "Angle (°)")


@dataclass(frozen=True, eq=False)
class AnglePlotData:
    data: AngleSeries | AngleImage
    ink: Array
    libration: Libration | None = None
    curves: tuple[Array, Array, Array] | None = None
    """The unwrapped angle, and the periodogram's periods and amplitudes."""

    @classmethod
    def of(cls, data: AngleSeries | AngleImage) -> "AnglePlotData":
        if isinstance(data, AngleImage):
            return cls(data, angle_image(data))
        return cls(data, angle_image(data), measure_libration(data), (unwrapped_angle(data), *angle_periodogram(data)))


class AngleView(QStackedWidget):
    axis_stated = Signal(str, bool)
    """How an image's angle axis runs, and whether that holds for all the listed ones."""

    def __init__(self) -> None:
        super().__init__()
        self.views: AnglePlotData | None = None
        self.plots = plots = Plots()
        self._angle, self._seen = plots.add(0, 0, "Time (yr)", "Angle (°)"), plots.add(0, 1, *_MODEL_AXES)
        self._unwrapped = plots.add(1, 0, "Time (yr)", "Unwrapped angle (°)")
        self._periods = plots.add(1, 1, "Period (yr)", "Amplitude (°)")
        self._periods.getAxis("bottom").setLogMode(True)
        plots.ci.layout.setColumnStretchFactor(0, 3)
        plots.ci.layout.setColumnStretchFactor(1, 2)
        self.shading = [Bands(plot, GREEN, 0.18) for plot in (self._angle, self._unwrapped)]
        self._points, self._filtered = Dots(self._angle), Dots(self._angle, VERMILION)
        self._path, self._spectrum, self._series_ink = Dots(self._unwrapped), Trace(self._periods), Picture(self._seen)
        self._filtered_path = Trace(self._unwrapped, VERMILION)
        self.range = combo_box(list(RANGES), lambda: self.show_item(None, self.views))
        legend = legend_label([(GREEN, "▮ librating"), (VERMILION, "● low-passed, where needed")])
        self.addWidget(container(column(plots, row(legend, text_label("Show"), self.range, grow=legend), grow=plots)))

        self.original, self._image_plots = ImageView(), Plots()
        self._image_seen = self._image_plots.add(0, 0, *_MODEL_AXES)
        self._image_ink = Picture(self._image_seen)
        self.axis = combo_box(
            list(RANGES), lambda: self._state_axis(False), "An image cannot tell; it swaps aligned and antialigned"
        )
        self.axis_for_all = button("Same for all listed", lambda: self._state_axis(True))
        pair = row(self.original, self._image_plots)
        pair.setStretch(0, 1)
        pair.setStretch(1, 1)
        self.addWidget(
            container(
                column(
                    pair, row(text_label("This plot's angle axis runs"), self.axis, self.axis_for_all, None), grow=pair
                )
            )
        )
        for plot in (self._angle, self._seen, self._image_seen):
            plot.getAxis("left").setTickSpacing(levels=[(90, 0)])

    def _state_axis(self, for_all: bool) -> None:
        self.axis_stated.emit("-180..180" if RANGES[self.axis.currentText()] else "0..360", for_all)

    def show_item(self, item: Item | None, views: AnglePlotData | None) -> None:
        self.views = views
        if views is None:
            self.original.show_image(QImage())
            self.plots.clear_marks()
            self._image_plots.clear_marks()
            return
        is_image = isinstance(views.data, AngleImage)
        self.setCurrentIndex(int(is_image))
        (self._image_ink if is_image else self._series_ink).set_image(
            ink_image(views.ink, ink_colour()), (0, 1), (0, 360)
        )
        (self._image_plots if is_image else self.plots).frame(
            self._image_seen if is_image else self._seen, (0, 1), (0, 360)
        )
        if isinstance(views.data, AngleImage):
            rgb = np.atleast_3d(views.data.pixels).astype(np.uint32)
            self.original.show_image(
                argb_image(0xFF000000 | rgb[..., 0] << 16 | rgb[..., rgb.shape[2] // 2] << 8 | rgb[..., -1])
            )
            self.axis.setCurrentIndex(int(views.data.bottom_deg != 0))
        elif views.libration and views.curves:
            self._show_series(views.data, views.libration, *views.curves)

    def _show_series(
        self, series: AngleSeries, found: Libration, unwrapped_deg: Array, periods_yr: Array, amplitudes_deg: Array
    ) -> None:
        span = float(np.ptp(series.time_yr))
        unit, scale = ("Myr", 1e6) if span > 2e6 else ("kyr", 1e3) if span > 2e3 else ("yr", 1)
        bottom, times = RANGES[self.range.currentText()], (series.time_yr[0] / scale, series.time_yr[-1] / scale)
        self._points.set(series.time_yr / scale, (series.angle_deg - bottom) % 360 + bottom)
        filtered = slice(None if found.filter_yr else 0)
        self._filtered.set(found.time_yr[filtered] / scale, (found.unwrapped_deg[filtered] - bottom) % 360 + bottom)
        self._path.set(found.time_yr / scale, unwrapped_deg)
        self._filtered_path.set(found.time_yr[filtered] / scale, found.unwrapped_deg[filtered])
        for shading in self.shading:
            shading.set_ranges([(start / scale, stop / scale) for start, stop in found.stretches_yr])
        log_periods = np.log10(periods_yr[::-1] / scale)
        self._spectrum.set(log_periods, amplitudes_deg[::-1])
        self.plots.frame(self._angle, times, (bottom, bottom + 360))
        self.plots.frame(self._unwrapped, times, padded_range(unwrapped_deg))
        self.plots.frame(self._periods, (log_periods[0], log_periods[-1]), (0, 1.1 * float(amplitudes_deg.max()) or 1))
        for plot, name in ((self._angle, "Time"), (self._unwrapped, "Time"), (self._periods, "Period")):
            relabel(plot, "bottom", f"{name} ({unit})")
