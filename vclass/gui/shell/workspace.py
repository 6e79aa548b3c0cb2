"""The panels of an open project, put together."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from vclass.gui.dialogs.changes_dialog import ChangesDialog
from vclass.gui.panels.grid_tab import GridTab
from vclass.gui.panels.inspect_tab import InspectTab
from vclass.gui.panels.item_list import ItemList
from vclass.gui.panels.label_bar import LabelBar
from vclass.gui.panels.status_bar import StatusBar
from vclass.gui.shell.keys import Keys
from vclass.gui.widgets.dialog import show_text
from vclass.gui.widgets.layouts import LazyWidget, column
from vclass.gui.widgets.settings import remember, remembered
from vclass.workflows.session import Session
from vclass.workflows.session.project_jobs import Notice

if TYPE_CHECKING:
    from vclass.gui.panels.generate_panel import GeneratePanel
    from vclass.gui.panels.map_tab import MapTab
    from vclass.gui.panels.models_tab import ModelsTab
    from vclass.gui.panels.train_panel import TrainPanel

TABS = ("Inspect", "Grid", "Map", "Models")
LIST_SHARE, NARROWEST_LIST = 0.42, 380


class Workspace(QWidget):
    """The panels that are not visible at first are imported and created on first use, which keeps the start quick."""

    open_requested = Signal(Path)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.items = ItemList(session)
        self.bar = LabelBar(session)
        self.inspect = InspectTab(session)
        self.grid = GridTab(session)
        self.status = StatusBar(session)
        self.tabs = QTabWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBar().hide()  # the toolbar has them
        pages = (self.inspect, self.grid, LazyWidget(lambda: self.map), LazyWidget(lambda: self.models))
        for page, title in zip(pages, TABS, strict=True):
            self.tabs.addTab(page, title)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self.items)
        self._splitter.addWidget(self.tabs)
        self._splitter.setStretchFactor(1, 1)
        self._width_setting = f"list width/{session.task.name}"
        self._splitter.splitterMoved.connect(lambda width, _: remember(self._width_setting, width))
        self.items.column_layout.changed.connect(self._size_list)
        layout = column(self._splitter, self.bar, self.status, grow=self._splitter)
        layout.setSpacing(0)
        self.setLayout(layout)

        shortcuts: dict[str, Callable[[], object]] = {
            "note": self.bar.note.setFocus,
            "filter": self.items.edit_filter,
        }
        shortcuts |= {title: partial(self.show_tab, title) for title in TABS}
        self.keys = Keys(
            self,
            session,
            (self.items.table, self.grid.grid),
            lambda: self.grid.grid.columns if self.grid.isVisible() else 1,
            shortcuts,
            self.inspect.view.keys(),
        )
        self.keys.focus_changed.connect(self.bar.show_focus)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere takes the keys back from a text field
        self.setFocusProxy(self.items.table)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.bar.note_finished.connect(self.setFocus)
        self.grid.grid.opened.connect(lambda: self.show_tab("Inspect"))
        session.project_jobs.notice.connect(self._show_notice)
        session.learning.proposed.connect(lambda proposal: ChangesDialog(self, session, proposal).open())

    @cached_property
    def map(self) -> "MapTab":
        from vclass.gui.panels.map_tab import MapTab

        tab = MapTab(self.session)
        tab.inspect_requested.connect(lambda: self.show_tab("Inspect"))
        return tab

    @cached_property
    def models(self) -> "ModelsTab":
        from vclass.gui.panels.models_tab import ModelsTab

        tab = ModelsTab(self.session)
        tab.items_listed.connect(lambda: self.show_tab("Grid"))
        return tab

    @cached_property
    def generate(self) -> "GeneratePanel":
        from vclass.gui.panels.generate_panel import GeneratePanel

        panel = GeneratePanel(self.session)
        panel.open_requested.connect(self.open_requested)
        return panel

    @cached_property
    def train(self) -> "TrainPanel":
        from vclass.gui.panels.train_panel import TrainPanel

        panel = TrainPanel(self.session)
        panel.search_started.connect(self._show_series)
        return panel

    def bind_keys(self) -> None:
        self.keys.bind()
        self.bar.show_keys()

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(title))

    def _show_series(self) -> None:
        self.show_tab("Models")
        self.models.show_series_page()

    def _tab_changed(self, index: int) -> None:
        shows_items = TABS[index] != "Models"
        self.keys.items_shown = shows_items
        self.bar.setVisible(shows_items)
        self.setFocus()
        self.keys.refresh()

    def _show_notice(self, notice: Notice) -> None:
        dialog = show_text(self, notice.title, notice.summary, notice.lines, notice.confirm)
        dialog.accepted.connect(notice.on_confirm)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_list()

    def _size_list(self) -> None:
        """Until the user drags its edge, the list is as wide as its columns, up to a share of the window."""
        room = round(LIST_SHARE * self.width())
        fitting = min(max(self.items.width_within(room), NARROWEST_LIST), room)
        width = remembered(self._width_setting, fitting)
        self._splitter.setSizes([width, self.width() - self._splitter.handleWidth() - width])
