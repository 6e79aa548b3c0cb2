"""Telling eclipses and pulses, which come back at one phase, from flares and cosmic rays, which do not."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from vclass.core.items import Array
from vclass.photometry.data.robust import median, runs_of
from vclass.spectra.fast import window_sums

MIN_EVENTS = {-1: 2, 1: 4}
"""How often a dip and a brightening must be seen. Flares often come in twos and threes."""
MIN_SHORT_EVENTS = 6
"""The same where each lasts only a point or two."""
CYCLES_PER_EVENT = 20
"""Periods so short that fewer than one cycle in this many would hold an event are not searched."""


@dataclass(frozen=True, eq=False)
class Repeat:
    frequency_uhz: float
    sign: int
    """−1 for dips, 1 for brightenings."""
    order: Array
    """The points, sorted by phase."""
    window: int
    """The number of neighbours in phase that a point is compared with."""

    def folded_median(self, values: Array, widths: int = 1) -> Array:
        """For each point, the median of its neighbours in phase."""
        result = np.empty(len(values))
        size = min(widths * self.window, len(values) - 1) | 1
        result[self.order] = median_filter(values[self.order], size, mode="wrap")
        return result

    def folded_median_at(self, values: Array, mask: Array) -> Array:
        """The same for the masked points alone, which is quicker where they are few."""
        if np.count_nonzero(mask) * self.window > 2 * len(values):
            return self.folded_median(values)[mask]
        places = np.flatnonzero(mask[self.order])
        around = self.order.take(places[:, None] + np.arange(self.window) - self.window // 2, mode="wrap")
        return median(values[around])[np.argsort(self.order[places])]

    def beside(self, mask: Array) -> Array:
        """The points that lie near the masked ones in phase."""
        result = np.empty(len(mask), bool)
        size = min(8 * self.window + 1, len(mask))
        result[self.order] = maximum_filter1d(mask[self.order].view(np.uint8), size, mode="wrap")
        return result


def find_repeat(time_s: Array, excess: Array, strays: Array, cadence_s: float) -> Repeat | None:
    """The period at which most of the stray points on one side fall on one another, if there is one.

    `excess` is each point's distance from the trend. Candidates come from the transform of the stray points alone, and
    are judged by folding: a point repeats if the median of its neighbours in phase goes at least half as far.
    """
    best, most = None, 0
    observed_s = len(time_s) * cadence_s
    for sign in (-1, 1):
        side = strays & (sign * excess > 0)
        starts, stops = runs_of(side)
        lasting = bool(np.sum(stops - starts >= 3) >= MIN_EVENTS[sign])
        needed = MIN_EVENTS[sign] if lasting else MIN_SHORT_EVENTS
        if len(starts) < needed:
            continue
        top_uhz = min(CYCLES_PER_EVENT * len(starts) / observed_s, 0.5 / cadence_s) * 1e6
        for frequency_uhz in _candidates(time_s[side], top_uhz, time_s[-1] - time_s[0], len(starts), lasting):
            cycles = observed_s * frequency_uhz * 1e-6
            # With several neighbours from each cycle, one long flare would seem to repeat.
            window = int(np.clip(cycles / 2, 2 * needed - 1, 101)) | 1
            if cycles < 0.75 * needed or window > len(time_s) / 8:
                continue
            turns = (time_s - time_s[0]) * (frequency_uhz * 1e-6)
            repeat = Repeat(frequency_uhz, sign, np.argsort(turns - np.floor(turns)), window)
            spared = turns[side][sign * repeat.folded_median_at(excess, side) > 0.5 * sign * excess[side]]
            events = np.unique(np.round(spared - _middle(spared)))
            if len(events) < needed or len(spared) < 0.3 * side.sum() or len(spared) <= 1.05 * most:
                continue
            if not _lie_in_gaps(turns, spared, cadence_s * frequency_uhz * 1e-6):
                best, most = repeat, len(spared)
    return best


def _lie_in_gaps(turns: Array, events: Array, step: float) -> bool:
    """Whether most exposures at the phases of the events are missing, as where a spacecraft dumps its momentum."""
    phases, reach = np.sort(turns % 1), 4 * step
    near = np.searchsorted(phases, events % 1 + reach) - np.searchsorted(phases, events % 1 - reach)
    return bool(np.median(near) < reach * len(turns) and reach < 0.1)


def _middle(turns: Array) -> float:
    return float(np.angle(np.exp(2j * np.pi * turns).sum()) / (2 * np.pi))


def _candidates(stray_s: Array, top_uhz: float, span_s: float, events: int, lasting: bool) -> list[float]:
    """The lowest and the highest of the strong peaks of the strays' times, and their halves and thirds."""
    step = 0.25e6 / span_s
    grid = step * np.arange(4, int(top_uhz / step) + 2)
    if len(grid) < 3:
        return []
    height = np.abs(window_sums(stray_s, np.ones(len(stray_s)), grid)) / len(stray_s)
    summits = np.flatnonzero((height[1:-1] >= height[:-2]) & (height[1:-1] >= height[2:])) + 1
    # Rayleigh's test: n random events reach n · height² = ln(trials). A few cannot pass it, and go on to the fold.
    chance = np.sqrt(min((np.log(len(grid)) + 2) / events, 0.4 if lasting else 0.8))
    summits = summits[height[summits] > max(chance, 0.8 * height[summits].max(initial=0))]
    if not len(summits):
        return []
    found = {float(grid[summits[0]]), float(grid[summits[np.argmax(height[summits])]])}
    refined = [_refined(stray_s, frequency, step) for frequency in sorted(found)]
    return [frequency / divisor for frequency in refined for divisor in (1, 2, 3)]


def _refined(stray_s: Array, frequency_uhz: float, step_uhz: float) -> float:
    """The frequency nearby at which the strays bunch most tightly, by the power of 16 harmonics."""
    time_s = stray_s[:: 1 + len(stray_s) // 1500]
    time_s = time_s - time_s.mean()
    for reach in (step_uhz / 2, step_uhz / 16, step_uhz / 128):
        trials = frequency_uhz + np.linspace(-reach, reach, 17)
        turn = np.exp(2e-6j * np.pi * np.outer(trials, time_s))
        harmonic, power = turn, np.zeros(len(trials))
        for _ in range(16):
            power += np.abs(harmonic.sum(axis=1)) ** 2
            harmonic = harmonic * turn
        frequency_uhz = float(trials[np.argmax(power)])
    return frequency_uhz
