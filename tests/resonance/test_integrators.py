import struct

import numpy as np
import pytest
from making import write_columns

import vclass
from vclass.core.errors import OpenQuestion, ReadError

YEARS = np.arange(40) * 100.0
RNG = np.random.default_rng(2)
BODY, MARS = RNG.uniform(0, 360, (2, 3, 40))  # Omega, omega, M
EXPECTED = (2 * BODY.sum(axis=0) - MARS.sum(axis=0) - MARS[:2].sum(axis=0)) % 360


def check(items, name, format):
    (item,) = items
    assert (item.id, item.format) == (name, format)
    assert item.data.time_yr == pytest.approx(YEARS)
    assert item.data.angle_deg == pytest.approx(EXPECTED, abs=0.01)


def swift_run(folder):
    def record(layout, *values):
        return struct.pack(f"<i{layout}i", size := struct.calcsize(f"<{layout}"), *values, size)

    frames = [
        record("fhh", year * 365.25, 2, 1)
        + record("h6f", -2, 1.52, 0.1, 0, *np.radians(MARS[:, n]))
        + record("h6f", 1, 2.4, 0.1, 0, *np.radians(BODY[:, n]))
        for n, year in enumerate(YEARS)
    ]
    (folder / "bin.dat").write_bytes(b"".join(frames) + frames[0][:30])
    (folder / "ast_list").write_text(" 478587\n")
    (folder / "m12_status").write_text("478587 2.41 0.07 0.08 17.45\n")


def test_swift(tmp_path):
    swift_run(tmp_path)
    items = vclass.read(tmp_path, angle="m12")
    check(items, "478587", "swift")
    assert items[0].catalogue == {"a": 2.41, "e": 0.07, "sin_i": 0.08, "H": 17.45}
    assert "unfinished" in " ".join(items[0].reading)
    with pytest.raises(OpenQuestion, match="--angle"):
        vclass.read(tmp_path)
    with pytest.raises(ReadError, match="needs Saturn"):
        vclass.read(tmp_path, angle="nu6")


def test_mercury_takes_long_for_the_perihelion(tmp_path):
    for name, (node, peri, anomaly) in (("A463", BODY), ("MARS", MARS)):
        header = f"\n      {name}\n\n    Time (years)   long   M   a   e"
        write_columns(
            tmp_path / f"{name}.aei",
            header,
            YEARS,
            (node + peri) % 360,
            anomaly,
            YEARS * 0 + 2.4,
            YEARS * 0,
            delimiter="  ",
        )
    check(vclass.read(tmp_path, angle="2*lambda - lambda_Mars - varpi_Mars"), "A463", "mercury")


def test_element_tables_long_wide_and_in_radians(tmp_path):
    both = np.radians(np.hstack([BODY, MARS]))
    long = write_columns(
        tmp_path / "long.csv", "t,name,Omega,omega,M", np.tile(YEARS, 2), np.repeat(["Eros", "mars"], 40), *both
    )
    check(vclass.read(long, angle="m12"), "Eros", "elements")
    columns = (BODY.sum(axis=0) % 360, MARS.sum(axis=0) % 360, MARS[:2].sum(axis=0) % 360)
    check(
        vclass.read(write_columns(tmp_path / "wide.csv", "time,l,l_Mars,pomega_Mars", YEARS, *columns), angle="m12"),
        "wide",
        "elements",
    )


def test_planets_at_other_times_are_refused(tmp_path):
    write_columns(tmp_path / "Mars.csv", "t,Omega,omega,M", YEARS + 1, *MARS)
    with pytest.raises(ReadError, match="same times"):
        vclass.read(write_columns(tmp_path / "body.csv", "t,Omega,omega,M", YEARS, *BODY), angle="m12")


def test_a_folder_of_the_resonances_package(tmp_path):
    columns = (range(40), YEARS, np.radians(EXPECTED), YEARS * 0 + 2.4, YEARS * 0, *np.radians(BODY), YEARS)
    write_columns(tmp_path / "data-463-4J-2S-1+0+0-1.csv", ",times,angle,a,e,Omega,omega,M,angle_filtered", *columns)
    for name in ("summary.csv", "data-463-4J-2S-1+0+0-1-periodogram-angle.csv", "463_4J-2S-1+0+0-1.png"):
        (tmp_path / name).write_text("no item")
    items = vclass.read(tmp_path)
    check(items, "463", "resonances")
    assert items[0].part == "4J-2S-1+0+0-1"


def test_a_broken_dalembert_rule_is_pointed_out(tmp_path, run):
    swift_run(tmp_path)
    status, _, messages = run("inspect", tmp_path, "--angle", "2*lambda - lambda_Mars")
    assert (status, "d'Alembert" in messages) == (0, True)
