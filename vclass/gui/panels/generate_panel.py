"""The Generate panel: a recipe's parameters, a live preview, and making the set."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from vclass.core.errors import UsageError, VclassError
from vclass.core.items import Sample
from vclass.core.parameters import Parameters, parameter
from vclass.gui.views import preview_view, science_views
from vclass.gui.widgets.controls import button, combo_box, primary
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_to_open, ask_to_save
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.layouts import column, row, scroll_area
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.settings import remember, remembered
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, muted_label, text_label
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.learning.recipes import COUNT, SEED, Recipe, load_recipe, recipe_from_table
from vclass.sciences.thumbnails import thumbnail, views_for
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.training import synth

THIS_PROJECT = "into this project"
NEW_PROJECT = "into a new project…"
FOLDER = "into a folder…"
RECIPES = "Recipes (*.toml)"
STARTING_BYTES = 20_000_000
MAX_TRIED = 24


@dataclass(frozen=True)
class Amount(Parameters):
    n: int = parameter(1000, "Items", COUNT.low, COUNT.high)
    seed: int = parameter(0, "Seed", SEED.low, SEED.high)


def _count(recipe: Recipe) -> int:
    return sum(entry.n for entry in recipe.sets)


def _starting_count(recipe: Recipe) -> int:
    """A round number of items that takes seconds to make."""
    fitting = int(STARTING_BYTES * _count(recipe) / recipe.size_bytes)
    return min(_count(recipe), next((n for n in (500, 200, 100, 50) if n <= fitting), 20))


def _draw_samples(recipe: Recipe, view: str, count: int) -> list[tuple[QImage, str]]:
    """One of each class that the first items have, and then the first of the others."""
    first, samples = recipe.sets[0], list[Sample]()
    for start in range(0, MAX_TRIED, count):
        samples += first.samples(range(start, start + count))
        if len({sample.label for sample in samples}) >= min(count, len(first.task.classes)):
            break
    labels = [sample.label for sample in samples]
    chosen = sorted(range(len(samples)), key=lambda n: labels[:n].count(labels[n]))[:count]
    return [(tile_image(thumbnail(samples[n].data, view, SHAPE)), labels[n]) for n in chosen]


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
        self._axes = muted_label(wrap=True)
        across = 2 if len(task.classes) <= 4 else 3
        self.tiles = [Tile(height=62) for _ in range(2 * across)]
        preview = QGridLayout()
        preview.setSpacing(0)
        for n, tile in enumerate(self.tiles):
            preview.addWidget(tile, *divmod(n, across))
        self._scroll = scroll_area()
        self.amount = Form(Amount())
        self.amount.edited.connect(self._amount_edited)
        self._option = science_views(task).generate_option
        self.use_option = QCheckBox(self._option.text if self._option else "")
        self._size = ElidedLabel()
        self.destination = combo_box([THIS_PROJECT, NEW_PROJECT, FOLDER], lambda: None)
        # Synthetic items join real ones only by choice.
        if session.outputs.holds_real_items:
            self.destination.setCurrentText(NEW_PROJECT)
        self.start = primary(button("Generate", self._generate))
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
        self._setting = f"recipe/{task.name}"
        self.show_recipe(self._first_recipe())

    def _first_recipe(self) -> Recipe:
        """The one that was last used for this task, else the preset that is most like its items."""
        self.preset.setCurrentIndex(-1)
        self.preset.setPlaceholderText("last used")
        with suppress(UsageError):  # a later release may not know it
            if table := remembered(self._setting, None):
                return recipe_from_table(table, "last used")
        self.preset.setCurrentText(self._session.training.likely_preset)
        return load_recipe(self._session.training.likely_preset)

    def _typed_recipe(self) -> Recipe | None:
        """With the loaded number of items until the user types another. None while a field is invalid."""
        if not (self.form.value and self.amount.value):
            return None
        first, *others = self._loaded.sets
        first = replace(first, parameters=self.form.value, seed=self.amount.value.seed)
        recipe = replace(self._loaded, sets=(first, *others))
        return recipe.changed(self.amount.value.n) if self._is_n_typed else recipe

    def _recipe_to_generate(self) -> Recipe | None:
        recipe = self._typed_recipe()
        return recipe.changed(self.amount.value.n) if recipe and self.amount.value else None

    def show_recipe(self, recipe: Recipe) -> None:
        self._loaded, self._is_n_typed = recipe, False
        first = recipe.sets[0]
        self.form: Form[Any] = Form(first.parameters, hidden=["task"])
        self.form.edited.connect(lambda _: self._edited())
        self._scroll.setWidget(self.form)
        self.amount.set_value(Amount(_starting_count(recipe), first.seed))
        self.use_option.setChecked(False)
        self.use_option.setVisible(self._option is not None and self._option.generator == first.generator.name)
        self._edited()

    def _amount_edited(self, name: str) -> None:
        self._is_n_typed |= name == "n"
        self._edited()

    def _edited(self) -> None:
        recipe, to_generate, view = self._typed_recipe(), self._recipe_to_generate(), self.view.currentText()
        self.start.setEnabled(bool(recipe))
        self.save.setEnabled(bool(recipe))
        self.problem.show_message("" if recipe else "Correct the marked field.")
        x_label, y_label = self._views[view]
        self._axes.setText(f"{y_label} against {x_label[0].lower()}{x_label[1:]}")
        self._session.training.set_recipe(recipe)
        if recipe and to_generate:
            remember(self._setting, recipe.as_table())
            size = f"About {synth.size_in_words(to_generate.size_bytes)}"
            if len(recipe.sets) > 1:
                size += f", in {len(recipe.sets)} sets"
            if _count(recipe) != _count(to_generate):
                size += f"; Train uses {_count(recipe):,}"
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
            path := ask_to_save(self, "Save the recipe", self._session.path.with_name("recipe.toml"), RECIPES)
        ):
            try:
                synth.save_recipe(recipe, path)
            except VclassError as error:
                self._session.jobs.failed.emit(error)

    def _target(self, name: str) -> Path | None:
        own = self._session.path
        if self.destination.currentText() == THIS_PROJECT:
            return own
        if self.destination.currentText() == NEW_PROJECT:
            return ask_to_save(
                self, "The project to create or add to", own.with_name(f"{name}.vclass"), PROJECTS, replace=False
            )
        return ask_to_save(self, "The folder to create", own.with_name(name), replace=False)

    def _generate(self) -> None:
        session, recipe = self._session, self._recipe_to_generate()
        if recipe is None or not self._confirm_size(recipe):
            return
        target = self._target(recipe.sets[0].name)
        if target is None:
            return

        def done(count: int) -> None:
            session.jobs.message.emit(f"Generated {count:,} new items in {target}.")
            if target == session.path:
                session.project_jobs.predict(quietly=True)
            elif target.is_file() and confirmed(self, f"Generated {count:,} items. Open {target.name}?", "Open"):
                self.open_requested.emit(target)

        session.outputs.generate(recipe, target, self.use_option.isChecked(), done)

    def _confirm_size(self, recipe: Recipe) -> bool:
        if recipe.size_bytes <= synth.LARGE_BYTES:
            return True
        size = synth.size_in_words(recipe.size_bytes)
        question = f"This set takes about {size}. Training can stream from the recipe instead, and needs no room."
        return confirmed(self, question, "Generate")
