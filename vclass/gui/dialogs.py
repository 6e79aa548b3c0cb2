"""Small dialogs: classes, accepting in bulk, a model's card, injection, visits, keys and the manual."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLineEdit, QTextBrowser, QWidget

import vclass
from vclass.columns_of_text import record_rows
from vclass.errors import VclassError
from vclass.gui.figure_view import Fitted, figure_image
from vclass.gui.form import Form
from vclass.gui.jobs import Latest
from vclass.gui.keys import key_help
from vclass.gui.session import Session
from vclass.gui.widgets import TABLES, Dialog, Problem, TextTable, ask_to_save, button, choice, row, text_label
from vclass.items import Array
from vclass.models.encoders import ENCODERS
from vclass.models.model import Model
from vclass.progress import Progress
from vclass.tasks import Task
from vclass.workflows.evaluate import VISIT_TYPES, visit_table
from vclass.workflows.inject import LIMIT_TYPES, InjectionSettings, Recovery, inject_and_recover
from vclass.workflows.predict import find_model, give_card
from vclass.workflows.trust import confident_rows


def show_table(parent: QWidget, title: str, rows: list[list[str]], note: str = "") -> None:
    dialog, table = Dialog(parent, title), TextTable()
    table.fill(rows)
    dialog.lay_out(*[text_label(note, wrap=True)] * bool(note), table, grow=table)
    dialog.resize(table.horizontalHeader().length() + 60, min(table.verticalHeader().length() + 150, 600))
    dialog.open()


def show_keys(parent: QWidget) -> None:
    show_table(parent, "Keys", key_help())


def show_manual(parent: QWidget) -> None:
    package = Path(vclass.__file__).parent
    folder = package / "manual" if (package / "manual").is_dir() else package.parent / "docs"
    dialog, browser = Dialog(parent, "vclass manual"), QTextBrowser(openExternalLinks=True)
    browser.setSource(QUrl.fromLocalFile(folder / "README.md"))
    dialog.lay_out(row(button("Back", browser.backward), button("Contents", browser.home), None), browser, grow=browser)
    dialog.resize(960, 680)
    dialog.show()


def show_visits(parent: QWidget, session: Session) -> None:
    def work(progress: Progress, row: int) -> tuple[str, list[list[str]], str]:
        item, model = session.store.items.load(row), find_model(session.store)
        note = f"{item.id}, classified by {model.name}. S/N is the maximum over the median of 500 amplitudes."
        return "Visits", record_rows(VISIT_TYPES, visit_table(model, item.data)), note

    if row := session.row:
        session.jobs.start(
            "Classifying visits", lambda progress: work(progress, row), lambda shown: show_table(parent, *shown)
        )


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Classes")
        self._session, self.problem, form = session, Problem(), QFormLayout()
        self.titles = {entry.name: QLineEdit(entry.title) for entry in session.columns.task.classes}
        for entry in session.columns.task.classes:
            form.addRow(text_label(f"{entry.code}  {entry.name}"), self.titles[entry.name])
        self.new = QLineEdit(placeholderText="one word, such as eclipsing")
        form.addRow("New class", self.new)
        note = text_label(
            "A title can change at any time. Names and codes stay, so existing labels keep their meaning.", wrap=True
        )
        self.lay_out(note, form, self.problem, confirm="Save")

    def accept(self) -> None:
        store = self._session.store
        try:
            with store.database.writing():
                for name, title in self.titles.items():
                    store.retitle_class(name, title.text())
                if name := self.new.text().strip():
                    store.add_class(name)
        except VclassError as error:
            self.problem.tell(error)
        else:
            self._session.reload()
            super().accept()


class AcceptDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Accept predictions in bulk")
        self._session, self._counting = session, Latest(session.jobs)
        self._rows: list[int] = []
        self._counted_above = -1.0
        self.above = QDoubleSpinBox(decimals=3, minimum=0, maximum=1, singleStep=0.005, value=0.99)
        self.count = text_label(wrap=True)
        note = text_label(
            "It is one step that can be undone. Review > Audit then measures how many are wrong.", wrap=True
        )
        self.lay_out(
            row(text_label("Accept at a probability of at least"), self.above), self.count, note, confirm="Accept"
        )
        self.above.valueChanged.connect(self._count)
        self.finished.connect(self._counting.drop)
        self.accepted.connect(lambda: session.accept_in_bulk(self._rows))
        self._count()

    def _count(self) -> None:
        def counted(rows: Array) -> None:
            self._rows = rows.tolist()
            self.count.setText(
                f"{len(rows):,} unlabelled items{' that pass the filter' * bool(where)} would get a label."
            )
            self.confirm.setEnabled(bool(self._rows))

        above, where = self.above.value(), self._session.where
        if above == self._counted_above:  # Enter announces the same value again, and must then find the button ready
            return
        self._counted_above = above
        self.confirm.setEnabled(False)
        self._counting.request(lambda: confident_rows(self._session.store, above, where), counted)


class CardDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path, task: Task, on_model: Callable[[Model], None]) -> None:
        super().__init__(parent, "Describe the model")
        self._path, self._task, self._on_model, self.problem = path, task, on_model, Problem()
        self._encoders = [encoder for encoder in ENCODERS.values() if encoder.kinds == task.kinds]
        self.encoder = choice([f"{e.name} {e.shape}: {e.title}" for e in self._encoders], self.problem.tell)
        self.classes, form = QLineEdit(", ".join(task.class_names)), QFormLayout()
        form.addRow("It takes", self.encoder)
        form.addRow("Its outputs, in order", self.classes)
        self.lay_out(
            text_label(f"{path.name} has no card, so vclass cannot know these.", wrap=True),
            form,
            self.problem,
            confirm="Add",
        )

    def accept(self) -> None:
        try:
            model = give_card(
                self._path, self._task, self._encoders[self.encoder.currentIndex()].name, self.classes.text().split(",")
            )
        except VclassError as error:
            self.problem.tell(error)
        else:
            self._on_model(model)
            super().accept()


class InjectDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Injection and recovery")
        self._session, self._rows, self.form = session, session.chosen_rows, Form(InjectionSettings())
        self._owner = parent
        curves = f"the {len(self._rows):,} selected light curves" if len(self._rows) > 1 else "this light curve"
        note = f"The model in use looks for sines added, one at a time, to {curves}."
        self.lay_out(text_label(note, wrap=True), self.form, confirm="Run")
        self.form.edited.connect(lambda _: self.confirm.setEnabled(self.form.value is not None))

    def accept(self) -> None:
        session, store, settings, rows, owner = (
            self._session,
            self._session.store,
            self.form.value,
            self._rows,
            self._owner,
        )

        def work(progress: Progress) -> tuple[Recovery, QImage]:
            from vclass.figures.completeness import completeness_figure

            assert settings is not None
            recovery = inject_and_recover(
                [store.items.load(row) for row in rows], find_model(store), settings, progress
            )
            return recovery, figure_image(completeness_figure(recovery.model, recovery.trials))

        session.jobs.start("Injecting", work, lambda result: RecoveryDialog(owner, session, *result).open())
        super().accept()


class RecoveryDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, recovery: Recovery, figure: QImage) -> None:
        super().__init__(parent, "Completeness and limits")
        self._session, self._recovery, view, self.limits = session, recovery, Fitted(), TextTable()
        view.show_image(figure)
        self.limits.fill(record_rows(LIMIT_TYPES, recovery.limits))
        self.limits.setMaximumHeight(130)
        note = text_label("Stars that the model does not call nov get no trials. Amplitudes are in ppt.", wrap=True)
        self.lay_out(view, self.limits, row(note, button("Save…", self._save), grow=note), grow=view)
        self.resize(1050, 620)

    def _save(self) -> None:
        jobs, recovery = self._session.jobs, self._recovery
        if path := ask_to_save(self, "Save the limits", self._session.store.path.with_name("limits.csv"), TABLES):
            jobs.start("Saving", lambda _: f"Wrote {', '.join(written.name for written in recovery.save(path))}.")
