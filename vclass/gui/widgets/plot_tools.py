"""What floats over the plot under the pointer: the cursor's place, and buttons for log axes and for enlarging."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from vclass.core.text_tables import plain_number
from vclass.gui.widgets.controls import configured, icon_button
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.theme import Size, styled


def axis_reading(axis: pg.AxisItem, value: float, pixel: float) -> str:
    """The value as the axis's ticks would give it, to about a pixel."""
    steps = 1 / (2.3 * pixel) if axis.logMode else abs(value) / pixel
    digits = len(f"{steps:.0f}")
    (text,) = axis.tickStrings([value], 1.0, pixel)
    try:
        return plain_number(float(text), max(digits, 2))
    except ValueError:  # a date, or no tick at all
        return str(text)


class PlotTools(QFrame):
    def __init__(self, parent: QWidget, toggle_log: Callable[[int], object], enlarge: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.readout = styled(text_label(), Size.SMALL)
        self.logs = [styled(configured(QToolButton(), text=f"log {name}", checkable=True), Size.SMALL) for name in "xy"]
        for axis, log in enumerate(self.logs):
            log.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            log.clicked.connect(lambda _=False, axis=axis: toggle_log(axis))
        self.enlarge = icon_button("arrow-expand", enlarge, "Show this plot alone, or all of them again")
        self.enlarge.setCheckable(True)
        layout = row(self.enlarge, *self.logs, self.readout)
        layout.setContentsMargins(2, 0, 6, 0)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.hide()

    def follow(self, plot: pg.PlotItem, area: QRect, point: QPointF) -> None:
        """`area` is the plot's place in the widget, and `point` the cursor's in the plot's coordinates."""
        width, height = plot.getViewBox().viewPixelSize()
        x = axis_reading(plot.getAxis("bottom"), point.x(), abs(width) or 1)
        self.readout.setText(f"{x}, {axis_reading(plot.getAxis('left'), point.y(), abs(height) or 1)}")
        self.adjustSize()
        self.move(area.left() + 2, area.top())
        self.show()
