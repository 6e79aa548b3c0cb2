"""The task `periodic`: its speed against `light-curve`, its memory on one large table, and constant stars.

Usage: periodic.py FOLDER speed|kepler|constant|memory [STARS [EVERY]], with the catalogued stars in FOLDER.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command line does

import numpy as np
from timing import run_vclass

import vclass
from vclass.learning.assessment import assess
from vclass.learning.library import bundled_model
from vclass.photometry.classes import PERIODIC
from vclass.photometry.data.star import Star, curve_from_magnitudes
from vclass.photometry.periods.points import star_points
from vclass.photometry.simulation.published import read_catalogue

MODEL = bundled_model("periodic")


def speed(folder, survey="catalina"):
    """Processor time. The peer, the package `light-curve`, gets the points for free and keeps its plans."""
    import light_curve

    path, seconds = next(Path(folder, "files").glob(f"{survey}*")), Counter()

    @cache
    def peer(size):
        return light_curve.Periodogram(peaks=1, fast=True, freqs=np.linspace(0, 2 * np.pi * 30, size))

    for rounds in range(2):
        seconds.clear()
        start = time.process_time()
        stars = [item.data for item in vclass.read(path, "periodic")][: None if rounds else 5]
        seconds["of which reading"] = time.process_time() - start
        assess(MODEL, PERIODIC, stars)
        seconds["vclass"] = time.process_time() - start
        for points in map(star_points, stars):
            time_d, first = np.unique(points.time_d, return_index=True)
            # It takes only grids of 2ⁿ + 1 frequencies.
            periodogram = peer(2 ** int(np.ceil(np.log2(5 * 30 * np.ptp(time_d)))) + 1)
            start = time.process_time()
            periodogram.freq_power(np.float32(time_d - time_d[0]), np.float32(points.mag[first]))
            seconds["peer"] += time.process_time() - start
    print({name: f"{1e3 * own / len(stars):.1f} ms a star" for name, own in seconds.items()})
    print(f"The whole verdict is {seconds['peer'] / seconds['vclass']:.2f} times as fast as the peer's periodogram")


def constant(folder, count=2000):
    """The true noise is 0.5 to 1.5 times the error bars, and up to five points lie 4 to 15 times the noise off."""
    rng, stars = np.random.default_rng(5), read_catalogue(folder)
    groups = sorted({entry.group for entry in stars})
    by_group = {group: [entry.star for entry in stars if entry.group == group] for group in groups}
    verdicts = {group: Counter() for group in groups}
    for n in range(count):
        group = groups[n % len(groups)]
        points = star_points(replace(by_group[group][rng.integers(len(by_group[group]))]))
        error = np.nan_to_num(points.error, nan=np.nanmedian(points.error))
        draws = rng.standard_normal(len(error))
        outliers = rng.choice(len(error), rng.integers(6), replace=False)
        draws[outliers] = rng.choice([-1, 1], len(outliers)) * rng.uniform(4, 15, len(outliers))
        star = Star.of([curve_from_magnitudes(points.time_d, 15 + draws * error * rng.uniform(0.5, 1.5), error)])
        verdicts[group][MODEL.predict([star])[0].predicted] += 1
    for group, counts in verdicts.items():
        print(group, dict(counts.most_common()))
    print(f"{sum(counts['nov'] for counts in verdicts.values()) / count:.2%} of {count:,} constant stars are nov")


def memory(folder, count=100_000, every=1):
    """One star in `every` has 40 points over ten years. The others have 15, and get a row but no class."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        for stars in (count // 5, count):
            table = Path(scratch, "stars.csv")
            with table.open("w") as file:
                file.write("object,mjd,mag,magerr\n")
                for n in range(stars):
                    points = 15 if n % every else 40
                    time_d = 56000 + np.sort(rng.uniform(0, 3650, points))
                    mag = 15 + 0.3 * np.sin(time_d * rng.uniform(1, 30)) + rng.normal(0, 0.02, points)
                    file.writelines(f"s{n},{t:.5f},{m:.3f},0.02\n" for t, m in zip(time_d, mag, strict=True))
            seconds, peak_mb = run_vclass("classify", table, "--task", "periodic", "-o", Path(scratch, "out.csv"))
            rows = Path(scratch, "out.csv").read_bytes().count(b"\n") - 1
            print(f"{rows:,} stars, {table.stat().st_size / 1e6:.0f} MB: {seconds:.0f} s, at most {peak_mb:.0f} MB")


if __name__ == "__main__":
    works = {"speed": speed, "kepler": partial(speed, survey="kepler"), "constant": constant, "memory": memory}
    works[sys.argv[2]](sys.argv[1], *map(int, sys.argv[3:]))
