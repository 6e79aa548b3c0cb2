"""The toolbar of an open project."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QDockWidget, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from vclass.gui.shell.menus import WindowCommands, fill_queue_menu, open_export, show_keys
from vclass.gui.shell.workspace import TABS, Workspace
from vclass.gui.widgets.controls import configured, icon_button
from vclass.gui.widgets.theme import choose_theme, icon, is_dark

TAB_ICONS = ("chart-bell-curve", "view-grid-outline", "chart-scatter-plot", "brain")
DOCK_ICONS = {"Generate": "auto-fix", "Train": "school-outline"}


class Toolbar(QToolBar):
    def __init__(self, commands: WindowCommands, workspace: Workspace, docks: Mapping[str, QDockWidget]) -> None:
        super().__init__("Toolbar")
        configured(self, objectName="Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self.entries: dict[str, QAction] = {}

        imports = self._add_menu("Import", "tray-arrow-down", "Add files or a folder to the project")
        imports.addAction("Files…", commands.import_files)
        imports.addAction("A folder…", commands.import_folder)
        queues = self._add_menu("Queue", "sort-variant", "Go through the items in the order that helps most")
        queues.aboutToShow.connect(lambda: fill_queue_menu(queues, workspace.session))
        self._add("Export", "tray-arrow-up", lambda: open_export(workspace), "Write the labelled table, or figures")
        self._add_space()
        tabs = QActionGroup(self)
        for title, icon_name in zip(TABS, TAB_ICONS, strict=True):
            tabs.addAction(configured(self._add(title, icon_name, partial(workspace.show_tab, title)), checkable=True))
        workspace.tabs.currentChanged.connect(self._show_tab)
        self._show_tab(workspace.tabs.currentIndex())
        self._add_space()
        for name, dock in docks.items():
            action = self._add(name, DOCK_ICONS[name], partial(self._toggle_dock, commands, name, dock))
            configured(action, checkable=True, checked=not dock.isHidden())
            dock.visibilityChanged.connect(action.setChecked)
        self.addSeparator()
        self.theme = icon_button("theme-light-dark", self._switch_theme, "Switch between light and dark")
        self.addWidget(self.theme)
        self.addWidget(icon_button("keyboard-outline", lambda: show_keys(workspace, workspace), "The keys"))

    def _add(self, text: str, icon_name: str, run: Callable[[], object], tip: str = "") -> QAction:
        self.entries[text] = action = self.addAction(icon(icon_name), text)
        action.setToolTip(tip or text)
        action.triggered.connect(lambda: run())
        self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return action

    def _add_menu(self, text: str, icon_name: str, tip: str) -> QMenu:
        action, menu = self._add(text, icon_name, lambda: None, tip), QMenu(self)
        action.setMenu(menu)
        configured(self.widgetForAction(action), popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        return menu

    def _add_space(self) -> None:
        space = QWidget()
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(space)

    def _show_tab(self, index: int) -> None:
        self.entries[TABS[index]].setChecked(True)

    def _toggle_dock(self, commands: WindowCommands, name: str, dock: QDockWidget) -> None:
        if self.entries[name].isChecked():
            commands.show_dock(name)
        else:
            dock.hide()

    def _switch_theme(self) -> None:
        choose_theme("light" if is_dark() else "dark")
