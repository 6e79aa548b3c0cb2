import numpy as np
import pytest
from making import read_csv, write_columns
from making_orbits import YEARS, orbit_with, swing, write_run

import vclass
from vclass.core.errors import VclassError
from vclass.resonance.analysis.finding import examine, history
from vclass.resonance.analysis.system import system_findings
from vclass.resonance.arguments.planets import AXES_AU
from vclass.resonance.arguments.titles import title_of
from vclass.resonance.clones import clone_table
from vclass.resonance.measurements import measure_angle
from vclass.resonance.nominal import nominal_resonances
from vclass.resonance.orbit import Orbit
from vclass.resonance.times import typed_years, years_text

MYR = np.arange(4000) * 1000.0
NEPTUNE = {"Neptune": 30.1}


def distant(p, q, sigma_deg, e=0.6):
    orbit = orbit_with({"Neptune": p}, -q, sigma_deg, NEPTUNE, MYR)
    orbit.body_rows[4] = e
    return orbit


def spliced(*parts):
    """Each orbit from its row on."""
    rows = parts[0][1].body_rows.copy()
    for start, orbit in parts[1:]:
        rows[:, start:] = orbit.body_rows[:, start:]
    return Orbit(MYR, rows, orbit.planet_names, orbit.planet_rows)


def stretches_of(orbit):
    return [(f.series.argument, round(s.start_yr / 1e6, 1), round(s.end_yr / 1e6, 1)) for f, s in history(orbit)]


def test_a_body_that_hops_has_each_resonance_in_its_history():
    held, free = swing(180, 110, 20_000, MYR), 0.07 * MYR
    orbit = spliced(
        (0, distant(5, 16, held)),
        (1600, distant(5, 16, free)),
        (3000, distant(4, 13, held)),
        (3200, distant(4, 13, free)),
    )
    assert stretches_of(orbit) == [("5N-16", 0, 1.6), ("4N-13", 3.0, 3.2)]
    values = measure_angle(orbit).values
    assert (values["argument"], values["other_arguments"]) == ("5N-16", "4N-13")


def test_a_distant_librator_is_found_beyond_the_limit_of_order():
    finding = examine(distant(3, 25, swing(180, 60, 25_000, MYR), e=0.7))
    assert (finding.series.argument, finding.libration.regime) == ("3N-25", "libration")


def test_a_narrow_libration_that_ends_in_scattering_is_found():
    orbit = distant(4, 7, swing(180, 35, 16_000, MYR), e=0.2)
    rng = np.random.default_rng(0)
    orbit.body_rows[0, 1600:] += np.cumsum(rng.normal(0, 0.3, 2400)).astype(np.float32) ** 2 / 20
    orbit.body_rows[1, 1600:] = rng.uniform(0, 360, 2400)
    assert stretches_of(orbit) == [("4N-7", 0, 1.6)]


def test_a_libration_about_a_drifting_centre_is_found():
    sigma = np.where(YEARS < 7000, swing(0, 14, 300) - 0.03 * YEARS, -210 - 0.6 * (YEARS - 7000))
    finding = examine(orbit_with({"Jupiter": 5}, -2, sigma))
    assert finding.series.argument == "5J-2"
    assert finding.libration.fraction == pytest.approx(0.36, abs=0.02)
    assert finding.libration.longest.drifts


def test_a_co_orbital_has_a_stretch_for_each_phase():
    ahead = np.select([YEARS < 6000, YEARS < 13_200], [swing(60, 20, 600), swing(180, 150, 1800)], swing(300, 20, 600))
    smoothed = np.convolve(np.pad(ahead, 10, "edge"), np.hanning(21) / 10, "valid")
    orbit = orbit_with({"Jupiter": 1}, -1, -smoothed, {"Jupiter": 5.2})
    assert [finding.kind_of(stretch) for finding, stretch in history(orbit)] == ["L4", "horseshoe", "L5"]
    assert examine(orbit).libration.fraction == 1


@pytest.mark.parametrize("options", [{}, {"angle": "3:2"}])
def test_a_lost_body_is_flagged(tmp_path, options):
    hilda = orbit_with({"Jupiter": 3}, -2, swing(0, 40))
    path = write_run(tmp_path / "run.csv", stays=hilda, goes=hilda)
    path.write_text("\n".join(path.read_text().splitlines()[:-600]))
    assert np.ma.filled(vclass.classify(path, "resonance", **options)["flags"], "").tolist() == ["", "lost"]


@pytest.fixture
def chain(tmp_path):
    """Periods in the ratios 2:3:4, with all their arguments librating."""
    time = np.arange(1500) * 0.25
    drift, wobble, columns = -3 * time, np.sin(time / 2), []
    for name, period, part in (("b", 0.02, 2), ("c", 0.03, -3), ("d", 0.04, 4)):
        longitude = 360 * time / period + drift + part * wobble
        a_au = (np.gradient(longitude, time) / 360) ** (-2 / 3)
        columns.append(
            [time, [name] * 1500, a_au, time * 0 + 0.01, longitude % 360, (drift + 180 * (name == "c")) % 360]
        )
    return write_columns(
        tmp_path / "chain.csv", "t_yr,name,a,e,lambda_deg,varpi_deg", *map(np.concatenate, zip(*columns, strict=True))
    )


def test_the_planets_of_a_chain_are_judged_by_their_neighbours(chain):
    table = vclass.classify(chain, "resonance", planets="b,c,d")
    assert list(table["argument"]) == ["3c-2", "2b-3", "3c-4"]
    assert "4d-3" in table["other_arguments"][1].split()
    item = vclass.read(chain, "resonance", planets="b,c,d")[0]
    findings = dict(system_findings(item.data, item.object))
    assert list(findings) == ["b–c  3:2", "c–d  4:3", "b–c–d  Laplace"]
    assert findings["b–c–d  Laplace"].argument.formula == "λ_b − 3λ_c + 2λ_d"
    assert {finding.libration.regime for finding in findings.values()} == {"libration"}


@pytest.mark.parametrize(
    ("angle", "ids"), [("1b-3c+2d", "bcd"), ("lambda_b - 3*lambda_c + 2*lambda_d", "bcd"), ("1b+2d-3", "c")]
)
def test_a_laplace_angle_can_be_named(chain, angle, ids):
    table = vclass.classify(chain, "resonance", planets="b,c,d", angle=angle)
    assert "".join(table["object"]) == ids
    assert set(table["predicted"]) == {"libration"}


@pytest.fixture
def project(tmp_path):
    bodies = {"held": orbit_with({"Jupiter": 3}, -2, swing(0, 40)), "free": orbit_with({"Jupiter": 3}, -2, 0.5 * YEARS)}
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(write_run(tmp_path / "run.csv", **bodies))
        project.predict()
        yield project


def row_of(project, id, *names):
    (row,) = project.table(f"id = '{id}'")
    return [None if row[name] is np.ma.masked or row[name] == "" else row[name] for name in names]


def test_the_measurements_follow_a_label(project):
    project.label("free", "libration")
    project.label("held", "circulation")
    assert row_of(project, "free", "librating_fraction") == [1]
    assert row_of(project, "held", "librating_fraction", "stretches_yr") == [0, None]
    project.label("free", "switching")
    assert row_of(project, "free", "librating_fraction", "flags") == [None, "stretches_not_marked"]


def test_a_marked_stretch_is_an_edit_that_the_measurements_and_the_class_follow(project):
    project.edit("held", stretches={"3:2": [(0, 3900), (3000, 7800)]})
    project.predict()
    predicted, fraction, amplitude = row_of(project, "held", "predicted", "librating_fraction", "amplitude_deg")
    assert (predicted, fraction, amplitude) == ("switching", pytest.approx(0.4, abs=0.01), pytest.approx(40, abs=1))
    project.undo()
    project.predict()
    assert row_of(project, "held", "predicted", "librating_fraction") == ["libration", 1]


@pytest.mark.parametrize(
    "edits",
    [
        {"stretches": [(0, 900)]},
        {"stretches": {"3:2": [(1e6, 2e6)]}},
        {"stretches": {"3:2N": []}},
        {"stretches": {"3:2": [1]}},
        {"filter_yr": -1},
        {"filter_yr": "wide"},
    ],
)
def test_impossible_edits_are_refused(project, edits):
    with pytest.raises(VclassError):
        project.edit("held", **edits)
    assert row_of(project, "held", "librating_fraction") == [1]


@pytest.mark.parametrize("view", ["inspect", "angle", "periodogram", "portrait"])
def test_an_orbit_is_drawn_for_print(project, run, tmp_path, view):
    assert run("figure", tmp_path / "p.vclass", "held", "--view", view, "-o", tmp_path / "held.svg")[0] == 0
    assert "Angle (°)" in (tmp_path / "held.svg").read_text(encoding="utf-8")


def test_clones_are_summed_up(tmp_path, run):
    held, free = orbit_with({"Jupiter": 3}, -2, swing(0, 40)), orbit_with({"Jupiter": 3}, -2, 0.5 * YEARS)
    bodies = {
        "2001 QF331": held,
        "2001 QF331_c1": held,
        "2001 QF331_c2": held,
        "2001 QF331 clone 3": free,
        "2001 QE298": free,
    }
    path = write_run(tmp_path / "run.csv", **bodies)
    assert run("clones", path, "-o", tmp_path / "clones.csv")[0] == 0
    assert run("clones", path, "--where", "switching")[0] != 0
    first, second = read_csv(tmp_path / "clones.csv")
    assert [first[name] for name in ("group", "clones", "resonant_share", "resonances")] == [
        "2001 QF331",
        "4",
        "0.75",
        "3J-2=0.75",
    ]
    assert (second["group"], second["resonant"]) == ("2001 QE298", "0")
    table = vclass.classify(path, "resonance")
    assert list(clone_table(table, by=4)["clones"]) == [5]
    assert list(clone_table(table, by="predicted")["clones"]) == [3, 2]


def test_resonances_and_times_read_as_people_say_them():
    titles = {"4N-7": "7:4", "3J-2": "3:2", "1U-3": "3:1 Uranus", "5J-2-1-2": "5:2 (ϖJ)", "nu6": "ν6", "m12": "M1:2"}
    assert {name: title_of(name) for name in titles} == titles
    assert [years_text(years) for years in (12.23e6, 999_700, 301.2)] == ["12.2 Myr", "1 Myr", "301 yr"]
    assert typed_years("60 kyr") == typed_years("6e4") == 60_000
    assert [name for _, name in nominal_resonances(AXES_AU, ["6N-11"] * 3, (38, 50))][:5] == [
        "3:2",
        "2:1",
        "5:3",
        "7:4",
        "11:6",
    ]


@pytest.mark.parametrize(
    "rows",
    [np.r_[:200, 200:4000:53], np.unique(np.geomspace(1, 3999, 900).astype(int))],
    ids=["the step changes", "logarithmic"],
)
def test_the_search_finds_a_librator_at_uneven_times(tmp_path, rows):
    years = np.arange(4000) * 10.0
    whole = orbit_with({"Jupiter": 3}, -2, swing(0, 50, 263, years), years=years, noise=1e-4)
    planets = {name: {key: values[rows] for key, values in own.items()} for name, own in whole.planets.items()}
    orbit = Orbit.of(years[rows], {key: values[rows] for key, values in whole.elements.items()}, planets)
    (row,) = vclass.classify(write_run(tmp_path / "run.csv", hilda=orbit), "resonance")
    assert (row["predicted"], row["argument"]) == ("libration", "3J-2")
    assert row["period_yr"] == pytest.approx(263, rel=0.05)


@pytest.mark.parametrize(("unit", "per_year"), [("yr", 1), ("d", 365.25), ("yr/2π", 2 * np.pi), ("Myr", 1e-6)])
def test_the_planets_show_the_unit_of_time(tmp_path, unit, per_year):
    hilda = orbit_with({"Jupiter": 3}, -2, swing(0, 50))
    orbit = Orbit.of(hilda.time_yr * per_year, hilda.elements, hilda.planets)
    (tmp_path / "earth.out.csv").write_text("id,predicted\nx,libration\n")
    (row,) = vclass.classify(write_run(tmp_path / "run.csv", hilda=orbit), "resonance")
    assert row["period_yr"] == pytest.approx(400, rel=0.02)
    assert f"time in {unit}" in row["assumed"]
