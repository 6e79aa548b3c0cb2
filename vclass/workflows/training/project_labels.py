"""What a training run takes from projects."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from vclass.core.progress import Progress
from vclass.learning.card import Card, TrainingItems
from vclass.learning.training.examples import ACCEPTED_IN_BULK, ACCEPTED_SINGLY, INDEPENDENT, Example
from vclass.project.store import Store


def training_items_of(card: Card, projects: Sequence[Path]) -> TrainingItems:
    """With the objects that these projects give for its items, since a card may hold only their keys."""
    objects: set[str] = set()
    for path in projects:
        with Store(path) as store:
            objects |= card.trained_objects(store.items.identities(store.select()))
    return card.seen.plus([], [], objects)


def labelled_examples(path: Path, progress: Progress) -> Iterator[list[Example]]:
    """Labels only: a prediction is no label until a person has accepted it."""
    with Store(path) as store:
        origins = dict.fromkeys(store.labels.accepted(bulk=False), ACCEPTED_SINGLY)
        origins |= dict.fromkeys(store.labels.accepted(bulk=True), ACCEPTED_IN_BULK)
        for chunk in progress.chunks(f"Encoding {path.stem}", store.labels.all(), 32):
            yield [Example(store.items.load(row), label, origins.get(row, INDEPENDENT)) for row, label in chunk]
