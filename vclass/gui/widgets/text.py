"""Labels and tooltips that show users' text as typed, never as markup."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from vclass.gui.widgets.theme import MUTED, WARNING, Size, colour, styled


def text_label(text: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=wrap)
    label.setTextFormat(Qt.TextFormat.PlainText)
    return label


def muted_label(text: str = "", wrap: bool = False) -> QLabel:
    return styled(text_label(text, wrap), Size.SMALL, ink=MUTED)


def paint_hint(painter: QPainter, area: QRect, text: str) -> None:
    """What an empty view says."""
    painter.setPen(colour(MUTED))
    painter.drawText(area.adjusted(16, 0, -16, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def legend_text(keys: Sequence[tuple[str, str]]) -> str:
    """A plot's legend, from colours and words."""
    unbroken = ((ink, html.escape(words).replace(" ", "&nbsp;")) for ink, words in keys)
    spans = (f"<span style='color:{ink}'>{words}</span>" if ink else words for ink, words in unbroken)
    return f"<small>{' &nbsp; '.join(spans)}</small>"


def legend_label(keys: Sequence[tuple[str, str]]) -> QLabel:
    return QLabel(legend_text(keys), wordWrap=True)


class ErrorLabel(QLabel):
    """A message beside the thing that is wrong; hidden while there is none."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setForegroundRole(WARNING)
        self.hide()

    def show_message(self, message: object = "") -> None:
        self.setText(str(message))
        self.setVisible(bool(str(message)))


class ElidedLabel(QLabel):
    """One line, shortened to fit, with the whole text as its tooltip."""

    def __init__(self, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split("\n")))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(30, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        if text != self.text() and " " in text:  # a part of a number would read as another number
            text = text.rpartition(" ")[0] + " …"
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def escape_mnemonic(text: str) -> str:
    return text.replace("&", "&&")
