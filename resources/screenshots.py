"""Follows the manual's tutorials in the real window, and makes their pictures and the README's film.

Run it on a display, or under `xvfb-run -s "-screen 0 1366x768x24"`.
"""

import argparse
import contextlib
import csv
import os
import re
import shlex
import tempfile
from pathlib import Path

from camera import Camera
from PySide6.QtCore import Qt

from vclass.cli.main import main as vclass

DOCS = Path(__file__).resolve().parents[1] / "docs"


def begin(camera, page, picture):
    """Run the page's first command, open the folder that it makes, and import that."""
    words = shlex.split(re.search(r"^vclass (synth .*)", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE)[1])
    vclass(words)
    if camera.window.workspace:
        camera.menu("File", "Close project")
    camera.window.open_paths([Path(words[-1])])
    dialog = camera.settle()
    dialog.labels.clear()
    dialog.project.setText(f"{words[-1]}.vclass")
    camera.save(picture)
    camera.click("Import")
    camera.settle()


def sort_by(camera, column, order=Qt.SortOrder.DescendingOrder):
    camera.items.table.horizontalHeader().setSortIndicator(camera.items.model.names.index(column), order)
    camera.settle()
    camera.press("Home")


def export(camera, name, listed=False, picture=""):
    camera.menu("File", "Export")
    dialog = camera.settle()
    dialog.scope.setCurrentIndex(int(listed))
    dialog.path.setText(name)
    if picture:
        camera.save(picture)
        camera.film("5. Export the table.")
    camera.click("Export")
    camera.settle()
    print(name, "has", len(Path(name).read_text(encoding="utf-8").splitlines()) - 1, "rows")


def light_curves(camera):
    begin(camera, "first-pulsators.md", "import")
    camera.filter("pulsator")
    sort_by(camera, "snr")
    camera.save("pulsation")
    camera.click("Tools")
    camera.click("Automatic")
    camera.save("tools")
    camera.click("Tools")
    camera.press("Return", "Return", "Return", "G")
    camera.save("spectra")
    export(camera, "pulsators.csv", listed=True)


def survey(camera):
    begin(camera, "first-survey.md", "import-survey")
    camera.filter("rrab")
    sort_by(camera, "probability")
    camera.save("periodic")
    camera.film("1. A model gives each star a period and a class.")
    camera.click("×2")
    camera.menu("Edit", "Undo")
    camera.settle()
    camera.press("End")
    camera.save("doubtful")
    camera.press("G", "Home")
    camera.save("grid")
    camera.filter("")
    camera.press("M")
    camera.save("map")
    camera.filter("rrab and probability > 0.9")
    export(camera, "rrab.csv", listed=True)
    camera.filter("")
    camera.press("I")


def loop(camera):
    """The true classes stand in for the reader's judgement."""
    with open("survey-truth.csv", encoding="utf-8") as file:
        truth = {row["id"]: row["label"] for row in csv.DictReader(file)}

    def label(count, filmed=0):
        for n in range(count):
            record = camera.session.record(camera.session.position)
            is_right = record.get("predicted") == (name := truth[record["id"]])
            key = "Return" if is_right else str(camera.session.task.get_class(name).code)
            if n < filmed:
                camera.film(f"2. {'Right: press Enter' if is_right else f'It is {name}: press {key}'}.", 1.8)
            camera.press(key)

    camera.menu("Review", "Queue", "Recommended")
    camera.save("queue")
    label(30, filmed=4)
    camera.click("Use what")
    camera.save("learning")
    camera.film("3. The model learns from your labels.")
    camera.click("Use it")
    camera.settle()
    label(30)
    camera.menu("Review", "When am I done?")
    camera.save("done")
    camera.film("4. Stop when few enough are still wrong.")
    camera.settle().reject()
    camera.click("Show all")
    camera.menu("Review", "Accept in bulk")
    camera.settle().above.setValue(0)
    print(camera.settle().count.text())
    camera.click("Accept")
    camera.answer_later(20)
    camera.menu("Review", "Audit…")
    camera.save("audit")
    label(20)
    camera.click("Show all")
    camera.menu("Review", "Audit and agreement")
    print(*camera.session.review.audit_lines())
    camera.settle().reject()
    export(camera, "catalogue.csv", picture="export")
    camera.save_film("loop")


def asteroids(camera):
    begin(camera, "first-asteroids.md", "import-orbits")
    camera.filter("libration")
    camera.save("orbit")
    camera.filter("switching")
    camera.save("switching")
    camera.filter("")
    camera.press("G")
    camera.choose(camera.grid.group, "By prediction")
    camera.settle()
    camera.session.go_to(0)
    camera.save("angles")
    camera.press("M")
    camera.save("belt")
    export(camera, "resonances.csv")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=DOCS / "images")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    args = parser.parse_args()
    (output := args.output.absolute()).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}, VCLASS_USER="you")
        camera = Camera(output, args.theme)
        for tutorial in (light_curves, survey, loop, asteroids):
            tutorial(camera)
        camera.window.close()


if __name__ == "__main__":
    main()
