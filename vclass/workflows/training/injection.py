"""Training sets made by adding signals to a project's own items."""

from collections.abc import Iterator

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Item
from vclass.core.progress import SILENT, Progress
from vclass.learning.recipes import SyntheticSet
from vclass.project.store import Store
from vclass.sciences.table import all_generators, kinds_in_words
from vclass.workflows.labels.origins import stored_labels
from vclass.workflows.training.synth import Label


def injected_set(
    synthetic: SyntheticSet, hosts: Store, progress: Progress = SILENT
) -> Iterator[list[tuple[Item, Label]]]:
    """Copies of the items of the first class, with signals added. They share their host's object, and so its split."""
    inject, quiet = synthetic.generator.inject, synthetic.task.class_names[0]
    if inject is None:
        able = ", ".join(name for name, generator in all_generators().items() if generator.inject)
        raise UsageError(f"The generator {synthetic.generator.name} cannot inject into a project's items; {able} can.")
    fits = quiet in hosts.task.class_names and hosts.task.kinds == synthetic.task.kinds
    rows: list[int] = hosts.select(f"label = {quiet}").tolist() if fits else []
    if not rows:
        kinds = kinds_in_words(synthetic.task.kinds)
        raise UsageError(f"{hosts.path.name} has no {kinds} labelled {quiet} to inject into.")
    for number in progress.each("Injecting", range(synthetic.n)):
        host = hosts.items.load(rows[number % len(rows)])
        batch: list[tuple[Item, Label]] = []
        if number < len(rows):
            (own,) = stored_labels(hosts, [rows[number]])
            batch.append((host, own if own.origin == "accepted" else quiet))
        if sample := inject(synthetic.parameters, host.data, np.random.default_rng([synthetic.seed, number])):
            part = f"injected-{synthetic.seed}-{number}"
            id = f"{host.object}/{part}"
            item = Item(host.object, sample.data, part, host.source, "injected", catalogue=sample.truth, id=id)
            batch.append((item, sample.label))
        yield batch
