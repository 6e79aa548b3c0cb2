"""A grid of plots that follows the theme."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from vclass.core.parameters import Range
from vclass.gui.widgets.log_axis import use_log_ticks
from vclass.gui.widgets.marks import Marks, logarithm
from vclass.gui.widgets.plot_tools import PlotTools
from vclass.gui.widgets.text import paint_hint
from vclass.gui.widgets.theme import MUTED, Role, colour

SIDES = ("bottom", "left")
ZOOM_PER_NOTCH = 0.75
MIN_ZOOM = 1e-9
"""Of the full range."""
LOG_DECADES = 3
"""Of a logarithmic axis whose range starts at 0."""
MAX_CLICK_DELAY_MS = 300


class Plots(pg.GraphicsLayoutWidget):
    """Dragging pans, the wheel zooms along x and fits y, and a double click shows everything again."""

    clicked = Signal(object, QPointF, object)
    """A left click that no second one has followed: the plot, the point in its data, and the modifiers."""

    def __init__(self) -> None:
        self.plots: list[pg.PlotItem] = []
        super().__init__()
        self.hint = ""
        """What to do next, shown over empty plots."""
        self._full_ranges: dict[pg.PlotItem, tuple[Range, Range]] = {}
        self._zooms: dict[pg.PlotItem, str] = {}
        self._logs: dict[pg.PlotItem, list[bool]] = {}
        self._hidden: list[pg.PlotItem] = []
        self._pointed: pg.PlotItem | None = None
        self.tools = PlotTools(self, self._toggle_log, lambda: self.enlarge(self._pointed))
        self._click: tuple[Any, ...] = ()
        self._click_timer = QTimer(self, singleShot=True)
        self._click_timer.setInterval(min(QApplication.doubleClickInterval(), MAX_CLICK_DELAY_MS))
        self._click_timer.timeout.connect(lambda: self.clicked.emit(*self._click))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(200, 120)
        self.ci.setContentsMargins(2, 8, 18, 2)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.scene().sigMouseMoved.connect(self._on_move)

    def add(
        self, row: int, column: int, x_label: str, y_label: str, zoom: str = "fit", logs: bool = False, **details: Any
    ) -> pg.PlotItem:
        """With `zoom` "x" the wheel leaves y as it is, and with "xy" it scales both. `logs` offers log axes."""
        plot = self.addPlot(row, column, enableMenu=False, **details)
        self._zooms[plot] = zoom
        if logs:
            self._logs[plot] = [False, False]
        plot.hideButtons()
        plot.disableAutoRange()
        for side, text in (("bottom", x_label), ("left", y_label)):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(text)
            use_log_ticks(axis)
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
        ranges = [x_range, y_range]
        for axis in np.flatnonzero(self._logs.get(plot, ())):
            low, high = ranges[axis]
            bottom, top = logarithm(np.array([low if low > 0 else high / 10**LOG_DECADES, high])).tolist()
            ranges[axis] = (bottom, top)
        plot.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)

    def data_ranges(self, plot: pg.PlotItem) -> tuple[Range, Range]:
        """What the plot shows, whether or not the user has made an axis logarithmic."""
        (left, right), (bottom, top) = plot.viewRange()
        first, last = self._in_data(plot, QPointF(left, bottom)), self._in_data(plot, QPointF(right, top))
        return (first.x(), last.x()), (first.y(), last.y())

    def _in_data(self, plot: pg.PlotItem, point: QPointF) -> QPointF:
        logs = self._logs.get(plot, [False, False])
        return QPointF(
            *(10.0 ** min(v, 300) if log else v for v, log in zip((point.x(), point.y()), logs, strict=True))
        )

    def _marks(self, plot: pg.PlotItem) -> list[Marks]:
        return [child for child in plot.getViewBox().childItems() if isinstance(child, Marks)]

    def clear_marks(self) -> None:
        self._click_timer.stop()  # it belongs to the previous item
        for plot in self.plots:
            for marks in self._marks(plot):
                marks.clear()

    def _plot_at(self, place: QPointF) -> pg.PlotItem | None:
        shown = (plot for plot in self.plots if plot.isVisible())
        return next((plot for plot in shown if plot.getViewBox().sceneBoundingRect().contains(place)), None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        place = self.mapToScene(event.position().toPoint())
        plot = self._plot_at(place)
        if plot is None or plot not in self._full_ranges:
            event.ignore()
            return
        factor = ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        self.zoom(plot, factor, plot.getViewBox().mapSceneToView(place))

    def zoom(self, plot: pg.PlotItem, factor: float, centre: QPointF) -> None:
        """A factor above 1 zooms out, at most to the full range."""
        view, (left, right) = plot.getViewBox(), self._full_ranges[plot][0]
        full = right - left
        if self._logs.get(plot, [False])[0]:
            full = np.log10(right / left) if left > 0 else LOG_DECADES
        width = factor * view.viewRect().width()
        if width >= full and factor > 1:
            self.frame(plot, *self._full_ranges[plot])
        elif width > MIN_ZOOM * full:
            view.scaleBy(center=centre, x=factor, y=factor if self._zooms[plot] == "xy" else None)
            if self._zooms[plot] == "fit":
                self._fit_y(plot)
        view.sigRangeChangedManually.emit([True, True])

    def _fit_y(self, plot: pg.PlotItem) -> None:
        heights = [np.zeros(0)]
        for marks in self._marks(plot):
            with marks.as_plotted():
                heights.append(marks.heights_in(plot.viewRange()[0]))
        found = np.concatenate(heights)
        if len(found) and np.ptp(found) > 0:
            plot.setYRange(float(found.min()), float(found.max()), padding=0)

    def set_log(self, plot: pg.PlotItem, axis: int, log: bool) -> None:
        logs = self._logs[plot]
        logs[axis] = plot.getAxis(SIDES[axis]).logMode = log
        for marks in self._marks(plot):
            marks.logs = (logs[0], logs[1])
        if plot in self._full_ranges:
            self.frame(plot, *self._full_ranges[plot])

    def _toggle_log(self, axis: int) -> None:
        if self._pointed in self._logs:
            self.set_log(self._pointed, axis, self.tools.logs[axis].isChecked())

    def enlarge(self, plot: pg.PlotItem | None) -> None:
        """Show this plot alone, or all of them again if some are hidden."""
        self.show_only([] if self._hidden or plot is None else [plot])

    def show_only(self, plots: Sequence[pg.PlotItem]) -> None:
        """With none, those that were hidden come back."""
        for other in self._hidden:
            other.show()
        self._hidden = [other for other in self.plots if plots and other not in plots and other.isVisible()]
        for other in self._hidden:
            other.hide()
        self.tools.enlarge.setChecked(bool(self._hidden))
        self.tools.hide()

    def _on_move(self, place: QPointF) -> None:
        plot = self._plot_at(place)
        if plot is None or plot not in self._full_ranges:
            self.tools.hide()
            return
        self._pointed, view = plot, plot.getViewBox()
        self.tools.enlarge.setVisible(len(self.plots) > 1)
        for axis, log in enumerate(self.tools.logs):
            log.setVisible(plot in self._logs)
            log.setChecked(plot in self._logs and self._logs[plot][axis])
        self.tools.follow(plot, self.mapFromScene(view.sceneBoundingRect()).boundingRect(), view.mapSceneToView(place))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.tools.hide()

    def _on_click(self, event: Any) -> None:
        plot = self._plot_at(event.scenePos())
        self._click_timer.stop()
        if plot is None or plot not in self._full_ranges or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.double():
            self.frame(plot, *self._full_ranges[plot])
        else:
            self._click = (
                plot,
                self._in_data(plot, plot.getViewBox().mapSceneToView(event.scenePos())),
                event.modifiers(),
            )
            self._click_timer.start()

    def hideEvent(self, event: Any) -> None:
        super().hideEvent(event)
        self._click_timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hint:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(self.viewport().rect(), colour(Role.Base))
                paint_hint(painter, self.viewport().rect(), self.hint)

    def show_hint(self, text: str) -> None:
        self.hint = text
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.plots:
            self._follow_theme()

    def _follow_theme(self) -> None:
        self.setBackground(colour(Role.Base))
        for axis in (plot.getAxis(side) for plot in self.plots for side in ("left", "bottom")):
            axis.setPen(colour(MUTED))
            axis.setTextPen(colour(MUTED))


def relabel(plot: pg.PlotItem, side: str, text: str) -> None:
    if plot.getAxis(side).labelText != text:
        plot.getAxis(side).setLabel(text, **plot.getAxis(side).labelStyle)
        plot.getAxis(side).resizeEvent()  # centres the label
