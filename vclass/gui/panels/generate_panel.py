"""The Generate panel: a recipe's parameters, a live preview, and making the set."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from vclass.core.errors import UsageError, VclassError
from vclass.core.parameters import Parameters, parameter
from vclass.core.progress import Progress
from vclass.gui.views import preview_view, science_views
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_to_open, ask_to_save
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.layouts import column, row, scroll_area
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, text_label
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.learning.recipes import COUNT, SEED, Recipe, load_recipe
from vclass.sciences.thumbnails import thumbnail, views_for
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.training import synth

THIS_PROJECT = "into this project"
NEW_PROJECT = "into a new project…"
FOLDER = "into a folder…"
RECIPES = "Recipes (*.toml)"


@dataclass(frozen=True)
class Amount(Parameters):
    n: int = parameter(1000, "Items", COUNT.low, COUNT.high)
    seed: int = parameter(0, "Seed", SEED.low, SEED.high)


def _draw_samples(recipe: Recipe, view: str, count: int) -> list[tuple[QImage, str]]:
    return [
        (tile_image(thumbnail(sample.data, view, SHAPE)), sample.label)
        for sample in recipe.sets[0].samples(range(count))
    ]


class GeneratePanel(QWidget):
    open_requested = Signal(Path)
    """The user wants to see the project that has just been generated."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        task, training = session.task, session.training
        if not training.presets:
            note = text_label(f"No generator makes the classes of the task {task.name}.", wrap=True)
            self.setLayout(column(note, None, margin=6))
            return
        self.problem = ErrorLabel()
        self._previewing = LatestRequest(session.jobs, self.problem.show_message)
        self.preset = combo_box(training.presets, lambda: self.show_recipe(load_recipe(self.preset.currentText())))
        self._views = views_for(task)
        self.view = combo_box(list(self._views), self._edited)
        self.view.setCurrentText(preview_view(task))
        self._axes = ElidedLabel()
        self.tiles = [Tile(height=62) for _ in range(4)]
        preview = QGridLayout()
        preview.setSpacing(0)
        for n, tile in enumerate(self.tiles):
            preview.addWidget(tile, *divmod(n, 2))
        self._scroll = scroll_area()
        self.amount = Form(Amount())
        self.amount.edited.connect(lambda _: self._edited())
        self._option = science_views(task).generate_option
        self.use_option = QCheckBox(self._option.text if self._option else "")
        self._size = ElidedLabel()
        self.destination = combo_box([THIS_PROJECT, NEW_PROJECT, FOLDER], lambda: None)
        # Synthetic items join real ones only by choice.
        if session.columns.count and session.store.items.entry(1).format != "synthetic":
            self.destination.setCurrentText(NEW_PROJECT)
        self.start = button("Generate", self._generate)
        self.save = button("Save…", self._save)
        self.setLayout(
            column(
                row(self.preset, button("Load…", self._load), self.save, grow=self.preset),
                preview,
                row(self.view, self._axes, grow=self._axes),
                self._scroll,
                self.amount,
                self.use_option,
                self.problem,
                self._size,
                row(self.start, self.destination, grow=self.destination),
                grow=self._scroll,
                margin=6,
            )
        )
        self.show_recipe(training.recipe or load_recipe(training.presets[0]))

    def _typed_recipe(self) -> Recipe | None:
        """None while a field is invalid."""
        if not (self.form.value and self.amount.value):
            return None
        first, *others = self._loaded.sets
        first = replace(first, parameters=self.form.value, n=self.amount.value.n, seed=self.amount.value.seed)
        return replace(self._loaded, sets=(first, *others))

    def show_recipe(self, recipe: Recipe) -> None:
        self._loaded = recipe
        first = recipe.sets[0]
        self.form: Form[Any] = Form(first.parameters, hidden=["task"])
        self.form.edited.connect(lambda _: self._edited())
        self._scroll.setWidget(self.form)
        self.amount.set_value(Amount(first.n, first.seed))
        self.use_option.setChecked(False)
        self.use_option.setVisible(self._option is not None and self._option.generator == first.generator.name)
        self._edited()

    def _edited(self) -> None:
        recipe, view = self._typed_recipe(), self.view.currentText()
        self.start.setEnabled(bool(recipe))
        self.save.setEnabled(bool(recipe))
        self.problem.show_message("" if recipe else "Correct the marked field.")
        x_label, y_label = self._views[view]
        self._axes.setText(f"{y_label} against {x_label}")
        self._session.training.set_recipe(recipe)
        if recipe:
            size = f"About {synth.size_in_words(recipe.size_bytes)}"
            if len(recipe.sets) > 1:
                size += f", with {len(recipe.sets) - 1} more sets from the file"
            self._size.setText(size)
            self._previewing.request(partial(_draw_samples, recipe, view, len(self.tiles)), self._preview)

    def _preview(self, pictures: list[tuple[QImage, str]]) -> None:
        for tile, (image, label) in zip(self.tiles, pictures, strict=True):
            tile.show_tile(image, label)

    def _load(self) -> None:
        if path := ask_to_open(self, "Load a recipe", RECIPES):
            try:
                recipe = load_recipe(path)
                synth.check_classes(recipe.sets[0].task, self._session.task, "The recipe")
            except UsageError as error:
                self._session.jobs.failed.emit(error)
            else:
                self.preset.setPlaceholderText(path.name)
                self.preset.setCurrentIndex(-1)
                self.show_recipe(recipe)

    def _save(self) -> None:
        recipe = self._session.training.recipe
        if recipe and (
            path := ask_to_save(self, "Save the recipe", self._session.store.path.with_name("recipe.toml"), RECIPES)
        ):
            try:
                synth.save_recipe(recipe, path)
            except VclassError as error:
                self._session.jobs.failed.emit(error)

    def _target(self, name: str) -> Path | None:
        own = self._session.store.path
        if self.destination.currentText() == THIS_PROJECT:
            return own
        if self.destination.currentText() == NEW_PROJECT:
            return ask_to_save(
                self, "The project to create or add to", own.with_name(f"{name}.vclass"), PROJECTS, replace=False
            )
        return ask_to_save(self, "The folder to create", own.with_name(name), replace=False)

    def _generate(self) -> None:
        session, recipe = self._session, self._session.training.recipe
        if recipe is None or not self._confirm_size(recipe):
            return
        target = self._target(recipe.sets[0].name)
        if target is None:
            return
        option = self._option if self.use_option.isChecked() else None

        def work(progress: Progress) -> int:
            synth.check_room(recipe, target)
            batches = option.generate(recipe, session.store, progress) if option else synth.generate(recipe, progress)
            return synth.synthesise(
                target,
                recipe.sets[0].task,
                batches,
                [*recipe.files, *self._session.store.items.files()],
                self._session.project.labeller,
            )

        def done(count: int) -> None:
            session.jobs.message.emit(f"Generated {count:,} new items in {target}.")
            if target == session.store.path:
                session.project_jobs.predict(quietly=True)
            elif target.is_file() and confirmed(self, f"Generated {count:,} items. Open {target.name}?", "Open"):
                self.open_requested.emit(target)

        session.project_jobs.change("Generating", work, done)

    def _confirm_size(self, recipe: Recipe) -> bool:
        if recipe.size_bytes <= synth.LARGE_BYTES:
            return True
        size = synth.size_in_words(recipe.size_bytes)
        question = f"This set takes about {size}. Training can stream from the recipe instead, and needs no room."
        return confirmed(self, question, "Generate")
