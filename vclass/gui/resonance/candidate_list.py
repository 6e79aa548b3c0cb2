"""The other arguments of an orbit, to choose from or to type."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from vclass.core.errors import UsageError
from vclass.core.figures.thumbnails import Thumbnail
from vclass.gui.widgets.controls import button
from vclass.gui.widgets.layouts import column, container, scroll_area
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.resonance.analysis.finding import other_findings
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.descriptions import in_brief
from vclass.resonance.orbit import Orbit
from vclass.workflows.session import Session

COUNT = 8


@dataclass(frozen=True, eq=False)
class Choice:
    name: str
    formula: str
    caption: str
    image: QImage


def choices_of(orbit: Orbit) -> list[Choice]:
    """Safe to call in any thread."""
    return [
        Choice(
            finding.series.argument,
            finding.argument.formula if finding.argument else "",
            in_brief(finding.libration),
            tile_image(Thumbnail(angle_image(finding.series), (0, 1), (0, 360))),
        )
        for finding in other_findings(orbit, COUNT)
    ]


class ChoiceTile(Tile):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(captions=1, height=56)
        self.name = ""
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.chosen.emit(self.name)


class CandidateList(QWidget):
    refused = Signal(str)
    """With the reason why the orbit does not have a typed argument."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._orbit: Orbit | None = None
        self.entry = QLineEdit(placeholderText="Type an argument")
        self.entry.setToolTip("3:2, 3:2N, 4J-2S-1, kozai, or a sum like varpi - varpi_Saturn; then press Enter")
        self.entry.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.entry.returnPressed.connect(self._typed)
        self.automatic = button("Back to automatic", lambda: self._choose(""), "Let vclass choose the argument again")
        self.tiles = [ChoiceTile() for _ in range(COUNT)]
        for tile in self.tiles:
            tile.chosen.connect(self._choose)
        self._heading = text_label("Other arguments")
        self._scroll = scroll_area()
        self._scroll.setMinimumWidth(0)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(container(column(*self.tiles, None)))
        self.setLayout(column(self._heading, self._scroll, self.entry, self.automatic, grow=self._scroll))
        self.setFixedWidth(SHAPE[1] + 16)

    def show_choices(self, orbit: Orbit, choices: Sequence[Choice]) -> None:
        self._orbit = orbit
        self.automatic.setVisible(bool(orbit.argument))
        self._heading.setText("Other arguments" if choices else "No other lies near")
        self._scroll.verticalScrollBar().setValue(0)
        for n, tile in enumerate(self.tiles):
            tile.setVisible(n < len(choices))
        for tile, choice in zip(self.tiles, choices, strict=False):
            tile.name = choice.name
            tile.setToolTip(f"{choice.name}:  {choice.formula}\nClick to judge the orbit by this argument.")
            tile.show_tile(choice.image, title_of(choice.name), choice.caption)

    def _typed(self) -> None:
        if self._orbit is None or not self.entry.text().strip():
            return
        try:
            name = self._orbit.resolve(self.entry.text()).name
        except (UsageError, ValueError) as error:
            self.refused.emit(str(error)[0].upper() + str(error)[1:])
            return
        self.entry.clear()
        self.entry.clearFocus()
        self._choose(name)

    def _choose(self, name: str) -> None:
        if self._session.row:
            self._session.items.edit([self._session.row], {"argument": name})
