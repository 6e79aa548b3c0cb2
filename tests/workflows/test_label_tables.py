import unicodedata
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from astropy.table import Table
from making import DATA, labels_of, needs_data, read_csv, write_columns, write_star

from vclass import Project
from vclass.core.errors import ReadError
from vclass.core.items import Item
from vclass.project.entry import Entry


@pytest.fixture
def take(project, tmp_path):
    def import_text(text):
        (tmp_path / "labels.csv").write_text(text, encoding="utf-8")
        return project.import_labels(tmp_path / "labels.csv")

    return import_text


@pytest.mark.parametrize(
    "text",
    [
        "id,label\nstar0,DAV\nstar1,DAV\nstar2,nov\n",
        "id,label,note\nstar0,DAV,bright\nstar1,DAV,faint\nstar2,nov,quiet\n",
        "star0,DAV\nstar1,DAV\nstar2,nov\n",
        "star0,DAV,bright\nstar1,DAV,faint\nstar2,nov,quiet\n",
        "id label\nstar0 DAV\nstar1 DAV\nstar2 nov\n",
        "# id label\nstar0 DAV\nstar1 DAV\nstar2 nov\n",
        "White dwarfs, March\nVersion,2\nid,label\nstar0,DAV\nstar1,DAV\nstar2,nov\n",
        "name,ra,dec,verdict\nstar0,1.5,2,DAV\nstar1,1.6,3,DAV\nstar2,1.7,4,nov\n",
        "| id | label |\n|---|---|\n| star0 | DAV |\n| star1 | DAV |\n| star2 | nov |\n",
    ],
)
def test_rows_with_unknown_classes_are_named(project, take, text):
    plan = take(text)
    assert labels_of(project) == {"star2": "nov"}
    assert plan.unknown == ["star0 ('DAV')", "star1 ('DAV')"]
    assert plan.unmatched == []


def test_a_table_without_any_known_class_names_every_row(take):
    assert take("id,label\nstar0,DAV\nstar1,DBV\n").unknown == ["star0 ('DAV')", "star1 ('DBV')"]


def test_a_first_row_that_matches_no_item_is_no_header(take):
    assert take("ghost,DAV\nstar1,DAV\nstar2,nov\n").unmatched == ["ghost"]


@pytest.mark.parametrize(
    "text",
    [
        'id,label,note\nstar0,nov,"odd\nstar1,pulsator,\nstar2,nov,\n',
        'id,label,note\nstar0,nov,"odd\nstar1,pulsator,\nstar2,nov,"fine"\n',
        'id,label,note\nstar0,nov,"\nstar1,pulsator,"\nstar2,nov,\n',
        'id,label,note\nstar0,nov,"odd',
        'id label note\nstar0 nov "odd one\nstar1 nov x\n',
    ],
)
def test_an_unclosed_quote_is_refused_with_its_line(project, take, text):
    with pytest.raises(ReadError, match="line 2 is not closed"):
        take(text)
    assert labels_of(project) == {}


def test_a_note_may_hold_quotes_and_lines(project, take):
    take('id,label,note\nstar0,nov,"two\nlines, really"\nstar1,1,5" away\n')
    assert list(project.table("labelled")["note"]) == ["two\nlines, really", '5" away']


@pytest.mark.parametrize("heading", ["sector", "flag", "predicted"])
def test_numbers_under_another_heading_are_no_labels(project, take, heading):
    plan = take(f"name,{heading}\nstar0,1\nstar1,0\n")
    assert labels_of(project) == {}
    assert len(plan.catalogue) == 2
    assert "No column holds labels" in plan.report()


@pytest.mark.parametrize(
    "text",
    [
        "name,ra,dec,verdict\nstar0,1.5,2,nov\nstar1,1.6,3,pulsator\n",
        "name,Urteil,ra\nstar0,nov,1.5\nstar1,pulsator,1.6\n",
        "Stern;Urteil\nstar0;nov\nstar1;pulsator\n",
        "name,status,mine\nstar0,1,nov\nstar1,1,pulsator\n",
        "name,class,mine\nstar0,DA,nov\nstar1,DB,pulsator\n",
        "name,prediction,mine\nstar0,pulsator,nov\nstar1,nov,pulsator\n",
        ",name,label\n0,star0,nov\n1,star1,pulsator\n",
        "id,name,label\n1,star0,nov\n2,star1,pulsator\n",
        "id\t\tlabel\nstar0\tnov\nstar1\t\t\tpulsator\n",
        "star0 2,42 0,17 0,05 7,17 0\nstar1 2,42 0,15 0,11 8,36 1\n",
    ],
)
def test_the_column_of_labels_is_found(project, take, text):
    take(text)
    assert labels_of(project) == {"star0": "nov", "star1": "pulsator"}


def test_two_columns_of_classes_are_a_question(take):
    with pytest.raises(ReadError, match="'ada' and 'bo'"):
        take("name,ada,bo\nstar0,nov,pulsator\n")


def test_a_table_of_predictions_gives_no_labels(project, stars, run, tmp_path):
    run("classify", stars, "--task", "pulsation", "-o", tmp_path / "out.csv")
    assert project.import_labels(tmp_path / "out.csv").labels == 0


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_match_across_unicode_forms(project, take, tmp_path, stored, typed):
    name = unicodedata.normalize(typed, "Mü1")
    project.store.add_items([Entry.of(Item(unicodedata.normalize(stored, "Mü1"), project.item("star0").data))])
    assert take(f"id,label\n{name},nov\n").labels == 1
    project.label(name, "pulsator")
    assert list(project.table(f"id = {name}")["label"]) == ["pulsator"]
    assert len(project.table(f"object ~ {name.upper()}")) == 1
    assert len(project.table(name[:-1])) == 1


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_with_titles_dates_gaps_and_several_sheets(project, tmp_path):
    project.add(write_star(tmp_path / "x.csv", seed=9), object="123456789012345")
    path = workbook(
        tmp_path / "labels.xlsx",
        about=[["Made in March"], ["by", "Ada"]],
        north=[
            ["Candidates"],
            [],
            [None, "Name", "Class", "TrainingItems", "G"],
            [None, "star0", 0, datetime(2024, 3, 1), 15.25],
            [],
            [None, 123456789012345, "Pulsator", datetime(2024, 3, 2, 20, 30), 16],
        ],
        south=[["id", "label"], ["star1", 1.0]],
    )
    plan = project.import_labels(path)
    assert labels_of(project) == {"star0": "nov", "star1": "pulsator", "123456789012345": "pulsator"}
    assert plan.catalogue == {
        1: {"TrainingItems": "2024-03-01", "G": 15.25},
        7: {"TrainingItems": "2024-03-02T20:30:00", "G": 16},
    }
    assert "'about'" in plan.report()


def test_a_merged_cell_labels_each_of_its_rows(project, tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "l.xlsx", a=[["id", "label"], ["star0", "nov"], ["star2"]]))
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "l.xlsx")
    project.import_labels(tmp_path / "l.xlsx")
    assert labels_of(project) == {"star0": "nov", "star2": "nov"}


@pytest.mark.parametrize(
    ("row", "cause"), [([5284240582308398081, "nov"], "store the ids as text"), (["star0", "=1-1"], "no saved value")]
)
def test_a_workbook_that_has_lost_a_value_is_refused(project, tmp_path, row, cause):
    with pytest.raises(ReadError, match=cause):
        project.import_labels(workbook(tmp_path / "l.xlsx", a=[["id", "label"], row]))


def test_a_header_of_unknown_words_is_named(take):
    assert "'ghost, DAV' is taken as the header" in take("ghost,DAV\nstar2,nov\n").report()


@pytest.mark.parametrize("name", ["l.fits", "l.csv"])
def test_whole_numbers_stored_as_floats_are_ids_and_codes(project, tmp_path, name):
    project.add(write_star(tmp_path / "x.csv", seed=9), object="44")
    Table({"id": [44.0, np.nan], "label": [1.0, np.nan]}).write(tmp_path / name)
    project.import_labels(tmp_path / name)
    assert labels_of(project) == {"44": "pulsator"}


def test_a_summary_of_the_resonances_package_goes_to_each_argument(tmp_path):
    time = np.arange(200) * 50.0
    rows = [("a", "3J-2+0-1", 2), ("a", "2J-1+0-1", 0), ("b", "2J-1+0-1", -2), ("c", "2J-1+0-1", 1)]
    rows += [("d", "2J-1+0-1", -1)]
    for n, (body, resonance, _) in enumerate(rows):
        columns = (time, 3 + np.sin(time / (300 + n)), 0 * time + 3.3, 0 * time + 0.1)
        write_columns(tmp_path / "run" / f"data-{body}-{resonance}.csv", "times,angle,a,e", *columns)
    rows += [("b", "3J-2+0-1", 0)]
    pure = [abs(status) == 2 for _, _, status in rows]
    summary = write_columns(tmp_path / "run/summary.csv", "name,resonance,status,pure", *zip(*rows, strict=True), pure)
    with Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(tmp_path / "run")
        plan = project.import_labels(summary)
        wanted = {"a/3J-2+0-1": "libration", "a/2J-1+0-1": "circulation", "b": "libration", "c": "switching"}
        assert labels_of(project) == wanted
        assert list(project.table("unsure")["id"]) == ["d"]
        assert plan.unmatched == ["b/3J-2+0-1"]


@needs_data
def test_a_real_summary_agrees_with_the_expected_classes(tmp_path):
    folder = DATA / "resonances-folder"
    with Project(tmp_path / "p.vclass", "resonance") as project:
        project.add(folder / "files")
        project.import_labels(folder / "files/summary.csv")
        got = {Path(row["source"]).name: row["label"] for row in project.table()}
    assert got == {row["file"]: row["class"] for row in read_csv(folder / "expected.csv")}
