import threading

import numpy as np
import pytest
from archive_server import beside
from making import read_csv, write_columns, write_star

import vclass
from vclass.core.errors import Cancelled, UsageError
from vclass.core.progress import Progress
from vclass.photometry.known import describe_known, neighbour_warning
from vclass.services import calls, cds
from vclass.services.calls import ServiceError
from vclass.workflows.online.lookup import field_picture, plan_lookup

PLACES = {f"star{n}": (10.0 * n + 0.0001, 20.0 - 15 * n) for n in range(6)}


@pytest.fixture
def placed(project, tmp_path, archives):
    """star0 is constant, star1 a known variable, star2 a fast white dwarf, star3 has a neighbour, and star4 is new."""
    rows = list(PLACES)[:5]
    project.add_catalogue(write_columns(tmp_path / "c.csv", "id,ra,dec", rows, *np.array([PLACES[n] for n in rows]).T))
    archives.add_star("HD 1", PLACES["star0"], parallax=0.1)
    archives.add_star("V391 Peg", PLACES["star1"], 14.0, ("V361HYA", 0.00404), "HotSubdwarf", parallax=1.0)
    archives.add_star("ZZ Psc", PLACES["star2"], 13.0, ("ZZA", None), "WhiteDwarf", motion=(-900.0, -700.0))
    archives.add_star("faint", PLACES["star3"], 15.0, simbad="")
    archives.add_star("V1 Vul", beside(PLACES["star3"], 7), 11.0, ("EW", 0.31))
    return project


def rows_of(project):
    table = project.table()
    return {
        row["id"]: {name: own for name in table.colnames if (own := row[name]) is not np.ma.masked and own != ""}
        for row in table
    }


def test_a_lookup_adds_the_catalogues_values_as_one_step(placed):
    before = rows_of(placed)
    assert str(placed.lookup()) == (
        "Of 5 items that were looked up, 4 are in Gaia DR3, 2 in VSX and 3 in SIMBAD. "
        "1 items have no position, and no name that MAST knows."
    )
    rows = rows_of(placed)
    wanted = {"vsx_name": "V391 Peg", "vsx_period_d": 0.00404, "simbad_type": "HotSubdwarf", "gaia_absolute_g_mag": 4}
    assert {name: rows["star1"][name] for name in wanted} == wanted
    assert describe_known(rows["star1"]).startswith("Known: V361HYA, 0.00404 d (VSX)")
    assert [describe_known(rows[name])[:10] for name in ("star4", "star5")] == ["Not in VSX", ""]
    assert "gaia_absolute_g_mag" not in rows["star0"]
    placed.undo()
    assert rows_of(placed) == before
    placed.redo()
    assert rows_of(placed) == rows


@pytest.mark.parametrize("year", [2000, 2016, 2026])
def test_a_fast_star_is_found_from_its_place_at_any_epoch(placed, tmp_path, year):
    ra, dec = beside(PLACES["star2"], -0.9 * (year - 2000), -0.7 * (year - 2000))
    placed.add_catalogue(write_columns(tmp_path / "d.csv", "id,ra,dec", ["star2"], [ra], [dec]))
    placed.lookup()
    row = rows_of(placed)["star2"]
    assert (row["vsx_name"], row["simbad_type"], row["gaia_pmra_mas_yr"]) == ("ZZ Psc", "WhiteDwarf", -900)


def test_a_place_between_two_stars_gets_neither(placed, archives):
    for east in (-1, 1.2):
        archives.add_star("twin", beside(PLACES["star4"], east), simbad="")
    assert "1 lie between Gaia sources" in str(placed.lookup())
    assert "gaia_name" not in rows_of(placed)["star4"]


def test_a_neighbour_that_could_cause_the_signal_is_named(placed):
    placed.predict()
    placed.lookup()
    rows = rows_of(placed)
    assert "vsx_name" not in rows["star3"]
    assert neighbour_warning(rows["star3"]).startswith("A neighbour of G 11.0 at 7″ would cause this signal")
    assert "V1 Vul (EW, 0.31 d) at 7″" in neighbour_warning(rows["star3"])
    assert neighbour_warning(rows["star1"]) == ""


@pytest.mark.parametrize(("name", "counts"), [("TIC_5", True), ("ground", False)])
def test_how_far_a_neighbour_counts_goes_by_the_instrument(tmp_path, archives, name, counts):
    archives.add_star(name.replace("_", " "), PLACES["star1"])
    archives.add_star("other", beside(PLACES["star1"], 0, 40), 10.0)
    with vclass.Project(tmp_path / "p.vclass", "pulsation") as project:
        project.add(write_star(tmp_path / f"{name}.csv"))
        project.lookup()
        (row,) = rows_of(project).values()
    assert (row["ra_deg"], row["dec_deg"]) == pytest.approx(PLACES["star1"])
    assert ("neighbour_arcsec" in row) == counts


def test_only_places_and_unplaced_names_are_sent_and_only_once(placed, archives, tmp_path):
    placed.label("star1", "pulsator")
    assert archives.asked == []
    placed.lookup()
    sent = " ".join(archives.asked)
    assert [word for word in ("star1", "star5", "pulsator", tmp_path.name) if word in sent] == ["star5"]
    archives.asked.clear()
    assert "5 items had been looked up before" in str(placed.lookup())
    assert not [request for request in archives.asked if "xmatch" in request]


def test_looking_up_again_clears_what_no_longer_holds(placed, archives):
    placed.lookup()
    del archives.tables["vizier:B/vsx/vsx"][1]
    placed.lookup("id = star1", again=True)
    assert [row.get("vsx_name") for row in rows_of(placed).values()][1:3] == [None, "ZZ Psc"]


def test_places_go_in_batches(placed, archives, monkeypatch):
    monkeypatch.setattr(cds, "MAX_PLACES", 2)
    placed.lookup()
    assert sum("'simbad'" in request for request in archives.asked) == 3
    assert rows_of(placed)["star2"]["simbad_name"] == "ZZ Psc"


@pytest.mark.parametrize(
    ("part", "fault", "message"),
    [
        ("'simbad'", "slow", r"CDS \(SIMBAD\) did not answer within"),
        ("'simbad'", 503, "the error 503"),
        ("gaiadr3", 403, "banned"),
        ("vsx", "cut", r"CDS \(VSX\) gave an answer that is cut short"),
        ("vsx", "page", "cannot be read"),
        ("vsx", "empty", "an empty answer"),
        ("gaiadr3", "overflow", "only in part"),
        ("resolver", 500, "resolver answered with the error 500"),
        ("resolver", "cut", "cut short"),
    ],
)
def test_a_fault_of_a_service_is_told_and_changes_nothing(placed, archives, monkeypatch, part, fault, message):
    before, archives.faults[part] = rows_of(placed), fault
    monkeypatch.setattr(calls, "TIME_LIMIT_S", 3 if fault == "slow" else 60)
    with pytest.raises(ServiceError, match=f"{message}.*Nothing has changed"):
        placed.lookup()
    assert rows_of(placed) == before


def test_without_a_network_the_command_says_so(project, run):
    status, _, messages = run("lookup", project.store.path)
    assert status == 1
    assert "cds.unistra.fr" in messages
    assert "cannot be reached" in messages


def test_a_lookup_is_cancelled_while_a_service_keeps_silent(placed, archives):
    archives.faults["xmatch"], progress = "slow", Progress()
    threading.Timer(0.3, progress.cancel.set).start()
    with pytest.raises(Cancelled):
        plan_lookup(placed.store, placed.store.select().tolist(), progress=progress)
    assert not archives.released.is_set()


def test_what_comes_back_stays_text(placed, archives, tmp_path, run):
    archives.add_star("=cmd|'/c calc'!A1\n<b>", PLACES["star4"], vsx=("x'); DROP TABLE items;--", 1.5))
    assert run("lookup", placed.store.path, "--where", "id = star4")[0] == 0
    assert run("export", placed.store.path, "-o", tmp_path / "out.csv")[0] == 0
    row = read_csv(tmp_path / "out.csv")[4]
    assert (row["vsx_name"], row["vsx_type"]) == ("'=cmd|'/c calc'!A1 <b>", "x'); DROP TABLE items;--")


def test_the_picture_is_kept_for_offline_use(placed, archives):
    row = placed.store.items.row_of("star1")
    archives.faults["hips2fits"] = "page"
    with pytest.raises(ServiceError):
        field_picture(placed.store, row)
    archives.faults.clear()
    picture = field_picture(placed.store, row)
    archives.faults["hips2fits"] = 500
    assert field_picture(placed.store, row) == picture
    assert picture.startswith(b"\xff\xd8")
    with pytest.raises(UsageError, match="no position"):
        field_picture(placed.store, placed.store.items.row_of("star5"))


def test_orbits_cannot_be_looked_up(tmp_path):
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project, pytest.raises(UsageError, match="Only stars"):
        project.lookup()
