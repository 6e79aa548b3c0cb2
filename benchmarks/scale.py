"""Import, prediction, export and the window on a large project. It needs a display, as window.py does."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from timing import run_vclass
from window import launch

from vclass.learning.recipes import load_recipe
from vclass.resonance.analysis.images import angle_image

PER_FOLDER = 1000


def write_images(folder, count):
    """A thousand pictures under `count` names, as hard links: each name is an object, and so an item, of its own."""
    for start in range(0, count, PER_FOLDER):
        (folder / str(start)).mkdir(parents=True)
    for n, sample in enumerate(load_recipe("m12").sets[0].samples(range(PER_FOLDER))):
        page = Image.new("L", (100, 100), 255)
        page.paste(Image.fromarray((255 - 255 * angle_image(sample.data)).astype("u1")).resize((77, 77)), (13, 12))
        page.save(first := folder / "0" / f"fig_res_{n:07d}.png")
        for start in range(PER_FOLDER, count, PER_FOLDER):
            os.link(first, folder / str(start) / f"fig_res_{start + n:07d}.png")


def write_curves(folder, count):
    """As astroSynth saves them, a thousand to a file."""
    folder.mkdir()
    for start in range(0, count, PER_FOLDER):
        curves = [sample.data for sample in load_recipe("d-I").sets[0].samples(range(start, start + PER_FOLDER))]
        stars = [np.column_stack([15 - curve.flux_ppt / 1086, curve.time_s]) for curve in curves]
        np.save(folder / f"LightCurve_{start // PER_FOLDER}.npy", stars)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("images", "curves"))
    parser.add_argument("count", type=int)
    parser.add_argument("--folder", type=Path, help="keep the files and the project here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.folder or Path(temporary)
        folder.mkdir(exist_ok=True)
        files, project = folder / "files", folder / "large.vclass"
        (write_images if args.kind == "images" else write_curves)(files, args.count)
        linking = "--link" if args.kind == "images" else "--no-link"
        for step in (
            ("import", project, files, linking),
            ("predict", project),
            ("export", project, "-o", folder / "out.csv"),
        ):
            before = sum(os.times()[2:4])
            seconds, memory = run_vclass(*step)
            each = 1e3 * (sum(os.times()[2:4]) - before) / args.count
            print(f"{step[0]}: {seconds:.0f} s, {each:.3f} ms of processor time an item, {memory:.0f} MB", flush=True)
        launch(project)


if __name__ == "__main__":
    main()
