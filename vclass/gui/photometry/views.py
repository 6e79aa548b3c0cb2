"""Photometry's entry in the table of views."""

from PySide6.QtWidgets import QWidget

from vclass.gui.photometry.curve_view import CurveView
from vclass.gui.photometry.injection import InjectDialog
from vclass.gui.photometry.paper_figures import PaperFigures
from vclass.gui.photometry.visits import show_visits
from vclass.gui.science_views import Action, EvaluationPage, GenerateOption, InspectView, MapAxes, ScienceViews
from vclass.workflows.session import Session
from vclass.workflows.training.injection import injected_set


class PhotometryViews(ScienceViews):
    items_title = "light curves"
    preview = "curve"
    map_axes = (MapAxes("peak_uhz", "snr", log_y=True),)
    archives = ("SIMBAD", "MAST")
    key_help = (
        ("Click on the spectrum", "Fold on that peak; with Shift, prewhiten it"),
        ("Shift-drag on the light curve", "Mask that stretch; with Ctrl, the points in the box"),
    )
    generate_option = GenerateOption(
        "Inject into my stars labelled nov",
        "sky",
        lambda recipe, store, progress: injected_set(recipe.sets[0], store, progress),
    )

    def inspect_view(self, session: Session) -> InspectView:
        return CurveView(session)

    def item_actions(self, parent: QWidget, session: Session) -> list[Action]:
        return [
            Action("Classify each visit", lambda: show_visits(parent, session)),
            Action("Inject and recover…", lambda: InjectDialog(parent, session).open()),
        ]

    def evaluation_pages(self, session: Session) -> list[EvaluationPage]:
        return [PaperFigures(session)]
