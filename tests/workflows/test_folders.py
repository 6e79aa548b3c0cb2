import os
import unicodedata

import pytest
from making import write_star

import vclass
from vclass.core.errors import ReadError
from vclass.sciences import reading as registry


def written(folder, names):
    return [write_star(folder / name, seed=n) for n, name in enumerate(names)]


LAYOUTS = [
    {"WD1/lc.csv": "WD1", "WD2/lc.csv": "WD2"},
    {"Vega/lightcurve.csv": "Vega", "AE UMa/phot/V.csv": "AE UMa"},
    {"WD1/night1.csv": "WD1/night1.csv", "WD1/night2.csv": "WD1/night2.csv", "WD2/night1.csv": "WD2"},
    {"TIC 7/s01/lc.csv": "TIC 7/s01", "TIC 7/s02/lc.csv": "TIC 7/s02"},
    {"s01/TIC7.csv": "TIC7/s01", "s02/TIC7.csv": "TIC7/s02"},
    {"raw/vega.csv": "vega/raw", "mine/vega.csv": "vega/mine"},
    {"NGC6791/lc1.csv": "lc1", "NGC6791/lc2.csv": "lc2", "Simulations/run1.csv": "run1"},
]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: next(iter(layout)))
def test_ids_follow_the_names_and_not_the_order_of_import(tmp_path, layout):
    files = written(tmp_path / "in", layout)
    wanted = {str(file): id for file, id in zip(files, layout.values(), strict=True)}
    assert {item.source: item.id for item in vclass.read(tmp_path / "in")} == wanted
    assert {row["source"]: row["id"] for row in vclass.classify(files[::-1], "pulsation")} == wanted
    for n, order in enumerate((files, files[::-1])):
        with vclass.Project(tmp_path / f"{n}.vclass", "pulsation") as project:
            for file in order:
                project.add(file)
            assert {row["source"]: row["id"] for row in project.table()} == wanted


def test_any_folder_names_its_star_where_the_files_share_a_plain_name(tmp_path):
    written(tmp_path, ["vega/lc.csv", "sirius/lc.csv"])
    assert [item.id for item in vclass.read(tmp_path)] == ["sirius", "vega"]


def test_a_name_is_the_same_in_either_unicode_form(tmp_path):
    forms = [write_star(tmp_path / form / unicodedata.normalize(form, "Mü.csv")) for form in ("NFC", "NFD")]
    assert len({(item.object, item.key) for file in forms for item in vclass.read(file)}) == 1


def test_file_names_that_are_not_utf8_stay_apart(tmp_path):
    written(tmp_path, [os.fsdecode(name.encode("latin-1")) for name in ("Mü.csv", "Mö.csv")])
    assert len({item.object for item in vclass.read(tmp_path)}) == 2


def test_linked_folders_are_read_once(tmp_path):
    written(tmp_path, ["in/own/a.csv", "elsewhere/b.csv", "beside.csv"])
    for link, target in (("far", "elsewhere"), ("again", "elsewhere"), ("alias", "in/own"), ("up", ".")):
        (tmp_path / "in" / link).symlink_to(tmp_path / target)
    assert sorted(item.id for item in vclass.read(tmp_path / "in")) == ["a", "b"]


def test_too_many_lines_are_refused_without_parsing_them(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "MAX_ITEM_POINTS", 1000)
    (tmp_path / "long.csv").write_text("time_s,flux\n" + "1.5,2.5\n" * 50_000 + "this row, would be, refused\n" * 9000)
    with pytest.raises(ReadError, match="59,001 lines, over the limit"):
        vclass.read(tmp_path / "long.csv")
