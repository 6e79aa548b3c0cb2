"""The menus. Those that need a project are filled when one opens."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMainWindow, QMenu, QWidget

from vclass import __version__
from vclass.gui.dialogs.accept_dialog import AcceptDialog
from vclass.gui.dialogs.catalogue_dialog import CatalogueDialog
from vclass.gui.dialogs.chooser import choose_rival, conflicted_row
from vclass.gui.dialogs.classes_dialog import ClassesDialog
from vclass.gui.dialogs.columns_dialog import pick_learner_columns
from vclass.gui.dialogs.errors_left_dialog import ErrorsLeftDialog
from vclass.gui.dialogs.export_dialog import ExportDialog
from vclass.gui.dialogs.keys_dialog import KeysDialog
from vclass.gui.dialogs.lookup_dialog import LookupDialog
from vclass.gui.dialogs.manual import show_manual
from vclass.gui.dialogs.reread_dialog import RereadDialog
from vclass.gui.shell.keys import key_help
from vclass.gui.shell.workspace import Workspace
from vclass.gui.views import science_views
from vclass.gui.widgets.dialog import show_table, show_text
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_for_folder, ask_to_open
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.settings import settings
from vclass.gui.widgets.text import escape_mnemonic
from vclass.gui.widgets.theme import SYSTEM, choose_theme, chosen_theme
from vclass.sciences.table import get_kind, science_of
from vclass.workflows.labels.queues import QUEUES
from vclass.workflows.session import Session

Key = QKeySequence.StandardKey
AUDIT_SIZE = 100


@dataclass(frozen=True)
class WindowCommands:
    """What the menus ask of the main window."""

    new_project: Callable[[], object]
    open_project: Callable[[], object]
    import_files: Callable[[], object]
    import_folder: Callable[[], object]
    close_project: Callable[[], object]
    show_dock: Callable[[str], object]


def _add(menu: QMenu, text: str, callback: Callable[[], object], *keys: str | Key) -> QAction:
    sequences: list[QKeySequence] = []
    for key in keys:
        sequences += QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)]
    action = menu.addAction(text)
    # A key that is given twice would be ambiguous, and do nothing.
    action.setShortcuts(list({sequence.toString(): sequence for sequence in sequences}.values()))
    action.triggered.connect(lambda: callback())
    return action


def fill_menus(window: QMainWindow, commands: WindowCommands, workspace: Workspace | None) -> None:
    bar = window.menuBar()
    for old in bar.findChildren(QMenu):
        old.deleteLater()
    bar.clear()
    file_menu = bar.addMenu("&File")
    _add(file_menu, "New project…", commands.new_project, Key.New)
    _add(file_menu, "Open project…", commands.open_project, Key.Open)
    _add(file_menu, "Import files…", commands.import_files, "Ctrl+I")
    _add(file_menu, "Import a folder…", commands.import_folder, "Ctrl+Shift+I")
    if workspace:
        session = workspace.session
        _fill_file_menu(file_menu, workspace)
        _add(file_menu, "Close project", commands.close_project, Key.Close)
        _fill_edit_menu(bar.addMenu("&Edit"), workspace, session)
        _fill_item_menu(bar.addMenu("&Item"), workspace, session)
        _fill_review_menu(bar.addMenu("&Review"), workspace)
        models_menu = bar.addMenu("&Models")
        _add(models_menu, "Generate…", lambda: commands.show_dock("Generate"), "Ctrl+G")
        _add(models_menu, "Train…", lambda: commands.show_dock("Train"), "Ctrl+T")
        _add(models_menu, "Predict the remaining items", session.project_jobs.predict)
    _fill_view_menu(bar.addMenu("&View"), window, workspace)
    file_menu.addSeparator()
    _add(file_menu, "Quit", window.close, "Ctrl+Q")
    help_menu = bar.addMenu("&Help")
    _add(help_menu, "Keys", lambda: show_keys(window, workspace), "?")
    _add(help_menu, "Manual", lambda: show_manual(window), Key.HelpContents)
    help_menu.addAction(f"vclass {__version__}").setEnabled(False)


def open_export(workspace: Workspace) -> None:
    ExportDialog(workspace, workspace.session, workspace.grid.grid.view).open()


def show_keys(parent: QWidget, workspace: Workspace | None) -> None:
    rows = key_help(workspace.session.task if workspace else None)
    show_table(parent, "Keys", rows, "View > Change keys gives them others.")


def _fill_view_menu(menu: QMenu, window: QMainWindow, workspace: Workspace | None) -> None:
    def change_keys(workspace: Workspace) -> None:
        taken = [key.toString() for action in window.findChildren(QAction) for key in action.shortcuts()]
        dialog = KeysDialog(window, workspace.session.task, [*taken, *workspace.keys.view_keys, "Esc"])
        dialog.accepted.connect(workspace.bind_keys)
        dialog.open()

    def refresh() -> None:
        for name, action in themes.items():
            action.setCheckable(True)
            action.setChecked(name == chosen_theme())

    titles = {"light": "Light", "dark": "Dark", SYSTEM: "As the system"}
    themes = {name: _add(menu, title, partial(choose_theme, name)) for name, title in titles.items()}
    if workspace:
        menu.addSeparator()
        _add(menu, "Change keys…", partial(change_keys, workspace))
    menu.aboutToShow.connect(refresh)


def _fill_file_menu(menu: QMenu, workspace: Workspace) -> None:
    session = workspace.session
    jobs = session.project_jobs

    def import_labels() -> None:
        if path := ask_to_open(workspace, "A table of labels"):
            jobs.import_labels(path)

    def merge() -> None:
        if path := ask_to_open(workspace, "The copy to merge", PROJECTS):
            jobs.merge(path)

    def relink() -> None:
        if folder := ask_for_folder(workspace, "Where the files are now"):
            jobs.relink(folder)

    def drop_removed() -> None:
        if confirmed(
            workspace, "Delete the data of all removed items from the project? This cannot be undone.", "Drop"
        ):
            jobs.drop_removed()

    _add(menu, "Import labels…", import_labels)
    _add(menu, "Add catalogue…", lambda: CatalogueDialog(workspace, session).open())
    if science_of(session.task).blur_arcsec:
        look_up = _add(menu, "Look up…", lambda: LookupDialog(workspace, session).open())
        menu.aboutToShow.connect(lambda: look_up.setEnabled(not session.project.blind))
    _add(menu, "Merge another copy…", merge)
    menu.addSeparator()
    _add(menu, "Export…", lambda: open_export(workspace), "Ctrl+E")
    samp = menu.addMenu("Send to TOPCAT or Aladin")
    _add(samp, "The listed items", lambda: jobs.send_by_samp(session.order))
    _add(samp, "The selection", lambda: jobs.send_by_samp(np.array(session.selected_rows, int)))
    disconnect = _add(samp, "Disconnect", jobs.disconnect_samp)
    samp.aboutToShow.connect(lambda: disconnect.setEnabled(jobs.samp is not None))
    linked = menu.addMenu("Linked files")
    _add(linked, "Copy the listed items in", jobs.pack)
    _add(linked, "Find moved files…", relink)
    removed = menu.addMenu("Removed items")
    _add(removed, "Bring them all back", session.items.restore_all)
    _add(removed, "Drop their data for good…", drop_removed)
    menu.addSeparator()


def _fill_edit_menu(menu: QMenu, parent: QWidget, session: Session) -> None:
    def step_title(redo: bool) -> str:
        return escape_mnemonic(session.labelling.step_title(redo))

    def name_steps() -> None:
        undo.setText(f"Undo {step_title(redo=False)}")
        redo.setText(f"Redo {step_title(redo=True)}")

    def ask_for_name() -> None:
        name, ok = QInputDialog.getText(
            parent, "Labeller", "Your labels are signed with", text=session.project.labeller
        )
        if ok and name.strip():
            settings().setValue("labeller", name.strip())
            session.set_labeller(name.strip())

    undo = _add(menu, "Undo", session.labelling.undo, Key.Undo)
    redo = _add(menu, "Redo", session.labelling.redo, Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
    _add(menu, "Select all listed", session.select_all, Key.SelectAll)
    menu.addSeparator()
    _add(menu, "Classes…", lambda: ClassesDialog(parent, session).open())
    _add(menu, "Your name…", ask_for_name)
    menu.aboutToShow.connect(name_steps)


def _fill_item_menu(menu: QMenu, parent: QWidget, session: Session) -> None:
    def look_up(archive: str) -> None:
        if session.row:
            item = session.item(session.row)
            QDesktopServices.openUrl(QUrl(get_kind(item.kind).links(item)[archive]))

    def refresh() -> None:
        for action in actions:
            action.setEnabled(not session.project.blind)
        for action in on_selection:
            action.setEnabled(session.row is not None)
        settle.setEnabled(not session.project.blind and conflicted_row(session) is not None)
        join.setEnabled(len(session.selected_rows) > 1)

    def rename() -> None:
        present = str(session.record(session.position)["object"])
        name, ok = QInputDialog.getText(parent, "Rename", "The object of the selected items", text=present)
        if ok and name.strip():
            session.items.rename(name)

    on_selection = [
        _add(menu, "Rename…", rename),
        _add(menu, "Read again…", lambda: RereadDialog(parent, session).open()),
        _add(menu, "Remove", session.items.remove),
    ]
    settle = _add(menu, "Settle a conflict…", lambda: choose_rival(parent, session))
    join = _add(menu, "Join the selected as visits", session.items.join)
    join.setVisible(any(get_kind(kind).join for kind in session.task.kinds))
    menu.addSeparator()
    views = science_views(session.task)
    for archive in views.archives:
        _add(menu, f"Look up in {archive}", partial(look_up, archive))
    entries = views.item_actions(parent, session)
    if entries:
        menu.addSeparator()
    actions = [_add(menu, entry.text, entry.run) for entry in entries]
    menu.aboutToShow.connect(refresh)


def fill_queue_menu(menu: QMenu, session: Session) -> None:
    menu.clear()
    start_queue = session.review.start_queue
    for name, queue in QUEUES.items():
        if name == "audit":  # it has its own entry in the Review menu
            continue
        if name == "likely":
            classes = menu.addMenu(queue.title)
            actions = [
                _add(classes, class_name, partial(start_queue, name, position, class_name))
                for position, class_name in enumerate(session.task.class_names)
            ]
        else:
            actions = [_add(menu, queue.title, partial(start_queue, name, session.row or 0))]
        for action in actions:
            action.setEnabled(session.row is not None and (queue.when_blind or not session.project.blind))


def _fill_review_menu(menu: QMenu, workspace: Workspace) -> None:
    session = workspace.session
    review = session.review

    def audit() -> None:
        if review.has_unfinished_audit:
            review.start_queue("audit")
            return
        prompt = "Items to draw from those accepted in bulk"
        size, ok = QInputDialog.getInt(workspace, "Audit", prompt, AUDIT_SIZE, 1, 100_000)
        if ok:
            review.start_audit(size)

    def show_results() -> None:
        lines = review.audit_lines()
        show_text(workspace, "Audit and agreement", "File > Export writes these into the report.", lines)

    def toggle_blind() -> None:
        workspace.items.filter.clear()
        review.label_blind(blind.isChecked())

    def refresh() -> None:
        fill_queue_menu(queues, session)
        blind.setChecked(session.project.blind)
        blind.setEnabled(review.queue != "audit")
        for action in not_when_blind:
            action.setEnabled(not session.project.blind)

    queues = menu.addMenu("Queue")
    not_when_blind = [
        _add(menu, "Use what the labels taught…", session.learning.propose_learner),
        _add(menu, "Columns to learn from…", lambda: pick_learner_columns(workspace, session)),
        _add(menu, "When am I done?", lambda: ErrorsLeftDialog(workspace, session).open()),
    ]
    menu.addSeparator()
    not_when_blind.append(_add(menu, "Accept in bulk…", lambda: AcceptDialog(workspace, session).open()))
    _add(menu, "Audit…", audit)
    menu.addSeparator()
    blind = _add(menu, "Label blind", toggle_blind)
    blind.setCheckable(True)
    _add(menu, "Audit and agreement", show_results)
    menu.aboutToShow.connect(refresh)
