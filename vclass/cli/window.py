"""The commands that open the window."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from vclass.core.errors import VclassError
from vclass.sciences.table import all_tasks, get_task


def open_window(paths: list[Path], demo: str | None = None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise VclassError(
            "There is no display to open the window on. 'vclass --help' lists the commands that need none."
        )
    from vclass.gui.shell.app import run

    return run(paths, demo)


def demo(args: Namespace) -> int:
    return open_window([], get_task(args.task or next(iter(all_tasks()))).name)
