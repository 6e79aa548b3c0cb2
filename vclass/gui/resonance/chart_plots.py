"""Charts of an angle or an orbit on the screen."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStackedWidget

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.parameters import Range
from vclass.gui.widgets.drag_view import PAN, DragView
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.marks import Bands, Dots, Marks, Picture, Trace, to_pixels
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.theme import MUTED, Role, colour
from vclass.resonance.charts import BAR_COLOURS, Bar, Chart, shares_axis, spans_columns

LIBRATES, CIRCULATES = "mark libration", "mark circulation"


class Writing(Marks):
    """A chart's bars with their names, and its remark."""

    bars: Sequence[Bar] = ()
    remark = ""

    def set_chart(self, chart: Chart) -> None:
        self.bars, self.remark = chart.bars or (), chart.remark
        self.set(*[np.zeros(int(bool(self.bars or self.remark)))] * 2)

    def draw(self, painter: QPainter, x_range: Range, y_range: Range, shape: tuple[int, int], ink: QColor) -> None:
        metrics = painter.fontMetrics()
        for bar in self.bars:
            corners = np.array([bar.start, bar.end]), np.array([bar.lane, bar.lane + 1])
            (left, right), (top, bottom) = to_pixels(*corners, x_range, y_range, shape)
            box = QRectF(left, top + 1, max(right - left - 1, 1), bottom - top - 2) & QRectF(0, 0, shape[1], shape[0])
            fill = QColor(BAR_COLOURS[bar.colour % len(BAR_COLOURS)])
            fill.setAlphaF(0.45)
            painter.fillRect(box, fill)
            fits = [text for text in bar.titles if metrics.horizontalAdvance(text) < box.width()]
            painter.setPen(ink)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, fits[0] if fits else "")
        if self.remark:
            text = metrics.elidedText(self.remark, Qt.TextElideMode.ElideRight, shape[1] - 8)
            box = QRectF(2, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
            painter.fillRect(box, colour(Role.Base))
            painter.setPen(colour(MUTED))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Cell:
    """One plot, with a mark of each kind."""

    def __init__(self, plot: pg.PlotItem) -> None:
        self.plot = plot
        self.shading, self.picture, self.dots = Bands(plot, GREEN, 0.18), Picture(plot), Dots(plot)
        self.filtered, self.line, self.writing = Dots(plot, VERMILION), Trace(plot), Writing(plot)

    def show(self, chart: Chart) -> None:
        for marks, points in ((self.dots, chart.dots), (self.filtered, chart.filtered), (self.line, chart.line)):
            marks.set(*points or (np.zeros(0), np.zeros(0)))
        self.shading.set_ranges(chart.spans)
        self.picture.set_image(None if chart.ink is None else ink_image(chart.ink, ink_colour()), (0, 1), (0, 360))
        self.writing.set_chart(chart)
        relabel(self.plot, "left", chart.y_title)
        if self.plot.getAxis("bottom").label.isVisible():
            relabel(self.plot, "bottom", chart.x_title)


class ChartPlots(Plots):
    """It is laid out for the rows that it is made with, and shows any others that are arranged alike."""

    def __init__(self, rows: list[list[Chart]]) -> None:
        super().__init__()
        self.cells: list[Cell] = []
        self.drag_views: list[DragView] = []
        line, columns, grid = self.fontMetrics().height(), max(map(len, rows)), self.ci.layout
        leaders: dict[int, pg.PlotItem] = {}
        for n, (row, wide) in enumerate(zip(rows, spans_columns(rows), strict=True)):
            for column, chart in enumerate(row):
                plot = self._add(chart, n, column, columns if wide else 1)
                if chart.along_time and leaders.setdefault(column, plot) is not plot:
                    plot.setXLink(leaders[column])
                if shares_axis(rows, n, column):
                    plot.getAxis("bottom").setStyle(showValues=False)
                    plot.getAxis("bottom").showLabel(False)
                    plot.getAxis("bottom").setHeight(6)
            if row[0].bars is not None:
                grid.setRowFixedHeight(n, (line + 2) * row[0].y_range[0] + 8)
                continue
            # The rows share out what the labels of their axes leave.
            grid.setRowPreferredHeight(n, 0 if shares_axis(rows, n, 0) else 2.6 * line)
            grid.setRowStretchFactor(n, 3 if row[0].is_square else 2 if row[0].degrees or len(row) > 1 else 1)
        for column in range(columns):
            grid.setColumnPreferredWidth(column, 0)
            grid.setColumnStretchFactor(column, 3 if column in leaders else 2)

    def _add(self, chart: Chart, row: int, column: int, columns: int) -> pg.PlotItem:
        view = DragView(LIBRATES, CIRCULATES) if chart.along_time else pg.ViewBox(enableMenu=False)
        zoom = "x" if chart.bars is not None else "fit" if chart.along_time or chart.line else "xy"
        plot = self.add(row, column, chart.x_title, chart.y_title, zoom, colspan=columns, viewBox=view)
        if isinstance(view, DragView):
            self.drag_views.append(view)
        plot.getAxis("left").setWidth(int(5 * self.fontMetrics().height()))
        plot.getAxis("left").setTickDensity(1.6)
        plot.getAxis("bottom").setLogMode(chart.is_log_x)
        for name in chart.degrees:
            plot.getAxis("left" if name == "y" else "bottom").setTickSpacing(levels=[(90, 0)])
        if chart.bars is not None:
            view.invertY()
            view.setMouseEnabled(y=False)
            for side in ("left", "bottom"):
                plot.getAxis(side).setOpacity(0)
        view.setAspectLocked(chart.is_square)
        self.cells.append(Cell(plot))
        return plot

    def show_charts(self, rows: list[list[Chart]]) -> None:
        for cell, chart in zip(self.cells, (chart for row in rows for chart in row), strict=True):
            cell.show(chart)
            self.frame(cell.plot, chart.x_range, (min(chart.y_range), max(chart.y_range)))


class ChartPages(QStackedWidget):
    """It keeps the plots of each arrangement that it has shown, since laying them out is slow."""

    dragged = Signal(object, object, str)
    bar_clicked = Signal(str)
    """With the bar's argument."""

    def __init__(self) -> None:
        super().__init__()
        self._pages: dict[object, ChartPlots] = {}
        self._mode = PAN
        self.plots: ChartPlots | None = None

    def show_charts(self, rows: list[list[Chart]]) -> None:
        key = tuple(
            tuple((c.along_time, c.degrees, c.is_square, c.is_log_x, c.bars is not None and c.y_range) for c in row)
            for row in rows
        )
        if key not in self._pages:
            self._pages[key] = plots = ChartPlots(rows)
            self.addWidget(plots)
            plots.clicked.connect(self._clicked)
            for view in plots.drag_views:
                view.dragged.connect(self.dragged)
            self.set_mode(self._mode)
        self.plots = self._pages[key]
        self.setCurrentWidget(self.plots)
        self.plots.show_charts(rows)

    def clear(self) -> None:
        if self.plots:
            self.plots.clear_marks()

    def set_mode(self, mode: str) -> None:
        self._mode = mode
        for view in (view for plots in self._pages.values() for view in plots.drag_views):
            view.mode = mode

    def _clicked(self, plot: pg.PlotItem, point: QPointF, _: object) -> None:
        bars = [
            bar for cell in (self.plots.cells if self.plots else ()) if cell.plot is plot for bar in cell.writing.bars
        ]
        for bar in bars:
            if bar.start <= point.x() <= bar.end and bar.lane <= point.y() < bar.lane + 1 and bar.colour:
                self.bar_clicked.emit(bar.argument)
