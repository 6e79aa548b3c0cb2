"""Run vclass from a fresh clone, with only Python installed.

    python run.py demo      or any other vclass command
    python run.py test      the tests; further words go to pytest
    python run.py tool …    any program of the locked environment, such as ruff

The first call installs uv into .uv and the locked dependencies into .venv.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = ROOT / ".uv" / ("Scripts" if os.name == "nt" else "bin")


def main(words: list[str]) -> int:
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
