"""Whether the groups into which a column sorts a light curve's rows differ from each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from vclass.core.items import Array
from vclass.photometry.data.robust import robust_sigma
from vclass.photometry.periods.harmonics import harmonic_columns
from vclass.spectra.sparse import OVERSAMPLING, sparse_power
from vclass.tables.input_file import MIN_ITEM_POINTS

CHANCE = 1e-3
"""How often a column that means nothing may pass one of the tests."""
MIN_OFFSET = 0.3
"""Levels that differ by less than this share of the scatter do not matter, however well they are measured."""
MIN_EXPLAINED = 0.3
"""The share of a group's variance that a signal of its own must account for."""
MAX_FREQUENCIES = 200_000
MAX_GROUPS_SEARCHED = 3


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows in the order of the file, each with the number of its group."""

    time: Array
    values: Array
    number: Array

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.number)

    @cached_property
    def _order(self) -> Array:
        return np.argsort(self.time, kind="stable")

    @cached_property
    def _run_starts(self) -> Array:
        """In order of time, where another group takes over."""
        return np.flatnonzero(np.diff(self.number[self._order], prepend=-1))

    @property
    def in_order_of_time(self) -> Array:
        """The group of each run."""
        return np.asarray(self.number[self._order[self._run_starts]])

    @property
    def follow_each_other(self) -> bool:
        """Whether each group ends before the next begins, as nights do."""
        return len(self._run_starts) == len(self.counts)

    @property
    def share_times(self) -> bool:
        """As stars in the same images do."""
        time, number, values = (array[self._order] for array in (self.time, self.number, self.values))
        return bool(np.mean((np.diff(time) == 0) & (np.diff(number) != 0) & (np.diff(values) != 0)) > 0.2)

    @property
    def start_again(self) -> bool:
        """Whether the file gives one group after another, each with its own run of times."""
        changes, steps = np.diff(self.number) != 0, np.diff(self.time)
        if changes.sum() >= len(self.counts) or self.follow_each_other:
            return False
        return bool(np.mean(steps[~changes] >= 0) > 0.95 and np.mean(steps[changes] < 0) > 0.5)

    @property
    def jump(self) -> bool:
        """Whether the levels lie much further apart than the values of one group do."""
        levels = self.levels
        return bool(np.ptp(levels) > 5 * (robust_sigma(self.values - levels[self.number]) or np.inf))

    @cached_property
    def levels(self) -> Array:
        ordered = self.values[np.lexsort((self.values, self.number))]
        return np.asarray(ordered[np.cumsum(self.counts) - (self.counts + 1) // 2])

    @cached_property
    def _runs(self) -> tuple[Array, Array, Array]:
        """The time, value and group of each run's middle point. The points of one run are not independent."""
        middles = self._order[(self._run_starts + np.r_[self._run_starts[1:], len(self.time)]) // 2]
        low, high = np.percentile(self.values, [1, 99])
        return self.time[middles] - self.time.min(), self.values[middles].clip(low, high), self.number[middles]

    def have_own_levels(self, days_per_unit: float) -> bool:
        """Also beneath a periodic change that they share."""
        time, values, number = self._runs
        if _levels_differ(values, number):
            return True
        return len(time) >= 30 and _levels_differ(_less_shared_change(time, values, days_per_unit), number)

    def have_own_signals(self, days_per_unit: float) -> bool:
        """Whether one of the largest groups has a clear sine that the other rows lack, or have at another phase.

        It must fit the group better than the signal of all the rows does, since it may be an alias of that.
        """
        time, values = self.time - self.time.min(), self.values - self.levels[self.number]
        for group in np.argsort(-self.counts)[:MAX_GROUPS_SEARCHED]:
            own = self.number == group
            others = ~own & (time >= time[own].min()) & (time <= time[own].max())
            if min(own.sum(), others.sum(), np.sum(self.in_order_of_time == group) * 3) < 3 * MIN_ITEM_POINTS:
                continue
            frequency, trials = _best_frequency(time[own], values[own], days_per_unit)
            design = harmonic_columns(time * frequency, 1).T
            wave = design @ np.linalg.lstsq(design[own], values[own])[0]
            left = np.var((values - wave)[own]) / (np.var(values[own]) or np.inf)
            if 0 < left < 1 - MIN_EXPLAINED and trials * left ** ((own.sum() - 3) / 2) < CHANCE / MAX_GROUPS_SEARCHED:
                wave = wave[others] - wave[others].mean()
                share, error = np.array([wave @ values[others], values[others].std() * np.sqrt(wave @ wave)])
                if share < 0.4 * (wave @ wave) and share + 4 * error < wave @ wave:
                    unshared = np.var(_less_shared_change(time, values, days_per_unit)[own]) / np.var(values[own])
                    if unshared - left > MIN_EXPLAINED:
                        return True
        return False


def _less_shared_change(time: Array, values: Array, days_per_unit: float) -> Array:
    """The residuals from a cubic and the strongest period, with its harmonics."""
    trend = np.vander(time / (time.max() or 1), 4)
    frequency = _best_frequency(time, values - trend @ np.linalg.lstsq(trend, values)[0], days_per_unit)[0]
    design = np.c_[trend, harmonic_columns(time * frequency, 3).T]
    return np.asarray(values - design @ np.linalg.lstsq(design, values)[0])


def _levels_differ(values: Array, number: Array) -> bool:
    """The test of Kruskal & Wallis (1952, JASA 47, 583)."""
    ordered, counts = np.sort(values), np.bincount(number)
    ranks = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    between = np.sum(np.bincount(number, ranks - ranks.mean()) ** 2 / np.maximum(counts, 1)) / (ranks.var() or np.inf)
    freedom = np.count_nonzero(counts) - 1
    return bool(chdtrc(freedom, between) < CHANCE and between - freedom > len(values) * (MIN_OFFSET / 2) ** 2)


def _best_frequency(time: Array, values: Array, days_per_unit: float) -> tuple[float, int]:
    """In cycles per unit of time, with the number of independent ones that were tried."""
    time, values = time[:2000] - time.min(), values[:2000]
    span = float(time.max()) or 1.0
    count = int(np.clip(max(30 * span * days_per_unit, len(time) / 2) * OVERSAMPLING, 16, MAX_FREQUENCIES))
    power = sparse_power(time, (values - values.mean()) / (values.std() or 1), count)
    peak = OVERSAMPLING + int(power[OVERSAMPLING:-1].argmax())
    left, middle, right = power[peak - 1 : peak + 2].astype(float)
    shift = np.clip(0.5 * (left - right) / (left - 2 * middle + right or -1), -1, 1)
    return float(peak + shift) / (OVERSAMPLING * span), 2 * count // OVERSAMPLING
