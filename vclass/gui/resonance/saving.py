"""Saving an item's print figure, and the librating stretches of the listed items."""

from PySide6.QtWidgets import QWidget

from vclass.core.items import Item
from vclass.core.progress import Progress
from vclass.gui.widgets.file_dialogs import FIGURES, TABLES, ask_to_save, file_stem
from vclass.resonance.stretch_table import export_stretches
from vclass.workflows.session import Session


def ask_to_save_figure(
    parent: QWidget, session: Session, item: Item, view: str = "inspect", bottom_deg: float | None = None
) -> None:
    suggestion = session.path.with_name(f"{file_stem(item.id)}-{view}.pdf")
    if not (path := ask_to_save(parent, "Save the figure", suggestion, FIGURES)):
        return

    def work(_: Progress) -> str:
        from vclass.resonance.figure import save_figure  # matplotlib is slow to import

        save_figure(path, item, view, session.input_files(), bottom_deg)
        return f"Wrote {path}."

    session.jobs.start("Saving", work)


def save_stretches(parent: QWidget, session: Session) -> None:
    rows = session.order.tolist()
    suggestion = session.path.with_name(f"{session.path.stem}-stretches.csv")
    if path := ask_to_save(parent, "Save the librating stretches of the listed items", suggestion, TABLES):
        session.jobs.start(
            "Exporting stretches",
            lambda progress: export_stretches(
                map(session.item, progress.each("Measuring", rows)), path, session.input_files()
            ),
            lambda count: session.jobs.message.emit(f"Wrote {count:,} stretches to {path.name}."),
        )
