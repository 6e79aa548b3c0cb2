"""What users stored with a released vclass opens whole in this one. The files in fixtures/ are never changed."""

import gzip
import json

import numpy as np
import pytest
from making import ROOT, read_csv

from vclass import Project
from vclass.learning.recipes import load_recipe
from vclass.project.schema import FORMAT_VERSION
from vclass.sciences.table import get_encoder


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
        encoded = {key: np.abs(get_encoder(key, 1).encode(items)[0]).mean() for key in means if key != "significance"}
        assert encoded == pytest.approx({key: means[key] for key in encoded}, rel=2e-3)
