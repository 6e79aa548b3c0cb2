"""Where resonances lie on an axis of semi-major axes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from math import gcd

from vclass.core.items import Cell, Item
from vclass.core.parameters import Range
from vclass.resonance.arguments.argument import Argument
from vclass.resonance.arguments.notation import parse_argument
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.arguments.resonance import Resonance
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.orbit import Orbit

MAX_MARKED_ORDER = 4
MAX_MARKED_COEFFICIENT = 9
NEPTUNES = ((2, 3), (1, 2), (1, 1), (3, 5), (4, 7), (2, 5), (3, 4), (3, 7), (1, 3), (1, 4), (1, 5))
"""The planet's and the body's coefficient of the resonances by which the Kuiper belt is mapped."""
SAMPLED_ITEMS = 2000


def nominal_resonances(axes_au: Mapping[str, float], found: Iterable[str], a_range: Range) -> list[tuple[float, str]]:
    """Neptune's main ones, then those `found` with the commonest first, then the ruling planet's strong ones."""
    counts = Counter(
        Resonance.of(a) for a in map(parse_argument, found) if isinstance(a, Argument) and a.is_mean_motion
    )
    sizes = range(1, MAX_MARKED_COEFFICIENT + 1)
    strong = [
        Resonance(((planet, p),), -q)
        for planet, (p, q) in product(axes_au, product(sizes, sizes))
        if gcd(p, q) == 1 and abs(p - q) <= MAX_MARKED_ORDER and (p == q or max(p, q) <= 5 * abs(p - q))
        if planet == _ruling_planet(axes_au, axes_au[planet] * (q / p) ** (2 / 3))
    ]
    marks = []
    main = [Resonance((("Neptune", p),), -q) for p, q in NEPTUNES]
    for resonance in dict.fromkeys([*main, *dict(counts.most_common()), *sorted(strong, key=lambda r: r.complexity)]):
        a_au = resonance.main_argument.nominal_a_au(axes_au)
        if a_au is not None and a_range[0] <= a_au <= a_range[1]:
            marks.append((a_au, title_of(resonance.main_argument.name)))
    return marks


def _ruling_planet(axes_au: Mapping[str, float], a_au: float) -> str:
    if "Jupiter" in axes_au and 1.8 < a_au < 7:
        return "Jupiter"
    return min(axes_au, key=lambda name: max(axes_au[name] / a_au, a_au / axes_au[name]))


def project_resonances(first: Item, records: Iterable[Mapping[str, Cell]], a_range: Range) -> list[tuple[float, str]]:
    """With the planets of the project's first item if that is an orbit, or else with the Sun's."""
    axes_au = first.data.axes_au if isinstance(first.data, Orbit) else AXES_AU
    found = [str(record["argument"]) for record in records if record["argument"] and record["librating_fraction"]]
    return nominal_resonances(axes_au, found, a_range) if axes_au else []
