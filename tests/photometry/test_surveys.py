"""Products written here in the columns of their documentation."""

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import Table
from astropy.time import Time
from astropy.timeseries import TimeSeries
from making import TIME_S, sine_ppt, write_columns

import vclass
from vclass.core.errors import ReadError, UsageError

PPT = sine_ppt()
MJD, SHARE = 59000 + TIME_S / 86400, 1 + PPT / 1000
MAG, N = 15 - 2.5 * np.log10(SHARE), len(PPT)
ONES, LAST = np.ones(N), np.arange(N) == N - 1


def check(item, points=N, start_jd=2459000.5):
    assert len(item.data.time_s) == points
    assert item.data.flux_ppt == pytest.approx(PPT[:points] - np.median(PPT[:points]), abs=0.02)
    assert item.data.start_jd == pytest.approx(start_jd, abs=1e-3)
    assert item.data.flux_unit == "ppt"


def read_text(tmp_path, header, *columns, delimiter=",", **options):
    return vclass.read(write_columns(tmp_path / "p.txt", header, *columns, delimiter=delimiter), **options)


def write_fits(path, header, **columns):
    fits.HDUList([fits.PrimaryHDU(header=fits.Header(header)), fits.table_to_hdu(Table(columns))]).writeto(path)
    return path


def test_eleanor_has_flags_of_its_own_and_pixels_beside_its_fluxes(tmp_path):
    columns = {"TIME": MJD - 57000, "TPF": np.ones((N, 3, 3)), "RAW_FLUX": SHARE[::-1], "CORR_FLUX": 80 * SHARE}
    path = write_fits(tmp_path / "e.fits", {"TELESCOP": "TESS", "TIC_ID": 7}, **columns, QUALITY=LAST * 2**17)
    (item,) = vclass.read(path)
    check(item, N - 1, 2459000)
    assert item.id == "TIC 7"


def test_tglc_and_k2sff(tmp_path):
    header = {"TELESCOP": "TESS", "OBJECT": "Gaia DR3 5", "TICID": "9"}
    columns = {"time": MJD - 57000, "psf_flux": SHARE[::-1], "cal_psf_flux": SHARE, "TGLC_flags": LAST * 1}
    check(vclass.read(write_fits(tmp_path / "t.fits", header, **columns))[0], N - 1, 2459000)
    columns = {"T": MJD - 57000, "FRAW": SHARE[::-1], "FCOR": SHARE, "ARCLENGTH": ONES, "MOVING": LAST * 1}
    check(vclass.read(write_fits(tmp_path / "k.fits", {"MISSION": "K2"}, **columns))[0], N - 1, 2456833)


def test_a_pixel_file_and_an_image_are_named(tmp_path):
    write_fits(tmp_path / "p.fits", {"TELESCOP": "Kepler"}, TIME=MJD, TIMECORR=SHARE, FLUX=np.ones((N, 3, 3)))
    with pytest.raises(ReadError, match="pixel file"):
        vclass.read(tmp_path / "p.fits")
    fits.writeto(tmp_path / "i.fits", np.ones((9, 9)))
    with pytest.raises(ReadError, match="FITS image"):
        vclass.read(tmp_path / "i.fits")


def test_lightkurve_flags_of_21_binary_digits_and_binned_ones(tmp_path):
    days, flags = 2300 + np.arange(N) * 0.0204335, ["0"] * (N - 2) + ["100000000000000000000", "10000000000000"]
    (item,) = read_text(tmp_path, "time,flux,quality,cadenceno", days, SHARE, flags, range(N))
    assert len(item.data.time_s) == N - 1
    days, header = 1400 + np.arange(N) * 120 / 86400, "time,flux,time_bin_size,quality,cadenceno"
    (item,) = read_text(tmp_path, header, days, SHARE, 2 * ONES, 42 * ONES, np.round(np.arange(N) * 120 / 58.85))
    assert len(item.data.time_s) == N
    assert item.data.instrument == "kepler"


ATLAS = "###MJD m dm uJy duJy F err"


@pytest.mark.parametrize("offset", [0, 9, 12])
def test_atlas_differences_keep_their_negative_rows_and_give_no_ppt(tmp_path, offset):
    flux = 100 * (PPT + offset)
    mag = np.sign(flux) * (23.9 - 2.5 * np.log10(np.abs(flux)))
    (item,) = read_text(tmp_path, ATLAS, MJD, mag, ONES, flux, 50 * ONES, ["o"] * N, 0 * ONES, delimiter=" ")
    assert item.data.flux_ppt == pytest.approx(flux, abs=0.01)
    assert item.data.flux_unit == "µJy"
    (row,) = vclass.classify(tmp_path / "p.txt", "pulsation")
    assert row["peak_uhz"] == pytest.approx(3000, rel=0.01)
    assert row["peak_ppt"] is np.ma.masked
    assert "no_reference_flux" in row["flags"]


def test_atlas_reduced_images_are_an_assumption_that_an_option_overrules(tmp_path):
    columns = (MJD, MAG, ONES, 3631 * SHARE, ONES, ["o"] * N, 0 * ONES)
    (item,) = read_text(tmp_path, ATLAS, *columns, delimiter=" ")
    check(item)
    assert "reduced images" in item.assumed[0]
    (item,) = read_text(tmp_path, ATLAS, *columns, delimiter=" ", value_kind="difference")
    assert item.data.flux_ppt == pytest.approx(3631 * SHARE)
    assert not item.assumed


@pytest.mark.parametrize(("distance", "unit"), [(0.1, "ppt"), (4.0, "µJy")])
def test_ztf_forced_photometry_adds_the_reference_source(tmp_path, distance, unit):
    header = "# Requested input R.A. = 170.5 degrees\n# Requested input Dec. = -4.25 degrees\n#\n"
    header += " index, filter, infobitssci, zpdiff, jd, forcediffimflux, forcediffimfluxunc, dnearestrefsrc,"
    header += " nearestrefmag, procstatus\n#"
    zero = 26 + np.arange(N) % 3 / 4
    flux = 10 ** (0.4 * (zero - 15)) * PPT / 1000
    columns = (range(N), ["ZTF_g"] * N, LAST * 2**25, zero, MJD + 2400000.5, flux, ONES, distance * ONES, 15 * ONES)
    (item,) = read_text(tmp_path, header, *columns, ["0", "56,57"] * (N // 2), delimiter=" ")
    assert item.catalogue == {"ra_deg": 170.5, "dec_deg": -4.25, "band": "ZTF_g"}
    assert item.data.flux_unit == unit
    if unit == "ppt":
        check(item, N - 1)


def test_ztf_alerts_are_signed_differences(tmp_path):
    columns = (["ZTF1"] * N, MJD, [2] * N, 15 - 2.5 * np.log10(np.abs(PPT) / 1000), np.where(PPT > 0, "t", "f"))
    (item,) = read_text(tmp_path, "objectId,mjd,fid,magpsf,isdiffpos,magnr", *columns, 15 * ONES)
    check(item)
    assert (item.object, item.data.band) == ("ZTF1", "r")
    (item,) = read_text(tmp_path, "objectId,mjd,fid,magpsf,isdiffpos", *columns)
    assert item.data.flux_ppt == pytest.approx(3.631 * PPT, rel=1e-3)


def test_ztf_parquet_has_an_array_per_star(tmp_path):
    ids = [686103400000001, 686203400000002]
    cells = {"hmjd": [MJD, MJD[:300]], "mag": [MAG, MAG[:300]], "catflags": [LAST * 32768, [0] * 300]}
    pq.write_table(pa.table({"objectid": ids, "filterid": [1, 2], **cells}), tmp_path / "z.parquet")
    first, second = vclass.read(tmp_path / "z.parquet")
    check(first, N - 1)
    check(second, 300)
    assert [(item.object, item.data.band) for item in (first, second)] == [(str(ids[0]), "g"), (str(ids[1]), "r")]


@pytest.mark.parametrize("list_of_structs", [True, False])
def test_rubin_parquet_nests_its_forced_sources(tmp_path, list_of_structs):
    forced = {
        "midpointMjdTai": MJD,
        "band": ["g"] * N,
        "psfFlux": 1e5 * SHARE,
        "psfDiffFlux": PPT,
        "psfFlux_flag": LAST,
    }
    nested = pa.table(forced).to_pylist() if list_of_structs else {name: list(x) for name, x in forced.items()}
    few = {"midpointMjdTai": list(MJD[:9]), "psfFlux": list(PPT[:9])}
    table = pa.table({"diaObjectId": [611255759837069401], "diaSource": [few], "diaObjectForcedSource": [nested]})
    pq.write_table(table, tmp_path / "r.parquet")
    (item,) = vclass.read(tmp_path / "r.parquet")
    check(item, N - 1)
    assert item.object == "611255759837069401"


def test_rubin_alerts_give_the_difference_as_psf_flux(tmp_path):
    columns = ([5] * N, MJD, ["r"] * N, 500 + PPT)
    assert read_text(tmp_path, "diaObjectId,midpointMjdTai,band,psfFlux", *columns)[0].data.flux_unit == "nJy"
    check(read_text(tmp_path, "diaObjectId,midpointMjdTai,band,psfFlux,scienceFlux", *columns, 1e5 * SHARE)[0])


@pytest.mark.parametrize("name", ["g.ecsv", "g.vot", "g.fits", "g.csv"])
def test_gaia_arrays(tmp_path, name):
    days = MJD - 57000
    arrays = {"g_transit_time": days, "g_transit_flux": 900 * SHARE, "rejected_by_photometry": LAST}
    arrays |= {"bp_obs_time": days, "bp_flux": 500 * SHARE}
    if name == "g.csv":
        write_columns(
            tmp_path / name, ",".join(["source_id", *arrays]), [7], *([f'"{x.tolist()}"'] for x in arrays.values())
        )
    else:
        Table({"source_id": [7], **{key: [values] for key, values in arrays.items()}}).write(
            tmp_path / name, format="votable" if name == "g.vot" else None
        )
    green, blue = vclass.read(tmp_path / name)
    check(green, N - 1, 2457197.5)
    check(blue, N, 2457197.5)
    assert blue.id == "7/BP"


def test_vstar_directives_hold_for_the_lines_below_them(tmp_path):
    lines = ["#NAME=X Cyg", "#DELIM=;", "#FIELDS=time,magnitude,,flag", "#DATEADD=2400000.5", "#FILTER=V"]
    lines += [f"{t:.8f};{m:.6f};x;{'D' if last else 'G'}" for t, m, last in zip(MJD, MAG, LAST, strict=True)]
    lines += ["#FILTER=B", *(f"{t:.8f};{m:.6f}" for t, m in zip(MJD[:300], MAG, strict=False))]
    lines += ["#MAGSHIFT=-2", *(f"{t:.8f};{m + 2:.6f}" for t, m in zip(MJD[300:], MAG[300:], strict=True))]
    (tmp_path / "v.txt").write_text("\n".join(lines))
    visual, blue = vclass.read(tmp_path / "v.txt")
    check(visual, N - 1)
    check(blue)
    assert (visual.id, blue.id) == ("X Cyg/V", "X Cyg/B")


def test_aavso_limits_and_reports(tmp_path):
    jd = MJD + 2400000.5
    check(read_text(tmp_path, "target,jd,mag,fainterthan,band", ["X"] * N, jd, MAG, LAST, ["V"] * N)[0], N - 1)
    columns = (["SS CYG"] * N, jd, MAG, ONES / 100, ["V"] * N, ["NO"] * N, ["STD"] * N, 105 * ONES, MAG[::-1])
    (item,) = read_text(tmp_path, "#TYPE=Extended\n#DELIM=,\n#DATE=JD", *columns)
    check(item)
    assert item.object == "SS CYG"


def test_sky_patrol_2_has_several_stars_and_a_quality(tmp_path):
    columns = [np.tile(x, 2) for x in (MJD + 2400000.5, MAG, ONES / 50, np.where(LAST, "B", "G"))]
    items = read_text(tmp_path, "asas_sn_id,jd,mag,mag_err,quality", np.repeat([1, 2], N), *columns)
    assert [item.id for item in items] == ["1", "2"]
    check(items[1], N - 1)


def test_gphoton_2_takes_its_times_from_the_file_beside_it(tmp_path):
    seconds = 25 + np.arange(N) % 5
    write_columns(tmp_path / "e1-nd-30s-exptime.csv", "expt,t0,t1", seconds, 8.64e8 + TIME_S, 8.64e8 + TIME_S + 30)
    names = ["ra", "dec", *(f"aperture_sum_{n}" for n in range(N)), *(f"aperture_sum_edge_{n}" for n in range(N))]
    cells = [[10.5, 11.5], [-3.0, -3.5], *([x, 2 * x] for x in 40 * SHARE * seconds), *([1 * x, 0] for x in LAST)]
    write_columns(tmp_path / "e1-nd-30s-photom-12_8.csv", ",".join(names), *cells)
    first, second = vclass.read(tmp_path)
    check(first, N - 1, 2454244.5)
    check(second, N, 2454244.5)
    assert second.catalogue == {"ra_deg": 11.5, "dec_deg": -3.5}
    assert second.data.instrument == "galex"


def test_tables_in_memory(tmp_path):
    series = TimeSeries(time=Time(MJD, format="mjd"), data={"flux": 5 * SHARE * units.Jy}, meta={"label": "GD 1"})
    table = Table({"mjd": MJD, "mag": np.ma.array(MAG, mask=LAST)})
    check(vclass.read(series)[0])
    check(vclass.read(table)[0], N - 1)
    ids = list(vclass.classify([series, table], "pulsation")["id"])
    assert ids[0] == "GD 1"
    with vclass.Project(tmp_path / "p.vclass", "pulsation") as project:
        assert project.add([table, series]).added == 2
        assert project.add(table).added == 0
        assert list(project.table()["id"]) == ids[::-1]
    assert table.colnames == ["mjd", "mag"]
    with pytest.raises(UsageError, match="astropy Table"):
        vclass.read([MJD, MAG])


def test_a_light_curve_in_a_workbook_and_labels_in_parquet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My star"], [], ["MJD", "mag"], *zip(MJD.tolist(), MAG.tolist(), strict=True)):
        book.active.append(row)
    book.save(tmp_path / "5284240582308398081.xlsx")
    pq.write_table(pa.table({"source_id": [5284240582308398081], "label": ["nov"]}), tmp_path / "labels.parquet")
    with vclass.Project(tmp_path / "p.vclass", "pulsation") as project:
        project.add(tmp_path / "5284240582308398081.xlsx")
        check(project.item("5284240582308398081"))
        assert project.import_labels(tmp_path / "labels.parquet").labels == 1
