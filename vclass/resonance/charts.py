"""What Inspect and the print figure both draw of a series, an orbit or a plot."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vclass.core.figures.colours import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION, YELLOW
from vclass.core.figures.thumbnails import padded_range
from vclass.core.items import Array, Item
from vclass.core.parameters import Range
from vclass.resonance.analysis.finding import as_classed, history
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.analysis.judgement import Finding
from vclass.resonance.analysis.libration import angle_periodogram
from vclass.resonance.analysis.system import system_findings
from vclass.resonance.angles import AngleSeries
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.orbit import Orbit
from vclass.resonance.times import time_unit

MODEL_AXES = ("Model input: share of span", "Angle (°)")
BAR_COLOURS = (GREEN, BLUE, ORANGE, PURPLE, SKY, YELLOW, VERMILION)
SHORT_KINDS = {"quasi-satellite": "QS", "horseshoe": "HS"}
Points = tuple[Array, Array]


class Bar(NamedTuple):
    """A stretch in the band of a body's history."""

    start: float
    end: float
    lane: int
    colour: int
    """0 for the argument that is shown."""
    argument: str
    titles: tuple[str, ...]
    """The first that fits is written on it."""


@dataclass(frozen=True, eq=False)
class Chart:
    x_title: str
    y_title: str
    x_range: Range
    y_range: Range
    dots: Points | None = None
    filtered: Points | None = None
    line: Points | None = None
    ink: Array | None = None
    spans: list[Range] = field(default_factory=list)
    """The librating stretches, along x."""
    bars: list[Bar] | None = None
    remark: str = ""
    along_time: bool = False
    degrees: str = ""
    """The axes, `x` or `y`, that cover a turn."""
    is_log_x: bool = False
    """The x values are then logarithms."""
    is_square: bool = False


@dataclass(frozen=True, eq=False)
class Shown:
    """An item with what has been found of it. Making one is safe in any thread, and leaves little to compute."""

    item: Item
    finding: Finding
    bars: list[Bar]
    bottom_deg: float | None = None
    """Of the angle's axis. By default it is centred on the libration."""
    blind: bool = False

    @classmethod
    def of(cls, item: Item) -> "Shown":
        assert isinstance(item.data, AngleSeries | Orbit)
        finding = as_classed(item.data, item.question.answer)
        return cls(item, finding, _bars(item.data, item.question.answer, finding))

    @cached_property
    def unit(self) -> tuple[str, float]:
        return time_unit(float(np.ptp(self.finding.series.time_yr)))

    @property
    def views(self) -> list[str]:
        """Those that it has the elements for, the usual one first."""
        series, data = self.finding.series, self.item.data
        has = {
            "elements": series.a_au is not None or series.e is not None,
            "periodogram": True,
            "portrait": series.e is not None,
            "system": isinstance(data, Orbit) and data.is_exoplanet and not self.blind,
        }
        return [view for view in VIEWS if has[view]]

    def charts(self, view: str) -> list[list[Chart]]:
        """Row by row. The band of an orbit's history stands above the first."""
        rows = VIEWS[view](self)
        if self.blind:
            return [[replace(chart, spans=[]) for chart in row] for row in rows]
        if not isinstance(self.item.data, Orbit) or view == "system":
            return rows
        lanes = max([2, *(bar.lane + 1 for bar in self.bars)])
        remark = "" if self.bars else "No stretch in any resonance"
        band = replace(_along_time(self, self.finding, "", (lanes, 0)), bars=self.bars, spans=[], remark=remark)
        return [[band], *rows]


def shares_axis(rows: list[list[Chart]], row: int, column: int) -> bool:
    """Whether the chart under this one has the same time axis, which then needs no labels here."""
    below = rows[row + 1][column : column + 1] if row + 1 < len(rows) else []
    return rows[row][column].along_time and any(chart.along_time for chart in below)


def spans_columns(rows: list[list[Chart]]) -> list[bool]:
    """For each row, whether its one chart takes the whole width. It does unless others along time stand in a column."""
    has_column = any(len(row) > 1 and row[0].along_time for row in rows)
    return [len(row) == 1 and not has_column for row in rows]


def _bars(data: AngleSeries | Orbit, answer: str, own: Finding) -> list[Bar]:
    """Each argument keeps to one lane, which it shares with those that never librate at the same time."""
    stretches, years = history(data, answer), time_unit(float(np.ptp(data.time_yr)))[1]
    names = list(dict.fromkeys([own.series.argument, *(finding.series.argument for finding, _ in stretches)]))
    bars: list[Bar] = []
    for colour, name in enumerate(names):
        pairs = [(finding, stretch) for finding, stretch in stretches if finding.series.argument == name]
        spans = [(stretch.start_yr / years, stretch.end_yr / years) for _, stretch in pairs]
        slack = 0.005 * np.ptp(data.time_yr) / years
        taken = {bar.lane for bar in bars for start, end in spans if min(end, bar.end) - max(start, bar.start) > slack}
        lane = min(set(range(len(names))) - taken)
        for (finding, stretch), span in zip(pairs, spans, strict=True):
            kind = finding.kind_of(stretch).removeprefix("symmetric")
            titles = (f"{title_of(name)} {kind}", kind, SHORT_KINDS.get(kind, kind)) if kind else (title_of(name),)
            bars.append(Bar(*span, lane, colour, name, titles))
    return bars


def _along_time(shown: Shown, finding: Finding, y_title: str, y_range: Range, y: Array | None = None) -> Chart:
    (unit, years), time_yr = shown.unit, finding.series.time_yr
    spans = [(stretch.start_yr / years, stretch.end_yr / years) for stretch in finding.libration.stretches]
    x_range, dots = (time_yr[0] / years, time_yr[-1] / years), None if y is None else (time_yr / years, y)
    return Chart(f"Time ({unit})", y_title, x_range, y_range, dots, spans=spans, along_time=True)


def angle_chart(shown: Shown, finding: Finding | None = None) -> Chart:
    """The wrapped angle, and over it the one that is judged, if that is filtered or free of its forced terms."""
    finding = finding or shown.finding
    series, found, track = finding.series, finding.libration, finding.libration.track
    bottom = shown.bottom_deg
    if bottom is None:
        bottom = 0.0 if found.centre_deg is None or shown.blind else 90.0 * round(found.centre_deg / 90) - 180
    chart = _along_time(shown, finding, "Angle (°)", (bottom, bottom + 360), (series.angle_deg - bottom) % 360 + bottom)
    filtered = track.time_yr / shown.unit[1], (track.low_passed_deg - bottom) % 360 + bottom
    return replace(chart, filtered=filtered if track.width or series.free_deg is not None else None, degrees="y")


def _elements(shown: Shown) -> list[list[Chart]]:
    series = shown.finding.series
    elements = {"a (au)": series.a_au, "e": series.e, "i (°)": series.inc_deg}
    charts = [_along_time(shown, shown.finding, title, _range(y), y) for title, y in elements.items() if y is not None]
    return [[chart] for chart in (angle_chart(shown), *charts)]


def _range(values: Array) -> Range:
    """Without the last few values of a body that is thrown out, which would flatten all the others."""
    (low, high), whole = padded_range(values, 2), padded_range(values)
    return whole if whole[1] - whole[0] < 5 * (high - low) else (low, high)


def model_chart(ink: Array) -> Chart:
    return Chart(*MODEL_AXES, (0, 1), (0, 360), ink=ink, degrees="y")


def _periodogram(shown: Shown) -> list[list[Chart]]:
    (unit, years), found = shown.unit, shown.finding.libration
    track, time = found.track, found.track.time_yr / years
    name, degrees = ("turns", 360) if np.abs(track.unwrapped_deg).max() > 3600 else ("°", 1)
    angle = track.unwrapped_deg / degrees
    unwrapped = replace(
        _along_time(shown, shown.finding, f"Unwrapped angle ({name})", padded_range(angle)),
        dots=(time, angle),
        filtered=(time, track.low_passed_deg / degrees) if track.width else None,
    )
    periods_yr, amplitudes = angle_periodogram(found)
    logs, top = np.log10(periods_yr[::-1] / years), 1.1 * float(amplitudes.max()) or 1
    spectrum = Chart(
        f"Period ({unit})", "Amplitude (°)", (logs[0], logs[-1]), (0, top), line=(logs, amplitudes[::-1]), is_log_x=True
    )
    assert isinstance(shown.item.data, AngleSeries | Orbit)
    return [[angle_chart(shown), model_chart(angle_image(shown.item.data))], [unwrapped, spectrum]]


def _portrait(shown: Shown) -> list[list[Chart]]:
    series = shown.finding.series
    assert series.e is not None
    vector, reach = series.e * np.exp(1j * np.radians(series.angle_deg)), 1.08 * float(series.e.max()) or 1
    charts = [Chart("e cos σ", "e sin σ", (-reach, reach), (-reach, reach), (vector.real, vector.imag), is_square=True)]
    if series.omega_deg is not None:
        charts.append(Chart("ω (°)", "e", (0, 360), padded_range(series.e), (series.omega_deg, series.e), degrees="x"))
    return [[angle_chart(shown)], charts]


def _system(shown: Shown) -> list[list[Chart]]:
    """Each pair of neighbours, with the Laplace angle that begins with it at its side."""
    assert isinstance(shown.item.data, Orbit)
    charts = [
        replace(angle_chart(shown, finding), remark=f"{title}:  {finding.argument.formula if finding.argument else ''}")
        for title, finding in system_findings(shown.item.data, shown.item.object)
    ]
    pairs = (len(charts) + 1) // 2
    return [charts[n::pairs] for n in range(pairs)]


VIEWS: dict[str, Callable[[Shown], list[list[Chart]]]] = {
    "elements": _elements,
    "periodogram": _periodogram,
    "portrait": _portrait,
    "system": _system,
}
