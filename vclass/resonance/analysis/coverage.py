"""The picture of the points: the arc of the circle that an angle never enters, whatever their order.

The test is the largest-spacing test for uniformity on a circle (Fisher 1929, Proc. R. Soc. A 125, 54): n uniform points
leave an arc of a share g of the circle empty with a probability of at most n (1 − g)^(n − 1).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import pdtr

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import is_even
from vclass.resonance.analysis.stretches import SWITCHING_SHARE, wrapped_steps

MAX_CHANCE = 1e-4
MIN_MISSING_POINTS = 6.0
"""How many points the arc would hold at the density of its two edges."""
_WINDOWS: Array = np.array(
    [
        (start, start + length)
        for length in (1, 0.25, SWITCHING_SHARE)
        for start in np.unique(np.linspace(0, 1 - length, round(3 / length)))
    ]
)


@dataclass(frozen=True)
class EmptyArc:
    middle_deg: float
    width_deg: float
    chance: float
    """The probability that points spread evenly over the circle leave so wide an arc."""
    missing_points: float
    aliased: bool
    """A circulation in step with the sampling would leave it too."""

    @property
    def shows_libration(self) -> bool:
        """A librator lingers at the edges of the arc. A circulator that only hurries through it thins out there."""
        return self.chance < MAX_CHANCE and self.missing_points >= MIN_MISSING_POINTS and not self.aliased


def steps_steadily(angle_deg: Array) -> bool:
    """Whether every step is about the same, and not nil. Sampled however coarsely, a libration goes both ways."""
    steps = np.radians(np.diff(angle_deg), dtype=np.float32)
    mean = complex(np.cos(steps).sum(), np.sin(steps).sum()) / len(steps)
    return bool((abs(mean) > 0.85 and abs(mean.imag) > 0.25) or mean.real < -0.95)


def empty_arc(angle_deg: Array) -> EmptyArc:
    count = len(angle_deg)
    ordered = np.sort(angle_deg % 360)
    spacings = np.concatenate([ordered[1:], ordered[:1] + 360]) - ordered
    widest = int(spacings.argmax())
    width = float(spacings[widest])
    edge = min(max(count // 12, 3), count - 1)
    edges_deg = spacings[(widest + np.arange(-edge, edge + 1)) % count].sum() - width
    chance = min(count * (1 - width / 360) ** (count - 1), 1.0)
    return EmptyArc(
        middle_deg=float(ordered[widest] + width / 2) % 360,
        width_deg=width,
        chance=chance,
        missing_points=width * 2 * edge / max(float(edges_deg), 1e-9),
        aliased=chance < MAX_CHANCE and steps_steadily(angle_deg),
    )


def has_sparse_arc(angle_deg: Array) -> bool:
    """Whether some fifteenth of the circle holds under a third of its share of the points, and not by chance."""
    sectors = np.bincount((angle_deg % 360 // 8).astype(int) % 45, minlength=45)
    fewest, expected = (sectors + np.roll(sectors, 1) + np.roll(sectors, 2)).min(), len(angle_deg) / 15
    return bool(fewest < expected / 3 and 45 * pdtr(fewest, expected) < 0.01)


def unwrap_around_arcs(angle_deg: Array, clock: Array) -> Array:
    """The unwrapped angle. Each step goes the short way round, unless that leads across an arc that stays empty."""
    steps = wrapped_steps(angle_deg)
    on_circle = angle_deg % 360
    for window in _coarse_windows(steps, clock):
        # Most windows leave no arc worth testing.
        if np.bincount((on_circle[window] / 6).astype(int), minlength=60)[:60].all():
            continue
        within = slice(window.start, window.stop - 1)
        arc = empty_arc(angle_deg[window])
        if not arc.shows_libration:
            continue
        around = np.diff((angle_deg[window] - arc.middle_deg) % 360)
        crossings = np.rint((wrapped_steps(angle_deg[window]) - around) / 360)
        # Jumps that all go one way are those of a circulation that hurries through the arc.
        if abs(crossings.sum()) < max(0.9 * np.abs(crossings).sum(), 3):
            steps[within] = around
            if len(around) == len(steps):
                break
    unwrapped: Array = np.cumsum(np.concatenate([angle_deg[:1], steps]))
    return unwrapped


def _coarse_windows(steps: Array, clock: Array) -> list[slice]:
    """Of the whole series and overlapping parts of it, those in which long steps are common and go both ways."""
    starts: Array = np.searchsorted(clock, _WINDOWS[:, 0])
    stops: Array = np.searchsorted(clock, _WINDOWS[:, 1] + 1e-9)
    forward, back = (np.cumsum(np.concatenate([[0], is_long])) for is_long in (steps > 90, steps < -90))
    first, last = np.minimum(starts, len(steps)), np.maximum(stops - 1, 0)
    forward, back = forward[last] - forward[first], back[last] - back[first]
    # Among uneven times a few may be far enough apart.
    coarse = (stops - starts >= 12) & (forward + back >= (0.25 * (last - first) if is_even(clock) else 1))
    # Sampled about three times a cycle, a libration's long steps may all go one way, but they are not all its steps.
    coarse &= np.maximum(forward, back) < 0.95 * (last - first)
    return [slice(start, stop) for start, stop in zip(starts[coarse].tolist(), stops[coarse].tolist(), strict=True)]
