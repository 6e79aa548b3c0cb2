"""Resonance's entry in the table of views."""

from PySide6.QtWidgets import QWidget

from vclass.core.parameters import Range
from vclass.gui.resonance.angle_view import AngleView
from vclass.gui.resonance.clones_dialog import ClonesDialog
from vclass.gui.resonance.figure_preview import FigurePreview
from vclass.gui.resonance.saving import ask_to_save_figure, save_stretches
from vclass.gui.science_views import Action, ImportPreview, InspectView, MapAxes, ScienceViews
from vclass.resonance.nominal import SAMPLED_ITEMS, project_resonances
from vclass.workflows.session import Session


class ResonanceViews(ScienceViews):
    items_title = "angles"
    map_axes = (MapAxes("a", "e"), MapAxes("mean_a_au", "mean_e"), MapAxes("centre_deg", "amplitude_deg"))
    archives = ("JPL",)
    key_help = (
        ("Shift-drag along an angle", "Mark that it librates there; with Ctrl, that it does not"),
        ("Click on the band of stretches", "Judge the orbit by that argument"),
    )

    def inspect_view(self, session: Session) -> InspectView:
        return AngleView(session)

    def import_preview(self) -> ImportPreview:
        return FigurePreview()

    def map_marks(self, session: Session, x_name: str, x_range: Range) -> list[tuple[float, str]]:
        if x_name not in ("a", "mean_a_au"):
            return []
        rows = session.columns.rows()
        sample = session.columns.records(rows[:: 1 + len(rows) // SAMPLED_ITEMS], ["argument", "librating_fraction"])
        return project_resonances(session.item(int(rows[0])), sample, x_range)

    def item_actions(self, parent: QWidget, session: Session) -> list[Action]:
        def save_figure() -> None:
            if session.row:
                ask_to_save_figure(parent, session, session.item(session.row))

        return [
            Action("Save figure…", save_figure),
            Action("Export librating stretches…", lambda: save_stretches(parent, session), "Of all listed items"),
            Action("Sum up clones…", lambda: ClonesDialog(parent, session).open(), "Of all listed items"),
        ]

    def training_actions(self, parent: QWidget, session: Session) -> list[Action]:
        from vclass.gui.resonance.augmentation_dialog import AugmentationDialog

        return [Action("Preview augmentation…", lambda: AugmentationDialog(parent, session).open())]

    def series_actions(self, parent: QWidget, session: Session) -> list[Action]:
        from vclass.gui.resonance.comparison import compare_networks

        tooltip = "VGG, Inception and ResNet, with DA, DO and BN"
        return [Action("Compare the twelve networks…", lambda: compare_networks(parent, session), tooltip)]
