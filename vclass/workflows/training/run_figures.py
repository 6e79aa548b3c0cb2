"""Training runs side by side, as in Carruba et al. (2022)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vclass.core.figures.colours import BLUE, ORANGE
from vclass.core.figures.pages import literal

Run = Mapping[str, Any]


def learning_curves(runs: Sequence[Run], measure: str) -> Figure:
    columns = min(len(runs), 4)
    rows = -(-len(runs) // columns)
    figure = Figure(figsize=(11, 0.8 + 2.3 * rows), layout="constrained")
    grid = figure.subplots(rows, columns, sharey=measure == "accuracy", squeeze=False).ravel()
    for axes, run in zip(grid, runs, strict=False):
        for key, name, colour in ((measure, "Training", BLUE), (f"val_{measure}", "Validation", ORANGE)):
            points = np.array([(epoch["epoch"], epoch.get(key, np.nan)) for epoch in run["history"]])
            axes.plot(*points.T, ".-", color=colour, label=name)
        axes.set_title(literal(run["run"]), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    for axes in grid[len(runs) :]:
        axes.set_visible(False)
    grid[0].legend(fontsize=8)
    figure.supxlabel("Epoch")
    figure.supylabel(measure.capitalize())
    return figure


def costs_and_scores(runs: Sequence[Run]) -> Figure:
    titles = {"seconds": "Training time (s)", "peak_memory_mb": "Peak memory (MB)", "accuracy": "Held-out accuracy"}
    titles |= {"f_beta": "Held-out weighted F-β"}
    titles |= {"test_accuracy": "Accuracy on the test project"} if "test_accuracy" in runs[0] else {}
    figure = Figure(figsize=(11, 1.2 + 0.3 * len(runs)), layout="constrained")
    for axes, (key, title) in zip(figure.subplots(1, len(titles), sharey=True), titles.items(), strict=True):
        values = [run.get(key) or 0 for run in reversed(runs)]
        bars = axes.barh([literal(run["run"]) for run in reversed(runs)], values, color=BLUE)
        axes.bar_label(bars, fmt="%.3f" if max(values) <= 1 else "%.0f", fontsize=7, padding=2)
        axes.set_xlabel(title, fontsize=9)
        axes.margins(x=0.25)
    counts = {"held-out set": "accepted_one_by_one", "test project": "test_accepted_one_by_one"}
    said = [f"{runs[0][key]:,} in the {where}" for where, key in counts.items() if key in runs[0]]
    if said:
        figure.supxlabel(f"Labels accepted one by one: {', '.join(said)}", fontsize=8)
    return figure
