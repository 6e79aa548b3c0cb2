"""The panels of a figure: rectangles with a frame, with a left and a bottom axis, or on a shaded ground."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
from scipy import ndimage

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import runs

# Top, bottom, left and right of the plot in Carruba et al.'s frameless images: matplotlib's default axes.
DEFAULT_AREA = (0.12, 0.89, 0.125, 0.90)
FAINTEST_LINE = 0.12
PALEST_GROUND = 0.025
DARKEST_GROUND = 0.25
MIN_WIDTH = 0.12
MIN_HEIGHT = 0.035
"""Of a panel, as shares of the figure's."""
SHORTEST_TRACE = 0.2
"""The share of the time axis that a trace must cover. That of a lost body ends early."""


@dataclass(frozen=True)
class Panel:
    """In pixels; the edges are the middles of the frame's lines."""

    top: float
    bottom: float
    left: float
    right: float
    rim: int = 0
    """How far the frame's ink reaches from those edges."""
    bare: bool = False
    """It has neither frame nor ground, and is assumed to have the default margins."""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    def matches(self, other: "Panel") -> bool:
        offsets = (self.top - other.top, self.bottom - other.bottom, self.left - other.left, self.right - other.right)
        return max(map(abs, offsets)) < 4 + 0.01 * self.width

    def contains(self, other: "Panel") -> bool:
        rows = min(self.bottom, other.bottom) - max(self.top, other.top)
        columns = min(self.right, other.right) - max(self.left, other.left)
        return rows > 0.5 * other.height and columns > 0.5 * other.width


def page_colour(pixels: Array) -> Array:
    """The colour of the figure's rim."""
    colours = np.atleast_3d(pixels)
    rim = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    median: Array = np.sort(rim, axis=0)[len(rim) // 2]
    return median


def contrast(pixels: Array, colour: Array) -> Array:
    """From 0 for that colour to 1 for its opposite."""
    channels = np.atleast_3d(pixels).transpose(2, 0, 1)
    distances = (np.abs(channel - np.float32(value)) for channel, value in zip(channels, colour, strict=True))
    return np.asarray(reduce(np.maximum, distances) / np.float32(255))


def commonest_colour(colours: Array) -> tuple[Array, int]:
    """Of rows of channels, with its count."""
    codes = colours.astype(np.int64) @ 256 ** np.arange(colours.shape[1])
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    return colours[first[counts.argmax()]], int(counts.max())


def find_panels(pixels: Array, ink: Array) -> list[Panel]:
    """In reading order. A figure with nothing but a trace within the default margins has one.

    `ink` is the `contrast` with the page.
    """
    if _is_bare(ink):
        height, width = ink.shape
        top, bottom, left, right = np.multiply(DEFAULT_AREA, (height, height, width, width)).tolist()
        return [Panel(top, bottom, left, right, bare=True)]
    panels: list[Panel] = []
    framed = _framed(ink)
    for panel in sorted(framed + _shaded(pixels, ink), key=lambda panel: -panel.height * panel.width):
        twin = next((other for other in framed if other.matches(panel)), panel)
        if not any(other.contains(twin) for other in panels):
            panels.append(twin)
    parts = [part for panel in panels for part in _split(pixels, ink, panel)]
    row_height = 0.5 * min((part.height for part in parts), default=1)
    return sorted(parts, key=lambda part: (sum(other.top < part.top - row_height for other in parts), part.left))


def _is_bare(ink: Array) -> bool:
    height, width = ink.shape
    marked = ink > FAINTEST_LINE
    rows, columns = np.flatnonzero(marked.any(axis=1)) / height, np.flatnonzero(marked.any(axis=0)) / width
    if not len(rows):
        return False
    top, bottom, left, right = DEFAULT_AREA
    within = (
        rows[0] > top - 0.03 and rows[-1] < bottom + 0.03 and columns[0] > left - 0.03 and columns[-1] < right + 0.03
    )
    if not within or columns[0] > left + 0.07 or columns[-1] < left + SHORTEST_TRACE * (right - left):
        return False
    # A frame without labels lies within the same margins, but its sides have one shade all along.
    first, last = round(rows[0] * height), round(rows[-1] * height)
    side = ink[first + 2 : last - 1, round(columns[0] * width) :][:, :2].max(axis=1)
    return len(side) < 0.5 * height or bool(np.ptp(side) > 0.02)


def _framed(ink: Array) -> list[Panel]:
    """A panel for each connected piece of ink whose longest lines at the left and at the bottom meet."""
    height, width = ink.shape
    panels: list[Panel] = []
    # The darker level parts a frame from a shaded ground, and from the ringing of a JPEG.
    for level in (0.4, FAINTEST_LINE):
        labels, _ = ndimage.label(ink > level)
        for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
            if (
                rows.stop - rows.start < max(MIN_HEIGHT * height, 14)
                or columns.stop - columns.start < MIN_WIDTH * width
            ):
                continue
            panel = _between_axes(labels[rows, columns] == number, rows.start, columns.start)
            if panel and not any(other.matches(panel) for other in panels):
                panels.append(panel)
    return panels


def _between_axes(piece: Array, row: int, column: int) -> Panel | None:
    across, upright = runs(piece.mean(axis=1) > 0.8), runs(piece.mean(axis=0) > 0.7)
    if not len(across) or not len(upright):
        return None
    height, width = piece.shape
    thickness = min(across[-1, 1] - across[-1, 0], upright[0, 1] - upright[0, 0], max(height, width) // 200 + 2)
    bottom, left = across[-1, 1] - thickness / 2, upright[0, 0] + thickness / 2
    if height - bottom > 0.2 * height + 6 or left > 0.1 * width + 6:
        return None
    # Without a top and a right side, the axes end where the plot does.
    top = across[0, 0] if across[0, 0] < 0.1 * height else np.argmax(piece[:, int(left)])
    right = upright[-1, 1] if upright[-1, 1] > 0.95 * width else width - np.argmax(piece[int(bottom), ::-1])
    top, right = top + thickness / 2, right - thickness / 2
    if bottom - top < 10 + thickness or right - left < 10 + thickness:
        return None
    return Panel(
        float(row + top), float(row + bottom), float(column + left), float(column + right), int(thickness) // 2 + 1
    )


def _shaded(pixels: Array, ink: Array) -> list[Panel]:
    """Panels as ggplot, seaborn and Plotly draw them."""
    height, width = ink.shape
    pale = np.atleast_3d(pixels)[::3, ::3][(ink[::3, ::3] > PALEST_GROUND) & (ink[::3, ::3] < DARKEST_GROUND)]
    if not len(pale):
        return []
    ground, count = commonest_colour(pale)
    if count < 0.03 * ink[::3, ::3].size:
        return []
    # Closing bridges grid lines in the page's colour.
    bridge = max(height, width) // 200 + 3
    covered = ndimage.minimum_filter(ndimage.maximum_filter(ink > PALEST_GROUND, bridge), bridge)
    labels, _ = ndimage.label(ndimage.minimum_filter(covered, 3))
    panels = []
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        piece = labels[rows, columns] == number
        across, upright = np.flatnonzero(piece.mean(axis=1) > 0.6), np.flatnonzero(piece.mean(axis=0) > 0.6)
        if len(across) < MIN_HEIGHT * height + 10 or len(upright) < MIN_WIDTH * width:
            continue
        if np.mean(contrast(pixels[rows, columns][::3, ::3], ground) < PALEST_GROUND) > 0.05:
            top, left = rows.start + int(across[0]), columns.start + int(upright[0])
            panels.append(
                Panel(top - 1, rows.start + int(across[-1]) + 2, left - 1, columns.start + int(upright[-1]) + 2, 1)
            )
    return panels


def _split(pixels: Array, ink: Array, panel: Panel) -> list[Panel]:
    """Panels that share an axis have no space between them, only a line like the frame."""
    rows, columns = slice(int(panel.top), int(panel.bottom) + 1), slice(int(panel.left), int(panel.right) + 1)
    is_cut_off = min(panel.top, panel.left) < 0 or panel.bottom >= len(ink)
    if is_cut_off or np.median(ink[int(panel.bottom), columns]) < 0.5:
        return [panel]
    frame = np.median(np.atleast_3d(pixels)[int(panel.bottom), columns], axis=0)
    like_frame = contrast(pixels[rows, columns], frame) < 0.2

    def edges(is_line: Array, start: float, stop: float) -> list[float]:
        lines = [int(start) + (a + b) / 2 for a, b in runs(is_line).tolist() if b - a <= 2 * panel.rim + 1]
        inner = [line for line in lines if min(line - start, stop - line) > max(0.08 * (stop - start), 12)]
        cuts = [start, *inner, stop]
        return cuts if np.diff(cuts).min() > 12 else [start, stop]

    tops = edges(like_frame.mean(axis=1) > 0.99, panel.top, panel.bottom)
    return [Panel(top, bottom, panel.left, panel.right, panel.rim) for top, bottom in pairwise(tops)]
