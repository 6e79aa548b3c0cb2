"""Starting one of vclass's own modules as a child process."""

import os
import subprocess
import sys
from typing import IO, Any

import psutil

TUNING = {
    "OPENBLAS_NUM_THREADS": "1",
    "TF_CPP_MIN_LOG_LEVEL": "2",
    # glibc would hand every large array back to the system, and fault it in again for the next batch.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TRIM_THRESHOLD_": str(2**32),
}


def start_module(module: str, arguments: list[str], log: IO[bytes] | int, niceness: int) -> "subprocess.Popen[bytes]":
    """`multiprocessing` would run the user's script again, and in an installed app open a second window.

    There `sys.executable` is the launcher, which takes its module from the environment.
    """
    environment = {**TUNING, **os.environ}
    environment |= {"BRIEFCASE_MAIN_MODULE": module, "KERAS_BACKEND": "tensorflow"}
    # In a group of its own the child misses Ctrl-C, and is stopped in good order instead.
    apart: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        env=environment,
        **apart,
    )
    process = psutil.Process(child.pid)  # at a lower priority, so that the window stays quick
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or max(niceness, process.nice()))
    return child


def stop(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.communicate()
