"""The panels of an open project, put together."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from vclass.gui.jobs import LatestRequest
from vclass.gui.panels.grid_tab import GridTab
from vclass.gui.panels.inspect_tab import InspectTab
from vclass.gui.panels.item_list import ItemList
from vclass.gui.panels.label_bar import LabelBar
from vclass.gui.photometry.curve_view import CurveView
from vclass.gui.project_jobs import ProjectJobs
from vclass.gui.resonance.angle_view import AngleView
from vclass.gui.reviewer import Reviewer
from vclass.gui.session import Session
from vclass.gui.shell.keys import Keys
from vclass.gui.shell.settings import settings
from vclass.gui.widgets.controls import button
from vclass.gui.widgets.job_strip import JobStrip
from vclass.gui.widgets.layouts import LazyWidget, column, row
from vclass.gui.widgets.text import text_label

if TYPE_CHECKING:
    from vclass.gui.panels.generate_panel import GeneratePanel
    from vclass.gui.panels.map_tab import MapTab
    from vclass.gui.panels.models_tab import ModelsTab
    from vclass.gui.panels.train_panel import TrainPanel


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.work, self.reviewer = session, ProjectJobs(session, self), Reviewer(session)
        self.items, self.bar = ItemList(session), LabelBar(session)
        self.inspect, self.grid = InspectTab(session), GridTab(session)
        self.tabs = QTabWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        pages = (self.inspect, self.grid, LazyWidget(lambda: self.map), LazyWidget(lambda: self.models))
        for page, title in zip(pages, ("Inspect", "Grid", "Map", "Models"), strict=True):
            self.tabs.addTab(page, title)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self.items)
        self._splitter.addWidget(self.tabs)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([430, 900])
        if (state := settings().value("splitter")) is not None:
            self._splitter.restoreState(state)
        self.count, self.strip = text_label(), JobStrip(session.jobs)
        self.use_learner = button(
            "", self.reviewer.keep, "Keep what was learnt from your labels as a model, and predict with it"
        )
        self.use_learner.hide()
        status = row(self.count, self.use_learner, self.strip, grow=self.strip)
        status.setContentsMargins(6, 0, 4, 2)
        status.setSpacing(12)
        layout = column(self._splitter, self.bar, status, grow=self._splitter)
        layout.setSpacing(0)
        self.setLayout(layout)

        others: dict[str, Callable[[], object]] = {"N": self.bar.note.setFocus, "/": self.items.filter.setFocus}
        others |= {
            "I": self.show_inspect,
            "G": lambda: self.tabs.setCurrentIndex(1),
            "M": lambda: self.tabs.setCurrentIndex(2),
        }
        self.keys = Keys(self, session, lambda: self.grid.grid.columns if self.grid.isVisible() else 1, others)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere takes the keys back from a text field
        self.setFocusProxy(self.items.table)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.bar.typed.connect(self.setFocus)
        self.grid.grid.opened.connect(self.show_inspect)
        self.reviewer.changed.connect(self._learner_changed)
        if isinstance(self.inspect.view, AngleView):
            self.inspect.view.axis_stated.connect(self.work.state_angle_axis)
        self._counting = LatestRequest(session.jobs)
        for signal in (session.cells_changed, session.order_changed):
            signal.connect(self._count)
        self._count()

    @cached_property
    def map(self) -> "MapTab":
        from vclass.gui.panels.map_tab import MapTab

        return MapTab(self.session, self.reviewer, self.show_inspect)

    @cached_property
    def models(self) -> "ModelsTab":
        from vclass.gui.panels.models_tab import ModelsTab

        return ModelsTab(self)

    @cached_property
    def generate(self) -> "GeneratePanel":
        from vclass.gui.panels.generate_panel import GeneratePanel

        return GeneratePanel(self.session, self.work)

    @cached_property
    def train(self) -> "TrainPanel":
        from vclass.gui.panels.train_panel import TrainPanel

        return TrainPanel(self)

    def show_inspect(self) -> None:
        self.tabs.setCurrentIndex(0)

    def _tab_changed(self, index: int) -> None:
        self.keys.items_shown = index != 3
        self.bar.setVisible(index != 3)
        self.setFocus()
        self.keys.refresh()

    def _count(self) -> None:
        session = self.session
        total, listed, who = session.columns.count, len(session.order), session.blind_for
        self._counting.request(
            lambda: session.store.labels.count(who),
            lambda count: self.count.setText(
                f"{count:,} of {total:,} labelled" + f", {listed:,} listed" * (listed != total)
            ),
        )

    def _learner_changed(self) -> None:
        learner = self.reviewer.learner
        self.use_learner.setVisible(learner is not None and not self.session.project.blind)
        self.use_learner.setText(f"Use what {len(learner.rows):,} labels taught" if learner else "")

    def shut(self) -> None:
        settings().setValue("splitter", self._splitter.saveState())
        if isinstance(self.inspect.view, CurveView):
            self.inspect.view.stop()
        self.reviewer.stop()
        self.work.disconnect_samp()
        self.session.close()
