"""The count of labels, the errors left, the button that keeps the learner, and the running jobs."""

from PySide6.QtWidgets import QProgressBar, QWidget

from vclass.gui.dialogs.errors_left_dialog import ErrorsLeftDialog
from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.job_strip import JobStrip
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.theme import GAP
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest


class StatusBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counting = LatestRequest(session.jobs)
        self.count = text_label()
        self._progress = configured(QProgressBar(), textVisible=False, maximumWidth=110)
        self.use_learner = button(
            "", session.learning.propose_learner, "See what would change, then predict with what your labels taught"
        )
        self.errors_left = button(
            "",
            lambda: ErrorsLeftDialog(self, session).open(),
            "Unchecked predictions that are probably wrong, with a 95 % range",
        )
        self.errors_left.hide()
        self.use_learner.hide()
        self.strip = JobStrip(session.jobs)
        layout = row(self._progress, self.count, self.errors_left, self.use_learner, self.strip, grow=self.strip)
        layout.setContentsMargins(GAP, 2, GAP, 2)
        layout.setSpacing(12)
        self.setLayout(layout)
        session.learning.refitted.connect(self._show_learner)
        session.estimate.changed.connect(self._show_errors_left)
        session.cells_changed.connect(self._count_labels)
        session.order_changed.connect(self._count_labels)
        self._count_labels()

    def _count_labels(self) -> None:
        session = self._session
        total, listed, blind_for = session.columns.item_count, len(session.order), session.blind_for

        def show(labelled: int) -> None:
            text = f"{labelled:,} of {total:,} labelled" + (" by you; other labels are hidden" if blind_for else "")
            if listed != total:
                text += f", {listed:,} listed"
            self.count.setText(text)
            self._progress.setMaximum(max(total, 1))
            self._progress.setValue(min(labelled, total))

        self._counting.request(lambda: session.label_count(blind_for), show)

    def _show_learner(self) -> None:
        lesson = self._session.learning.lesson
        self.use_learner.setVisible(lesson is not None and not self._session.project.blind)
        self.use_learner.setText(f"Use what {len(lesson.labels.rows):,} labels taught…" if lesson else "")

    def _show_errors_left(self) -> None:
        left = self._session.estimate.value
        self.errors_left.setVisible(left is not None and left.unchecked > 0)
        self.errors_left.setText(left.headline if left else "")
