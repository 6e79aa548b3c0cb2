"""Run vclass from a fresh clone, with only Python installed.

    python run.py demo      or any other vclass command
    python run.py test      the tests; further words go to pytest
    python run.py tool …    any program of the locked environment, such as ruff

The first call installs uv into .uv and the locked dependencies into .venv.
"""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = ROOT / ".uv" / ("Scripts" if os.name == "nt" else "bin")
MIN_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}
SUPPORTED = (
    "vclass runs with Python 3.11 to 3.13 on Linux with glibc 2.34 or later (2.39 on ARM), "
    "macOS 14 or later on Apple silicon, and 64-bit Windows on Intel or AMD."
)


def version_of(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".")[:2] if part.isdecimal())


def unsupported() -> str:
    """What this machine has that the libraries are not built for, or nothing."""
    system, machine = platform.system(), platform.machine()
    if not (3, 11) <= version_of(platform.python_version()) <= (3, 13):
        return f"Python {platform.python_version()}"
    if system == "Linux" and machine in MIN_GLIBC:
        library, version = platform.libc_ver()
        if library != "glibc":
            return "a Linux without glibc"
        return "" if version_of(version) >= MIN_GLIBC[machine] else f"glibc {version}"
    if (system, machine) == ("Darwin", "arm64"):
        version = platform.mac_ver()[0]
        return "" if version_of(version) >= (14,) else f"macOS {version}"
    if (system, machine) == ("Windows", "AMD64"):
        return "" if sys.maxsize > 2**32 else "a 32-bit Python"
    return "an Intel Mac, or a Python for one" if system == "Darwin" else f"{system} on {machine}"


def main(words: list[str]) -> int:
    if found := unsupported():
        print(f"{SUPPORTED} This is {found}.", file=sys.stderr)
        return 1
    if not any(SCRIPTS.glob("uv*")):
        venv.create(SCRIPTS.parent, with_pip=True)
        subprocess.run([SCRIPTS / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    if words[:1] == ["test"]:
        command = ["pytest", *words[1:]]
    else:
        command = words[1:] if words[:1] == ["tool"] else ["vclass", *words]
    uv = [str(SCRIPTS / "uv"), "run", "--frozen", "--all-extras", "--project", str(ROOT), "--python", sys.executable]
    return subprocess.run([*uv, *command], cwd=ROOT if words[:1] == ["test"] else None).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
