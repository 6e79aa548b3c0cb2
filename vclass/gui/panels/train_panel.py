"""The Train panel. Runs wait their turn, and the window stays free meanwhile."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QInputDialog, QLineEdit, QWidget

from vclass.errors import UsageError, VclassError
from vclass.gui.jobs import Job as RunningJob
from vclass.gui.widgets.controls import button, combo_box, refill
from vclass.gui.widgets.form import Form
from vclass.gui.widgets.layouts import column, container, row, scroll_area
from vclass.gui.widgets.learning_curves import LearningCurves
from vclass.gui.widgets.text import ErrorLabel, text_label
from vclass.models.model import Model
from vclass.models.rule import RULES
from vclass.progress import Progress
from vclass.training.job import Job
from vclass.training.settings import IMAGE_SETTINGS, SHAPE_SETTINGS, architectures_for, settings_for
from vclass.training.supervisor import HOW_TO_GET_TRAINING, can_train
from vclass.workflows import search
from vclass.workflows import train as training
from vclass.workflows.predict import find_model, model_names

if TYPE_CHECKING:
    from vclass.gui.shell.workspace import Workspace

SCRATCH = "nothing"


class TrainPanel(QWidget):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__()
        self._workspace, self._session, self._task = workspace, workspace.session, workspace.session.columns.task
        self._start_model: Model | None = None
        self._newest = ""
        self.runs: list[RunningJob] = []
        self.with_recipe, self.with_labels = QCheckBox("The recipe in Generate"), QCheckBox("This project's labels")
        self.with_recipe.setEnabled(workspace.generate.recipe is not None)
        self.with_recipe.setChecked(self.with_recipe.isEnabled() and self._session.store.labels.count() < 50)
        self.with_labels.setChecked(not self.with_recipe.isChecked())
        self.start_from, self.name = combo_box([], self._start_chosen), QLineEdit(placeholderText="the network's")
        suitable = architectures_for(self._task)
        self.form = Form(
            settings_for(self._task, {}), hidden=IMAGE_SETTINGS if "light_curve" in self._task.kinds else ()
        )
        networks: QComboBox = self.form.fields["arch"][0]
        for n in reversed([n for n in range(networks.count()) if networks.itemData(n) not in suitable]):
            networks.removeItem(n)
        self.form.edited.connect(self._edited)
        head = QFormLayout()
        head.addRow("Data", column(self.with_recipe, self.with_labels))
        head.addRow("Continue from", self.start_from)
        head.addRow("Name", self.name)
        self.augmented = button("Preview augmentation…", self._preview_augmentation)
        self.augmented.setVisible("image" in self._task.kinds)
        scroll = scroll_area()
        scroll.setWidget(container(column(head, self.form, self.augmented, None)))

        self.problem, self.status, self.curves = ErrorLabel(), text_label(wrap=True), LearningCurves(stacked=True)
        self.start, self.search = (
            button("&Train", self._train),
            button("Grid search…", self._search, "Train with every combination of some settings"),
        )
        self.cancel = button(
            "Cancel", lambda: self.runs[0].progress.cancel.set(), "Stop, and keep the best epoch so far"
        )
        self.use = button("", lambda: workspace.work.predict(self._newest))
        self.curves.setMaximumHeight(280)  # the settings stay within reach, for the next run
        for hidden in (self.use, self.curves):
            hidden.hide()
        self.setLayout(
            column(
                scroll,
                self.problem,
                row(self.start, self.search, self.cancel),
                self.status,
                self.use,
                self.curves,
                grow=scroll,
                margin=6,
            )
        )
        self._tick = QTimer(self, interval=500)
        self._tick.timeout.connect(self._show_runs)
        self._session.jobs.changed.connect(self._show_runs)
        workspace.work.models_changed.connect(self._list_models)
        workspace.generate.recipe_changed.connect(self._recipe_changed)
        self._recipe_name = ""
        self._list_models()
        self._recipe_changed()
        self._show_runs()
        if not can_train():
            self.problem.show_message(HOW_TO_GET_TRAINING)
            self.start.setEnabled(False)
            self.search.setEnabled(False)

    def _list_models(self) -> None:
        refill(self.start_from, [SCRATCH, *(name for name in model_names(self._session.store) if name not in RULES)])

    def _recipe_changed(self) -> None:
        """A new preset brings the network that goes with it."""
        if (recipe := self._workspace.generate.recipe) is None:
            return
        name = recipe.sets[0].name
        self.with_recipe.setText(f"Recipe {name.replace('&', '&&')}, {sum(entry.n for entry in recipe.sets):,} items")
        self.with_recipe.setToolTip("As it stands in the Generate panel")
        if name != self._recipe_name and self.with_recipe.isChecked() and not self._start_model:
            self._show_settings({key: value for key, value in recipe.training.items() if key != "description"})
        self._recipe_name = name

    def _show_settings(self, values: Mapping[str, Any]) -> None:
        try:
            self.form.set_value(settings_for(self._task, values))
        except UsageError as error:
            self.problem.show_message(error)

    def _edited(self, name: str) -> None:
        if name == "arch":
            self._show_settings({"arch": self.form.typed("arch")})

    def _start_chosen(self) -> None:
        self._start_model = None
        self.problem.show_message()
        if self.start_from.currentIndex():
            try:
                model = find_model(self._session.store, self.start_from.currentText())
                self._show_settings(training.continued_settings(model, {}))
                self._start_model = model
            except VclassError as error:
                self.problem.show_message(error)
                self.start_from.setCurrentIndex(0)
        for name in SHAPE_SETTINGS:
            self.form.enable_field(name, self._start_model is None)

    def plan(self, variants: search.Variants, own_network: bool = True) -> dict[str, Job]:
        """Without `own_network`, each network keeps its defaults, and only the panel's data and size count."""
        recipe = self._workspace.generate.recipe
        if self.form.value is None or (self.with_recipe.isChecked() and recipe is None):
            raise UsageError("Correct the marked field, here or in Generate.")
        recipes = [recipe] if recipe and self.with_recipe.isChecked() else []
        projects = [self._session.store.path] * self.with_labels.isChecked()
        values = {
            k: v
            for k, v in asdict(self.form.value).items()
            if own_network or k in ("epochs", "image_size", "seed", "held_out")
        }
        start = self._start_model if own_network else None
        return {
            name: training.plan_training(recipes, projects, {**values, **more}, start)
            for name, more in variants.items()
        }

    def _checked_plan(self, variants: search.Variants) -> dict[str, Job]:
        self.problem.show_message()
        try:
            return self.plan(variants)
        except VclassError as error:
            self.problem.show_message(error)
            return {}

    def _train(self) -> None:
        for job in self._checked_plan({"": {}}).values():
            self._queue(self.name.text().strip() or job.settings.arch, job)

    def _queue(self, name: str, job: Job) -> None:
        store, jobs = self._session.store, self._session.jobs

        def work(progress: Progress) -> tuple[str, str]:
            jobs.post(self.show_epoch, None, job.settings.epochs)
            model = training.train(
                job, name, progress, lambda scores: jobs.post(self.show_epoch, scores, job.settings.epochs)
            )
            return store.models.add(model).name, training.describe_result(model.card)

        self.follow(jobs.start(f"Training {name}", work, lambda result: self.finished(*result), "train", self.failed))

    def follow(self, run: RunningJob) -> None:
        self.runs.append(run)
        self._show_runs()

    def show_epoch(self, scores: Mapping[str, float] | None, epochs: int) -> None:
        self.curves.show()
        earlier = self.curves.history if scores and scores["epoch"] > 1 else ()
        self.curves.show_history([*earlier, *([scores] if scores else [])], epochs)

    def finished(self, name: str, summary: str) -> None:
        self._newest = name
        self.status.setText(f"{name}: {summary}")
        self._session.jobs.message.emit(f"{name}: {summary}")
        self.use.setText(f"Classify with {name.replace('&', '&&')}")
        self.use.show()
        self._workspace.work.models_changed.emit()

    def failed(self, error: Exception) -> None:
        self.status.setText(str(error))

    def _show_runs(self) -> None:
        self.runs = [run for run in self.runs if run in self._session.jobs.running]
        self.cancel.setEnabled(bool(self.runs))
        self._tick.start() if self.runs else self._tick.stop()
        if self.runs:
            self.status.setText(str(self.runs[0]) + f"; {len(self.runs) - 1} waiting" * (len(self.runs) > 1))

    def _search(self) -> None:
        prompt = f"One setting per line, with its values. Settings:\n{', '.join(list(self.form.fields)[:8])}"
        text, ok = QInputDialog.getMultiLineText(
            self, "Grid search", prompt, "learning_rate = 0.001, 0.003\nbatch_size = 32, 128"
        )
        if ok:
            try:
                self._workspace.models.run_series("search", self._checked_plan(search.grid_variants(text.split("\n"))))
            except UsageError as error:
                self.problem.show_message(error)

    def _preview_augmentation(self) -> None:
        from vclass.gui.resonance.augmentation_dialog import AugmentationDialog

        AugmentationDialog(self, self._session, self._workspace.generate.recipe).open()
