"""The recipe and the settings that the user has chosen for training, and the runs made with them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from vclass.core.errors import UsageError
from vclass.core.progress import Progress
from vclass.learning.learner_fit import MIN_LABELS
from vclass.learning.library import open_model
from vclass.learning.model import Model
from vclass.learning.recipes import Recipe, likely_preset, load_recipe, presets_for
from vclass.learning.training.job import Job as TrainingJob
from vclass.learning.training.settings import TrainSettings, architectures_for, settings_for
from vclass.workflows.models.baselines import Baselines, compare_with_baselines
from vclass.workflows.models.comparison import Comparison, compare_with_model_in_use
from vclass.workflows.models.predict import find_model
from vclass.workflows.session.jobs import Job
from vclass.workflows.session.signals import Signal
from vclass.workflows.session.state import SessionState
from vclass.workflows.training import search
from vclass.workflows.training.train import (
    continued_settings,
    default_start,
    describe_result,
    plan_training,
    settings_for_labels,
    train,
)

Scores = Mapping[str, float]


class Training:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._store = state.store
        self._jobs = state.jobs

        self.recipe_changed: Signal[[]] = Signal()
        self.settings_replaced: Signal[[]] = Signal()
        """A recipe, network or model has brought its own settings."""
        self.settings_failed: Signal[[Exception]] = Signal()
        self.runs_changed: Signal[[]] = Signal()
        """`runs`, `history`, `status` or `newest_model` has changed."""
        self.series_changed: Signal[[]] = Signal()

        self.presets = presets_for(state.task)
        first = state.columns.rows()[:1].tolist()
        self.likely_preset = likely_preset(state.task, state.store.items.payloads(first)[0].kind if first else "")
        self.networks = architectures_for(state.task)
        self.recipe: Recipe | None = None
        """None if the task has no generator, or while the user's recipe is invalid."""
        self.settings: TrainSettings | None = settings_for(state.task, {}) if self.networks else None
        """None if the task has no network, or while the user's settings are invalid."""
        self.use_recipe = bool(self.presets)
        self.use_labels = not self.use_recipe
        self.has_own_choices = False
        """Until the user changes something, the choices follow the project."""
        self.start_model: Model | None = None
        self._default_start: tuple[object, Model | None] | None = None
        self._recipe_name = ""

        self.runs: list[Job] = []
        """The run in progress, then those that wait."""
        self.history: list[Scores] = []
        self.epochs = 0
        """The length of the latest run; 0 before the first."""
        self.newest_model = ""
        self.baselines: Baselines | None = None
        self.comparison: Comparison | None = None
        """How the newest model compares with the baselines and with the model in use, once that is known."""
        self._outcome = ""
        self.series_folder: Path | None = None
        self.series_table: list[list[str]] = []

        if self.presets:
            self.set_recipe(load_recipe(self.likely_preset))
        self.follow_project()

    # What to train

    def follow_project(self) -> None:
        """Once there are a few labels, train on them, and go on from the model in use."""
        if not self.has_own_choices and self.networks and self._store.labels.count(with_bulk=False) >= MIN_LABELS:
            self._use(recipe=False, labels=True)

    def choose_data(self, recipe: bool, labels: bool) -> None:
        self.has_own_choices = True
        self._use(recipe, labels)

    def _use(self, recipe: bool, labels: bool) -> None:
        """Labels alone and a recipe each bring their own settings."""
        was_on_labels = self.use_labels and not self.use_recipe
        self.use_recipe, self.use_labels = recipe, labels
        if labels and not recipe and (not was_on_labels or not self.has_own_choices):
            active = self._store.models.active
            if self._default_start is None or self._default_start[0] != active:  # opening a model would slow each key
                self._default_start = active, default_start(self._store)
            self._start_with(self._default_start[1])
        elif recipe and was_on_labels:
            self._start_with(None)

    def set_recipe(self, recipe: Recipe | None) -> None:
        """A recipe with a new name brings its own training settings."""
        self.recipe = recipe
        if recipe and recipe.sets[0].name != self._recipe_name:
            self._recipe_name = recipe.sets[0].name
            if self.use_recipe and self.networks and not self.start_model:
                self._start_with(None)
        self.recipe_changed.emit()

    def reset_settings(self, values: Mapping[str, Any]) -> None:
        """Take the network's defaults, changed by `values`."""
        try:
            self.settings = settings_for(self._state.task, values)
        except UsageError as error:
            self.settings_failed.emit(error)
        else:
            self.settings_replaced.emit()

    def continue_from(self, name: str | None) -> None:
        """Start the next run from this model, or from scratch. Raises `VclassError` if it cannot be continued."""
        self.has_own_choices, self.start_model = True, None
        self._start_with(find_model(self._store, name) if name else None)

    def _start_with(self, model: Model | None) -> None:
        values = dict(self.recipe.training) if self.recipe and self.use_recipe else {}
        if model:
            values = continued_settings(model, {}) | ({} if self.use_recipe else settings_for_labels(self._store))
        self.start_model = model
        self.reset_settings({key: value for key, value in values.items() if key != "description"})

    def plan(self, variants: search.Variants, only: Collection[str] | None = None) -> dict[str, TrainingJob]:
        """A job for each variant. With `only`, the other settings are each network's defaults, from scratch."""
        if self.settings is None or (self.use_recipe and self.recipe is None):
            raise UsageError("Correct the marked field, here or in Generate.")
        recipes = [self.recipe] if self.recipe and self.use_recipe else []
        projects = [self._store.path] if self.use_labels else []
        values, start = asdict(self.settings), self.start_model
        if only is not None:
            values, start = {name: values[name] for name in only}, None
        return {
            name: plan_training(recipes, projects, {**values, **changes}, start) for name, changes in variants.items()
        }

    # Runs

    @property
    def status(self) -> str:
        """The progress of the current run, or how the last one ended."""
        if len(self.runs) > 1:
            return f"{self.runs[0]}; {len(self.runs) - 1} waiting"
        return str(self.runs[0]) if self.runs else self._outcome

    def start(self, name: str = "") -> None:
        """Queue a run, by default under its network's name. Raises `VclassError` if the choices do not allow one."""
        self.follow_project()
        (job,) = self.plan({"": {}}).values()
        name = name or job.settings.arch
        epochs = job.settings.epochs

        def work(progress: Progress) -> Model:
            self._jobs.post(self._clear_history, epochs)
            return train(job, name, progress, lambda scores: self._jobs.post(self._add_epoch, scores, epochs))

        self._queue(f"Training {name}", work)

    def start_series(self, kind: str, jobs: Mapping[str, TrainingJob]) -> None:
        """Queue a series of runs, and keep the best model. The same series finds its folder again, and resumes."""
        first, project = next(iter(jobs.values())), self._store.path
        folder = project.with_name(f"{project.stem}-{kind}-{search.series_name(jobs)}")
        test = project if not first.projects and self._store.labels.count() else None

        def on_epoch(scores: Scores) -> None:
            self._jobs.post(self._add_epoch, scores, first.settings.epochs)

        def on_result(result: search.SeriesResult) -> None:
            self._jobs.post(self._set_series_table, result.rows())

        def work(progress: Progress) -> Model:
            result = search.run_series(jobs, folder, test, progress, on_epoch, on_result)
            on_result(result)
            best = open_model(folder / search.BEST)
            best.name = result.best["run"]
            return best

        self.series_folder = folder
        self._set_series_table([])
        self._queue(kind.capitalize(), work)

    def cancel(self) -> None:
        """Stop the current run, which keeps its best epoch so far."""
        if self.runs:
            self.runs[0].cancel()

    def _queue(self, title: str, make_model: Callable[[Progress], Model]) -> None:
        def work(progress: Progress) -> tuple[str, str]:
            model = make_model(progress)
            return self._store.models.add(model).name, describe_result(model.card)

        def done(result: tuple[str, str]) -> None:
            self.newest_model, summary = result
            self.baselines, self.comparison = None, None
            self._compare(self.newest_model, recipe)
            self._end(run, f"{self.newest_model}: {summary}")
            self._jobs.message.emit(self._outcome)
            self._state.models_changed.emit()

        recipe = self.recipe if self.use_recipe else None
        run: Job = self._jobs.start(title, work, done, "train", lambda error: self._end(run, str(error)))
        self.runs.append(run)
        self.runs_changed.emit()

    def _compare(self, name: str, recipe: Recipe | None) -> None:
        def work(progress: Progress) -> tuple[Baselines | None, Comparison | None]:
            store, model = self._store, find_model(self._store, name)
            comparison = compare_with_model_in_use(store, model, progress=progress) if store.models.active else None
            return compare_with_baselines(store, model, recipe, progress), comparison

        def done(result: tuple[Baselines | None, Comparison | None]) -> None:
            if name == self.newest_model:
                self.baselines, self.comparison = result
                self.runs_changed.emit()

        self._jobs.start(f"Scoring {name}", work, done)

    def _end(self, run: Job, outcome: str) -> None:
        self.runs.remove(run)
        self._outcome = outcome
        self.runs_changed.emit()

    def _clear_history(self, epochs: int) -> None:
        self.history = []
        self.epochs = epochs
        self.runs_changed.emit()

    def _add_epoch(self, scores: Scores, epochs: int) -> None:
        self.history = [*self.history, scores] if scores["epoch"] > 1 else [scores]
        self.epochs = epochs
        self.runs_changed.emit()

    def _set_series_table(self, table: list[list[str]]) -> None:
        self.series_table = table
        self.series_changed.emit()
