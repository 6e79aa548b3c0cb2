"""Starting a training run in a child process, and following it.

In a thread, TensorFlow would stall the window, and could be neither stopped nor made to give back its memory.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vclass.core.errors import Cancelled, VclassError
from vclass.core.processes import start_module, stop
from vclass.core.progress import Progress
from vclass.learning.training.job import CANCEL, EVENTS, LOG, MODEL, Job

WORKER = "vclass.workflows.training.worker"
HOW_TO_GET_TRAINING = 'Training needs the extra "train". In the vclass folder, run: pip install ".[train]"'
_running: set[subprocess.Popen[bytes]] = set()


def can_train() -> bool:
    return all(find_spec(name) for name in ("tensorflow", "tf2onnx"))


def supervise(
    job: Job, progress: Progress, on_epoch: Callable[[dict[str, float]], None] = lambda scores: None
) -> bytes:
    """The trained model. Cancelling keeps the best epoch so far, or raises `Cancelled` if there is none."""
    if not can_train():
        raise VclassError(HOW_TO_GET_TRAINING)
    with tempfile.TemporaryDirectory(prefix="vclass-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        job.write(folder)
        (folder / EVENTS).touch()
        with (folder / LOG).open("wb") as log:
            worker = start_module(WORKER, [str(folder), str(os.getpid())], log, niceness=19)
        _running.add(worker)
        try:
            outcome = _follow(worker, folder, progress, on_epoch)
        finally:
            stop(worker)
            _running.discard(worker)
        if "done" in outcome:
            return (folder / MODEL).read_bytes()
        if "cancelled" in outcome:
            raise Cancelled("Training was cancelled before its first epoch ended, so there is no model.")
        raise VclassError(outcome.get("error") or _post_mortem(worker.returncode, folder))


def kill_workers() -> None:
    """For closing the app without waiting for an export."""
    for worker in list(_running):
        worker.kill()


def _follow(
    worker: "subprocess.Popen[bytes]", folder: Path, progress: Progress, on_epoch: Callable[[dict[str, float]], None]
) -> dict[str, Any]:
    has_epoch, unfinished = False, ""
    with (folder / EVENTS).open() as events:
        while True:
            ended = worker.poll() is not None
            *lines, unfinished = (unfinished + events.read()).split("\n")
            for event in map(json.loads, lines):
                if "progress" in event:
                    progress.report(*event["progress"])
                elif "epoch" in event:
                    has_epoch = True
                    on_epoch(event["epoch"])
                else:
                    return dict(event)
            if ended:
                return {}
            if progress.cancel.is_set():
                if not has_epoch:
                    return {"cancelled": True}
                (folder / CANCEL).touch()
            time.sleep(0.05)


def _post_mortem(status: int, folder: Path) -> str:
    if status < 0:
        return f"The training process was killed (signal {-status}), perhaps for lack of memory. Nothing was changed."
    lines = (folder / LOG).read_text(errors="replace").strip().splitlines()
    return f"The training process crashed. Nothing was changed. Its last words: {' '.join(lines[-3:]) or status}"
