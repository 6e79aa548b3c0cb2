"""What users stored with a released vclass opens whole in this one. The files in fixtures/ are never changed."""

import gzip
import json

import numpy as np
import pytest
from making import ROOT, read_csv, write_star

from vclass import Project
from vclass.models.encoders import get_encoder
from vclass.models.evidence import measure_evidence
from vclass.models.library import load_model
from vclass.project.schema import FORMAT_VERSION
from vclass.recipes import load_recipe
from vclass.workflows.learning import ready_basis
from vclass.workflows.predict import model_names


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request):
    return ROOT / f"tests/fixtures/format-{request.param}"


def expected(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def unpacked(folder, name, tmp_path):
    (tmp_path / name).write_bytes(gzip.decompress((folder / f"{name}.gz").read_bytes()))
    return Project(tmp_path / name)


def test_projects_keep_their_tables_and_data(folder, tmp_path):
    for name, rows in expected(folder)["tables"].items():
        with unpacked(folder, name, tmp_path) as project:
            project.export(tmp_path / "table.csv")
            for got, wanted in zip(read_csv(tmp_path / "table.csv"), rows, strict=True):
                assert got.items() >= wanted.items()
            for row, key, _, _ in project.store.items.identities(project.store.select()):
                assert project.store.items.load(row).key == key


def test_history_audit_and_stored_model_still_work(folder, tmp_path):
    with unpacked(folder, "stars.vclass", tmp_path) as project:
        assert project.redo().rows == [5]
        assert (project.store.labels.state(5).label, len(project.store.labels.audit())) == ("nov", 1)
        assert project.predict("theirs").predicted == 5


def test_recipes_give_the_same_items_and_encoders_the_same_inputs(folder):
    for name, means in expected(folder)["encoded"].items():
        items = [sample.data for sample in load_recipe(folder / f"{name}.toml").sets[0].samples([0, 1])]
        encoded = {key: np.abs(get_encoder(key, 1).encode(items)[0]).mean() for key in means}
        assert encoded == pytest.approx(means, rel=2e-3)


def test_the_second_significance_encoder_gives_the_same_inputs():
    folder = ROOT / "tests/fixtures/significance-2"
    items = [sample.data for sample in load_recipe(folder / "sky.toml").sets[0].samples(range(8))]
    means = np.abs(get_encoder("significance", 2).encode(items)[0]).mean(axis=(0, 1))
    assert means == pytest.approx(expected(folder)["channel_means"], rel=2e-3)


def test_a_replaced_model_and_its_evidence_still_answer_as_they_did(folder, tmp_path):
    with unpacked(folder, "stars.vclass", tmp_path) as project:
        model = load_model("pulsation-v1", project.store.task)
        for row, stored in enumerate(expected(folder)["tables"]["stars.vclass"], 1):
            data = project.store.items.load(row).data
            now = model.predict([data])[0].probabilities["pulsator"], measure_evidence(data, 1).values["snr"]
            assert now == pytest.approx((float(stored["p_pulsator"]), float(stored["snr"])), rel=1e-3)


def test_a_project_keeps_its_model_until_told_otherwise_and_can_go_back(folder, tmp_path):
    with unpacked(folder, "stars.vclass", tmp_path) as project:
        before = list(project.table()["p_nov"])
        assert ready_basis(project.store).stored == project.store.models.active
        project.add(write_star(tmp_path / "new.csv"))
        assert (project.predict().predicted, list(project.table()["p_nov"])[:-1]) == (1, before)
        assert model_names(project.store) == ["pulsation-v1", "theirs", "pulsation", "rule"]

        assert project.predict("pulsation").predicted == len(project)
        assert list(project.table()["p_nov"])[:-1] != before
        assert project.predict("pulsation-v1").predicted == 0
        assert (list(project.table()["p_nov"])[:-1], set(project.table()["model"])) == (before, {"pulsation-v1"})
