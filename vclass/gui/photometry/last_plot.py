"""The controls of the fourth plot: the sliding FT, the spectral window or the échelle diagram."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.core.parameters import Range
from vclass.gui.photometry.curve_plots import CurvePlots
from vclass.gui.photometry.fields import positive_number, text_field
from vclass.gui.widgets.controls import combo_box
from vclass.gui.widgets.layouts import row
from vclass.photometry.analysis.sliding import SlidingFT, sliding_ft, spectral_window
from vclass.photometry.inspection import VIEWS, Inspection
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest

KINDS = ("sliding", "window", "echelle")
SETTLE_MS = 200


class LastPlot(QWidget):
    """The sliding FT is computed again for the range that it, or the spectrum, has been zoomed to."""

    refused = Signal(object)

    def __init__(self, session: Session, plots: CurvePlots) -> None:
        super().__init__()
        self._plots = plots
        self._whole: Inspection | None = None
        self._sliding: SlidingFT | None = None
        self._window_h: float | None = None
        self._spacing_s: float | None = None
        self._zoom: tuple[Range | None, Range | None] = (None, None)
        self._request = LatestRequest(session.jobs)
        self.kinds = combo_box([VIEWS[kind] for kind in KINDS], self._draw, "What the fourth plot shows")
        self.window_length = text_field(
            "Window (h)", self._window_typed, "Of the sliding FT; empty to suit the zoom", 6
        )
        self.spacing = text_field("Spacing (s)", self._spacing_typed, "Of the échelle diagram; empty for the best", 6)
        self.spacing.hide()
        self.setLayout(row(self.kinds, self.window_length, self.spacing))
        self._zoomed = plots.last_plot
        self._timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._timer.timeout.connect(self._follow_zoom)
        self._listening = False
        plots.spectrum_plot.sigXRangeChanged.connect(partial(self._range_changed, plots.spectrum_plot))
        plots.last_plot.sigRangeChanged.connect(partial(self._range_changed, plots.last_plot))

    @property
    def kind(self) -> str:
        return KINDS[self.kinds.currentIndex()]

    def applied_to(self, shown: Inspection) -> Inspection:
        return replace(shown, sliding=self._sliding or shown.sliding, spacing_s=self._spacing_s)

    def show_star(self, shown: Inspection | None) -> None:
        if shown is None or self._whole is None or shown.curve is not self._whole.curve:
            self._zoom, self._sliding = (None, None), None
            self._timer.stop()
        self._whole = shown
        self._draw()

    def _range_changed(self, plot: object, *_: object) -> None:
        if self._listening and self.kind == "sliding":
            self._zoomed = plot
            self._timer.start()

    def _follow_zoom(self) -> None:
        if self._whole is None:
            return
        ranges = self._plots.zoom_of(self._zoomed)
        if self._zoomed is self._plots.spectrum_plot:
            extent, band = self._zoom[0], ranges[0] if ranges else None
        else:
            extent, band = ranges or (None, None)
        whole = self._whole.sliding
        zoom = _within(extent, whole.extent), _within(band, (0, 2 * whole.band_uhz[1]))
        if zoom != self._zoom or self._zoomed is self._plots.last_plot:
            self._zoom, self._sliding = zoom, None
            self._draw()

    def _draw(self) -> None:
        self._request.drop()
        self.window_length.setVisible(self.kind == "sliding")
        self.spacing.setVisible(self.kind == "echelle")
        if (shown := self._whole) is None:
            return
        if self.kind == "echelle":
            self._plots.show_echelle(self.applied_to(shown))
        elif self.kind == "window":
            work = partial(spectral_window, shown.curve, shown.window_reach_uhz)
            self._request.request(work, lambda window: self._plots.show_window(*window))
        elif self._sliding or (self._zoom == (None, None) and self._window_h is None):
            self._show_sliding(self._sliding)
        else:
            window_s = self._window_h and 3600 * self._window_h
            extent, band = self._zoom
            self._request.request(
                lambda: sliding_ft(shown.curve, shown.elapsed, window_s, band, extent), self._show_sliding
            )

    def _show_sliding(self, sliding: SlidingFT | None) -> None:
        if shown := self._whole:
            self._sliding, self._listening = sliding, False
            self._plots.show_sliding(self.applied_to(shown), (shown.sliding.extent, shown.sliding.band_uhz))
            self._listening = True

    def _window_typed(self, text: str) -> None:
        try:
            self._window_h, self._sliding = positive_number(text, "The window's length in hours"), None
        except UsageError as error:
            self.refused.emit(error)
        self._draw()

    def _spacing_typed(self, text: str) -> None:
        try:
            self._spacing_s = positive_number(text, "The spacing in seconds")
        except UsageError as error:
            self.refused.emit(error)
        self._draw()


def _within(chosen: Range | None, limits: Range) -> Range | None:
    """None if nothing of it is."""
    if chosen is None:
        return None
    low, high = max(chosen[0], limits[0]), min(chosen[1], limits[1])
    return (low, high) if high - low > 1e-6 * (limits[1] - limits[0]) else None
