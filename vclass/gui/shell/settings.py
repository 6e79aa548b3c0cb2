"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

MAX_RECENT = 8


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "vclass", "vclass")


def recent_projects() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(name) for name in (stored if isinstance(stored, list) else []) if Path(name).is_file()]


def remember_project(path: Path) -> None:
    settings().setValue("recent", [str(entry) for entry in dict.fromkeys([path, *recent_projects()])][:MAX_RECENT])
