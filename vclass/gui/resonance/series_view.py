"""An angle series or an orbit: what was found in words, its plots, and for an orbit the other arguments."""

from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QWidget

from vclass.core.figures.colours import GREEN, VERMILION
from vclass.core.items import Array
from vclass.gui.resonance.analysis_plots import AnalysisPlots
from vclass.gui.resonance.candidate_list import CandidateList, Choice, choices_of
from vclass.gui.resonance.element_plots import ElementPlots
from vclass.gui.widgets.controls import combo_box
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, legend_label, text_label
from vclass.resonance.analysis.finding import Finding, examine
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.analysis.libration import angle_periodogram
from vclass.resonance.angles import AngleSeries
from vclass.resonance.descriptions import describe_finding
from vclass.resonance.orbit import Orbit
from vclass.workflows.session import Session

ANGLE_RANGES = {"centred": None, "0…360°": 0.0, "−180…180°": -180.0}
"""The angle at the bottom of a plot, by the title of its range."""
PAGES = ("a, e and i", "periodogram")


@dataclass(frozen=True, eq=False)
class SeriesPlotData:
    """All that the plots need, computed in the background."""

    finding: Finding
    ink: Array
    periodogram: tuple[Array, Array]
    orbit: Orbit | None
    choices: list[Choice]

    @classmethod
    def of(cls, data: AngleSeries | Orbit) -> "SeriesPlotData":
        finding = examine(data)
        orbit = data if isinstance(data, Orbit) else None
        return cls(
            finding, angle_image(data), angle_periodogram(finding.libration), orbit, choices_of(orbit) if orbit else []
        )


class SeriesView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._data: SeriesPlotData | None = None
        self.argument = ElidedLabel(bold=True)
        self.words = text_label(wrap=True)
        self.problem = ErrorLabel()
        self.elements, self.analysis = ElementPlots(), AnalysisPlots()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.analysis)
        self._pages.addWidget(self.elements)
        self.candidates = CandidateList(session)
        self.candidates.refused.connect(self.problem.show_message)
        self.candidates.hide()
        self.page = combo_box(PAGES, self._redraw, "What stands beside the angle")
        self.range = combo_box(list(ANGLE_RANGES), self._redraw, "The range of the angle axis")
        legend = legend_label([(GREEN, "▮ librating"), (VERMILION, "● low-passed, where needed")])
        controls = row(legend, text_label("Show"), self.page, self.range, grow=legend)
        left = column(self.argument, self.words, self.problem, self._pages, controls, grow=self._pages)
        self.setLayout(row(left, self.candidates, grow=left))
        session.columns_changed.connect(self._redraw)

    def _redraw(self) -> None:
        self.show_series(self._data)

    def show_series(self, data: SeriesPlotData | None) -> None:
        self._data = data
        self.problem.show_message()
        self.candidates.setEnabled(data is not None)
        if data is None:
            self.argument.setText("")
            self.words.clear()
            self.elements.clear_marks()
            self.analysis.clear_marks()
            return
        finding, blind = data.finding, self._session.columns.blind
        self.argument.setVisible(finding.argument is not None)
        if finding.argument:
            self.argument.setText(f"{finding.argument.name}:  {finding.argument.formula}")
        # The words would give the class away.
        self.words.setText("" if blind else describe_finding(finding))
        self.candidates.setVisible(data.orbit is not None and not blind)
        if data.orbit:
            self.candidates.show_choices(data.orbit, data.choices)

        bottom_deg = ANGLE_RANGES[self.range.currentText()]
        if bottom_deg is None:
            centre_deg = finding.libration.centre_deg
            bottom_deg = 0.0 if centre_deg is None else round(centre_deg) - 180.0
        has_elements = finding.series.a_au is not None or finding.series.e is not None
        self.page.setVisible(has_elements)
        if has_elements and self.page.currentText() == PAGES[0]:
            self._pages.setCurrentWidget(self.elements)
            self.elements.show_finding(finding, bottom_deg)
        else:
            self._pages.setCurrentWidget(self.analysis)
            self.analysis.show_finding(finding, bottom_deg, data.ink, data.periodogram)
