"""The ink that the data leave in a panel, and its shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import grey_closing, uniform_filter1d

from vclass.core.items import Array
from vclass.resonance.analysis.plots.panels import DARKEST_GROUND, Panel, commonest_colour, contrast, page_colour
from vclass.resonance.analysis.sampling import runs

TIME_BINS = 12


@dataclass(frozen=True, eq=False)
class Trace:
    ink: Array
    """From 0 to 1, within the frame."""
    row: int
    column: int
    """Of its first pixel in the figure."""

    @cached_property
    def marked(self) -> Array:
        marked: Array = self.ink > max(0.25 * float(self.ink.max(initial=0)), 0.08)
        return marked

    @cached_property
    def extent(self) -> tuple[slice, slice]:
        rows, columns = (np.flatnonzero(self.marked.any(axis=axis)) for axis in (1, 0))
        return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)

    @property
    def top(self) -> int:
        return self.row + self.extent[0].start

    @property
    def bottom(self) -> int:
        return self.row + self.extent[0].stop

    @cached_property
    def envelope(self) -> Array:
        """The top and the bottom of the ink in overlapping twelfths of the time, from 0 to 1 of its whole height."""
        marked, parts = self.marked[self.extent], np.arange(2 * TIME_BINS + 1)
        size, longer = divmod(marked.shape[1], 2 * TIME_BINS)
        edges = parts * size + np.minimum(parts, longer)
        starts = edges[:-1].clip(max=marked.shape[1] - 1)
        halves = np.logical_or.reduceat(marked, starts, axis=1) & (edges[1:] > edges[:-1])
        levels = halves[:, :-1] | halves[:, 1:]
        ends = np.column_stack([levels.argmax(axis=0), len(levels) - levels[::-1].argmax(axis=0)])
        return np.asarray(ends[levels.any(axis=0)] / (self.bottom - self.top))

    @property
    def flatness(self) -> float:
        """The share of the time in which the ink reaches both its extremes, as that of an angle that wraps does."""
        return float(np.mean((self.envelope[:, 0] < 0.035) & (self.envelope[:, 1] > 0.965)))

    @cached_property
    def density(self) -> Array:
        """In twenty bands from top to bottom, as a multiple of the mean. Overlapping ink is allowed for."""
        cover = self.ink[self.extent].mean(axis=1) / float(self.ink.max())
        depth = -np.log1p(-np.minimum(cover, 0.98))
        bands = np.interp(np.linspace(0, len(depth), 21), np.arange(len(depth) + 1), np.r_[0, np.cumsum(depth)])
        density: Array = np.diff(bands) / (bands[-1] / 20)
        return density

    @property
    def is_uniform(self) -> bool:
        """A circulator spends about as long at every angle. A librator lingers where it turns, or thins out there."""
        inner = uniform_filter1d(self.density[1:-1], 3)
        return bool(inner.max() < 1.4 * inner.min() and min(self.density[0], self.density[-1]) > 0.45)

    @property
    def is_even_inside(self) -> bool:
        inner = uniform_filter1d(self.density[3:-3], 3)
        return bool(inner.max() < 1.4 * inner.min())

    @property
    def lingers(self) -> bool:
        """One band that is densest at both its edges, as that of a steady oscillation is."""
        middle = self.density[6:-6]
        return bool(min(self.density[:2].max(), self.density[-2:].max()) > 1.6 * middle.mean() and middle.min() > 0.45)

    @property
    def is_split(self) -> bool:
        """Two bands with nothing between them: a libration about the ends of the axis."""
        return bool(self.density[2:-2].min() < 0.02)

    @property
    def oscillates(self) -> bool:
        """Whether the ink keeps coming back to one level, which that of an unwrapped circulation does not."""
        levels = np.linspace(0.25, 0.75, 11)[:, None]
        reached = (self.envelope[:, 0] < levels) & (self.envelope[:, 1] > levels)
        return any(row.mean() > 0.7 or len(runs(row)) >= 3 for row in reached)

    def strokes(self, turn_height: float) -> Array:
        """For each column, whether a line runs down most of a turn there. It may lean by a pixel."""
        marked = self.marked[self.extent]
        widened = marked | np.roll(marked, 1, axis=1)
        length = min(max(round(0.6 * turn_height), 1), len(marked) + 1)
        sums = np.cumsum(np.pad(widened, ((1, 0), (0, 0))), axis=0, dtype=np.int16)
        unbroken: Array = (sums[length:] - sums[:-length] == length).any(axis=0)
        return unbroken

    @property
    def is_dotted(self) -> bool:
        """Dots have edges all round. Steep lines have them only at their sides, and solid ink has none."""
        ink = self.ink[self.extent] / float(self.ink.max())
        middle = ink[len(ink) // 4 : 3 * len(ink) // 4 + 2]
        down, across = (float(np.abs(np.diff(middle, axis=axis)).mean()) for axis in (0, 1))
        return down > 0.5 * across and down > 0.01


def find_trace(pixels: Array, page: Array, panel: Panel) -> Trace | None:
    """None if the panel is empty. `page` is the contrast with the page."""
    row, column = round(panel.top) + panel.rim, round(panel.left) + panel.rim
    area = np.s_[row : round(panel.bottom) - panel.rim, column : round(panel.right) - panel.rim]
    inside = np.atleast_3d(pixels)[area]
    if min(inside.shape[:2]) < 8:
        return None
    if panel.bare:
        ink = page[area]
    else:
        ground = _ground(inside[::2, ::2], page_colour(pixels))
        ink = contrast(inside, ground)
        tints = inside.astype(np.int16) - ground
        _erase_grid(ink, tints)
        _erase_grid(ink.T, tints.transpose(1, 0, 2))
        _erase_guides(ink)
        _erase_other_colours(ink, tints)
        for side in (ink, ink[::-1], ink.T, ink.T[::-1]):
            _erase_ticks(side, round(0.012 * max(ink.shape)) + 2)
    trace = Trace(ink, row, column)
    return trace if trace.marked.any(axis=0).sum() >= TIME_BINS else None


def _ground(inside: Array, page: Array) -> Array:
    """The commonest colour near the page's, since lines may cover more of a panel than its ground does."""
    pale = inside[contrast(inside, page) < DARKEST_GROUND]
    everywhere = inside.reshape(-1, inside.shape[2])
    return commonest_colour(pale if len(pale) > 0.01 * len(everywhere) else everywhere)[0]


def _erase_guides(ink: Array) -> None:
    """Level lines, solid or dashed, that stand out from the rows beside them. A trace is kept if it is all there is."""
    cover = np.mean(ink > 0.3, axis=1)
    guides = []
    for start, stop in runs(cover > 0.55).tolist():
        rows = slice(max(start - 1, 0), stop + 1)
        beside = cover[[max(start - 3, 0), min(stop + 2, len(cover) - 1)]].max()
        shades = ink[start:stop].max(axis=0)
        level = np.mean(np.abs(shades - np.percentile(shades, 70)) < 0.1) > 0.5
        if stop - start <= ink.shape[1] // 200 + 3 and beside < 0.6 * cover[start:stop].min() and level:
            guides.append(rows)
    rest = ink > 0.1
    for rows in guides:
        rest[rows] = False
    if guides and np.mean([part.any() for part in np.array_split(rest, TIME_BINS, axis=1)]) > 0.7:
        for rows in guides:
            ink[rows] = np.minimum(ink[max(rows.start - 1, 0)], ink[min(rows.stop, len(ink) - 1)])


def _erase_other_colours(ink: Array, tints: Array) -> None:
    """Legends, remarks and fitted curves, where most of the ink has one hue that runs all along the time axis."""
    marked = ink > 0.1
    if tints.shape[2] < 3 or not marked.any():
        return
    hues = tints[marked] / np.linalg.norm(tints[marked], axis=1, keepdims=True).clip(1)
    usual = np.median(hues, axis=0)
    alike = hues @ usual > 0.965 * np.linalg.norm(usual)
    parts = np.nonzero(marked)[1] * TIME_BINS // ink.shape[1]
    counts = np.bincount(parts, minlength=TIME_BINS)
    if alike.mean() > 0.5 and np.mean(np.bincount(parts, alike, TIME_BINS) >= 0.3 * counts) > 0.8:
        other = np.zeros(ink.shape, bool)
        other[marked] = ~alike
        ink[other] = 0
        # What lay under a thin line goes on above and below it.
        ink[other] = grey_closing(ink, (max(ink.shape) // 200 + 5, 1))[other]


def _erase_grid(ink: Array, tints: Array) -> None:
    """Grid lines along the rows, solid or dotted: thin, evenly spaced, right across the panel, and of no colour."""
    faint = (ink > 0.04) & (np.ptp(tints, axis=2) < 30)
    cover = faint.mean(axis=1)
    reach = max(ink.shape) // 300 + 3
    padded = np.pad(cover, reach, mode="reflect")
    stands_out = cover - np.maximum(padded[: -2 * reach], padded[2 * reach :]) > 0.15
    across = np.mean([part.any(axis=1) for part in np.array_split(faint, TIME_BINS, axis=1)], axis=0) > 0.7
    lines = runs(stands_out & across)
    spacings = np.diff(lines.mean(axis=1))
    is_pale = len(lines) and np.median(ink[stands_out & across][faint[stands_out & across]]) < 0.4 * ink.max()
    is_regular = len(lines) >= 3 and np.mean(np.abs(spacings - np.median(spacings)) <= 2) > 0.6
    if is_pale or (is_regular and np.median(spacings) > 0.06 * len(ink)):
        for start, stop in lines.tolist():
            rows = slice(max(start - 1, 0), stop + 1)
            beside = np.minimum(ink[max(start - 2, 0)], ink[min(stop + 1, len(ink) - 1)])
            shade = np.percentile(ink[start:stop][faint[start:stop]], 90)
            ink[rows] = np.where(ink[rows] < shade + 0.1, np.minimum(beside, ink[rows]), ink[rows])


def _erase_ticks(ink: Array, longest: int) -> None:
    """Tick marks that point inward from the first row: thin, of one length, and evenly spaced."""
    marked = ink[: longest + 1] > 0.2
    lengths = np.argmin(np.r_[marked, np.zeros((1, marked.shape[1]), bool)], axis=0)
    marks = [(a, b) for a, b in runs((lengths >= 2) & (lengths <= longest)).tolist() if b - a <= longest // 3 + 2]
    if len(marks) < 3:
        return
    spacings = np.diff(np.mean(marks, axis=1))
    if np.mean(np.abs(spacings - np.median(spacings)) <= 1.5) > 0.6:
        for start, stop in marks:
            ink[: lengths[start:stop].max() + 1, max(start - 1, 0) : stop + 1] = 0
