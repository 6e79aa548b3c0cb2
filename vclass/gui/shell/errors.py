"""Showing errors. An unexpected one also goes to a log file."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from vclass.core.errors import VclassError
from vclass.gui.widgets.message_boxes import show_error


def log_path() -> Path:
    return user_log_path("vclass", appauthor=False) / "vclass.log"


def start_log() -> logging.Handler:
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler: logging.Handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError:  # a read-only home must not keep the window from opening
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
    logging.getLogger("vclass").addHandler(handler)
    return handler


def report_error(parent: QWidget, error: BaseException) -> None:
    text = str(error)
    if not isinstance(error, VclassError):
        logging.getLogger(__name__).error("Unexpected error", exc_info=error)
        text = f"Unexpected error: {type(error).__name__}: {error}\n\n"
        text += f"The labels that you saw taken are saved. Details are in {log_path()}."
    showing = QApplication.activeModalWidget()
    if not (isinstance(showing, QMessageBox) and showing.text() == text):  # an error in painting would repeat for ever
        show_error(parent, text)
