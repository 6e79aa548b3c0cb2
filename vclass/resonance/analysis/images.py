"""The 100×100 image that angle models see, from a series or from somebody's plot."""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from vclass.core.items import Array, cached_per_item
from vclass.resonance.angles import AngleImage, AngleSeries

SIZE = 100
MAX_DOTS = 4000
# Top, bottom, left and right of the plot in Carruba et al.'s frameless images: matplotlib's default axes.
DEFAULT_AREA = (0.12, 0.89, 0.125, 0.90)


@cached_per_item
def angle_image(data: AngleSeries | AngleImage) -> Array:
    """Ink from 0 to 1, shaped (100, 100): 360° in the first row, 0° in the last, time to the right."""
    if isinstance(data, AngleSeries):
        ink = draw_dots(data, SIZE, SIZE, radius=0.8)
    else:
        ink = _ink(data.pixels)
        top, bottom, left, right = plot_area(ink)
        area = Image.fromarray(ink).resize((SIZE, SIZE), Image.Resampling.BILINEAR, box=(left, top, right, bottom))
        ink = np.roll(np.asarray(area), round(-data.bottom_deg / 360 * SIZE), axis=0)
    # Pale colours and small dots are brought to full contrast; the grey levels between them stay.
    darkest = np.partition(ink.ravel(), -SIZE)[-SIZE:]
    scaled: Array = np.clip(ink / max(float(darkest[0]), 0.3 * float(darkest.max()), 1e-3), 0, 1)
    return scaled.astype(np.float32)


def draw_dots(series: AngleSeries, height: int, width: int, radius: float, opacity: float = 1.0) -> Array:
    """Ink of soft dots of `radius` pixels, which darken where they overlap."""
    time, angle = series.time_yr, series.angle_deg
    if len(time) > MAX_DOTS:
        # Uneven picks, since taking every nth point could alias a circulation into a libration.
        picks = np.random.default_rng(0).choice(len(time), MAX_DOTS, replace=False)
        time, angle = time[picks], angle[picks]
    x = (time - series.time_yr[0]) / np.ptp(series.time_yr) * (width - 1)
    y = (1 - angle % 360 / 360) * height - 0.5
    row, column = np.floor(y).astype(int), np.minimum(x.astype(int), width - 2)
    density = np.zeros(height * width)
    for down, row_share in ((0, 1 - (y - row)), (1, y - row)):
        for across, column_share in ((0, 1 - (x - column)), (1, x - column)):
            cells = (row + down) % height * width + column + across
            density += np.bincount(cells, row_share * column_share, height * width)
    spread = gaussian_filter(density.reshape(height, width), 0.55 * radius, mode=("wrap", "reflect"))
    ink: Array = -np.expm1(-opacity * np.pi * radius**2 * spread)
    return ink.astype(np.float32)


def _ink(pixels: Array) -> Array:
    """Distance from the background, which is the colour of the image's rim."""
    colours = np.atleast_3d(pixels).astype(np.float32)
    rim = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    ink: Array = np.abs(colours - np.sort(rim, axis=0)[len(rim) // 2]).max(axis=2) / np.float32(255)
    return ink


def plot_area(ink: Array) -> tuple[float, float, float, float]:
    """Top, bottom, left and right of the axes' frame or, without one, of the default margins.

    Never the extent of the ink: a librator would then fill the frame.
    """
    height, width = ink.shape
    rows = _rules(ink)
    columns = _rules(ink.T) if rows else []
    # The edges of a solid band of ink are lines too, but with many more lines right beside them.
    if columns and len(columns) < 0.1 * width:
        # The bottom and left spines are enough: each runs the length of the plot.
        (bottom, _, row_start, right), (_, left, top, column_end) = rows[-1], columns[0]
        slack = 0.03 * max(height, width)
        if abs(row_start - left) <= slack and abs(column_end - bottom) <= slack:
            if len(rows) > 1 and abs(rows[0][0] - top) <= slack:
                top = rows[0][1]
            if len(columns) > 1 and abs(columns[-1][1] - right) <= slack:
                right = columns[-1][0]
            blur = height // 250 + (height > 150)  # the frame's soft edge
            if min(bottom - top, right - left) > 4 * blur:
                return top + blur, bottom - blur, left + blur, right - blur
    return DEFAULT_AREA[0] * height, DEFAULT_AREA[1] * height, DEFAULT_AREA[2] * width, DEFAULT_AREA[3] * width


def _rules(ink: Array) -> list[tuple[int, int, int, int]]:
    """First row, row after the last, and column range of each long, even, horizontal line."""
    height, width = ink.shape
    marked = ink > 0.3
    lines: list[tuple[int, int, int, int]] = []
    even = marked[:, 1:] & (np.abs(ink[:, 1:] - ink[:, :-1]) < 0.02)
    for row in np.flatnonzero(np.count_nonzero(even, axis=1) > 0.28 * width).tolist():
        runs = np.flatnonzero(np.diff(marked[row], prepend=False, append=False)).reshape(-1, 2)
        start, stop = runs[np.argmax(runs[:, 1] - runs[:, 0])].tolist()
        # A drawn line has one shade all along; a dense row of dots has not.
        shades = np.sort(ink[row, start:stop])
        if stop - start > 0.4 * width and shades[3 * len(shades) // 4] - shades[len(shades) // 4] < 0.02:
            if lines and lines[-1][1] == row and row - lines[-1][0] < max(2, height // 150):
                lines[-1] = (lines[-1][0], row + 1, start, stop)
            else:
                lines.append((row, row + 1, start, stop))
    return lines
