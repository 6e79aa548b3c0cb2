"""Loss and accuracy against epoch."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from vclass.core.figures.colours import BLUE, ORANGE
from vclass.core.figures.thumbnails import padded_range
from vclass.gui.widgets.layouts import column
from vclass.gui.widgets.marks import Dots, Trace
from vclass.gui.widgets.plots import Plots
from vclass.gui.widgets.text import legend_label


class LearningCurves(QWidget):
    def __init__(self, stacked: bool = False) -> None:
        super().__init__()
        self.history: Sequence[Mapping[str, float]] = ()
        self._plots = Plots()
        self._plots.setMinimumHeight(230 if stacked else 150)
        self._marks = {}
        for n, measure in enumerate(("loss", "accuracy")):
            cell = (n, 0) if stacked else (0, n)
            plot = self._plots.add(*cell, "Epoch", measure.capitalize())
            for key, colour in ((measure, BLUE), (f"val_{measure}", ORANGE)):
                self._marks[key] = (Trace(plot, colour, 2), Dots(plot, colour))
        legend = legend_label([(BLUE, "━ training"), (ORANGE, "━ validation")])
        self.setLayout(column(self._plots, legend, grow=self._plots))

    def show_history(self, history: Sequence[Mapping[str, float]], epochs: int = 0) -> None:
        self.history = history
        for key, marks in self._marks.items():
            points = np.array([(epoch["epoch"], epoch[key]) for epoch in history if key in epoch], float).reshape(-1, 2)
            for mark in marks:
                mark.set(*points.T)
        last = max(epochs, len(history), 2)
        for plot, measure in zip(self._plots.plots, ("loss", "accuracy"), strict=True):
            values = np.concatenate([self._marks[key][0].y_values for key in (measure, f"val_{measure}")])
            plot.getAxis("bottom").setTickSpacing(levels=[(math.ceil(last / 6), 0)])
            self._plots.frame(plot, (0.7, last + 0.3), padded_range(values) if len(values) else (0, 1))
