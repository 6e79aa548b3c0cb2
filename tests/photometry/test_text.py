import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import TIME_S, sine_ppt, write_columns

import vclass
from vclass.core.errors import OpenQuestion, ReadError
from vclass.photometry.spectrum.peaks import search_peaks
from vclass.resonance.readers import image
from vclass.tables import input_file, rows

PPT = sine_ppt()
CAMERA_S = TIME_S + np.random.default_rng(0).uniform(0, 0.5, len(TIME_S))
ROWS = [[f"{2459000.5 + t / 86400:.8f}", f"{1500 * (1 + p / 1000):.4f}"] for t, p in zip(TIME_S, PPT, strict=True)]


def text(header="BJD,flux", delimiter=",", rows=ROWS, end="\n"):
    return end.join([header.replace(",", delimiter), *map(delimiter.join, rows)]) + end


FORMS = {
    "clean": text(),
    "semicolons and decimal commas": text(delimiter=";").replace(".", ","),
    "blanks and decimal commas": text(delimiter=" ").replace(".", ","),
    "quoted decimal commas": text(rows=[[f'"{cell.replace(".", ",")}"' for cell in row] for row in ROWS]),
    "thousands": text(delimiter=";", rows=[[t, f"{float(f):,.4f}"] for t, f in ROWS]),
    "tabs": text(delimiter="\t"),
    "upper case": text("BJD,FLUX"),
    "title": "Run 7 of 12 March 2024\n\n" + text(),
    "units row": text("time,flux\nd,e-/s"),
    "empty rows": text().replace("\n", "\n,\n\n", 5),
    "byte-order mark": "\ufeff" + text(),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "Fortran": text(delimiter=" ", rows=[[f"{float(cell):.15E}".replace("E", "D") for cell in row] for row in ROWS]),
    "unsorted": text(rows=ROWS[::-1]),
    "repeated": text(rows=ROWS + ROWS[:50]),
    "header in a comment": text("# BJD,flux", " "),
    "no header": text("", " "),
    "limits and placeholders": text(rows=[*ROWS, ["2459001.1", "<12.8"], ["2459001.2", "-9999"], ["2459001.3", ""]]),
    "cut off": text() + "24590",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, form):
    (tmp_path / "star.txt").write_bytes(FORMS[form].encode())
    (item,) = vclass.read(tmp_path / "star.txt")
    assert item.data.time_s == pytest.approx(TIME_S, abs=0.01)
    assert item.data.flux_ppt == pytest.approx(PPT - np.median(PPT), abs=0.01)
    assert item.data.start_jd == pytest.approx(2459000.5, abs=1e-6)


@given(
    delimiter=st.sampled_from([",", ";", "\t", " ", "|"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "My star\n", "# made on 2024-01-02\n"]),
    count=st.sampled_from([6, 50, 1200]),
    comma=st.booleans(),
    seed=st.integers(0, 999),
)
def test_any_mix_of_forms_gives_the_same_numbers(tmp_path, delimiter, end, title, count, comma, seed):
    rng = np.random.default_rng(seed)
    time_s, ppt = np.arange(count) * 20.5, rng.normal(0, 5, count).round(4)
    body = text(
        "time (s),flux (ppt)", delimiter, [[f"{time_s[n]:.1f}", f"{ppt[n]:.4f}"] for n in rng.permutation(count)], end
    )
    (tmp_path / "any.dat").write_bytes(
        (title + (body.replace(".", ",") if comma and delimiter != "," else body)).encode()
    )
    (item,) = vclass.read(tmp_path / "any.dat")
    assert item.data.time_s == pytest.approx(time_s)
    assert item.data.flux_ppt == pytest.approx(ppt - np.median(ppt), abs=1e-4)


@given(st.one_of(st.binary(max_size=200), st.text('0123456789.,;\t \n"#etimflux-', max_size=200).map(str.encode)))
def test_rubbish_gives_items_or_a_read_error(tmp_path, content):
    from vclass.sciences.reading import read_file

    (tmp_path / "rubbish").write_bytes(content)
    try:
        outcome = len(read_file(tmp_path / "rubbish"))
    except ReadError as error:
        outcome = len(str(error))
    assert outcome > 0


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("flux", 5000 * (1 + PPT / 1000)),
        ("mag", 14 - 2.5 * np.log10(1 + PPT / 1000)),
        ("dmag (mmag)", -2500 * np.log10(1 + PPT / 1000)),
        ("rel_flux", PPT / 1000),
        ("flux_ppm", PPT * 1000),
    ],
)
@pytest.mark.parametrize(
    ("time_header", "unit_s"), [("bjd_sec", 1), ("time_d", 86400), ("time [min]", 60), ("hours", 3600)]
)
def test_a_10_ppt_sine_reads_10_in_any_units(tmp_path, header, values, time_header, unit_s):
    (item,) = vclass.read(write_columns(tmp_path / "s.csv", f"{time_header},{header}", TIME_S / unit_s, values))
    peak = search_peaks(item.data).peak
    assert (peak.frequency_uhz, peak.amplitude_ppt) == pytest.approx((3000, 10), rel=0.01)
    assert np.corrcoef(item.data.flux_ppt, PPT)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("header", "columns", "option", "answer"),
    [
        ("time,flux", (TIME_S / 3600, 1 + PPT / 1000), "--time-unit", {"time_unit": "h"}),
        ("t,flux", (55000 + TIME_S / 3, 1 + sine_ppt(TIME_S / 3) / 1000), "--time-unit", {"time_unit": "s"}),
        ("time_s,y", (TIME_S, PPT), "--value-kind", {"value_kind": "ppt"}),
        (
            "time_s,a1,a2",
            (TIME_S, 1 + sine_ppt(amplitude=0, seed=1) / 1000, 1 + PPT / 1000),
            "--value-column",
            {"value_column": "3"},
        ),
        ("n,x,y,flux", (TIME_S * 0, CAMERA_S, CAMERA_S, 1 + PPT / 1000), "--time-column", {"time_column": "X"}),
    ],
)
def test_an_ambiguous_file_asks_and_the_option_answers(tmp_path, header, columns, option, answer):
    path = write_columns(tmp_path / "s.csv", header, *columns)
    with pytest.raises(OpenQuestion, match=option):
        vclass.read(path)
    assert search_peaks(vclass.read(path, **answer)[0].data).peak.frequency_uhz == pytest.approx(3000, rel=0.01)


def test_assumptions_and_dropped_rows_are_shown(tmp_path):
    values = np.r_[14 + PPT[:-2] / 1000, 99.99, np.nan]
    reading = " ".join(vclass.read(write_columns(tmp_path / "s.txt", "", CAMERA_S, values, delimiter=" "))[0].reading)
    for words in ("in s (assumed)", "as mag (assumed)", "1 rows with a placeholder", "1 rows with a blank"):
        assert words in reading


@pytest.mark.parametrize("count", [30, 600])
def test_objects_and_bands_become_items_with_ids_as_written(tmp_path, count):
    ids = np.repeat(["5284240582308398081", "007", "007"], count)
    bands = np.repeat(["1", "1", "2"], count)
    path = write_columns(
        tmp_path / "many.csv",
        "source_id,time_s,flux,band",
        ids,
        np.tile(TIME_S[:count], 3),
        np.tile(1000 + PPT[:count], 3),
        bands,
    )
    assert [(item.id, len(item.data.time_s)) for item in vclass.read(path)] == [
        ("5284240582308398081", count),
        ("007/1", count),
        ("007/2", count),
    ]


def test_nights_are_joined_as_visits(tmp_path):
    for night in (3, 1):
        write_columns(
            tmp_path / f"night{night}.csv",
            "jd,mag",
            2459000.0 + night + TIME_S / 86400,
            14 + night + sine_ppt(seed=night) / 1000,
        )
    (item,) = vclass.read(tmp_path, object="CS 1246", join=True)
    assert item.id == "CS 1246"
    assert item.data.visit_starts.tolist() == [0, 600]
    assert item.data.start_jd == 2459001
    assert item.data.time_s[600] == pytest.approx(2 * 86400)


ANGLE = 20 + 100 * np.sin(np.arange(100) / 5)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("# time_yr angle_deg", (np.arange(100) * 1e3, ANGLE % 360)),
        ("time sigma", (np.arange(100) * 1e3, ANGLE)),
        ("t_kyr phi", (np.arange(100.0), np.radians(ANGLE))),
        ("", (np.arange(100) * 1e3, ANGLE % 360)),
        ("", (np.arange(100) * 1e-3, np.cos(np.radians(ANGLE)), np.sin(np.radians(ANGLE)), ANGLE % 360)),
    ],
    ids=["plain", "signed", "radians", "bare", "res_arg"],
)
def test_angles_in_any_form(tmp_path, header, columns):
    (item,) = vclass.read(write_columns(tmp_path / "res_arg_01", header, *columns, delimiter=" "))
    assert item.data.angle_deg == pytest.approx(ANGLE % 360, abs=1e-3)
    assert item.data.time_yr == pytest.approx(np.arange(100) * 1e3)


def test_gzip(tmp_path):
    (tmp_path / "star.csv.gz").write_bytes(gzip.compress(text().encode()))
    assert [(item.id, len(item.data.time_s)) for item in vclass.read(tmp_path / "star.csv.gz")] == [("star", 600)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"time,flux\n", "no rows"),
        ("a.csv", text(rows=[[t, "nan"] for t, _ in ROWS]).encode(), "every value is NaN"),
        ("a.csv", text(rows=[[t, "7"] for t, _ in ROWS]).encode(), "constant"),
        ("a.csv", text("time,angle", rows=[[t, "7"] for t, _ in ROWS]).encode(), "angle is constant"),
        ("a.csv", text(rows=ROWS[:3]).encode(), "only 3 usable"),
        ("a.csv", text(rows=[[t[:11], f] for t, f in ROWS]).encode(), "share a time"),
        ("a.csv", text().encode("utf-16"), "UTF-8"),
        ("a.csv", b"time;flux\n" + b"1;1,234\n" * 9, "decimal comma or thousands"),
        ("a.csv", ("# M\xfc\n" + text()).encode("latin-1"), r"not UTF-8 text \(line 1\)"),
        ("a.csv", text("phase,flux", rows=[[str(n / 600), f] for n, (_, f) in enumerate(ROWS)]).encode(), "folded"),
        ("a.zip", b"PK\x03\x04" + bytes(99), "zip archive"),
        ("a.tar.gz", gzip.compress(b"a".ljust(257, b"\0") + b"ustar" + bytes(999)), "tar archive"),
        ("a.h5", b"\x89HDF\r\n" + bytes(99), "HDF5"),
        ("a.bin", bytes(range(256)), "binary file"),
        ("bin.dat", np.array([12, 0, 0, 0, 12, 50], "<i4").tobytes() + bytes(99), "SWIFT output in double precision"),
        ("a.csv.gz", gzip.compress(text().encode())[:900], "truncated"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "truncated"),
        ("a.fits", b"SIMPLE  =                    T", "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadError, match=f"{name}.*{cause}"):
        vclass.read(tmp_path / name)


def test_limits_refuse(tmp_path, monkeypatch):
    from PIL import Image

    (tmp_path / "a.csv").write_text(text())
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text().encode()))
    Image.linear_gradient("L").save(tmp_path / "a.png")
    limits = (
        (rows, "MAX_ITEM_POINTS", "a.csv"),
        (input_file, "MAX_FILE_BYTES", "a.csv"),
        (input_file, "MAX_UNPACKED_BYTES", "a.csv.gz"),
        (image, "MAX_PIXELS", "a.png"),
    )
    for module, limit, name in limits:
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 100)
            with pytest.raises(ReadError, match="limit"):
                vclass.read(tmp_path / name)
