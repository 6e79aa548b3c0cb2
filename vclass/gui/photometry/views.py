"""Photometry's entry in the table of views."""

from PySide6.QtWidgets import QWidget

from vclass.gui.photometry.injection import InjectDialog
from vclass.gui.photometry.paper_figures import PaperFigures
from vclass.gui.photometry.star_view import StarView
from vclass.gui.photometry.visits import show_visits
from vclass.gui.science_views import Action, EvaluationPage, GenerateOption, InspectView, MapAxes, ScienceViews
from vclass.workflows.session import Session


class PhotometryViews(ScienceViews):
    items_title = "light curves"
    previews = {"light_curve": "curve"}  # noqa: RUF012
    map_axes = (MapAxes("peak_uhz", "snr", log_y=True), MapAxes("period_d", "amplitude_mag", log_y=True, log_x=True))
    archives = ("SIMBAD", "MAST")
    key_help = (
        ("Click on the spectrum", "Fold on that peak; with Shift, prewhiten it"),
        ("Click on the periodogram", "Fold on that peak; with Shift, keep its period"),
        ("P, Shift+P", "Fold on the next or previous of the periods: ×2, ÷2 and the runners-up"),
        ("C", "Fold on the period that VSX or your catalogue gives, and back"),
        ("Shift-drag on the light curve", "Mask that stretch; with Ctrl, the points in the box"),
    )
    generate_option = GenerateOption("Inject into my stars labelled nov", "sky")

    def inspect_view(self, session: Session) -> InspectView:
        return StarView(session)

    def item_actions(self, parent: QWidget, session: Session) -> list[Action]:
        return [
            Action("Classify each visit", lambda: show_visits(parent, session)),
            Action("Inject and recover…", lambda: InjectDialog(parent, session).open()),
        ]

    def evaluation_pages(self, session: Session) -> list[EvaluationPage]:
        return [PaperFigures(session)]
