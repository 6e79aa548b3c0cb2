import pytest
from archive_server import RR_LYR, beside
from making import tess_file

import vclass

PLACE = (84.29, -80.47)


@pytest.fixture
def mast(archives):
    archives.places["tic 5"] = PLACE
    for name, sector, cadence_s, pipeline in (
        ("s1-lc.fits", 1, 120.0, "SPOC"),
        ("s1-qlp_llc.fits", 1, 1800.0, "QLP"),
        ("s2-qlp_llc.fits", 2, 1800.0, "QLP"),
        ("s27-lc.fits", 27, 120.0, "SPOC"),
        ("s27-fast-lc.fits", 27, 20.0, "SPOC"),
    ):
        archives.add_file("5", PLACE, name, tess_file(5, sector), sector, cadence_s, pipeline)
    archives.add_file("6", beside(PLACE, 0, 2), "neighbour-lc.fits", tess_file(6, 1))
    return archives


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_each_sector_comes_at_its_shortest_cadence_ready_to_import(mast, run, tmp_path):
    status, _, messages = run("fetch", "tic5", "-o", tmp_path / "new")
    assert status == 0
    assert "3 files of 0.1 MB in all" in messages
    assert names_in(tmp_path / "new") == ["s1-lc.fits", "s2-qlp_llc.fits", "s27-fast-lc.fits"]
    assert {item.object for item in vclass.read(tmp_path / "new")} == {"TIC 5"}


def test_keplers_quarters_are_told_apart_within_one_observation(archives, run, tmp_path):
    for name, quarter, cadence_s in (
        ("a_llc", 1, 1800.0),
        ("b_llc", 5, 1800.0),
        ("c_slc", 5, 60.0),
        ("d_slc", 5, 60.0),
    ):
        text = f"Lightcurve - Q{quarter}"
        archives.add_file("kplr007198959", RR_LYR, f"{name}.fits", tess_file(1, 1), 0, cadence_s, "Kepler", text)
    assert run("fetch", "RR Lyr", "-o", tmp_path / "new")[0] == 0
    assert names_in(tmp_path / "new") == ["a_llc.fits", "c_slc.fits", "d_slc.fits"]


def test_a_dry_run_writes_nothing(mast, run, tmp_path):
    assert "1 from TESS at 20 s" in run("fetch", "TIC 5", "-o", tmp_path / "new", "--dry-run")[2]
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("fault", ["cut", "page", 404])
def test_it_goes_on_where_it_stopped(mast, run, tmp_path, fault):
    mast.faults["product/2"] = fault
    status, _, messages = run("fetch", "TIC 5", "-o", tmp_path / "new")
    assert status == 1
    assert "1 of 3 files have come" in messages
    assert names_in(tmp_path / "new") == ["s1-lc.fits"]
    mast.faults = {"product/0": 500}
    assert run("fetch", "TIC 5", "-o", tmp_path / "new")[0] == 0
    assert len(names_in(tmp_path / "new")) == 3


def test_a_name_that_gives_nothing_does_not_stop_the_others(mast, run, tmp_path):
    status, _, messages = run("fetch", "Nowhere", "RR Lyr", "TIC 5", "-o", tmp_path / "new")
    assert status != 0
    assert "Nowhere: MAST knows no such name" in messages
    assert "RR Lyr: MAST has no light curve" in messages
    assert len(names_in(tmp_path / "new")) == 3


@pytest.mark.parametrize(
    ("part", "fault"), [("Caom.Filtered", 503), ("Caom.Products", "cut"), ("Caom.Filtered", "page")]
)
def test_a_fault_of_the_search_is_not_taken_for_no_data(mast, run, tmp_path, part, fault):
    mast.faults[part] = fault
    status, _, messages = run("fetch", "TIC 5", "-o", tmp_path / "new")
    assert status == 1
    assert "MAST answered with the error" in messages or "MAST gave an answer that is cut short" in messages
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    "name", ["../out-lc.fits", "/tmp/out-lc.fits", "a\\b-lc.fits", ".hidden-lc.fits", "C:x-lc.fits"]
)
def test_a_reply_names_no_path(archives, run, tmp_path, name):
    archives.add_file("7", RR_LYR, name, tess_file(7, 1))
    assert "no light curve" in run("fetch", "RR Lyr", "-o", tmp_path / "new")[2]
    assert names_in(tmp_path) == []
