"""Every command, the Python API and the window, on a usual number of items and on ten times as many.

    python benchmarks/growth.py [-n 1200] [--only WORD]

Each step runs in a forked process of one worker, in which vclass is imported already. Times are processor time, and
memory is what the step adds (a training is another process). A step that `--only` leaves out still runs if later ones
build on it. For Linux.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import resource
import shlex
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

os.environ.update(VCLASS_WORKERS="1", OMP_NUM_THREADS="1", QT_QPA_PLATFORM="offscreen", VCLASS_USER="ada")

import vclass
from vclass.cli import files, items, models, photometry, projects, resonance, review  # noqa: F401
from vclass.cli.main import main as vclass_main

COMMANDS = """
inspect curves/star7.csv
classify curves --task pulsation -o curves.csv
+import p.vclass curves --task pulsation --link
import p.vclass curves
+predict p.vclass
+import p.vclass --catalogue catalogue.csv
import p.vclass --catalogue sky.csv --match sky
+import p.vclass --labels labels.csv
visits p.vclass --where 'g = 12' -o visits.csv
frequencies p.vclass --where 'g = 12' -o modes.csv
inject p.vclass --where 'id = star7' -n {few}
label p.vclass star7 pulsator
tag p.vclass star7 blended
undo p.vclass
classes p.vclass --add hybrid --under pulsator
classes p.vclass --rename nov=Quiet
card --project p.vclass
export p.vclass -o out.csv
export p.vclass -o out.ecsv
export p.vclass -o out.fits
export p.vclass -o out.vot
export p.vclass -o out.parquet
export p.vclass -o out.mrt
export p.vclass -o history.csv --format history
export p.vclass -o set --format folders
import p.vclass --labels out.csv --as bob
grid p.vclass -o grid.png
figure p.vclass star7 -o star.png
queue p.vclass -n 50
queue p.vclass --by unusual -n 50
progress p.vclass
learn p.vclass
evaluate p.vclass
+accept p.vclass --above 0.9 --where 'g > 15'
+audit p.vclass -n 20
report p.vclass -o report.pdf
settle p.vclass
mask p.vclass star7 --from 0 --to 0.01
clean p.vclass --clip 4
reread p.vclass --where 'g > 0' --time-unit s
relink p.vclass curves
pack p.vclass
rename p.vclass star7 other
join p.vclass star8 star9
remove p.vclass --where nov
+remove p.vclass --where 'g = 13'
+restore p.vclass
+import q.vclass curves --task pulsation --labels labels.csv --as bob
merge p.vclass q.vclass
synth d-I -n {n} -o synthetic.vclass
+import nights.vclass nights --task pulsation --object WD1
+predict nights.vclass --model rule
+accept nights.vclass --above 0
+export nights.vclass -o nights.csv
+import moved.vclass moved --task pulsation --object WD1
import moved.vclass --labels nights.csv
classify survey.csv --task periodic -o survey-out.csv
+import s.vclass survey.csv --task periodic
reread s.vclass --where unlabelled --value-kind mag
+import c.vclass curves --task mine --classes {classes} --labels classes.csv
report c.vclass -o classes.pdf
+synth tno -n {few} -o orbits.vclass
+predict orbits.vclass
stretches orbits.vclass -o stretches.csv
clones orbits.vclass -o clones.csv
train p.vclass --set epochs=1 -o mine.onnx
search d-I -n {n} --set epochs=1 --vary seed=1,2 -o runs
"""
"""Those with a plus leave their change for the later ones."""
CALLS = """
vclass.read("curves")
vclass.classify("curves", "pulsation")
project.table()
project.table("pulsator and snr / g > 0.5")
project.item("star7")
project.label("star7", "nov")
project.note("star7", "seen")
project.edit("star7", clip_sigma=4)
project.add_class("hybrid", under="pulsator")
project.configure(band_uhz=(1000, 9000))
project.queue()
project.progress()
project.conflicts()
project.undo()
"""

"""The other methods of `Project` are what the commands call."""


def write_inputs(count):
    """Short runs with a mode in every third, the same as nights of one star, and a survey of stars with few points."""
    rng = np.random.default_rng(count)
    for folder in ("curves", "nights"):
        Path(folder).mkdir()
    for n in range(count):
        time_s = np.arange(240) * 25.0 + rng.uniform(0, 1, 240)
        flux = 1 + rng.normal(0, 0.004, 240) + 0.008 * (n % 3 == 0) * np.sin(time_s * rng.uniform(0.01, 0.05))
        np.savetxt(f"curves/star{n}.csv", np.c_[time_s, flux], "%.2f,%.5f", header="time_s,flux", comments="")
        os.link(f"curves/star{n}.csv", f"nights/night{n}.csv")
    shutil.copytree("nights", "moved", copy_function=os.link)
    places = [f"{ra:.6f},{dec:.6f}" for ra, dec in rng.uniform((0, -60), (360, 60), (count, 2))]
    tables = {
        "catalogue": ["id,ra,dec,g", *(f"star{n},{place},{12 + n % 7}" for n, place in enumerate(places))],
        "sky": ["ra,dec,teff", *(f"{place},{20000 + n}" for n, place in enumerate(places))],
        "labels": ["id,label", *(f"star{n},{'nov' if n % 3 else 'pulsator'}" for n in range(0, count, 4))],
        "classes": ["id,label", *(f"star{n},c{n % (count // 120)}" for n in range(count))],
        "survey": ["object,mjd,mag,magerr"],
    }
    for n in range(count):
        time_d = 58000 + np.sort(rng.uniform(0, 900, 15 if n % 20 else 60))
        tables["survey"] += [f"s{n},{t:.5f},{15 + 0.3 * np.sin(t * 11) + rng.normal(0, 0.02):.3f},0.02" for t in time_d]
    for name, lines in tables.items():
        Path(f"{name}.csv").write_text("\n".join(lines))


def command(words):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said := io.StringIO()):
        if vclass_main(words):
            raise RuntimeError(said.getvalue()[-300:])


def call(code):
    with vclass.Project("p.vclass") as project:
        eval(code, {"vclass": vclass, "project": project})


def measured(work):
    """Seconds, and MB."""
    start, memory = time.process_time() + sum(os.times()[2:4]), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work()
    seconds = time.process_time() + sum(os.times()[2:4]) - start
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory) / 1024


def forked(work, *arguments, keep=False):
    """Unless its change is kept, the projects are put back afterwards."""
    saved = {} if keep else {path: path.read_bytes() for path in Path().glob("*.vclass")}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        result = pool.apply(work, arguments)
    for path, content in saved.items():
        for beside in Path().glob(f"{path}-*"):
            beside.unlink()
        path.write_bytes(content)
    return result


def in_window():
    from PySide6.QtWidgets import QApplication

    from vclass.gui.shell import app
    from vclass.workflows.session.state import Sort

    window, found = app.start([])[1], {}

    def act(action):
        action()
        quiet_from = time.monotonic()
        while time.monotonic() - quiet_from < 0.5:
            QApplication.processEvents()
            time.sleep(0.01)
            if not window.workspace.session.jobs.idle:
                quiet_from = time.monotonic()

    found["open"] = measured(partial(act, lambda: window.open_paths([Path("p.vclass")])))
    workspace, session = window.workspace, window.workspace.session
    actions = {
        "next": lambda: session.go_to(session.position + 1),
        "label": lambda: session.labelling.label("nov"),
        "tag": lambda: session.labelling.toggle_tag("blended"),
        "edit": lambda: session.items.edit([session.row], {"clip_sigma": 4.0}),
        "undo": session.labelling.undo,
        "sort": lambda: session.filter_and_sort("", Sort("snr", descending=True)),
        "filter": lambda: session.filter_and_sort("unlabelled and probability < 0.999", Sort(None)),
        "queue": lambda: session.review.start_queue("recommended"),
        **{tab: partial(workspace.show_tab, tab) for tab in ("Grid", "Map", "Models")},
        "select all": session.select_all,
        "tag all": lambda: session.labelling.toggle_tag("seen"),
        "undo that": session.labelling.undo,
        "audit": lambda: session.review.start_audit(20),
        "export": lambda: session.outputs.export(Path("window.csv"), session.order, "csv", ""),
    }
    found |= {name: measured(partial(act, action)) for name, action in actions.items()}
    window.close()
    return {f"window: {name}": figures for name, figures in found.items()}


def steps(count, only):
    write_inputs(count)
    classes = ",".join(f"c{n}" for n in range(count // 120))
    for line in COMMANDS.strip().splitlines():
        keep, title = line.startswith("+"), line.removeprefix("+")
        if keep or only in title:
            words = shlex.split(title.format(n=count, few=count // 20, classes=classes))
            yield title, forked(measured, partial(command, words), keep=keep or "out.csv" in line)
    for code in (code for code in CALLS.strip().splitlines() if only in code):
        yield code, forked(measured, partial(call, code))
    if only in "window":
        yield from forked(in_window).items()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=1200)
    parser.add_argument("--only", default="", metavar="WORD")
    parser.add_argument("--folder", type=Path, help="keep the inputs and the projects here")
    args, usual = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        for count in (args.n, 10 * args.n):
            (folder := Path(args.folder or home, str(count))).mkdir(parents=True)
            with contextlib.chdir(folder):
                for title, (seconds, memory) in steps(count, args.only):
                    first = usual.setdefault(title, (seconds, memory))
                    if count > args.n:
                        times = f"{first[0]:.2f} | {seconds:.2f} | {seconds / first[0]:.1f}"
                        print(f"| `{title}` | {times} | {first[1]:.0f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
