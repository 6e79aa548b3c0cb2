"""A thousand random keys, clicks, drags and wheel turns meet no error, and only label keys and buttons label."""

import random
import sys

import pytest
from making import synthetic_project, write_columns
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDesktopServices, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QMenuBar, QMessageBox

from vclass import Project
from vclass.sciences.table import all_tasks
from vclass.workflows import demo

EVENTS = 1000
LABEL_KEYS = [*"0123456789", "Return", "U", "Backspace"]
OTHER_KEYS = ["Left", "Right", "Up", "Down", "Home", "End", "Tab", "Escape", "Escape", "Space", "Slash", "Period"]
OTHER_KEYS += [*"NIIIGMPCX", "Minus", "PageDown"]
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MODIFIERS = [NONE] * 4 + [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]


class Monkey:
    def __init__(self, user, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.unexpected = []

    def act(self):
        """One random event. Returns whether it may change a label."""
        kind = self.random.choices(["key", "click", "double", "drag", "wheel", "tab"], [30, 30, 6, 12, 20, 2])[0]
        if kind == "tab":
            self.user.tabs.setCurrentIndex(self.random.choice([0, 0, 0, 1, 2, 3]))
            return False
        if kind == "key":
            key, focus = self.random.choice(LABEL_KEYS + OTHER_KEYS * 2), QApplication.focusWidget() or self.window
            on_items = focus in (self.user.items.table, self.user.grid.grid)
            on_button = focus in (self.user.bar.accept, self.user.bar.unsure, self.user.bar.clear)
            QTest.keyClick(focus, Qt.Key[f"Key_{key}"])
            return (on_items and key in LABEL_KEYS) or (on_button and key in ("Space", "Return"))
        point = QPoint(self.random.randrange(self.window.width()), self.random.randrange(self.window.height()))
        widget = self.window.childAt(point)
        if widget is None or isinstance(widget, QMenuBar) or self.user.window.toolbar.isAncestorOf(widget):
            return False
        self.use_mouse(kind, widget, widget.mapFrom(self.window, point))
        return widget in (*self.user.bar.buttons, self.user.bar.accept, self.user.bar.unsure, self.user.bar.clear)

    def use_mouse(self, kind, widget, at):
        modifier = self.random.choice(MODIFIERS)
        if kind == "wheel":
            turn = QPoint(0, self.random.choice([-360, 120, 120, 600, 2400]))
            place = (QPointF(at), QPointF(widget.mapToGlobal(at)))
            no_button, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
            QApplication.sendEvent(widget, QWheelEvent(*place, QPoint(), turn, no_button, NONE, phase, False))
        elif kind == "drag":
            QTest.mousePress(widget, LEFT, modifier, at)
            for _ in range(3):
                at += QPoint(self.random.randint(-60, 60), self.random.randint(-40, 40))
                QTest.mouseMove(widget, at)
            QTest.mouseRelease(widget, LEFT, modifier, at)
        else:
            QTest.mouseClick(widget, LEFT, modifier, at)
            if kind == "double":
                QTest.mouseDClick(widget, LEFT, modifier, at)
                QTest.mouseRelease(widget, LEFT, modifier, at)

    def close_dialogs(self):
        while shown := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            if isinstance(shown, QMessageBox) and "Unexpected" in shown.text():
                self.unexpected.append(shown.text())
            shown.reject() if isinstance(shown, QDialog) else shown.close()
        if not self.window.isActiveWindow():
            self.window.activateWindow()


def label_events(store):
    return store.database.value("SELECT count(*) FROM events WHERE type IN ('label', 'unsure', 'clear', 'undo')")


def open_example(user, name, tmp_path):
    """The demo of a task, or orbits. Survey stars have what a lookup adds, so that its row of Inspect shows."""
    path = tmp_path / "orbits.vclass" if name == "orbits" else demo.demo_project(name)
    if name == "orbits":
        synthetic_project(path, "trojans", 8).close()
    elif name == "periodic":
        with Project(path) as project:
            ids = project.table()["id"].tolist()
            known = (["vsx"] * len(ids), ["V1"] * len(ids), ["RRAB"] * len(ids), [0.5668] * len(ids))
            project.add_catalogue(
                write_columns(tmp_path / "c.csv", "id,looked_up,vsx_name,vsx_type,vsx_period_d", ids, *known)
            )
    user.open(path)


def open_tools(user):
    user.show_tab("Inspect")
    for toggle in (user.inspect.answer.more, getattr(user.inspect.view, "toggle", None)):
        if toggle and not toggle.isChecked():
            toggle.click()


@pytest.mark.parametrize("task", [*all_tasks(), "orbits"])
def test_random_input(user, task, monkeypatch, tmp_path):
    monkeypatch.setattr(demo, "ITEMS", 12)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("", False))
    open_example(user, task, tmp_path)
    monkey, store = Monkey(user, seed=0), user.session.store
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: monkey.unexpected.append(repr(error)))
    closer = QTimer(interval=50)  # a popup or a question runs a loop of its own
    closer.timeout.connect(monkey.close_dialogs)
    closer.start()
    for n in range(EVENTS):
        if n % 300 == 150:
            open_tools(user)
        before = label_events(store)
        may_label = monkey.act()
        QApplication.processEvents()
        monkey.close_dialogs()
        assert may_label or label_events(store) == before, f"event {n} changed a label"
    for job in user.session.jobs.running:
        job.cancel()
    user.settle()
    closer.stop()
    monkey.close_dialogs()
    assert monkey.unexpected == []
    assert label_events(store) > 3
