"""What a lookup sends to whom, and for which items."""

from PySide6.QtWidgets import QWidget

from vclass.gui.widgets.controls import check_box, combo_box
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.workflows.session import Session

WHAT = "This adds what Gaia DR3, VSX and SIMBAD know of each star to the project, as one step to undo."


class LookupDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        from vclass.workflows.online.lookup import PRIVACY  # astropy is slow to import

        super().__init__(parent, "Look up")
        self._session = session
        self._rows = [session.columns.rows().tolist(), session.order.tolist(), session.selected_rows]
        titles = ("All {:,} items", "The {:,} listed", "The {:,} selected")
        self.which = combo_box(
            [title.format(len(rows)) for title, rows in zip(titles, self._rows, strict=True)], self.update
        )
        self.again = check_box("Also those that were looked up before", self.update)
        choices = row(self.which, self.again, None)
        self.lay_out(text_label(WHAT, wrap=True), choices, text_label(PRIVACY, wrap=True), confirm="Look up")
        self.setMinimumWidth(520)

    def accept(self) -> None:
        super().accept()
        self._session.online.look_up(self._rows[self.which.currentIndex()], self.again.isChecked())
