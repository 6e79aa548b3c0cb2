"""Running a model over a project. It can be stopped at any point, and goes on from there when run again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np

from vclass.errors import ReadError, UsageError
from vclass.files import StrPath, written_whole
from vclass.items import Array, Data
from vclass.models.card import Card
from vclass.models.encoders import versions_of
from vclass.models.judgement import Judgement, judge
from vclass.models.library import built_in_names, load_model, read_model_file
from vclass.models.model import Model, check_fit
from vclass.models.onnx_model import OnnxModel, WrongShape, with_card
from vclass.progress import SILENT, Progress
from vclass.project.payload import Payload
from vclass.project.store import Store
from vclass.tasks import Task
from vclass.workflows.outputs import check_output
from vclass.workflows.parallel import map_chunks

CHUNK_BYTES = 3_000_000
MOST_CHUNK_ITEMS = 256


@dataclass
class PredictReport:
    model: str
    predicted: int = 0
    failures: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        text = f"Predicted {self.predicted:,} {'item' if self.predicted == 1 else 'items'} with {self.model}"
        if self.failures:
            text += f"; {len(self.failures):,} could not be read or analysed, and will be tried again next time"
        return f"{text}."


def find_model(store: Store, name: StrPath | None = None) -> Model:
    """The rule, a model in the project, a bundled one or a file. With no name, the one in use or the default."""
    stored = store.models.named(str(name)) if name else store.models.active
    if stored and stored.has_file:
        model = OnnxModel(stored.name, store.models.content(stored))
        check_fit(model.name, model.card, store.task)
        return model
    if stored and name not in built_in_names().values():
        name = built_in_names().get(stored.key)  # none for a later release's model: the default takes over
    return load_model(name, store.task)


def payload_chunks(store: Store, rows: Array) -> Iterator[tuple[Array, list[Payload]]]:
    """Chunks of about equal work, judged by the size of the items so far."""
    start, size = 0, 2
    while start < len(rows):
        chunk = rows[start : start + size]
        payloads = store.items.payloads(chunk)
        yield chunk, payloads
        start += len(chunk)
        mean_bytes = fmean(payload.size for payload in payloads[::8])
        size = max(1, min(int(CHUNK_BYTES / mean_bytes), 2 * size, MOST_CHUNK_ITEMS))


def open_payloads(rows: Array, payloads: Sequence[Payload]) -> tuple[dict[int, Data], list[str]]:
    opened, failures = {}, []
    for row, payload in zip(rows.tolist(), payloads, strict=True):
        try:
            opened[row] = payload.open()
        except ReadError as error:
            failures.append(str(error))
        except MemoryError:
            failures.append(f"There is not enough memory to open item number {row}.")
    return opened, failures


def predict(
    store: Store, model: Model, progress: Progress = SILENT, scheduler: str | None = None, activate: bool = True
) -> PredictReport:
    """Run `model` on the items that it has not seen or has failed on, and make it the one in use."""
    stored = store.models.add(model)
    if activate and store.models.active != stored:
        store.models.activate(stored)
    rows = np.union1d(store.models.unpredicted(stored), store.models.failed(stored))
    report, done = PredictReport(stored.name), 0
    progress.update("Predicting", 0, len(rows))
    for judgements, failures in map_chunks(_judge, (model, store.task), payload_chunks(store, rows), scheduler):
        store.models.save(stored, judgements)
        failed = [f"{store.items.id_of(row)}: {entry.failure}" for row, entry in judgements.items() if entry.failure]
        report.predicted += len(judgements) - len(failed)
        report.failures += failures + failed
        progress.update("Predicting", done := done + len(judgements) + len(failures), len(rows))
    return report


def _judge(shared: tuple[Model, Task], chunk: tuple[Array, list[Payload]]) -> tuple[dict[int, Judgement], list[str]]:
    opened, failures = open_payloads(*chunk)
    return dict(zip(opened, judge(*shared, list(opened.values())), strict=True)), failures


def give_card(path: Path, task: Task, encoder: str, classes: Sequence[str]) -> OnnxModel:
    """A model from elsewhere, with a card that says what it takes and the order of its outputs."""
    names = tuple(task.get_class(name).name for name in classes)
    content, files = read_model_file(path)
    refusals = []
    for version in reversed(versions_of(encoder)):  # the shape of the model's input tells them apart
        card = Card(task.name, names, encoder, version.version, description=f"From {path.name}.")
        check_fit(path.stem, card, task)
        try:
            OnnxModel(path.stem, content, card)
            return OnnxModel(path.stem, with_card(content, card), files=files)
        except WrongShape as refusal:
            refusals.append(refusal)
    raise refusals[0]


def check_model_path(path: Path, inputs: Iterable[StrPath] = ()) -> None:
    if path.suffix.lower() != ".onnx":
        raise UsageError("The name of a model's file must end with .onnx.")
    check_output(path, inputs)


def save_model(model: Model, path: Path) -> None:
    check_model_path(path, model.files)
    if model.content is None:
        raise UsageError("The rule is code, not a file.")
    with written_whole(path) as draft:
        draft.write_bytes(model.content)


def model_names(store: Store) -> list[str]:
    """The models at hand that fit the project's task, the newest first."""
    task = store.task
    defaults = [task.default_model, "rule"] if task.default_model else []
    earlier = tuple(f"{name}-v" for name in defaults)
    stored = [
        model for model in reversed(store.models.all()) if model.has_file or model.lookup_name.startswith(earlier)
    ]
    return [*(model.lookup_name for model in stored), *defaults]
