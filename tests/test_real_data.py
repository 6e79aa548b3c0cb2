"""The figures that the docs give for real files."""

from pathlib import Path

import numpy as np
import pytest
from making import DATA, needs_data, read_csv

import vclass

pytestmark = needs_data


@pytest.mark.parametrize(
    ("name", "task", "by_model", "by_rule", "recall"),
    [
        ("lightcurves", "pulsation", 0.96, 0.94, 0.9),
        ("m12-images", "resonance", 0.93, None, 0.5),
        ("m12-series", "resonance", 0.95, 0.94, 0.5),
        ("z1-series", "resonance", 0.95, 0.9, 0.5),
        ("res-arg", "resonance", 1, None, 1),
        ("nu6-series", "secular", 0.95, 0.9, 0.5),
        ("nu6-images", "secular", 0.92, None, 0.5),
    ],
)
def test_accuracy(tmp_path, name, task, by_model, by_rule, recall):
    expected = {row["file"]: row for row in read_csv(DATA / name / "expected.csv")}
    with vclass.Project(tmp_path / "p.vclass", task) as project:
        assert not project.add(DATA / name / "files").failures
        project.predict()
        records = project.store.columns().records(project.store.select())
    wanted = [expected[Path(record["source"]).name] for record in records]
    true, predicted = np.array([row["class"] for row in wanted]), np.array([record["predicted"] for record in records])
    assert len(records) == len(expected)
    assert np.mean(true == predicted) >= by_model
    assert min(np.mean(predicted[true == label] == label) for label in set(true)) >= recall
    assert by_rule is None or np.mean(true == [record["rule"] for record in records]) >= by_rule
    for record, row in zip(records, wanted, strict=True):
        if row.get("peak_uhz"):
            assert any(record["peak_uhz"] == pytest.approx(float(f), rel=0.02) for f in row["peak_uhz"].split())
            assert record["peak_ppt"] == pytest.approx(float(row["peak_ppt"]), rel=0.3)


def test_other_formats():
    for row in read_csv(DATA / "formats/expected.csv"):
        items = vclass.read(DATA / "formats/files" / row["file"])
        assert int(row["min_points"]) <= sum(len(item.data.time_s) for item in items) <= int(row["max_points"])
        assert len(items) >= int(row["min_items"])
        assert 0.2 < max(item.data.time_s[-1] for item in items) / 86400 / float(row["span_days"]) < 1.01


@pytest.mark.parametrize("model", [None, "rule"])
def test_integrators(model):
    table = vclass.classify(DATA / "swift/files", "resonance", model, angle="m12")
    assert set(table["id"][table["predicted"] == "libration"]) - {"482550", "480137"} == {
        "478587",
        "480266",
        "480307",
        "483031",
    }
    for angle, classes in (
        ("4J-2S-1", "circulation libration circulation"),
        ("5J-2S-2", "circulation circulation switching"),
    ):
        assert (
            list(vclass.classify(DATA / "mercury/files", "resonance", model, angle=angle)["predicted"])
            == classes.split()
        )


def test_the_authors_table_goes_in_and_comes_out_in_its_layout(tmp_path):
    source = DATA / "label-tables/files/all_m12_status"
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(DATA / "m12-images/files")
        plan = project.import_labels(source)
        project.export(tmp_path / "status", format="status")
    assert (plan.labels, len(plan.unmatched)) == (45, 54)
    assert set((tmp_path / "status").read_text().splitlines()) <= {
        " ".join(line.split()) for line in source.read_text().splitlines()
    }
