"""Running the workflows that change or send the open project, and reporting how they ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vclass.core.items import Array
from vclass.core.progress import Progress
from vclass.learning.model import Model
from vclass.project.store import Store
from vclass.sciences.table import get_kind
from vclass.tables.options import ReadOptions
from vclass.workflows.items import links
from vclass.workflows.items.importing import ImportReport, import_files
from vclass.workflows.labels.label_import import LabelPlan, plan_labels
from vclass.workflows.labels.merge import MergeReport, merge_copy
from vclass.workflows.models.predict import PredictReport, follow_classes, predict_with
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.session.signals import Signal
from vclass.workflows.session.state import SessionState

if TYPE_CHECKING:
    from vclass.workflows.output.samp import SampLink

FOLLOW_AFTER_MS = 100
"""The next item is drawn first, since both need the interpreter."""


@dataclass(frozen=True)
class Notice:
    """A result that is too long for the status bar."""

    title: str
    summary: str
    lines: Sequence[str]
    confirm: str = ""
    """If not empty, the notice is a question, and this is the word that agrees to it."""
    on_confirm: Callable[[], object] = lambda: None


class ProjectJobs:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._store = state.store
        self._jobs = state.jobs
        self.notice: Signal[[Notice]] = Signal()
        self.samp: SampLink | None = None
        self._following = LatestRequest(self._jobs, pool="other")
        self._relabelled: set[int] | None = set()
        self._follow_timer = self._jobs.scheduler.timer(FOLLOW_AFTER_MS, self._follow_labels)
        state.closing.connect(self._follow_timer.stop)
        state.closing.connect(self.disconnect_samp)
        if any(get_kind(kind).follows_class for kind in state.task.kinds):
            state.labels_changed.connect(self._note_labels)

    def _note_labels(self) -> None:
        changed = self._state.changed_rows
        self._relabelled = None if changed is None or self._relabelled is None else {*self._relabelled, *changed}
        self._following.drop()
        self._follow_timer.start()

    def _follow_labels(self) -> None:
        """Measure the items again whose new labels change their measurements."""

        def done(measured: list[int]) -> None:
            self._relabelled = set()
            self._state.refresh_cells(measured if rows is None else list(rows))

        rows = self._relabelled
        self._following.request(lambda: follow_classes(self._store, None if rows is None else list(rows)), done)

    def change(self, title: str, work: Callable[[Progress], Any], on_done: Callable[[Any], object]) -> None:
        """Run a job that writes to the project, after any other. What it wrote shows even if it is cancelled."""

        def done(result: Any) -> None:
            self._state.reload()
            on_done(result)

        self._jobs.start(title, work, done, "data", lambda _: self._state.reload())

    def report(self, title: str, summary: object, details: Sequence[object]) -> None:
        self._jobs.message.emit(str(summary))
        if details:
            self.notice.emit(Notice(title, str(summary), [str(line) for line in details]))

    def import_files(self, paths: Sequence[Path], options: ReadOptions, labels: Path | None = None) -> None:
        def imported(report: ImportReport) -> None:
            details: Sequence[object] = report.failures
            if report.linked and not details:
                details = ["The data was linked because it is over 1 GB."]
            is_long = details or report.extended
            self.report("Import", report.summary, [*report.remarks, *details] if is_long else [])
            if report.remarks and not is_long:
                self._jobs.message.emit(" ".join([report.summary, *report.remarks]))
            self._state.data_changed.emit()
            if labels:
                self.import_labels(labels, options)
            self.predict(quietly=True)

        who = self._state.project.labeller
        self.change(
            "Importing", lambda progress: import_files(self._store, paths, options, progress, who=who), imported
        )

    def import_labels(self, path: Path, options: ReadOptions = ReadOptions()) -> None:
        """If some labels conflict or match no item, a notice asks before anything changes."""

        def apply(plan: LabelPlan) -> None:
            def applied(_: None) -> None:
                self._jobs.message.emit(plan.report().split("\n")[0])
                self._state.labels_changed.emit()

            self.change("Importing labels", lambda _: plan.apply(self._store, self._state.project.labeller), applied)

        def planned(plan: LabelPlan) -> None:
            summary, *problems = plan.report(most=1000).split("\n")
            if problems:
                summary += " Nothing has changed yet."
                self.notice.emit(Notice("Import labels", summary, problems, "Import", lambda: apply(plan)))
            else:
                apply(plan)

        self.change("Reading labels", lambda _: plan_labels(self._store, path, options), planned)

    def predict(self, name: str | None = None, quietly: bool = False) -> None:
        """With no name, the model in use predicts the items that it has not seen."""

        def predicted(report: PredictReport) -> None:
            self._state.models_changed.emit()
            if report.failures or report.notice or not quietly:
                self.report("Predict", report, report.failures)

        if name or self._store.models.active or self._state.task.default_model:
            self.change("Predicting", lambda progress: predict_with(self._store, name, progress), predicted)

    def add_model(self, model: Model) -> None:
        self.change(
            "Storing the model", lambda _: self._store.models.add(model), lambda _: self._state.models_changed.emit()
        )

    def merge(self, path: Path) -> None:
        def work(progress: Progress) -> MergeReport:
            with Store(path, read_only=True) as other:
                return merge_copy(self._store, other, progress, self._state.project.labeller)

        def merged(report: MergeReport) -> None:
            summary, *details = str(report).split("\n")
            if report.conflicts:
                details.append("Review > Queue > Disagreements to settle goes through them.")
            self.report("Merge", summary, details)
            self._state.labels_changed.emit()
            self.predict(quietly=True)

        self.change("Merging", work, merged)

    def pack(self) -> None:
        """Copy the data of the listed items into the project."""

        def packed(result: tuple[int, Sequence[object]]) -> None:
            count, failures = result
            self.report("Pack", f"Copied {count:,} items in.", failures)

        rows = self._state.order
        self.change("Packing", lambda progress: links.pack_items(self._store, rows, progress), packed)

    def drop_removed(self) -> None:
        def dropped(count: int) -> None:
            self._jobs.message.emit(f"Dropped the data of {count:,} items.")

        self.change("Dropping removed data", lambda _: links.drop_removed(self._store), dropped)

    def relink(self, folder: Path) -> None:
        def relinked(counts: tuple[int, int]) -> None:
            found, missing = counts
            self._jobs.message.emit(f"Found the files of {found:,} items; {missing:,} are still missing.")
            self._state.data_changed.emit()

        self.change("Looking for files", lambda progress: links.relink(self._store, folder, progress), relinked)

    def send_by_samp(self, rows: Array) -> None:
        """The first call connects to the hub; until then nothing listens."""
        columns = self._state.columns

        def picked(picked_rows: list[int]) -> None:
            self._jobs.post(self._state.select_rows, picked_rows, "Picked by SAMP")

        def work(progress: Progress) -> str:
            from vclass.workflows.output.samp import SampLink

            self.samp = self.samp or SampLink(picked)
            self.samp.send(columns, rows, self._store.path.stem)
            return f"Sent {len(rows):,} items. Rows picked there are shown here."

        self._jobs.start("Sending", work, on_error=lambda _: self.disconnect_samp())

    def disconnect_samp(self) -> None:
        link, self.samp = self.samp, None
        if link:
            link.close()
