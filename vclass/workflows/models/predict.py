"""Running a model over a project. It can be stopped at any point, and goes on from there when run again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.files import StrPath
from vclass.core.items import Array, Data
from vclass.core.parallel import map_chunks
from vclass.core.progress import SILENT, Progress
from vclass.core.tasks import Task
from vclass.learning.assessment import Assessment, assess
from vclass.learning.library import load_model
from vclass.learning.model import Model, check_fit
from vclass.learning.onnx_model import OnnxModel
from vclass.project.model_table import built_in_names
from vclass.project.payload import Payload
from vclass.project.store import Store

CHUNK_BYTES = 3_000_000
MAX_CHUNK_ITEMS = 256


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
        size = max(1, min(int(CHUNK_BYTES / mean_bytes), 2 * size, MAX_CHUNK_ITEMS))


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
    for assessments, failures in map_chunks(_assess, (model, store.task), payload_chunks(store, rows), scheduler):
        store.models.save(stored, assessments)
        failed = [f"{store.items.id_of(row)}: {entry.failure}" for row, entry in assessments.items() if entry.failure]
        report.predicted += len(assessments) - len(failed)
        report.failures += failures + failed
        progress.update("Predicting", done := done + len(assessments) + len(failures), len(rows))
    return report


def _assess(shared: tuple[Model, Task], chunk: tuple[Array, list[Payload]]) -> tuple[dict[int, Assessment], list[str]]:
    opened, failures = open_payloads(*chunk)
    return dict(zip(opened, assess(*shared, list(opened.values())), strict=True)), failures


def model_names(store: Store) -> list[str]:
    """The models at hand that fit the project's task, the newest first."""
    task = store.task
    defaults = [task.default_model, "rule"] if task.default_model else []
    earlier = tuple(f"{name}-v" for name in defaults)
    stored = [
        model for model in reversed(store.models.all()) if model.has_file or model.lookup_name.startswith(earlier)
    ]
    return [*(model.lookup_name for model in stored), *defaults]
