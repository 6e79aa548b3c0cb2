import shutil
import sqlite3
from contextlib import closing

import pytest
from making import labels_of, write_columns, write_star

from vclass import Project
from vclass.core.errors import ProjectError, ReadError, UsageError
from vclass.workflows.items import importing, links


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_importing_twice_adds_nothing_wherever_the_file_lies(project, stars, tmp_path):
    assert project.add(stars).added == 0
    report = project.add(shutil.copytree(stars, tmp_path / "copy"))
    assert report.added == 0
    assert report.known == 6
    assert len(project) == 6


def test_a_second_item_of_an_object_gives_both_a_part(project, tmp_path):
    project.label("star0", "nov")
    project.add(write_star(tmp_path / "later" / "star0.txt", seed=99))
    assert labels_of(project) == {"star0/star0.csv": "nov"}
    with pytest.raises(UsageError, match="several items"):
        project.label("star0", 1)


def test_undo_and_redo_survive_a_restart(project):
    project.label("star0", "nov")
    project.label("star0", 1)
    project.note("star0", "look again")
    project.undo()
    project.close()
    with Project(project.store.path) as again:
        states = []
        for step in (again.undo, again.undo, again.undo, again.redo, again.redo, again.redo, again.redo):
            step()
            states.append(again.store.labels.state(1)[::7])
    nov, pulsator, noted = ("nov", None), ("pulsator", None), ("pulsator", "look again")
    empty = (None, None)
    assert states == [nov, empty, empty, empty, nov, pulsator, noted]  # the third undo is that of the import


def test_a_new_step_ends_the_redo_and_events_are_only_appended(project):
    project.label("star0", 0)
    project.undo()
    project.label("star1", 1)
    assert project.redo() is None
    assert [event.type for event in project.store.events.history([1])[1]] == ["label", "undo"]
    with pytest.raises(sqlite3.IntegrityError, match="only appended"):
        sql(project.store.path, "DELETE FROM events")


def test_unsure_keeps_the_label_and_clear_keeps_the_note(project):
    project.label("star0", 0)
    project.note("star0", "odd")
    project.mark_unsure("star0")
    assert project.store.labels.state(1).label == "nov"
    assert project.store.labels.state(1).unsure
    project.clear("star0")
    state = project.store.labels.state(1)
    assert state.label is None
    assert not state.unsure
    assert state.note == "odd"


def test_a_prediction_is_no_label_until_accepted(project):
    project.label("star1", "nov")
    project.predict()
    assert labels_of(project) == {"star1": "nov"}
    project.accept([4])
    event = project.store.events.history([4])[4][0]
    assert event.value == "pulsator"
    assert event.origin == "accepted"
    assert event.who == "ada"
    assert event.model.split()[0] == "pulsation"


@pytest.mark.parametrize(
    ("where", "numbers"),
    [
        ("unlabelled", "2345"),
        ("pulsator", "035"),
        ("disagree", "01"),
        ("label = 1 or (snr > 10 and not id = star5)", "013"),
        ("label != nov and p_nov >= 0.5", "024"),
        ("unsure", "2"),
        ("label != predicted and labelled", "01"),
        ('note ~ "\'; DROP"', "3"),
        ("STAR4", "4"),
        ("%", ""),
        ("note = ''", "01245"),
    ],
)
def test_filters(project, where, numbers):
    project.predict()
    project.label("star0", 1)
    project.label("star1", 0)
    project.mark_unsure("star2")
    project.note("star3", "'; DROP TABLE items; --")
    assert [id[-1] for id in project.table(where)["id"]] == list(numbers)


@pytest.mark.parametrize(
    "where",
    [
        "snr >",
        "snr > many",
        "(unsure",
        "colour = red",
        "label = comet",
        "unsure )",
        "snr / colour > 1",
        "snr > 2 * ",
        "(" * 900,
    ],
)
def test_a_bad_filter_is_refused(project, where):
    with pytest.raises(UsageError):
        project.table(where)


@pytest.mark.parametrize(
    ("where", "numbers"),
    [
        ("mine > theirs", "2"),
        ("mine = theirs", "0"),
        ("theirs = '' or abs(mine / theirs - 1) > 0.01", "12345"),
        ("(mine + 1) * 2 >= 8 and not mine-theirs>1", "3"),
        ("-mine^2 < -8", "23"),
        ("log10(mine) < 0.4 and (mine > 1.5 or unsure)", "1"),
        ("BP-RP - mine < -1", "123"),
        ("'BP-RP' > 0.55", "13"),
        ("mine / 0 > 1e300", "0123"),
        ("kind = other", "02"),
        ("kind != other", "1345"),
    ],
)
def test_filters_compare_columns_and_compute(project, tmp_path, where, numbers):
    lines = ["id,mine,theirs,BP-RP,kind,other", "star0,1,1,0.5,EW,ew", "star1,2,4,0.6,EA,EB", "star2,3,1.5,0.5,RR,RR"]
    (tmp_path / "c.csv").write_text("\n".join([*lines, "star3,4,,0.7,,"]))
    project.add_catalogue(tmp_path / "c.csv")
    assert [id[-1] for id in project.table(where)["id"]] == list(numbers)


def test_sorting_is_natural_with_empty_cells_last(project, tmp_path):
    project.add(write_star(tmp_path / "star10.csv"))
    project.label("star3", 1)
    project.label("star5", 0)
    assert project.store.select(sort="id", descending=True).tolist() == [7, 6, 5, 4, 3, 2, 1]
    project.predict()
    assert list(project.table()["p_nov"][project.store.select(sort="p_nov") - 1]) == sorted(project.table()["p_nov"])
    assert project.store.select(sort="label").tolist()[:3] == [6, 4, 1]


def test_classes_can_be_added_and_renamed_without_changing_labels(project):
    project.label("star1", 1)
    project.store.add_class("eclipsing")
    project.store.retitle_class("pulsator", "sdBV")
    project.label("star2", 2)
    project.label("star3", "SDBV")
    project.predict()
    assert labels_of(project) == {"star1": "pulsator", "star2": "eclipsing", "star3": "pulsator"}
    with pytest.raises(UsageError, match="mistaken"):
        project.store.retitle_class("nov", "Pulsator")


def test_a_catalogue_column_cannot_hide_a_built_in_one(project, tmp_path):
    project.import_labels(write_columns(tmp_path / "c.csv", "id,snr,gaia", ["star0"], [3.5], ["5284240582308398081"]))
    row = project.table()[0]
    assert (row["catalogue_snr"], row["gaia"]) == (3.5, "5284240582308398081")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: sql(path, "PRAGMA application_id = 1"), "not a vclass project"),
        (lambda path: path.write_bytes(path.read_bytes()[:100_000]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:40_960] + b"\xff" * 30_000 + path.read_bytes()[70_960:]),
            "damaged",
        ),
        (lambda path: path.write_text("notes"), "not a vclass project"),
    ],
)
def test_a_damaged_or_newer_project_is_refused_untouched(project, spoil, cause):
    path = project.store.path
    project.close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(ProjectError, match=cause):
        Project(path, "pulsation")
    assert path.read_bytes() == before


def test_a_large_import_is_linked_can_be_found_again_and_packed(tmp_path, stars, monkeypatch):
    monkeypatch.setattr(importing, "LINKED_ABOVE_BYTES", 1000)
    with Project(tmp_path / "linked.vclass", "pulsation") as project:
        assert "linked" in str(project.add(stars))
        key = project.item("star1").key
        moved = stars.rename(tmp_path / "moved")
        with pytest.raises(ReadError, match="missing"):
            project.item("star1")
        write_star(moved / "star0.csv", seed=77)
        assert links.relink(project.store, tmp_path) == (5, 1)
        assert links.pack_items(project.store, project.store.select("star1"))[0] == 1
        write_star(moved / "star2.csv", seed=78)
        with pytest.raises(ReadError, match="has changed"):
            project.item("star2")
        shutil.rmtree(moved)
        assert project.item("star1").key == key
        report = project.predict()
        assert (report.predicted, len(report.failures)) == (1, 5)
