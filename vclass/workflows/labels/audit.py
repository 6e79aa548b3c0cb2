"""Accepting predictions in bulk, auditing them, and agreement between labellers."""

from collections import defaultdict

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.learning.label_statistics import Agreement, Audit
from vclass.project.filters import matching
from vclass.project.store import Store


def confident_rows(store: Store, probability: float, where: str = "") -> Array:
    """The items that nobody has judged, and whose prediction has at least this probability."""
    if not 0 <= probability <= 1:
        raise UsageError("A probability lies between 0 and 1.")
    columns = store.columns()
    untouched = matching(columns, "unlabelled and not conflict and not unsure")
    return np.flatnonzero(matching(columns, where) & untouched & columns.where("probability", "{} >= ?", probability))


def start_audit(store: Store, size: int, seed: int | None = None) -> int:
    """Draw items at random from those accepted in bulk. Returns how many were drawn."""
    accepted = store.select("bulk")
    if not len(accepted) or size < 1:
        raise UsageError("An audit needs at least one item that was accepted in bulk.")
    drawn = np.random.default_rng(seed).permutation(accepted)[:size]
    store.labels.start_audit(drawn.tolist())
    return len(drawn)


def audit_result(store: Store) -> Audit | None:
    """An item counts once a person has labelled it."""
    drawn = store.labels.audit()
    states = [(store.labels.state(row), accepted) for row, accepted in drawn]
    checked = [state.label != accepted for state, accepted in states if state.label_origin == "human"]
    return Audit(len(drawn), len(checked), sum(checked)) if drawn else None


def agreements(store: Store) -> list[Agreement]:
    pairs = defaultdict(list)
    for first, second, *labels in store.labels.shared_opinions():
        pairs[first, second].append((labels[0], labels[1]))
    return [Agreement(people, labels) for people, labels in sorted(pairs.items())]


def describe_audit(store: Store) -> str:
    return str(audit_result(store) or "No audit has been made.")


def describe_agreement(store: Store) -> list[str]:
    return list(map(str, agreements(store))) or ["No item has been labelled independently by two people."]
