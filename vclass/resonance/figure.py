"""The print figure of a series, an orbit or a plot."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from vclass.core.errors import UsageError
from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.figures.pages import FONT_SIZE, MAX_VECTOR_POINTS, PAGE_IN, literal, save_print_figure
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.resonance.analysis.images import angle_image, plot_of
from vclass.resonance.angles import AngleImage
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.charts import BAR_COLOURS, Chart, Shown, angle_chart, model_chart, shares_axis, spans_columns
from vclass.sciences.targets import check_figure_output

ROW_IN, LANE_IN = 1.25, 0.17


def save_figure(
    path: Path, item: Item, view: str = "inspect", inputs: Iterable[StrPath] = (), bottom_deg: float | None = None
) -> None:
    check_figure_output(path, inputs)
    save_print_figure(path, angle_figure(item, view, bottom_deg))


def angle_figure(item: Item, view: str = "inspect", bottom_deg: float | None = None) -> Figure:
    """Draw a series, an orbit or a plot for print.

    Parameters
    ----------
    item : Item
        From `vclass.read` or `Project.item`.
    view : {"inspect", "angle", "elements", "periodogram", "portrait", "system"}
        What to draw. ``"inspect"`` is what the window opens on.
    bottom_deg : float, optional
        Where the angle's axis begins. By default, it is centred on the libration.

    Returns
    -------
    matplotlib.figure.Figure
    """
    shown = None if isinstance(item.data, AngleImage) else replace(Shown.of(item), bottom_deg=bottom_deg)
    if view not in (views := ["inspect", "angle", *(shown.views if shown else ())]):
        raise UsageError(f"{item.id} has no view '{view}'; choose from {', '.join(views)}.")
    if shown is None:
        return _of_plot(item, view)
    rows = [[angle_chart(shown)]] if view == "angle" else shown.charts(shown.views[0] if view == "inspect" else view)
    heights = [_height_in(row) for row in rows]
    figure = Figure(figsize=(PAGE_IN, sum(heights) + 0.9), layout="constrained")
    argument = shown.finding.argument if view != "system" else None
    title = f"{item.id}   {title_of(argument.name)}:  σ = {argument.formula}" if argument else item.id
    figure.suptitle(literal(title), fontsize=FONT_SIZE + 1)
    columns = max(map(len, rows))
    grid = figure.add_gridspec(len(rows), columns, height_ratios=heights)
    for n, (row, wide) in enumerate(zip(rows, spans_columns(rows), strict=True)):
        for column, chart in enumerate(row):
            _draw(figure.add_subplot(grid[n, :] if wide else grid[n, column]), chart, shares_axis(rows, n, column))
    return figure


def _height_in(row: list[Chart]) -> float:
    if row[0].bars is not None:
        return LANE_IN * row[0].y_range[0]
    return ROW_IN * (2.2 if row[0].is_square else 1.3 if row[0].degrees or len(row) > 1 else 0.7)


def _of_plot(item: Item, view: str) -> Figure:
    assert isinstance(item.data, AngleImage)
    is_read = not plot_of(item.data).skip_reason
    if view == "angle" and not is_read:
        raise UsageError(f"No angle was read from {item.id}.")
    figure = Figure(figsize=(PAGE_IN, 3), layout="constrained")
    figure.suptitle(literal(item.id), fontsize=FONT_SIZE + 1)
    panels = figure.subplots(1, (view == "inspect") + is_read, squeeze=False)[0]
    if view == "inspect":
        panels[0].imshow(item.data.pixels, cmap="gray", vmin=0, vmax=255)
        panels[0].set_axis_off()
    if is_read:
        _draw(panels[-1], replace(model_chart(angle_image(item.data)), x_title="Time (share of the span)"), False)
    return figure


def _draw(axes: Axes, chart: Chart, shares_x: bool) -> None:
    for start, end in chart.spans:
        axes.axvspan(start, end, color=GREEN, alpha=0.15, linewidth=0)
    for points, colour in ((chart.dots, "black"), (chart.filtered, VERMILION)):
        if points:
            many = len(points[0]) > MAX_VECTOR_POINTS / 3
            axes.plot(*points, ".", color=colour, markersize=1.5 if many else 2.5, mew=0, rasterized=many)
    if chart.line:
        axes.plot(10 ** chart.line[0] if chart.is_log_x else chart.line[0], chart.line[1], "k", linewidth=0.6)
    if chart.ink is not None:
        axes.imshow(chart.ink, cmap="Greys", vmin=0, vmax=1, extent=(*chart.x_range, *chart.y_range), aspect="auto")
    for bar in chart.bars or ():
        colour, width = BAR_COLOURS[bar.colour % len(BAR_COLOURS)], bar.end - bar.start
        axes.barh(bar.lane + 0.5, width, 0.9, bar.start, color=colour, alpha=0.45, edgecolor="white", linewidth=0.5)
        fits = [text for text in bar.titles if width > 0.011 * len(text) * np.ptp(chart.x_range)]
        for text in fits[:1]:
            axes.text(
                bar.start + width / 2, bar.lane + 0.55, literal(text), ha="center", va="center", size=FONT_SIZE - 1
            )
    axes.ticklabel_format(useOffset=False)
    axes.set(xscale="log" if chart.is_log_x else "linear", ylim=chart.y_range)
    axes.set_xlim(*(10**end if chart.is_log_x else end for end in chart.x_range))
    axes.set_xlabel("" if shares_x else chart.x_title, fontsize=FONT_SIZE)
    axes.set_ylabel(chart.y_title, fontsize=FONT_SIZE)
    axes.tick_params(which="both", labelsize=FONT_SIZE, direction="in", top=True, right=True, labelbottom=not shares_x)
    for name in chart.degrees:
        (axes.xaxis if name == "x" else axes.yaxis).set_major_locator(MultipleLocator(90))
    if chart.remark:
        axes.set_title(literal(chart.remark), fontsize=FONT_SIZE - 1, loc="left", pad=2)
    if chart.bars is not None:
        axes.set_axis_off()
    if chart.is_square:
        axes.set_box_aspect(1)
