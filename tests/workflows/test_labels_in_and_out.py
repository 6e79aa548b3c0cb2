import pytest
from astropy.table import Table
from hypothesis import given
from hypothesis import strategies as st
from making import labels_of, read_csv, synthetic_project, write_columns, write_star

import vclass
from vclass import Project
from vclass.core.errors import Cancelled, ReadError
from vclass.core.progress import Progress
from vclass.workflows.labels.label_import import plan_labels
from vclass.workflows.output.export import export

ODD_IDS = ["5284240582308398081", "0042", "=1+1", "<b>$x^$", "#7", "étoile, 2", "1e5"]
WANTED = {"star0": "nov", "star1": "pulsator"}


@pytest.mark.parametrize(
    "text",
    [
        "id,label\nstar0,nov\nstar1,pulsator\n",
        "star0 0\nstar1 1\n",
        "star0,nov\nstar1,Pulsator",
        "\ufeffMy labels\r\n\r\nNAME;a;CLASS\r\nstar0;2,5;NOV\r\n;;\r\nstar1;2,6;1\r\n",
        "label\tfile\n0.0\tstar0.csv\n1.0\tdata/star1.csv\n",
        "id,label\nstar2,\nstar0,nov\nstar1,pulsator\n",
        "star0 2.42 0.17 0.05 7.17 0\nstar1 2.42D0 0.15 0.11 8.36 1\n",
    ],
)
def test_label_tables_as_people_save_them(project, tmp_path, text):
    (tmp_path / "labels.txt").write_bytes(text.encode())
    plan = project.import_labels(tmp_path / "labels.txt")
    assert labels_of(project) == WANTED
    assert plan.unmatched == []
    assert plan.unknown == []
    assert set(project.table("labelled")["label_origin"]) == {"imported"}


def test_text_that_is_not_utf8_is_refused(project, tmp_path):
    (tmp_path / "labels.csv").write_bytes("id,label,note\nstar0,0,été\n".encode("latin-1"))
    with pytest.raises(ReadError, match="UTF-8"):
        project.import_labels(tmp_path / "labels.csv")


def test_problems_are_reported_before_anything_changes(project, tmp_path):
    project.label("star0", 1)
    path = write_columns(tmp_path / "l.csv", "id,label", ["star0", "star1", "ghost", "star2"], ["nov", 1, 0, "comet"])
    plan = plan_labels(project.store, path)
    assert plan.unmatched == ["ghost"]
    assert plan.conflicts == ["star0 (nov against pulsator)"]
    assert plan.unknown == ["star2 ('comet')"]
    assert labels_of(project) == {"star0": "pulsator"}
    plan.apply(project.store, "ada")
    assert (labels_of(project), list(project.table("conflict")["id"])) == ({"star1": "pulsator"}, ["star0"])
    project.label("star0", 1)
    assert project.import_labels(path).changes == []
    project.undo()
    project.undo()
    assert labels_of(project) == {"star0": "pulsator"}


@pytest.fixture
def odd(tmp_path):
    """Two projects with the same items, whose ids a careless program would change."""
    with Project(tmp_path / "a.vclass", "pulsation") as first, Project(tmp_path / "b.vclass", "pulsation") as second:
        for n, name in enumerate(ODD_IDS):
            for project in (first, second):
                project.add(write_star(tmp_path / f"{n}.txt", seed=n), object=name)
        yield first, second


@pytest.mark.parametrize("suffix", ["csv", "ecsv", "vot", "fits"])
def test_an_export_imports_again_to_the_same_labels(odd, tmp_path, suffix):
    first, second = odd
    first.predict()
    for n, name in enumerate(ODD_IDS[:-1]):
        first.label(name, n % 2)
    first.note("0042", '=cmd() "µ", a\\b\nsecond line')
    first.mark_unsure("1e5")
    first.export(tmp_path / f"out.{suffix}")
    plan = second.import_labels(tmp_path / f"out.{suffix}")
    assert (plan.unmatched, plan.catalogue) == ([], {})
    for column in ("id", "label", "note", "unsure"):
        assert list(second.table()[column]) == list(first.table()[column])
    if suffix != "csv":
        assert Table.read(tmp_path / f"out.{suffix}")["peak_uhz"].unit == "uHz"


NOTES = st.text(st.characters(categories=("L", "N", "P", "S")) | st.sampled_from(" \n\t,;'\"=#"), max_size=20).map(
    str.strip
)


@given(notes=st.lists(NOTES, min_size=7, max_size=7))
def test_any_note_survives_csv_and_none_is_a_formula(odd, tmp_path, notes):
    from vclass.tables.input_file import InputFile
    from vclass.tables.labels.rows import read_label_rows

    for name, note in zip(ODD_IDS, notes, strict=True):
        odd[0].note(name, note)
    odd[0].export(tmp_path / "out.csv")
    assert [(row.id, row.note) for row in read_label_rows(InputFile.open(tmp_path / "out.csv"))] == list(
        zip(ODD_IDS, notes, strict=True)
    )
    rows = read_csv(tmp_path / "out.csv")
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    assert [row["id"] for row in rows[:2]] == ODD_IDS[:2]


def test_figures_show_ids_as_typed(odd, run, tmp_path):
    from vclass.workflows.output.grid import grid_pages

    (page,) = grid_pages(odd[0].store, odd[0].store.select(), None)
    texts = [text.get_text().replace(r"\$", "$") for text in page.axes[0].texts]
    assert [text for text in texts if text in ODD_IDS] == ODD_IDS
    assert run("grid", odd[0].store.path, "-o", tmp_path / "g.png")[0] == 0


@pytest.mark.parametrize(("preset", "values"), [("d-II", {"visits": "1,3"}), ("m12", {"image_share": 0.5})])
def test_a_training_set_goes_out_and_in_as_folders(tmp_path, run, preset, values):
    with synthetic_project(tmp_path / "a.vclass", preset, 12, **values) as first:
        assert first.export(tmp_path / "set", format="folders") == 12
        assert run("import", tmp_path / "b.vclass", "--labels", tmp_path / "set")[0] == 0
        with Project(tmp_path / "b.vclass") as second:
            assert labels_of(second) == labels_of(first)


def test_the_history_has_every_event(project, tmp_path):
    project.label("star0", 0)
    project.label("star0", 1)
    project.undo()
    project.export(tmp_path / "h.csv", format="history")
    rows = read_csv(tmp_path / "h.csv")
    assert [(row["id"], row["type"], row["value"]) for row in rows] == [
        ("star0", "label", "nov"),
        ("star0", "label", "pulsator"),
        ("star0", "undo", ""),
    ]
    assert [row["supersedes"] for row in rows] == ["", rows[0]["uuid"], rows[1]["uuid"]]


def test_a_stopped_export_leaves_the_old_file(project, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    progress = Progress()
    progress.cancel.set()
    with pytest.raises(Cancelled):
        export(project.store, tmp_path / "out.csv", project.store.select(), progress=progress)
    assert (tmp_path / "out.csv").read_text() == "old"
    with pytest.raises(vclass.VclassError, match="project"):
        project.export(project.store.path, format="csv")
