import gzip

import numpy as np
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import Table
from astropy.time import Time
from astropy.timeseries import TimeSeries
from making import TIME_S, sine_ppt, write_columns

import vclass
from vclass.core.errors import ReadError

PPT = sine_ppt()
DAYS, FLUX, MAG = TIME_S / 86400, 900 * (1 + PPT / 1000), 13 - 2.5 * np.log10(1 + PPT / 1000)
ZEROS = np.zeros(600, int)


def with_last(column, *values):
    return [*column[: -len(values)], *values]


def check(item, format, points, start_jd, name=None):
    assert (item.format, len(item.data.time_s)) == (format, points)
    assert item.data.time_s == pytest.approx(TIME_S[:points], abs=0.01)
    assert item.data.flux_ppt == pytest.approx(PPT[:points] - np.median(PPT[:points]), abs=0.02)
    assert item.data.start_jd == (start_jd and pytest.approx(start_jd, abs=1e-5))
    assert name in (None, item.id)


def mission_file(path, header, **columns):
    fits.HDUList([fits.PrimaryHDU(header=fits.Header(header)), fits.table_to_hdu(Table(columns))]).writeto(path)
    return path


def test_tess_spoc_uses_pdcsap_and_the_default_mask(tmp_path):
    header = {"TELESCOP": "TESS", "OBJECT": "TIC 42", "SECTOR": 8, "RA_OBJ": 10.5}
    path = mission_file(
        tmp_path / "a.fits",
        header,
        TIME=1500 + DAYS,
        SAP_FLUX=FLUX[::-1],
        PDCSAP_FLUX=FLUX,
        QUALITY=with_last(ZEROS, 64, 32),
    )
    (item,) = vclass.read(path)
    check(item, "tess-fits", 599, 2458500, "TIC 42")
    assert item.part == "s08"
    assert item.catalogue == {"ra_deg": 10.5}
    assert item.data.instrument == "tess"
    (tmp_path / "a.fits.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert vclass.read(tmp_path / "a.fits.gz")[0].key == item.key
    path.write_bytes(path.read_bytes()[:-6000])
    with pytest.raises(ReadError, match="truncated"):
        vclass.read(path)


def test_qlp_and_two_sectors(tmp_path):
    for sector in (1, 2):
        header = {"TELESCOP": "TESS", "OBJECT": "77", "SECTOR": sector}
        mission_file(
            tmp_path / f"{sector}.fits",
            header,
            TIME=1500 * sector + DAYS,
            SAP_FLUX=FLUX / 900,
            KSPSAP_FLUX=FLUX[::-1],
            QUALITY=ZEROS,
        )
    first, second = vclass.read(tmp_path)
    check(second, "tess-fits", 600, 2460000, "TIC 77/s02")
    assert first.id == "TIC 77/s01"


def test_kepler_has_its_own_zero_and_mask(tmp_path):
    header = {"TELESCOP": "Kepler", "OBJECT": "EPIC 9", "CAMPAIGN": 4}
    path = mission_file(
        tmp_path / "k.fits", header, TIME=2000 + DAYS, PDCSAP_FLUX=FLUX, SAP_QUALITY=with_last(ZEROS, 128, 1048576)
    )
    check(vclass.read(path)[0], "kepler-fits", 599, 2456833, "EPIC 9")


def test_lightkurve_csv_spells_flags_in_binary(tmp_path):
    path = write_columns(
        tmp_path / "l.csv",
        "time,flux,cadenceno,quality",
        1500 + DAYS,
        FLUX,
        range(600),
        with_last(ZEROS, 1000000, 10000),
    )
    check(vclass.read(path)[0], "tess-csv", 599, 2458500)


@pytest.mark.parametrize(
    ("name", "format"), [("t.ecsv", "ascii.ecsv"), ("t.vot", "votable"), ("t.fits", "fits"), ("t.tbl", "ascii.ipac")]
)
def test_tables_that_state_their_units(tmp_path, name, format):
    Table({"time": TIME_S / 3600 * units.h, "brightness": MAG * units.mag}).write(tmp_path / name, format=format)
    check(vclass.read(tmp_path / name)[0], format.removeprefix("ascii."), 600, None)


def test_time_series_and_dates(tmp_path):
    times = Time(2459000, DAYS, format="jd")
    TimeSeries(time=times, data={"flux": FLUX}).write(tmp_path / "t.ecsv")
    check(vclass.read(tmp_path / "t.ecsv")[0], "ecsv", 600, 2459000)
    check(vclass.read(write_columns(tmp_path / "d.csv", "date,mag", times.isot, MAG))[0], "text", 600, 2459000)


PRODUCTS = {
    "gphoton": (
        "t0,t1,t_mean,flux,flux_bgsub,exptime,flags",
        (TIME_S, TIME_S, 8.64e8 + TIME_S, FLUX[::-1], FLUX, with_last(ZEROS + 30, 2), ZEROS + 32),
        599,
        2454244.5,
    ),
    "ztf": (
        "oid,hjd,mjd,mag,catflags,filtercode,limitmag",
        (ZEROS + 46, 2459000 + DAYS, DAYS, MAG, with_last(ZEROS, 32768), ["zr"] * 600, MAG + 7),
        599,
        2459000,
    ),
    "asas-sn": (
        "HJD,Camera,Limit,mag,mag_err,flux(mJy),Filter",
        (
            2459000 + DAYS,
            ["ba"] * 600,
            MAG,
            with_last(MAG, ">16.1", 99.99),
            with_last(ZEROS, 99.99, 99.99),
            FLUX,
            ["V"] * 600,
        ),
        598,
        2459000,
    ),
    "atlas": (
        "###MJD,m,dm,uJy,F,err",
        (59000 + DAYS, with_last(MAG, -19.0), ZEROS, with_last(FLUX, -90.0), ["o"] * 600, ZEROS),
        599,
        2459000.5,
    ),
    "gaia": (
        "source_id,band,time,mag,flux,rejected_by_photometry",
        (ZEROS + 5, ["G"] * 600, 1700 + DAYS, MAG, FLUX, with_last(["false"] * 600, "true")),
        599,
        2456897.5,
    ),
    "gaia-alerts": (
        "Gaia23bao\n#Date,JD(TCB),averagemag",
        (["2020-01-01 10:00:00"] * 600, 2459000 + DAYS, with_last(MAG, "null", "untrusted")),
        598,
        2459000,
    ),
    "aavso": (
        "JD,Magnitude,Band,Validation Flag,Star Name",
        (
            2459000 + DAYS,
            with_last(MAG, 13.0, "<12.8"),
            ["V"] * 600,
            with_last(["Z"] * 600, "T", "Z"),
            ["GD 358"] * 600,
        ),
        598,
        2459000,
    ),
    "vstar": ("#FIELDS=time,mag\n#NAME=AE UMa", (2459000 + DAYS, MAG), 600, 2459000),
    "astroimagej": (
        "Label,JD_UTC,BJD_TDB,rel_flux_T1,rel_flux_C2",
        (["a.fit"] * 600, 2459000 + DAYS.round(3), 2459000 + DAYS, FLUX / 5000, FLUX[::-1]),
        600,
        2459000,
    ),
}


@pytest.mark.parametrize("format", PRODUCTS)
def test_known_products(tmp_path, format):
    header, columns, points, start_jd = PRODUCTS[format]
    (item,) = vclass.read(write_columns(tmp_path / "p.csv", header, *columns))
    check(item, format, points, start_jd)


def test_gaia_wide_tables_give_each_band(tmp_path):
    path = write_columns(
        tmp_path / "g.csv",
        "source_id,g_transit_time,g_transit_flux,bp_obs_time,bp_flux",
        ZEROS + 5,
        DAYS,
        FLUX,
        1 + DAYS,
        FLUX,
    )
    green, blue = vclass.read(path)
    check(blue, "gaia", 600, 2455198.5, "5/BP")
    assert green.id == "5/G"


def test_period04_text_has_no_header(tmp_path):
    path = write_columns(tmp_path / "p04.dat", "", 2459000 + DAYS, MAG, ZEROS + 0.01, delimiter="\t")
    check(vclass.read(path)[0], "text", 600, 2459000)


@pytest.mark.parametrize("order", [1, -1])
def test_astrosynth_sets(tmp_path, order):
    star = np.column_stack([MAG, TIME_S])[:, ::order]
    np.save(tmp_path / "LightCurve_-1.npy", [star, star])
    np.save(tmp_path / "LightCurve_Class_-1.npy", [0.0, 1.0])
    (tmp_path / "object_meta.PVS").write_text("Size:2")
    items = vclass.read(tmp_path)
    check(items[1], "astrosynth", 600, None)
    assert [item.catalogue["astrosynth_class"] for item in items] == [0, 1]


def test_pickles_are_never_loaded(tmp_path):
    np.save(tmp_path / "LightCurve_0.npy", np.array([{"a": 1}]))
    with pytest.raises(ReadError, match="pickled"):
        vclass.read(tmp_path)
