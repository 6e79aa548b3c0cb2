"""Uses the window as a person does, and takes pictures of it."""

import sys
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QPushButton

from vclass.gui.shell import app
from vclass.gui.widgets.theme import choose_theme

QUIET_S = 1.0
TITLE_BAR = 28
FILM_WIDTH, CAPTION_HEIGHT = 1100, 44


class Camera:
    def __init__(self, folder, theme):
        self.folder, self.frames = folder, []
        self.window = app.start([])[1]
        sys.excepthook = sys.__excepthook__
        screen = QApplication.primaryScreen().size()
        self.window.resize(screen.width(), screen.height() - TITLE_BAR)
        choose_theme(theme)

    def __getattr__(self, name):
        return getattr(self.window.workspace, name)

    def settle(self, quiet_s=QUIET_S):
        """Until no job has run for a moment. Gives the dialog that is open, or else the window."""
        busy_at = time.monotonic()
        while time.monotonic() - busy_at < quiet_s:
            QApplication.processEvents()
            time.sleep(0.01)
            if not self.window.jobs.idle or (self.window.workspace and not self.session.jobs.idle):
                busy_at = time.monotonic()
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        QApplication.processEvents()
        return front

    def press(self, *keys):
        for key in keys:
            self.settle(0.2)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key[f"Key_{key}"])

    def filter(self, text):
        if text:
            self.press("Slash")
            QTest.keyClicks(QApplication.focusWidget(), text)
            self.press("Return")
        else:
            self.items.filter.setFocus()
            self.items.clear_filter.trigger()
        self.settle()

    def click(self, text):
        buttons = self.settle().findChildren(QPushButton)
        button = next(own for own in buttons if own.isVisible() and own.text().startswith(text))
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def choose(self, box, text):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())

    def menu(self, *titles):
        menu = self.settle().menuBar()
        for title in titles:
            action = next(own for own in menu.actions() if own.text().replace("&", "").startswith(title))
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()

    def answer_later(self, number):
        """For a question that runs an event loop of its own."""
        if isinstance(box := QApplication.activeModalWidget(), QInputDialog):
            box.setIntValue(number)
            box.accept()
        else:
            QTimer.singleShot(100, lambda: self.answer_later(number))

    def save(self, name):
        picture = ImageQt.fromqpixmap(self.settle().grab()).convert("RGB")
        picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(
            Path(self.folder, f"{name}.png"), optimize=True
        )

    def film(self, caption, seconds=2.5):
        """Add a frame of the window, with any dialog over it."""
        front = self.settle(0.5)
        picture = ImageQt.fromqpixmap(self.window.grab()).convert("RGB")
        if front is not self.window:
            dialog, picture = ImageQt.fromqpixmap(front.grab()), picture.point(lambda shade: 0.7 * shade)
            picture.paste(dialog, ((picture.width - dialog.width) // 2, (picture.height - dialog.height) // 2))
        picture.thumbnail((FILM_WIDTH, FILM_WIDTH), Image.Resampling.LANCZOS)
        frame = Image.new("RGB", (picture.width, picture.height + CAPTION_HEIGHT), "#1C2430")
        frame.paste(picture, (0, CAPTION_HEIGHT))
        ImageDraw.Draw(frame).text((14, CAPTION_HEIGHT / 2), caption, "white", ImageFont.load_default(22), "lm")
        self.frames.append((frame.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2), round(1000 * seconds)))

    def save_film(self, name):
        (first, *others), durations = zip(*self.frames, strict=True)
        first.save(Path(self.folder, f"{name}.gif"), append_images=others, save_all=True, duration=durations, loop=0)
