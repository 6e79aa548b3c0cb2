"""The menus. Those that need a project are filled when one opens."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu

from vclass import __version__
from vclass.errors import VclassError
from vclass.gui.dialogs.accept_dialog import AcceptDialog
from vclass.gui.dialogs.classes_dialog import ClassesDialog
from vclass.gui.dialogs.export_dialog import ExportDialog
from vclass.gui.dialogs.manual import show_manual
from vclass.gui.photometry.injection import InjectDialog
from vclass.gui.photometry.visits import show_visits
from vclass.gui.shell.keys import key_help
from vclass.gui.shell.settings import settings
from vclass.gui.widgets.dialog import show_table, show_text
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_for_folder, ask_to_open
from vclass.gui.widgets.text import escape_mnemonic
from vclass.workflows import trust
from vclass.workflows.archives import archive_links
from vclass.workflows.queues import QUEUES

if TYPE_CHECKING:
    from vclass.gui.shell.main_window import MainWindow
    from vclass.gui.shell.workspace import Workspace

Key = QKeySequence.StandardKey
AUDIT_SIZE = 100


def add(menu: QMenu, text: str, action: Callable[[], object], key: str | Key = "") -> QAction:
    widget = menu.addAction(text)
    widget.setShortcuts(QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)])
    widget.triggered.connect(lambda: action())
    return widget


def fill_menus(window: "MainWindow") -> None:
    bar, workspace = window.menuBar(), window.workspace
    for old in bar.findChildren(QMenu):
        old.deleteLater()
    bar.clear()
    file = bar.addMenu("&File")
    add(file, "New project…", window.new_project, Key.New)
    add(file, "Open project…", window.ask_for_project, Key.Open)
    add(file, "Import files…", window.ask_for_files, "Ctrl+I")
    add(file, "Import a folder…", window.ask_for_folder, "Ctrl+Shift+I")
    if workspace:
        _file_menu(file, window, workspace)
        _edit_menu(bar.addMenu("&Edit"), workspace)
        _item_menu(bar.addMenu("&Item"), workspace)
        _review_menu(bar.addMenu("&Review"), workspace)
        models = bar.addMenu("&Models")
        for name, key in (("Generate", "Ctrl+G"), ("Train", "Ctrl+T")):
            add(models, f"{name}…", partial(window.show_dock, name), key)
        add(models, "Predict the remaining items", workspace.work.predict)
    file.addSeparator()
    add(file, "Quit", window.close, "Ctrl+Q")
    help = bar.addMenu("&Help")
    add(help, "Keys", lambda: show_table(window, "Keys", key_help()), "?")
    add(help, "Manual", partial(show_manual, window), Key.HelpContents)
    help.addAction(f"vclass {__version__}").setEnabled(False)


def _if_chosen(path: Path | None, action: Callable[[Path], None]) -> None:
    if path:
        action(path)


def _file_menu(menu: QMenu, window: "MainWindow", workspace: "Workspace") -> None:
    work, session = workspace.work, workspace.session
    add(menu, "Import labels…", lambda: _if_chosen(ask_to_open(window, "A table of labels"), work.import_labels))
    add(
        menu,
        "Merge another copy…",
        lambda: _if_chosen(ask_to_open(window, "The copy to merge", PROJECTS), work.merge),
    )
    menu.addSeparator()
    add(menu, "Export…", lambda: ExportDialog(window, session, workspace.grid.grid.view).open(), "Ctrl+E")
    samp = menu.addMenu("Send to TOPCAT or Aladin")
    add(samp, "The listed items", lambda: work.send_by_samp(session.order))
    add(samp, "The selection", lambda: work.send_by_samp(np.array(session.selected_rows, int)))
    leave = add(samp, "Disconnect", work.disconnect_samp)
    samp.aboutToShow.connect(lambda: leave.setEnabled(work.samp is not None))
    linked = menu.addMenu("Linked files")
    add(linked, "Copy the listed items in", work.pack)
    add(
        linked,
        "Find moved files…",
        lambda: _if_chosen(ask_for_folder(window, "Where the files are now"), work.relink),
    )
    menu.addSeparator()
    add(menu, "Close project", window.close_project, Key.Close)


def _edit_menu(menu: QMenu, workspace: "Workspace") -> None:
    session = workspace.session
    steps = {
        False: add(menu, "Undo", partial(session.revert, False), Key.Undo),
        True: add(menu, "Redo", partial(session.revert, True), Key.Redo),
    }
    steps[True].setShortcuts(
        list(
            {
                key.toString(): key
                for key in (*steps[True].shortcuts(), QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y"))
            }.values()
        )
    )

    def name_steps() -> None:
        for redo, action in steps.items():
            step = session.store.labels.next_step(redo)
            action.setText(
                f"{'Redo' if redo else 'Undo'} {escape_mnemonic(step[1]) if step and not session.project.blind else ''}"
            )

    def sign() -> None:
        name, ok = QInputDialog.getText(
            workspace, "Labeller", "Your labels are signed with", text=session.project.labeller
        )
        if ok and name.strip():
            session.project.labeller = name.strip()
            settings().setValue("labeller", name.strip())
            session.reload()

    menu.aboutToShow.connect(name_steps)
    add(
        menu, "Select all listed", lambda: session.go_to(session.position, np.arange(len(session.order))), Key.SelectAll
    )
    menu.addSeparator()
    add(menu, "Classes…", lambda: ClassesDialog(workspace, session).open())
    add(menu, "Your name…", sign)


def _item_menu(menu: QMenu, workspace: "Workspace") -> None:
    session = workspace.session

    def look_up(archive: str) -> None:
        if session.row:
            QDesktopServices.openUrl(QUrl(archive_links(session.store.items.load(session.row))[archive]))

    curves = "light_curve" in session.columns.task.kinds
    for archive in ("SIMBAD", "MAST") if curves else ("JPL",):
        add(menu, f"Look up in {archive}", partial(look_up, archive))
    if curves:
        menu.addSeparator()
        for action in (
            add(menu, "Classify each visit", partial(show_visits, workspace, session)),
            add(menu, "Inject and recover…", lambda: InjectDialog(workspace, session).open()),
        ):
            menu.aboutToShow.connect(lambda action=action: action.setEnabled(not session.project.blind))


def _review_menu(menu: QMenu, workspace: "Workspace") -> None:
    session, reviewer = workspace.session, workspace.reviewer

    def fill_queues() -> None:
        queues.clear()
        for name, queue in QUEUES.items():
            if name == "likely":
                classes = session.columns.task.class_names
                actions = [
                    add(queues, f"{queue.title} {c}", partial(reviewer.start_queue, name, n, c))
                    for n, c in enumerate(classes)
                ]
            elif name != "audit":
                actions = [add(queues, queue.title, partial(reviewer.start_queue, name, session.row or 0))]
            for action in actions:
                action.setEnabled(session.row is not None and (queue.when_blind or not session.project.blind))

    def audit() -> None:
        result = trust.audit_result(session.store)
        if result is None or result.checked == result.drawn:
            size, ok = QInputDialog.getInt(
                workspace, "Audit", "Items to draw from those accepted in bulk", AUDIT_SIZE, 1, 100_000
            )
            if not ok:
                return
            try:
                trust.start_audit(session.store, size)
            except VclassError as error:
                session.jobs.failed.emit(error)
                return
        reviewer.start_queue("audit")

    def results() -> None:
        lines = [trust.describe_audit(session.store), *trust.describe_agreement(session.store)]
        show_text(workspace, "Audit and agreement", "File > Export writes these into the report.", lines)

    def toggle_blind() -> None:
        session.set_blind(blind.isChecked())
        workspace.items.filter.clear()
        session.filter_and_sort("", (None, False))  # the old order could give the hidden columns away

    def refresh() -> None:
        fill_queues()
        blind.setChecked(session.project.blind)
        blind.setEnabled(reviewer.queue != "audit")
        for action in sighted:
            action.setEnabled(not session.project.blind)

    queues = menu.addMenu("Queue")
    sighted = [add(menu, "Use what the labels taught", reviewer.keep)]
    menu.addSeparator()
    sighted.append(add(menu, "Accept in bulk…", lambda: AcceptDialog(workspace, session).open()))
    add(menu, "Audit…", audit)
    menu.addSeparator()
    blind = add(menu, "Label blind", toggle_blind)
    blind.setCheckable(True)
    add(menu, "Audit and agreement", results)
    menu.aboutToShow.connect(refresh)
