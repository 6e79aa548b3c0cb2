"""The Map as a figure for print."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from vclass.core.figures.colours import class_colour
from vclass.core.figures.pages import literal, save_pages
from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.project.store import Store
from vclass.sciences.targets import check_output

MAX_VECTOR_DOTS = 5000


class MapAxis(NamedTuple):
    title: str
    values: Array
    limits: Range
    """From left to right, or from the bottom up."""
    log: bool


def save_map(
    store: Store, path: Path, x: MapAxis, y: MapAxis, classes: Array, marks: Sequence[tuple[float, str]]
) -> None:
    """`classes` holds each point's position among the task's classes, or −1."""
    check_output(path, store.items.files())
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for position in dict.fromkeys(classes.tolist()):
        own = classes == position
        name = store.task.classes[position].title if position >= 0 else "No class"
        axes.scatter(
            x.values[own],
            y.values[own],
            s=14 if len(classes) < 1000 else 3,
            color=class_colour(position),
            linewidths=0,
            label=f"{literal(name)} ({own.sum():,})",
            rasterized=len(classes) > MAX_VECTOR_DOTS,
        )
    taken: list[float] = []
    for place, name in marks:
        is_free = all(abs(place - other) > abs(x.limits[1] - x.limits[0]) / 12 for other in taken)
        if is_free and min(x.limits) < place < max(x.limits):
            taken.append(place)
            axes.axvline(place, color="0.6", linestyle="--", linewidth=0.6)
            axes.text(place, 1.01, literal(name), transform=axes.get_xaxis_transform(), ha="center", fontsize=8)
    axes.set(xscale="log" if x.log else "linear", xlim=x.limits, xlabel=literal(x.title))
    axes.set(yscale="log" if y.log else "linear", ylim=y.limits, ylabel=literal(y.title))
    figure.legend(loc="outside right upper", frameon=False)
    save_pages(path, [figure])
