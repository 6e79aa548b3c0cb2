"""What is said about an item: by a model, and by the analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vclass.core.items import Array, Cell

RULE_DIFFERS = "rule_differs"


@dataclass(frozen=True, eq=False)
class Prediction:
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """By class name; empty if the item cannot be classified. They add up to 1, so none includes those under it."""
    skip_reason: str = ""
    """The flag that says why it cannot."""
    embedding: Array | None = None
    refused: Array | None = None
    """The model's probabilities, where the task has refused its class."""
    top_class: str = ""
    """Given by a model that has classes under others."""
    flags: tuple[str, ...] = ()

    @property
    def predicted(self) -> str | None:
        """The likeliest of the classes that stand under no other."""
        return self.top_class or max(self.probabilities, key=self.probabilities.__getitem__, default=None)


@dataclass(frozen=True)
class Measurements:
    """The numbers and flags shown beside every prediction, whichever model gave it."""

    values: Mapping[str, Cell] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    answer: str | None = None
    """The class that they were made for, where they depend on it."""
    flags_of_answer: tuple[str, ...] = ()
    """All the flags that depend on that class, whether or not they are raised."""
    unasked: Mapping[str, Cell] = field(default_factory=dict)
    """The values that are others when no question is asked. The learner takes those, which no label has shaped."""


def certain(name: str, classes: Sequence[str]) -> Prediction:
    """For a rule that gives a class and no odds."""
    return Prediction({other: float(other == name) for other in classes})
