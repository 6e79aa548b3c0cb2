"""What the window remembers between runs."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

MAX_RECENT = 8


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "vclass", "vclass")


def remembered(key: str, default: Any) -> Any:
    """What `remember` has stored. QSettings alone would turn numbers and lists of one into text."""
    try:
        return json.loads(str(settings().value(key)))
    except ValueError:
        return default


def remember(key: str, value: Any) -> None:
    settings().setValue(key, json.dumps(value))


def recent_projects() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(name) for name in (stored if isinstance(stored, list) else []) if Path(name).is_file()]


def remember_project(path: Path) -> None:
    settings().setValue("recent", [str(entry) for entry in dict.fromkeys([path, *recent_projects()])][:MAX_RECENT])


def project_progress(path: Path) -> tuple[str, int, int] | None:
    """The task's title and the numbers of labels and items, when the project was last closed here."""
    found = remembered("progress", {}).get(str(path))
    return (found[0], found[1], found[2]) if found else None


def remember_progress(path: Path, title: str, labelled: int, total: int) -> None:
    kept = {name: entry for name, entry in remembered("progress", {}).items() if Path(name) in recent_projects()}
    remember("progress", kept | {str(path): [title, labelled, total]})
