"""A series of training runs, such as a grid search.

A folder holds the results so far and the best model, so that an interrupted series goes on where it stopped.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

from vclass.core.errors import Cancelled, UsageError, VclassError
from vclass.core.files import StrPath, atomic_write
from vclass.core.progress import SILENT, Progress
from vclass.core.text_tables import record_rows
from vclass.learning.onnx_model import OnnxModel
from vclass.learning.training.job import Job
from vclass.project.store import Store
from vclass.sciences.targets import check_output
from vclass.tables.writers import write_table
from vclass.workflows.models.evaluate import evaluate_project
from vclass.workflows.models.model_files import save_model
from vclass.workflows.training.train import OnEpoch, job_inputs, train

Variants = Mapping[str, Mapping[str, Any]]
STATE, BEST, TABLE, FIGURES = "runs.json", "best.onnx", "results.csv", "results.pdf"
_METRICS = (
    *("val_accepted_one_by_one", "accuracy", "f_beta", "n", "accepted_one_by_one"),
    *("seconds", "peak_memory_mb", "weights", "best_epoch"),
)


def grid_variants(lines: Sequence[str]) -> Variants:
    """Every combination, by name, of lines such as `learning_rate = 0.001, 0.003`."""
    choices = {}
    for line in filter(str.strip, lines):
        key, _, values = line.partition("=")
        choices[key.strip()] = [value.strip() for value in values.split(",") if value.strip()]
    if not choices or not all(choices.values()):
        raise UsageError("A search needs settings with their values, such as learning_rate=0.001,0.003.")
    combinations = [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
    return {" ".join(f"{key}={value}" for key, value in values.items()): values for values in combinations}


@dataclass(frozen=True)
class SeriesResult:
    runs: list[dict[str, Any]]
    folder: Path

    @property
    def best(self) -> dict[str, Any]:
        """By validation, so that its held-out score stays unbiased. With nothing to validate on, by training loss."""

        def rank(run: dict[str, Any]) -> tuple[float, float]:
            if "val_accuracy" in run:
                return run["val_accuracy"], -run["val_loss"]
            return -1.0, -run["history"][run["best_epoch"] - 1]["loss"]

        return max(self.runs, key=rank)

    @property
    def types(self) -> dict[str, type]:
        return {name: type(value) for run in self.runs for name, value in run.items() if name not in ("history", "job")}

    def rows(self) -> list[list[str]]:
        """The table for reading, with a header."""
        rounded = (
            {key: round(cell, 3) if isinstance(cell, float) else cell for key, cell in run.items()} for run in self.runs
        )
        return record_rows(self.types, rounded)


def run_series(
    jobs: Mapping[str, Job],
    folder: Path,
    test: Path | None = None,
    progress: Progress = SILENT,
    on_epoch: OnEpoch = lambda scores: None,
    on_run: Callable[[SeriesResult], None] = lambda result: None,
) -> SeriesResult:
    """With `test`, each model is also scored on that project's labels."""
    fingerprints = {name: _fingerprint(job) for name, job in jobs.items()}
    if folder.is_dir():
        for name in (STATE, BEST, TABLE, FIGURES):
            check_output(folder / name, _inputs(jobs, test))
    result = SeriesResult(_earlier_runs(folder), folder)
    if any(fingerprints.get(run["run"], run["job"]) != run["job"] for run in result.runs):
        raise UsageError(f"{folder} holds runs with other data or settings; choose another folder.")
    for number, (name, job) in enumerate(jobs.items(), 1):
        if any(run["run"] == name for run in result.runs):
            continue

        def report(stage: str, done: int, total: int, title: str = f"{number}/{len(jobs)} {name}") -> None:
            progress.report(f"{title}: {stage}", done, total)

        model = train(job, name, Progress(report, progress.cancel), on_epoch)
        if model.card.metrics["cancelled"]:
            raise Cancelled(f"The series was cancelled. Run it again to go on from run {number}.")
        result.runs.append({"run": name, **_outcome(model, test), "job": fingerprints[name]})
        if result.best["run"] == name:
            save_model(model, folder / BEST)
        with atomic_write(folder / STATE) as draft:
            draft.write_text(json.dumps(result.runs))
        write_table(folder / TABLE, result.types, result.runs)
        on_run(result)
    _draw(result)
    return result


def _inputs(jobs: Mapping[str, Job], test: Path | None) -> Iterator[StrPath]:
    for job in {(job.files, job.projects): job for job in jobs.values()}.values():
        yield from job_inputs(job)
    if test:
        with Store(test) as store:
            yield from store.items.files()


def series_name(jobs: Mapping[str, Job]) -> str:
    """Equal for series with the same data and settings."""
    return hashlib.sha256("".join(map(_fingerprint, jobs.values())).encode()).hexdigest()[:6]


def _earlier_runs(folder: Path) -> list[dict[str, Any]]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return list(json.loads((folder / STATE).read_text())) if (folder / STATE).exists() else []
    except (OSError, ValueError) as error:
        raise VclassError(f"Cannot use the folder {folder}: {error}.") from error


def _fingerprint(job: Job) -> str:
    labels: list[object] = []
    for path in job.projects:
        with Store(path) as store:
            labels.append(store.labels.all())
            if bulk := store.labels.accepted(bulk=True):  # they change the split
                labels.append(sorted(bulk))
    described = repr((asdict(job.settings), [recipe.as_table() for recipe in job.recipes], labels))
    return hashlib.sha256(described.encode() + (job.start or b"")).hexdigest()[:16]


def _outcome(model: OnnxModel, test: Path | None) -> dict[str, Any]:
    card = model.card
    best = card.history[card.metrics["best_epoch"] - 1]
    outcome: dict[str, Any] = {name: best[name] for name in ("val_accuracy", "val_loss") if name in best}
    outcome |= {name: card.metrics[name] for name in _METRICS if name in card.metrics}
    if test:
        with Store(test) as store:
            evaluation = evaluate_project(store, model)
        outcome |= {
            "test_accuracy": evaluation.scores.accuracy,
            "test_f_beta": evaluation.scores.f_beta,
            "test_n": evaluation.scores.n,
            "test_accepted_one_by_one": evaluation.accepted_one_by_one,
        }
    return {**outcome, "history": card.history}


def _draw(result: SeriesResult) -> None:
    from vclass.core.figures.pages import save_pages
    from vclass.workflows.training.run_figures import costs_and_scores, learning_curves

    pages = [
        learning_curves(result.runs, "accuracy"),
        learning_curves(result.runs, "loss"),
        costs_and_scores(result.runs),
    ]
    save_pages(result.folder / FIGURES, pages)
