"""The queues, audits and blind labelling."""

from collections.abc import Callable
from typing import NamedTuple

from vclass.core.errors import VclassError
from vclass.core.items import Array
from vclass.project.filters import matching
from vclass.workflows.labels.audit import audit_result, describe_agreement, describe_audit, start_audit
from vclass.workflows.labels.queues import QUEUES, Request
from vclass.workflows.models.basis import Basis
from vclass.workflows.models.comparison import Comparison
from vclass.workflows.models.learning import Lesson, teach
from vclass.workflows.session.learning import Learning
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.session.state import SessionState, Sort


class _StartedQueue(NamedTuple):
    name: str = ""
    subject: int = 0
    title: str = ""


class Review:
    def __init__(self, state: SessionState, learning: Learning) -> None:
        self._state, self._learning = state, learning
        self._store = state.store
        self._jobs = state.jobs
        self._queue = _StartedQueue()
        self._changes: tuple[str, Comparison] | None = None
        self._blind_before_audit = False
        self._queueing = LatestRequest(self._jobs)
        self._reordering = LatestRequest(self._jobs, lambda error: self._jobs.message.emit(str(error)))
        learning.refitted.connect(self._reorder)
        state.labels_changed.connect(self._report_audit)
        state.order_changed.connect(self._end_queue_if_left)

    # Queues

    @property
    def queue(self) -> str:
        """The name of the queue that is listed, or an empty string."""
        return self._queue.name if self._queue.title == self._state.queue_title else ""

    @property
    def is_offering(self) -> bool:
        """Whether a queue, and not the user, has chosen the items that are listed."""
        return QUEUES[self.queue].offers if self.queue else self._lists_changes

    @property
    def _lists_changes(self) -> bool:
        return self._changes is not None and self._changes[0] == self._state.queue_title

    def start_queue(self, name: str, subject: int = 0, subject_name: str = "") -> None:
        """`subject` is the position of the class, or the row of the item, that the queue is about."""
        queue, state = QUEUES[name], self._state
        title = f"{queue.title} {subject_name}".strip()

        def begin(basis: Basis | None) -> None:
            order = self._orderer(name, subject, state.order[:0])
            self._queueing.request(
                lambda: order(basis, teach(self._store, basis) if basis and queue.follows_labels else None), show
            )

        def show(order: Array) -> None:
            if not len(order):
                self._jobs.message.emit(f"{title}: there are no such items.")
                return
            if self.queue != "audit":
                self._blind_before_audit = state.project.blind
            self._queue = _StartedQueue(name, subject, title)
            state.set_blind(self._blind_before_audit or name == "audit")
            state.show_rows(order, title, from_start=True)

        if queue.needs_features:
            self._learning.with_basis(begin)
        else:
            begin(None)

    def _orderer(self, name: str, subject: int, passed: Array) -> Callable[[Basis | None, Lesson | None], Array]:
        """Capture the columns and the filter now; the slow part is left for the background."""
        columns, where = self._state.columns, self._state.where

        def order(basis: Basis | None, lesson: Lesson | None) -> Array:
            mask = matching(columns, where)
            mask[passed] = False
            return QUEUES[name].order(Request(self._store, columns, mask, basis, lesson, subject))

        return order

    def _reorder(self) -> None:
        state, queue, basis, lesson = self._state, self._queue, self._learning.basis, self._learning.lesson

        def done(order: Array) -> None:
            if self.queue and self._queue == queue:
                state.reorder_ahead(order)

        if self.queue and QUEUES[queue.name].follows_labels and basis and not state.project.blind:
            order = self._orderer(queue.name, queue.subject, state.order[: state.position + 1])
            self._reordering.request(lambda: order(basis, lesson), done)

    def show_changes(self, comparison: Comparison) -> None:
        """List the items whose class a new model would change."""
        self._changes = "Classes that would change", comparison
        self._state.show_rows(comparison.rows, self._changes[0], from_start=True)

    @property
    def rival_answer(self) -> tuple[str, str] | None:
        """While a stored model's changes are listed, its name and the class, if any, that it gives this item."""
        if self._changes is None or not self._lists_changes or self._state.project.blind:
            return None
        comparison = self._changes[1]
        found = comparison.new[comparison.rows == self._state.row]
        if comparison.unseen is None or not len(found):
            return None
        return comparison.name, comparison.task.class_names[found[0]] if found[0] >= 0 else ""

    def _report_audit(self) -> None:
        if self.queue == "audit":
            self._jobs.message.emit(str(audit_result(self._store)))

    def _end_queue_if_left(self) -> None:
        name = self._queue.name
        if name and not self.queue:
            self._queue = _StartedQueue()
            if name == "audit":
                self._state.set_blind(self._blind_before_audit)

    # Audits and blind labelling

    @property
    def has_unfinished_audit(self) -> bool:
        result = audit_result(self._store)
        return result is not None and result.checked != result.drawn

    def audit_lines(self) -> list[str]:
        """The result of the audit, and how well people agree."""
        return [describe_audit(self._state.store), *describe_agreement(self._state.store)]

    def start_audit(self, size: int) -> None:
        """Draw items from those accepted in bulk, and list them blind."""
        try:
            start_audit(self._store, size)
        except VclassError as error:
            self._jobs.failed.emit(error)
        else:
            self.start_queue("audit")

    def leave_queue(self) -> None:
        """Back to the filter and the sorting from before, and after an audit to the predictions."""
        if self.queue == "audit":
            self._state.set_blind(self._blind_before_audit)
        self._state.filter_and_sort(self._state.where, self._state.sort)

    def label_blind(self, blind: bool) -> None:
        """The filter and the sorting are reset, since they could give the hidden columns away."""
        self._state.set_blind(blind)
        self._state.filter_and_sort("", Sort())
