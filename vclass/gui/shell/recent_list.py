"""The recent projects, each with how far its labelling has come."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QWidget

from vclass.gui.widgets.controls import configured
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.settings import project_progress, recent_projects
from vclass.gui.widgets.text import ElidedLabel, muted_label, paint_hint, tooltip
from vclass.gui.widgets.theme import GAP, MUTED, Size, styled


def _entry(path: Path) -> QWidget:
    name, place = ElidedLabel(bold=True), styled(ElidedLabel(), Size.SMALL, ink=MUTED)
    name.setText(path.stem)
    place.setText(str(path.parent))
    upper, lower = row(name, grow=name), row(place, grow=place)
    if progress := project_progress(path):
        title, labelled, total = progress
        place.setText(f"{title}, in {path.parent}")
        upper.addWidget(muted_label(f"{labelled:,} of {total:,} labelled"))
        bar = configured(QProgressBar(), textVisible=False, maximum=max(total, 1), value=labelled, maximumWidth=110)
        lower.addWidget(bar)
    lines = column(upper, lower, margin=GAP)
    lines.setSpacing(1)
    entry = container(lines)
    entry.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return entry


class RecentList(QListWidget):
    opened = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedHeight(210)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._paths: list[Path] = []
        self.itemClicked.connect(lambda entry: self.opened.emit(self._paths[self.row(entry)]))
        self.refresh()

    def refresh(self) -> None:
        self.clear()
        self._paths = recent_projects()
        for path in self._paths:
            item, entry = QListWidgetItem(self), _entry(path)
            item.setToolTip(tooltip(str(path)))
            item.setSizeHint(QSize(100, entry.sizeHint().height()))
            self.setItemWidget(item, entry)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._paths:
            with QPainter(self.viewport()) as painter:
                paint_hint(painter, self.viewport().rect(), "None yet. Drop your files above, or try a demo.")
