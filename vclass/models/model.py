"""What every model offers, whether it is a network or the classical rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from vclass.errors import UsageError
from vclass.items import KIND_TITLES, Array, Data
from vclass.models.card import Card
from vclass.models.encoders import get_encoder
from vclass.tasks import TASKS, Task


@dataclass(frozen=True, eq=False)
class Verdict:
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """By class name; empty if the item cannot be judged."""
    obstacle: str = ""
    embedding: Array | None = None

    @property
    def predicted(self) -> str | None:
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)


class Model(Protocol):
    name: str
    key: str
    """Differs between any two models that may answer differently."""
    card: Card
    files: tuple[Path, ...]
    """Those that it was read from."""

    @property
    def content(self) -> bytes | None:
        """The ONNX file, if there is one."""

    def predict(self, items: Sequence[Data]) -> list[Verdict]: ...


def check_fit(name: str, card: Card, task: Task) -> None:
    """Classes are matched by name. A model may lack only the classes that users added."""
    if card.encoder and not set(task.kinds) <= set(kinds := get_encoder(card.encoder).kinds):
        taken = " and ".join(KIND_TITLES[kind] for kind in kinds)
        raise UsageError(f"The model {name} takes {taken}, which the task {task.name} does not have.")
    required = TASKS[task.name].class_names if task.name in TASKS else ()
    if not set(required) <= set(card.classes) <= set(task.class_names):
        raise UsageError(
            f"The model {name} has the classes {', '.join(card.classes)}, "
            f"but the task {task.name} has {', '.join(task.class_names)}."
        )
