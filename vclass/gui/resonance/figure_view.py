"""Somebody's figure, with its panels numbered so that one can be clicked."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.items import Array
from vclass.gui.widgets.image_view import ImageView
from vclass.gui.widgets.images import argb_image
from vclass.resonance.analysis.plots.panels import Panel
from vclass.resonance.analysis.plots.plot import Plot


def _pixels_image(pixels: Array) -> QImage:
    """`pixels` is grey or RGB."""
    channels = np.atleast_3d(pixels).astype(np.uint32)
    red, green, blue = np.moveaxis(np.broadcast_to(channels, (*channels.shape[:2], 3)), 2, 0)
    return argb_image(0xFF000000 | red << 16 | green << 8 | blue)


class FigureView(ImageView):
    panel_clicked = Signal(int)
    """With its number, from 1."""

    def __init__(self) -> None:
        super().__init__()
        self._plot = Plot([])

    def show_figure(self, pixels: Array | None, plot: Plot) -> None:
        self._plot = plot
        self.setCursor(Qt.CursorShape.PointingHandCursor if self._offers_choice else Qt.CursorShape.ArrowCursor)
        self.show_image(QImage() if pixels is None else _pixels_image(pixels))

    @property
    def _offers_choice(self) -> bool:
        return len(self._plot.panels) > 1 or self._plot.skip_reason == "no_such_panel"

    def rectangle_of(self, panel: Panel) -> QRectF:
        scale = min(self.width() / self.image.width(), self.height() / self.image.height())
        left, top = (self.width() - scale * self.image.width()) / 2, (self.height() - scale * self.image.height()) / 2
        return QRectF(left + scale * panel.left, top + scale * panel.top, scale * panel.width, scale * panel.height)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.image.isNull() or not self._offers_choice:
            return
        with QPainter(self) as painter:
            side = painter.fontMetrics().height() + 2
            for number, panel in enumerate(self._plot.panels, 1):
                chosen = panel == self._plot.panel
                colour, rectangle = QColor(GREEN if chosen else VERMILION), self.rectangle_of(panel)
                painter.setPen(QPen(colour, 3 if chosen else 1))
                painter.drawRect(rectangle)
                badge = QRectF(rectangle.right() - side, rectangle.top(), side, side)
                painter.fillRect(badge, colour)
                painter.setPen(QColor("white"))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._offers_choice and event.button() == Qt.MouseButton.LeftButton:
            for number, panel in enumerate(self._plot.panels, 1):
                if self.rectangle_of(panel).contains(event.position()):
                    self.panel_clicked.emit(number)
                    return
