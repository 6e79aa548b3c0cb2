"""Choosing a catalogue, and how to match it."""

from pathlib import Path

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.file_dialogs import ask_to_open
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.workflows.items.catalogues import RADIUS_ARCSEC
from vclass.workflows.session import Session

MATCH_TITLES = {
    "By id if any matches, else on the sky": None,
    "By id, with or without a prefix": "id",
    "On the sky": "sky",
}


class CatalogueDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Add catalogue")
        self._session = session
        self.path = QLineEdit(placeholderText="CSV, .xlsx, FITS, VOTable or Parquet")
        self.path.setMinimumWidth(320)
        self.match = combo_box(list(MATCH_TITLES), self._update)
        self.radius = QDoubleSpinBox(minimum=0.1, maximum=600, decimals=1, suffix="″")
        self.radius.setValue(RADIUS_ARCSEC)
        form = QFormLayout()
        form.addRow("Table", row(self.path, button("Choose…", self._choose)))
        form.addRow("Match", self.match)
        form.addRow("Radius on the sky", self.radius)
        self.lay_out(form, text_label("You see the matches before anything changes."), confirm="Match")
        self.path.textChanged.connect(self._update)
        self._update()

    def _update(self) -> None:
        self.confirm.setEnabled(bool(self.path.text().strip()))
        self.radius.setEnabled(MATCH_TITLES[self.match.currentText()] != "id")

    def _choose(self) -> None:
        if path := ask_to_open(self, "A catalogue"):
            self.path.setText(str(path))

    def accept(self) -> None:
        super().accept()
        path = Path(self.path.text().strip()).expanduser()
        self._session.items.add_catalogue(path, MATCH_TITLES[self.match.currentText()], self.radius.value())
