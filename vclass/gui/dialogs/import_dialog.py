"""Importing: how each file reads, with the means to correct it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QStackedWidget, QWidget

from vclass.core.errors import VclassError
from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Item
from vclass.core.tasks import Task
from vclass.gui.dialogs.file_stepper import FileStepper
from vclass.gui.science_views import ImportPreview
from vclass.gui.views import hidden_fields, preview_view, science_views
from vclass.gui.widgets.controls import button, check_box, combo_box
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_to_open, ask_to_save
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, muted_label, text_label
from vclass.gui.widgets.theme import MUTED, Size, styled
from vclass.gui.widgets.thumbnail_plot import LARGE_SHAPE, ThumbnailPlot
from vclass.sciences.options import read_options
from vclass.sciences.table import all_tasks, built_in_tasks, get_kind, own_task, science_of
from vclass.sciences.thumbnails import thumbnail, views_for
from vclass.tables.options import ReadOptions
from vclass.workflows.labels.label_import import class_folders
from vclass.workflows.project import Project
from vclass.workflows.reading import read as reading
from vclass.workflows.reading.doubts import column_names, survey
from vclass.workflows.session.jobs import Jobs
from vclass.workflows.session.requests import LatestRequest

OWN_CLASSES = "Classes of my own"


@dataclass(frozen=True)
class Preview:
    files: list[str]
    file: str
    inspection: reading.Reading
    picture: Thumbnail | None
    columns: list[str]
    own: tuple[ImportPreview, Any] | None = None
    """The science's own preview, with what it has prepared, where it has one for this item."""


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


def _first_task_by_kind() -> dict[str, Task]:
    firsts: dict[str, Task] = {}
    for task in all_tasks().values():
        firsts.setdefault(task.kinds[0], task)
    return firsts


class ImportDialog(Dialog):
    """With a `task` it adds to the open project; without one it makes a project, which may be empty."""

    requested = Signal(ImportRequest)

    def __init__(self, parent: QWidget, jobs: Jobs, paths: list[Path], task: Task | None) -> None:
        super().__init__(parent, "Import" if paths else "New project")
        self._paths = paths
        self._fixed_task = task
        self._task_settled = task is not None
        self.preview: Preview | None = None
        self.stepper = FileStepper()
        self.stepper.moved.connect(self._read)
        self._surveying = LatestRequest(jobs, lambda _: None)
        self._surveyed: object = None
        self.notes = styled(text_label(wrap=True), Size.SMALL)
        self.problem = ErrorLabel()
        self._reading = LatestRequest(jobs, self.problem.show_message)
        self.plot = ThumbnailPlot()
        self.plot.setMinimumSize(460, 230)
        self.options = Form(
            read_options(), suggested=[name for name in read_options().specs() if name.endswith("_column")]
        )
        self.options.edited.connect(self._read)
        self.task = combo_box(
            [*(f"{t.title} ({t.name})" for t in all_tasks().values()), OWN_CLASSES], self._task_chosen
        )
        self.purpose = styled(ElidedLabel(), Size.SMALL, ink=MUTED)
        self.more = check_box("More options", self._show_fields, "Also those that this file does not seem to need")
        self.classes = QLineEdit(placeholderText="names, separated by commas")
        self._sciences = _first_task_by_kind()
        self.own_previews = {
            science_of(first).name: view
            for first in self._sciences.values()
            if (view := science_views(first).import_preview())
        }
        self._pictures = QStackedWidget()
        self._pictures.addWidget(self.plot)
        for view in self.own_previews.values():
            self._pictures.addWidget(view)
            view.answered.connect(self._answer)
        self.science = combo_box(
            [f"for {science_views(first).items_title or science_of(first).name}" for first in self._sciences.values()],
            self._task_chosen,
        )
        self.project = QLineEdit(str(suggested_project(paths)))
        self.labels = QLineEdit(placeholderText="optional: a table, or a folder with one folder per class")
        self._form = form = QFormLayout()
        self._own = row(self.classes, self.science)
        if task is None:
            form.addRow("Task", self.task)
            form.addRow("", self.purpose)
            self._describe_task()
            form.addRow("Classes", self._own)
            form.addRow("Project", row(self.project, button("Choose…", self._choose_project)))
            form.setRowVisible(self._own, False)
        if paths:
            form.addRow("Labels", row(self.labels, button("Choose…", self._choose_labels)))
            left = column(self._pictures, self.notes, grow=self._pictures)
            body = row(
                left,
                column(muted_label("Wrong? These answers hold for all the files."), self.options, self.more, None),
                grow=left,
            )
            self.lay_out(self.stepper, body, self.problem, form, confirm="Import", grow=body)
            self.resize(940, 560)
            self._read()
        else:
            self.lay_out(form, self.problem, confirm="Create")
            self.setMinimumWidth(620)
        self.finished.connect(self._reading.drop)
        self.finished.connect(self._surveying.drop)

    @property
    def _task(self) -> Task:
        """For classes of the user's own, this is a built-in task of the chosen science."""
        if self._fixed_task:
            return self._fixed_task
        if self.task.currentText() == OWN_CLASSES:
            return list(self._sciences.values())[self.science.currentIndex()]
        return list(all_tasks().values())[self.task.currentIndex()]

    def _task_chosen(self) -> None:
        self._task_settled = True
        self._form.setRowVisible(self._own, self.task.currentText() == OWN_CLASSES)
        self._describe_task()
        if self._paths:
            self._read()

    def _describe_task(self, reason: str = "") -> None:
        entry = None if self.task.currentText() == OWN_CLASSES else built_in_tasks().get(self._task.name)
        purpose = entry.purpose if entry else "It learns your classes from your labels."
        self.purpose.setText(f"Proposed since {reason}. {purpose}" if reason else purpose)

    def _show_fields(self) -> None:
        """At first only those that apply to this file, are asked about or have an answer."""
        found = self.preview.inspection if self.preview else reading.Reading([], [])
        usual = get_kind(found.items[0].kind).reading_options if found.items and not self.more.isChecked() else ()
        asked, hidden = " ".join(failure.cause for failure in found.failures), hidden_fields(self._task)
        for name in self.options.fields:
            applies = not usual or name in usual or _option(name) in asked or bool(self.options.typed(name))
            self.options.show_field(name, applies and name not in hidden)

    def _answer(self, name: str, value: str) -> None:
        self.options.set_value((self.options.value or read_options()).changed({name: value}))
        self._read()

    def _read(self) -> None:
        options = self.options.value
        task = self._task if self._task_settled else None
        known_files, chosen = self.stepper.files, self.stepper.file
        self.confirm.setEnabled(False)
        if options is None:
            self._reading.drop()
            return

        def work() -> Preview:
            files, failures = (known_files, []) if known_files else reading.list_files(self._paths)
            if not files:
                return Preview([], "", reading.Reading([], failures), None, [])
            file, inspection = reading.first_readable([chosen] if chosen else files, task, options)
            shown_task = task or reading.likely_task(inspection)[0]
            picture, own = None, None
            if inspection.items and shown_task:
                inspection = reading.as_task_takes(inspection, shown_task)
                picture = thumbnail(inspection.items[0].data, preview_view(shown_task), LARGE_SHAPE)
                view = self.own_previews.get(science_of(shown_task).name)
                if view and (prepared := view.prepare(inspection.items[0])) is not None:
                    own = (view, prepared)
            return Preview(files, file, inspection, picture, column_names(file), own)

        self._reading.request(work, self._show)

    def _show(self, preview: Preview) -> None:
        likely, reason = (None, "") if self._task_settled else reading.likely_task(preview.inspection)
        if likely:
            self.task.setCurrentIndex(list(all_tasks()).index(likely.name))
            self.science.setCurrentIndex(list(self._sciences).index(likely.kinds[0]))
        task = self._task
        if self.preview is None:
            self._suggest_labels(task)
        self.preview = preview
        self._describe_task(reason)
        self._show_fields()

        items, failures = preview.inspection.items, preview.inspection.failures
        causes = "\n".join(_with_field_titles(failure.cause) for failure in failures)
        warning = self.options.value.warning if self.options.value else ""
        self.problem.show_message(causes or warning)
        self.stepper.show_file(self.stepper.files or preview.files, preview.file)
        self.options.suggest(preview.columns)
        self.plot.show_hint("" if items else "No plot until the file reads. The reason is below.")
        self._survey(task)
        self.notes.setText(_describe_items(items, preview.inspection.is_partial))
        has_question = any(failure.is_question for failure in failures)
        self.confirm.setEnabled(bool(items) or (len(preview.files) > 1 and not has_question))
        self._pictures.setCurrentWidget(preview.own[0] if preview.own else self.plot)
        if preview.own:
            preview.own[0].show_prepared(preview.own[1])
        self.plot.show_thumbnail(preview.picture)
        self.plot.set_labels(*views_for(task)[preview_view(task)])

    def _survey(self, task: Task) -> None:
        options, files = self.options.value, self.stepper.files
        if options and len(files) > 1 and self._surveyed != (task, options):
            self._surveyed = (task, options)
            self._surveying.request(lambda: survey(files, task, options), self.stepper.show_doubts)

    def _suggest_labels(self, task: Task) -> None:
        """A folder with one folder per class carries its own labels."""
        if len(self._paths) == 1 and any(not folder.name.isdecimal() for folder in class_folders(self._paths[0], task)):
            self.labels.setText(str(self._paths[0]))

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
                if self.task.currentText() == OWN_CLASSES:
                    task = own_task(path.stem, [name.strip() for name in self.classes.text().split(",")], task.kinds)
                project = Project(path, task)
            except VclassError as error:
                self.problem.show_message(error)
                return
        labels = Path(self.labels.text().strip()).expanduser() if self.labels.text().strip() else None
        super().accept()
        self.requested.emit(ImportRequest(self._paths, self.options.value or read_options(), labels, project))


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _with_field_titles(cause: str) -> str:
    """Replace the names of command-line options by the titles of their fields."""
    for name, spec in read_options().specs().items():
        cause = cause.replace(_option(name), f"“{spec.title}”")
    return cause[0].upper() + cause[1:]


def _describe_items(items: list[Item], is_partial: bool) -> str:
    if not items:
        return ""
    first = items[0]
    heading = f"{first.id} ({first.format}): {first.data}."
    if len(items) > 1:
        heading += f" The file holds {'over ' if is_partial else ''}{len(items):,} items."
    return "\n".join([heading, *first.reading[:8]])
