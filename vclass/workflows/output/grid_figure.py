"""The figure of Carruba et al. (2022, Fig. 1): thumbnails with the id above, class and probability below."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from vclass.core.figures.colours import VERMILION, class_colour
from vclass.core.figures.pages import literal
from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Cell
from vclass.core.tasks import Task
from vclass.sciences.thumbnails import tile_caption, views_for

PAGE_ITEMS = 20
THUMBNAIL_SHAPE = (170, 210)
CELL_IN, MARGIN_IN = (2.2, 2.15), 0.45


def grid_page(tiles: Sequence[tuple[Mapping[str, Cell], Thumbnail]], task: Task, view: str, title: str = "") -> Figure:
    columns = min(len(tiles), max(5, int(np.ceil(np.sqrt(len(tiles))))))
    rows = -(-len(tiles) // columns)
    width, height = columns * CELL_IN[0] + MARGIN_IN, rows * CELL_IN[1] + 2 * MARGIN_IN
    figure = Figure(figsize=(width, height))
    for n, (record, picture) in enumerate(tiles):
        left = MARGIN_IN + n % columns * CELL_IN[0] + 0.4
        bottom = MARGIN_IN + (rows - 1 - n // columns) * CELL_IN[1] + 0.55
        axes = figure.add_axes((left / width, bottom / height, 1.65 / width, 1.33 / height))
        extent = (*picture.x_range, *picture.y_range)
        axes.imshow(picture.ink, cmap="Greys", vmin=0, vmax=1, extent=extent, aspect="auto")
        if picture.line is not None:
            axes.plot(np.linspace(*picture.x_range, len(picture.line)), picture.line, color=VERMILION, linewidth=0.8)
        axes.set(xlim=picture.x_range, ylim=picture.y_range)
        axes.locator_params(nbins=3)
        if picture.y_ticks:
            axes.set_yticks(picture.y_ticks)
        axes.tick_params(labelsize=6, length=2, pad=1)
        name = str(record["id"])
        axes.set_title(literal(name), fontsize=min(9, max(4, 220 / max(len(name), 1))), pad=4)
        axes.set_xlabel(literal("\n".join(tile_caption(task, record))), fontsize=8, labelpad=2)
        if record.get("label"):
            for spine in axes.spines.values():
                spine.set(color=class_colour(task.class_names.index(str(record["label"]))), linewidth=2.5)
    x_label, y_label = views_for(task)[view]
    figure.supxlabel(x_label, y=0.15 / height, fontsize=10)
    figure.supylabel(y_label, x=0.15 / width, fontsize=10)
    figure.suptitle(literal(title), y=1 - 0.12 / height, fontsize=10)
    return figure
