"""What the plots of one series share: their unit of time, and the angle against it."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.items import Array
from vclass.gui.widgets.marks import Bands, Dots
from vclass.gui.widgets.plots import Plots
from vclass.resonance.analysis.finding import Finding
from vclass.resonance.descriptions import time_unit


@dataclass(frozen=True)
class TimeAxis:
    unit: str
    years: float
    """In one unit."""
    range: tuple[float, float]
    stretches: list[tuple[float, float]]

    @classmethod
    def of(cls, finding: Finding) -> "TimeAxis":
        time_yr = finding.series.time_yr
        unit, years = time_unit(float(np.ptp(time_yr)))
        stretches = [(stretch.start_yr / years, stretch.end_yr / years) for stretch in finding.libration.stretches]
        return cls(unit, years, (time_yr[0] / years, time_yr[-1] / years), stretches)


class AnglePlot:
    """The wrapped angle, with its librating stretches shaded."""

    def __init__(self, plots: Plots, x_label: str) -> None:
        self._plots = plots
        self.plot: pg.PlotItem = plots.add(0, 0, x_label, "Angle (°)")
        self.plot.getAxis("left").setTickSpacing(levels=[(90, 0)])
        self.shading = Bands(self.plot, GREEN, 0.18)
        self.dots = Dots(self.plot)
        self._filtered = Dots(self.plot, VERMILION)

    def show(self, finding: Finding, time: TimeAxis, bottom_deg: float) -> None:
        def wrapped(angle_deg: Array) -> Array:
            return (angle_deg - bottom_deg) % 360 + bottom_deg

        series, found = finding.series, finding.libration
        self.dots.set(series.time_yr / time.years, wrapped(series.angle_deg))
        if found.filter_yr:
            self._filtered.set(found.time_yr / time.years, wrapped(found.low_passed_deg))
        else:
            self._filtered.clear()
        self.shading.set_ranges(time.stretches)
        self._plots.frame(self.plot, time.range, (bottom_deg, bottom_deg + 360))
