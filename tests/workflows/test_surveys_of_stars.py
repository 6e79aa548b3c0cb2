"""The task `periodic`, from files to tables and projects."""

import gzip

import numpy as np
import pyarrow.csv
import pyarrow.parquet
import pytest
from making import DATA, needs_data, read_csv, write_columns
from making_stars import RRAB_PERIOD_D, nightly_times, noisy, rrab_mag, survey_rows, write_survey

import vclass
from vclass.learning.library import bundled_model
from vclass.learning.recipes import load_recipe, recipe_from_table
from vclass.learning.training.examples import Example, encode_batch
from vclass.sciences.item_files import write_item
from vclass.sciences.table import get_encoder
from vclass.tables import pieces, row_blocks

CLASSES = ["rrab", "eclipsing", "nov"]


@pytest.fixture
def survey(tmp_path):
    return write_survey(tmp_path / "survey.csv", survey_rows())


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "MIN_FILE_BYTES", 1000)
    monkeypatch.setattr(pieces, "MIN_PACKED_BYTES", 1000)
    monkeypatch.setattr(row_blocks, "BLOCK_BYTES", 9000)


def periods_of(table):
    """Zero stands for none."""
    return {str(row["id"]): float(row["period_d"]) for row in table.filled(0)}


@pytest.mark.parametrize("model", [None, "rule"])
def test_each_star_is_one_row_with_its_class_and_period(survey, model):
    table = vclass.classify(survey, "periodic", model)
    assert list(table["predicted"]) == CLASSES
    assert periods_of(table) == pytest.approx({"star0": RRAB_PERIOD_D, "star1": 0.3412, "star2": 0}, rel=1e-4)


def test_the_files_of_one_object_are_gathered(tmp_path, survey):
    for band in "gr":
        write_survey(tmp_path / "bands" / f"{band}.csv", [row for row in survey_rows() if row[4] == band])
    gathered = vclass.classify(tmp_path / "bands", "periodic")
    assert periods_of(gathered) == periods_of(vclass.classify(survey, "periodic"))
    with vclass.Project(tmp_path / "stars.vclass", "periodic") as project:
        project.add(tmp_path / "bands")
        project.add(survey)
        assert list(project.table()["id"]) == ["star0", "star1", "star2"]


def test_ztf_numbers_of_one_position_are_one_star(tmp_path):
    time_d = nightly_times(120)
    oid, band = np.resize(["701", "702", "903"], 120), np.resize(["zg", "zr", "zr"], 120)
    ra = np.where(oid == "903", 120.01, 120.0)
    columns = oid, time_d, noisy(rrab_mag(time_d)), [0.02] * 120, [0] * 120, band, ra, [30.0] * 120
    path = write_columns(tmp_path / "ztf.csv", "oid,mjd,mag,magerr,catflags,filtercode,ra,dec", *columns)
    assert {item.id: item.data.bands for item in vclass.read(path, "periodic")} == {"701": ["zg", "zr"], "903": ["zr"]}


@pytest.mark.parametrize("form", ["csv", "by time", "gzip", "blanks", "parquet", "parquet by time"])
def test_a_table_read_in_pieces_gives_the_same_stars(tmp_path, form, request):
    rows = survey_rows(6)
    path = write_survey(tmp_path / "many.csv", sorted(rows, key=lambda row: row[1]) if "time" in form else rows)
    whole = periods_of(vclass.classify(path, "periodic"))
    if form == "gzip":
        (tmp_path / "many.csv.gz").write_bytes(gzip.compress(path.read_bytes()))
        path = tmp_path / "many.csv.gz"
    elif form == "blanks":
        path.write_text("# " + path.read_text().replace(",", "  "))
    elif "parquet" in form:
        pyarrow.parquet.write_table(pyarrow.csv.read_csv(path), path := tmp_path / "many.parquet")
    request.getfixturevalue("small_pieces")
    cut = pieces.cut_into_pieces(path)
    assert len(cut) == len(list(cut)) > 2
    table = vclass.classify(path, "periodic")
    assert len(table) == 6
    assert periods_of(table) == whole


def test_a_large_table_of_one_star_is_not_cut_by_its_row_numbers(tmp_path, small_pieces):
    time_d = nightly_times(600)
    path = write_columns(tmp_path / "one.csv", "id,mjd,mag", range(600), time_d, noisy(rrab_mag(time_d)))
    assert list(vclass.classify(path, "periodic")["predicted"]) == ["rrab"]


def test_a_new_project_gets_the_task_that_suits_the_cadence(tmp_path, survey, stars, run):
    assert "The task is periodic" in run("import", tmp_path / "slow.vclass", survey)[2]
    assert "The task is pulsation" in run("import", tmp_path / "fast.vclass", stars)[2]


def test_pulsation_points_to_periodic_and_reports_no_alias(tmp_path, run):
    time_d = (nightly_times(150)[:, None] + 0.007 * np.arange(4)).ravel()
    survey = write_columns(tmp_path / "fours.csv", "mjd,mag", time_d, noisy(rrab_mag(time_d)))
    _, _, said = run("classify", survey, "--task", "pulsation", "-o", tmp_path / "out.csv")
    assert "the task periodic takes any cadence" in said
    (row,) = read_csv(tmp_path / "out.csv")
    assert "variable_below_band" in row["flags"]
    assert row["slow_peak_uhz"] == ""


def test_a_chosen_period_is_an_edit_that_the_model_judges(tmp_path, survey):
    with vclass.Project(tmp_path / "stars.vclass", "periodic") as project:
        project.add(survey)
        project.edit("star0", period_d=7.77)
        project.predict()
        assert project.table()["period_d"][0] == pytest.approx(7.77)
        assert project.table()["predicted"][0] != "rrab"
        project.undo()
        project.predict()
        assert project.table()["predicted"][0] == "rrab"


def test_a_written_star_reads_back(tmp_path, survey):
    item = vclass.read(survey, "periodic")[0]
    write_item(item, tmp_path)
    (again,) = vclass.read(tmp_path / "star0.csv", "periodic")
    assert again.data.bands == ["g", "r"]
    assert again.data.curves[1].mag == pytest.approx(item.data.curves[1].mag, abs=1e-5)


def test_the_model_knows_the_generators_classes():
    samples = load_recipe("periodic").changed(120, 77).sets[0].samples(range(120))
    predictions = bundled_model("periodic").predict([sample.data for sample in samples])
    assert np.mean([got.predicted == want.label for got, want in zip(predictions, samples, strict=True)]) > 0.8


def test_the_copies_of_a_catalogued_star_are_one_object(tmp_path):
    write_survey(tmp_path / "files" / "survey.csv", survey_rows(2))
    write_columns(tmp_path / "expected.csv", "object,class,group", ["star0", "star1"], CLASSES[:2], ["a", "b"])
    parameters = {"folder": str(tmp_path), "copies": 3, "leave_out": "b"}
    (made,) = recipe_from_table({"generator": "catalogue", "n": 4, "parameters": parameters}, "real").sets
    items = made.items(range(4))
    assert len({item.key for item, _ in items}) == 4
    entries = encode_batch([Example(*pair) for pair in items], get_encoder("fold")).entries
    assert {entry.name for entry in entries} == {"star0"}
    assert len({entry.object for entry in entries}) == 1


@needs_data
@pytest.mark.parametrize(
    ("file", "name", "period_d"),
    [
        ("AE_UMa_vstar_flexible.txt", "delta_scuti", 0.08602),
        ("VX_Hya_aavso.tsv", "delta_scuti", 0.2234),
        ("SN2011fe_aavso.csv", "other", 0),
        ("ZTF18aaaawyw_ztf_r.csv", "eclipsing", 15.97),
        ("GD358_kiloseconds.txt", "compact_pulsator", 0.00814),
    ],
)
def test_real_stars(file, name, period_d):
    table = vclass.classify(DATA / "formats" / "files" / file, "periodic")
    assert list(table["predicted"]) == [name]
    assert list(periods_of(table).values()) == pytest.approx([period_d], rel=0.01)
