"""No confirmed label is lost: not by a kill, a full disk, a read-only folder or a second program."""

import os
import shutil
import subprocess
import sys
import tempfile

import pytest
from making import ROOT, labels_of

from vclass import Project, VclassError

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def python(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, timeout=120
    )


@posix
def test_kills_at_random_moments():
    done = subprocess.run(
        [sys.executable, ROOT / "benchmarks/kills.py", "--kills", "16"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "16 kills" in done.stdout
    assert " 0 lost" in done.stdout


def test_a_full_disk_is_an_error_and_loses_nothing(project):
    project.label("star0", 0)
    database = project.store.database
    database.value(f"PRAGMA max_page_count = {database.value('PRAGMA page_count')}")
    with pytest.raises(VclassError, match=r"Not saved.*disk is full"):
        project.note("star1", "x" * 100_000)
    assert project.store.labels.state(2).note is None
    database.value("PRAGMA max_page_count = 1000000")
    project.label("star1", 1)
    assert labels_of(project) == {"star0": "nov", "star1": "pulsator"}


@posix
@pytest.mark.parametrize("limit", [0, 10_000, 150_000])
def test_writes_that_the_system_refuses_fail_aloud(project, tmp_path, limit):
    project.label("star0", 0)
    (tmp_path / "old.csv").write_text("kept")
    code = (
        "import resource, sys; from vclass.cli import main, projects; limit = int(sys.argv[1]);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit));"
        "print(main.main(['label', sys.argv[2], 'star1', '1']),"
        " limit or main.main(['export', sys.argv[2], '-o', sys.argv[3]]))"
    )
    done = python(code, limit, project.store.path, tmp_path / "old.csv")
    assert done.stdout.split() == ["1", str(limit or 1)], done.stderr
    assert "Not saved" in done.stderr
    with Project(project.store.path) as again:
        assert labels_of(again) == {"star0": "nov"}
    assert (tmp_path / "old.csv").read_text() == "kept"
    assert not list(tmp_path.glob(".*"))


@posix
def test_a_read_only_folder_opens_but_takes_no_label(project):

    project.label("star0", 0)
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(project.store.path, folder)
        os.chmod(path, 0o666)
        os.chmod(folder, 0o555)
        code = (
            "import os, sys; from vclass.cli import main, projects, running;"
            "running.add_arguments(main.build_parser()[1]);"
            "os.geteuid() or os.seteuid(65534);"
            "print(len(projects.Project(sys.argv[1]).store.select('labelled')),"
            " main.main(['label', sys.argv[1], 'star1', '1']))"
        )
        done = python(code, path)
    assert done.stdout.split() == ["1", "1"], done.stderr
    assert "read-only" in done.stderr


def test_two_programs_write_at_once(project):
    code = "import sys, vclass; p = vclass.Project(sys.argv[1]); print(flush=True)\n"
    code += "[p.label('star0', n % 2) for n in range(60)]"
    with subprocess.Popen([sys.executable, "-c", code, project.store.path], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for n in range(61):
            project.label("star1", n % 2)
    assert other.returncode == 0
    assert labels_of(project) == {"star0": "pulsator", "star1": "nov"}
    assert project.store.database.value("SELECT count(*) FROM events") == 121
