"""The angle above a(t), e(t) and i(t), on one time axis."""

from vclass.core.figures.colours import GREEN
from vclass.core.figures.thumbnails import padded_range
from vclass.gui.resonance.time_axis import AnglePlot, TimeAxis
from vclass.gui.widgets.marks import Bands, Dots
from vclass.gui.widgets.plots import Plots, relabel
from vclass.resonance.analysis.finding import Finding

TITLES = ("a (au)", "e", "i (°)")


class ElementPlots(Plots):
    def __init__(self) -> None:
        super().__init__()
        self.angle = AnglePlot(self, "")
        self.element_plots = [self.add(n, 0, "", title) for n, title in enumerate(TITLES, 1)]
        self.dots = [Dots(plot) for plot in self.element_plots]
        self._shading = [Bands(plot, GREEN, 0.18) for plot in self.element_plots]
        for plot in self.element_plots:
            plot.setXLink(self.angle.plot)
            plot.getAxis("left").setTickDensity(2)
        for plot in self.plots[:-1]:
            plot.getAxis("bottom").setStyle(showValues=False)
            plot.getAxis("bottom").showLabel(False)
            plot.getAxis("bottom").setHeight(6)
        for plot in self.plots:
            plot.getAxis("left").setWidth(int(5 * self.fontMetrics().height()))
        for n, stretch in enumerate((8, 4, 3, 5)):
            self.ci.layout.setRowStretchFactor(n, stretch)
            self.ci.layout.setRowPreferredHeight(n, 0)

    def show_finding(self, finding: Finding, bottom_deg: float) -> None:
        series, time = finding.series, TimeAxis.of(finding)
        elements = (series.a_au, series.e, series.inc_deg)
        for plot, dots, shading, values in zip(self.element_plots, self.dots, self._shading, elements, strict=True):
            shading.set_ranges(time.stretches)
            plot.getAxis("left").setStyle(showValues=values is not None)
            if values is None:
                dots.clear()
            else:
                dots.set(series.time_yr / time.years, values)
                self.frame(plot, time.range, padded_range(values))
        self.angle.show(finding, time, bottom_deg)
        relabel(self.element_plots[-1], "bottom", f"Time ({time.unit})")
