"""Inspecting a resonant argument: a series, an orbit, or somebody's plot of one."""

from typing import Any

from PySide6.QtWidgets import QStackedWidget

from vclass.core.items import Array, Item
from vclass.gui.resonance.plot_image_view import PlotImageView
from vclass.gui.resonance.series_view import SeriesPlotData, SeriesView
from vclass.gui.science_views import InspectView
from vclass.gui.widgets.layouts import column
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.angles import AngleImage
from vclass.workflows.session import Session


class AngleView(InspectView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.series = SeriesView(session)
        self.image = PlotImageView(session)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.series)
        self._pages.addWidget(self.image)
        self.setLayout(column(self._pages))

    def prepare(self, item: Item) -> SeriesPlotData | Array:
        if isinstance(item.data, AngleImage):
            return angle_image(item.data)
        return SeriesPlotData.of(item)

    def show_item(self, item: Item | None, prepared: Any) -> None:
        if item is None:
            self.series.show_series(None)
            self.image.clear()
        elif isinstance(item.data, AngleImage):
            self._pages.setCurrentWidget(self.image)
            self.image.show_image(item.data, prepared)
        else:
            self._pages.setCurrentWidget(self.series)
            self.series.show_series(prepared)
