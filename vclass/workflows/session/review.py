"""Learning in the background while the user labels, and the queues that follow from it."""

from collections.abc import Callable
from typing import NamedTuple

from vclass.core.errors import VclassError
from vclass.core.items import Array
from vclass.learning.learner import Learner
from vclass.project.filters import matching
from vclass.workflows.labels.audit import audit_result, start_audit
from vclass.workflows.labels.queues import QUEUES, Request
from vclass.workflows.models import learning
from vclass.workflows.session.requests import LatestRequest
from vclass.workflows.session.signals import Signal
from vclass.workflows.session.state import SessionState, Sort

MAX_PRELOADED_ITEMS = 20_000
"""In a larger project, the features are loaded only once a queue or the map asks for them."""
REFIT_AFTER_MS = 150


class _StartedQueue(NamedTuple):
    name: str = ""
    subject: int = 0
    title: str = ""


class Review:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._store = state.store
        self._jobs = state.jobs
        self.learner_changed: Signal[[]] = Signal()
        self.basis: learning.Basis | None = None
        self.learner: Learner | None = None
        self._preloading = False
        self._queue = _StartedQueue()
        self._blind_before_audit = False
        self._fitting = LatestRequest(self._jobs, lambda error: self._jobs.message.emit(str(error)))
        self._queueing = LatestRequest(self._jobs)
        refit_timer = self._jobs.scheduler.timer(REFIT_AFTER_MS, self._refit)
        state.labels_changed.connect(refit_timer.start)
        state.closing.connect(refit_timer.stop)
        state.order_changed.connect(self._end_queue_if_left)
        state.columns_changed.connect(self._forget_learner)
        state.data_changed.connect(self._forget_learner)

    # The learner

    def with_basis(self, callback: Callable[[learning.Basis], object]) -> None:
        """Call back with the items' features, loading them first if need be."""

        def loaded(basis: learning.Basis) -> None:
            self._state.reload()
            self.basis = basis
            callback(basis)

        if self.basis:
            callback(self.basis)
        else:
            self._jobs.start(
                "Reading features", lambda progress: learning.load_basis(self._store, progress), loaded, "data"
            )

    def keep_learner(self) -> None:
        """Store the learner as a model, and predict with it."""

        def start(basis: learning.Basis) -> None:
            self._jobs.start(
                "Learning", lambda progress: learning.keep_learner(self._store, basis, progress).name, kept, "data"
            )

        def kept(name: str) -> None:
            self._state.reload()
            self._jobs.message.emit(f"The predictions now come from {name}, which is kept with the project's models.")

        self.with_basis(start)

    def _forget_learner(self) -> None:
        self._fitting.drop()
        self.basis = None
        self.learner = None
        self.learner_changed.emit()

    def _refit(self) -> None:
        basis, name = self.basis, self.queue
        if name == "audit":
            self._jobs.message.emit(str(audit_result(self._store)))
        if basis is None:
            self._preload_basis()
            return
        make_request = self._request_maker(self._queue.subject) if name and QUEUES[name].follows_learner else None

        def work() -> tuple[Learner | None, Array | None]:
            learner = learning.learn(self._store, basis)
            if not (learner and make_request):
                return learner, None
            return learner, QUEUES[name].order(make_request(basis, learner.probabilities(basis.features)))

        def done(result: tuple[Learner | None, Array | None]) -> None:
            self.learner, order = result
            if order is not None and self.queue == name:
                self._state.reorder_ahead(order)
            self.learner_changed.emit()

        self._fitting.request(work, done)

    def _preload_basis(self) -> None:
        """Only one load runs at a time, since one that each new label restarted would never end."""
        before = self._state.columns

        def loaded(basis: learning.Basis | None, error: Exception | None) -> None:
            self._preloading = False
            now = self._state.columns
            if basis and now.by_name == before.by_name and now.count == before.count:
                self.basis = basis
                self._refit()

        if not self._preloading and not self._jobs.running and before.count <= MAX_PRELOADED_ITEMS:
            self._preloading = True
            self._jobs.submit("other", lambda: learning.ready_basis(self._store), loaded)

    # Queues

    @property
    def queue(self) -> str:
        """The name of the queue that is listed, or an empty string."""
        return self._queue.name if self._queue.title == self._state.queue_title else ""

    def start_queue(self, name: str, subject: int = 0, subject_name: str = "") -> None:
        """`subject` is the position of the class, or the row of the item, that the queue is about."""
        queue, state = QUEUES[name], self._state
        title = f"{queue.title} {subject_name}".strip()
        make_request = self._request_maker(subject)

        def begin(basis: learning.Basis | None) -> None:
            def work() -> Array:
                learner = learning.learn(self._store, basis) if basis and queue.follows_learner else None
                learnt = learner.probabilities(basis.features) if basis and learner else None
                return queue.order(make_request(basis, learnt))

            self._queueing.request(work, show)

        def show(order: Array) -> None:
            if not len(order):
                self._jobs.message.emit(f"{title}: there are no such items.")
                return
            if self.queue != "audit":
                self._blind_before_audit = state.project.blind
            self._queue = _StartedQueue(name, subject, title)
            state.set_blind(self._blind_before_audit or name == "audit")
            state.show_rows(order, title, from_start=True)

        if queue.needs_features or queue.follows_learner:
            self.with_basis(begin)
        else:
            begin(None)

    def _request_maker(self, subject: int) -> Callable[[learning.Basis | None, Array | None], Request]:
        """Capture the columns and the filter now; the slow part of a request is left for the background."""
        columns, where = self._state.columns, self._state.where
        return lambda basis, learnt: Request(
            self._store, columns, matching(columns, where), basis.features if basis else None, learnt, subject
        )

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

    def start_audit(self, size: int) -> None:
        """Draw items from those accepted in bulk, and list them blind."""
        try:
            start_audit(self._store, size)
        except VclassError as error:
            self._jobs.failed.emit(error)
        else:
            self.start_queue("audit")

    def label_blind(self, blind: bool) -> None:
        """The filter and the sorting are reset, since they could give the hidden columns away."""
        self._state.set_blind(blind)
        self._state.filter_and_sort("", Sort())
