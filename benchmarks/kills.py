"""Kill a process at random moments of labelling, import, prediction and export, and count lost labels."""

import argparse
import csv
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

os.environ |= {"VCLASS_WORKERS": "1", "OPENBLAS_NUM_THREADS": "1"}  # forking wants a single thread

import onnxruntime  # noqa: F401 (loaded before forking, so that the kills hit work and not imports)

from vclass import Project
from vclass.learning.recipes import load_recipe
from vclass.sciences.item_files import write_item

STARS = load_recipe("d-I").changed(values={"visit_s": 1500}).sets[0]
WORK = ("label", "import", "predict", "export")


def add_stars(project, folder, numbers):
    folder.mkdir(exist_ok=True)
    for item, _ in STARS.items(numbers):
        write_item(item, folder)
    project.add(folder)


def victim(path, work, round_, pipe):
    """Does one kind of work for ever, with a label after each piece; tells each label before and after."""
    rng = random.Random(round_)
    with Project(path) as project:
        for step in count():
            if work == "import":
                first = 100_000 * (round_ + 1) + 5 * step
                add_stars(project, path.parent / f"{round_}-{step}", range(first, first + 5))
            elif work == "predict":
                project.store.models.forget(rng.sample(range(1, 41), 8))
                project.predict("rule" if step % 2 else None)
            elif work == "export":
                project.export(path.with_suffix(".csv"))
            row, label = rng.randint(1, 40), rng.choice(project.task.class_names)
            os.write(pipe, f"trying {row} {label}\n".encode())
            project.mark([row], "label", label)
            os.write(pipe, f"confirmed {row} {label}\n".encode())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, tally, expected = random.Random(args.seed), Counter(), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "p.vclass")
        with Project(path, "pulsation") as project:
            add_stars(project, Path(folder, "first"), range(40))
            project.predict("rule")
            project.export(path.with_suffix(".csv"))
        for round_ in range(args.kills):
            reading, writing = os.pipe()
            if not (child := os.fork()):
                victim(path, WORK[round_ % len(WORK)], round_, writing)
            os.close(writing)
            time.sleep(rng.uniform(0.02, 0.4))
            os.kill(child, signal.SIGKILL)
            tally["other endings"] += os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL
            tally["kills inside a write"] += Path(f"{path}-journal").exists()
            with open(reading) as lines:
                told = [line.split() for line in lines]
            expected |= {int(row): label for word, row, label in told if word == "confirmed"}
            tally["confirmed labels"] += sum(word == "confirmed" for word, _, _ in told)
            with Project(path) as project:
                stored = dict(project.store.labels.all())
                events = project.store.database.value("SELECT count(*) FROM events")
            if told and told[-1][0] == "trying" and stored.get(int(told[-1][1])) == told[-1][2]:
                expected[int(told[-1][1])] = told[-1][2]  # it was saved just before the kill
            tally["lost"] += sum(stored.get(row) != label for row, label in expected.items())
            tally["lost"] += max(tally["confirmed labels"] - events, 0)
            with open(path.with_suffix(".csv"), newline="") as file:
                rows = list(csv.reader(file))
            tally["broken exports"] += len(rows) < 41 or len(rows[-1]) != len(rows[0])
    print(f"{args.kills} kills: " + ", ".join(f"{number} {what}" for what, number in tally.items()))
    return bool(tally["lost"] or tally["broken exports"] or tally["other endings"] or not tally["confirmed labels"])


if __name__ == "__main__":
    sys.exit(main())
