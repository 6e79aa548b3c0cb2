"""Learning in the background while the user labels, and the queues that follow from it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from vclass.gui.jobs import LatestRequest
from vclass.gui.session import Session
from vclass.items import Array
from vclass.project.filters import matching
from vclass.review.learner import Learner
from vclass.workflows import learning, trust
from vclass.workflows.queues import QUEUES, Request

MOST_UNASKED = 20_000
"""In a larger project, the features are loaded only once a queue or the map asks for them."""
REFIT_AFTER_MS = 150


class Reviewer(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._store, self._jobs = session, session.store, session.jobs
        self.basis: learning.Basis | None = None
        self.learner: Learner | None = None
        self._loading = False
        self._queue: tuple[str, int, str] = ("", 0, "")
        self._blind_before_audit = False
        self._fitting, self._queueing = (
            LatestRequest(self._jobs, lambda error: self._jobs.message.emit(str(error))),
            LatestRequest(self._jobs),
        )
        self._timer = QTimer(self, singleShot=True, interval=REFIT_AFTER_MS)
        self._timer.timeout.connect(self._refit)
        session.labels_changed.connect(self._timer.start)
        session.order_changed.connect(self._left_queue)
        for signal in (session.columns_changed, session.data_changed):
            signal.connect(self._forget)

    def stop(self) -> None:
        self._timer.stop()

    @property
    def queue(self) -> str:
        """The name of the queue on show, if any."""
        return self._queue[0] if self._queue[2] == self._session.queue_title else ""

    def _forget(self) -> None:
        self._fitting.drop()
        self.basis = self.learner = None
        self.changed.emit()

    def with_basis(self, then: Callable[[learning.Basis], object]) -> None:
        def loaded(basis: learning.Basis) -> None:
            self._session.reload()
            self.basis = basis
            then(basis)

        if self.basis:
            then(self.basis)
        else:
            self._jobs.start(
                "Reading features", lambda progress: learning.load_basis(self._store, progress), loaded, "data"
            )

    def _refit(self) -> None:
        if self.queue == "audit":
            self._jobs.message.emit(str(trust.audit_result(self._store)))
        basis, store, name = self.basis, self._store, self.queue
        if basis is None:
            self._load_unasked()
            return
        request = self._request(self._queue[1]) if name and QUEUES[name].follows_learner else None

        def work() -> tuple[Learner | None, Array | None]:
            learner = learning.learn(store, basis)
            if not (learner and request):
                return learner, None
            return learner, QUEUES[name].order(request(basis, learner.probabilities(basis.features)))

        def done(result: tuple[Learner | None, Array | None]) -> None:
            self.learner, order = result
            if order is not None and self.queue == name:
                self._session.reorder_ahead(order)
            self.changed.emit()

        self._fitting.request(work, done)

    def _load_unasked(self) -> None:
        """Once at a time: a load that each new label restarted would never end."""

        def loaded(basis: learning.Basis | None, error: Exception | None) -> None:
            self._loading = False
            if basis and (self._session.columns.by_name, self._session.columns.count) == wanted:
                self.basis = basis
                self._refit()

        wanted = self._session.columns.by_name, self._session.columns.count
        if not self._loading and not self._jobs.running and wanted[1] <= MOST_UNASKED:
            self._loading = True
            self._jobs.submit("other", lambda: learning.ready_basis(self._store), loaded)

    def _request(self, subject: int) -> Callable[[learning.Basis | None, Array | None], Request]:
        """The rest of it is put together off the GUI thread."""
        columns, where = self._session.columns, self._session.where
        return lambda basis, learnt: Request(
            self._store, columns, matching(columns, where), basis.features if basis else None, learnt, subject
        )

    def start_queue(self, name: str, subject: int = 0, about: str = "") -> None:
        queue, session = QUEUES[name], self._session
        title, request = f"{queue.title} {about}".strip(), self._request(subject)

        def begin(basis: learning.Basis | None) -> None:
            def work() -> Array:
                learner = learning.learn(self._store, basis) if basis and queue.follows_learner else None
                return queue.order(request(basis, learner.probabilities(basis.features) if basis and learner else None))

            self._queueing.request(work, show)

        def show(order: Array) -> None:
            if not len(order):
                self._jobs.message.emit(f"{title}: there are no such items.")
                return
            was_blind = self._blind_before_audit if self.queue == "audit" else session.project.blind
            self._queue, self._blind_before_audit = (name, subject, title), was_blind
            session.set_blind(was_blind or name == "audit")
            session.show_rows(order, title, from_start=True)

        self.with_basis(begin) if queue.needs_features or queue.follows_learner else begin(None)

    def _left_queue(self) -> None:
        if self._queue[0] and not self.queue:
            name, self._queue = self._queue[0], ("", 0, "")
            if name == "audit":
                self._session.set_blind(self._blind_before_audit)

    def keep(self) -> None:
        def kept(name: str) -> None:
            self._session.reload()
            self._jobs.message.emit(f"The predictions now come from {name}, which is kept with the project's models.")

        self.with_basis(
            lambda basis: self._jobs.start(
                "Learning", lambda p: learning.keep_learner(self._store, basis, p).name, kept, "data"
            )
        )
