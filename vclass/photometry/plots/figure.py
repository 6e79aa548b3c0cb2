"""The print figure of a light curve or a star."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator

from vclass.core.errors import UsageError
from vclass.core.figures.pages import FONT_SIZE, MAX_VECTOR_POINTS, PAGE_IN, literal
from vclass.core.figures.thumbnails import highest_in_bins
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.photometry.data.units import in_unit, period_ticks
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.plots.plot import Layer, Plot
from vclass.photometry.plots.views import VIEWS, leading_views

WIDE, COLUMN = (PAGE_IN, 2.8), (3.5, 3.0)
"""Inches: a journal's page and its column."""
MAX_ERROR_BARS = 1200
MAX_LABELS = 12


def star_figure(shown: Inspection, view: str = "inspect", rows: Sequence[Sequence[str]] = ()) -> Figure:
    """`rows` are the views of the whole, if not those that lead."""
    if view not in ("inspect", *VIEWS):
        raise UsageError(f"There is no view '{view}'; choose from inspect, {', '.join(VIEWS)}.")
    if view == "inspect":
        figure = Figure(figsize=(WIDE[0], 5.2), layout="constrained")
        figure.suptitle(literal(shown.item.id), fontsize=FONT_SIZE + 2)
        mosaic = [[row[0], row[-1]] for row in rows or leading_views(shown.star is not None)]
        panels = figure.subplot_mosaic(mosaic, width_ratios=(7, 4))  # type: ignore[arg-type]
    else:
        figure = Figure(figsize=COLUMN if view in ("fold", "echelle", "window") else WIDE, layout="constrained")
        figure.suptitle(literal(shown.item.id), x=0.02, ha="left", fontsize=FONT_SIZE + 1)
        panels = {view: figure.subplots()}
    for name, axes in panels.items():
        _draw(axes, VIEWS[name].plot(shown, True), *shown.ranges.get(name, (None, None)))
    return figure


def _draw(axes: Axes, plot: Plot, x_range: Range | None, y_range: Range | None) -> None:
    axes.ticklabel_format(useOffset=False)
    if image := plot.image:
        (x_range, y_range), values = image.ranges, image.values.T
        drawn = axes.imshow(
            values, origin="lower", aspect="auto", extent=(*x_range, *y_range), vmin=0, vmax=image.ceiling
        )
        bar = axes.figure.colorbar(drawn, ax=axes, pad=0.02)
        bar.set_label(literal(image.title), fontsize=FONT_SIZE)
        bar.ax.tick_params(labelsize=FONT_SIZE - 1)
    x_range, y_range = x_range or plot.x_range, y_range or plot.y_range
    if plot.is_log_x:
        axes.set_xscale("log")
    axes.set(xlim=x_range, ylim=y_range[::-1] if plot.is_magnitude else y_range)
    axes.set_xlabel(f"{plot.x_title}\n({plot.remark})" if plot.remark else plot.x_title, fontsize=FONT_SIZE)
    axes.set_ylabel(literal(plot.y_title), fontsize=FONT_SIZE)
    axes.tick_params(which="both", labelsize=FONT_SIZE, direction="in", top=True, right=True)
    _frequency_axis(axes.xaxis, plot.units[0], x_range)
    _frequency_axis(axes.yaxis, plot.units[1], y_range)
    for layer in plot.layers:
        _draw_layer(axes, layer, x_range, y_range)
    if keys := dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True)):
        above = {"bbox_to_anchor": (1, 1), "borderaxespad": 0, "columnspacing": 0.8, "handlelength": 1.4}
        columns = min(len(keys), 3 if axes.figure.get_figwidth() < WIDE[0] else 6)  # type: ignore[union-attr]
        axes.legend(
            keys.values(), keys, loc="lower right", fontsize=FONT_SIZE - 1.5, ncols=columns, frameon=False, **above
        )


def _draw_layer(axes: Axes, layer: Layer, x_range: Range, y_range: Range) -> None:
    x, y, colour, label = layer.x, layer.y, layer.colour or "black", literal(layer.label) or None
    inside = (x >= x_range[0]) & (x <= x_range[1])
    if layer.errors is not None and inside.sum() <= MAX_ERROR_BARS:
        errors = np.abs(layer.errors[inside])
        axes.errorbar(x[inside], y[inside], errors, fmt="none", color=colour, alpha=0.4, linewidth=0.4, zorder=1)
    match layer.style:
        case "dots" | "large dots" if inside.any():
            many = inside.sum() > MAX_VECTOR_POINTS
            size = 8 if layer.style == "large dots" else 1 if many else 3.5
            axes.plot(x[inside], y[inside], ".", color=colour, label=label, markersize=size, mew=0, rasterized=many)
        case "crosses" if inside.any():
            heights = np.nan_to_num(y[inside], nan=y_range[1]).clip(*y_range)
            axes.plot(x[inside], heights, "x", color=colour, label=label, markersize=3, mew=0.6)
        case "line" | "dashed":
            axes.plot(x, y, "--" if layer.style == "dashed" else "-", color=colour, label=label, linewidth=0.9)
        case "function":
            x = np.linspace(*x_range, 20_000)
            axes.plot(x, layer.function(x), color=colour, label=label, linewidth=0.5, zorder=0.5, rasterized=True)
        case "spectrum":
            axes.plot(*_outline(x, y, x_range), color=colour, label=label, linewidth=0.4)
        case "spans":
            for low, high in np.c_[x, y][(y >= x_range[0]) & (x <= x_range[1])]:
                axes.axvspan(low, high, color=colour, alpha=layer.opacity, linewidth=0.4, label=label, zorder=0)
        case "names":
            _name_peaks(axes, layer, x_range, y_range[1])


def _outline(frequency: Array, values: Array, x_range: Range) -> tuple[Array, Array]:
    """Where points outnumber what print resolves, their highest and zero in turn."""
    low, high = np.searchsorted(frequency, x_range)
    x, y = frequency[max(low - 1, 0) : high + 1], values[max(low - 1, 0) : high + 1]
    if len(x) <= 6002:
        return x, y
    tops = highest_in_bins(y, 3000)
    return np.repeat(np.linspace(x[0], x[-1], len(tops)), 2), np.c_[np.zeros(len(tops)), tops].ravel()


def _name_peaks(axes: Axes, layer: Layer, x_range: Range, top: float) -> None:
    """The highest ones, as far as their names have room."""
    taken: list[float] = []
    for y, x, name in sorted(zip(layer.y, layer.x, layer.names, strict=True), reverse=True):
        free = all(abs(x - other) > 0.035 * (x_range[1] - x_range[0]) for other in taken)
        if x_range[0] < x < x_range[1] and y < 0.93 * top and free and len(taken) < MAX_LABELS:
            axes.annotate(name, (x, y), (0, 2), textcoords="offset points", ha="center", fontsize=FONT_SIZE - 1)
            taken.append(x)


def _frequency_axis(axis: Axis, unit: str, range_uhz: Range) -> None:
    if unit == "µHz":
        return
    scale = in_unit(1, unit)
    ticks = [float(tick) / scale for tick in MaxNLocator(7).tick_values(range_uhz[0] * scale, range_uhz[1] * scale)]
    axis.set_major_locator(FixedLocator(period_ticks(*range_uhz, 6) if unit == "period" else ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{in_unit(value, unit):.8g}"))
