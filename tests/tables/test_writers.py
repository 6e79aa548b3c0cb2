import pytest
from astropy.table import Table

from vclass.tables import writers

TYPES = {"id": str, "number": int, "note": str}


@pytest.mark.parametrize("extension", ["ecsv", "fits", "vot"])
@pytest.mark.parametrize("rows", [0, 8, 11])
def test_a_table_does_not_depend_on_how_it_is_cut_into_chunks(tmp_path, monkeypatch, extension, rows):
    records = [{"id": "s" * (n + 1), "number": n or None, "note": "é\n" if n == 7 else "a\\b"} for n in range(rows)]
    writers.write_table(whole := tmp_path / f"whole.{extension}", TYPES, records)
    monkeypatch.setattr(writers, "CHUNK_ROWS", 4)
    writers.write_table(cut := tmp_path / f"cut.{extension}", TYPES, iter(records))
    assert cut.read_bytes() == whole.read_bytes()
    assert len(Table.read(cut)) == rows


def test_no_whole_number_is_taken_for_a_blank_in_fits(tmp_path):
    writers.write_table(tmp_path / "a.fits", {"number": int}, [{"number": 999999}, {"number": None}])
    assert Table.read(tmp_path / "a.fits")["number"].tolist() == [999999, None]
