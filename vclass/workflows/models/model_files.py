"""Models as files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from vclass.core.errors import UsageError
from vclass.core.files import StrPath, atomic_write
from vclass.core.tasks import Task
from vclass.learning.card import Card
from vclass.learning.library import read_model_file
from vclass.learning.model import Model, check_fit
from vclass.learning.onnx_model import OnnxModel, with_card
from vclass.sciences.table import get_encoder
from vclass.sciences.targets import check_output


def give_card(path: Path, task: Task, encoder: str, classes: Sequence[str]) -> OnnxModel:
    """A model from elsewhere, with a card that says what it takes and the order of its outputs."""
    names = tuple(task.get_class(name).name for name in classes)
    content, files = read_model_file(path)
    card = Card(task.name, names, encoder, get_encoder(encoder).version, description=f"From {path.name}.")
    check_fit(path.stem, card, task)
    OnnxModel(path.stem, content, card)  # refuses what is no model, before the card is written into it
    return OnnxModel(path.stem, with_card(content, card), files=files)


def check_model_path(path: Path, inputs: Iterable[StrPath] = ()) -> None:
    if path.suffix.lower() != ".onnx":
        raise UsageError("The name of a model's file must end with .onnx.")
    check_output(path, inputs)


def save_model(model: Model, path: Path) -> None:
    check_model_path(path, model.files)
    if model.content is None:
        raise UsageError("The rule is code, not a file.")
    with atomic_write(path) as draft:
        draft.write_bytes(model.content)
