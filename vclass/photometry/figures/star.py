"""Print figures of one light curve."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator

from vclass.core.errors import UsageError
from vclass.core.figures.colours import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, VERMILION
from vclass.core.figures.pages import literal
from vclass.core.figures.thumbnails import highest_in_bins, padded_range
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.photometry.analysis.periodogram import DETECTION_FAP
from vclass.photometry.analysis.sliding import spectral_window
from vclass.photometry.inspection import VIEWS, Inspection
from vclass.photometry.units import UNITS, in_unit, period_text

WIDE, COLUMN = (7.1, 2.8), (3.5, 3.0)
"""Inches: a journal's page and its column."""
MAX_VECTOR_POINTS = 5000
MAX_LABELS = 12
FONT_SIZE = 8


def star_figure(shown: Inspection, view: str = "inspect", last: str = "sliding") -> Figure:
    """`last` is the fourth plot of the whole."""
    if view not in VIEWS:
        raise UsageError(f"There is no view '{view}'; choose from {', '.join(VIEWS)}.")
    if view == "inspect":
        figure = Figure(figsize=(WIDE[0], 5.2), layout="constrained")
        figure.suptitle(literal(shown.id), fontsize=FONT_SIZE + 2)
        grid = figure.subplots(2, 2, width_ratios=(7, 4)).ravel()
        panels = dict(zip(("curve", "fold", "spectrum", last), grid, strict=True))
    else:
        figure = Figure(figsize=COLUMN if view in ("fold", "echelle", "window") else WIDE, layout="constrained")
        panels = {view: figure.subplots()}
        panels[view].set_title(literal(shown.id), loc="left", fontsize=FONT_SIZE + 1)
    for name, axes in panels.items():
        _DRAW[name](axes, shown)
        axes.tick_params(labelsize=FONT_SIZE, direction="in", top=True, right=True)
        for label in (axes.xaxis.label, axes.yaxis.label):
            label.set_fontsize(FONT_SIZE)
    return figure


def _dots(axes: Axes, x: Array, y: Array, colour: str = "black", label: str = "", marker: str = ".") -> None:
    many = len(x) > MAX_VECTOR_POINTS
    size = 3 if marker == "x" else 1 if many else 3.5
    style = {"markersize": size, "markeredgewidth": 0.6 if marker == "x" else 0, "rasterized": many}
    if len(x):
        axes.plot(x, y, marker, color=colour, label=label or None, **style)  # type: ignore[arg-type]


def _legend(axes: Axes) -> None:
    if handles := len(axes.get_legend_handles_labels()[0]):
        above = {"bbox_to_anchor": (1, 1), "borderaxespad": 0, "columnspacing": 0.8, "handlelength": 1.4}
        axes.legend(loc="lower right", fontsize=FONT_SIZE - 1.5, ncols=handles, frameon=False, **above)


def _frame(axes: Axes, shown: Inspection, view: str, x_range: Range, y_range: Range) -> Range:
    x_range, y_range = shown.ranges.get(view, (x_range, y_range))
    axes.set(xlim=x_range, ylim=y_range)
    axes.ticklabel_format(useOffset=False)
    return x_range


def _curve(axes: Axes, shown: Inspection) -> None:
    curve, kept, flux = shown.curve, shown.kept, shown.observed_ppt
    time = shown.axis.position(curve.time_s)
    axes.set(xlabel=shown.axis.title, ylabel=literal(shown.flux_title))
    low, high = _frame(axes, shown, "curve", shown.time_range, shown.flux_range)
    inside = (time >= low) & (time <= high)
    if curve.error_ppt is not None and inside.sum() <= 500:
        axes.errorbar(
            time[inside], flux[inside], np.abs(curve.error_ppt[inside]), fmt="none", color=GREY, linewidth=0.4
        )
    _dots(axes, time[kept & inside], flux[kept & inside])
    _dots(axes, time[~kept & inside], flux[~kept & inside].clip(*axes.get_ylim()), VERMILION, "left out", "x")
    if curve.masked_s is not None and curve.masked_ppt is not None:
        _dots(axes, shown.axis.position(curve.masked_s), curve.masked_ppt, PURPLE, "masked")
    if curve.trend_ppt is not None:
        breaks = curve.visit_starts[1:]
        axes.plot(
            np.insert(time, breaks, np.nan), np.insert(curve.trend_ppt, breaks, np.nan), color=GREEN, label="trend"
        )
    if shown.has_modes:
        positions = np.linspace(low, high, 20_000)
        fit = shown.fit_at(shown.axis.times_s(positions))
        axes.plot(positions, fit, color=SKY, linewidth=0.5, alpha=0.8, label="fit", rasterized=inside.sum() > 2000)
    for begin, end in zip(*shown.axis.gaps, strict=True):
        axes.axvspan(begin, end, color=GREY, alpha=0.25, linewidth=0)
    _legend(axes)


def _residuals(axes: Axes, shown: Inspection) -> None:
    if not shown.has_modes:
        raise UsageError(f"{shown.id} has no fitted frequencies, and so no residuals.")
    time_s, residual = shown.residuals()
    axes.set(xlabel=shown.axis.title, ylabel=literal(f"Residual ({shown.curve.flux_unit})"))
    _frame(axes, shown, "residuals", shown.time_range, padded_range(residual, 0))
    _dots(axes, shown.axis.position(time_s), residual)
    axes.axhline(0, color=SKY, linewidth=0.6)


def _outline(frequency: Array, values: Array, x_range: Range) -> tuple[Array, Array]:
    """Where points outnumber what print resolves, their highest and zero in turn."""
    low, high = np.searchsorted(frequency, x_range)
    x, y = frequency[max(low - 1, 0) : high + 1], values[max(low - 1, 0) : high + 1]
    if len(x) <= 6000:
        return x, y
    tops = highest_in_bins(y, 3000)
    return np.repeat(np.linspace(x[0], x[-1], len(tops)), 2), np.c_[np.zeros(len(tops)), tops].ravel()


def _spectrum(axes: Axes, shown: Inspection) -> None:
    found = shown.star.original if shown.star else shown.periodogram
    left = shown.star.solution.residual if shown.star else found
    axes.set(ylabel=literal(shown.amplitude_title))
    x_range = _frame(axes, shown, "spectrum", *shown.spectrum_ranges(found))
    axes.plot(*_outline(found.frequency_uhz, found.amplitude_ppt, x_range), color="black", linewidth=0.4)
    if shown.has_modes:
        residual = _outline(left.frequency_uhz, left.amplitude_ppt, x_range)
        axes.plot(*residual, color=SKY, linewidth=0.4, label="prewhitened")
        _label_modes(axes, shown, x_range)
    nodes = np.linspace(max(x_range[0], left.frequency_uhz[0]), min(x_range[1], left.frequency_uhz[-1]), 600)
    line = np.interp(nodes, left.frequency_uhz, left.detection_ppt)
    axes.plot(nodes, line, "--", color=VERMILION, linewidth=0.8, label=f"{DETECTION_FAP:.1%} false alarms")
    inside = [a for a in found.artefacts if a.high_uhz > max(x_range[0], found.band_uhz[0]) and a.low_uhz < x_range[1]]
    for n, artefact in enumerate(inside):
        label = None if n else "artefacts"
        axes.axvspan(artefact.low_uhz, artefact.high_uhz, color=ORANGE, alpha=0.4, linewidth=0.4, label=label, zorder=0)
    _frequency_axis(axes.xaxis, shown.unit, x_range)
    _legend(axes)


def _label_modes(axes: Axes, shown: Inspection, x_range: Range) -> None:
    """The highest ones, as far as their names have room."""
    assert shown.star
    top, width = axes.get_ylim()[1], x_range[1] - x_range[0]
    taken: list[float] = []
    for mode in sorted(shown.star.solution.modes, key=lambda mode: -mode.peak.amplitude_ppt):
        x, y = mode.peak.frequency_uhz, mode.peak.amplitude_ppt
        free = all(abs(x - other) > 0.035 * width for other in taken)
        if x_range[0] < x < x_range[1] and y < 0.93 * top and free and len(taken) < MAX_LABELS:
            name = f"$f_{{{mode.component.number}}}$"
            axes.annotate(name, (x, y), (0, 2), textcoords="offset points", ha="center", fontsize=FONT_SIZE - 1)
            taken.append(x)


def _frequency_axis(axis: Axis, unit: str, range_uhz: Range) -> None:
    """Only the ticks are in `unit`; the plotted data stay in µHz."""
    axis.set_label_text(UNITS[unit])
    if unit == "µHz":
        return
    low, high = range_uhz
    if unit == "period":
        periods = 1e6 / np.linspace(max(low, high / 12), high, 7)
        digits = 2 + int(max(np.log10(high / (high - low)), 0) + 0.7)
        ticks = [1e6 / float(f"{period:.{digits}g}") for period in periods]
    else:
        scale = in_unit(1, unit)
        ticks = [float(tick) / scale for tick in MaxNLocator(7).tick_values(low * scale, high * scale)]
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{in_unit(value, unit):.8g}"))


def _fold(axes: Axes, shown: Inspection) -> None:
    folded = shown.folded
    label = f"Phase at {period_text(folded.frequency_uhz, 8)}\nfrom {shown.clock.quoted(folded.epoch_s)}"
    axes.set(xlabel=f"{label}\n({folded.remark})" if folded.remark else label, ylabel=literal(shown.flux_title))
    _frame(axes, shown, "fold", (0, 2), shown.fold_range)
    for chosen, colour, marker in ((folded.kept, "#B4B4B4", "."), (~folded.kept, VERMILION, "x")):
        phase = folded.phase[chosen]
        _dots(axes, np.r_[phase, phase + 1], np.tile(folded.flux_ppt[chosen], 2), colour, marker=marker)
    centres, means, errors = (
        np.r_[folded.centres, folded.centres + 1],
        *np.tile([folded.means_ppt, folded.errors_ppt], 2),
    )
    axes.errorbar(centres, means, errors, fmt="o", color=BLUE, markersize=2, linewidth=0.7, zorder=3)


def _sliding(axes: Axes, shown: Inspection) -> None:
    sliding = shown.sliding
    image = axes.imshow(
        sliding.amplitude_ppt.T,
        origin="lower",
        aspect="auto",
        extent=(*sliding.extent, *sliding.band_uhz),
        vmin=0,
        vmax=sliding.ceiling_ppt,
    )
    axes.set(xlabel=f"{shown.elapsed.short_title}\nwindows of {sliding.window_text}")
    axes.ticklabel_format(useOffset=False)
    _frequency_axis(axes.yaxis, shown.unit, sliding.band_uhz)
    bar = axes.figure.colorbar(image, ax=axes, pad=0.02)
    bar.set_label(literal(shown.amplitude_title), fontsize=FONT_SIZE)
    bar.ax.tick_params(labelsize=FONT_SIZE - 1)


def _window(axes: Axes, shown: Inspection) -> None:
    reach = shown.window_reach_uhz
    offsets, amplitudes = spectral_window(shown.curve, reach)
    axes.set(xlabel="Offset (µHz)", ylabel="Spectral window")
    x_range = _frame(axes, shown, "window", (-reach, reach), (0, 1.05))
    axes.plot(*_outline(offsets, amplitudes, x_range), color="black", linewidth=0.5)


def _echelle(axes: Axes, shown: Inspection) -> None:
    if (echelle := shown.echelle()) is None:
        raise UsageError(f"{shown.id} has too few independent modes to find a period spacing; give one.")
    offsets, periods, spacing = echelle
    doubt = "\n(this spacing is not significant)" if shown.spacing_is_doubtful else ""
    axes.set(xlabel=f"Period modulo {spacing:.5g} s, from the ridge (s){doubt}", ylabel="Period (s)")
    _frame(axes, shown, "echelle", (-spacing / 2, spacing / 2), padded_range(periods, 0))
    axes.axvline(0, color=GREY, linewidth=0.6, linestyle=":")
    axes.plot(offsets, periods, "o", color=BLUE, markersize=4)


_DRAW = {
    "curve": _curve,
    "residuals": _residuals,
    "spectrum": _spectrum,
    "fold": _fold,
    "sliding": _sliding,
    "window": _window,
    "echelle": _echelle,
}
