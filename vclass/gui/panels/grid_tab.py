"""The Grid tab: the choice of view, size and grouping, over the grid."""

import numpy as np
from PySide6.QtWidgets import QWidget

from vclass.core.items import Array
from vclass.gui.panels.grid import Grid
from vclass.gui.widgets.controls import combo_box
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.settings import remember, remembered
from vclass.gui.widgets.text import ElidedLabel
from vclass.gui.widgets.theme import GAP, MUTED, Size, styled
from vclass.gui.widgets.tiles import SHAPE
from vclass.sciences.thumbnails import views_for
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.session.state import Sort

SHAPES = {"Small tiles": (64, 104), "Medium tiles": SHAPE, "Large tiles": (170, 270)}
GROUPINGS = {"Not grouped": None, "By prediction": "predicted", "By label": "label"}
LEGEND = "Frame: label, dotted if accepted in bulk.   Bar: prediction.   ≠: they differ.   Drag to select many."


class GridTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._views = views_for(session.task)
        self._grouping = LatestRequest(session.jobs)
        self.grid = Grid(session, next(iter(self._views)))
        self._axes = styled(ElidedLabel(), ink=MUTED)
        self.view = combo_box(list(self._views), self._view_chosen, "What the tiles show")
        self.tile_size = combo_box(list(SHAPES), self._size_chosen)
        self.tile_size.setCurrentText(remembered("tile size", "Medium tiles"))
        self.group = combo_box(list(GROUPINGS), self._group_chosen, "Grouping sorts the list")
        legend = styled(ElidedLabel(), Size.SMALL, ink=MUTED)
        legend.setText(LEGEND)
        controls = row(self.view, self._axes, self.group, self.tile_size, grow=self._axes)
        self.setLayout(column(controls, self.grid, legend, grow=self.grid, margin=GAP))
        session.order_changed.connect(self._find_groups)
        self._view_chosen()
        self.grid.set_shape(SHAPES[self.tile_size.currentText()])

    def _view_chosen(self) -> None:
        self.grid.view = self.view.currentText()
        x_label, y_label = self._views[self.grid.view]
        self._axes.setText(f"{y_label} against {x_label[0].lower()}{x_label[1:]}")
        self.grid.viewport().update()

    def _size_chosen(self) -> None:
        remember("tile size", self.tile_size.currentText())
        self.grid.set_shape(SHAPES[self.tile_size.currentText()])

    def _group_chosen(self) -> None:
        self._session.filter_and_sort(self._session.where, Sort(GROUPINGS[self.group.currentText()]))

    def _find_groups(self) -> None:
        """A list that is sorted by a class is shown in groups."""
        session, sortings = self._session, list(GROUPINGS.values())
        name, columns, order = session.sort.column, session.columns, session.order
        if session.queue_title or name not in sortings or name not in columns.by_name or not len(order):
            name = None
        self.group.setCurrentIndex(sortings.index(name))
        self._grouping.drop()

        def show(classes: Array) -> None:
            starts = np.flatnonzero(np.diff(classes, prepend=-2))
            self.grid.set_groups(starts, classes[starts].tolist())

        if name:
            self._grouping.request(lambda: columns.classes(name)[order], show)
