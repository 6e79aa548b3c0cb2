"""Importing: how the first file was read, with the means to correct it."""

import os
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from vclass.errors import VclassError
from vclass.figures.thumbnails import Thumbnail, thumbnail, views_for
from vclass.formats.options import ReadOptions
from vclass.gui.jobs import Jobs, LatestRequest
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_to_open, ask_to_save
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.images import ink_colour, ink_image
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.marks import Picture
from vclass.gui.widgets.plots import Plots, relabel
from vclass.gui.widgets.text import ErrorLabel, text_label
from vclass.tasks import CURVES, TASKS, Task, own_task
from vclass.workflows import reading
from vclass.workflows.label_import import class_folders
from vclass.workflows.project import Project

OWN = "Classes of my own"
_CURVE_OPTIONS, _ANGLE_OPTIONS = ("value_kind", "join"), ("angle_unit", "angle_range", "angle")


@dataclass(frozen=True)
class Preview:
    files: list[str]
    file: str
    found: reading.Inspection
    picture: Thumbnail | None


@dataclass(frozen=True)
class ImportRequest:
    paths: list[Path]
    options: ReadOptions
    labels: Path | None
    project: Project | None
    """A project that the dialog has created or opened; None for the one that is open already."""


def suggested_project(paths: list[Path]) -> Path:
    """Beside the data, or at home if that place is read-only."""
    first = paths[0].absolute() if paths else Path.home() / "project"
    named = first.parent if len(paths) > 1 else first
    folder = first.parent if os.access(first.parent, os.W_OK) else Path.home()
    return folder / f"{(named.name if named.is_dir() else named.stem) or 'project'}.vclass"


class ImportDialog(Dialog):
    """With a `task` it adds to the open project; without one it makes a project, which may be empty."""

    requested = Signal(ImportRequest)

    def __init__(self, parent: QWidget, jobs: Jobs, paths: list[Path], task: Task | None) -> None:
        super().__init__(parent, "Import" if paths else "New project")
        self._paths, self._fixed_task, self._task_settled = paths, task, task is not None
        self.preview: Preview | None = None
        self.summary, self.notes, self.problem = text_label("Reading…", wrap=True), text_label(wrap=True), ErrorLabel()
        self._reading = LatestRequest(jobs, self.problem.show_message)
        self._plots = Plots()
        self._plots.setMinimumSize(460, 230)
        self._plot = self._plots.add(0, 0, "", "")
        self._picture = Picture(self._plot)
        self.options = Form(ReadOptions())
        self.options.edited.connect(self._read)
        self.task = combo_box(
            [*(f"{t.name}: {', '.join(t.class_names)}" for t in TASKS.values()), OWN], self._task_chosen
        )
        self.classes = QLineEdit(placeholderText="names, separated by commas")
        self.kind = combo_box(["for light curves", "for angles"], self._task_chosen)
        self.project, self.labels = (
            QLineEdit(str(suggested_project(paths))),
            QLineEdit(placeholderText="optional: a table, or a folder with one folder per class"),
        )
        self._form = form = QFormLayout()
        self._own = row(self.classes, self.kind)
        if task is None:
            form.addRow("Task", self.task)
            form.addRow("Classes", self._own)
            form.addRow("Project", row(self.project, button("Choose…", self._choose_project)))
            form.setRowVisible(self._own, False)
        if paths:
            form.addRow("Labels", row(self.labels, button("Choose…", self._choose_labels)))
            left = column(self._plots, self.notes, grow=self._plots)
            body = row(
                left, column(text_label("Wrong? These answers hold for all the files."), self.options, None), grow=left
            )
            self.lay_out(self.summary, body, self.problem, form, confirm="Import", grow=body)
            self.resize(940, 560)
            self._read()
        else:
            self.lay_out(form, self.problem, confirm="Create")
        self.finished.connect(self._reading.drop)

    @property
    def _task(self) -> Task:
        """For classes of the user's own, a built-in task with the same kind of items."""
        own = TASKS["resonance" if self.kind.currentIndex() else "pulsation"]
        return self._fixed_task or [*TASKS.values(), own][self.task.currentIndex()]

    def _task_chosen(self) -> None:
        self._task_settled = True
        self._form.setRowVisible(self._own, self.task.currentText() == OWN)
        if self._paths:
            self._read()

    def _read(self) -> None:
        options, task, files = (
            self.options.value,
            self._task if self._task_settled else None,
            self.preview and self.preview.files,
        )
        self.confirm.setEnabled(False)
        if options is None:
            self._reading.drop()
            return

        def work() -> Preview:
            listed, failures = (files, []) if files else reading.list_files(self._paths)
            if not listed:
                return Preview([], "", reading.Inspection([], failures), None)
            file, found = reading.first_readable(listed, task, options)
            picture = thumbnail(found.items[0].data, "curve", (200, 400)) if found.items else None
            return Preview(listed, file, found, picture)

        self._reading.request(work, self._show)

    def _show(self, preview: Preview) -> None:
        first_time, self.preview, found = self.preview is None, preview, preview.found
        if not self._task_settled and (likely := reading.likely_task(found)):
            self.task.setCurrentIndex(list(TASKS).index(likely.name))
            self.kind.setCurrentIndex(int(likely.kinds != CURVES))
        curves = self._task.kinds == CURVES
        for name in (*_CURVE_OPTIONS, *_ANGLE_OPTIONS):
            self.options.show_field(name, (name in _CURVE_OPTIONS) == curves)
        if (
            first_time
            and len(self._paths) == 1
            and any(not f.name.isdecimal() for f in class_folders(self._paths[0], self._task))
        ):
            self.labels.setText(str(self._paths[0]))
        count = len(preview.files)
        self.summary.setText(
            f"{count:,} file{'s' * (count != 1)}. This is how {Path(preview.file).name} reads:" if count else ""
        )
        question = any(failure.is_question for failure in found.failures)
        self.problem.show_message(
            "\n".join(_in_window_words(failure.cause) for failure in found.failures)
            or (self.options.value and self.options.value.warning)
        )
        self.confirm.setEnabled(bool(found.items) or (count > 1 and not question))
        item = found.items[0] if found.items else None
        others = f"The file holds {len(found.items):,} items." * (len(found.items) > 1)
        self.notes.setText(
            "\n".join([f"{item.id} ({item.format}): {item.data}. {others}", *item.reading[:8]]) if item else ""
        )
        if picture := preview.picture:
            self._picture.set_image(ink_image(picture.ink, ink_colour()), picture.x_range, picture.y_range)
            self._plots.frame(self._plot, picture.x_range, picture.y_range)
        else:
            self._picture.set_image(None)
        for side, text in zip(("bottom", "left"), views_for(self._task)["curve" if curves else "image"], strict=True):
            relabel(self._plot, side, text)

    def _choose_project(self) -> None:
        if path := ask_to_save(
            self, "The project to create or add to", Path(self.project.text()), PROJECTS, replace=False
        ):
            self.project.setText(str(path))

    def _choose_labels(self) -> None:
        if path := ask_to_open(self, "A table of labels"):
            self.labels.setText(str(path))

    def accept(self) -> None:
        project, task = None, self._task
        if self._fixed_task is None:
            path = Path(self.project.text().strip().removesuffix(".vclass") + ".vclass").expanduser()
            try:
                if self.task.currentText() == OWN:
                    task = own_task(path.stem, [name.strip() for name in self.classes.text().split(",")], task.kinds)
                project = Project(path, task)
            except VclassError as error:
                self.problem.show_message(error)
                return
        labels = Path(self.labels.text().strip()).expanduser() if self.labels.text().strip() else None
        super().accept()
        self.requested.emit(ImportRequest(self._paths, self.options.value or ReadOptions(), labels, project))


def _in_window_words(cause: str) -> str:
    for name, spec in ReadOptions.specs().items():
        cause = cause.replace(f"--{name.replace('_', '-')}", f"“{spec.title}”")
    return cause[0].upper() + cause[1:]
