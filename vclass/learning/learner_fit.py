"""Fitting the learner to labels that are no fair sample.

The correction is a Gaussian process with a softmax likelihood, at its most probable value, in the span of a few
hundred centres (Rasmussen & Williams 2006, Gaussian Processes for Machine Learning, ch. 3 and 8).

People label what is wrong, or what is of one class. So an item without a label is evidence too, as in learning from
positive and unlabelled examples: had the model been wrong about it, it would have been labelled with some chance c.
Its likelihood is 1 − Σ c·p over the classes other than the model's. `_chance_of_notice` takes c from the labels.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from vclass.core.items import Array
from vclass.core.tasks import Task
from vclass.learning.fair_samples import Answers, look_random
from vclass.learning.features import Features, squared_distances
from vclass.learning.learner import MAX_LOGIT, WIDTH, Choice, Learner, similarity

MIN_LABELS = 4
MAX_LABELS = 6000
"""With more, the largest classes are thinned, which keeps a fit under a second."""
MAX_UNLABELLED = 1500
CENTRES = 320
AMPLITUDE = 3.3
"""The spread of the correction before any label is seen, in logits."""
TEMPERATURE = 2.2
"""The model's logits of the top classes are divided by this, since on other surveys it is surer than it should be."""
SLOPE_PENALTY = 4.0
SLIPS = 0.05
"""The share of labels that are taken to be given at random."""
NEW_CLASS_PRIOR, NEW_CHILD_PRIOR = 0.02, 0.25
PASSED_OVER = 6.0
"""So many unlabelled items count as seen and found right, whatever the labels are like."""
FAR_PASSED_OVER = 120.0
"""And so many more where no label is near, which keeps a lesson from spreading to items unlike those that gave it."""
QUEUE_SHARE, SPREAD_SHARE = 0.88, 0.65
"""Up to this share of corrections is no sign of hunting among items that a queue offered; and among others that are
spread like a random sample."""
CORRECTION_WEIGHT, CLASS_WEIGHT = 1.4, 0.7
"""How much each kind of hunting counts."""


class Labels(NamedTuple):
    rows: Array
    classes: Array
    """Positions among the task's classes."""
    unspecific: Collection[int] = frozenset()
    """The rows whose label says nothing about the classes under it, such as those that are older than they are."""
    offered: Collection[int] = frozenset()
    """The rows that a queue offered, and that the person thus did not seek out."""

    def where(self, mask: Array) -> "Labels":
        return self._replace(rows=self.rows[mask], classes=self.classes[mask])


class _Group(NamedTuple):
    """The choices under one parent."""

    choices: list[Choice]
    answers: Array
    """The choice that each label makes, or −1."""
    prior: Array
    prior_bias: Array

    @property
    def has_default(self) -> bool:
        """Whether something is expected of an item before any label is seen."""
        return bool(self.prior.any() or np.ptp(self.prior_bias))


def can_learn(features: Features, labels: Labels) -> bool:
    """One class will do if the model gives the others."""
    return len(labels.rows) >= MIN_LABELS and (bool(features.model_classes) or len(np.unique(labels.classes)) > 1)


def fit_learner(features: Features, task: Task, labels: Labels) -> Learner:
    from scipy.linalg import solve_triangular

    kept, weight = _thinned(labels, MAX_LABELS)
    is_labelled = np.zeros(len(features.known), bool)
    is_labelled[labels.rows] = True
    others = features.sample(len(labels.rows) + MAX_UNLABELLED)
    others = others[~is_labelled[others]][:MAX_UNLABELLED]
    stands_for = (features.known.sum() - len(labels.rows)) / max(len(others), 1)
    labelled_centres = _thinned(labels, CENTRES * 4 // 5)[0].rows
    centres = np.r_[labelled_centres, others[: CENTRES - len(labelled_centres)]]

    # In these coordinates the prior of the correction is a standard normal distribution.
    rows, count = np.r_[kept.rows, others], len(kept.rows)
    root = np.linalg.cholesky(similarity(features, centres, centres).astype(float) + 2e-3 * np.eye(len(centres)))
    whitening = AMPLITUDE * solve_triangular(root, np.eye(len(centres)), lower=True).T.astype(np.float32)
    kernel = similarity(features, rows, centres)
    design = kernel @ whitening
    distances = squared_distances(features.standard(others), features.standard(labelled_centres))
    nearness = np.exp(-0.5 * distances.min(axis=1, initial=np.inf) / WIDTH**2)
    passed_over = (PASSED_OVER + FAR_PASSED_OVER * (1 - nearness**2) ** 2) / max(features.known.sum(), 300)

    model_probabilities = np.exp(features.log_probabilities(rows))
    was_offered = np.isin(kept.rows, list(labels.offered))
    share_in = {"": np.ones(len(others))}
    groups, slopes, weights = _groups(task, features.model_classes, kept), [], []
    for group in groups:
        prior = np.log(model_probabilities @ group.prior + group.prior_bias)
        used, share = group.answers >= 0, share_in[group.choices[0].parent]
        chance = np.zeros_like(prior[count:])
        if group.has_default and len(others) and used.any():
            labelled = prior[:count][used], group.answers[used], weight[used], was_offered[used]
            chance = _chance_of_notice(*labelled, prior[count:], share * stands_for, passed_over)
        taken = np.r_[used, np.full(len(others), chance.any())]
        temperature = 1 if group.choices[0].parent else TEMPERATURE
        slope, change = _most_probable(
            design[taken], prior[taken] / temperature, group.answers[used], weight[used], chance, share * stands_for
        )
        slope /= temperature
        slopes += [slope] * len(group.choices)
        weights.append(whitening @ change)
        found = softmax(slope * prior[count:] + design[count:] @ change, axis=1) if len(others) else prior[count:]
        share_in |= {c.name: share * found[:, n] for n, c in enumerate(group.choices) if c.name != c.parent}

    choices = tuple(choice for group in groups for choice in group.choices)
    return Learner(
        tuple(name for name in task.class_names if name in share_in),
        choices,
        centres,
        np.hstack([group.prior for group in groups], dtype=np.float32),
        np.concatenate([group.prior_bias for group in groups], dtype=np.float32),
        np.array(slopes, np.float32),
        np.hstack(weights, dtype=np.float32),
        labels.rows,
    )


def _thinned(labels: Labels, most: int) -> tuple[Labels, Array]:
    """At most so many labels, with the rare classes whole; and how many labels each stands for."""
    rank = np.zeros(len(labels.rows), int)
    order = np.random.default_rng(0).permutation(len(rank))
    for position in np.unique(labels.classes):
        members = order[labels.classes[order] == position]
        rank[members] = np.arange(len(members))
    kept = labels.where(np.sort(np.argsort(rank, kind="stable")[:most]))
    return kept, (np.bincount(labels.classes) / np.maximum(np.bincount(kept.classes), 1))[kept.classes]


def _groups(task: Task, model_classes: tuple[str, ...], labels: Labels) -> list[_Group]:
    """From the top down. A class that neither the model nor a label has is no choice."""
    of_model = task.membership(model_classes)
    of_label = task.membership(task.class_names)[labels.classes]
    is_specific = ~np.isin(labels.rows, list(labels.unspecific))
    possible = np.r_[of_model, of_label].sum(axis=0) > 0
    groups, parents = [], [""]
    for parent in parents:
        names = [name for name in task.children(parent) if possible[task.class_names.index(name)]]
        if not names:
            continue
        parents += names
        positions = list(map(task.class_names.index, names))
        choices, prior, given = [Choice(parent, n) for n in names], of_model[:, positions], of_label[:, positions]
        is_known = prior.any(axis=0)
        bias = np.where(is_known, 0, NEW_CLASS_PRIOR if is_known.any() else 1)
        if parent:  # the last choice is none of them
            position = task.class_names.index(parent)
            own = of_label[:, position] & ~given.any(axis=1) & is_specific
            choices, given = [*choices, Choice(parent, parent)], np.c_[given, own]
            prior = np.c_[prior, of_model[:, position] & ~prior.any(axis=1) & is_known.any()]
            if is_known.any():
                bias = np.r_[bias, np.exp(-MAX_LOGIT)]
            elif len(names) == 1:
                bias = np.array([NEW_CHILD_PRIOR, 1])
            else:
                bias = np.r_[bias, 1]
        groups.append(_Group(choices, np.where(given.any(axis=1), given.argmax(axis=1), -1), prior, bias))
    return groups


def _chance_of_notice(
    prior: Array, answers: Array, weight: Array, offered: Array, rest: Array, stands_for: Array, passed_over: Array
) -> Array:
    """For each unlabelled item and class, the chance that it would have a label if it were of that class.

    Only what exceeds the chance for the model's own class counts. That excess comes from two kinds of hunting: more
    corrections than the model's doubts explain, and more labels of one class than a fair sample could hold.
    `prior` and `rest` are the model's logits for the labelled and the unlabelled items.
    """

    def likeliest(logits: Array) -> Answers:
        return Answers(logits.argmax(axis=1), softmax(logits, axis=1).max(axis=1))

    def hunted(among: Array, counts: Array, fair_share: Array | float) -> Array:
        return np.asarray(np.maximum(counts - fair_share * weight[among].sum(), 0) / (1 - fair_share))

    both = np.r_[prior, rest]
    is_other = np.arange(both.shape[1]) != both.argmax(axis=1)[:, None]
    expected = softmax(both / 1.5, axis=1) * np.r_[weight, stands_for][:, None]  # a little less sure than the model
    by_class, corrections = expected.sum(axis=0), weight * (answers != prior.argmax(axis=1))
    chance = hunted(offered, corrections[offered].sum(), QUEUE_SHARE) / expected[is_other].sum()
    if (sought := ~offered).any():
        said = likeliest(prior[sought])
        least = SPREAD_SHARE if _is_spread(said, likeliest(rest)) else 0
        # The power allows for 1.5 times the error rate that the model states.
        doubt = 1 - np.average(said.probability**1.5, weights=weight[sought])
        surplus = hunted(sought, corrections[sought].sum(), max(doubt, least))
        chance = chance + CORRECTION_WEIGHT * surplus / expected[is_other].sum()
        counts = np.bincount(answers[sought], weight[sought], len(by_class))
        fair_shares = np.maximum(0.25 + 0.75 * by_class / by_class.sum(), least)
        chance = chance + CLASS_WEIGHT * hunted(sought, counts, fair_shares) / by_class
    return np.asarray(np.minimum(chance + passed_over[:, None], 0.95) * is_other[len(prior) :])


def _is_spread(labelled: Answers, rest: Answers) -> bool:
    """Mistakes lie where the model is less sure, so the slightest lean that way counts against it."""
    least = rest.probability.mean() - 0.8 * rest.probability.std() / np.sqrt(len(labelled.classes))
    return labelled.probability.mean() >= least and look_random(labelled, rest)


def _most_probable(
    design: Array, prior: Array, answers: Array, weight: Array, chance: Array, stands_for: Array
) -> tuple[float, Array]:
    """The slope of the prior's logits and the coefficients of the correction. The labelled rows come first."""
    from scipy.optimize import minimize

    count, width = len(answers), prior.shape[1]
    unlabelled = len(design) - count
    # Each row's likelihood is `constant + linear · p`.
    linear = np.r_[(1 - SLIPS) * np.eye(width)[answers], -chance[:unlabelled]].astype(np.float32)
    constant = np.r_[np.full(count, SLIPS / width), np.ones(unlabelled)].astype(np.float32)
    weight = np.r_[weight, stands_for[:unlabelled]].astype(np.float32)
    prior = prior.astype(np.float32)

    def cost(flat: Array) -> tuple[float, Array]:
        change, steeper = flat[:-1].reshape(-1, width).astype(np.float32), np.float32(flat[-1])
        p = softmax((1 + steeper) * prior + design @ change, axis=1)
        mean = np.einsum("ij,ij->i", linear, p)
        by_logit = p * (mean[:, None] - linear) * (weight / (constant + mean))[:, None]
        loss = 0.5 * (flat[:-1] @ flat[:-1] + SLOPE_PENALTY * flat[-1] ** 2) - weight @ np.log(
            constant + mean, dtype=float
        )
        by_slope = np.vdot(by_logit, prior) + SLOPE_PENALTY * steeper
        return float(loss), np.r_[(design.T @ by_logit + change).ravel(), by_slope].astype(float)

    flat = np.zeros(design.shape[1] * width + 1)
    if count:
        flat = minimize(cost, flat, jac=True, method="L-BFGS-B", options={"maxiter": 70, "ftol": 1e-5}).x
    return max(1 + flat[-1], 0), flat[:-1].reshape(-1, width)


def held_out_totals(features: Features, task: Task, labels: Labels, folds: int = 5) -> Array:
    """For each labelled item, the probability of each of the task's classes from a learner that has not seen it."""
    fold = np.random.default_rng(0).permutation(len(labels.rows)) % folds
    totals = np.zeros((len(fold), len(task.classes)))
    for held in (fold == n for n in range(min(folds, len(fold)))):
        learner = fit_learner(features, task, labels.where(~held))
        totals[held] = learner.own_probabilities(features, labels.rows[held]) @ task.membership(learner.classes)
    return totals
