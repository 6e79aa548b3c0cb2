import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from vclass.gui.shell.main_window import MainWindow
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.job_strip import MESSAGE_MS

TIMEOUT_MS = 180_000


class User:
    """Drives the window as a person would."""

    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, MainWindow()
        self.window.resize(1366, 740)
        self.window.show()

    def __getattr__(self, name):
        return getattr(self.window.workspace, name)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)

    def settle(self):
        """Wait until nothing is running or about to run, even after the window has been painted."""

        def settled():
            for _ in range(3):  # a change asks for painting in one round of events, which may start work in the next
                QApplication.processEvents()
                if self._is_busy():
                    return False
            return True

        self.until(settled)

    def _is_busy(self):
        all_jobs = [self.window.jobs]
        if self.window.workspace:
            all_jobs.append(self.session.jobs)
        owners = [self.window, *(jobs.scheduler for jobs in all_jobs)]
        timers = [timer for owner in owners for timer in owner.findChildren(QTimer)]
        delayed = any(timer.isActive() and timer.isSingleShot() and timer.interval() < MESSAGE_MS for timer in timers)
        return delayed or not all(jobs.idle for jobs in all_jobs)

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def open(self, path):
        self.window.open_paths([path])
        self.activate()
        self.settle()

    def dialog(self, kind=Dialog):
        self.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def drag(self, widget, start, end, modifier):
        left = Qt.MouseButton.LeftButton
        self.qtbot.mousePress(widget, left, modifier, start)
        for at in ((start + end) / 2, end):
            self.qtbot.wait(20)  # pyqtgraph drops moves that follow each other at once
            move = QMouseEvent(
                QEvent.Type.MouseMove, at, widget.mapToGlobal(at), Qt.MouseButton.NoButton, left, modifier
            )
            QApplication.sendEvent(widget, move)
        self.qtbot.mouseRelease(widget, left, modifier, end)
        self.settle()

    def click(self, widget):
        self.until(widget.isVisible)
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def confirm(self, dialog):
        self.until(dialog.confirm.isEnabled)
        self.click(dialog.confirm)
        self.settle()
        if not QApplication.activeModalWidget():
            self.activate()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            self.qtbot.keyClick(QApplication.focusWidget() or self.window, Qt.Key[f"Key_{key}"], modifier)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)

    def choose(self, box, text):
        box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
        assert box.currentIndex() >= 0
        box.activated.emit(box.currentIndex())

    def menu(self, *titles):
        menu = self.window.menuBar()
        for title in titles:
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            if menu := action.menu():
                menu.aboutToShow.emit()
        assert action.isEnabled()
        action.trigger()

    def error(self):
        box = self.dialog(QMessageBox)
        text = box.text()
        box.accept()
        self.activate()
        return text

    @property
    def listed(self):
        return [self.session.record(n)["id"] for n in range(len(self.session.order))]


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    """Fails a test that leaves an error on screen or a thread behind."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr("vclass.gui.shell.main_window.confirmed", lambda *question: True)
    gc.disable()  # as in the app, Qt objects are collected on the GUI thread only
    driver = User(qtbot)
    yield driver
    errors = [box.text() for box in driver.window.findChildren(QMessageBox) if box.isVisible()]
    driver.window.close()
    driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert errors == []
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("vclass-")]
