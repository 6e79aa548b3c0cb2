"""Reading the numbers along a panel's axis, to tell an angle from e(t) or a(t).

Each label is parted into the digits of common fonts by dynamic programming, as in template-based OCR. A reading counts
only if the numbers rise in even steps.
"""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.resonance.analysis.plots.panels import Panel
from vclass.resonance.analysis.plots.ticks import Ticks
from vclass.resonance.analysis.sampling import runs

FONTS = ("DejaVuSans", "DejaVuSerif", "STIXGeneral", "cmr10", "cmss10")
"""Those that come with matplotlib. The last is like Helvetica and Arial."""
HEIGHT = 14
MIN_TOP = (1.0, 85.0)
"""In radians and in degrees. What keeps between 0 and this may as well be e, i or a."""
MIN_SPAN = (0.14, 4.0)
"""Likewise, the least that an angle's axis covers. That of a(t) covers less."""
MAX_RADIANS = 7.0


def is_in_degrees(low: float, high: float) -> bool:
    return max(abs(low), abs(high)) > MAX_RADIANS


def may_be_angle(low: float, high: float) -> bool:
    in_degrees = is_in_degrees(low, high)
    is_small = low > -0.1 * high and high < 1.06 * MIN_TOP[in_degrees]
    return not is_small and high - low >= MIN_SPAN[in_degrees]


def may_be_turn(low: float, high: float) -> bool:
    """Whether the axis covers a turn and its margins, counted in turns, in π, in radians or in degrees."""
    return any(0.95 < (high - low) / turn < 1.3 for turn in (1, 2, 2 * np.pi, 360))


def axis_values(ink: Array, panel: Panel, ticks: Ticks) -> Range | None:
    """The values at the panel's bottom and top, if its labels can be read. `ink` is the contrast with the page."""
    rows = np.arange(ticks.lowest, ticks.highest - 1, -ticks.step)
    crops = [_label(ink, panel, row, ticks.step) for row in rows]
    for font in sorted(FONTS, key=lambda font: sum(_decoded(crop, font)[1] for crop in crops[:2] if crop is not None))[
        :2
    ]:
        values = np.array([np.nan if crop is None else _number(_decoded(crop, font)[0]) for crop in crops])
        steps = np.round(np.diff(values), 9)
        step = max(steps, key=lambda own: np.sum(steps == own))
        if step > 0 and np.sum(steps == step) >= max(len(steps) / 2, min(len(steps), 2)):
            n = int(np.argmax(steps == step))
            low, high = (values[n] + (rows[n] - edge) / ticks.step * step for edge in (panel.bottom, panel.top))
            return float(low), float(high)
    return None


def _number(text: str) -> float:
    """A speck may have been read as a further point or minus, and the point after a leading zero not at all."""
    whole, _, decimals = re.sub(r"^0(?=\d)", "0.", text.strip(".-")).partition(".")
    try:
        return float(f"{'-' * text.startswith('-')}{whole}.{decimals.replace('.', '')}")
    except ValueError:
        return np.nan


def _label(ink: Array, panel: Panel, row: float, step: float) -> Array | None:
    """The one beside this row, scaled to `HEIGHT`."""
    reach = int(min(step / 2, 0.04 * panel.width + 6))
    strip = ink[max(round(row) - reach, 0) : round(row) + reach + 1, : max(int(panel.left) - panel.rim, 0)]
    marked = strip > 0.3
    pieces = [(a, b, runs(marked[:, a:b].any(axis=1))) for a, b in runs(marked.any(axis=0)).tolist()]
    # Tick marks are flat, and the last piece that is not is the last digit.
    while pieces and np.diff(pieces[-1][2]).max() < 5:
        pieces.pop()
    if not pieces:
        return None
    start, stop, heights = pieces.pop()
    top, bottom = heights[np.diff(heights).argmax()].tolist()
    while pieces and start - pieces[-1][1] < 0.5 * (bottom - top):
        start = pieces.pop()[0]
    # The shade of its first and last row tells where between two pixels it ends.
    part = np.pad(strip[:, start:stop], 2)
    shades = part.max(axis=1) / part.max()
    upper, lower = top + 3 - shades[top + 1 : top + 3].sum(), bottom + 1 + shades[bottom + 1 : bottom + 3].sum()
    return _scaled(part, upper, lower)


def _scaled(ink: Array, top: float, bottom: float) -> Array:
    width = max(round(ink.shape[1] * HEIGHT / (bottom - top)), 1)
    picture = Image.fromarray(ink.astype(np.float32))
    scaled = np.asarray(picture.resize((width, HEIGHT), Image.Resampling.BILINEAR, (0, top, ink.shape[1], bottom)))
    blurred: Array = gaussian_filter(scaled, 0.6, mode="constant")
    return blurred / float(np.percentile(blurred, 97) + 1e-6)


@cache
def _templates(font: str) -> list[tuple[str, Array]]:
    spec = find_spec("matplotlib")  # importing it would take longer than reading the figure
    assert spec
    face = ImageFont.truetype(Path(str(spec.origin)).parent / "mpl-data" / "fonts" / "ttf" / f"{font}.ttf", 60)
    _, top, _, bottom = face.getbbox("0")
    templates = []
    for sign in "0123456789.-":
        canvas = Image.new("L", (90, 90))
        if sign == "-":
            ImageDraw.Draw(canvas).line([(10, 0.42 * top + 0.58 * bottom), (44, 0.42 * top + 0.58 * bottom)], 255, 5)
        else:
            ImageDraw.Draw(canvas).text((10, 0), sign, 255, face, stroke_width=1)
        ink = np.asarray(canvas) / 255
        columns = np.flatnonzero(ink.any(axis=0))
        shape = _scaled(ink[:, columns[0] - 2 : columns[-1] + 3], top - 1, bottom + 1)
        templates.append((sign, shape))
        if sign in ".-":  # in small print these are faint, and a hyphen may stand for the minus
            middle = shape[:, round(0.25 * shape.shape[1]) : round(0.75 * shape.shape[1])]
            templates += [(sign, 0.55 * shape), (sign, 0.5 * middle), (sign, 0.8 * middle)]
    return templates


def _decoded(crop: Array, font: str) -> tuple[str, float]:
    """The signs that cover the label with the least squared difference, and that difference."""
    crop = np.pad(crop, ((0, 0), (HEIGHT, 2)))
    costs = [
        (sign, shape.shape[1], ((sliding_window_view(crop, shape.shape)[0] - shape) ** 2).sum(axis=(1, 2)).tolist())
        for sign, shape in _templates(font)
    ]
    best = [(0.0, "")]
    for end, blank in enumerate((crop**2).sum(axis=0).tolist(), 1):
        options = [(best[end - n][0] + own[end - n], best[end - n][1] + sign) for sign, n, own in costs if n <= end]
        best.append(min([(best[-1][0] + blank, best[-1][1]), *options]))
    return best[-1][1], best[-1][0]
