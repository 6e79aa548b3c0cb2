"""Training on recipes and on projects' labels."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.parameters import ParameterError
from vclass.core.progress import SILENT, Progress
from vclass.learning.card import Card
from vclass.learning.model import Model, check_fit
from vclass.learning.onnx_model import OnnxModel
from vclass.learning.recipes import Recipe
from vclass.learning.training.job import Job
from vclass.learning.training.settings import SHAPE_SETTINGS, TrainSettings, architectures_for, settings_for
from vclass.project.store import Store
from vclass.sciences.table import get_encoder, required_classes
from vclass.workflows.models.basis import base_model, bundled_base_model
from vclass.workflows.training.project_labels import MAX_GUIDING_ITEMS
from vclass.workflows.training.supervisor import supervise
from vclass.workflows.training.synth import check_classes

OnEpoch = Callable[[dict[str, float]], None]
CONTINUED = {"learning_rate": 5e-4}
"""A gentler default for going on from a trained model."""
SCRATCH = "nothing"
"""In place of a model to go on from."""
STEPS_ON_LABELS = 1200
MIN_LABELS_TO_HOLD_OUT = 500


def default_start(store: Store, chosen: Mapping[str, Any] = {}) -> OnnxModel | None:
    """The network of the model in use, which training on labels goes on from unless the settings ask for another."""
    if not architectures_for(store.task):
        return None
    model = base_model(store)
    if not model.has_weights:
        model = bundled_base_model(store.task)
    return None if _other_shape(model, chosen) else model


def settings_for_labels(store: Store) -> dict[str, Any]:
    """For going on from a model: about the same number of steps for any number of labels.

    A few labels that a person has chosen give no fair score, and are all learnt from.
    """
    labels = store.labels.count()
    items = labels + min(len(store.items) - labels, MAX_GUIDING_ITEMS)
    epochs = round(STEPS_ON_LABELS / max(math.ceil(items / TrainSettings.batch_size), 1))
    held_out = TrainSettings.held_out if labels >= min(MIN_LABELS_TO_HOLD_OUT, len(store.items) / 2) else 0
    return {"epochs": min(max(epochs, 10), 300), "held_out": held_out, "learning_rate": 1e-3}


def plan_training(
    recipes: Sequence[Recipe], projects: Sequence[Path], values: Mapping[str, Any] = {}, start: Model | None = None
) -> Job:
    """`values` holds training settings, the recipes' parameters, and `description` for the card."""
    tasks = []
    for_labels: dict[str, Any] = {}
    for path in projects:
        with Store(path) as store:
            if not store.labels.count() and not recipes:
                raise UsageError(
                    f"{path.name} has no labels to train on. Predictions count only once they are accepted."
                )
            tasks.append(store.task)
            for_labels = for_labels or ({} if recipes else settings_for_labels(store))
    tasks += [recipe.sets[0].task for recipe in recipes]
    if not tasks:
        raise UsageError("Training needs a recipe, a project's labels, or both.")
    for other in tasks[1:]:
        check_classes(other, tasks[0], "One of the sources")

    own = {*TrainSettings.specs(), "description"}
    chosen = {name: value for name, value in values.items() if name in own}
    parameters = {name: value for name, value in values.items() if name not in own}
    if parameters and not recipes:
        raise ParameterError({name: f"no such setting (there are {', '.join(sorted(own))})" for name in parameters})
    defaults = dict(recipes[0].training) if recipes else {}
    if start:
        # A recipe's settings count unless they were meant for another network.
        suits = defaults.get("arch") in (None, start.card.training.get("arch"))
        defaults = continued_settings(start, chosen) | (defaults if suits else {}) | for_labels
        if required_classes(tasks[0]):  # a task of the user's own may start from the network of any other
            check_fit(start.name, start.card, tasks[0])
    elif chosen.get("arch", defaults.get("arch")) != defaults.get("arch"):
        defaults = {}  # the recipe's settings were meant for another network
    chosen = defaults | chosen
    description = str(chosen.pop("description", ""))
    changed = tuple(recipe.changed(values=parameters) for recipe in recipes)
    return Job(
        tasks[0],
        settings_for(tasks[0], chosen),
        changed,
        tuple(projects),
        start.content if start else None,
        description,
        (*(file for recipe in recipes for file in recipe.files), *(start.files if start else ())),
    )


def job_inputs(job: Job) -> Iterator[StrPath]:
    """The files that the job's outputs must not replace."""
    yield from job.files
    for path in job.projects:
        with Store(path) as store:
            yield from store.items.files()


def continued_settings(start: Model, chosen: Mapping[str, Any]) -> dict[str, Any]:
    if not (isinstance(start, OnnxModel) and start.has_weights):
        raise UsageError(f"The model {start.name} does not carry its weights, so training cannot continue from it.")
    for name in _other_shape(start, chosen):
        raise UsageError(f"The model {start.name} has {name} = {start.card.training[name]}, which cannot change.")
    return {name: start.card.training[name] for name in SHAPE_SETTINGS} | CONTINUED


def _other_shape(start: Model, chosen: Mapping[str, Any]) -> list[str]:
    """The settings that are chosen otherwise than the model's network has them."""
    given = (name for name in SHAPE_SETTINGS if name in chosen)
    return [name for name in given if str(chosen[name]).lower() != str(start.card.training[name]).lower()]


def train(job: Job, name: str, progress: Progress = SILENT, on_epoch: OnEpoch = lambda scores: None) -> OnnxModel:
    return OnnxModel(name, supervise(job, progress, on_epoch))


def describe_result(card: Card) -> str:
    metrics = card.metrics
    text = "Cancelled; kept" if metrics["cancelled"] else "Kept"
    text += f" epoch {metrics['best_epoch']} of {len(card.history)}. "
    if metrics["n"]:
        low, high = metrics["accuracy_interval"]
        text += f"Accuracy {metrics['accuracy']:.3f} ({low:.3f}–{high:.3f}) on {metrics['n']:,} held-out items."
        if "accepted_one_by_one" in metrics:
            text += f" Of their labels, {metrics['accepted_one_by_one']:,} were accepted one by one."
        elif card.seen.keys:
            text += " The card does not say how many of their labels were accepted predictions."
    else:
        text += "No items were held out, so there is no score."
    if bulk := metrics.get("accepted_in_bulk"):
        text += f" No score counts the {bulk:,} labels that were accepted in bulk."
    return text


def card_lines(card: Card) -> list[str]:
    """A card in words."""
    classes = (f"{name} (under {card.parents[name]})" if name in card.parents else name for name in card.classes)
    lines = [card.description, f"Task {card.task}; classes {', '.join(classes)}."]
    if card.encoder:
        lines.append(f"Input: {get_encoder(card.encoder).title} ({card.encoder}, version {card.encoder_version}).")
    if "best_epoch" in card.metrics:
        sets = [entry for recipe in card.recipes for entry in recipe.get("sets", [recipe])]
        data = []
        for name in dict.fromkeys(entry["name"] for entry in sets):
            own = [entry for entry in sets if entry["name"] == name]
            how = f"seed {own[0]['seed']}" if len(own) == 1 else f"in {len(own)} sets"
            data.append(f"{name} ({sum(entry['n'] for entry in own):,}, {how})")
        if card.seen.keys:
            data.append(f"{len(card.seen.keys):,} labelled items")
        if unlabelled := card.metrics.get("unlabelled"):
            data.append(f"{unlabelled:,} unlabelled ones with the learner's answers")
        lines.append(f"Network {card.training['arch']}, {card.metrics['weights']:,} weights. Data: {', '.join(data)}.")
        lines.append(describe_result(card))
    return [line for line in lines if line]
