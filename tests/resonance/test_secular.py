import numpy as np
import pytest
from making import write_columns
from making_orbits import write_run

import vclass
from vclass.resonance.orbit import Orbit

G5, G6, S6 = 4.257, 28.245, -26.345


def asteroid(g, s, span_yr=6e6, libration_deg=0.0, free_e=0.12):
    """Linear secular motion, with rates in arcseconds a year. Its free perihelion may swing once in 2.5 Myr."""
    time = np.arange(0, span_yr, 2000.0)

    def wave(rate, phase_deg=0.0):
        return np.exp(1j * np.radians(rate * time / 3600 + phase_deg))

    def body(a_au, eccentric, tilted):
        angles = {"varpi": np.angle(eccentric, deg=True), "Omega": np.angle(tilted, deg=True)}
        sizes = {"e": np.abs(eccentric), "inc": np.degrees(np.arcsin(np.abs(tilted)))}
        return {"a": time * 0 + a_au, "lambda": 360 * time * a_au**-1.5, **angles, **sizes}

    swing, plane = libration_deg * np.sin(2 * np.pi * time / 2.5e6), 0.028 * wave(0, 107)
    planets = {
        "Jupiter": body(5.2, 0.044 * wave(G5, 30) - 0.016 * wave(G6, 125), plane - 0.006 * wave(S6, 60)),
        "Saturn": body(9.55, 0.033 * wave(G5, 30) + 0.048 * wave(G6, 125), plane + 0.016 * wave(S6, 60)),
    }
    eccentric = free_e * wave(g, 305 + swing) + 0.03 * wave(G5, 30) - 0.04 * wave(G6, 125)
    return Orbit.of(time, body(2.2345, eccentric, 0.08 * wave(s, 60) + plane - 0.01 * wave(S6, 60)), planets)


def z2_rates(offset=0.0):
    return 33.3, S6 - 2 * (33.3 - G6) + offset


def classified(tmp_path, orbit, task="resonance", **options):
    (row,) = vclass.classify(write_run(tmp_path / "run.csv", body=orbit), task, **options)
    return {name: None if row[name] is np.ma.masked or row[name] == "" else row[name] for name in row.colnames}


@pytest.mark.parametrize("options", [{}, {"angle": "z2"}])
def test_the_proper_elements_are_those_of_the_free_motion(tmp_path, options):
    row = classified(tmp_path, asteroid(40, -45), **options)
    assert [row[name] for name in ("proper_e", "proper_sin_i")] == pytest.approx([0.12, 0.08], abs=0.001)
    assert [row[name] for name in ("g_arcsec_yr", "s_arcsec_yr")] == pytest.approx([40, -45], abs=0.01)
    assert row["other_arguments"] is None


def test_z2_librates_under_its_forced_terms(tmp_path):
    orbit = asteroid(*z2_rates(), libration_deg=35)
    row = classified(tmp_path, orbit, angle="z2")
    assert row["predicted"] == "libration"
    assert (row["period_yr"], row["amplitude_deg"]) == pytest.approx((2.5e6, 70), rel=0.1)
    assert classified(tmp_path, orbit)["other_arguments"] == "z2"
    assert classified(tmp_path, asteroid(*z2_rates(0.6)), angle="z2")["predicted"] == "circulation"


def test_nu6_has_the_period_of_its_libration_also_as_a_bare_angle(tmp_path):
    orbit = asteroid(G6, -32, libration_deg=25)
    bare = write_columns(
        tmp_path / "bare.csv", "time_yr,angle_deg", orbit.time_yr, orbit.resolve("nu6").angle_deg(orbit.longitude_deg)
    )
    for row in (classified(tmp_path, orbit, "secular"), vclass.classify(bare, "secular")[0]):
        assert row["predicted"] == "antialigned"
        assert row["period_yr"] == pytest.approx(2.5e6, rel=0.1)


@pytest.mark.parametrize(("span_yr", "predicted"), [(1e5, None), (8e5, "circulation")])
def test_the_forced_terms_of_a_short_run_are_no_switching(tmp_path, span_yr, predicted):
    assert classified(tmp_path, asteroid(G6 + 3, -32, span_yr), "secular")["predicted"] == predicted


def test_a_forced_eccentricity_is_no_resonance(tmp_path):
    assert classified(tmp_path, asteroid(55, -50, free_e=0.01))["other_arguments"] is None


def test_nor_is_it_one_where_it_outweighs_the_free_one(tmp_path):
    assert classified(tmp_path, asteroid(65, -60, free_e=0.01), "secular")["predicted"] == "circulation"


def test_kozai_is_listed_where_e_and_i_trade(tmp_path):
    orbit = asteroid(40, -45, 1e5)
    phase = 2 * np.pi * orbit.time_yr / 2e4
    orbit.body_rows[2] = (orbit.body_rows[3] + 90 + 20 * np.sin(phase)) % 360
    orbit.body_rows[4:] = 0.4 + 0.1 * np.cos(phase), 40 - 3 * np.cos(phase)
    assert classified(tmp_path, orbit)["other_arguments"] == "kozai"
    orbit.body_rows[5] = 40 + np.sin(7 * phase)
    assert classified(tmp_path, orbit)["other_arguments"] is None


def test_the_user_can_set_the_filter(tmp_path):
    time = np.arange(3000) * 1000.0
    path = write_columns(
        tmp_path / "bare.csv", "time_yr,angle_deg", time, (150 * np.sin(time / 2e5) + 60 * np.sin(time / 3e3)) % 360
    )
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(path)
        for filter_yr, predicted in ((0, "switching"), (20_000, "libration")):
            project.edit("bare", filter_yr=filter_yr)
            project.predict()
            assert project.table()["predicted"][0] == predicted


def test_a_named_secular_argument_reads_back_with_its_free_angle(tmp_path):
    with vclass.Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(write_run(tmp_path / "run.csv", body=asteroid(*z2_rates(), libration_deg=35)), angle="z2")
        project.label("body", "libration")
        project.export(tmp_path / "set", format="folders")
        stored = project.item("body").data
    (item,) = vclass.read(tmp_path / "set", "resonance")
    for name in ("free_deg", "omega_deg", "proper"):
        assert np.array_equal(getattr(item.data, name), getattr(stored, name))
