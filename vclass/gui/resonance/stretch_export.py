"""Saving the librating stretches of the listed items."""

from PySide6.QtWidgets import QWidget

from vclass.gui.widgets.file_dialogs import TABLES, ask_to_save
from vclass.resonance.stretch_table import export_stretches
from vclass.workflows.session import Session


def save_stretches(parent: QWidget, session: Session) -> None:
    store, rows = session.store, session.order.tolist()
    suggestion = store.path.with_name(f"{store.path.stem}-stretches.csv")
    if path := ask_to_save(parent, "Save the librating stretches of the listed items", suggestion, TABLES):
        session.jobs.start(
            "Exporting stretches",
            lambda progress: export_stretches(store, rows, path, progress),
            lambda count: session.jobs.message.emit(f"Wrote {count:,} stretches to {path.name}."),
        )
