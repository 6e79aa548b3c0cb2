import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from making import foreign_model, labels_of, read_csv, write_star, write_stars

import vclass
from vclass import Project
from vclass.core.errors import UsageError, VclassError
from vclass.learning.card import Card, TrainingItems
from vclass.learning.library import bundled_model, open_model
from vclass.learning.onnx_model import OnnxModel
from vclass.learning.recipes import load_recipe
from vclass.learning.training.examples import ACCEPTED_IN_BULK, HOLD_OUT, TRAIN, UNUSED, VALIDATE, assign_roles
from vclass.project.event_log import Author, Change
from vclass.project.events import Event
from vclass.workflows.labels.audit import agreements
from vclass.workflows.labels.merge import merge_copy
from vclass.workflows.models.evaluate import evaluate_project, score_rows
from vclass.workflows.models.model_files import give_card, save_model
from vclass.workflows.training import supervisor, synth
from vclass.workflows.training.injection import injected_set


@pytest.fixture
def other(tmp_path, stars):
    with Project(tmp_path / "other.vclass", "pulsation", labeller="bo") as opened:
        opened.add(stars)
        yield opened


def bulk_ids(project):
    return list(project.table("bulk")["id"])


def test_a_score_counts_single_accepts_and_no_others(project):
    project.predict()
    project.label("star0", "pulsator")
    project.accept([2])
    project.accept([3, 4])
    evaluation = evaluate_project(project.store, bundled_model("pulsation"))
    assert evaluation.scores.n == 2
    assert evaluation.left_out == {"accepted_in_bulk": 2}
    assert evaluation.as_dict()["accepted_one_by_one"] == 1
    assert score_rows(evaluation)[-1] == ["Labels accepted one by one", "1", "1"]


def test_accepting_several_loses_no_label(project):
    project.predict()
    project.label("star0", "pulsator")
    assert project.accept([1, 2]) == 1
    assert labels_of(project) == {"star0": "pulsator", "star1": "pulsator"}
    assert bulk_ids(project) == ["star1"]


def test_an_export_without_the_bulk_column_counts_as_bulk(project, tmp_path):
    (tmp_path / "old.csv").write_text("id,label,label_origin\nstar0,nov,accepted\nstar1,pulsator,accepted\n")
    project.import_labels(tmp_path / "old.csv")
    with pytest.raises(VclassError, match="accepted in bulk"):
        evaluate_project(project.store, bundled_model("pulsation"))


def test_a_stripped_copy_does_not_make_a_label_independent(project, other, tmp_path):
    project.predict()
    project.accept([1, 2])
    (tmp_path / "copy.csv").write_text("id,label\nstar0,nov\nstar1,pulsator\n")
    other.import_labels(tmp_path / "copy.csv")
    merge_copy(project.store, other.store)
    assert bulk_ids(project) == ["star0", "star1"]


def test_imported_labels_do_not_count_towards_agreement(project, other, tmp_path):
    other.label("star0", "nov")
    other.export(tmp_path / "bo.csv")
    project.import_labels(tmp_path / "bo.csv")
    project.blind = True
    project.label("star0", "nov")
    assert agreements(project.store) == []


def test_a_file_moved_to_another_class_folder_is_a_new_label(project, other, tmp_path):
    project.predict()
    project.accept([1, 2])
    project.export(tmp_path / "set", format="folders")
    shutil.move(tmp_path / "set/nov/star0.csv", tmp_path / "set/pulsator")
    other.import_labels(tmp_path / "set")
    assert list(other.table("labelled")["label_origin"]) == ["imported", "accepted"]


def test_a_host_of_injections_keeps_its_origin(project, tmp_path):
    project.predict()
    project.accept([1, 3])
    synthetic = load_recipe("sky").changed(2).sets[0]
    synth.synthesise(tmp_path / "made.vclass", project.task, injected_set(synthetic, project.store))
    with Project(tmp_path / "made.vclass") as made:
        assert list(made.table("label = nov")["bulk"]) == [True, True]


def test_other_data_of_a_trained_object_is_left_out_in_another_project(project, tmp_path):
    for n in range(4):
        project.label(f"star{n}", n % 2)
    model = project.learn().model
    with Project(tmp_path / "later.vclass", "pulsation") as later:
        for n, name in enumerate(["star0", "STAR_01", "new"]):
            later.add(write_star(tmp_path / f"night{n}.csv", seed=20 + n), object=name)
            later.label(name, "pulsator")
        evaluation = evaluate_project(later.store, model)
    assert evaluation.places == [3]
    assert evaluation.left_out == {"trained_on": 2}


def test_generated_items_are_known_after_going_through_files(run, tmp_path):
    recipe = load_recipe("d-I").changed(6, 3)
    base = bundled_model("pulsation")
    seen = TrainingItems().plus([], [(recipe.sets[0].stream, np.arange(4))])
    model = OnnxModel("m", base.content, replace(base.card, recipes=(recipe.as_table(),), seen=seen))
    run("synth", "d-I", "-n", 6, "--seed", 3, "-o", tmp_path / "set")
    run("import", tmp_path / "p.vclass", "--labels", tmp_path / "set")
    with Project(tmp_path / "p.vclass") as project:
        assert evaluate_project(project.store, model).left_out == {"trained_on": 4}


def test_a_card_without_objects_is_read():
    stored = json.loads(Card("pulsation", ("nov", "pulsator"), seen=TrainingItems(("k",), objects=("a",))).to_json())
    assert stored["format"] == 1
    del stored["seen"]["objects"]
    assert Card.from_json(json.dumps(stored)).seen == TrainingItems(("k",))


def test_bulk_labels_are_never_validated_or_held_out():
    objects = np.repeat(np.arange(200), 2)
    bulk = (objects >= 100) | (np.arange(400) % 2 == 1)
    roles = assign_roles(objects, objects % 2, np.where(bulk, ACCEPTED_IN_BULK, 0), 0.2, 0)
    assert set(roles[bulk]) == {TRAIN, UNUSED}
    assert np.sum(roles == HOLD_OUT) == 20
    assert np.sum(roles == VALIDATE) == 8
    assert not set(objects[roles == TRAIN]) & set(objects[roles != TRAIN])


@pytest.mark.skipif(not supervisor.can_train(), reason="needs the extra train")
def test_training_scores_no_bulk_label_and_remembers_objects(run, tmp_path):
    with Project(tmp_path / "p.vclass", "pulsation") as project:
        project.add(write_stars(tmp_path / "many", 30))
        project.predict()
        for row in range(1, 11):
            project.accept([row])
        project.accept(range(11, 31))
    status, _, said = run("train", tmp_path / "p.vclass", "--set", "epochs=1", "-o", tmp_path / "m.onnx")
    assert status == 0
    assert "on 2 held-out items. Of their labels, 2 were accepted one by one." in said
    assert sum(name.startswith("star") for name in open_model(tmp_path / "m.onnx").card.seen.objects) == 28


def test_every_table_has_the_rule_and_flags_where_it_differs(project, stars, run, tmp_path):
    eager = foreign_model(tmp_path / "f.onnx", threshold_ppt=0)
    save_model(give_card(eager, project.task, "amplitudes", ["pulsator", "nov"]), path := tmp_path / "m.onnx")
    project.predict(path)
    project.export(tmp_path / "export.csv")
    run("visits", stars, "--model", path, "-o", tmp_path / "visits.csv")
    tables = [project.table(), vclass.classify(stars, "pulsation", path)]
    for table in (*tables, read_csv(tmp_path / "export.csv"), read_csv(tmp_path / "visits.csv")):
        assert [row["rule"] for row in table] == ["nov", "pulsator"] * 3
        assert ["rule_differs" in row["flags"] for row in table] == [True, False] * 3
    project.predict("rule")
    assert len(project.table("flags ~ rule_differs")) == 0


def test_no_way_in_stores_a_class_that_the_task_lacks(project):
    with pytest.raises(UsageError, match="DAV"):
        project.mark([1], "label", "DAV")
    with pytest.raises(UsageError, match="DAV"):
        project.store.events.append([Event("u", 1, "label", "DAV", "ada", "", "a", "", "human", "", False, False)])
    project.mark([1], "label", "Pulsator")
    assert labels_of(project) == {"star0": "pulsator"}


def test_a_stored_label_without_a_class_is_not_merged(project, other, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(other.store.events, "_check", lambda events: None)
        other.store.steps.record([Change(1, "label", "DAV"), Change(2, "label", "1")], Author("bo"), "label")
    with pytest.raises(UsageError, match="star0 has the label 'DAV'"):
        merge_copy(project.store, other.store)
    other.label("star0", "nov")
    merge_copy(project.store, other.store)
    assert labels_of(project) == {"star0": "nov", "star1": "pulsator"}
