"""The manual, in a browser of its own."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

import vclass
from vclass.gui.widgets.controls import button
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.layouts import row

PICTURE_WIDTH = 880


class _Browser(QTextBrowser):
    def loadResource(self, type: int, name: QUrl | str) -> Any:
        """Pictures are made to fit the page."""
        content = super().loadResource(type, name)
        if type != QTextDocument.ResourceType.ImageResource.value or content is None:
            return content
        picture = QImage.fromData(content)
        if picture.width() > PICTURE_WIDTH:
            picture = picture.scaledToWidth(PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
        return picture


def show_manual(parent: QWidget) -> None:
    package = Path(vclass.__file__).parent
    folder = package / "manual" if (package / "manual").is_dir() else package.parent / "docs"
    dialog, browser = Dialog(parent, "vclass manual"), _Browser(openExternalLinks=True)
    browser.setSource(QUrl.fromLocalFile(folder / "README.md"))
    dialog.lay_out(row(button("Back", browser.backward), button("Contents", browser.home), None), browser, grow=browser)
    dialog.resize(960, 680)
    dialog.show()
