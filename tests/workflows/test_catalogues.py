import pytest
from astropy.io import fits
from astropy.table import Table
from making import TIME_S, sine_ppt, write_columns, write_star

from vclass import Project
from vclass.core.errors import ReadError

NAMES = ["TIC 261136679", "ktwo201214472", "HD 42", "0007"]


@pytest.fixture
def named(tmp_path):
    with Project(tmp_path / "p.vclass", "pulsation") as project:
        for seed, name in enumerate(NAMES):
            project.add(write_star(tmp_path / f"f{seed}.csv", seed=seed), object=name)
        yield project


@pytest.fixture
def placed(tmp_path):
    """Two stars whose files give their positions."""
    with Project(tmp_path / "p.vclass", "pulsation") as project:
        for seed, (name, ra, dec) in enumerate([("north", 359.9999, 60.0), ("south", 83.82208, -5.39111)]):
            table = fits.table_to_hdu(Table({"time_s": TIME_S, "flux": 1 + sine_ppt(seed=seed) / 1000}))
            table.header.update(OBJECT=name, RA_OBJ=ra, DEC_OBJ=dec)
            table.writeto(tmp_path / f"{name}.fits")
            project.add(tmp_path / f"{name}.fits")
        yield project


@pytest.mark.parametrize(
    ("header", "cell", "matched"),
    [
        ("TIC", "261136679", ["TIC 261136679"]),
        ("id", "261136679", ["TIC 261136679"]),
        ("TIC", '"261,136,679"', ["TIC 261136679"]),
        ("name", "TIC0261136679", ["TIC 261136679"]),
        ("EPIC", "201214472", ["ktwo201214472"]),
        ("name", "EPIC 201214472", ["ktwo201214472"]),
        ("name", "hd42", ["HD 42"]),
        ("KIC", "261136679", []),
        ("name", "HD 42 B", []),
    ],
)
def test_ids_match_with_or_without_a_prefix(named, tmp_path, header, cell, matched):
    plan = named.add_catalogue(write_columns(tmp_path / "c.csv", f"{header},teff", [cell], [29000]))
    assert list(plan.matches) == matched


def test_a_dry_run_changes_nothing_and_adding_is_one_step(named, tmp_path):
    path = write_columns(tmp_path / "c.csv", "name,teff,label", ["HD 42"], [29000], ["sdB"])
    report = named.add_catalogue(path, dry_run=True).report()
    assert "1 of 4 items match" in report
    assert "HD 42 = HD 42" not in report
    assert "teff" not in named.table().colnames
    named.add_catalogue(path)
    assert named.item("HD 42").catalogue == {"teff": 29000, "label": "sdB"}
    assert len(named.table("labelled")) == 0
    named.undo()
    assert "teff" not in named.table().colnames


def test_rows_that_disagree_about_one_star_give_it_nothing(named, tmp_path):
    plan = named.add_catalogue(write_columns(tmp_path / "c.csv", "name,teff", ["HD 42"] * 2, [29000, 31000]))
    assert plan.ambiguous == ["HD 42"]
    assert named.item("HD 42").catalogue == {}


@pytest.mark.parametrize(
    ("ra", "dec"),
    [([0.0002, 83.8222], [60.0, -5.3911]), (["00:00:00.05", "05 35 17.3"], ["+60:00:00", "-05 23 28"])],
)
def test_positions_from_headers_match_on_the_sky(placed, tmp_path, ra, dec):
    placed.add_catalogue(write_columns(tmp_path / "c.csv", "source_id,RAJ2000,DEJ2000,g", [1, 2], ra, dec, [14.5, 9.5]))
    assert list(placed.table()["g"]) == [14.5, 9.5]


@pytest.mark.parametrize("line", ["83,8222;-5,3911;9,5", "05 35 17.3;−05 23 28;9.5"])
def test_positions_may_have_decimal_commas_or_a_typeset_minus(placed, tmp_path, line):
    (tmp_path / "c.csv").write_text(f"ra;dec;g\n{line}\n", encoding="utf-8")
    assert placed.add_catalogue(tmp_path / "c.csv").unmatched == ["north"]


def test_two_stars_about_as_near_are_no_match(placed, tmp_path):
    path = write_columns(tmp_path / "c.csv", "ra,dec,g", [83.82208] * 2, [-5.3908, -5.3914], [9.5, 17.0])
    plan = placed.add_catalogue(path)
    assert plan.ambiguous == ["south"]
    assert plan.unmatched == ["north"]


@pytest.mark.parametrize(
    ("header", "motion", "matched"),
    [
        ("pmra,pmdec", 800, True),
        ("pmRA [arcsec/yr],pmDE [arcsec/yr]", 0.8, True),
        ("pmra,pmdec", 80, False),
        ("x,y", 800, False),
    ],
)
def test_a_match_on_the_sky_allows_for_proper_motion(placed, tmp_path, header, motion, matched):
    """The catalogue has the star 16 years on, 12.8″ to the north."""
    path = write_columns(
        tmp_path / "c.csv", f"ra,dec,{header},g", [83.82208], [-5.39111 + 12.8 / 3600], [0], [motion], [9.5]
    )
    assert ("south" not in placed.add_catalogue(path, dry_run=True).unmatched) == matched


def test_the_sky_needs_positions(named, tmp_path):
    with pytest.raises(ReadError, match="no item has a position"):
        named.add_catalogue(write_columns(tmp_path / "c.csv", "ra,dec,g", [1.0], [2.0], [9.5]), match="sky")


def test_the_command_shows_the_matches(placed, tmp_path, run):
    path = write_columns(tmp_path / "c.csv", "name,g", ["north"], [14.5])
    status, *said = run("import", placed.store.path, "--catalogue", path)
    assert status == 0
    assert "1 of 2 items match" in "".join(said)
    assert placed.item("north").catalogue["g"] == 14.5
