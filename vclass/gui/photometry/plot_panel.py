"""The controls of what the plots show. Their choices hold from item to item."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from vclass.core.errors import UsageError
from vclass.gui.photometry.fields import positive_number
from vclass.gui.widgets.controls import combo_box, text_field
from vclass.gui.widgets.layouts import row
from vclass.photometry.data.units import UNITS
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.plots.views import VIEWS


class PlotPanel(QWidget):
    changed = Signal(dict)
    """With fields of the `Inspection`."""
    refused = Signal(object)

    def __init__(self, last_views: list[str], part_chosen: Callable[[], object]) -> None:
        super().__init__()
        self._last_views = last_views
        self.part = combo_box([], part_chosen, "The visit to show, or the band whose spectrum is made")
        self.part.setSizeAdjustPolicy(self.part.SizeAdjustPolicy.AdjustToContents)
        self.unit = combo_box(
            list(UNITS), lambda: self.changed.emit({"unit": self.unit.currentText()}), "The unit of frequencies"
        )
        tip = "Dates show the gaps at their true length"
        self.time = combo_box(
            ["Elapsed time", "Dates"], lambda: self.changed.emit({"dates": bool(self.time.currentIndex())}), tip
        )
        titles = [VIEWS[view].title for view in last_views]
        self.last = combo_box(titles, lambda: self.choose_last(self.last_view), "What the last plot shows")
        self.window_length = self._field("Window (h)", "window_s", 3600, "Of the sliding FT; empty to suit the zoom")
        self.spacing = self._field("Spacing (s)", "spacing_s", 1, "Of the échelle diagram; empty for the best")
        layout = row(self.part, self.unit, self.time, self.last, self.window_length, self.spacing, None)
        layout.setContentsMargins(4, 4, 4, 4)
        self.setLayout(layout)
        self.choose_last(last_views[0])

    def _field(self, hint: str, name: str, factor: float, tip: str) -> QLineEdit:
        def typed(text: str) -> None:
            try:
                number: Any = positive_number(text, hint)
                self.changed.emit({name: number and factor * number})
            except UsageError as error:
                self.refused.emit(error)

        return text_field(hint, typed, tip, 6)

    @property
    def last_view(self) -> str:
        return self._last_views[self.last.currentIndex()]

    def choose_last(self, view: str) -> None:
        self.last.setCurrentIndex(self._last_views.index(view))
        self.window_length.setVisible(view == "sliding")
        self.spacing.setVisible(view == "echelle")
        self.changed.emit({})

    def show_parts(self, shown: Inspection | None) -> None:
        """Each entry holds the arguments of `Inspection.of`."""
        self.part.clear()
        if shown and shown.star:
            for band in dict.fromkeys([shown.curve.band, *(curve.band for curve in shown.star.curves)]):
                self.part.addItem(f"Band {band}" if band else "One band", {"band": band})
        elif shown:
            count = len(shown.curve.visit_starts)
            self.part.addItem("All visits" if count > 1 else "One visit", {})
            for visit in range(1, count + 1) if count > 1 else ():
                self.part.addItem(f"Visit {visit}", {"visit": visit})
            self.time.setItemText(1, shown.clock.title)
        self.part.setEnabled(self.part.count() > 1)
        self.time.setHidden(bool(shown and shown.star))
