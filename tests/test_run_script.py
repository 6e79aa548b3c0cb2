import platform
import runpy

import pytest
from making import ROOT


@pytest.mark.parametrize(
    ("system", "machine", "version", "found"),
    [
        ("Linux", "x86_64", "2.36", ""),
        ("Linux", "x86_64", "2.31", "glibc 2.31"),
        ("Linux", "aarch64", "2.36", "glibc 2.36"),
        ("Darwin", "arm64", "15.1", ""),
        ("Darwin", "arm64", "13.6", "macOS 13.6"),
        ("Darwin", "x86_64", "15.1", "an Intel Mac, or a Python for one"),
        ("Windows", "AMD64", "", ""),
        ("Windows", "ARM64", "", "Windows on ARM64"),
    ],
)
def test_an_unsupported_system_is_named_before_anything_is_installed(
    monkeypatch, capsys, system, machine, version, found
):
    script = runpy.run_path(str(ROOT / "run.py"))
    answers = {"system": system, "machine": machine, "libc_ver": ("glibc", version), "mac_ver": (version,)}
    for name, answer in answers.items():
        monkeypatch.setattr(platform, name, lambda answer=answer: answer)
    assert script["unsupported"]() == found
    if found:
        assert script["main"](["demo"]) == 1
        assert f"This is {found}." in capsys.readouterr().err
