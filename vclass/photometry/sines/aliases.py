"""Frequencies that the sampling makes hard to tell apart, and which of them fits best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.linalg import toeplitz
from scipy.ndimage import maximum_filter1d

from vclass.core.items import Array
from vclass.core.progress import Progress
from vclass.photometry.sines.sines import Problem, Sines, stop_if_cancelled
from vclass.photometry.spectrum.peaks import ALIAS_CHI2
from vclass.photometry.spectrum.periodogram import MAX_FREQUENCIES, OVERSAMPLING, Periodogram
from vclass.spectra.fast import window_sums

MIN_ALIAS_HEIGHT = 0.5
MAX_OFFSETS = 3
MIN_LEAK = 0.15
"""Two sines are fitted together in a trial if the window of one is this high at the other."""
MAX_NEIGHBOURS = 5
PAIRS = 4
MAX_PAIR_GRID = 900
SAFE_CHI2 = 100.0
SPLIT_CHI2 = 12.0
"""What a second sine must gain; noise gives that to about 3 % of lone modes."""


@dataclass(frozen=True)
class Alias:
    frequency_uhz: float
    chi2: float
    """How much worse it fits; negative if it fits better. Above `ALIAS_CHI2`, the doubt comes from a neighbour's."""
    second_uhz: float | None = None
    """Set if what fits better is a pair of sines, whose aliases add up to the one that was found."""


class Window:
    """The spectral window of the weighted points (Deeming 1975, Ap&SS 36, 137), with campaigns added in power."""

    def __init__(self, problem: Problem, found: Periodogram, is_even: bool) -> None:
        self.nyquist_uhz, self.band_uhz = found.nyquist_uhz, found.band_uhz
        self.passes_nyquist = is_even and found.band_uhz[1] > found.nyquist_uhz
        reach = max(found.band_uhz[1] * (2.05 if self.passes_nyquist else 1), 3 * found.lobe_uhz, 30)
        self.step_uhz = max(problem.resolution_uhz / OVERSAMPLING, reach / MAX_FREQUENCIES)
        grid = self.step_uhz * np.arange(int(reach / self.step_uhz) + 3)
        power = np.zeros(len(grid))
        for blocks in problem.campaigns:
            time_s, weights = (np.concatenate([getattr(b, name) for b in blocks]) for name in ("time_s", "weights"))
            power += np.abs(window_sums(time_s, weights, grid)) ** 2
        height = np.sqrt(power / power[0])
        self._envelope = maximum_filter1d(height, 5)

        near = height[: int(max(3 * found.lobe_uhz, 30) / self.step_uhz) + 2]
        summits = 1 + np.flatnonzero(
            (near[1:-1] > near[:-2]) & (near[1:-1] >= near[2:]) & (near[1:-1] > MIN_ALIAS_HEIGHT)
        )
        summits = summits[np.argsort(-height[summits])[:MAX_OFFSETS]]
        self.offsets_uhz = [sign * float(grid[n]) for n in summits for sign in (-1, 1)]
        self.has_nights, self.lobe_uhz = found.has_aliases, max(found.lobe_uhz, 3 * found.resolution_uhz)
        self.highest = float(height[summits].max(initial=0))

        self.sampling_uhz = 2 * found.nyquist_uhz
        if self.passes_nyquist:  # the median step is too coarse to say where a mirror lies
            around = np.flatnonzero(np.abs(grid / self.sampling_uhz - 1) < 0.02)
            self.sampling_uhz = float(grid[around[np.argmax(height[around])]]) if len(around) else self.sampling_uhz

    def leak(self, first_uhz: Array | float, second_uhz: Array | float) -> Array:
        """The share of one sine's amplitude that can show at the other frequency."""
        leak = self._height(np.abs(np.subtract(first_uhz, second_uhz)))
        return np.maximum(leak, self._height(np.add(first_uhz, second_uhz)))

    def _height(self, offset_uhz: Array) -> Array:
        index = np.rint(offset_uhz / self.step_uhz).astype(int)
        return np.where(index < len(self._envelope), self._envelope[np.minimum(index, len(self._envelope) - 1)], 0)

    def mirrors(self, frequency_uhz: float) -> list[float]:
        """The others in the band that look the same at an even cadence."""
        if not self.passes_nyquist:
            return []
        lowest = abs(frequency_uhz - round(frequency_uhz / self.sampling_uhz) * self.sampling_uhz)
        images = [k * self.sampling_uhz + sign * lowest for k in range(4) for sign in (-1, 1)]
        in_band = {image for image in images if self.band_uhz[0] <= image <= self.band_uhz[1]}
        return sorted(image for image in in_band if abs(image - frequency_uhz) > OVERSAMPLING * self.step_uhz)


class AliasTrials:
    """Fits a sine again at each of its aliases, together with the sines that could make up for the change."""

    def __init__(self, problem: Problem, window: Window, variance: Array, movable: Array, progress: Progress) -> None:
        """`variance` is that of a point of weight 1 near each sine, and `movable` marks the free frequencies."""
        self._problem, self._window, self._variance = problem, window, variance
        self._movable, self._progress = movable, progress
        self._left: tuple[Sines, Problem] | None = None

    def improved(self, sines: Sines, among: Sequence[int]) -> Sines:
        """Move these sines to their aliases for as long as that fits better.

        A frequency is taken to lie below Nyquist unless one above fits clearly better.
        """
        for _ in range(8):
            before = sines
            for k in among:
                trials = [(self._cost(sines, k, trial, chi2), trial) for trial, chi2 in self._trials(sines, k)]
                cost, best = min(trials, key=lambda pair: pair[0], default=(0, sines))
                sines = best if cost < -0.5 else sines
            if sines is before:
                break
        return sines

    def _cost(self, sines: Sines, k: int, trial: Sines, chi2: float) -> float:
        old, new = (int(s.frequency_uhz[k] / self._window.nyquist_uhz) for s in (sines, trial))
        return chi2 + (ALIAS_CHI2 * np.sign(new - old) if self._window.passes_nyquist else 0)

    def rivals(self, sines: Sines) -> list[Alias | None]:
        """For each sine, its best alias if that is nearly as good, or if a sine among its aliases is in doubt."""
        best: list[Alias | None] = [None] * len(sines)
        for k in range(len(sines)):
            for trial, chi2 in self._trials(sines, k):
                for n in np.flatnonzero(self._shift(sines, trial)):
                    if (known := best[n]) is None or chi2 < known.chi2:
                        best[n] = Alias(float(trial.frequency_uhz[n]), chi2)
        rivals = [alias if alias and alias.chi2 < ALIAS_CHI2 else None for alias in best]
        if not (self._window.has_nights and self._window.offsets_uhz):
            return rivals
        rivals = [rival or self._split(sines, k) for k, rival in enumerate(rivals)]
        # A wrong choice for one mode leaves the rest of its pattern to be fitted by others, which are then wrong too.
        doubtful = np.array([rival is not None for rival in rivals])
        for k in np.flatnonzero(~doubtful).tolist():
            near = self._neighbours(sines, k)
            if any(doubtful[n] and sines.amplitude[n] > 0.1 * sines.amplitude[k] for n in near):
                rivals[k] = best[k]
        return rivals

    def _split(self, sines: Sines, k: int) -> Alias | None:
        """Two modes a whole number of aliases apart look like one between them."""
        if not self._movable[k]:
            return None
        group, step = [k, *self._neighbours(sines, k)], abs(self._window.offsets_uhz[0])
        alone, found = self._alone(sines, group), None
        least = alone.fit(sines.only(group), tolerance=0.05).squares
        for below, above in product((1, 2), repeat=2):
            start = np.r_[sines.frequency_uhz[k] + step * np.array([-below, above]), sines.frequency_uhz[group[1:]]]
            if start.min() > 0 and _are_apart(start, alone):
                fit = alone.fit(alone.started(start), tolerance=0.05)
                chi2 = (fit.squares - least) / float(self._variance[k])
                if chi2 < (found.chi2 if found else -SPLIT_CHI2):
                    found = Alias(float(fit.sines.frequency_uhz[0]), chi2, float(fit.sines.frequency_uhz[1]))
        return found

    def _best_pairs(self, sines: Sines, pair: list[int]) -> list[Array]:
        """The best few places for two sines whose aliases overlap, from the χ² of all pairs of frequencies nearby.

        Taking the highest peak first goes astray there, since it is often where aliases of both add up.
        """
        alone, own = self._alone(sines, pair), sines.frequency_uhz[pair]
        step = self._problem.resolution_uhz / 6
        count = min(int((np.ptp(own) + 1.5 * self._window.lobe_uhz) / step), MAX_PAIR_GRID)
        grid = own.mean() + step * (np.arange(count) - count / 2)
        gain = np.zeros((count, count), np.float32)
        for blocks in alone.campaigns:
            time_s, weights = (np.concatenate([getattr(b, name) for b in blocks]) for name in ("time_s", "weights"))
            flux = np.concatenate([block.flux - np.average(block.flux, weights=block.weights) for block in blocks])
            sums = window_sums(time_s, weights * flux, grid).astype(np.complex64)
            window = window_sums(time_s, weights, step * np.arange(count)) / weights.sum()
            overlap = toeplitz(window.astype(np.complex64))
            power = np.abs(sums) ** 2
            explained = power[:, None] + power - 2 * (sums.conj()[:, None] * overlap * sums).real
            gain += explained / np.maximum(1 - np.abs(overlap) ** 2, 0.05) / np.float32(weights.sum())
        gain, found = np.tril(gain, -4), []
        for _ in range(PAIRS):
            high, low = np.unravel_index(np.argmax(gain), gain.shape)
            found.append(grid[[high, low] if own[0] > own[1] else [low, high]])
            gain[max(high - 4, 0) : high + 5, max(low - 4, 0) : low + 5] = 0
        return found

    def _neighbours(self, sines: Sines, k: int) -> list[int]:
        """The free sines that leak into this one or into its aliases."""
        places = sines.frequency_uhz[k] + np.array([0, *self._window.offsets_uhz])
        leaks = self._window.leak(places[:, None], sines.frequency_uhz).max(axis=0) * self._movable
        leaks[k] = 0
        return [int(n) for n in np.argsort(-leaks * sines.amplitude)[:MAX_NEIGHBOURS] if leaks[n] > MIN_LEAK]

    def _alone(self, sines: Sines, group: list[int]) -> Problem:
        """The points with all other sines taken out."""
        if self._left is None or self._left[0] is not sines:
            self._left = sines, self._problem.without(sines)
        own = sines.only(group)
        return self._left[1].without(replace(own, amplitude=-own.amplitude))

    def _shift(self, sines: Sines, trial: Sines) -> Array:
        """Which sines of a trial lie where none lay before."""
        nearest = np.abs(trial.frequency_uhz[:, None] - sines.frequency_uhz).min(axis=1)
        moved: Array = nearest > 0.5 * self._problem.resolution_uhz
        return moved

    def _trials(self, sines: Sines, k: int) -> Iterator[tuple[Sines, float]]:
        window, problem, frequency = self._window, self._problem, float(sines.frequency_uhz[k])
        others = [f for offset in window.offsets_uhz if (f := frequency + offset) > window.band_uhz[0] / 2]
        mirrors = window.mirrors(frequency)
        if not self._movable[k] or not (others or mirrors):
            return
        stop_if_cancelled(self._progress)
        near = self._neighbours(sines, k)
        signal = sines.amplitude[k] ** 2 * problem.weight_sums.sum() / 2 / self._variance[k]
        if (not near or not window.has_nights) and signal * (1 - window.highest**2) > SAFE_CHI2:
            others = []
        if not (others or mirrors):
            return
        group = [k, *near]
        alone = self._alone(sines, group)
        tolerance, least = 0.05, alone.fit(sines.only(group), tolerance=0.05).squares
        starts = [np.r_[other, sines.frequency_uhz[near]] for other in (*others, *mirrors)]
        for pair in self._best_pairs(sines, [k, near[0]]) if near and others else ():
            starts.append(np.r_[pair, sines.frequency_uhz[near[1:]]])
        for start in starts:
            if start.min() <= 0 or not _are_apart(start, problem):
                continue
            fit = alone.fit(alone.started(start), tolerance=tolerance)
            trial = sines.replacing(group, fit.sines)
            if _are_apart(trial.frequency_uhz, problem) and self._shift(sines, trial).any():
                yield trial, (fit.squares - least) / float(self._variance[k])


def _are_apart(frequency_uhz: Array, problem: Problem) -> bool:
    return bool(np.diff(np.sort(np.r_[0, frequency_uhz])).min() > 0.5 * problem.resolution_uhz)
