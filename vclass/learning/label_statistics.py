"""The numbers that a referee asks for: an error rate with its interval, and agreement between labellers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import betaincinv


@dataclass(frozen=True)
class Audit:
    drawn: int
    checked: int
    errors: int

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % interval of the error rate. Clopper–Pearson's holds its coverage also when errors are few."""
        wrong, right = self.errors, self.checked - self.errors
        return (
            float(betaincinv(wrong, right + 1, 0.025)) if wrong else 0.0,
            float(betaincinv(wrong + 1, right, 0.975)) if right else 1.0,
        )

    def __str__(self) -> str:
        if not self.checked:
            return f"Audit: none of the {self.drawn:,} items drawn has been checked yet."
        low, high = self.interval
        return (
            f"Audit: {self.errors:,} wrong among {self.checked:,} checked (of {self.drawn:,} drawn). "
            f"Error rate {self.errors / self.checked:.1%}, 95 % interval {low:.1%} to {high:.1%}."
        )


def cohens_kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    """None where both always said one and the same class, so that chance explains everything."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    chance = sum(count * second[name] for name, count in first.items())
    observed, total = sum(a == b for a, b in pairs) * len(pairs), len(pairs) ** 2
    return (observed - chance) / (total - chance) if total > chance else None


@dataclass(frozen=True)
class Agreement:
    people: tuple[str, str]
    pairs: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        kappa, same = cohens_kappa(self.pairs), sum(a == b for a, b in self.pairs)
        value = "undefined" if kappa is None else f"{kappa:.3f}"
        return f"{' and '.join(self.people)} agree on {same:,} of {len(self.pairs):,} items; Cohen's κ is {value}."
