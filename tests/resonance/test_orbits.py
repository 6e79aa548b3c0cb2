import numpy as np
import pytest
from making import read_csv
from making_orbits import YEARS, orbit_with, swing, write_run

import vclass
from vclass.learning.recipes import load_recipe
from vclass.resonance.analysis.finding import examine, other_findings
from vclass.resonance.analysis.judgement import judge_argument
from vclass.resonance.analysis.search.ranking import candidate_arguments, screened
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.measurements import measure_angle
from vclass.resonance.nominal import nominal_resonances
from vclass.resonance.orbit import Orbit, SecularOrbit
from vclass.sciences.options import read_options
from vclass.workflows.items.importing import import_files


@pytest.mark.parametrize(
    ("planets", "own", "planet_share", "period_yr", "name"),
    [
        ({"Jupiter": 3}, -2, 0, 270, "3J-2"),
        ({"Jupiter": 7}, -3, -1, 600, "7J-3-1-3"),
        ({"Jupiter": 17}, -8, 0, 4000, "17J-8"),
        ({"Jupiter": 5, "Saturn": -2}, -2, 0, 3000, "5J-2S-2"),
    ],
)
def test_the_search_names_the_argument(planets, own, planet_share, period_yr, name):
    values = measure_angle(orbit_with(planets, own, swing(0, 90, period_yr), planet_share=planet_share)).values
    assert values["argument"] == name
    assert values["librating_fraction"] == 1
    assert values["period_yr"] == pytest.approx(period_yr, rel=0.03)
    assert values["mean_e"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("own", "body_ahead_deg", "amplitude_deg", "kind"),
    [
        (-1, 60, 15, "L4"),
        (-1, 300, 15, "L5"),
        (-1, 180, 155, "horseshoe"),
        (-1, 0, 20, "quasi-satellite"),
        (-2, 85, 30, "leading"),
        (-2, 275, 30, "trailing"),
        (-2, 180, 140, "symmetric"),
    ],
)
def test_the_kind_of_libration(own, body_ahead_deg, amplitude_deg, kind):
    orbit = orbit_with({"Jupiter": 1}, own, -swing(body_ahead_deg, amplitude_deg, 900), {"Jupiter": 5.2})
    assert measure_angle(orbit).values["libration_kind"] == kind


def test_a_wobble_that_another_term_forces_is_no_libration():
    drifting = swing(0, 70, 90) + 900 * YEARS / YEARS[-1]
    orbit = orbit_with({"Jupiter": 23}, -12, drifting)
    assert "23J-12" in [argument.name for _, argument, _ in candidate_arguments(orbit)]
    assert examine(orbit).libration.regime == "circulation"


def test_an_angle_that_a_does_not_follow_gets_no_class():
    orbit = orbit_with({"Jupiter": 3}, -2, swing(0, 2, 2000), noise=0.01)
    assert examine(orbit).libration.skip_reason == "a_does_not_follow"


def test_a_coarse_libration_keeps_its_class_and_loses_its_aliased_period():
    dense = orbit_with({"Jupiter": 3}, -2, swing(0, 120, 270, np.arange(6000) * 10.0), years=np.arange(6000) * 10.0)
    coarse = Orbit(dense.time_yr[::22], dense.body_rows[:, ::22], dense.planet_names, dense.planet_rows[:, :, ::22])
    measured = measure_angle(coarse)
    assert measured.values["librating_fraction"] == 1
    assert measured.values["period_yr"] is None
    assert measured.flags == ("period_unresolved",)


@pytest.mark.parametrize("preset", ["trojans", "tno"])
def test_generated_librators_are_found_and_the_screen_loses_none(preset):
    samples = load_recipe(preset).sets[0].samples(range(12))
    assert {sample.label for sample in samples} >= {"libration", "circulation"}
    for sample in (sample for sample in samples if sample.label == "libration"):
        finding = examine(sample.data)
        assert finding.series.argument == sample.truth["true_argument"]
        assert finding.libration.regime == "libration"
        tried = candidate_arguments(sample.data)[:15]
        for (_, argument, _), passes in zip(tried, screened(sample.data, tried), strict=True):
            assert passes or not judge_argument(sample.data, argument).libration.stretches


def test_the_other_candidates_leave_out_the_present_one():
    names = [finding.series.argument for finding in other_findings(orbit_with({"Jupiter": 3}, -2, swing(0, 40)), 5)]
    assert names[0] == "3J-2-1+0"
    assert "3J-2" not in names


def test_a_secular_orbit_offers_only_the_arguments_of_its_planets():
    orbit = orbit_with({"Saturn": 3}, -2, swing(0, 40), {"Saturn": 9.55})
    secular = SecularOrbit(orbit.time_yr, orbit.body_rows, orbit.planet_names, orbit.planet_rows)
    assert [finding.series.argument for finding in other_findings(secular, 5)] == ["3S-2", "kozai"]


@pytest.fixture
def belt(tmp_path):
    escaping = np.where(YEARS < 9000, swing(0, 140), swing(0, 140, years=9000) + 1.3 * (YEARS - 9000))
    hilda, griqua = orbit_with({"Jupiter": 3}, -2, swing(0, 40)), orbit_with({"Jupiter": 2}, -1, escaping)
    return write_run(tmp_path / "belt.csv", Hilda=hilda, Griqua=griqua)


def test_one_row_per_body_or_per_named_argument(belt, run, tmp_path):
    table = vclass.classify(belt, "resonance")
    assert list(table["argument"]) == ["3J-2", "2J-1"]
    assert list(table["predicted"]) == ["libration", "switching"]
    run("classify", belt, "--task", "resonance", "--angle", "3:2", "--angle", "kozai", "-o", tmp_path / "out.csv")
    rows = {row["id"]: row for row in read_csv(tmp_path / "out.csv")}
    assert list(rows) == ["Hilda/3:2", "Hilda/kozai", "Griqua/3:2", "Griqua/kozai"]
    assert rows["Hilda/3:2"]["predicted"] == "libration"
    assert rows["Hilda/kozai"]["predicted"] == "circulation"
    assert rows["Griqua/3:2"]["flags"] == "far_from_resonance"


def test_secular_takes_nu6(belt):
    assert set(vclass.classify(belt, "secular")["argument"]) == {"nu6"}


def test_the_stretches_export_with_their_start_and_end(belt, run, tmp_path):
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(belt)
    for source in (belt, tmp_path / "p.vclass"):
        assert run("stretches", source, "-o", tmp_path / "stretches.csv")[0] == 0
        rows = {row["id"]: row for row in read_csv(tmp_path / "stretches.csv")}
        assert float(rows["Griqua"]["start_yr"]) == 0
        assert float(rows["Griqua"]["end_yr"]) == pytest.approx(9200, abs=300)
        assert float(rows["Hilda"]["end_yr"]) == YEARS[-1]


@pytest.mark.parametrize("link", [False, True])
def test_choosing_an_argument_is_an_edit_that_can_be_undone(belt, tmp_path, link):
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        import_files(project.store, belt, read_options(), link=link)

        def hilda():
            project.predict()
            row = next(row for row in project.table() if row["id"] == "Hilda")
            return row["argument"], row["predicted"]

        project.edit("Hilda", argument="2:1J")
        assert hilda() == ("2J-1", "circulation")
        project.undo()
        assert hilda() == ("3J-2", "libration")


def test_an_orbit_reads_back_from_its_own_file(belt, tmp_path):
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(belt)
        project.label("Hilda", "libration")
        project.export(tmp_path / "set", format="folders")
    (item,) = vclass.read(tmp_path / "set", "resonance")
    assert item.key == vclass.read(belt, "resonance")[0].key
    assert list(item.data.planets) == ["Jupiter", "Saturn"]


def test_nominal_resonances_begin_with_those_that_were_found():
    marks = nominal_resonances(AXES_AU, ["5J-2S-2", "kozai", "3J-2-1+0", "3J-2"], (3.0, 4.1))
    assert [name for _, name in marks[:3]] == ["3:2", "5J−2S−2", "2:1"]
    assert [a_au for a_au, _ in marks[:3]] == pytest.approx([3.970, 3.174, 3.277], abs=0.003)
