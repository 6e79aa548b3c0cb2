"""Following bodies from one snapshot to the next, while others come and go and their indices shift.

A body is known by its name, a planet also by its mass, and any other by its orbit, which changes about as much from
one snapshot to the next as it did before. Where others come or go, the interval is also integrated again, if that is
quick. A body that is still in doubt ends there, and what follows is another body.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching

from vclass.core.items import Array
from vclass.resonance.readers.kepler import elements_from_state
from vclass.resonance.readers.snapshots import Run, Snapshot

NEW = -1
PLANET_MASS = 1e-7
"""The least mass, in units of the star's, by which a body is known."""
UNUSUAL, ALLOWANCE = 1.5, 5
"""A change of the first multiple of a body's largest recent one is looked into. One of the second needs a cause."""
MEMORY = 0.97
"""The weight of a change, relative to that of the next."""
LEAST_CHANGE = 1e-5
FIRST_STEPS, FIRST_CHANGES = 5, np.array([0.01, 0.02, 0.02, 0.4, 0.4, np.pi])
"""For so many steps a body has too little past, and is granted these `_changes`."""
SURPRISE = 3
"""A change is out of the ordinary if it is this many times the typical one."""
MARGIN = 10
"""An orbit that was integrated again must be this many times nearer to its match than to any other."""

Replay = Callable[[Snapshot, Array, float], Array | None]
"""Integrates a snapshot's massive particles and those of these indices to a time. Gives the states of all its
particles, NaN for the others; or None if that would take too long."""


@dataclass
class Track:
    """One body."""

    snapshots: list[Snapshot]
    indices: list[int]
    """Its index in each of those snapshots."""
    by_orbit: bool = False
    """Whether it was known only by its orbit where others came or went."""
    in_doubt: bool = False
    """Whether it begins or ends beside a body that may be the same."""


@dataclass(frozen=True)
class _Bodies:
    """What is known of the particles of a snapshot; each array has a row for each."""

    snapshot: Snapshot
    orbits: Array
    tracks: Array
    steps: Array
    """The number of earlier snapshots that it is in."""
    recent: Array
    """Its largest recent `_changes`."""
    typical: Array
    """The running geometric mean of the `_distance` that it moves."""
    interval: float
    """The longest recent time between snapshots."""


def follow_bodies(run: Run, make_replay: Callable[[], Replay]) -> list[Track]:
    """In order of appearance, so the star is first. Each replay may refuse once it has worked for long."""
    replay, check = make_replay(), make_replay()  # each has its own budget of time
    tracks: list[Track] = []
    known: dict[Snapshot, _Bodies] = {}
    for snapshot, earlier in run.items():
        orbits, count = _orbits(snapshot, snapshot.states), len(snapshot.states)
        numbers, steps, recent, interval = (
            np.full(count, NEW),
            np.zeros(count, int),
            np.zeros((count, len(FIRST_CHANGES))),
            0.0,
        )
        doubted, typical = np.zeros(count, bool), np.zeros(count)
        if earlier:
            before = known[earlier]
            sources, by_orbit = _Step(before, snapshot, orbits).sources(replay, check)
            kept, old = sources != NEW, sources[sources != NEW]
            numbers[kept], steps[kept] = before.tracks[old], before.steps[old] + 1
            changes = _changes(before.orbits[old], orbits[kept], snapshot.time - earlier.time)
            recent[kept] = np.fmax(MEMORY * before.recent[old], changes)
            moved = np.fmax(_distance(before.orbits[old], orbits[kept]), LEAST_CHANGE)
            weight = np.maximum(1 / steps[kept], 0.2)
            typical[kept] = before.typical[old] ** (1 - weight) * moved**weight
            interval = max(MEMORY * before.interval, abs(snapshot.time - earlier.time))
            for number in numbers[by_orbit & kept]:
                tracks[number].by_orbit = True
            if (by_orbit & ~kept).any():
                ended = [n for n in np.setdiff1d(np.arange(len(before.tracks)), old) if not _is_named(earlier, n)]
                doubted = by_orbit & ~kept & bool(ended)
                for number in before.tracks[ended]:
                    tracks[number].in_doubt = True
        for index in np.flatnonzero(numbers == NEW).tolist():
            numbers[index] = len(tracks)
            tracks.append(Track([], [], in_doubt=bool(doubted[index])))
        for index, number in enumerate(numbers.tolist()):
            tracks[number].snapshots.append(snapshot)
            tracks[number].indices.append(index)
        known[snapshot] = _Bodies(snapshot, orbits, numbers, steps, recent.astype(np.float32), typical, interval)
    return tracks


def _is_named(snapshot: Snapshot, index: int) -> bool:
    identity = snapshot.identities[index]
    return identity is not None and snapshot.identities.count(identity) == 1


def _orbits(snapshot: Snapshot, states: Array) -> Array:
    """A row of 1/a, the eccentricity vector, the pole, λ and the mean motion for each particle, about the star."""
    position, velocity = np.hsplit(states - states[0], 2)
    with np.errstate(all="ignore"):
        gm = snapshot.g * (snapshot.masses[0] + snapshot.masses[:, None])
        distance = np.linalg.norm(position, axis=1, keepdims=True)
        momentum = np.cross(position, velocity)
        inverse_a = 2 / distance - np.sum(velocity**2, axis=1, keepdims=True) / gm
        pole = momentum / np.linalg.norm(momentum, axis=1, keepdims=True)
        angles = elements_from_state(np.hstack([position, velocity / np.sqrt(gm)]), 1.0)
        longitude = np.radians(angles["Omega"] + angles["omega"] + angles["M"])
        to_perihelion = np.cross(velocity, momentum) / gm - position / distance
        return np.c_[inverse_a, to_perihelion, pole, longitude, np.sqrt(gm * inverse_a**3)]


def _changes(old: Array, new: Array, interval: float) -> Array:
    """Of a (relative), e, cos i, the eccentricity vector, the pole, and λ less its Keplerian advance."""
    with np.errstate(all="ignore"):
        step = new - old
        advance = step[..., 7] - interval * (old[..., 8] + new[..., 8]) / 2
        changes = (
            step[..., 0] / np.maximum(np.abs(old[..., 0]), np.abs(new[..., 0])),
            np.linalg.norm(new[..., 1:4], axis=-1) - np.linalg.norm(old[..., 1:4], axis=-1),
            step[..., 6],
            np.linalg.norm(step[..., 1:4], axis=-1),
            np.linalg.norm(step[..., 4:7], axis=-1),
            np.nan_to_num((advance + np.pi) % (2 * np.pi) - np.pi),
        )
    return np.abs(np.stack(changes, axis=-1))


def _distance(old: Array, new: Array) -> Array:
    """Between orbits, wherever on them the bodies are."""
    distance: Array = np.nan_to_num(_changes(old, new, 0)[..., :-1].sum(axis=-1), nan=1e9)
    return distance


def _marks(snapshot: Snapshot) -> list[Hashable]:
    """What each particle is known by for certain, or None."""
    masses = snapshot.masses.tolist()
    marks = [
        identity or (("mass", mass) if mass > PLANET_MASS * masses[0] else None)
        for identity, mass in zip(snapshot.identities, masses, strict=True)
    ]
    counts = Counter(marks)
    return [("star",), *(mark if counts[mark] == 1 else None for mark in marks[1:])]


@dataclass(frozen=True)
class _Step:
    """From the bodies of one snapshot (old) to the particles of the next (new)."""

    before: _Bodies
    snapshot: Snapshot
    orbits: Array

    @property
    def interval(self) -> float:
        return self.snapshot.time - self.before.snapshot.time

    @cached_property
    def usual(self) -> Array:
        """Each old body's largest recent changes, for an interval of this length."""
        before, interval = self.before, abs(self.interval)
        usual = np.where(before.steps[:, None] < FIRST_STEPS, np.fmax(before.recent, FIRST_CHANGES), before.recent)
        longer = max(interval / before.interval, 1) if before.interval else 1
        scaled: Array = longer * np.fmax(usual, LEAST_CHANGE)
        return scaled

    def sources(self, replay: Replay, check: Replay) -> tuple[Array, Array]:
        """Each particle's old index, or NEW; and a mask of those known only by their orbits."""
        earlier, stays = self.before.snapshot, np.arange(len(self.orbits))
        old_marks, marks = _marks(earlier), _marks(self.snapshot)
        places = {mark: n for n, mark in enumerate(old_marks) if mark}
        sources = np.array([places.get(mark, NEW) for mark in marks])
        # A particle is always added at the end. So if the last one is the same and has its index, none came or went.
        in_place = earlier.identities == self.snapshot.identities and ((sources == NEW) | (sources == stays)).all()
        if in_place and (sources[-1] != NEW or (not self._is_shifted() and self._last_stays(replay, check))):
            return stays, np.zeros(len(stays), bool)

        # A planet that has swallowed a body has another mass, and is then known by its orbit.
        by_orbit = (sources == NEW) & [not mark or isinstance(mark, tuple) for mark in marks]
        unnamed = [n for n, mark in enumerate(old_marks) if not mark or isinstance(mark, tuple)]
        old, new = np.setdiff1d(unnamed, sources), np.flatnonzero(by_orbit)
        if len(old) and len(new):
            expected = self._expected(replay, old)
            fits = self._fits(old, new, expected)
            for row, column in self._foreseen(old, new, expected):
                fits[row], fits[:, column], fits[row, column] = False, False, True
            for row, column in _certain_pairs(_in_order(fits, old, new, len(old_marks), np.sum(sources != NEW))):
                sources[new[column]] = old[row]
        return sources, by_orbit

    def _excess(self, old: Array | int, new: Array) -> Array:
        """The largest of the changes, in units of the usual one."""
        excess: Array = (_changes(self.before.orbits[old], self.orbits[new], self.interval) / self.usual[old]).max(-1)
        return excess

    def _is_shifted(self) -> bool:
        """Whether a particle has left its own orbit for that of the next one, or of the last."""
        places, last = np.arange(1, len(self.orbits) - 1), len(self.orbits) - 1
        own = self._excess(places, places)
        places, own = places[own > UNUSUAL], own[own > UNUSUAL]
        if not len(places):
            return False
        distance = _distance(self.before.orbits[places], self.orbits[places])
        for other in (places + 1, last):
            is_nearer = MARGIN * _distance(self.before.orbits[other], self.orbits[places]) < distance
            if (is_nearer & (self._excess(other, places) < UNUSUAL)).any():
                return True
        return False

    def _last_stays(self, replay: Replay, check: Replay) -> bool:
        every = np.arange(len(self.orbits))
        last, moved = every[-1:], _distance(self.before.orbits[-1], self.orbits)
        excess = self._excess(last, last)[0]
        is_large = excess > UNUSUAL or moved[-1] > SURPRISE * self.before.typical[-1] + 0.1
        if np.isnan(excess) or not (is_large or moved.min() < moved[-1] / 2):
            return True
        expected = self._expected(check if excess <= ALLOWANCE else replay, last)
        if pairs := self._foreseen(last, every, expected):
            return bool(pairs[0][1] == last[0])
        return bool(self._foreseen(last, last, expected) or self._fits(last, last, expected).all())

    def _expected(self, replay: Replay, old: Array) -> Array | None:
        """The orbits that integrating again gives these bodies."""
        states = replay(self.before.snapshot, old, self.snapshot.time)
        return None if states is None else _orbits(self.before.snapshot, states)[old]

    def _misses(self, expected: Array, new: Array) -> Array:
        return np.array([_distance(orbit, self.orbits[new]) for orbit in expected])

    def _fits(self, old: Array, new: Array, expected: Array | None) -> Array:
        """Whether each old body (rows) may be each new particle (columns)."""
        before = self.before
        fits: Array = np.array([self._excess(n, new) <= ALLOWANCE for n in old])
        fits &= (before.snapshot.masses[old, None] > 0) == (self.snapshot.masses[new] > 0)
        if expected is not None:
            # Integrators disagree after a close encounter, and vclass knows no forces but gravity. Both allow a miss.
            room = np.fmax(_distance(before.orbits[old], expected), before.typical[old])
            room = np.where(before.steps[old] < FIRST_STEPS, np.inf, np.fmax(room, LEAST_CHANGE))
            fits &= self._misses(expected, new) <= SURPRISE * room[:, None]
        return fits

    def _foreseen(self, old: Array, new: Array, expected: Array | None) -> list[tuple[int, int]]:
        """The rows and columns for which integrating again explains most of the change, and fits no other particle."""
        if expected is None:
            return []
        misses, pairs = self._misses(expected, new), []
        for row, column in enumerate(misses.argmin(axis=1)):
            rivals = np.r_[np.delete(misses[row], column), np.delete(misses[:, column], row), np.inf]
            change = _distance(self.before.orbits[old[row]], self.orbits[new[column]])
            if misses[row, column] <= change / 2 + 1e-12 and MARGIN * misses[row, column] < rivals.min():
                pairs.append((row, column))
        return pairs


def _in_order(fits: Array, old: Array, new: Array, old_count: int, marked: int) -> Array:
    """The pairs that removals can bring about: each moves the later particles down by one, or the last into the gap."""
    drop = old[:, None] - new
    fits = fits & (drop >= 0)
    removed = old_count - marked - np.sum(maximum_bipartite_matching(csr_array(fits)) >= 0)
    possible: Array = fits & ((drop <= removed) | (old[:, None] >= old_count - removed))
    return possible


def _certain_pairs(fits: Array) -> Sequence[tuple[int, int]]:
    """The (row, column) pairs that belong to every maximum matching.

    Those are the pairs of one maximum matching that lie on no alternating cycle, and on no alternating path from an
    unmatched row or column (Berge's lemma). Two further nodes close such paths to cycles.
    """
    partners = maximum_bipartite_matching(csr_array(fits), perm_type="column")
    rows = np.flatnonzero(partners >= 0)
    matched = np.zeros_like(fits)
    matched[rows, partners[rows]] = True
    has_column, has_row = matched.any(axis=1, keepdims=True), matched.any(axis=0, keepdims=True)
    blocks = (
        (None, fits & ~matched, has_column, None),
        (matched.T, None, None, ~has_row.T),
        (~has_column.T, None, None, None),
        (None, has_row, None, None),
    )
    graph = block_array([[None if block is None else csr_array(block) for block in line] for line in blocks])
    cycles = connected_components(graph, connection="strong")[1]
    return [(row, partners[row]) for row in rows.tolist() if cycles[row] != cycles[len(fits) + partners[row]]]
