"""Starting the application."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from vclass.gui.shell.errors import report_error, start_log
from vclass.gui.shell.main_window import MainWindow


class _Application(QApplication):
    window: MainWindow | None = None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and self.window:  # how macOS passes a double-clicked file
            self.window.open_paths([Path(event.file())])
        return super().event(event)


def start(paths: list[Path], demo: str | None = None) -> tuple[QApplication, MainWindow]:
    application = _Application(sys.argv[:1])
    application.setStyle("Fusion")
    application.setApplicationName("vclass")
    application.setDesktopFileName("org.vclass.vclass")
    application.setWindowIcon(QIcon(str(Path(__file__).with_name("icon.svg"))))
    start_log()
    _tune_interpreter(application)
    application.window = window = MainWindow()
    sys.excepthook = lambda kind, error, trace: report_error(window, error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if demo:
        window.open_demo(demo)
    window.show()
    window.open_paths(paths)
    return application, window


def _tune_interpreter(application: QApplication) -> None:
    # Painting returns to Python hundreds of times, and each time may wait this long for a busy background thread.
    sys.setswitchinterval(0.0002)
    # Qt objects must be destroyed on the GUI thread, so garbage is collected only there.
    gc.disable()
    gc.freeze()
    timer = QTimer(application, interval=2000)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 30 else 1))
    timer.start()


def run(paths: list[Path], demo: str | None = None) -> int:
    return start(paths, demo)[0].exec()
