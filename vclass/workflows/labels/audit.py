"""Auditing labels that were accepted in bulk, and agreement between labellers."""

from collections import defaultdict

import numpy as np

from vclass.core.errors import UsageError
from vclass.learning.label_statistics import Agreement, Audit
from vclass.project.store import Store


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
