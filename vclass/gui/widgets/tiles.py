"""Painting a thumbnail with its captions."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from vclass.core.figures.colours import VERMILION
from vclass.core.figures.thumbnails import Thumbnail
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.marks import to_pixels
from vclass.gui.widgets.theme import BORDER, colour

SHAPE = (100, 150)


def tile_image(picture: Thumbnail, shape: tuple[int, int] = SHAPE) -> QImage:
    """Safe to call in any thread."""
    image = QImage(shape[1], shape[0], QImage.Format.Format_RGB32)
    image.fill(QApplication.palette().color(QPalette.ColorRole.Base))
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(image.rect(), ink_image(picture.ink, ink_colour()))
        if picture.line is not None and np.isfinite(picture.line).any():
            x, known = np.linspace(*picture.x_range, len(picture.line)), np.isfinite(picture.line)
            across, down = to_pixels(
                x[known], picture.line[known].astype(float), picture.x_range, picture.y_range, shape
            )
            painter.setPen(QPen(QColor(VERMILION), 1.3))
            painter.drawPolyline(pg.functions.arrayToQPolygonF(across, down.clip(-1000, 1000)))
    return image


def paint_tile(
    painter: QPainter,
    cell: QRect,
    image: QImage | None,
    title: str,
    captions: tuple[str, ...],
    frame: QPen | None = None,
) -> QRect:
    """The title goes above and the captions below. Returns the picture's place."""
    line = painter.fontMetrics().height()
    picture = QRect(
        cell.x() + 6, cell.y() + line + 5, cell.width() - 12, cell.height() - (1 + len(captions)) * line - 12
    )
    if image:
        painter.drawImage(picture, image)
    painter.setPen(frame or QPen(colour(BORDER), 1))
    painter.drawRect(picture)
    painter.setPen(ink_colour())
    tops = [cell.y() + 2, *(picture.bottom() + 4 + n * line for n in range(len(captions)))]
    for text, top in zip((title, *captions), tops, strict=True):
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, cell.width() - 4)
        painter.drawText(QRect(cell.x(), top, cell.width(), line), Qt.AlignmentFlag.AlignCenter, text)
    return picture


class Tile(QWidget):
    """One thumbnail on its own."""

    def __init__(self, captions: int = 0, height: int = SHAPE[0]) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._words: tuple[str, tuple[str, ...]] = ("", ("",) * captions)
        self.setFixedHeight(height + (1 + captions) * self.fontMetrics().height() + 12)
        self.setMinimumWidth(90)

    def sizeHint(self) -> QSize:
        return QSize(SHAPE[1] + 12, self.height())

    def show_tile(self, image: QImage | None, title: str, *captions: str) -> None:
        self.image = image
        self._words = (title, captions)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            paint_tile(painter, self.rect(), self.image, *self._words)
