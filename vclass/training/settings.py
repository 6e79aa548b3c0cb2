"""The table of networks, and the settings of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vclass.errors import UsageError
from vclass.models.encoders import Encoder, get_encoder
from vclass.parameters import Parameters, parameter
from vclass.tasks import Task


@dataclass(frozen=True)
class Architecture:
    title: str
    encoder: str
    body: str
    """`module.function` under `vclass.training.networks`, which is imported only in the worker."""
    defaults: Mapping[str, Any] = field(default_factory=dict)


_CARRUBA = {"epochs": 20, "batch_size": 32, "learning_rate": 3e-4, "augmentation": "off"}
ARCHITECTURES = {
    "peaks": Architecture("Any light curve", "significance", "spectral.peaks", {"epochs": 15, "learning_rate": 3e-3}),
    "network-a": Architecture("Boudreaux's A", "amplitudes", "boudreaux.network_a", {"epochs": 10, "batch_size": 128}),
    "network-b": Architecture(
        "Boudreaux's B", "sliding-ft", "boudreaux.network_b", {"epochs": 1, "batch_size": 16, "learning_rate": 2e-5}
    ),
    "lstm": Architecture("LSTM over visits", "visit-spectra", "boudreaux.lstm", {"epochs": 4, "learning_rate": 2e-3}),
    "summed": Architecture(
        "Power summed over visits", "summed-power", "spectral.summed", {"epochs": 3, "learning_rate": 1e-2}
    ),
    "compact": Architecture(
        "Periodic in angle", "angle-image", "periodic.compact", {"epochs": 12, "learning_rate": 4e-3}
    ),
    "ann": Architecture("Carruba's dense network", "angle-image", "carruba.ann", _CARRUBA),
    "vgg": Architecture("Carruba's VGG", "angle-image", "carruba.vgg", _CARRUBA),
    "inception": Architecture("Carruba's Inception", "angle-image", "carruba.inception", _CARRUBA),
    "resnet": Architecture("Carruba's ResNet", "angle-image", "carruba.resnet", _CARRUBA),
}


@dataclass(frozen=True)
class TrainSettings(Parameters):
    arch: str = parameter("peaks", "Network", choices=tuple(ARCHITECTURES))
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

    def conflicts(self) -> dict[str, str]:
        return {} if self.image_size in (50, 100) else {"image_size": "must be 100 or 50"}

    @property
    def encoder(self) -> Encoder:
        name = ARCHITECTURES[self.arch].encoder
        return get_encoder(f"{name}-50" if name == "angle-image" and self.image_size == 50 else name)


IMAGE_SETTINGS = ("augmentation", "dropout", "batch_norm", "image_size")
SHAPE_SETTINGS = ("arch", "dropout", "batch_norm", "image_size")
"""Those that a run continuing from a model takes over from it."""


def architectures_for(task: Task) -> list[str]:
    """The default comes first."""
    return [name for name, entry in ARCHITECTURES.items() if get_encoder(entry.encoder).kinds == task.kinds]


def settings_for(task: Task, values: Mapping[str, Any]) -> TrainSettings:
    """The network's own defaults, changed by `values`."""
    suitable = architectures_for(task)
    arch = values.get("arch") or suitable[0]
    if arch not in suitable:
        raise UsageError(f"The task {task.name} has no network '{arch}'; choose from {', '.join(suitable)}.")
    return TrainSettings().changed({**ARCHITECTURES[arch].defaults, **values, "arch": arch})
