"""The one theme, light and dark: its colours, type scale and icons."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from vclass.gui.widgets.settings import remember, remembered

W = TypeVar("W", bound=QWidget)
Role = QPalette.ColorRole
MUTED, WARNING, BORDER = Role.PlaceholderText, Role.BrightText, Role.Mid
GAP = 6
"""Between widgets, and round a panel."""


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    stripe: str
    button: str
    border: str
    text: str
    muted: str
    accent: str
    selection: str
    warning: str


THEMES = {
    "light": Theme(
        window="#F1F3F6",
        base="#FFFFFF",
        stripe="#F7F8FA",
        button="#FFFFFF",
        border="#CDD3DC",
        text="#1C2430",
        muted="#5F6B7C",
        accent="#3556C8",
        selection="#D5DEFA",
        warning="#B04A00",
    ),
    "dark": Theme(
        window="#20242C",
        base="#15181E",
        stripe="#1A1E25",
        button="#2C323D",
        border="#3F4755",
        text="#E4E8EF",
        muted="#98A3B4",
        accent="#8AA5FF",
        selection="#31406B",
        warning="#FFA45C",
    ),
}
SYSTEM = "system"
_windows: list[QWidget] = []


class Size(Enum):
    """Font sizes, as multiples of the system's."""

    SMALL = 0.88
    BODY = 1.0
    HEADING = 1.25
    TITLE = 2.2


_STYLE = """
QPushButton {{ background: {button}; border: 1px solid {border}; border-radius: 5px; padding: 3px 10px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {selection}; border-color: {accent}; }}
QPushButton:default, QPushButton[primary="true"] {{ background: {accent}; border-color: {accent}; color: {base}; }}
QPushButton:disabled {{ background: {window}; border-color: {border}; color: {muted}; }}
QToolBar {{ background: {window}; border: none; border-bottom: 1px solid {border}; padding: 2px 4px; spacing: 2px; }}
QToolBar::separator {{ background: {border}; width: 1px; margin: 5px 6px; }}
QToolButton {{ border: none; border-radius: 5px; padding: 3px 6px; }}
QToolButton:hover, QToolButton:checked {{ background: {selection}; }}
QToolButton::menu-indicator {{ image: none; }}
QLineEdit {{ background: {base}; border: 1px solid {border}; border-radius: 4px; padding: 1px 2px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit QToolButton {{ padding: 0; }}
QHeaderView::section {{
    background: {base}; color: {muted}; border: none; border-bottom: 1px solid {border}; padding: 3px 4px;
}}
QHeaderView {{ background: {base}; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ background: transparent; color: {muted}; border-bottom: 2px solid transparent; padding: 4px 10px; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QCheckBox::indicator:unchecked {{
    background: {base}; border: 1px solid {muted}; border-radius: 2px; width: 12px; height: 12px;
}}
QFrame#card {{ background: {base}; border: 1px solid {border}; border-radius: 8px; }}
"""


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def chosen_theme() -> str:
    name = remembered("theme", SYSTEM)
    return str(name) if name in THEMES else SYSTEM


def is_dark() -> bool:
    return colour(Role.Base).lightness() < 128


def choose_theme(name: str) -> None:
    remember("theme", name)
    apply_theme()


def apply_theme() -> None:
    """The palette goes on the application, and the style sheet on each main window with its dialogs."""
    application, name = _application(), chosen_theme()
    if name == SYSTEM:
        name = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    application.setPalette(_palette(THEMES[name]))
    for window in _windows:
        window.setStyleSheet(_STYLE.format(**vars(THEMES[name])))


def follow_theme(window: QWidget) -> None:
    """Give a window the theme, now and whenever that changes."""
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    apply_theme()


def _palette(theme: Theme) -> QPalette:
    palette, inks = QPalette(QColor(theme.button), QColor(theme.window)), (Role.WindowText, Role.Text, Role.ButtonText)
    for value, roles in (
        (theme.base, (Role.Base, Role.ToolTipBase)),
        (theme.stripe, (Role.AlternateBase,)),
        (theme.text, (*inks, Role.ToolTipText, Role.HighlightedText)),
        (theme.selection, (Role.Highlight,)),
        (theme.accent, (Role.Link, Role.LinkVisited, Role.Accent)),
        (theme.muted, (MUTED,)),
        (theme.warning, (WARNING,)),
        (theme.border, (BORDER,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(value))
    for role in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.muted))
    return palette


def colour(role: Role) -> QColor:
    return QApplication.palette().color(role)


def styled(widget: W, size: Size = Size.BODY, bold: bool = False, ink: Role | None = None) -> W:
    font = widget.font()
    font.setPointSizeF(QApplication.font().pointSizeF() * size.value)
    font.setBold(bold)
    widget.setFont(font)
    if ink is not None:
        widget.setForegroundRole(ink)
    return widget


def icon(name: str) -> QIcon:
    """One of the Material Design Icons, in a colour that reads on both themes."""
    return QIcon(qtawesome.icon(f"mdi6.{name}", color="#6580DE"))
