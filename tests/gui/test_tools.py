from collections import Counter

import numpy as np
import pytest
from making import foreign_model, labels_of, synthetic_project
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QInputDialog

from vclass import Project
from vclass.gui.dialogs.accept_dialog import AcceptDialog
from vclass.gui.dialogs.card_dialog import CardDialog
from vclass.gui.dialogs.classes_dialog import ClassesDialog
from vclass.gui.photometry.injection import InjectDialog, RecoveryDialog
from vclass.learning.library import bundled_model
from vclass.learning.onnx_model import OnnxModel
from vclass.workflows.labels.audit import audit_result, start_audit
from vclass.workflows.training import supervisor


def click_at(user, plots, plot, x, y, modifier=Qt.KeyboardModifier.NoModifier):
    where = plots.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))
    user.qtbot.mouseClick(plots.viewport(), Qt.MouseButton.LeftButton, modifier, where)
    user.settle()


def test_injection(user, project):
    user.open(project.store.path)
    user.menu("Item", "Inject")
    dialog = user.dialog(InjectDialog)
    user.type(dialog.form.fields["trials"][0], "20")
    user.confirm(dialog)
    limits = user.dialog(RecoveryDialog).limits
    assert limits.item(0, 0).text() == "star0"
    assert limits.item(0, 9).text() == "20"


def test_the_map_selects_by_click_and_lasso(user, project):
    user.open(project.store.path)
    user.press("M")
    user.until(lambda: user.map.points)
    points = user.map.points
    at = points.rows.tolist().index(3)
    click_at(user, user.map.plots, user.map.plot, points.x[at], points.y[at])
    assert user.session.row == 3
    user.map.box.lassoed.emit(np.array([[0, 1], [2e4, 1], [2e4, 3], [0, 3]]))
    user.press("1")
    assert list(labels_of(project)) == ["star1", "star3", "star5"]
    for box, name in zip(user.map.axes, ("embedding 1", "embedding 2"), strict=True):
        user.choose(box, name)
    user.map.logs[1].click()
    user.settle()
    assert len(user.map.points.rows) == 6


def test_the_queue_follows_the_learner_but_the_item_on_screen_never_jumps(user, tmp_path):
    synthetic_project(tmp_path / "p.vclass", "d-I", 60, False, modes=1).close()
    user.open(tmp_path / "p.vclass")
    user.menu("Edit", "Classes")
    dialog = user.dialog(ClassesDialog)
    user.type(dialog.new, "slow")
    user.confirm(dialog)
    user.menu("Review", "Queue", "Least certain")
    user.settle()
    user.press("0", "2", "1", "2", "0")
    before = user.session.order.tolist()
    user.settle()
    after = user.session.order.tolist()
    assert after[:6] == before[:6]
    assert after != before
    assert sorted(after) == sorted(before)
    assert user.session.position == 5
    user.click(user.status.use_learner)
    user.confirm(user.dialog())
    user.settle()
    assert user.session.record(0)["model"] == "learnt"
    assert user.bar.buttons[2].probability > 0


def test_accepting_in_bulk_then_a_blind_audit(user, tmp_path):
    with synthetic_project(tmp_path / "p.vclass", "d-I", 130, False) as project:
        user.open(project.store.path)
        user.menu("Review", "Accept in bulk")
        dialog = user.dialog(AcceptDialog)
        dialog.above.setValue(0.5)
        user.until(dialog.confirm.isEnabled)
        user.qtbot.keyClick(dialog.above, Qt.Key.Key_Return)
        user.settle()
        user.activate()
        assert user.status.count.text() == "130 of 130 labelled"
        start_audit(project.store, 3)
        user.menu("Review", "Audit…")
        user.settle()
        assert "predicted" not in user.items.model.names
        assert user.bar.buttons[0].probability is None
        assert user.session.record(0)["label"] is None
        user.press("Return", "0", "0", "0")
        assert audit_result(project.store).checked == 3
        user.click(user.items.leave_queue)
        user.settle()
        assert "predicted" in user.items.model.names


def test_scores_stand_beside_the_rule_and_a_cell_opens_its_items(user, project, tmp_path):
    for n, label in enumerate([0, 1, 1, 1]):
        project.label(f"star{n}", label)
    user.open(project.store.path)
    user.show_tab("Models")
    models = user.models
    models.add_file(foreign_model(tmp_path / "theirs.onnx"))
    dialog = user.dialog(CardDialog)
    user.choose(dialog.encoder, "amplitudes")
    user.type(dialog.classes, "pulsator, nov")
    user.confirm(dialog)
    user.click(models.evaluate)
    user.settle()
    table = models.scores.scores
    assert [table.horizontalHeaderItem(n).text() for n in (1, 2)] == ["theirs", "rule"]
    assert table.item(0, 1).text().startswith("0.750")
    assert not models.evaluation_pages[0].view.image.isNull()
    models.scores.confusion.cellClicked.emit(1, 1)
    assert user.listed == ["star2"]


def test_the_generate_panel_previews_and_refuses_beside_the_field(user, project, monkeypatch):
    monkeypatch.setattr("vclass.gui.panels.train_panel.can_train", lambda: False)
    user.open(project.store.path)
    user.menu("Models", "Generate")
    panel = user.generate
    user.choose(panel.preset, "d-I")
    user.settle()
    before = panel.tiles[1].image
    user.type(panel.form.fields["amplitude_ppt"][0], "90")
    assert "above the highest" in panel.form.problems["amplitude_ppt"].text()
    assert not panel.start.isEnabled()
    user.type(panel.form.fields["amplitude_ppt"][1], "99")
    user.settle()
    assert panel.tiles[1].image != before
    questions = []
    monkeypatch.setattr(
        "vclass.gui.panels.generate_panel.confirmed", lambda _, question, yes: questions.append(question)
    )
    assert panel.amount.value.n == 500
    user.type(panel.amount.fields["n"][0], "100000")
    user.click(panel.start)
    assert "1.1 GB" in questions[0]
    assert len(project) == 6
    assert ".[train]" in user.train.problem.text()
    assert not user.train.start.isEnabled()


@pytest.mark.skipif(not supervisor.can_train(), reason="needs the extra train")
def test_generate_train_predict_and_cancel(user, tmp_path):
    Project(tmp_path / "p.vclass", "pulsation").close()
    user.open(tmp_path / "p.vclass")
    user.menu("Models", "Generate")
    user.choose(user.generate.preset, "d-I")
    user.type(user.generate.amount.fields["n"][0], "300")
    user.click(user.generate.start)
    user.settle()
    assert user.status.count.text() == "300 of 300 labelled"

    user.menu("Models", "Train")
    panel = user.train
    user.choose(panel.form.fields["arch"][0], "network-a")
    for name, epochs in (("tiny", "2"), ("endless", "10000")):
        user.type(panel.name, name)
        user.type(panel.form.fields["epochs"][0], epochs)
        user.click(panel.start)
    assert "1 waiting" in panel.status.text()
    user.window.workspace.setFocus()
    user.press("1")
    assert user.session.record(0)["labelled_by"] == "ada"
    user.until(panel.use.isVisible)
    user.click(panel.use)
    user.click(user.dialog().confirm)
    user.until(lambda: user.session.record(299)["model"] == "tiny" and len(panel.curves.history) > 3)
    user.click(panel.cancel)
    user.settle()
    store = user.session.store
    card = store.models.card(store.models.named("endless"))
    assert card.metrics["cancelled"]
    assert len(card.history) < 10000
    assert card.metrics["best_epoch"] == min(card.history, key=lambda epoch: epoch["val_loss"])["epoch"]
    user.click(panel.start)
    user.until(lambda: supervisor._running)
    (worker,) = supervisor._running
    user.window.close()
    assert worker.poll() is not None


@pytest.fixture
def planned(monkeypatch):
    """The jobs of each series. A bundled model stands in for what their training would give."""
    jobs = []

    def train(job, name, progress, on_epoch):
        jobs.append(job)
        return OnnxModel(name, bundled_model("resonance").content)

    monkeypatch.setattr("vclass.gui.panels.train_panel.can_train", lambda: True)
    monkeypatch.setattr("vclass.workflows.training.search.train", train)
    return jobs


def test_grid_search_and_compare_train_each_variant_and_list_the_results(user, tmp_path, monkeypatch, planned):
    synthetic_project(tmp_path / "p.vclass", "m12", 3, False).close()
    user.open(tmp_path / "p.vclass")
    user.menu("Models", "Train")
    monkeypatch.setattr(QInputDialog, "getMultiLineText", lambda *_: ("epochs = 1, 2\nbatch_size = 8, 16", True))
    user.click(user.train.search)
    user.settle()
    assert [(job.settings.epochs, job.settings.batch_size) for job in planned] == [(1, 8), (1, 16), (2, 8), (2, 16)]
    assert user.models.runs.rowCount() == 4

    monkeypatch.setattr("vclass.gui.resonance.comparison.confirmed", lambda *question: True)
    user.click(user.models.series_buttons[0])
    user.settle()
    assert Counter(job.settings.arch for job in planned[4:]) == {"vgg": 4, "inception": 4, "resnet": 4}
    assert user.models.runs.rowCount() == 12
    assert len(list(tmp_path.glob("p-*/best.onnx"))) == 2


def test_the_augmentation_preview_shows_changed_copies(user, tmp_path):
    synthetic_project(tmp_path / "p.vclass", "m12", 1).close()
    user.open(tmp_path / "p.vclass")
    user.menu("Models", "Train")
    user.click(user.train.science_buttons[0])
    original, *copies = (tile.image for tile in user.dialog().tiles[:5])
    assert not original.isNull()
    assert all(copy != original for copy in copies)
