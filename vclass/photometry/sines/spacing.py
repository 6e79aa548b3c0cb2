"""An even spacing in period, as g-modes of one degree and consecutive radial orders have."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array

MIN_MODES = 5
MAX_SPACING_FAP = 0.01
TRIALS = 500
MAX_ORDERS_PER_MODE = 6
"""Spacings so small that fewer than one order in this many is seen are not searched."""
ON_RIDGE = 0.2
FIRST_COMBS = 3
DEGREES = np.sqrt(3) * np.linspace(0.98, 1.02, 11)
"""The spacing of degree 1 over that of degree 2, and what real stars make of it."""


@dataclass(frozen=True, eq=False)
class PeriodSpacing:
    period_s: Array
    """The periods that were searched."""
    spacing_s: float
    error_s: float
    zero_s: float
    """The ridge lies at this period plus whole spacings."""
    on_ridge: Array
    fap: float

    @property
    def is_significant(self) -> bool:
        return self.fap < MAX_SPACING_FAP

    def __str__(self) -> str:
        return (
            f"{self.on_ridge.sum()} of {len(self.period_s)} modes are spaced by {self.spacing_s:.2f} ± "
            f"{self.error_s:.2g} s in period (false-alarm probability {self.fap:.3f})."
        )


def find_spacings(period_s: Array) -> list[PeriodSpacing]:
    """The best spacing, or those of degrees 1 and 2 if they are significant together. None for too few modes.

    It is the highest peak of the Fourier transform of the periods (Handler et al. 1997, MNRAS 286, 303). Its
    false-alarm probability is the share of trials that do as well when each period is moved at random, by about the
    distance to its neighbours and at least half the spacing.
    """
    period_s = np.sort(period_s)
    if len(period_s) < MIN_MODES:
        return []
    span = float(np.ptp(period_s))
    # Across the few outermost modes the orders would be mostly empty.
    core = float(np.ptp(np.percentile(period_s, [10, 90]))) / 0.8
    if core < 1e-3 * period_s[-1]:
        return []
    rates = np.arange(3.5 / core, MAX_ORDERS_PER_MODE * len(period_s) / core, 0.1 / min(span, 3 * core))
    power = _power(period_s, rates)
    # A comb with teeth 1/n as far apart fits as well, so the widest of the nearly equal ones is taken.
    summits = 1 + np.flatnonzero((power[1:-1] >= power[:-2]) & (power[1:-1] >= power[2:]))
    if not len(summits):
        return []
    best = summits[power[summits] >= 0.85 * power[summits].max()][0]

    rng, reach = np.random.default_rng(0), np.maximum(np.gradient(period_s), 0.5 / rates[best])
    trials = (period_s + reach * rng.uniform(-1, 1, len(period_s)) for _ in range(TRIALS))
    as_good = sum(_power(trial, rates).max() >= power[summits].max() for trial in trials)
    pair, fap = _best_pair(period_s, _widest(period_s, rates[summits[np.argsort(-power[summits])]]))
    two = _ridges(period_s, pair, fap) if fap < MAX_SPACING_FAP else []
    if two and all(own.is_significant and own.on_ridge.sum() >= MIN_MODES for own in two):
        return two
    return _ridges(period_s, rates[[best]], (as_good + 1) / (TRIALS + 1))


def _widest(period_s: Array, rates: Array) -> Array:
    """The first few of these combs, each with its teeth as far apart as fits nearly as well."""
    wider = rates[: 2 * FIRST_COMBS, None] / np.arange(6, 0, -1)
    power = _power(period_s, wider.ravel()).reshape(wider.shape) * (wider >= rates.min())
    chosen = wider[np.arange(len(wider)), (power >= 0.7 * power[:, -1:]).argmax(axis=1)]
    return np.asarray(chosen[np.sort(np.unique(np.round(100 * np.log(chosen)), return_index=True)[1])][:FIRST_COMBS])


def _best_pair(period_s: Array, rates: Array) -> tuple[Array, float]:
    """Two combs as degrees 1 and 2 have them, and the odds that each would so gather what the other leaves."""
    pairs = [(rate, rate * ratio) for rate in rates for ratio in (*DEGREES, *1 / DEGREES)]
    chances = [max(_chance_of_rest(period_s, *pair), _chance_of_rest(period_s, *pair[::-1])) for pair in pairs]
    trials = len(pairs) / 4  # neighbouring ratios give nearly the same comb
    wide, fine = np.sort(pairs[int(np.argmin(chances))])
    if np.divide(*_power(period_s, np.array([fine / 3, fine]))) > 0.7:  # a third of degree 1's spacing fits as well
        wide, fine = fine / 3, wide
    return np.array([wide, fine]), min(trials * min(chances), 1.0)


def _chance_of_rest(period_s: Array, first: float, second: float) -> float:
    """Rayleigh's test of the second comb on the modes that are off the first, in Zar's approximation."""
    turn = np.exp(2j * np.pi * period_s * first)
    apart = np.abs(np.angle(turn[:, None] / turn))
    rest = period_s[apart[np.exp(-4 * apart).sum(axis=1).argmax()] > np.pi * ON_RIDGE]  # from the densest phase
    count, length = len(rest), abs(np.exp(2j * np.pi * rest * second).sum())
    return float(np.exp(np.sqrt(1 + 4 * count + 4 * (count**2 - length**2)) - 1 - 2 * count))


def _ridges(period_s: Array, rates: Array, fap: float) -> list[PeriodSpacing]:
    """A line through the modes near each comb. A mode belongs to the comb that it lies nearest to."""
    spacings, errors = 1 / rates, np.full(len(rates), np.nan)
    zeros = np.angle(np.exp(2j * np.pi * np.outer(rates, period_s)).sum(axis=1)) / (2 * np.pi) * spacings
    for _ in range(5):
        turns = (period_s - zeros[:, None]) / spacings[:, None]
        misses = np.abs(turns - np.round(turns))
        on_ridge = (misses < ON_RIDGE) & (misses == misses.min(axis=0))
        for n, own in enumerate(on_ridge):
            if len(np.unique(orders := np.round(turns[n, own]))) >= 4:
                (spacings[n], zeros[n]), covariance = np.polyfit(orders, period_s[own], 1, cov=True)
                errors[n] = np.sqrt(covariance[0, 0])
    return [
        PeriodSpacing(period_s, float(spacing), float(error), float(zero), own, fap if np.isfinite(error) else 1.0)
        for spacing, error, zero, own in zip(spacings, errors, zeros, on_ridge, strict=True)
    ]


def _power(period_s: Array, rates: Array) -> Array:
    angles = (2 * np.pi * np.outer(rates, period_s - period_s[0])).astype(np.float32)
    power: Array = (np.cos(angles).sum(axis=1) ** 2 + np.sin(angles).sum(axis=1) ** 2) / len(period_s)
    return power
