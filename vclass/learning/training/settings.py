"""The settings of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from vclass.core.errors import UsageError
from vclass.core.parameters import Parameters, Spec, parameter
from vclass.core.tasks import Task
from vclass.sciences.model_parts import Encoder, Network
from vclass.sciences.table import all_networks, get_encoder


@dataclass(frozen=True)
class TrainSettings(Parameters):
    arch: str = parameter("", "Network")
    epochs: int = parameter(10, "Epochs", 1, 10_000)
    batch_size: int = parameter(64, "Batch size", 1, 8192)
    learning_rate: float = parameter(1e-3, "Learning rate", 1e-8, 1, help="Adam's, at the start; it falls to zero")
    class_weights: str = parameter(
        "equal", "Class weights", choices=("equal", "balanced"), help="Balanced favours rare classes"
    )
    patience: int = parameter(
        0, "Early stopping", 0, 1000, help="Stop after this many epochs without gain; 0 never stops"
    )
    held_out: float = parameter(0.2, "Held-out share", 0, 0.9, help="Objects kept for the final score")
    seed: int = parameter(0, "Seed", 0, 2**31 - 1)
    augmentation: str = parameter(
        "safe", "Augmentation (DA)", choices=("off", "safe", "paper"), help="Safe keeps the class true; for images"
    )
    dropout: bool = parameter(False, "Dropout (DO)", help="For ann, vgg, inception and resnet")
    batch_norm: bool = parameter(False, "Batch normalisation (BN)", help="For ann, vgg, inception and resnet")
    image_size: int = parameter(100, "Image size", 50, 100, help="100 or 50 pixels")

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        specs = super().specs()
        return specs | {"arch": replace(specs["arch"], choices=("", *all_networks()))}

    def conflicts(self) -> dict[str, str]:
        return {} if self.image_size in (50, 100) else {"image_size": "must be 100 or 50"}

    @property
    def network(self) -> Network:
        return all_networks()[self.arch]

    @property
    def encoder(self) -> Encoder:
        small = self.network.small_encoder if self.image_size == 50 else ""
        return get_encoder(small or self.network.encoder)


IMAGE_SETTINGS = ("augmentation", "dropout", "batch_norm", "image_size")
SHAPE_SETTINGS = ("arch", "dropout", "batch_norm", "image_size")
"""Those that a run continuing from a model takes over from it."""


def architectures_for(task: Task) -> list[str]:
    """The default comes first."""
    return [name for name, entry in all_networks().items() if set(task.kinds) <= set(get_encoder(entry.encoder).kinds)]


def settings_for(task: Task, values: Mapping[str, Any]) -> TrainSettings:
    """The network's own defaults, changed by `values`."""
    suitable = architectures_for(task)
    if not suitable:
        raise UsageError(f"There is no network for the task {task.name}.")
    arch = values.get("arch") or suitable[0]
    if arch not in suitable:
        raise UsageError(f"The task {task.name} has no network '{arch}'; choose from {', '.join(suitable)}.")
    return TrainSettings().changed({**all_networks()[arch].defaults, **values, "arch": arch})
