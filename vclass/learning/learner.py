"""A linear classifier that corrects a model from its embedding, the measurements and its own answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from vclass.core.items import Array

PENALTY = 4.0
MAX_EXAMPLES = 6000
"""With more labels, the largest classes are thinned, which keeps a fit under a second."""
MIN_LABELS = 4
FLOOR = 1e-3
"""Added to the model's probabilities before their logarithm is taken."""
NEW_CLASS_LOGIT = -2.0


@dataclass(frozen=True, eq=False)
class Features:
    values: Array
    """Indexed by row: the embedding, the measurements, then the log of each of the model's probabilities."""
    known: Array
    """Which rows have them."""
    model_classes: tuple[str, ...]

    @cached_property
    def scaling(self) -> tuple[Array, Array]:
        """Mean and spread, from all items, labelled or not."""
        rows = np.flatnonzero(self.known)
        sample = self.values[rows[:: 1 + len(rows) // 20_000]].astype(float)
        spread = sample.std(axis=0)
        return sample.mean(axis=0), spread + 0.1 * spread.mean() + 1e-6

    def standard(self, rows: Array) -> Array:
        standard: Array = (self.values[rows] - self.scaling[0]) / self.scaling[1]
        return standard

    def times(self, matrix: Array) -> Array:
        """`values @ matrix`, without a full-size copy in higher precision."""
        pieces = (self.values[n : n + 50_000].astype(np.float32) for n in range(0, len(self.values), 50_000))
        return np.concatenate([piece @ matrix.astype(np.float32) for piece in pieces])

    def plane(self) -> Array:
        """Each row's first two principal components; NaN where it has no features."""
        rows = np.flatnonzero(self.known)
        axes = np.linalg.svd(self.standard(rows[:: 1 + len(rows) // 5000]), full_matrices=False)[2]
        axes = np.r_[axes, np.zeros_like(axes[:1])][:2].T / self.scaling[1][:, None]
        return np.where(self.known[:, None], self.times(axes) - self.scaling[0] @ axes, np.nan)


@dataclass(frozen=True, eq=False)
class Learner:
    classes: tuple[str, ...]
    weights: Array
    bias: Array
    rows: Array
    """Those that it learnt from."""

    def probabilities(self, features: Features) -> Array:
        """Indexed by row; NaN where there are no features."""
        return np.where(
            features.known[:, None], softmax(features.times(self.weights) + self.bias, axis=1), np.nan
        ).astype(np.float32)


def can_learn(labels: Array) -> bool:
    return len(labels) >= MIN_LABELS and len(set(labels.tolist())) > 1


def fit_learner(features: Features, classes: tuple[str, ...], rows: Array, labels: Array) -> Learner:
    """Logistic regression whose penalty pulls towards the model's own answers, so few labels do no harm.

    `labels` are positions in `classes`.
    """
    from scipy.optimize import minimize

    kept = np.concatenate(
        [_thinned(np.flatnonzero(labels == k), MAX_EXAMPLES // len(classes)) for k in range(len(classes))]
    )
    weight = (np.bincount(labels) / np.maximum(np.bincount(labels[kept]), 1))[labels[kept]]
    x = np.c_[features.standard(rows[kept]), np.ones(len(kept))]
    wanted = np.eye(len(classes))[labels[kept]]

    prior = np.zeros((features.values.shape[1], len(classes)))
    for n, name in enumerate(features.model_classes, len(prior) - len(features.model_classes)):
        prior[n] = [name == own for own in classes]
    prior_bias = np.where(prior.any(axis=0), 0, NEW_CLASS_LOGIT)
    offset = features.values[rows[kept]].astype(float) @ prior + prior_bias
    penalty = np.r_[np.full(len(prior), PENALTY), 0.1][:, None]

    def cost(flat: Array) -> tuple[float, Array]:
        change = flat.reshape(-1, len(classes))
        p = softmax(offset + x @ change, axis=1)
        loss = -weight @ np.log((p * wanted).sum(axis=1) + 1e-300) + 0.5 * np.sum(penalty * change**2)
        return loss, (x.T @ (weight[:, None] * (p - wanted)) + penalty * change).ravel()

    found = minimize(cost, np.zeros(x.shape[1] * len(classes)), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    change = found.x.reshape(-1, len(classes))
    slopes = change[:-1] / features.scaling[1][:, None]
    return Learner(classes, prior + slopes, prior_bias + change[-1] - features.scaling[0] @ slopes, rows)


def _thinned(members: Array, most: int) -> Array:
    return members if len(members) <= most else np.random.default_rng(0).choice(members, most, replace=False)


def support_for_labels(
    features: Features, classes: tuple[str, ...], rows: Array, labels: Array, folds: int = 5
) -> Array:
    """The probability of each item's own label, from a learner that has not seen that item."""
    fold = np.random.default_rng(0).permutation(len(rows)) % folds
    support = np.ones(len(rows))
    for held in (fold == n for n in range(min(folds, len(rows)))):
        learner = fit_learner(features, classes, rows[~held], labels[~held])
        p = softmax(features.values[rows[held]].astype(np.float32) @ learner.weights + learner.bias, axis=1)
        support[held] = p[np.arange(len(p)), labels[held]]
    return support
