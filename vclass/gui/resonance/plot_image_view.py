"""Somebody's plot of an angle, beside what the model sees of it."""

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Array
from vclass.gui.resonance.series_view import ANGLE_RANGES, MODEL_AXES
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.image_view import ImageView
from vclass.gui.widgets.images import argb_image
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.thumbnail_plot import ThumbnailPlot
from vclass.resonance.angles import AngleImage
from vclass.workflows.session import Session


def _pixels_image(pixels: Array) -> QImage:
    """`pixels` is grey or RGB."""
    channels = np.atleast_3d(pixels).astype(np.uint32)
    red, green, blue = np.moveaxis(np.broadcast_to(channels, (*channels.shape[:2], 3)), 2, 0)
    return argb_image(0xFF000000 | red << 16 | green << 8 | blue)


class PlotImageView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.original = ImageView()
        self._model_input = ThumbnailPlot()
        self._model_input.set_labels(*MODEL_AXES)
        self._model_input.axes.getAxis("left").setTickSpacing(levels=[(90, 0)])
        self.axis = combo_box(
            list(ANGLE_RANGES),
            lambda: self._set_angle_range(session.selected_rows),
            "An image cannot tell; it swaps aligned and antialigned",
        )
        self.axis_for_all = button("Same for all listed", lambda: self._set_angle_range(session.order.tolist()))
        pair = row(self.original, self._model_input)
        pair.setStretch(0, 1)
        pair.setStretch(1, 1)
        controls = row(text_label("This plot's angle axis runs"), self.axis, self.axis_for_all, None)
        self.setLayout(column(pair, controls, grow=pair))

    def show_image(self, image: AngleImage, ink: Array) -> None:
        self.original.show_image(_pixels_image(image.pixels))
        self._model_input.show_thumbnail(Thumbnail(ink, (0, 1), (0, 360)))
        self.axis.setCurrentIndex(1 if image.bottom_deg else 0)

    def clear(self) -> None:
        self.original.show_image(QImage())
        self._model_input.show_thumbnail(None)

    def _set_angle_range(self, rows: list[int]) -> None:
        angle_range = "-180..180" if ANGLE_RANGES[self.axis.currentText()] else "0..360"
        self._session.items.edit(rows, {"angle_range": angle_range})
