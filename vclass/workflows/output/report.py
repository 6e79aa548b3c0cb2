"""The report that goes with a finished table."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from vclass import __version__
from vclass.core.errors import Cancelled, VclassError
from vclass.core.figures.pages import check_figure_path, save_pages
from vclass.core.figures.text import Section, text_pages
from vclass.core.progress import SILENT, Progress
from vclass.learning.model import Model
from vclass.project.store import Store
from vclass.sciences.targets import check_output
from vclass.tables.labels.rows import ORIGINS
from vclass.workflows.labels.audit import describe_agreement, describe_audit
from vclass.workflows.labels.errors_left import errors_left
from vclass.workflows.models.evaluate import evaluate_project, score_rows
from vclass.workflows.models.predict import find_model
from vclass.workflows.output.grid import grid_pages
from vclass.workflows.training.train import card_lines

SAMPLE, MAX_SCORED = 20, 5000


def save_report(store: Store, path: Path, progress: Progress = SILENT) -> None:
    check_figure_path(path, ".pdf")
    check_output(path, store.items.files())
    save_pages(path, _pages(store, progress))


def _pages(store: Store, progress: Progress) -> Iterator[Figure]:
    title = f"{store.path.stem}: {store.task.name}, {datetime.now(UTC):%Y-%m-%d}, vclass {__version__}"
    sections = [_counts(store)]
    if store.models.active:
        model = find_model(store)
        sections += [Section(f"Model: {model.name}", card_lines(model.card)), _scores(store, model, progress)]
        left = errors_left(store)
        sections.append(
            Section("Predictions that are probably wrong", left.lines(), left.rows() if left.by_class else [])
        )
    sections.append(Section("Audit of labels accepted in bulk", [describe_audit(store)]))
    yield from text_pages(title, [*sections, Section("Agreement", describe_agreement(store))])
    columns = store.columns()
    for name in store.task.class_names:
        rows = np.flatnonzero(columns.among("label", [name]))
        sample = np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE])
        yield from grid_pages(
            store, sample, None, SAMPLE, f"{name}: {len(sample)} of {len(rows):,} at random", progress
        )


def _counts(store: Store) -> Section:
    tally = {(label, origin): count for label, origin, count in store.labels.tally()}
    counts = {name: [tally.get((name, origin), 0) for origin in ORIGINS] for name in store.task.class_names}
    table = [
        ["Class", *ORIGINS, "total"],
        *([name, *(f"{n:,}" for n in (*row, sum(row)))] for name, row in counts.items()),
    ]
    others = ", ".join(
        f"{len(store.select(word)):,} {words}"
        for word, words in (
            ("unlabelled", "unlabelled"),
            ("unsure", "unsure"),
            ("conflict", "in conflict"),
            ("bulk", "accepted in bulk"),
        )
    )
    return Section("Labels", [f"{len(store.items):,} items: {others}."], table)


def _scores(store: Store, model: Model, progress: Progress) -> Section:
    title = "Scores on this project's labels"
    try:
        evaluation = evaluate_project(store, model, MAX_SCORED, progress=progress)
    except Cancelled:
        raise
    except VclassError as error:
        return Section(title, [str(error)])
    note = "Objects that the model was trained on, and labels accepted in bulk, are left out. "
    note += "A queue offers the hardest items, so if these came from one, the model does better on the others."
    return Section(title, [note], score_rows(evaluation))
