"""What the window shows with no project open."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QLayout, QWidget

from vclass.gui.shell.fetch_box import FetchBox
from vclass.gui.shell.recent_list import RecentList
from vclass.gui.widgets.controls import button, configured, primary
from vclass.gui.widgets.job_strip import JobStrip
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.text import muted_label, text_label
from vclass.gui.widgets.theme import GAP, MUTED, Size, icon, styled
from vclass.sciences.table import built_in_tasks
from vclass.workflows.session.jobs import Jobs

CENTRED = Qt.AlignmentFlag.AlignCenter
STEPS = (
    ("chart-bell-curve", "Look", "A model goes first. You see its class, its numbers and the plots behind them."),
    ("keyboard-outline", "Press a key", "Accept or correct it. Each label is saved at once, and can be undone."),
    ("table-arrow-right", "Take the table", "The model learns from you. Labels and figures come out ready to use."),
)


def _card(layout: QLayout) -> QFrame:
    card = configured(QFrame(), objectName="card")
    card.setLayout(layout)
    return card


def _step(icon_name: str, title: str, text: str) -> QLayout:
    picture = configured(QLabel(), pixmap=icon(icon_name).pixmap(36, 36))
    words = column(styled(text_label(title), bold=True), muted_label(text, wrap=True), None)
    words.setSpacing(2)
    return row(column(picture, None), words, grow=words)


def _heading(text: str) -> QLabel:
    return styled(text_label(text), Size.HEADING, bold=True)


class StartPage(QWidget):
    def __init__(
        self,
        jobs: Jobs,
        actions: Mapping[str, Callable[[], object]],
        open: Callable[[list[Path]], object],
        demo: Callable[[str], object],
    ) -> None:
        super().__init__()
        self.buttons = {text: button(text, action) for text, action in actions.items()}
        primary(next(iter(self.buttons.values())))
        invitation = (
            configured(QLabel(), pixmap=icon("tray-arrow-down").pixmap(44, 44)),
            _heading("Drop files or folders here"),
            muted_label("Light curves, orbits, resonant arguments or their plots, or a project"),
        )
        for label in invitation:
            label.setAlignment(CENTRED)
        self.fetch = FetchBox(jobs, open)
        self.fetch.setFixedWidth(80 * self.fontMetrics().averageCharWidth() + 40)
        ways = (row(None, *self.buttons.values(), None), row(None, self.fetch, None))
        drop = _card(column(*invitation, *ways, margin=2 * GAP))

        offered = {name: entry for name, entry in built_in_tasks().items() if entry.demo_title}
        self.demos = {name: button(entry.demo_title, partial(demo, name)) for name, entry in offered.items()}
        demos = QGridLayout()
        demos.setColumnStretch(1, 1)
        for line, (name, entry) in enumerate(offered.items()):
            demos.addWidget(self.demos[name], line, 0)
            demos.addWidget(muted_label(entry.purpose, wrap=True), line, 1)
        self.recent = RecentList()
        self.recent.opened.connect(lambda path: open([path]))
        lower = row(column(_heading("Recent projects"), self.recent), column(_heading("Try a demo"), demos, None))
        steps = row(*(_step(*step) for step in STEPS))
        for layout in (lower, steps):
            layout.setSpacing(4 * GAP)
            for n in range(layout.count()):
                layout.setStretch(n, 1)
        tagline = styled(text_label("for astronomers with thousands of candidates"), Size.HEADING, ink=MUTED)
        title = row(styled(text_label("vclass"), Size.TITLE, bold=True), tagline, None)
        title.setSpacing(2 * GAP)
        parts = column(title, steps, drop, lower)
        parts.setSpacing(3 * GAP)
        page = container(parts)
        page.setMaximumWidth(960)
        centred = row(None, page, None)
        centred.setStretch(1, 100)
        self.setLayout(column(None, centred, None, JobStrip(jobs), margin=GAP))

    def refresh(self) -> None:
        self.recent.refresh()
