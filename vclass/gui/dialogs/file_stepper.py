"""Stepping through the files of an import, those in doubt first."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.gui.widgets.controls import icon_button
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import ElidedLabel, muted_label, text_label
from vclass.workflows.reading.doubts import Doubt, doubtful_first

_IN_WORDS = {Doubt.QUESTION: "in question", Doubt.ASSUMED: "with assumptions", Doubt.UNREADABLE: "unreadable"}


class FileStepper(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.files: list[str] = []
        self.file = ""
        self.doubts: dict[str, Doubt] = {}
        self._has_stepped = False
        self.previous = icon_button("chevron-left", lambda: self._step(-1), "The previous file")
        self.next = icon_button("chevron-right", lambda: self._step(1), "The next file")
        self.place = text_label("Reading…")
        self.name = ElidedLabel(bold=True)
        self.tally = muted_label()
        self.setLayout(row(self.previous, self.place, self.next, self.name, self.tally, grow=self.name))
        self.show_file([], "")

    def show_file(self, files: list[str], file: str) -> None:
        self.files, self.file = files, file
        for arrow in (self.previous, self.next):
            arrow.setEnabled(len(files) > 1)
        if files:
            self.place.setText(f"File {files.index(file) + 1:,} of {len(files):,}")
            self.name.setText(Path(file).name)

    def show_doubts(self, doubts: dict[str, Doubt]) -> None:
        """Goes to the first file in doubt, unless the user has chosen one or this one is as doubtful."""
        is_first, self.doubts, counts = not self.doubts, doubts, Counter(doubts.values())
        found = ", ".join(f"{counts[doubt]:,} {words}" for doubt, words in _IN_WORDS.items() if counts[doubt])
        checked = "" if len(doubts) == len(self.files) else f" among the {len(doubts):,} tried"
        self.tally.setText(f"{found or 'No doubts'}{checked}" if len(self.files) > 1 and doubts else "")
        files = doubtful_first(self.files, doubts)
        worst, own = (doubts.get(file, Doubt.NONE) for file in (files[0], self.file))
        leads = is_first and not self._has_stepped and worst < min(own, Doubt.UNREADABLE)
        self.show_file(files, files[0] if leads else self.file)
        if leads:
            self.moved.emit()

    def _step(self, by: int) -> None:
        self._has_stepped = True
        self.show_file(self.files, self.files[(self.files.index(self.file) + by) % len(self.files)])
        self.moved.emit()
