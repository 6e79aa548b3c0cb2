"""Small pictures of items, the same for the window's grid and the printed one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array, Cell
from vclass.core.parameters import Range


@dataclass(frozen=True, eq=False)
class Thumbnail:
    ink: Array
    """From 0 to 1, with the first row at the top."""
    x_range: Range
    y_range: Range
    line: Array | None = None
    """Heights of a line to draw over it, evenly spaced from left to right."""
    y_ticks: tuple[float, ...] = ()
    """Where they should not be chosen automatically."""


def caption(record: Mapping[str, Cell], detail: str = "") -> tuple[str, str, str]:
    """The model's class with its probability, the `detail`, and the label in words."""
    answer = f"{record['predicted']} {float(record['probability'] or 0):.0%}" if record.get("predicted") else ""
    answer = answer or str(record.get("flags") or "").split(" ")[0].replace("_", " ")
    marks = [f"label: {record['label']}"] if record.get("label") else []
    return answer, detail, ", ".join(marks + [mark for mark in ("conflict", "unsure") if record.get(mark)])


def density(x: Array, y: Array, x_range: Range, y_range: Range, shape: tuple[int, int], dot: int = 2) -> Array:
    """Ink of dots `dot` pixels wide, darker where they crowd. Far quicker than drawing them one by one."""
    # Points outside land in a rim, which is cut off: quicker than picking out those inside.
    column = ((x - x_range[0]) * (shape[1] / (x_range[1] - x_range[0])) + 1).clip(0, shape[1] + 1).astype(np.int32)
    row = ((y_range[1] - y) * (shape[0] / (y_range[1] - y_range[0])) + 1).clip(0, shape[0] + 1).astype(np.int32)
    rimmed = (shape[0] + 2, shape[1] + 2)
    counts = np.bincount(row * rimmed[1] + column, minlength=rimmed[0] * rimmed[1]).reshape(rimmed)[1:-1, 1:-1]
    most = int(counts.max())
    faintest = 0.85 if most < 4 else 0.4
    shades = np.r_[0, faintest + (1 - faintest) * np.log(np.arange(1, most + 1)) / np.log(max(most, 2))]
    ink: Array = shades.astype(np.float32)[counts]
    for _ in range(dot - 1):
        ink[1:] = np.maximum(ink[1:], ink[:-1])
        ink[:, 1:] = np.maximum(ink[:, 1:], ink[:, :-1])
    return ink


def padded_range(values: Array, cut_percent: float = 0.0) -> Range:
    """A range for plotting. With `cut_percent`, far outliers do not squeeze the rest."""
    low, high = float(np.min(values)), float(np.max(values))
    if cut_percent:
        inner = np.percentile(values[:: 1 + len(values) // 5000], [cut_percent, 100 - cut_percent])
        low, high = max(low, inner[0] - np.ptp(inner) / 2), min(high, inner[1] + np.ptp(inner) / 2)
    margin = 0.04 * (high - low) or 1.0
    return float(low - margin), float(high + margin)


def range_about(values: Array, curve: Array) -> Range:
    """One that holds a fitted curve and the bulk of the values, so that a few outliers cannot flatten the curve."""
    low, high = padded_range(values, 5)
    inner_low, inner_high = padded_range(curve)
    margin = 0.1 * (inner_high - inner_low)
    return min(low, inner_low - margin), max(high, inner_high + margin)


def highest_in_bins(values: Array, bins: int) -> Array:
    if len(values) < bins:
        return np.interp(np.linspace(0, len(values) - 1, bins), np.arange(len(values)), values)
    highest: Array = np.maximum.reduceat(values, np.arange(bins) * len(values) // bins)
    return highest


def scatter_thumbnail(
    x: Array, y: Array, shape: tuple[int, int], y_range: Range | None = None, x_range: Range | None = None
) -> Thumbnail:
    x_range, y_range = x_range or (float(x.min()), float(x.max()) * 1.001), y_range or padded_range(y, 0.2)
    dot = 1 + shape[0] // 80 if len(x) < 3000 else 1
    return Thumbnail(density(x, y, x_range, y_range, shape, dot), x_range, y_range)
