"""Training the twelve networks of Carruba et al. (2022)."""

from PySide6.QtWidgets import QWidget

from vclass.core.errors import VclassError
from vclass.gui.widgets.message_boxes import confirmed
from vclass.resonance.networks.table import paper_variants
from vclass.workflows.session import Session

SHARED_SETTINGS = ("epochs", "image_size", "seed", "held_out")
"""These come from the Train panel. For the others, each network keeps its defaults."""


def compare_networks(parent: QWidget, session: Session) -> None:
    try:
        jobs = session.training.plan(paper_variants(), only=SHARED_SETTINGS)
    except VclassError as error:
        session.jobs.failed.emit(error)
        return
    first = next(iter(jobs.values()))
    data = [f"{entry.n:,} items of {entry.name}" for recipe in first.recipes for entry in recipe.sets]
    if first.projects:
        data.append("this project's labels")
    size = first.settings.image_size
    question = (
        f"Train twelve networks on {' and '.join(data)}, at {size}×{size} for {first.settings.epochs} epochs each? "
        "These are set in the Train panel. It can take hours; if it is stopped, it goes on from the same place."
    )
    if confirmed(parent, question, "Compare"):
        session.training.start_series("compare", jobs)
