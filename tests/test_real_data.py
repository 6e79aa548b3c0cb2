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
        ("k2-hard", "pulsation", 1, 1, 1),
        ("m12-images", "resonance", 0.93, None, 0.5),
        ("m12-series", "resonance", 0.95, 0.94, 0.5),
        ("z1-series", "resonance", 0.95, 0.9, 0.5),
        ("angles", "resonance", 0.99, 0.99, 0.95),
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


def test_the_search_on_real_runs():
    expected = {row["object"]: row for row in read_csv(DATA / "orbits/expected.csv")}
    table = vclass.classify(DATA / "orbits/files", "resonance")
    librators = [row for row in table if expected[row["id"]]["argument"]]
    assert np.mean([row["predicted"] == expected[row["id"]]["class"] for row in table]) >= 0.97
    assert [row["argument"] for row in librators] == [expected[row["id"]]["argument"] for row in librators]
    assert (
        np.mean([abs(row["period_yr"] / float(expected[row["id"]]["period_yr"]) - 1) < 0.1 for row in librators]) >= 0.9
    )

    found = {
        row["id"]: (row["argument"], row["predicted"])
        for name in ("swift", "mercury")
        for row in vclass.classify(DATA / name / "files", "resonance")
    }
    assert {found[name] for name in ("478587", "480266", "480307", "483031")} == {("1M-2+1+0", "libration")}
    assert found["A463"] == ("4J-2S-1", "libration")
    assert found["A490"] == ("5J-2S-2", "switching")


def test_secular_resonances_of_real_asteroids():
    expected = read_csv(DATA / "z2-orbits/expected.csv")
    named, searched = (
        {row["object"]: row for row in vclass.classify(DATA / "z2-orbits/files", "resonance", angle=angle)}
        for angle in ("z2", "")
    )
    assert [named[row["object"]]["predicted"] for row in expected] == [row["class"] for row in expected]
    assert [searched[row["object"]]["other_arguments"] for row in expected] == [row["librates_in"] for row in expected]


def test_resonant_trans_neptunian_objects():
    found = {row["object"]: row for row in vclass.classify(DATA / "tnos/files", "resonance")}
    pairs = [(want, found[want["object"]]) for want in read_csv(DATA / "tnos/expected.csv")]
    assert all(got["argument"].startswith(want["argument"]) for want, got in pairs)
    differing = [got for want, got in pairs if got["predicted"] not in want["class"].split()]
    assert len(differing) <= 3
    assert all(got["predicted"] == "switching" and got["librating_fraction"] > 0.15 for got in differing)


@pytest.mark.parametrize(("name", "panel", "right"), [("plots", "", 0.78), ("resonances-plots", "1", 0.9)])
def test_other_peoples_figures(name, panel, right):
    expected = {row["file"]: row["class"] for row in read_csv(DATA / name / "expected.csv")}
    table = vclass.classify(DATA / name / "files", "resonance", panel=panel)
    pairs = [(row["predicted"] or "none", expected[Path(row["source"]).name]) for row in table]
    assert [pair for pair in pairs if pair[0] not in ("none", pair[1])] == []
    assert np.mean([got == wanted for got, wanted in pairs]) >= right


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


@pytest.mark.parametrize(("name", "classes", "periods"), [("variables", 0.9, 0.94), ("surveys", 0.91, 0.86)])
def test_survey_stars(name, classes, periods):
    table = vclass.classify(DATA / name / "files", "periodic")
    table["predicted"], table["period_d"] = np.ma.filled(table["predicted"], ""), np.ma.filled(table["period_d"], 0)
    rows = {row["object"]: row for row in table}
    pairs = [(want, rows[want["object"]]) for want in read_csv(DATA / name / "expected.csv")]
    assert np.mean([(got["predicted"] or "none") in want["class"].split() for want, got in pairs]) >= classes
    ratios = np.array([got["period_d"] / float(want["period_d"]) for want, got in pairs if want["period_d"]])
    assert np.mean(np.abs(ratios - 1) < 0.01) >= periods


def test_quiet_k2_stars_with_dropouts():
    expected = {row["file"]: row["class"].split() for row in read_csv(DATA / "k2-field/expected.csv")}
    table = vclass.classify(DATA / "k2-field/files", "variability")
    given = zip(table["source"], np.ma.filled(table["predicted"], "none"), strict=True)
    assert np.mean([predicted in expected[Path(source).name] for source, predicted in given]) >= 0.9
