"""What the window shows with no project open."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem, QWidget

from vclass.gui.shell.settings import recent_projects
from vclass.gui.widgets.controls import button, configured
from vclass.gui.widgets.job_strip import JobStrip
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import text_label
from vclass.sciences.table import all_tasks
from vclass.workflows.session.jobs import Jobs


class StartPage(QWidget):
    def __init__(
        self,
        jobs: Jobs,
        actions: Mapping[str, Callable[[], object]],
        open: Callable[[list[Path]], object],
        demo: Callable[[str], object],
    ) -> None:
        super().__init__()
        centred = Qt.AlignmentFlag.AlignCenter
        self.buttons = {text: button(text, action) for text, action in actions.items()}
        drop = configured(QFrame(), frameShape=QFrame.Shape.StyledPanel, minimumHeight=190)
        invitation = QLabel(
            "<h2>Drop files or folders here</h2>Light curves, resonant arguments or their plots, or a project",
            alignment=centred,
        )
        drop.setLayout(column(None, invitation, None, row(None, *self.buttons.values(), None), None, margin=16))
        self.demos = {name: button(task.title, partial(demo, name)) for name, task in all_tasks().items()}
        self.recent = configured(QListWidget(), maximumHeight=150)
        self._recent_title = text_label("Recent projects")
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemClicked.connect(lambda entry: open([Path(entry.text())]))
        heading = QLabel("<h1>vclass</h1>Look, press a key, next.", alignment=centred)
        parts = column(
            heading,
            drop,
            text_label("Or try a demo on synthetic data"),
            row(*self.demos.values()),
            self._recent_title,
            self.recent,
        )
        parts.setSpacing(12)
        page = container(parts)
        page.setMinimumWidth(720)
        self.setLayout(column(None, row(None, page, None), None, JobStrip(jobs), margin=6))
        self.refresh()

    def refresh(self) -> None:
        self.recent.clear()
        for path in recent_projects():
            QListWidgetItem(str(path), self.recent)
        for widget in (self.recent, self._recent_title):
            widget.setVisible(self.recent.count() > 0)
