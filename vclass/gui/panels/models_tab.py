"""The Models tab: the project's models with their cards, their scores, and series of runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTabWidget, QWidget

from vclass.errors import VclassError
from vclass.figures.thumbnails import checked_view, thumbnail
from vclass.gui.dialogs.card_dialog import CardDialog
from vclass.gui.jobs import LatestRequest
from vclass.gui.panels.scores_view import ScoresView
from vclass.gui.photometry.paper_figures import PaperFigures
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.dialog import show_figure
from vclass.gui.widgets.file_dialogs import ask_to_open, ask_to_save
from vclass.gui.widgets.image_view import figure_image
from vclass.gui.widgets.layouts import column, container, row
from vclass.gui.widgets.learning_curves import LearningCurves
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable
from vclass.models.card import Card
from vclass.models.evaluation import Evaluation
from vclass.models.library import load_model, open_model
from vclass.models.model import Model
from vclass.models.onnx_model import MissingCard
from vclass.models.rule import RULES
from vclass.progress import Progress
from vclass.training.job import Job
from vclass.workflows import search
from vclass.workflows.evaluate import evaluate_project, evaluate_recipe
from vclass.workflows.predict import find_model, model_names, save_model
from vclass.workflows.train import card_lines, describe_result

if TYPE_CHECKING:
    from vclass.gui.shell.workspace import Workspace

MODELS = "ONNX models (*.onnx)"
NAME = Qt.ItemDataRole.UserRole


class ModelsTab(QWidget):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._store, self._jobs, task = self._session.store, self._session.jobs, self._session.columns.task
        self._reading = LatestRequest(self._jobs)
        self.list = QListWidget()
        self.list.currentRowChanged.connect(self._show_card)
        self.use = button(
            "Use", lambda: workspace.work.predict(self.chosen), "Predict the project's items with this model"
        )
        self.export, self.add = button("Export…", self._export), button("Add…", self._add, "Add an ONNX file")
        self.evaluate, self.target = (
            button("Evaluate", self._evaluate),
            combo_box(["on the labels", "on the recipe"], lambda: None),
        )
        self.target.setToolTip("The recipe is the one in the Generate panel; a fifth of its number of items is scored")
        side = container(
            column(self.list, self.use, row(self.add, self.export), self.target, self.evaluate, grow=self.list)
        )
        side.setFixedWidth(190)

        self.card, self.curves = text_label(wrap=True), LearningCurves()
        self.scores, self.figures, self.runs = ScoresView(), PaperFigures(self._session), TextTable()
        self._runs_note = text_label("The results of a grid search from the Train panel are listed here.", wrap=True)
        self.compare = button(
            "Compare the twelve networks…", self._compare, "VGG, Inception and ResNet, with DA, DO and BN"
        )
        self.compare.setVisible("image" in task.kinds)
        self.pages = QTabWidget()
        self.pages.addTab(container(column(self.card, self.curves, None, margin=4)), "Card")
        self.pages.addTab(self.scores, "Scores")
        self.pages.addTab(
            container(column(row(self._runs_note, self.compare, grow=self._runs_note), self.runs, margin=4)),
            "Series of runs",
        )
        if "light_curve" in task.kinds:
            self.pages.addTab(self.figures, "Paper's figures")
        self.setLayout(column(row(side, self.pages, grow=self.pages), margin=4))
        self.scores.cell_opened.connect(self._open_items)
        workspace.work.models_changed.connect(self._list)
        self._session.columns_changed.connect(self._list)
        self._list()

    @property
    def chosen(self) -> str:
        return str(self.list.currentItem().data(NAME)) if self.list.count() and self.list.currentItem() else ""

    def _list(self) -> None:
        names, active = model_names(self._store), self._store.models.active
        chosen = self.chosen if len(names) == self.list.count() else ""
        self.list.clear()
        for name in names:
            entry = QListWidgetItem(name + " (in use)" * bool(active and active.lookup_name == name), self.list)
            entry.setData(NAME, name)
        self.list.setCurrentRow(names.index(chosen) if chosen in names else 0)
        self._show_card()

    def _show_card(self) -> None:
        def show(card: Card) -> None:
            self.card.setText("\n\n".join(card_lines(card)))
            self.curves.setVisible(bool(card.history))
            self.curves.show_history(card.history)

        name = self.chosen
        for action in (self.use, self.evaluate):
            action.setEnabled(bool(name))
        self.export.setEnabled(name not in ("", *RULES))
        if name:
            stored = self._store.models.named(name)
            self._reading.request(
                lambda: (
                    self._store.models.card(stored)
                    if stored and stored.has_file
                    else find_model(self._store, name).card
                ),
                show,
            )
        else:
            self.card.setText(
                "This task has no model yet. Label a few items, then choose Review > Use what the labels taught."
            )
            self.curves.hide()

    def _export(self) -> None:
        name = self.chosen
        if path := ask_to_save(
            self, "Export the model", self._store.path.with_name(f"{name.replace('/', '_')}.onnx"), MODELS
        ):
            self._jobs.start(
                "Exporting",
                lambda _: save_model(find_model(self._store, name), path),
                lambda _: self._jobs.message.emit(f"Wrote {path}."),
            )

    def _add(self) -> None:
        if path := ask_to_open(self, "Add a model", MODELS):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        task = self._session.columns.task

        def load(progress: Progress) -> Model | None:
            try:
                return load_model(path, task)
            except MissingCard:
                return None

        self._jobs.start(
            "Loading the model",
            load,
            lambda model: self._keep(model) if model else CardDialog(self, path, task, self._keep).open(),
        )

    def _keep(self, model: Model) -> None:
        self._workspace.work.change(
            "Storing the model",
            lambda _: self._store.models.add(model),
            lambda _: self._workspace.work.models_changed.emit(),
        )

    def _evaluate(self) -> None:
        name, recipe = self.chosen, self._workspace.generate.recipe if self.target.currentIndex() else None
        if self.target.currentIndex() and recipe is None:
            self._jobs.failed.emit(VclassError("The Generate panel holds no valid recipe."))
            return

        def work(progress: Progress) -> Evaluation:
            model = find_model(self._store, name)
            return (
                evaluate_recipe(recipe, model, progress=progress)
                if recipe
                else evaluate_project(self._store, model, progress=progress)
            )

        def done(evaluation: Evaluation) -> None:
            self.scores.show_evaluation(evaluation)
            self.pages.setCurrentWidget(self.scores)
            if evaluation.statistics:
                self.figures.show_evaluation(evaluation)

        self._jobs.start(f"Evaluating {name}", work, done)

    def _open_items(self, places: list[Any], title: str) -> None:
        """Synthetic items are not in the project, so a page of them is drawn instead."""
        task = self._session.columns.task
        if isinstance(places[0], int):
            self._session.show_rows(np.array(places), title, from_start=True)
            self._workspace.tabs.setCurrentIndex(1)
            return

        def draw(progress: Progress) -> QImage:
            from vclass.figures.grid import PAGE_ITEMS, THUMBNAIL_SHAPE, grid_page

            view = checked_view(task, None)
            items = [synthetic.items([number])[0] for synthetic, number in places[:PAGE_ITEMS]]
            tiles = [
                ({"id": item.id, "label": label}, thumbnail(item.data, view, THUMBNAIL_SHAPE)) for item, label in items
            ]
            return figure_image(grid_page(tiles, task, view, f"{title}: {len(tiles)} of {len(places):,}"))

        self._jobs.start("Drawing", draw, lambda image: show_figure(self, "Synthetic items", image))

    def _compare(self) -> None:
        try:
            jobs = self._workspace.train.plan(search.paper_variants(), own_network=False)
        except VclassError as error:
            self._jobs.failed.emit(error)
            return
        first = next(iter(jobs.values()))
        data = [f"{entry.n:,} items of {entry.name}" for recipe in first.recipes for entry in recipe.sets] + [
            "this project's labels"
        ] * bool(first.projects)
        size = first.settings.image_size
        question = (
            f"Train twelve networks on {' and '.join(data)}, at {size}×{size} for {first.settings.epochs} epochs each? "
            "These are set in the Train panel. It can take hours; if it is stopped, it goes on from the same place."
        )
        if confirmed(self, question, "Compare"):
            self.run_series("compare", jobs)

    def run_series(self, kind: str, jobs: dict[str, Job]) -> None:
        if not jobs:
            return
        panel, post, first = self._workspace.train, self._jobs.post, next(iter(jobs.values()))
        # The same series finds its folder again, and so resumes.
        folder = self._store.path.with_name(f"{self._store.path.stem}-{kind}-{search.series_name(jobs)}")
        test = self._store.path if not first.projects and self._store.labels.count() else None

        def work(progress: Progress) -> tuple[str, str]:
            result = search.run_series(
                jobs,
                folder,
                test,
                progress,
                lambda scores: post(panel.show_epoch, scores, first.settings.epochs),
                lambda so_far: post(self.runs.fill, so_far.rows()),
            )
            post(self.runs.fill, result.rows())
            best = open_model(folder / search.BEST)
            best.name = result.best["run"]
            return self._store.models.add(best).name, describe_result(best.card)

        self._runs_note.setText(f"The table, the figures and the best model are kept in {folder}.")
        self.runs.fill([])
        self._workspace.tabs.setCurrentIndex(3)
        self.pages.setCurrentIndex(2)
        panel.follow(
            self._jobs.start(kind.capitalize(), work, lambda result: panel.finished(*result), "train", panel.failed)
        )
