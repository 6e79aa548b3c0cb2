"""Somebody's plot of an angle: which panel holds it, what its axis covers, and whether it can be judged."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from vclass.core.items import Array
from vclass.resonance.analysis.plots.labels import axis_values, is_in_degrees, may_be_angle, may_be_turn
from vclass.resonance.analysis.plots.panels import SHORTEST_TRACE, Panel, contrast, find_panels, page_colour
from vclass.resonance.analysis.plots.ticks import USUAL_WHOLE_STEPS, WHOLE_STEPS, Ticks, Turn, even_ticks, label_rows
from vclass.resonance.analysis.plots.trace import Trace, find_trace
from vclass.resonance.analysis.sampling import runs

SIZE = 100
MAX_STROKES = 0.25
"""The share of the time axis that lines from top to bottom may cover."""
MAX_WRAPS = 15
"""With more such lines, a wide libration between them looks like the turns around it."""
MAX_READ_DEG = 450.0
"""A turn with its margins. Labels that span more may have been misread."""
PARTIAL_RANGE_DEG = (120.0, 240.0)
"""Where a trace is put that covers some unknown part of a turn."""


@dataclass(frozen=True, eq=False)
class Plot:
    panels: list[Panel]
    panel: Panel | None = None
    ink: Array = field(default_factory=lambda: np.zeros((SIZE, SIZE), np.float32))
    """360° in the first row, 0° in the last, time to the right."""
    axis: str = ""
    """`stated` by the user, read from its `labels`, a turn by the spacing of its `ticks` or `assumed`, or `partial`."""
    bottom_deg: float = 0.0
    skip_reason: str = ""
    ends_early: bool = False
    """The trace leaves the end of the time axis empty. `ink` holds the time that it covers."""


def read_plot(pixels: Array, number: int = 0, range_deg: tuple[float, float] | None = None) -> Plot:
    """`number` counts the panels from 1, and `range_deg` gives the bottom and top of the frame. Both may be unknown."""
    page = contrast(pixels, page_colour(pixels))
    panels = find_panels(pixels, page)
    if not panels:
        return Plot(panels, skip_reason="not_a_plot")
    if number > len(panels):
        return Plot(panels, skip_reason="no_such_panel")
    if len(panels) > 1 and not number:
        possible = _may_hold_angle(page, panels)
        if len(possible) != 1:
            return Plot(panels, skip_reason="several_panels" if possible else "not_an_angle")
        number = possible[0]
    panel = panels[max(number, 1) - 1]
    plot = Plot(panels, panel)
    trace = find_trace(pixels, page, panel)
    ticks = None if panel.bare else even_ticks(label_rows(page, panel))
    if (
        trace is None
        or not _runs_along_time(trace, panel)
        or not (len(panels) > 1 or _looks_like_plot(page, panel, ticks))
    ):
        return replace(plot, skip_reason="not_a_plot")

    values = axis_values(page, panel, ticks) if ticks else None
    if range_deg is None and values and not may_be_angle(*values):
        return replace(plot, skip_reason="not_an_angle")

    plot = replace(plot, ends_early=trace.extent[1].stop < 0.85 * panel.width)
    top, bottom = panel.top, panel.bottom
    stated = range_deg if range_deg and not _contradicts(ticks, panel, range_deg) else None
    read = values if values and is_in_degrees(*values) and values[1] - values[0] < MAX_READ_DEG else None
    if known := stated or read:
        low_deg, high_deg = known
        plot = replace(plot, axis="stated" if stated else "labels", bottom_deg=low_deg)
        reach = panel.rim + 2
        if abs(high_deg - low_deg) < 340 and (trace.top - top < reach or bottom - trace.bottom < reach):
            return replace(plot, skip_reason="trace_leaves_axis")
    elif (not values or may_be_turn(*values)) and (turn := _find_turn(trace, panel, ticks)):
        top, bottom, low_deg, high_deg = turn.top, turn.bottom, turn.bottom_deg, turn.bottom_deg + 360
        if range_deg and not turn.certain:
            low_deg, high_deg = range_deg
        plot = replace(plot, axis="ticks" if turn.certain else "assumed", bottom_deg=low_deg)
    elif _covers_part_of_turn(trace, panel, ticks):
        top, bottom, (low_deg, high_deg) = trace.top, trace.bottom, PARTIAL_RANGE_DEG
        plot = replace(plot, axis="partial")
    else:
        filled = not trace.is_dotted and trace.strokes(trace.bottom - trace.top).mean() > MAX_STROKES
        return replace(plot, skip_reason="filled_by_lines" if filled else "axis_in_doubt")

    ink: Array | None = trace.ink[:, trace.extent[1]]
    if not panel.bare:
        ink = _without_strokes(trace, (bottom - top) * 360 / abs(high_deg - low_deg))
    if ink is None:
        return replace(plot, skip_reason="filled_by_lines")
    step_deg = (low_deg - high_deg) / (bottom - top)
    return replace(plot, ink=_on_circle(ink, low_deg + (trace.row - bottom) * step_deg, step_deg))


def _may_hold_angle(page: Array, panels: list[Panel]) -> list[int]:
    """The panels' numbers, by the labels of their axes. Beside an angle in degrees, none is in radians."""
    ranges = {}
    for number, panel in enumerate(panels, 1):
        ticks = None if panel.bare else even_ticks(label_rows(page, panel))
        values = axis_values(page, panel, ticks) if ticks else None
        if not values or may_be_angle(*values):
            ranges[number] = values
    has_degrees = any(values and is_in_degrees(*values) for values in ranges.values())
    return [number for number, values in ranges.items() if not (has_degrees and values) or is_in_degrees(*values)]


def _contradicts(ticks: Ticks | None, panel: Panel, range_deg: tuple[float, float]) -> bool:
    """A usual turn may be given for a whole folder, only to say where 0° is, though some of its axes are autoscaled."""
    if ticks is None or range_deg not in ((0, 360), (-180, 180)):
        return False
    slack = 2 + 0.008 * panel.height
    return ticks.turn_near(panel.top, panel.bottom, slack, slack) is None


def _runs_along_time(trace: Trace, panel: Panel) -> bool:
    """A series has ink at most times from the start of its axis, or else over much of the axis."""
    columns = trace.extent[1]
    needed = SHORTEST_TRACE if columns.start < 0.07 * panel.width else 0.4
    return columns.stop - columns.start > needed * panel.width and len(trace.envelope) >= 15


def _looks_like_plot(page: Array, panel: Panel, ticks: Ticks | None) -> bool:
    """A panel needs labels all along its side. Without them it must be a thin frame, with little else on the page."""
    if panel.bare:
        return True
    if ticks and panel.bottom - ticks.lowest < 1.1 * ticks.step and ticks.highest - panel.top < 1.1 * ticks.step:
        return True
    top, bottom, left, right = (max(int(edge), 0) for edge in (panel.top, panel.bottom, panel.left, panel.right))
    outside = page > 0.2
    outside[max(top - 8, 0) : bottom + 8, max(left - 8, 0) : right + 8] = False
    side = page[top + 3 : bottom - 3, left]
    is_framed = np.median(side) > 0.3 and np.ptp(np.percentile(side, [10, 90])) < 0.1
    is_clear = np.mean(page[top:bottom, left:right] < 0.1) > 0.1
    return bool(is_framed and is_clear and outside.mean() < 0.004 and panel.height * panel.width > 0.4 * page.size)


def _find_turn(trace: Trace, panel: Panel, ticks: Ticks | None) -> Turn | None:
    """Where a whole turn lies in the panel. None if the axis was scaled to a trace that may cover less."""
    frame = Turn(panel.top, panel.bottom)
    if panel.bare:
        return frame
    height = trace.bottom - trace.top
    gaps = np.array([trace.top - panel.top, panel.bottom - trace.bottom]) - panel.rim
    slack = 1 + 0.004 * panel.height
    of_frame = ticks.turn_near(panel.top, panel.bottom, slack, slack) if ticks else None
    if of_frame and of_frame.certain:
        return replace(of_frame, top=panel.top, bottom=panel.bottom)
    if gaps.max() < 1 + 0.012 * panel.height and (of_frame or not ticks) and not trace.lingers:
        return frame

    # Markers stick out beyond the turn, and sparse points fall short of it.
    of_trace = ticks.turn_near(trace.top, trace.bottom, 2 + 0.018 * height, 1 + 0.012 * height) if ticks else None
    wraps = (trace.flatness > 0.6 and trace.is_uniform and trace.is_dotted) or (trace.is_split and trace.flatness > 0.1)
    if (
        of_trace
        and height > 0.5 * panel.height
        and (wraps or (of_trace.certain and trace.flatness > 0 and not trace.lingers))
    ):
        return of_trace
    if wraps and trace.is_dotted and height > 0.8 * panel.height and (trace.is_split or not ticks):
        return Turn(trace.top, trace.bottom)
    # The axis may be fixed with some room beyond the turn.
    padded = ticks.turn_near(panel.top, panel.bottom, 0.07 * panel.height, slack) if ticks and not of_frame else None
    if padded and (padded.top > trace.top + slack or padded.bottom < trace.bottom - slack):
        padded = None
    is_scaled = height > 0.8 * panel.height and (_has_equal_margins(trace, panel) or not padded)
    if is_scaled or (wraps and trace.is_dotted and height > 0.5 * panel.height):
        return None
    return padded or frame


def _has_equal_margins(trace: Trace, panel: Panel) -> bool:
    above, below = trace.top - panel.top, panel.bottom - trace.bottom
    return abs(above - below) < 0.02 * panel.height + 2 and above + below > 2 * panel.rim + 0.03 * panel.height


def _covers_part_of_turn(trace: Trace, panel: Panel, ticks: Ticks | None) -> bool:
    """For a trace that the axis was scaled to. A wrapped angle has straight edges, and a librator's are seldom so."""
    if not trace.oscillates or trace.is_split:
        return False
    height = trace.bottom - trace.top
    whole_steps = WHOLE_STEPS if trace.flatness > 0.6 else USUAL_WHOLE_STEPS
    fits_turn = ticks is None or ticks.turn_near(
        trace.top, trace.bottom, 3 + 0.02 * height, 2 + 0.02 * height, whole_steps
    )
    if not fits_turn and not _has_equal_margins(trace, panel):
        # A legend, a remark or a grid may have made a whole turn look taller. It then still has a straight edge,
        # or an even density.
        top_gaps, bottom_gaps = trace.envelope[:, 0], 1 - trace.envelope[:, 1]
        is_straight = min(np.ptp(np.percentile(gaps, [20, 80])) for gaps in (top_gaps, bottom_gaps)) < 0.02
        return (trace.is_dotted and trace.lingers) or not (is_straight or trace.is_even_inside)
    if not fits_turn:
        return not (trace.is_dotted and trace.is_even_inside and trace.flatness > 0.6)
    # A circulator whose ink is this broad at all times would reach both edges all along.
    if ticks and trace.is_dotted and trace.flatness < 0.2 and np.diff(trace.envelope).min() > 0.6:
        return True
    # Ink that is never at the top and at the bottom together does not wrap, whatever the axis.
    return trace.flatness == 0 and not (trace.is_dotted and trace.is_uniform)


def _without_strokes(trace: Trace, turn_height: float) -> Array | None:
    """The ink of the time in which there are data, less the lines that join 0° to 360°. None if lines hide too much."""
    ink: Array = trace.ink[:, trace.extent[1]]
    strokes = trace.strokes(turn_height)
    if not strokes.any() or (trace.is_dotted and strokes.mean() > MAX_STROKES):
        return ink
    if trace.bottom - trace.top < 0.85 * turn_height:
        return ink
    clear = ~(strokes | np.roll(strokes, 1) | np.roll(strokes, -1))
    marked = trace.marked[trace.extent]
    middle = marked[round(0.35 * len(marked)) : round(0.65 * len(marked))]
    if clear.mean() > 0.2 and middle[:, clear].any(axis=0).mean() < 0.01:
        return ink[:, clear]
    groups = runs(strokes)
    if strokes.mean() > MAX_STROKES or (len(groups) > MAX_WRAPS and not trace.is_dotted):
        return None
    if trace.is_dotted and len(groups) > MAX_WRAPS:
        return ink
    # A broad group of strokes is a burst of circulation, and stays. So do the ends of each, where the angle really was.
    for start, stop in groups[groups[:, 1] - groups[:, 0] > 4 + len(strokes) // 150].tolist():
        clear[max(start - 1, 0) : stop + 1] = True
    rows, end = trace.extent[0], round(0.05 * len(marked))
    erased = ink.copy()
    beside = np.minimum(*(ink[:, _nearest(clear, side)] for side in ("left", "right")))
    erased[rows.start + end : rows.stop - end, ~clear] = beside[rows.start + end : rows.stop - end, ~clear]
    return erased


def _nearest(wanted: Array, side: str) -> Array:
    """For each column, the nearest wanted one on that side, or failing that on the other."""
    columns = np.flatnonzero(wanted)
    after = np.searchsorted(columns, np.arange(len(wanted)))
    nearest: Array = columns[(after - (side == "left")).clip(0, len(columns) - 1)]
    return nearest


def _on_circle(ink: Array, first_deg: float, step_deg: float) -> Array:
    """Ink whose rows go down from `first_deg`, on SIZE rows from 360° down to 0°."""
    return np.asarray(_row_weights(len(ink), first_deg, step_deg) @ (ink @ _column_weights(ink.shape[1])), np.float32)


@lru_cache(maxsize=16)
def _column_weights(columns: int) -> Array:
    unit = Image.fromarray(np.eye(columns, dtype=np.float32))
    return np.asarray(unit.resize((SIZE, columns), Image.Resampling.BILINEAR))


@lru_cache(maxsize=16)
def _row_weights(rows: int, first_deg: float, step_deg: float) -> Array:
    """The plots of one folder share them. Each row of the figure is cut into slices thinner than the result's."""
    slices = int(np.ceil(2 * abs(step_deg) * SIZE / 360))
    middles = first_deg + step_deg * (np.arange(rows * slices) + 0.5) / slices
    distances = np.abs((360 * (1 - (np.arange(SIZE)[:, None] + 0.5) / SIZE) - middles + 180) % 360 - 180) * SIZE / 360
    weights = np.maximum(1 - distances, 0) * abs(step_deg) * SIZE / 360 / slices
    return np.asarray(weights.reshape(SIZE, rows, slices).sum(axis=2), np.float32)
