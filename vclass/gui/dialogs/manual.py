"""The manual, in a browser of its own."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QTextBrowser, QWidget

import vclass
from vclass.gui.widgets.controls import button
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.layouts import row


def show_manual(parent: QWidget) -> None:
    package = Path(vclass.__file__).parent
    folder = package / "manual" if (package / "manual").is_dir() else package.parent / "docs"
    dialog, browser = Dialog(parent, "vclass manual"), QTextBrowser(openExternalLinks=True)
    browser.setSource(QUrl.fromLocalFile(folder / "README.md"))
    dialog.lay_out(row(button("Back", browser.backward), button("Contents", browser.home), None), browser, grow=browser)
    dialog.resize(960, 680)
    dialog.show()
