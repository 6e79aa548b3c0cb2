import os

import pytest
import requests
from archive_server import Archives, send_to_loopback
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
requests.adapters.HTTPAdapter.send = send_to_loopback


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        (home / kind.lower()).mkdir()
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("VCLASS_USER", "ada")


@pytest.fixture
def archives():
    with Archives() as server:
        yield server


@pytest.fixture
def stars(tmp_path):
    from making import write_stars

    return write_stars(tmp_path / "stars")


@pytest.fixture
def project(tmp_path, stars):
    from vclass import Project

    with Project(tmp_path / "stars.vclass", "pulsation") as opened:
        opened.add(stars)
        yield opened


@pytest.fixture
def run(capsys):
    """Run a command in this process; gives its exit status, output and messages."""
    from vclass.cli.main import main

    def command(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command
