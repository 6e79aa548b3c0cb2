"""The manual's commands and code run as shown. Blocks marked `text` need the user's own files."""

import re
import shlex

import pytest
from making import ROOT

from vclass.cli.commands import COMMANDS
from vclass.workflows.training.supervisor import can_train

PAGES = {path.name: path for path in sorted((ROOT / "docs").glob("*.md"))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_commands(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "console")).splitlines():
        program, *words = shlex.split(line)
        if words[0] == "train" and not can_train():
            pytest.skip("needs the extra train")
        status, _, said = run(*words)
        assert (program, status) == ("vclass", 0), f"{line}\n{said}"


def test_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python.md", "python")[0], {})
    assert "pulsator" in (tmp_path / "labels.ecsv").read_text()


def test_every_command_is_listed():
    text = PAGES["commands.md"].read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in text] == []


@pytest.mark.parametrize(
    "path",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES.values()],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        page = path.parent / target if target else path
        assert page.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
