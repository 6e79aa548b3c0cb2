"""The Generate panel: a recipe's parameters, a live preview, and making the set."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from vclass.errors import UsageError, VclassError
from vclass.figures.thumbnails import thumbnail, views_for
from vclass.gui.jobs import LatestRequest
from vclass.gui.project_jobs import ProjectJobs
from vclass.gui.session import Session
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.file_dialogs import PROJECTS, ask_to_open, ask_to_save
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.layouts import column, row, scroll_area
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.text import ElidedLabel, ErrorLabel, text_label
from vclass.gui.widgets.tiles import SHAPE, Tile, tile_image
from vclass.parameters import Parameters, parameter
from vclass.progress import Progress
from vclass.recipes import COUNT, SEED, Recipe, load_recipe, presets_for
from vclass.workflows import synth
from vclass.workflows.inject import injected_set

DESTINATIONS = ("into this project", "into a new project…", "into a folder…")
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
    recipe_changed = Signal()

    def __init__(self, session: Session, work: ProjectJobs) -> None:
        super().__init__()
        self._session, self._work, task = session, work, session.columns.task
        presets = presets_for(task)
        if not presets:
            self._loaded: Recipe | None = None
            self.setLayout(
                column(
                    text_label(f"No generator makes the classes of the task {task.name}.", wrap=True), None, margin=6
                )
            )
            return
        self._previewing = LatestRequest(session.jobs, lambda error: self.problem.show_message(error))
        self.preset = combo_box(presets, lambda: self.show_recipe(load_recipe(self.preset.currentText())))
        self._views, self._axes, self._size, self.problem = views_for(task), ElidedLabel(), ElidedLabel(), ErrorLabel()
        self.view = combo_box(list(self._views), self._edited)
        self.view.setCurrentText("curve")
        self.tiles, preview = [Tile(height=62) for _ in range(4)], QGridLayout()
        preview.setSpacing(0)
        for n, tile in enumerate(self.tiles):
            preview.addWidget(tile, *divmod(n, 2))
        self._scroll = scroll_area()
        self.amount = Form(Amount())
        self.amount.edited.connect(self._edited)
        self.inject = QCheckBox("Inject into my stars labelled nov")
        self.destination = combo_box(DESTINATIONS, lambda: None)
        # Items cannot be taken out of a project, so synthetic ones join real ones only by choice.
        self.destination.setCurrentIndex(
            int(session.columns.count > 0 and session.store.items.entry(1).format != "synthetic")
        )
        self.start = button("Generate", self._generate)
        self.save = button("Save…", self._save)
        self.setLayout(
            column(
                row(self.preset, button("Load…", self._load), self.save, grow=self.preset),
                preview,
                row(self.view, self._axes, grow=self._axes),
                self._scroll,
                self.amount,
                self.inject,
                self.problem,
                self._size,
                row(self.start, self.destination, grow=self.destination),
                grow=self._scroll,
                margin=6,
            )
        )
        self.show_recipe(load_recipe(presets[0]))

    @property
    def recipe(self) -> Recipe | None:
        """None while a field is wrong."""
        if not (self._loaded and self.form.value and self.amount.value):
            return None
        first = replace(
            self._loaded.sets[0], parameters=self.form.value, n=self.amount.value.n, seed=self.amount.value.seed
        )
        return replace(self._loaded, sets=(first, *self._loaded.sets[1:]))

    def show_recipe(self, recipe: Recipe) -> None:
        first, self._loaded = recipe.sets[0], recipe
        self.form: Form[Any] = Form(first.parameters, hidden=["task"])
        self.form.edited.connect(self._edited)
        self._scroll.setWidget(self.form)
        self.amount.set_value(Amount(first.n, first.seed))
        self.inject.setChecked(False)
        self.inject.setVisible(first.generator.name == "sky")
        self._edited()

    def _edited(self) -> None:
        recipe, view = self.recipe, self.view.currentText()
        self.start.setEnabled(bool(recipe))
        self.save.setEnabled(bool(recipe))
        self.problem.show_message("" if recipe else "Correct the marked field.")
        self._axes.setText("{1} against {0}".format(*self._views[view]))
        self.recipe_changed.emit()
        if recipe:
            others = len(recipe.sets) - 1
            self._size.setText(
                f"About {synth.size_in_words(recipe.size_bytes)}"
                + f", with {others} more sets from the file" * bool(others)
            )
            self._previewing.request(partial(_draw_samples, recipe, view, len(self.tiles)), self._preview)

    def _preview(self, pictures: list[tuple[QImage, str]]) -> None:
        for tile, (image, label) in zip(self.tiles, pictures, strict=True):
            tile.show_tile(image, label)

    def _load(self) -> None:
        if path := ask_to_open(self, "Load a recipe", RECIPES):
            try:
                recipe = load_recipe(path)
                synth.check_classes(recipe.sets[0].task, self._session.columns.task, "The recipe")
            except UsageError as error:
                self._session.jobs.failed.emit(error)
            else:
                self.preset.setPlaceholderText(path.name)
                self.preset.setCurrentIndex(-1)
                self.show_recipe(recipe)

    def _save(self) -> None:
        recipe = self.recipe
        if recipe and (
            path := ask_to_save(self, "Save the recipe", self._session.store.path.with_name("recipe.toml"), RECIPES)
        ):
            try:
                recipe.save(path)
            except VclassError as error:
                self._session.jobs.failed.emit(error)

    def _target(self, name: str) -> Path | None:
        own = self._session.store.path
        if self.destination.currentIndex() == 0:
            return own
        if self.destination.currentIndex() == 1:
            return ask_to_save(
                self, "The project to create or add to", own.with_name(f"{name}.vclass"), PROJECTS, replace=False
            )
        return ask_to_save(self, "The folder to create", own.with_name(name), replace=False)

    def _generate(self) -> None:
        recipe, store, inject = self.recipe, self._session.store, self.inject.isChecked()
        if not recipe:
            return
        first, size = recipe.sets[0], synth.size_in_words(recipe.size_bytes)
        question = f"This set takes about {size}. Training can stream from the recipe instead, and needs no room."
        if (recipe.size_bytes > synth.LARGE_BYTES and not confirmed(self, question, "Generate")) or not (
            target := self._target(first.name)
        ):
            return

        def work(progress: Progress) -> int:
            synth.check_room(recipe, target)
            return synth.synthesise(
                target, first.task, injected_set(first, store, progress) if inject else synth.generate(recipe, progress)
            )

        def done(count: int) -> None:
            self._session.jobs.message.emit(f"Generated {count:,} new items in {target}.")
            if target == store.path:
                self._work.predict(quietly=True)
            elif target.is_file() and confirmed(self, f"Generated {count:,} items. Open {target.name}?", "Open"):
                self._work.open_wanted.emit(target)

        self._work.change("Generating", work, done)
