"""A plot's view in which dragging can mark a range in place of panning."""

from collections.abc import Collection
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

PAN = "pan"


class DragView(pg.ViewBox):
    """A drag does what `mode` says, unless Shift or Ctrl is held. The modes in `boxes` also take a vertical range."""

    dragged = Signal(object, object, str)
    """The horizontal range, the vertical one or None, and the mode."""

    def __init__(self, with_shift: str, with_control: str, boxes: Collection[str] = ()) -> None:
        super().__init__(enableMenu=False)
        self.mode = self._dragging = PAN
        self._held = {Qt.KeyboardModifier.ShiftModifier: with_shift, Qt.KeyboardModifier.ControlModifier: with_control}
        self._boxes = boxes

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            self._dragging = self._held.get(event.modifiers(), self.mode)
        if self._dragging == PAN or axis is not None or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        box, is_box = QRectF(event.buttonDownPos(), event.pos()).normalized(), self._dragging in self._boxes
        if not is_box:
            box.setTop(0)
            box.setBottom(self.height())
        self.updateScaleBox(box.topLeft(), box.bottomRight())
        if event.isFinish():
            self.rbScaleBox.hide()
            first, second = self.mapToView(box.bottomLeft()), self.mapToView(box.topRight())
            self.dragged.emit((first.x(), second.x()), (first.y(), second.y()) if is_box else None, self._dragging)
