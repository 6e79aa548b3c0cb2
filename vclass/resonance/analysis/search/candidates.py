"""The mean-motion resonances that lie near an orbit, and the arguments of each."""

from functools import lru_cache
from itertools import combinations, product
from math import gcd, log

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.sampling import observed_time
from vclass.resonance.arguments.argument import Argument, mean_motion_argument
from vclass.resonance.arguments.notation import retrograde_argument
from vclass.resonance.arguments.resonance import Resonance
from vclass.resonance.orbit import Orbit

MAX_ORDER = 20
MAX_COEFFICIENT = 30
MAX_THREE_BODY_ORDER = 6
MAX_THREE_BODY_COEFFICIENT = 8
MAX_APPROACHING = (9, 300)
"""The smaller and the larger coefficient, for a planet whose orbit the body comes near. Order then hardly weakens a
resonance."""
MIN_APPROACH = 0.6
"""The body's eccentricity, as a share of that at which it would cross the planet's orbit."""
MAX_SISTERS = 4
"""Beyond `MAX_ORDER`, the most that the planet's perihelion or the body's node is given of an argument."""
BLOCKS = 36
"""The span is cut into this many parts, so that all but the shortest stretches hold one of them whole."""
TOLERANCE = 0.002
"""How far, as a share of a, mean osculating axes can be from those that give the mean motions."""
WIDE_TOLERANCES = {0: 0.01, 1: 0.03, 2: 0.006}
"""By order. At low eccentricity the perihelion turns fast, and a strong resonance lies well off its nominal place."""


def nearest_simple_resonance(orbit: Orbit) -> Resonance:
    """Something to show for a body that is near none."""
    a_au = orbit.median_a_au
    choices = [
        (abs(log(axis_au * (q / p) ** (2 / 3) / a_au)), name, p, q)
        for name, axis_au in orbit.axes_au.items()
        for p, q in product(range(1, 8), repeat=2)
        if gcd(p, q) == 1 and "lambda" in orbit.planets[name]
    ]
    _, name, p, q = min(choices)
    return Resonance(((name, p),), -q)


def nearby_resonances(orbit: Orbit) -> list[Resonance]:
    """Those that the smoothed a(t) comes near, the simplest first."""
    names = [name for name in orbit.axes_au if "lambda" in orbit.planets[name]]
    starts = np.unique(np.searchsorted(observed_time(orbit.time_yr), np.arange(BLOCKS) / BLOCKS))
    counts = np.diff(starts, append=len(orbit.time_yr))

    def motion(a_au: Array) -> Array:
        means: Array = (np.add.reduceat(a_au.astype(float), starts) / counts) ** -1.5
        return means

    own = motion(orbit.elements["a"])
    motions = {name: motion(orbit.planets[name]["a"]) for name in names}
    found = []
    for group in [*((name,) for name in names), *_pairs(own, motions)]:
        table, tolerance = _coefficients(len(group), len(group) == 1 and _approaches(orbit, group[0]))
        of_planets = np.array([motions[name] for name in group])
        # Most resonances lie far away, as the first block shows.
        reach = 1.5 * tolerance + 1.5 * (np.ptp(own) / own.min() + 8 * np.max(np.ptp(of_planets, axis=1)) / own.min())
        within = np.abs(table[:, :-1] @ of_planets[:, 0] / -table[:, -1] / own[0] - 1) < 4 * reach
        table, tolerance = table[within], tolerance[within]
        nominal = table[:, :-1] @ of_planets / -table[:, -1:]
        offsets = (nominal / own - 1) / 1.5
        near = np.abs(offsets).min(axis=1) < tolerance
        # A slow libration takes a(t) to both sides. An orbit that is scattered crosses many resonances, and is in none.
        crosses = (offsets[:, 1:] * offsets[:, :-1] < 0) & (np.abs(np.diff(offsets, axis=1)) < 0.02)
        for *factors, own_factor in table[near | (crosses.sum(axis=1) > 1)].tolist():
            found.append(Resonance(tuple(zip(group, factors, strict=True)), own_factor))
    return sorted(found, key=lambda resonance: rank(orbit, resonance))


def rank(orbit: Orbit, resonance: Resonance) -> float:
    """Its complexity, raised for each planet in between. In a chain, distant pairs librate because neighbours do."""
    return resonance.complexity + 3 * planets_between(orbit, resonance)


def planets_between(orbit: Orbit, resonance: Resonance) -> int:
    axes_au = [orbit.axes_au[name] for name, _ in resonance.planets] + [orbit.median_a_au]
    low, high, own = min(axes_au), max(axes_au), dict(resonance.planets)
    return sum(low < axis < high for name, axis in orbit.axes_au.items() if name not in own)


def _approaches(orbit: Orbit, planet: str) -> bool:
    crossing = abs(orbit.axes_au[planet] / orbit.median_a_au - 1)
    # A distant body comes about as near to all the giants, but the outermost perturbs it most.
    is_next = not planets_between(orbit, Resonance(((planet, 1),), -1))
    return is_next and "e" in orbit.elements and orbit.elements["e"].max() > MIN_APPROACH * crossing


def _pairs(own: Array, motions: dict[str, Array]) -> list[tuple[str, ...]]:
    """The planets of three-body resonances, the inner first: the two nearest, or the giants that rule their region."""
    inner_first = sorted(motions, key=lambda name: -motions[name].mean())
    nearest = sorted(motions, key=lambda name: abs(log(motions[name].mean() / own.mean())))
    if {"Jupiter", "Saturn"} <= motions.keys() and own.mean() > motions["Saturn"].mean():
        return [("Jupiter", "Saturn")]
    neighbours = nearest[:2] if "Neptune" in motions else nearest[:3]
    return list(combinations([name for name in inner_first if name in neighbours], 2))


@lru_cache
def _coefficients(planets: int, approaching: bool) -> tuple[Array, Array]:
    """Rows of the planets' and the body's coefficients, coprime and with the first positive; and tolerances."""
    if planets == 1:
        sizes = range(1, MAX_COEFFICIENT + 1)
        rows: list[tuple[int, ...]] = [(p, -q) for p, q in product(sizes, sizes) if abs(p - q) <= MAX_ORDER]
        if approaching:
            pairs = product(*(range(1, most + 1) for most in MAX_APPROACHING))
            rows = sorted({*rows, *(row for p, q in pairs for row in ((p, -q), (q, -p)))})
    else:
        factors = [k for k in range(-MAX_THREE_BODY_COEFFICIENT, MAX_THREE_BODY_COEFFICIENT + 1) if k]
        rows = [row for row in product(factors, repeat=3) if row[0] > 0 and abs(sum(row)) <= MAX_THREE_BODY_ORDER]
    rows = [row for row in rows if gcd(*row) == 1]
    strong = [planets == 1 and row[0] <= 9 for row in rows]
    tolerances = [
        WIDE_TOLERANCES.get(abs(sum(row)), TOLERANCE) if wide else TOLERANCE
        for row, wide in zip(rows, strong, strict=True)
    ]
    return np.array(rows), np.array(tolerances)


@lru_cache(maxsize=4096)
def arguments_of(resonance: Resonance, retrograde: bool) -> tuple[Argument, ...]:
    """The main argument, which has only the body's perihelion, and then the sub-arguments."""
    planets, own = dict(resonance.planets), resonance.own
    rest = -own - sum(planets.values())
    sign, order = (1 if rest > 0 else -1), abs(rest)
    arguments = [mean_motion_argument(planets, own)]
    if len(planets) == 2:
        if order:
            arguments += [mean_motion_argument(planets, own, (*k, rest - sign)) for k in ((sign, 0), (0, sign))]
        return tuple(arguments)
    ((name, p),) = resonance.planets
    most = order if order <= MAX_ORDER else MAX_SISTERS
    for k in range(1, most + 1):
        arguments.append(mean_motion_argument(planets, own, (sign * k, rest - sign * k)))
    for k in range(2, most + 1, 2):
        arguments.append(mean_motion_argument(planets, own, (0, rest - sign * k), (0, sign * k)))
    if order == 2:
        arguments += [mean_motion_argument(planets, own, (0, 0), nodes) for nodes in ((sign, sign), (rest, 0))]
    if order == 1:
        # The inclination resonances of a first-order commensurability have twice its coefficients.
        arguments.append(mean_motion_argument({name: 2 * p}, 2 * own, (0, 0), (0, 2 * rest)))
    if retrograde:
        arguments.insert(0, retrograde_argument(name, p, -own))
    return tuple(arguments)
