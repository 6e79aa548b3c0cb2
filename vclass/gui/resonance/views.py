"""Resonance's entry in the table of views."""

from PySide6.QtWidgets import QWidget

from vclass.gui.resonance.angle_view import AngleView
from vclass.gui.science_views import Action, InspectView, MapAxes, ScienceViews
from vclass.workflows.session import Session


class ResonanceViews(ScienceViews):
    items_title = "angles"
    map_axes = (MapAxes("a", "e"), MapAxes("centre_deg", "amplitude_deg"))
    archives = ("JPL",)

    def inspect_view(self, session: Session) -> InspectView:
        return AngleView(session)

    def training_actions(self, parent: QWidget, session: Session) -> list[Action]:
        from vclass.gui.resonance.augmentation_dialog import AugmentationDialog

        return [Action("Preview augmentation…", lambda: AugmentationDialog(parent, session).open())]

    def series_actions(self, parent: QWidget, session: Session) -> list[Action]:
        from vclass.gui.resonance.comparison import compare_networks

        tooltip = "VGG, Inception and ResNet, with DA, DO and BN"
        return [Action("Compare the twelve networks…", lambda: compare_networks(parent, session), tooltip)]
