"""The box on the start page that downloads the light curves of named targets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from vclass.gui.widgets.controls import button
from vclass.gui.widgets.dialog import show_text
from vclass.gui.widgets.file_dialogs import ask_for_folder
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.message_boxes import agreed_once
from vclass.workflows.session.jobs import Jobs

if TYPE_CHECKING:
    from vclass.workflows.online.fetch import FetchPlan


class FetchBox(QWidget):
    def __init__(self, jobs: Jobs, open: Callable[[list[Path]], object]) -> None:
        super().__init__()
        self._jobs, self._open = jobs, open
        self.names = QLineEdit(placeholderText="Or name targets: TIC 261136679, RR Lyr")
        self.names.returnPressed.connect(self._search)
        self.go = button(
            "Fetch from MAST…", self._search, "TESS, K2 and Kepler light curves. You see their size first."
        )
        self.setLayout(row(self.names, self.go, grow=self.names))
        jobs.changed.connect(lambda: self.go.setEnabled(not jobs.running))

    def _search(self) -> None:
        from vclass.workflows.online.fetch import PRIVACY, plan_fetch, split_names  # astropy is slow to import

        if not (names := split_names(self.names.text())) or self._jobs.running:
            self.names.setFocus()
        elif agreed_once(self, "names", PRIVACY, "Send") and (folder := ask_for_folder(self, "Where the files go")):
            self._jobs.start("Searching MAST", partial(plan_fetch, names, folder), self._offer)

    def _offer(self, plan: "FetchPlan") -> None:
        def download() -> None:
            paths = [plan.folder / own.file_name for products in plan.products.values() for own in products]
            self._jobs.start("Downloading", plan.download, lambda _: self._open(list(dict.fromkeys(paths))))

        confirm = "Download" if plan.missing else "Import" if plan.products else ""
        show_text(self, "Fetch from MAST", plan.summary, [*plan.lines, *plan.failures], confirm).accepted.connect(
            download
        )
