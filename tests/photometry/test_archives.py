"""Archives' products in their documented columns, and tables in awkward units and shapes."""

import datetime

import numpy as np
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from astropy import units
from astropy.table import MaskedColumn, QTable, Table
from astropy.time import Time
from astropy.timeseries import TimeSeries
from making import DATA, TIME_S, needs_data, sine_ppt, write_columns
from making_stars import RRAB_PERIOD_D, nightly_times, noisy, rrab_mag

import vclass
from vclass.core.errors import ReadError
from vclass.learning.recipes import load_recipe
from vclass.photometry.data.star import as_star
from vclass.photometry.simulation.table import PRESETS
from vclass.tables import pieces, row_blocks
from vclass.tables.input_file import MIN_ITEM_POINTS
from vclass.workflows.training import synth

TIME_D = nightly_times(120)
MAG = noisy(rrab_mag(TIME_D))
FLUX = 10 ** (-0.4 * (MAG - 16))
EVERY_TENTH = np.arange(120) % 10 == 0


def summary(path, **options):
    return [(item.id, len(item.data.time_s)) for item in vclass.read(path, **options)]


def write(path, **columns):
    return write_columns(path, ",".join(columns), *(np.broadcast_to(cells, 120) for cells in columns.values()))


def write_parquet(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.table(columns), path)
    return path


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {"JD": TIME_D + 2400000.5, "Flux": FLUX, "Mag": MAG, "Mag Error": 0.02, "Camera": "bd", "Filter": "V"}
            | {"Quality": np.where(EVERY_TENTH, "B", "G")},
            [("t", 108)],
        ),
        (
            {"mjd": TIME_D, "w1mpro": MAG, "w1sigmpro": 0.02, "w2mpro": MAG - 0.1, "qual_frame": 10 * ~EVERY_TENTH}
            | {"w2sigmpro": np.where(np.arange(120) < 20, "null", "0.03"), "w3mpro_allwise": 12.2},
            [("t/W1", 108), ("t/W2", 90)],
        ),
        ({"TMID": ((TIME_D - 53005) * 86400).astype(int), "FLUX2": FLUX, "TAMFLUX2": FLUX, "CCDX": 7}, [("t", 120)]),
        (
            {"objID": 7, "filterID": 1 + np.arange(120) % 2, "obsTime": TIME_D, "psfFlux": FLUX / 1e3, "apFlux": 1}
            | {"psfQfPerfect": np.where(EVERY_TENTH, 0.5, 0.99)},
            [("7/g", 48), ("7/r", 60)],
        ),
        ({"i:objectId": "ZTF18a", "i:jd": TIME_D + 2400000.5, "i:fid": 2, "i:magpsf": MAG}, [("ZTF18a", 120)]),
        (
            {"diaObjectId": 5, "midpointMjdTai": TIME_D, "scienceFlux": FLUX, "forced_PsfFlux_flag": EVERY_TENTH},
            [("5", 108)],
        ),
    ],
    ids=["Sky Patrol 2", "NEOWISE", "SuperWASP", "Pan-STARRS", "Fink", "Rubin"],
)
def test_products(tmp_path, columns, expected):
    items = vclass.read(path := write(tmp_path / "t.csv", **columns))
    assert sorted(summary(path)) == expected
    assert min(abs(items[0].data.start_jd - 2400000.5 - TIME_D)) < 2e-5


def test_an_alert_keeps_its_own_candidate_and_its_cutouts_do_not_matter(tmp_path):
    points = [{"jd": t + 2400000.5, "fid": 1, "magpsf": m} for t, m in zip(TIME_D, MAG, strict=True)]
    cutout = [{"stampData": b"\xff\x00"}]
    columns = {"objectId": ["Z"], "candidate": points[9:10], "prv_candidates": [points[:9]], "cutoutScience": cutout}
    assert summary(write_parquet(tmp_path / "a.parquet", **columns, raw=[b"\xff"])) == [("Z", 10)]


@pytest.mark.parametrize("key", ["object", "zorg"])
def test_parquet_partitioned_by_star(tmp_path, key):
    for name in ("101", "V%20Her"):
        write_parquet(tmp_path / "set" / f"{key}={name}" / "year=2020" / "part-0.parquet", mjd=TIME_D, mag=MAG)
    (tmp_path / "set" / "_SUCCESS").touch()
    assert summary(tmp_path / "set", task="periodic") == [("101", 120), ("V Her", 120)]


def test_parquet_as_astropy_writes_it(tmp_path):
    flux = MaskedColumn(FLUX, mask=EVERY_TENTH, unit="mJy")
    Table({"time": Time(TIME_D, format="mjd"), "flux": flux}).write(tmp_path / "t.parquet")
    (item,) = vclass.read(tmp_path / "t.parquet")
    assert item.data.time_jd == pytest.approx(TIME_D[~EVERY_TENTH] + 2400000.5, abs=1e-7, rel=0)


@pytest.mark.parametrize(
    ("value", "error"),
    [
        (("flux (mJy)", FLUX), ("flux_err (uJy)", 20 * FLUX)),
        (("flux", FLUX), ("flux_err [%]", 2)),
        (("mag", MAG), ("err_mmag", 21.7)),
        (("flux (ct/s)", FLUX), ("flux_err (ct/min)", 1.2 * FLUX)),
    ],
)
def test_errors_have_their_own_unit(tmp_path, value, error):
    curve = vclass.read(write(tmp_path / "t.csv", mjd=TIME_D, **dict([value, error])))[0].data
    assert curve.error_ppt / (1000 + curve.flux_ppt) == pytest.approx(0.02, rel=0.01)


def test_many_difference_fluxes_outweigh_a_few_magnitudes(tmp_path):
    write(tmp_path / "s" / "a.csv", object="X", mjd=TIME_D, flux_ujy=900 * (FLUX - FLUX.mean()), band="o")
    write_columns(tmp_path / "s" / "b.csv", "object,mjd,mag", "X" * 25, TIME_D[:25], noisy(MAG[:25], 0.5))
    (row,) = vclass.classify(tmp_path / "s", "periodic")
    assert row["period_d"] == pytest.approx(RRAB_PERIOD_D, rel=1e-3)
    assert "magnitudes are too few" in row["assumed"]


@pytest.mark.parametrize(
    ("heading", "zero"), [("hjd", 2450000), ("JD", 2400000), ("time", 2400000.5), ("bjd", 2457000)]
)
def test_shortened_dates_join_full_ones(tmp_path, heading, zero):
    time_jd = TIME_D + 2400000.5
    write_columns(tmp_path / "s" / "a.csv", "object,jd,mag", "X" * 60, time_jd[::2], MAG[::2])
    write_columns(tmp_path / "s" / "b.csv", f"object,{heading},mag", "X" * 60, time_jd[1::2] - zero, MAG[1::2])
    (star,) = vclass.read(tmp_path / "s", "periodic")
    assert np.sort(np.concatenate(star.data.times_d())) == pytest.approx(time_jd, abs=1e-6, rel=0)


def test_ztfs_numbers_of_one_star_are_gathered_across_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MIN_FILE_BYTES", 0)
    monkeypatch.setattr(row_blocks, "BLOCK_BYTES", 9000)
    monkeypatch.setattr("vclass.workflows.reading.sources.CHUNK_BYTES", 1)
    rows = [
        (100 * k + n, t, m, 0, band, 10.0 + n, 20.0)
        for k, band in enumerate(("zg", "zr"), 1)
        for n in range(6)
        for t, m in zip(TIME_D[k::2], MAG[k::2], strict=True)
    ]
    path = write_columns(tmp_path / "z.csv", "oid,mjd,mag,catflags,filtercode,ra,dec", *zip(*rows, strict=True))
    assert len(pieces.cut_into_pieces(path)) > 2
    table = vclass.classify(path, "periodic")
    assert sorted(zip(table["id"], table["points"], strict=True)) == [(f"10{n}", 119) for n in range(6)]


@pytest.mark.parametrize("how", [{}, {"normalize_phase": True}, {"wrap_phase": 1000 * units.s}, "sorted", "fits"])
def test_a_folded_time_series_is_refused(tmp_path, how):
    series = TimeSeries(time=Time(59000 + TIME_S / 86400, format="mjd"), data={"flux": 1 + sine_ppt() / 1000})
    folded = series.fold(1013 * units.s, **(how if isinstance(how, dict) else {}))
    if how == "sorted":
        folded.sort("time")
    elif how == "fits":
        QTable(folded).write(folded := tmp_path / "f.fits")
    with pytest.raises(ReadError, match="folded"):
        vclass.read(folded)


def test_a_datetime64_column_is_a_time():
    dates = np.datetime64("2024-03-01T22:00") + (TIME_S * 1e9).astype("timedelta64[ns]")
    (item,) = vclass.read(Table({"time": dates, "flux": 1 + sine_ppt() / 1000}))
    assert (item.data.start_jd, item.data.cadence_s) == (pytest.approx(2460371.41667, abs=1e-5), pytest.approx(30))


@pytest.mark.parametrize(
    "flux",
    [
        sine_ppt(),
        (1 + sine_ppt() / 1000) * units.one,
        (500 + sine_ppt() / 2) * units.electron / units.s,
        (12 + 1.0857 * sine_ppt() / 1000) * units.mag,
        np.ma.array(np.where(TIME_S % 300, sine_ppt(), 1e6), mask=TIME_S % 300 == 0),
    ],
)
@pytest.mark.parametrize("time", [TIME_S / 86400 * units.d, Time(59000 + TIME_S / 86400, format="mjd")])
def test_the_spectrum_honours_units_and_masks(time, flux):
    assert vclass.spectrum(time, flux, np.linspace(250, 270, 81) / units.d).max() == pytest.approx(10, abs=0.2)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_every_sheet_is_read(tmp_path):
    def rows(own, heading="mag", level=0):
        return [("mjd", heading), *zip(TIME_D[own], MAG[own] + level, strict=True)]

    half, rest = slice(0, 60), slice(60, 120)
    bands = workbook(tmp_path / "a.xlsx", V=rows(half), B=rows(half, level=1), Notes=[("Taken by", "us")])
    assert summary(bands) == [("a/V", 60), ("a/B", 60)]
    assert summary(workbook(tmp_path / "b.xlsx", Night1=rows(half), Night2=rows(rest))) == [("b", 120)]
    unlike = workbook(tmp_path / "c.xlsx", Vega=rows(half), Mira=rows(rest, "Vmag"))
    assert summary(unlike) == [("c", 60), ("c Mira", 60)]


def test_times_past_midnight_in_a_workbook(tmp_path):
    rows = [(datetime.timedelta(hours=22, seconds=t), 12 + f / 1000) for t, f in zip(TIME_S, sine_ppt(), strict=True)]
    (item,) = vclass.read(workbook(tmp_path / "t.xlsx", Run=[("Time", "mag"), *rows]))
    assert item.data.time_s == pytest.approx(TIME_S)


def test_awkward_catalogues(project, tmp_path):
    project.rename("star0", "RR Lyr")
    (tmp_path / "c.csv").write_text('name,"last\nseen"\nRR\xa0Lyr,04.03.2021\nstar1,25.11.2022\n', encoding="utf-8")
    assert list(project.add_catalogue(tmp_path / "c.csv").matches) == ["RR Lyr", "star1"]
    for name in ("t.fits", "t.ecsv"):
        project.export(tmp_path / name)
        assert list(Table.read(tmp_path / name)["last seen"][:2]) == ["04.03.2021", "25.11.2022"]


@pytest.mark.parametrize("preset", PRESETS)
def test_what_a_generator_writes_reads_back_as_the_same_items(tmp_path, preset):
    recipe = load_recipe(preset).changed(200 if preset == "survey" else 12, 3)
    made = {item.id: as_star(item.data) for batch in synth.generate(recipe) for item, _ in batch}
    synth.write_to_folder(tmp_path / "set", synth.generate(recipe))
    read = {item.id: as_star(item.data) for item in vclass.read(tmp_path / "set", recipe.sets[0].task.name)}
    assert read.keys() == made.keys()
    for id, star in made.items():
        usable = [curve for curve in star.curves if len(curve.time_s) >= MIN_ITEM_POINTS]
        for before, after in zip(usable, read[id].curves, strict=True):
            assert (after.band, after.flux_unit) == (before.band, before.flux_unit)
            assert after.time_s == pytest.approx(before.time_s, abs=1e-3)
            assert np.ptp(after.flux_ppt - before.flux_ppt) < 1e-3 * np.ptp(before.flux_ppt)


@needs_data
@pytest.mark.parametrize(
    ("name", "objects", "points"),
    [
        ("fink_elasticc.parquet", 57, 4114),
        ("rubin_dp1_diasource_flagged.csv", 1, 100),
        ("binary_column.parquet", 1, 50),
        ("e23456-nd-f0030-b00-movie-photom-12_8.csv", 2, 100),
        ("two_sheets.xlsx", 1, 600),
        ("past_24h.xlsx", 1, 300),
    ],
)
def test_real_oddments(name, objects, points):
    items = vclass.read(DATA / "oddments" / "readers" / name)
    assert (len({item.object for item in items}), sum(len(item.data.time_s) for item in items)) == (objects, points)
