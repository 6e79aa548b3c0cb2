"""The session, driven with no Qt and no threads."""

import subprocess
import sys
from collections import deque

import pytest
from making import labels_of, synthetic_project, write_columns, write_star

from vclass import Project
from vclass.core.errors import UsageError
from vclass.learning.library import bundled_model
from vclass.learning.onnx_model import OnnxModel
from vclass.learning.recipes import load_recipe
from vclass.tables.options import ReadOptions
from vclass.workflows.labels.audit import audit_result
from vclass.workflows.session import Session
from vclass.workflows.session.requests import LatestRequest, Prefetcher
from vclass.workflows.session.state import Sort


class ManualTimer:
    def __init__(self, callback, repeat):
        self.callback = callback
        self.repeat = repeat
        self.active = False

    def start(self):
        self.active = True

    def stop(self):
        self.active = False


class ManualScheduler:
    """Runs work in the test's own thread, when the test says so."""

    def __init__(self):
        self._calls = deque()
        self._timers = []

    def submit(self, pool, work):
        self._calls.append(work)

    def post(self, callback):
        self._calls.append(callback)

    def timer(self, interval_ms, callback, repeat=False):
        self._timers.append(ManualTimer(callback, repeat))
        return self._timers[-1]

    def close(self):
        pass

    def run(self):
        while self._calls:
            self._calls.popleft()()

    def fire_timers(self):
        for timer in self._timers:
            if timer.active:
                timer.active = timer.repeat
                timer.callback()
        self.run()


def heard(signal):
    """A list that collects the first argument of each emission."""
    values = []
    signal.connect(lambda value=None: values.append(value))
    return values


def listed(session):
    return [session.record(position)["id"] for position in range(len(session.order))]


@pytest.fixture
def scheduler():
    return ManualScheduler()


@pytest.fixture
def open_session(scheduler):
    sessions = []

    def open_path(path):
        sessions.append(Session(Project(path), scheduler))
        return sessions[-1]

    yield open_path
    for session in sessions:
        session.close()


@pytest.fixture
def session(project, open_session):
    project.predict()
    return open_session(project.store.path)


def test_the_session_loads_no_qt():
    code = "import sys, vclass.workflows.session.training; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "vclass" in loaded
    assert "PySide6" not in loaded
    assert "pyqtgraph" not in loaded


def test_a_label_is_on_disk_before_the_next_item_shows(session, project):
    saved = []
    session.current_changed.connect(lambda: saved.append(labels_of(project)))
    session.labelling.label("nov")
    assert saved == [{"star0": "nov"}]
    assert session.position == 1


def test_undo_returns_to_the_item_and_redo_labels_it_again(session, project):
    session.labelling.label("nov")
    session.labelling.undo()
    assert labels_of(project) == {}
    assert session.position == 0
    session.labelling.redo()
    assert session.record(0)["label"] == "nov"


def test_a_session_opens_after_the_item_labelled_last(project, open_session):
    project.label("star2", "nov")
    session = open_session(project.store.path)
    assert session.record(session.position)["id"] == "star3"


def test_accepting_one_item_is_not_bulk_but_accepting_two_is(session):
    session.labelling.accept()
    session.go_to(1, [1, 2])
    session.labelling.accept()
    assert [session.record(position)["bulk"] for position in range(3)] == [False, True, True]
    assert session.position == 3


def test_a_failed_write_is_reported_and_does_not_advance(session):
    errors = heard(session.jobs.failed)
    session.store.database.value("PRAGMA query_only = ON")
    session.labelling.label("nov")
    assert "Not saved" in str(errors[0])
    assert session.position == 0


def test_a_large_step_is_written_in_the_background_and_refuses_others(session, scheduler, project, monkeypatch):
    monkeypatch.setattr("vclass.workflows.session.state.MAX_FOREGROUND_ROWS", 3)
    errors = heard(session.jobs.failed)
    session.select_all()
    session.labelling.label("nov")
    session.labelling.note(1, "too early")
    assert labels_of(project) == {}
    assert "still being written" in str(errors[0])
    scheduler.run()
    assert len(labels_of(project)) == 6
    session.labelling.save_notes()
    assert session.record(0)["note"] == "too early"


def test_filtering_keeps_the_current_item(session, scheduler):
    session.go_to(3)
    session.filter_and_sort("predicted = pulsator", Sort("id", descending=True))
    scheduler.run()
    assert listed(session) == ["star5", "star3", "star1"]
    assert session.position == 1


def test_a_bad_filter_is_reported_and_changes_nothing(session, scheduler):
    problems = heard(session.filter_failed)
    session.filter_and_sort("colour > 3", Sort())
    scheduler.run()
    assert "no column 'colour'" in problems[0]
    assert len(session.order) == 6


def test_what_another_program_writes_is_noticed(session, scheduler, project):
    assert session.record(2)["label"] is None
    project.label("star2", "nov")
    scheduler.fire_timers()
    assert session.record(2)["label"] == "nov"


def test_an_import_lists_and_predicts_the_new_items_and_names_broken_files(session, scheduler, tmp_path):
    notices = heard(session.project_jobs.notice)
    (tmp_path / "empty.csv").write_text("")
    session.project_jobs.import_files([write_star(tmp_path / "late.csv"), tmp_path / "empty.csv"], ReadOptions())
    scheduler.run()
    assert session.record(6)["predicted"] == "pulsator"
    assert "empty.csv" in notices[0].lines[0]


def test_doubtful_labels_are_imported_only_once_confirmed(session, scheduler, project, tmp_path):
    notices = heard(session.project_jobs.notice)
    session.project_jobs.import_labels(write_columns(tmp_path / "l.csv", "id,label", ["star1", "ghost"], [1, 1]))
    scheduler.run()
    assert labels_of(project) == {}
    notices[0].on_confirm()
    scheduler.run()
    assert session.record(1)["label"] == "pulsator"


def test_a_cancelled_job_gives_a_message_and_no_error(session, scheduler):
    messages, errors = heard(session.jobs.message), heard(session.jobs.failed)
    session.jobs.start("Counting", lambda progress: 1).cancel()
    scheduler.run()
    assert messages == ["Counting was cancelled."]
    assert errors == []


def test_no_result_arrives_after_closing(project, scheduler):
    session, results = Session(Project(project.store.path), scheduler), []
    session.jobs.submit("other", lambda: 1, lambda result, error: results.append(result))
    session.close()
    scheduler.run()
    assert results == []


def test_only_the_newest_request_is_answered(session, scheduler):
    latest, answers = LatestRequest(session.jobs), []
    for number in range(3):
        latest.request(lambda number=number: number, answers.append)
    scheduler.run()
    assert answers == [2]


def test_a_prefetcher_keeps_the_wanted_values_and_drops_the_oldest_others(session, scheduler):
    squares = Prefetcher(session.jobs, "view", lambda number: number**2, lambda _: None, max_size=3)
    for keys in ([1, 2], [3, 4]):
        squares.want(keys)
        scheduler.run()
    assert squares.ready == {2: 4, 3: 9, 4: 16}


def test_the_learner_reorders_only_what_lies_ahead(open_session, scheduler, tmp_path):
    synthetic_project(tmp_path / "p.vclass", "d-I", 40, False).close()
    session = open_session(tmp_path / "p.vclass")
    session.project_jobs.predict()
    session.review.start_queue("uncertain")
    scheduler.run()
    for name in ("nov", "pulsator") * 3:
        session.labelling.label(name)
    before = session.order.tolist()
    scheduler.fire_timers()
    assert len(session.learning.lesson.labels.rows) == 6
    assert session.order.tolist()[:7] == before[:7]
    assert session.order.tolist() != before


def test_an_audit_is_blind_until_its_queue_is_left(session, scheduler):
    session.labelling.accept_in_bulk([1, 2, 3, 4])
    session.review.start_audit(2)
    scheduler.run()
    assert "predicted" not in session.record(0)
    session.labelling.label("nov")
    assert audit_result(session.store).checked == 1
    assert session.review.has_unfinished_audit
    session.filter_and_sort("", Sort())
    scheduler.run()
    assert not session.project.blind


def test_a_new_recipe_brings_its_network_and_an_invalid_one_stops_training(session):
    training = session.training
    assert training.settings.arch == "peaks"
    training.set_recipe(load_recipe("d-I"))
    assert training.settings.arch == "network-a"
    training.set_recipe(load_recipe("d-II"))
    assert training.settings.arch == "summed"
    training.set_recipe(None)
    with pytest.raises(UsageError, match="Correct the marked field"):
        training.start()


def test_training_runs_wait_their_turn_and_their_models_are_kept(session, scheduler, monkeypatch):
    def train(job, name, progress, on_epoch):
        on_epoch({"epoch": 1, "loss": 0.5})
        return OnnxModel(name, bundled_model("variability").content)

    monkeypatch.setattr("vclass.workflows.session.training.train", train)
    training = session.training
    training.start("cancelled")
    training.start("kept")
    assert training.status.endswith("1 waiting")
    training.cancel()
    scheduler.run()
    assert training.runs == []
    assert training.history == [{"epoch": 1, "loss": 0.5}]
    assert training.newest_model == "kept"
    assert session.store.models.named("cancelled") is None
