"""Starting the workflows that change or export the open project, and showing how they ended."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from vclass.formats.options import ReadOptions
from vclass.gui.session import Session
from vclass.gui.widgets.dialog import show_text
from vclass.progress import Progress
from vclass.project.store import Store
from vclass.workflows import links, trust
from vclass.workflows.importing import ImportReport, import_files, set_angle_range
from vclass.workflows.label_import import LabelPlan, plan_labels
from vclass.workflows.predict import PredictReport, find_model, predict

if TYPE_CHECKING:
    from vclass.workflows.samp import SampLink


class ProjectJobs(QObject):
    models_changed = Signal()
    open_wanted = Signal(Path)
    """Another project has been made, which the user will want to see."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._store, self._jobs, self._parent = session, session.store, session.jobs, parent
        self.samp: SampLink | None = None

    def change(
        self, title: str, work: Callable[[Progress], Any], on_done: Callable[[Any], object] | None = None
    ) -> None:
        """Such jobs run one after another. What one wrote shows also if it is cancelled."""

        def done(result: Any) -> None:
            self._session.reload()
            (on_done or (lambda result: self._jobs.message.emit(str(result))))(result)

        self._jobs.start(title, work, done, "data", lambda _: self._session.reload())

    def _tell(self, title: str, summary: object, problems: Sequence[object]) -> None:
        self._jobs.message.emit(str(summary))
        if problems:
            show_text(self._parent, title, str(summary), list(map(str, problems)))

    def import_files(self, paths: Sequence[Path], options: ReadOptions, labels: Path | None = None) -> None:
        def imported(report: ImportReport) -> None:
            self._tell(
                "Import", report, report.failures or ["The data was linked because it is over 1 GB."] * report.linked
            )
            self._session.data_changed.emit()
            if labels:
                self.import_labels(labels, options)
            self.predict(quietly=True)

        self.change("Importing", lambda progress: import_files(self._store, paths, options, progress), imported)

    def import_labels(self, path: Path, options: ReadOptions = ReadOptions()) -> None:
        def apply(plan: LabelPlan) -> None:
            def applied(_: None) -> None:
                self._jobs.message.emit(plan.report().split("\n")[0])
                self._session.labels_changed.emit()

            self.change("Importing labels", lambda _: plan.apply(self._store, self._session.project.labeller), applied)

        def planned(plan: LabelPlan) -> None:
            summary, *problems = plan.report(most=1000).split("\n")
            if problems:
                dialog = show_text(
                    self._parent, "Import labels", f"{summary} Nothing has changed yet.", problems, "Import"
                )
                dialog.accepted.connect(lambda: apply(plan))
            else:
                apply(plan)

        self.change("Reading labels", lambda _: plan_labels(self._store, path, options), planned)

    def predict(self, name: str | None = None, quietly: bool = False) -> None:
        """With no name, the model in use goes on with the items that it has not seen."""

        def predicted(report: PredictReport) -> None:
            self.models_changed.emit()
            if report.failures or not quietly:
                self._tell("Predict", report, report.failures)

        if name or self._store.models.active or self._session.columns.task.default_model:
            self.change(
                "Predicting", lambda progress: predict(self._store, find_model(self._store, name), progress), predicted
            )

    def state_angle_axis(self, angle_range: str, for_all: bool) -> None:
        rows = self._session.order.tolist() if for_all else self._session.selected_rows

        def stated(_: None) -> None:
            self._session.data_changed.emit()
            self.predict(quietly=True)

        self.change(
            "Changing the angle axis",
            lambda progress: set_angle_range(self._store, rows, angle_range, progress),
            stated,
        )

    def merge(self, path: Path) -> None:
        def work(progress: Progress) -> trust.MergeReport:
            with Store(path) as other:
                return trust.merge(self._store, other, progress)

        def merged(report: trust.MergeReport) -> None:
            summary, *agreement = str(report).split("\n")
            hint = ["Review > Queue > Disagreements to settle goes through them."] * bool(report.conflicts)
            self._tell("Merge", summary, agreement + hint)
            self._session.labels_changed.emit()
            self.predict(quietly=True)

        self.change("Merging", work, merged)

    def pack(self) -> None:
        rows = self._session.order
        self.change(
            "Packing",
            lambda progress: links.pack_items(self._store, rows, progress),
            lambda done: self._tell("Pack", f"Copied {done[0]:,} items in.", done[1]),
        )

    def relink(self, folder: Path) -> None:
        def relinked(counts: tuple[int, int]) -> None:
            self._jobs.message.emit("Found the files of {:,} items; {:,} are still missing.".format(*counts))
            self._session.data_changed.emit()

        self.change("Looking for files", lambda progress: links.relink(self._store, folder, progress), relinked)

    def send_by_samp(self, rows: Any) -> None:
        """The first sending connects; until then nothing listens."""
        session, columns = self._session, self._session.columns

        def work(progress: Progress) -> str:
            from vclass.workflows.samp import SampLink

            self.samp = self.samp or SampLink(
                lambda picked: self._jobs.post(session.select_rows, picked, "Picked by SAMP")
            )
            self.samp.send(columns, rows, self._store.path.stem)
            return f"Sent {len(rows):,} items. Rows picked there are shown here."

        self._jobs.start("Sending", work, on_error=lambda _: self.disconnect_samp())

    def disconnect_samp(self) -> None:
        link, self.samp = self.samp, None
        if link:
            link.close()
