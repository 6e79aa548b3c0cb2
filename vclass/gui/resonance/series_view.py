"""An angle series or an orbit: what was found in words, its plots, and for an orbit the other arguments."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.items import Item
from vclass.core.parameters import Range
from vclass.gui.resonance.candidate_list import CandidateList, Choice, choices_of
from vclass.gui.resonance.chart_plots import CIRCULATES, LIBRATES, ChartPages
from vclass.gui.resonance.saving import ask_to_save_figure
from vclass.gui.widgets.controls import button, combo_box, icon_button, refill, text_field
from vclass.gui.widgets.drag_view import PAN
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, legend_label, text_label
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.charts import Shown
from vclass.resonance.descriptions import describe_finding, describe_orbit, describe_proper_elements
from vclass.resonance.edits import redrawn
from vclass.resonance.orbit import Orbit
from vclass.resonance.times import typed_years, years_text
from vclass.sciences.protocol import Edits
from vclass.workflows.session import Session

ANGLE_RANGES = {"centred": None, "0…360°": 0.0, "−180…180°": -180.0}
"""The angle at the bottom of a plot, by the title of its range."""
PAGES = {"elements": "a, e and i", "periodogram": "periodogram", "portrait": "portrait", "system": "system"}
DRAGS = {"drag to pan": PAN, LIBRATES: LIBRATES, CIRCULATES: CIRCULATES}


@dataclass(frozen=True, eq=False)
class SeriesPlotData:
    """All that the plots need, computed in the background."""

    shown: Shown
    words: str
    choices: list[Choice]

    @classmethod
    def of(cls, item: Item) -> "SeriesPlotData":
        shown, orbit = Shown.of(item), item.data if isinstance(item.data, Orbit) else None
        words = describe_orbit(orbit, shown.finding) if orbit else describe_finding(shown.finding)
        words = f"{words} {describe_proper_elements(shown.finding.series)}".strip()
        return cls(shown, words, choices_of(orbit) if orbit else [])


class SeriesView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._data: SeriesPlotData | None = None
        self._view = self._wanted_view = ""
        self.argument = ElidedLabel(bold=True)
        self.words = text_label(wrap=True)
        self.problem = ErrorLabel()
        self.pages = ChartPages()
        self.pages.dragged.connect(self._mark)
        self.pages.bar_clicked.connect(lambda name: self._edit({"argument": name}))
        self.candidates = CandidateList(session)
        self.candidates.refused.connect(self.problem.show_message)
        self.candidates.hide()
        self.page = combo_box([], self._choose_page, "What stands beside the angle")
        self.range = combo_box(list(ANGLE_RANGES), self._redraw, "The range of the angle axis")
        tip = "Shift-drag always marks libration, and Ctrl-drag circulation"
        self.drag = combo_box(list(DRAGS), lambda: self.pages.set_mode(DRAGS[self.drag.currentText()]), tip)
        self.unmark = button("Unmark", self._unmark, "Go back to the stretches that vclass finds")
        tip = (
            "The σ of the Gaussian low-pass filter, such as 60 kyr. Type 0 for none, or nothing to leave it to vclass."
        )
        self.filter = text_field("Filter: 88.8 kyr", self._set_filter, tip, 8)
        self.save = icon_button("content-save", self._save, "Save these plots for print")
        legend = legend_label([(GREEN, "▮ librating"), (VERMILION, "● filtered")])
        legend.setWordWrap(False)
        controls = row(self.page, self.range, self.filter, self.drag, self.unmark, None, self.save)
        head = row(self.argument, legend, grow=self.argument)
        left = column(head, self.words, self.problem, self.pages, controls, grow=self.pages)
        self.setLayout(row(left, self.candidates, grow=left))
        session.columns_changed.connect(self._redraw)

    def _redraw(self) -> None:
        self.show_series(self._data)

    def show_series(self, data: SeriesPlotData | None) -> None:
        self._data = data
        self.problem.show_message()
        for control in (self.candidates, self.filter, self.unmark, self.save):
            control.setEnabled(data is not None)
        if data is None:
            self.argument.setText("")
            self.words.clear()
            self.pages.clear()
            return
        blind, orbit = self._session.columns.blind, data.shown.item.data
        shown = replace(data.shown, bottom_deg=ANGLE_RANGES[self.range.currentText()], blind=blind)
        finding, track = shown.finding, shown.finding.libration.track
        if argument := finding.argument:
            names = dict.fromkeys([title_of(argument.name), argument.name])
            self.argument.setText(f"{' = '.join(names)}:  {argument.formula}")
        else:
            self.argument.setText("")
        self.words.setText("" if blind else data.words)  # they would show the class during blind labelling
        self.candidates.setVisible(isinstance(orbit, Orbit) and not blind)
        if isinstance(orbit, Orbit):
            self.candidates.show_choices(orbit, data.choices)
        self.save.setEnabled(not blind)
        self.drag.setEnabled(not blind)
        self.unmark.setVisible(finding.is_marked and not blind)
        self.filter.setPlaceholderText(f"Filter: {years_text(track.filter_yr) if track.width else 'none'}")
        self.filter.setText("" if finding.series.filter_yr is None else years_text(finding.series.filter_yr))

        self._view = self._wanted_view if self._wanted_view in shown.views else shown.views[0]
        refill(self.page, [PAGES[view] for view in shown.views])
        self.page.setCurrentText(PAGES[self._view])
        self.page.setVisible(len(shown.views) > 1)
        self.pages.show_charts(shown.charts(self._view))

    def _choose_page(self) -> None:
        self._wanted_view = next(view for view, title in PAGES.items() if title == self.page.currentText())
        self._redraw()

    def _edit(self, edits: Edits) -> None:
        if self._data and self._session.row:
            self._session.items.edit([self._session.row], edits)

    def _set_filter(self, text: str) -> None:
        try:
            self._edit({"filter_yr": typed_years(text) if text else None})
        except UsageError as error:
            self.problem.show_message(error)

    def _mark(self, span: Range, _: object, mode: str) -> None:
        if not self._data or self._session.columns.blind:
            return
        if self._view == "system":
            self.problem.show_message("Stretches are marked on a planet's own argument. Choose another view.")
            return
        years = self._data.shown.unit[1]
        self._keep_marks(redrawn(self._data.shown.finding, (span[0] * years, span[1] * years), mode == LIBRATES))

    def _unmark(self) -> None:
        self._keep_marks(None)

    def _keep_marks(self, spans: list[list[float]] | None) -> None:
        assert self._data
        series = self._data.shown.finding.series
        if not isinstance(self._data.shown.item.data, Orbit):
            self._edit({"stretches": spans})
            return
        marks = {**(series.marks or {}), series.argument: spans}
        self._edit({"stretches": {name: own for name, own in marks.items() if own is not None} or None})

    def _save(self) -> None:
        if self._data:
            bottom_deg = ANGLE_RANGES[self.range.currentText()]
            ask_to_save_figure(self, self._session, self._data.shown.item, self._view, bottom_deg)
