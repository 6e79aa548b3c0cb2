"""Plots of a series in the many styles that people use, so that a model learns to ignore style."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from vclass.core.items import Array
from vclass.resonance.analysis.images import draw_dots
from vclass.resonance.analysis.plots.panels import DEFAULT_AREA
from vclass.resonance.angles import AngleImage, AngleSeries


def plot_in_any_style(series: AngleSeries, clutter_share: float, rng: Generator) -> AngleImage:
    """A frameless grey plot with about the default margins; size, marker and shade vary."""
    size = 100 if rng.random() < 0.6 else int(rng.integers(110, 220))
    top, bottom, left, right = (round((edge + rng.normal(0, 0.005)) * size) for edge in DEFAULT_AREA)
    if rng.random() < 0.25:  # the padding that plotting libraries leave at both ends of the time axis
        pad = round(0.045 * (right - left))
        left, right = left + pad, right - pad
    is_cluttered = clutter_share > 0 and rng.random() < clutter_share
    if is_cluttered and rng.random() < 0.25:  # the body is lost
        right = left + round(rng.uniform(0.3, 0.9) * (right - left))
    height, width = bottom - top, right - left
    style = rng.random()
    if style < 0.1:
        ink = _lines(series, height, width, rng)
    elif style < 0.55:
        ink = _snapped_dots(series, height, width, rng)
    else:
        ink = draw_dots(series, height, width, rng.uniform(0.4, 1.3), rng.uniform(0.5, 2))
    if is_cluttered:
        _add_clutter(ink, rng)
    page = np.zeros((size, size), np.float32)
    page[top:bottom, left:right] = ink * rng.uniform(0.6, 1)
    return AngleImage(np.round(255 * (1 - page)).astype(np.uint8))


def _add_clutter(ink: Array, rng: Generator) -> None:
    """Level guide lines, a legend, or both."""
    (height, width), kind = ink.shape, rng.random()
    for _ in range(rng.integers(1, 4) if kind < 0.65 else 0):
        row = round((rng.choice([0.02, 0.25, 0.5, 0.75, 0.98]) if rng.random() < 0.6 else rng.random()) * (height - 1))
        dashes = np.arange(width) / rng.uniform(2, 6) % 1 < rng.choice([0.6, 1])
        ink[row] = np.where(dashes, rng.uniform(0.25, 1) if rng.random() < 0.8 else 0, ink[row])
    if kind > 0.45:
        rows, columns = round(rng.uniform(0.07, 0.22) * height), round(rng.uniform(0.15, 0.4) * width)
        top, left = (
            round(rng.choice([0.04, 0.5, 0.96], p=[0.5, 0.1, 0.4]) * room) for room in (height - rows, width - columns)
        )
        box = ink[top : top + rows, left : left + columns]
        box *= rng.choice([0, 0.2, 1])
        box[[0, -1]] = box[:, [0, -1]] = rng.uniform(0, 0.5)
        letters = (np.arange(rows)[:, None] / rng.uniform(4, 9) % 1 > 0.35) * rng.random((rows, columns))
        box[1:-1, 2:-1] = np.maximum(box, rng.uniform(0.3, 1) * letters)[1:-1, 2:-1]


def _snapped_dots(series: AngleSeries, height: int, width: int, rng: Generator) -> Array:
    """Markers centred on whole pixels, as matplotlib draws them in a small figure."""
    x = np.round((series.time_yr - series.time_yr[0]) / np.ptp(series.time_yr) * (width - 1)).astype(int)
    y = np.round((1 - series.angle_deg / 360) * (height - 1)).astype(int)
    counts = np.pad(np.bincount(y * width + x, minlength=height * width).reshape(height, width), 1)
    side = rng.uniform(0.1, 0.9)
    cover = np.array([[0.12 * side, side, 0.12 * side], [side, 3.0, side], [0.12 * side, side, 0.12 * side]])
    depth = sum(cover[i, j] * counts[i : i + height, j : j + width] for i in range(3) for j in range(3))
    ink: Array = -np.expm1(-depth * rng.uniform(0.4, 1))
    return ink


def _lines(series: AngleSeries, height: int, width: int, rng: Generator) -> Array:
    scale = int(rng.integers(3, 7))
    x = (series.time_yr - series.time_yr[0]) / np.ptp(series.time_yr) * width * scale
    y = (1 - series.angle_deg / 360) * height * scale
    canvas = Image.new("L", (width * scale, height * scale))
    ImageDraw.Draw(canvas).line(np.c_[x, y].ravel().tolist(), fill=255, width=int(rng.integers(1, 3)))
    return np.asarray(canvas.reduce(scale)) / 255
