"""The figure of Carruba et al. (2022, Fig. 1): thumbnails with the id above, class and probability below."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from vclass.core.figures.colours import VERMILION, class_colour
from vclass.core.figures.pages import literal
from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Array, Cell
from vclass.core.parameters import Range
from vclass.core.tasks import Task
from vclass.sciences.thumbnails import tile_caption, views_for

PAGE_ITEMS = 20
THUMBNAIL_SHAPE = (170, 210)
CELL_IN, TILE_IN, MARGIN_IN, TICK_IN = (2.2, 2.28), (1.65, 1.33), 0.45, 0.03


def grid_page(tiles: Sequence[tuple[Mapping[str, Cell], Thumbnail]], task: Task, view: str, title: str = "") -> Figure:
    """All tiles are drawn in one set of axes, in inches, since matplotlib takes 30 ms for each further one."""
    columns = min(len(tiles), max(5, int(np.ceil(np.sqrt(len(tiles))))))
    rows = -(-len(tiles) // columns)
    width, height = columns * CELL_IN[0] + MARGIN_IN, rows * CELL_IN[1] + 2 * MARGIN_IN
    figure = Figure(figsize=(width, height))
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height), autoscale_on=False)
    page.set_axis_off()
    for n, (record, picture) in enumerate(tiles):
        left = MARGIN_IN + n % columns * CELL_IN[0] + 0.4
        bottom = MARGIN_IN + (rows - 1 - n // columns) * CELL_IN[1] + 0.68
        name, middle = str(record["id"]), left + TILE_IN[0] / 2
        frame = Rectangle((left, bottom), *TILE_IN, fill=False, linewidth=0.8, zorder=3)
        if record.get("label"):
            frame.set(color=class_colour(task.class_names.index(str(record["label"]))), linewidth=2.5)
        page.add_artist(frame)
        _draw_tile(page, picture, frame)
        caption = "\n".join(filter(None, tile_caption(task, record)))
        size = min(9, max(4, 220 / max(len(name), 1)))
        page.text(middle, bottom + TILE_IN[1] + 0.06, literal(name), size=size, ha="center")
        page.text(middle, bottom - 0.16, literal(caption), size=8, ha="center", va="top")
    x_label, y_label = views_for(task)[view]
    figure.supxlabel(x_label, y=0.15 / height, fontsize=10)
    figure.supylabel(y_label, x=0.15 / width, fontsize=10)
    figure.suptitle(literal(title), y=1 - 0.12 / height, fontsize=10)
    return figure


def _draw_tile(page: Axes, picture: Thumbnail, frame: Rectangle) -> None:
    (left, bottom), (right, top) = frame.get_bbox().get_points()

    def place(values: ArrayLike, limits: Range, start: float, end: float) -> Array:
        return np.asarray(start + (np.asarray(values) - limits[0]) / (limits[1] - limits[0] or 1) * (end - start))

    shades = (255 - 255 * np.clip(picture.ink, 0, 1)).astype(np.uint8)
    page.imshow(np.dstack([shades] * 3), extent=(left, right, bottom, top), aspect="auto", interpolation="none")
    if picture.line is not None:
        y = place(picture.line, picture.y_range, bottom, top).clip(bottom, top)
        page.plot(np.linspace(left, right, len(y)), y, color=VERMILION, linewidth=0.8)
    marks = []
    for value in _ticks(picture.x_range):
        marks.append([(x := float(place(value, picture.x_range, left, right)), bottom), (x, bottom - TICK_IN)])
        page.text(x, bottom - 1.5 * TICK_IN, _number(value), size=6, ha="center", va="top")
    for value in picture.y_ticks or _ticks(picture.y_range):
        marks.append([(left, height := float(place(value, picture.y_range, bottom, top))), (left - TICK_IN, height)])
        page.text(left - 1.5 * TICK_IN, height, _number(value), size=6, ha="right", va="center_baseline")
    page.add_collection(LineCollection(marks, colors="black", linewidths=0.8), autolim=False)


def _ticks(limits: Range) -> list[float]:
    low, high = sorted(limits)
    values = np.asarray(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
    return [float(value) for value in values if low <= value <= high]


def _number(value: float) -> str:
    return f"{round(value, 12) + 0:.7g}".replace("-", "−")
