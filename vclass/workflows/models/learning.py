"""Learning while labelling: the features of a project's items, and the learner as a model."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib import import_module

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.prediction import Prediction
from vclass.core.progress import SILENT, Progress
from vclass.core.tasks import TaskClass
from vclass.learning.card import Card
from vclass.learning.learner import FLOOR, Features, Learner, can_learn, fit_learner
from vclass.learning.library import bundled_model, bundled_names
from vclass.learning.onnx_model import OnnxModel
from vclass.project.columns import Columns
from vclass.project.model_table import StoredModel
from vclass.project.store import Store
from vclass.sciences.table import get_kind, measured_columns
from vclass.workflows.models.predict import find_model, predict


@dataclass(frozen=True, eq=False)
class Basis:
    """The model that the learner builds on, and what it and the measurements say of every item."""

    model: OnnxModel
    stored: StoredModel
    features: Features


def base_model(store: Store) -> OnnxModel:
    """The model in use if it has an embedding of its own, else a bundled one for this kind of item."""
    if store.models.active and (store.task.default_model or store.models.active.has_file):
        model = find_model(store)
        if isinstance(model, OnnxModel) and model.has_embedding and not model.takes_features:
            return model
    task = store.task
    name = task.default_model or get_kind(task.kinds[0]).base_model
    if name not in bundled_names():
        raise UsageError(f"The task {task.name} has no network for the learner to build on.")
    return bundled_model(name)


def load_basis(store: Store, progress: Progress = SILENT) -> Basis:
    model = base_model(store)
    stored = store.models.add(model)
    predict(store, model, progress, activate=False)
    classes = tuple(TaskClass(code, name, name) for code, name in enumerate(model.card.classes))
    columns = Columns(store.database, replace(store.task, classes=classes), stored)
    count = columns.count + 1
    measured = {name: columns.numbers(name) for name, type in measured_columns(store.task).items() if type is float}
    extra = [get_kind(store.task.kinds[0]).features(measured, count)]
    extra += [np.log(np.nan_to_num(columns.numbers(f"p_{name}")) + FLOOR)[:, None] for name in model.card.classes]
    tail = np.hstack(extra, dtype=np.float16)

    values, known = None, np.zeros(count, bool)
    for rows, embeddings in store.models.embeddings(stored):
        if values is None:
            values = np.zeros((count, embeddings.shape[1] + tail.shape[1]), np.float16)
            values[:, -tail.shape[1] :] = tail
        values[rows[rows < count], : embeddings.shape[1]] = embeddings[rows < count]
        known[rows[rows < count]] = True
    if values is None:
        raise UsageError(f"The model {model.name} can judge none of the items, so there is nothing to learn from.")
    return Basis(model, stored, Features(values, known, model.card.classes))


def ready_basis(store: Store) -> Basis | None:
    """The basis if nothing has to be predicted for it, so that it can be loaded unasked."""
    import_module("scipy.optimize")  # now, so that the first fit does not wait for it
    stored = store.models.with_key(base_model(store).key)
    return load_basis(store) if stored and not len(store.models.unpredicted(stored)) else None


def examples(store: Store, features: Features) -> tuple[Array, Array]:
    """Rows and class positions. Labels accepted in bulk would only teach the model its own answers."""
    names = store.task.class_names
    pairs = np.array([(row, names.index(label)) for row, label in store.labels.all(with_bulk=False)], int).reshape(
        -1, 2
    )
    pairs = pairs[pairs[:, 0] < len(features.known)]
    rows, labels = pairs[features.known[pairs[:, 0]]].T
    return rows, labels


def learn(store: Store, basis: Basis) -> Learner | None:
    """None until there are a few labels of two classes."""
    rows, labels = examples(store, basis.features)
    return fit_learner(basis.features, store.task.class_names, rows, labels) if can_learn(labels) else None


def keep_learner(store: Store, basis: Basis, progress: Progress = SILENT) -> OnnxModel:
    """Store the learner as a model and put it in use. Its predictions come from the features at hand."""
    from vclass.learning.learnt_graph import with_linear_head

    learner, base = learn(store, basis), basis.model.card
    if learner is None:
        raise UsageError("Learning needs a few labels of at least two classes.")
    learnt_from = store.items.identities(learner.rows)
    objects = {name for _, _, name, _ in learnt_from} | base.trained_objects(store.items.identities(store.select()))
    card = Card(
        store.task.name,
        learner.classes,
        base.encoder,
        base.encoder_version,
        f"Learnt from {len(learner.rows):,} labels on top of {basis.model.name}.",
        datetime.now(UTC).isoformat(timespec="seconds"),
        recipes=base.recipes,
        seen=base.seen.plus((key for _, key, _, _ in learnt_from), [], objects),
    )
    model = OnnxModel("learnt", with_linear_head(basis.model, learner.weights, learner.bias, FLOOR, card))
    stored = store.models.add(model)
    probabilities = learner.probabilities(basis.features)
    for rows in progress.chunks("Predicting", np.flatnonzero(basis.features.known).tolist(), 5000):
        flags = store.models.flags(basis.stored, rows)
        shares = (
            dict(zip(learner.classes, p, strict=True)) for p in probabilities[rows].astype(float).round(7).tolist()
        )
        store.models.save_predictions(
            stored, {row: (Prediction(p), flags.get(row, "")) for row, p in zip(rows, shares, strict=True)}
        )
    predict(store, model, progress)
    return OnnxModel(stored.name, model.content)
