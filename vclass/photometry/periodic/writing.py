"""A star as a file of its own."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from vclass.photometry.periodic.points import star_points
from vclass.photometry.periodic.star import Star
from vclass.tables.facts import MARK


def write_star(star: Star, path: Path, facts: Mapping[str, object]) -> None:
    points = star_points(star)
    bands = [name if points.bands.count(name) == 1 else f"{name}-{n + 1}" for n, name in enumerate(points.bands)]
    value, names = (points.mag, ["mag", "mag_err"]) if points.has_amplitude else (-points.mag, ["difference", "error"])
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(f"# {MARK} {json.dumps(facts)}\n")
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["object", "jd" if star.has_julian_dates else "time_d", *names, "band"])
        for n in np.flatnonzero(np.isfinite(value)):
            error = f"{points.error[n]:.4g}" if np.isfinite(points.error[n]) else ""
            writer.writerow(
                [facts["object"], f"{points.time_d[n]:.8f}", f"{value[n]:.7f}", error, bands[points.band[n]]]
            )
