"""Orders in which to go through items. Each takes candidate rows and gives them back, most useful first."""

import numpy as np

from vclass.core.items import Array
from vclass.learning.learner import Features

VARIED = 60
"""How many of the first items are chosen to differ from each other."""


def least_certain(rows: Array, probabilities: Array, features: Features | None) -> Array:
    """By the gap between the two likeliest classes; an item like one already in the queue waits."""
    ranked = np.sort(np.nan_to_num(probabilities[rows], nan=0), axis=1)
    doubt = np.where(ranked[:, -1] > 0, 1 - ranked[:, -1] + ranked[:, -2], -1)
    order = np.argsort(-doubt, kind="stable")
    if features is None or len(rows) < 3:
        return rows[order]
    pool = order[: 10 * VARIED]
    points = features.standard(rows[pool])
    distance = np.full(len(pool), np.inf)
    chosen: list[int] = []
    typical = float(np.median(np.linalg.norm(points - points.mean(axis=0), axis=1))) or 1.0
    for _ in range(min(VARIED, int(np.sum(doubt[pool] >= 0)))):
        worth = (doubt[pool] + 1e-9) * np.minimum(distance / typical, 1)
        worth[chosen] = -np.inf
        chosen.append(int(np.argmax(worth)))
        distance = np.minimum(distance, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return np.concatenate([rows[pool[chosen]], rows[np.delete(order, chosen)]])


def most_likely(rows: Array, probability: Array) -> Array:
    return rows[np.argsort(-probability[rows], kind="stable")]


def most_similar(rows: Array, to: int, features: Features) -> Array:
    rows, target = rows[features.known[rows]], features.standard(np.array([to]))
    pieces = np.array_split(rows, 1 + len(rows) // 50_000)
    distance = np.concatenate([np.square(features.standard(piece) - target).sum(axis=1) for piece in pieces])
    return rows[np.argsort(distance, kind="stable")]
