"""Asking for a file or folder."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

TABLES = "CSV (*.csv);;ECSV (*.ecsv);;VOTable (*.vot);;FITS (*.fits)"
FIGURES = "PDF (*.pdf);;PNG (*.png);;SVG (*.svg)"
PROJECTS = "vclass projects (*.vclass)"


def file_stem(id: str) -> str:
    return re.sub(r"[^\w+-]+", "_", id)[:80]


def ask_to_open(parent: QWidget, title: str, filters: str = "") -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, "", filters)[0]
    return Path(name) if name else None


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, suggestion: Path, filters: str = "", replace: bool = True) -> Path | None:
    """With `replace`, the user is asked before an existing file is chosen."""
    dialog = QFileDialog(parent, title, str(suggestion), filters, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replace)
    dialog.setDefaultSuffix(suggestion.suffix.lstrip("."))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")")))
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
