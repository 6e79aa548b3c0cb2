"""The latest message, and the running jobs, each with a Cancel button."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.layouts import container, row
from vclass.gui.widgets.text import ElidedLabel
from vclass.workflows.session.jobs import Job, Jobs

MESSAGE_MS = 12_000


class JobView(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self._text = ElidedLabel()
        self._bar = configured(QProgressBar(), textVisible=False, maximumWidth=90, maximumHeight=12)
        self.cancel: QPushButton = button("Cancel", job.cancel)
        self.setLayout(row(self._text, self._bar, self.cancel))
        self.refresh()

    def refresh(self) -> None:
        self._text.setText(str(self.job))
        self._bar.setMaximum(1000)
        self._bar.setValue(round(1000 * self.job.done / max(self.job.total, 1)))


class JobStrip(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.message = ElidedLabel()
        self.views: dict[Job, JobView] = {}
        self._row = row()
        self.setLayout(row(self.message, container(self._row), grow=self.message))
        self.setMinimumHeight(QPushButton("Cancel").sizeHint().height())
        self._tick = QTimer(self, interval=300)
        self._fade = QTimer(self, interval=MESSAGE_MS, singleShot=True)
        self._tick.timeout.connect(self._refresh)
        self._fade.timeout.connect(lambda: self.message.setText(""))
        jobs.changed.connect(self._refresh)
        jobs.message.connect(self._show_message)

    def _show_message(self, text: str) -> None:
        self.message.setText(text)
        self._fade.start()

    def _refresh(self) -> None:
        for job in [job for job in self.views if job not in self._jobs.running]:
            self.views[job].hide()
            self.views.pop(job).deleteLater()
        for job in self._jobs.running:
            if job not in self.views:
                self.views[job] = JobView(job)
                self._row.addWidget(self.views[job])
            self.views[job].refresh()
        if self.views:
            self._tick.start()
        else:
            self._tick.stop()
