"""What every model offers, whether it is a network or the classical rule."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from vclass.core.errors import UsageError
from vclass.core.items import Data
from vclass.core.prediction import Prediction
from vclass.core.tasks import Task
from vclass.learning.card import Card
from vclass.sciences.table import all_tasks, get_encoder, get_task, kinds_in_words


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

    def predict(self, items: Sequence[Data]) -> list[Prediction]: ...


def check_fit(name: str, card: Card, task: Task) -> None:
    """Classes are matched by name. A model may lack only the classes that users added."""
    if card.encoder and not set(task.kinds) <= set(kinds := get_encoder(card.encoder).kinds):
        raise UsageError(f"The model {name} takes {kinds_in_words(kinds)}, which the task {task.name} does not have.")
    required = get_task(task.name).class_names if task.name in all_tasks() else ()
    if not set(required) <= set(card.classes) <= set(task.class_names):
        raise UsageError(
            f"The model {name} has the classes {', '.join(card.classes)}, "
            f"but the task {task.name} has {', '.join(task.class_names)}."
        )
