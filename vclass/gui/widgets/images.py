"""Turning arrays into Qt images."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QApplication

from vclass.core.items import Array


def ink_colour() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Text)


def ink_image(ink: Array, colour: QColor) -> QImage:
    """Ink from 0 to 1 as the opacity of one colour."""
    opacity = np.arange(256, dtype=np.uint32)
    red, green, blue = (opacity * part // 255 for part in (colour.red(), colour.green(), colour.blue()))
    return argb_image((opacity << 24 | red << 16 | green << 8 | blue)[(ink * 255).astype(np.uint8)])


def argb_image(pixels: Array) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied).copy()
