"""How many predictions are probably still wrong, by class, and the labels that a chosen purity needs."""

from PySide6.QtWidgets import QDialogButtonBox, QDoubleSpinBox, QWidget

from vclass.gui.widgets.controls import button
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable
from vclass.workflows.labels.queues import RECOMMENDED
from vclass.workflows.session import Session

MEDIANS = "Each number below is a median of its own, so they need not add up to the total."


class ErrorsLeftDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "When am I done?")
        self._session, self._estimate = session, session.estimate
        self.summary = text_label("Working it out…", wrap=True)
        self.table = TextTable()
        self.purity = QDoubleSpinBox(decimals=1, minimum=50, maximum=100, singleStep=0.5, suffix=" %")
        self.purity.setValue(100 * self._estimate.purity)
        self.purity.valueChanged.connect(lambda percent: self._estimate.set_purity(round(percent / 100, 4)))
        self.lay_out(
            row(text_label("Share of all items to get right"), self.purity, None),
            self.summary,
            self.table,
            grow=self.table,
        )
        self.go_on = button("Start the recommended queue", self._start_queue)
        self.buttons.addButton(self.go_on, QDialogButtonBox.ButtonRole.ActionRole)
        self.resize(560, 520)
        self._estimate.changed.connect(self._show)
        self.finished.connect(lambda: self._estimate.changed.disconnect(self._show))
        self._estimate.refresh()

    def _show(self) -> None:
        left = self._estimate.value
        self.summary.setText(
            "\n\n".join([*left.lines(), MEDIANS]) if left else "No model is in use, so nothing can be wrong yet."
        )
        self.table.fill(left.rows() if left else [])

    def _start_queue(self) -> None:
        self._session.review.start_queue(RECOMMENDED)
        self.reject()
