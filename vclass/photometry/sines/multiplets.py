"""Rotational multiplets: modes split into equally spaced components, by one amount throughout the star."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.units import quoted

MAX_SPLITTING_UHZ = 100.0
AGREEMENT = 0.06
"""How far the splittings of a star's multiplets may differ, as a share: the Ledoux constant varies between modes."""
QUADRUPOLE = 5 / 3
"""The splitting of g-modes of degree 2 over that of degree 1."""
ASYMMETRY = 0.01
MAX_SPLITTING_FAP = 0.03
TRIALS = 400


@dataclass(frozen=True)
class Multiplet:
    members: tuple[int, ...]
    """Positions in the list of frequencies, in rising frequency."""
    orders: tuple[float, ...]
    """How many splittings each lies above the middle."""
    splitting_uhz: float

    @property
    def name(self) -> str:
        return {2: "doublet", 3: "triplet"}.get(
            len(self.members), "quintuplet" if len(self.members) == 5 else "multiplet"
        )

    @property
    def m(self) -> tuple[int, ...] | None:
        """The azimuthal orders, positive at higher frequency; None where the middle is not known."""
        whole = all(float(order).is_integer() for order in self.orders)
        return tuple(int(order) for order in self.orders) if whole else None


@dataclass(frozen=True)
class Rotation:
    multiplets: tuple[Multiplet, ...]
    splitting_uhz: float
    splitting_error_uhz: float
    fap: float

    def period_d(self, ledoux: float) -> tuple[float, float]:
        """With its error, from splitting = (1 − C) / period (Ledoux 1951, ApJ 114, 373).

        C is 0.5 for dipole g-modes of high order, and about 0 for p-modes.
        """
        period = (1 - ledoux) * 1e6 / self.splitting_uhz / DAY_S
        return period, period * self.splitting_error_uhz / self.splitting_uhz

    def __str__(self) -> str:
        pairs = (self.splitting_uhz, self.splitting_error_uhz), self.period_d(0.5), self.period_d(0)
        splitting, g, p = (quoted(*pair) for pair in pairs)
        count = "1 multiplet" if len(self.multiplets) == 1 else f"{len(self.multiplets)} multiplets"
        return f"{count} split by {splitting} µHz: rotation in {g} d for dipole g-modes, or {p} d for p-modes."


def find_rotation(
    frequency_uhz: Array, error_uhz: Array, resolution_uhz: float, aliases_uhz: Sequence[float] = ()
) -> Rotation | None:
    """The splitting with the most pairs, if it has a symmetric triplet and chance is unlikely to do as well.

    Chance is measured by moving each frequency at random by a third of the way to its nearest neighbour, which keeps
    the crowding. Splittings at `aliases_uhz` are the sampling's, and are not considered.
    """
    order = np.argsort(frequency_uhz)
    frequency, error = frequency_uhz[order], error_uhz[order]
    if len(frequency) < 3:
        return None
    score, splitting = _best_splitting(frequency, error, resolution_uhz, aliases_uhz)
    if not score:
        return None
    rng, gaps = np.random.default_rng(0), np.diff(frequency)
    nearest = np.minimum(np.r_[np.inf, gaps], np.r_[gaps, np.inf])
    as_good = 0
    for _ in range(TRIALS):
        moved = frequency + nearest / 3 * rng.standard_normal(len(frequency))
        again = np.argsort(moved)
        as_good += _best_splitting(moved[again], error[again], resolution_uhz, aliases_uhz)[0] >= score
        if as_good > MAX_SPLITTING_FAP * TRIALS:
            return None

    longest = max((len(members) for members, _ in _chains(frequency, error, splitting)), default=0)
    if longest > 3 and any(len(members) == 3 for members, _ in _chains(frequency, error, splitting / QUADRUPOLE)):
        splitting /= QUADRUPOLE  # the quintuplets have outscored the triplets
    multiplets, errors = [], []
    for members, steps in _chains(frequency, error, splitting):
        own = float(frequency[members[-1]] - frequency[members[0]]) / steps[-1]
        orders = tuple(step - steps[-1] / 2 for step in steps)
        multiplets.append(Multiplet(tuple(int(order[n]) for n in members), orders, own))
        errors.append(float(np.hypot(error[members[0]], error[members[-1]])) / steps[-1])
    values = np.array([multiplet.splitting_uhz for multiplet in multiplets])
    scatter = values.std(ddof=1) if len(values) > 1 else 0.0
    mean_error = max(scatter / np.sqrt(len(values)), float(np.linalg.norm(errors)) / len(values))
    left = np.setdiff1d(
        np.arange(len(order)), np.flatnonzero(np.isin(order, [n for m in multiplets for n in m.members]))
    )
    for members, steps in _chains(frequency[left], error[left], QUADRUPOLE * splitting) if len(left) else ():
        if len(members) > 3:
            own = float(np.ptp(frequency[left[members]])) / steps[-1]
            orders = tuple(step - steps[-1] / 2 for step in steps)
            multiplets.append(Multiplet(tuple(order[left[members]].tolist()), orders, own))
    return Rotation(tuple(multiplets), float(values.mean()), mean_error, (as_good + 1) / (TRIALS + 1))


def _best_splitting(
    frequency: Array, error: Array, resolution_uhz: float, aliases_uhz: Sequence[float]
) -> tuple[float, float]:
    """The score is the log odds against the triplets' symmetry being chance, and a little for each further pair."""
    low, high = np.triu_indices(len(frequency), 1)
    apart = frequency[high] - frequency[low]
    close = (apart > 3 * resolution_uhz) & (apart < 2 * MAX_SPLITTING_UHZ)
    low, high, apart = low[close], high[close], apart[close]
    centre = (frequency[low] + frequency[high]) / 2
    middle = np.searchsorted((frequency[1:] + frequency[:-1]) / 2, centre)
    miss = np.abs(frequency[middle] - centre)
    blur = np.sqrt(error[middle] ** 2 + (error[low] ** 2 + error[high] ** 2) / 4)
    # A triplet stands alone: at most two other modes lie within it.
    triplet = (miss < 3 * blur + ASYMMETRY * apart / 2) & (miss < 0.05 * apart) & (high - low >= 2) & (high - low <= 4)
    for alias in aliases_uhz:
        triplet &= np.abs(apart / 2 - alias) > max(resolution_uhz / 2, 0.01 * alias)
    if not triplet.any():
        return 0.0, 0.0
    splittings = apart[triplet] / 2
    odds = np.log(apart[triplet] / 2 / np.maximum(np.maximum(miss, blur)[triplet], 1e-3 * apart[triplet]))
    scores = (np.abs(splittings[:, None] / splittings - 1) < AGREEMENT) @ odds
    neighbours = np.diff(frequency)
    scores += 0.5 * (np.abs(neighbours / splittings[:, None] - 1) < AGREEMENT).sum(axis=1)
    alike = np.abs(splittings / splittings[np.argmax(scores)] - 1) < AGREEMENT
    return float(scores.max()), float(np.median(splittings[alike]))


def _chains(frequency: Array, error: Array, splitting_uhz: float) -> list[tuple[list[int], list[int]]]:
    """Runs of frequencies one splitting apart, then pairs two apart: the members, and their steps from the first."""
    free, chains = np.ones(len(frequency), bool), []
    for step, shortest in ((1, 3), (1, 2), (2, 2)):
        for first in range(len(frequency)):
            members = [first]
            while free[first] and len(members) < (7 if step == 1 else 2):
                miss = np.abs(frequency - frequency[members[-1]] - step * splitting_uhz)
                reach = step * AGREEMENT * splitting_uhz + np.minimum(2 * error, 0.1 * splitting_uhz)
                if not (fits := free & (miss < reach)).any():
                    break
                members.append(int(np.argmin(np.where(fits, miss, np.inf))))
            # In a crowd, some pair lies one splitting apart by chance.
            around = np.abs(frequency - frequency[members].mean()) < 2.5 * step * splitting_uhz
            if len(members) >= shortest and (len(members) > 2 or around.sum() == 2):
                free[members] = False
                chains.append((members, [step * n for n in range(len(members))]))
    return chains
