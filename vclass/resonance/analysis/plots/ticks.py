"""What the spacing of an axis's labels says about its range, without reading them.

Ticks stand at round numbers, and a turn is no round number of them: 7.2 steps of 50°, or 6.28 of one radian.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import tau

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.plots.panels import Panel
from vclass.resonance.analysis.sampling import runs

ODD_STEPS = (360 / 25, 360 / 50, 360 / 100, 360 / 200, 360 / 250, tau / 0.5, tau, tau / 2, tau / 2.5, tau / 5)
WHOLE_STEPS = (1, 2, 3, 4, 5, 6, 8, 10, 12)
"""Steps that were chosen to divide a turn. Any other range between round numbers has a whole number of them too."""
USUAL_WHOLE_STEPS = (1, 2, 4, 6)


@dataclass(frozen=True)
class Turn:
    top: float
    bottom: float
    """In pixels from the top of the figure."""
    bottom_deg: float = 0.0
    certain: bool = False


@dataclass(frozen=True)
class Ticks:
    highest: float
    lowest: float
    step: float
    """In pixels."""

    def turn_near(
        self, top: float, bottom: float, inward: float, outward: float, whole_steps: Sequence[int] = WHOLE_STEPS
    ) -> Turn | None:
        """A turn whose ends lie at most `inward` pixels within these rows, and `outward` pixels beyond them."""
        found = []
        for steps in (*ODD_STEPS, *whole_steps):
            length = steps * self.step
            # The axis runs from 0, or lies about 0.
            for zero, below, bottom_deg in ((bottom, 0, 0.0), ((top + bottom) / 2, length / 2, -180.0)):
                end = self.lowest + round((zero - self.lowest) / self.step) * self.step + below
                beyond = (end - bottom, top - (end - length))
                odd = steps in ODD_STEPS
                if all(-inward <= offset <= outward for offset in beyond) and (odd or not below):
                    found.append((sum(map(abs, beyond)), Turn(end - length, end, bottom_deg, certain=odd)))
        return min(found, key=lambda pair: pair[0])[1] if found else None


def label_rows(ink: Array, panel: Panel) -> Array:
    """The middle of each label left of a panel, or of the tick mark beside it. `ink` is the contrast with the page."""
    first = max(int(panel.top - 0.1 * panel.height - 8), 0)
    strip = ink[first : int(panel.bottom + 0.1 * panel.height + 8), : max(int(panel.left) - panel.rim, 0)]
    strip = strip[:, -int(0.25 * panel.width) :][:, ::-1] > 0.2
    beside = slice(max(int(panel.top) - first - 1, 0), int(panel.bottom) - first + 2)
    bands = runs(strip[beside].any(axis=0)).tolist()
    marks = np.zeros(0)
    if bands and bands[0][0] <= 3:
        pieces = runs(strip[:, slice(*bands[0])].any(axis=1))
        if bands[0][0] == 0 or np.median(np.diff(pieces)) <= 3 + panel.width / 500:
            marks = first + runs(strip[:, sum(bands.pop(0)) // 2]).mean(axis=1)
    if not bands:
        return np.zeros(0)
    # Labels are flush right, so their last digits stand in one column.
    labels = runs(strip[:, bands[0][0] : min(bands[0][1], bands[0][0] + 8 + int(panel.width / 60))].any(axis=1))
    rows: Array = first + labels[labels[:, 1] - labels[:, 0] >= 3].mean(axis=1)
    rows = rows[(rows > panel.top - 4) & (rows < panel.bottom + 4)]
    if len(marks) and len(rows):
        nearest = marks[np.abs(rows[:, None] - marks).argmin(axis=1)]
        if np.abs(nearest - rows).max() < 3 + 0.01 * panel.height:
            return np.unique(nearest)
    return rows


def even_ticks(rows: Array) -> Ticks | None:
    if len(rows) < 2:
        return None
    step, first = np.polyfit(np.arange(len(rows)), rows, 1)
    if np.abs(first + step * np.arange(len(rows)) - rows).max() > 1.2 + 0.03 * step:
        return None
    return Ticks(float(first), float(first + step * (len(rows) - 1)), float(step))
