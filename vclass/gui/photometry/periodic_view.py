"""Inspecting a star: its fold first, and the choice of its period."""

import html
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from vclass.core.figures.colours import GREY
from vclass.core.items import Item
from vclass.core.text_tables import with_error
from vclass.gui.photometry.periodic_plots import StarPlotData, StarPlots
from vclass.gui.science_views import InspectView, MapAxes, ScienceViews
from vclass.gui.widgets.controls import button, combo_box, configured
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, text_label
from vclass.photometry.periodic.analysis import DETECTION_FAP
from vclass.photometry.periodic.choices import PERIOD_EDIT, Choice, peak_near, period_choices
from vclass.photometry.periodic.period import Period
from vclass.photometry.periodic.star import Star
from vclass.workflows.session import Session

MIN_PERIOD_D, MAX_PERIOD_D = 1e-5, 1e6
BY_WAVELENGTH = "uUBgcVroRiIzyJHK"


@dataclass(frozen=True)
class Prepared:
    plots: StarPlotData
    choices: list[Choice]


class StarView(InspectView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.data: StarPlotData | None = None
        self._choices: list[Choice] = []
        self.plots = StarPlots()
        self.plots.period_clicked.connect(self._peak_clicked)
        self.choice = combo_box([], self._chosen, "P steps through these periods, and Shift+P back")
        self.typed = configured(QLineEdit(), placeholderText="Other period (d)", maximumWidth=120)
        self.typed.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.typed.returnPressed.connect(self._period_typed)
        self.double = button("×2", lambda: self._multiply(2), "Fold on twice the period")
        self.halve = button("÷2", lambda: self._multiply(0.5), "Fold on half the period")
        for small in (self.double, self.halve):
            small.setFixedWidth(40)
        self.aligned = configured(QCheckBox("Align bands"), checked=True)
        self.aligned.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.aligned.clicked.connect(self._draw)
        self.facts = ElidedLabel()
        self._legend = text_label(wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._problem = ErrorLabel()
        controls = row(self.choice, self.double, self.halve, self.typed, None, self.aligned)
        self.setLayout(column(controls, self._problem, self.facts, self.plots, self._legend, grow=self.plots))

    def keys(self) -> dict[str, Callable[[], object]]:
        return {"P": lambda: self.step(1), "Shift+P": lambda: self.step(-1)}

    def prepare(self, item: Item) -> Prepared:
        assert isinstance(item.data, Star)
        return Prepared(StarPlotData.of(item.data), period_choices(item.data))

    def show_item(self, item: Item | None, prepared: Prepared | None) -> None:
        self.data = prepared.plots if prepared else None
        self._choices = prepared.choices if prepared else []
        self._problem.show_message("")
        self.choice.clear()
        self.choice.addItems([f"{choice.title}: {choice.period_d:.7g} d" for choice in self._choices])
        self.choice.setCurrentIndex(next((n for n, choice in enumerate(self._choices) if choice.is_current), -1))
        for control in (self.choice, self.typed, self.double, self.halve):
            control.setEnabled(bool(self._choices))
        self.aligned.setEnabled(self.data is not None and len(self.data.points.bands) > 1)
        self._draw()

    def _draw(self) -> None:
        if self.data is None:
            self.plots.clear_marks()
            self.facts.setText("")
            self._legend.setText("")
            return
        self.plots.show_star(self.data, self.aligned.isChecked())
        self.facts.setText(_describe(self.data))
        self._legend.setText(_legend(self.data, self.aligned.isChecked()))

    def step(self, direction: int) -> None:
        if self._choices and self.isVisible():
            self.choice.setCurrentIndex((self.choice.currentIndex() + direction) % len(self._choices))
            self._chosen()

    def _chosen(self) -> None:
        choice = self._choices[self.choice.currentIndex()]
        self._set_period(None if choice.is_automatic else choice.period_d)

    def _multiply(self, factor: float) -> None:
        if self.data and self.data.period:
            self._set_period(factor * self.data.period.period_d)

    def _peak_clicked(self, period_d: float) -> None:
        if self.data and self.data.period:
            self._set_period(peak_near(self.data.star, period_d))

    def _period_typed(self) -> None:
        try:
            period_d = float(self.typed.text().replace(",", "."))
        except ValueError:
            period_d = np.nan
        if not MIN_PERIOD_D <= period_d <= MAX_PERIOD_D:
            self._problem.show_message(f"Give a period in days, from {MIN_PERIOD_D:.5f} to {MAX_PERIOD_D:,.0f}.")
            return
        self.typed.clear()
        self.typed.clearFocus()
        self._set_period(period_d)

    def _set_period(self, period_d: float | None) -> None:
        if self._session.row is not None:
            self._session.items.edit([self._session.row], {PERIOD_EDIT: period_d}, "choice of the period")


def _describe(data: StarPlotData) -> str:
    period = data.period
    if period is None:
        return "Too few points to search for a period."
    if not period.holds and period.fap < DETECTION_FAP:
        return "No period that clearly repeats. The best fold is shown."
    if not period.holds:
        return f"No period. The best fold is shown; its false-alarm probability is {_odds(period)}."
    parts = [
        f"P = {period.period_d:.7g} d"
        if period.error_d is None
        else f"P = {with_error(period.period_d, period.error_d)} d"
    ]
    if data.points.has_amplitude:
        parts.append(f"amplitude {period.fit.amplitude * period.fit.series.scales[data.main_band]:.3g} mag")
    parts += [f"epoch {period.epoch_d:.4f}", f"false-alarm probability {_odds(period)}"]
    return ", ".join(parts)


def _odds(period: Period) -> str:
    return "under 1e-30" if period.fap < 1e-30 else f"{period.fap:.2g}"


def _legend(data: StarPlotData, aligned: bool) -> str:
    entries = []
    bands = zip(data.points.bands, data.colours, data.shifts(), strict=True)
    for name, colour, shift in sorted(bands, key=lambda band: BY_WAVELENGTH.find(band[0][-1:])):
        moved = f"{shift:+.2f}".replace("-", "−") if aligned and abs(shift) >= 0.005 else ""
        entries.append((colour, "●", "&nbsp;".join(filter(None, [html.escape(name) or "points", moved]))))
    if count := int(np.sum(~data.points.kept)):
        entries.append((GREY, "×", f"{count:,}&nbsp;left&nbsp;out"))
    keys = [f"<span style='color:{colour}'>{mark}</span>&nbsp;{text}" for colour, mark, text in dict.fromkeys(entries)]
    if data.period and data.period.holds:
        keys.append("—&nbsp;fit")
    if data.folded and data.folded.trend is not None:
        keys.append("the trend drawn against time is taken out of the fold")
    return " &nbsp; ".join(keys)


class StarViews(ScienceViews):
    items_title = "stars"
    preview = "fold"
    map_axes = (MapAxes("period_d", "amplitude_mag", log_y=True, log_x=True),)
    archives = ("SIMBAD", "MAST")
    key_help = (
        ("P, Shift+P", "Fold a star on the next or previous of its periods: the runners-up, ×2 and ÷2"),
        ("Shift-click on the periodogram", "Fold a star on that peak"),
    )

    def inspect_view(self, session: Session) -> InspectView:
        return StarView(session)
