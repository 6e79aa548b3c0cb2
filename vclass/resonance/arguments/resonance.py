"""A mean-motion resonance, whichever of its arguments is meant, and how strong it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import gcd, prod, sqrt

from vclass.resonance.arguments.argument import Argument, mean_motion_argument
from vclass.resonance.arguments.planets import MASSES

MAX_STRONG_COMPLEXITY = 6.5
"""Up to 7:3 and 5J-2S-2. So few resonances are this simple that none matches by chance."""
UNKNOWN_MASS = 3e-3
WIDTH_MARGINS = {1: 1.6, 2: 4.0}
"""By the number of planets. Librations in N-body runs reach about three quarters of the bounds that these give."""


@dataclass(frozen=True)
class Resonance:
    planets: tuple[tuple[str, int], ...]
    """Each with the coefficient of its mean longitude."""
    own: int

    @classmethod
    def of(cls, argument: Argument) -> "Resonance":
        factors = list(argument.mean_motions.values())
        factor = gcd(argument.own, *factors) * (1 if factors[0] > 0 else -1)
        return cls(tuple((name, k // factor) for name, k in argument.mean_motions.items()), argument.own // factor)

    @cached_property
    def main_argument(self) -> Argument:
        return mean_motion_argument(dict(self.planets), self.own)

    @cached_property
    def order(self) -> int:
        return abs(self.own + sum(k for _, k in self.planets))

    @cached_property
    def complexity(self) -> float:
        """Rises as resonances get weaker and more numerous, and a match means less."""
        coefficients = abs(self.own) + sum(abs(k) for _, k in self.planets)
        return self.order + coefficients / 4 + 3 * (len(self.planets) - 1)

    @cached_property
    def is_strong(self) -> bool:
        coefficients = [abs(self.own), *(abs(k) for _, k in self.planets)]
        is_small = coefficients[0] <= 5 if len(self.planets) == 1 else sum(coefficients) <= 9
        return is_small and self.complexity <= MAX_STRONG_COMPLEXITY

    def max_swing_au(self, a_au: float, excitation: float, axes_au: Mapping[str, float]) -> float:
        """A generous bound on its half-width. `excitation` says how far from a flat circle the orbit gets.

        In the pendulum model (Murray & Dermott 1999, ch. 8) it goes as the root of the resonant term. That is
        proportional to the planets' masses and, for order q, to about the qth power of the eccentricity in units of
        the crossing one.
        """
        crossing = min(abs(axes_au[name] / a_au - 1) for name, _ in self.planets)
        mass = prod(MASSES.get(name, UNKNOWN_MASS) for name, _ in self.planets)
        term = mass * min(excitation / max(crossing, 1e-9), 1) ** self.order
        width = WIDTH_MARGINS.get(len(self.planets), 10.0) * sqrt(term)
        if len(self.planets) == 1:
            # Beyond the distance to the next fraction that is as simple, resonances overlap and none holds.
            width = min(width, 1 / abs(self.own * self.planets[0][1]))
        return a_au * width * (2 if self.is_strong else 1)  # at high eccentricity a strong one outgrows the formula
