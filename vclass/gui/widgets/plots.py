"""A grid of plots that follows the theme."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from vclass.core.parameters import Range
from vclass.gui.widgets.images import ink_colour
from vclass.gui.widgets.marks import Marks


class Plots(pg.GraphicsLayoutWidget):
    """Dragging pans, the wheel zooms, and a double click shows everything again."""

    def __init__(self) -> None:
        self.plots: list[pg.PlotItem] = []
        super().__init__()
        self._full_ranges: dict[pg.PlotItem, tuple[Range, Range]] = {}
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(200, 120)
        self.ci.setContentsMargins(2, 6, 12, 2)
        self.scene().sigMouseClicked.connect(self._reset_on_double_click)

    def add(self, row: int, column: int, x_label: str, y_label: str, **details: Any) -> pg.PlotItem:
        plot = self.addPlot(row, column, enableMenu=False, **details)
        plot.hideButtons()
        plot.disableAutoRange()
        for side, text in (("bottom", x_label), ("left", y_label)):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(text)
            axis.logTickStrings = lambda values, scale, spacing: [f"{10.0**value:.3g}" for value in values]
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=-4)
        # Fixed sizes spare a new layout, and a second painting, for every item.
        plot.getAxis("left").setWidth(int(4.4 * self.fontMetrics().height()))
        plot.getAxis("bottom").setHeight(int(2.6 * self.fontMetrics().height()))
        self.plots.append(plot)
        self._follow_theme()
        return plot

    def frame(self, plot: pg.PlotItem, x_range: Range, y_range: Range) -> None:
        """Show these ranges, and return to them on a double click."""
        self._full_ranges[plot] = (x_range, y_range)
        plot.setRange(xRange=x_range, yRange=y_range, padding=0)

    def clear_marks(self) -> None:
        for marks in (child for plot in self.plots for child in plot.getViewBox().childItems()):
            if isinstance(marks, Marks):
                marks.clear()

    def _reset_on_double_click(self, event: Any) -> None:
        for plot, ranges in self._full_ranges.items():
            if event.double() and plot.sceneBoundingRect().contains(event.scenePos()):
                self.frame(plot, *ranges)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.plots:
            self._follow_theme()

    def _follow_theme(self) -> None:
        self.setBackground(QApplication.palette().color(QPalette.ColorRole.Base))
        for axis in (plot.getAxis(side) for plot in self.plots for side in ("left", "bottom")):
            axis.setPen(ink_colour())
            axis.setTextPen(ink_colour())


def relabel(plot: pg.PlotItem, side: str, text: str) -> None:
    if plot.getAxis(side).labelText != text:
        plot.getAxis(side).setLabel(text, **plot.getAxis(side).labelStyle)
        plot.getAxis(side).resizeEvent()  # centres the label
