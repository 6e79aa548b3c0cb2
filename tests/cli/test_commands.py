import json
import subprocess
import sys

import pytest
from making import TIME_S, labels_of, read_csv, write_columns, write_stars

import vclass

COLUMNS = "id object part source predicted p_nov p_pulsator model flags peak_uhz peak_ppt snr fap"
EXPORTED = "label label_code labelled_by label_origin labelled_at unsure conflict note"


def test_importing_vclass_loads_neither_qt_nor_tensorflow():
    code = "import sys, vclass; vclass.Project, vclass.classify, vclass.read\n"
    code += "print([m for m in ('PySide6', 'tensorflow') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_classify_names_what_it_cannot_read_and_writes_the_rest(run, stars, tmp_path):
    (stars / "empty.csv").touch()
    status, printed, said = run(
        "classify", stars, tmp_path / "gone.csv", "--task", "pulsation", "-o", tmp_path / "out.csv"
    )
    rows = read_csv(tmp_path / "out.csv")
    assert (status, printed) == (1, "")
    assert all(words in said for words in ("empty.csv: the file is empty", "gone.csv: no such file", "100%"))
    assert list(rows[0])[:13] == COLUMNS.split()
    assert [row["predicted"] for row in rows] == ["nov", "pulsator"] * 3
    assert float(rows[5]["peak_ppt"]) == pytest.approx(10, rel=0.05)
    with pytest.warns(UserWarning, match="empty"):
        assert list(vclass.classify(stars, task="pulsation")["p_nov"]) == [float(row["p_nov"]) for row in rows]


def test_inspect_lists_questions_and_classify_refuses_until_answered(run, stars, tmp_path):
    described = json.loads(run("inspect", stars / "star1.csv", "--json")[1])
    assert (described["format"], described["questions"]) == ("text", [])
    assert (
        described["items"][0].items() >= {"id": "star1", "kind": "light_curve", "points": 600, "cadence_s": 30}.items()
    )
    path = write_columns(tmp_path / "hours.csv", "t,flux", TIME_S / 3600, 1 + TIME_S % 7 / 1e3)
    assert "--time-unit" in json.loads(run("inspect", path, "--json")[1])["questions"][0]
    command = ("classify", path, "--task", "pulsation", "-o", tmp_path / "out.csv")
    assert (run(*command)[0], run(*command, "--time-unit", "h")[0]) == (1, 0)


def test_the_whole_path(run, stars, tmp_path):
    path = tmp_path / "p.vclass"
    for command in (
        ("import", path, "--task", "pulsation", stars),
        ("predict", path, "--model", "rule"),
        ("label", path, "star1", "1", "--as", "bo"),
    ):
        assert run(*command)[0] == 0
    assert run("export", path, "-o", tmp_path / "out.csv", "--where", "labelled")[0] == 0
    (row,) = read_csv(tmp_path / "out.csv")
    assert set(f"{COLUMNS} {EXPORTED}".split()) <= set(row)
    assert (
        row.items()
        >= {
            "id": "star1",
            "model": "rule",
            "label": "pulsator",
            "label_code": "1",
            "labelled_by": "bo",
            "label_origin": "human",
        }.items()
    )
    for view in ("spectrum", "curve", "fold", "sliding"):
        assert run("grid", path, "-o", tmp_path / f"{view}.png", "--view", view, "--where", "star1")[0] == 0
        assert (tmp_path / f"{view}.png").read_bytes().startswith(b"\x89PNG")


def test_a_long_grid_has_many_pages_and_the_report_its_sections(run, tmp_path):
    path = tmp_path / "p.vclass"
    for command in (
        ("synth", "nu6", "-n", 22, "-o", path),
        ("predict", path),
        ("grid", path, "-o", tmp_path / "g.pdf"),
        ("report", path, "-o", tmp_path / "r.pdf"),
    ):
        assert run(*command)[0] == 0
    assert (tmp_path / "g.pdf").read_bytes().count(b"/Type /Page ") == 2
    with vclass.Project(path) as project:
        assert (tmp_path / "r.pdf").read_bytes().count(b"/Type /Page ") == 1 + len(set(labels_of(project).values()))


def test_synth_into_a_folder_reads_back(run, tmp_path):
    assert run("synth", "d-I", "-n", 4, "--seed", 3, "-o", tmp_path / "set")[0] == 0
    truth = {row["id"]: row for row in read_csv(tmp_path / "set-truth.csv")}
    for item in vclass.read(tmp_path / "set"):
        assert f"/{truth[item.id]['label']}/" in item.source
        assert len(item.data.time_s) == 800
    assert len(truth) == 4


def test_a_task_of_the_users_own(run, stars, tmp_path):
    path = tmp_path / "own.vclass"
    assert run("import", path, stars, "--task", "mine", "--classes", "dull,lively")[0] == 0
    assert run("predict", path)[0] == 2
    for n in range(4):
        run("label", path, f"star{n}", n % 2)
    assert run("learn", path)[0] == 0
    with vclass.Project(path) as project:
        assert list(project.table()["predicted"]) == ["dull", "lively"] * 3


def test_a_thousand_files_with_fifty_broken(run, tmp_path):
    folder = write_stars(tmp_path / "stars", 1000)
    for n in range(0, 1000, 20):
        (folder / f"star{n}.csv").write_text(["", "time,flux\n"][n % 40 == 0])
    status, _, said = run("import", tmp_path / "p.vclass", folder)
    assert status == 1
    assert said.count("the file is empty") == 25
    assert said.count("no rows of data") == 25
    assert "Imported 950 items" in said


@pytest.mark.parametrize(
    "words",
    [
        "classify STARS -o out.csv",
        "classify STARS --task comets -o out.csv",
        "classify STARS --task pulsation --model nothing -o out.csv",
        "classify STARS --task pulsation --time-unit fortnights -o out.csv",
        "classify STARS --task pulsation -o nowhere/out.csv",
        "classify STARS/star0.csv --task pulsation -o STARS/star0.csv",
        "label PROJECT star0 comet",
        "label PROJECT ghost nov",
        "import PROJECT STARS --task resonance",
        "export PROJECT -o out.xyz",
        "export PROJECT -o out.csv --where snr>",
        "grid PROJECT -o out.png --view image",
        "synth d-I -n 0 -o out",
        "synth m12 -n 1 -o PROJECT",
        "clasify",
    ],
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(run, project, stars, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    status, _, said = run(*words.replace("STARS", str(stars)).replace("PROJECT", str(project.store.path)).split())
    assert status == 2
    assert "Traceback" not in said
    assert list(tmp_path.glob("out*")) == []


def test_the_list_of_commands_needs_no_science():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "vclass", "-h"], capture_output=True, text=True)
    assert "classify" in done.stdout
    assert "numpy" not in done.stderr
