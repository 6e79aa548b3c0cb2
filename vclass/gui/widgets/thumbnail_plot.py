"""A thumbnail as a plot with axes."""

import numpy as np

from vclass.core.figures.colours import VERMILION
from vclass.core.figures.thumbnails import Thumbnail
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.marks import Picture, Trace
from vclass.gui.widgets.plots import Plots, relabel

LARGE_SHAPE = (200, 400)


class ThumbnailPlot(Plots):
    def __init__(self) -> None:
        super().__init__()
        self.axes = self.add(0, 0, "", "")
        self.picture = Picture(self.axes)
        self._line = Trace(self.axes, VERMILION)

    def set_labels(self, x_label: str, y_label: str) -> None:
        relabel(self.axes, "bottom", x_label)
        relabel(self.axes, "left", y_label)

    def show_thumbnail(self, shown: Thumbnail | None) -> None:
        self.clear_marks()
        if shown is None:
            return
        self.picture.set_image(ink_image(shown.ink, ink_colour()), shown.x_range, shown.y_range)
        if shown.line is not None:
            self._line.set(np.linspace(*shown.x_range, len(shown.line)), shown.line)
        self.frame(self.axes, shown.x_range, shown.y_range)
