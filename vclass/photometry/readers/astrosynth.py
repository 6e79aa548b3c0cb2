"""Sets saved by astroSynth, the generator of Boudreaux (2017): magnitudes against seconds in `.npy` files."""

import io
import re

import numpy as np

from vclass.core.errors import ReadError
from vclass.core.items import Array, Cell, Item
from vclass.photometry.readers.layout import Layout
from vclass.photometry.readers.light_curve_table import read_light_curves
from vclass.tables.input_file import InputFile
from vclass.tables.table import Table

_CURVES = re.compile(r"LightCurve_(-?\d+)\.npy")


def recognises(file: InputFile) -> bool:
    return _CURVES.fullmatch(file.name.name) is not None


def is_companion(name: str, siblings: frozenset[str]) -> bool:
    return name.startswith("LightCurve_Class_") or ("object_meta.PVS" in siblings and not _CURVES.fullmatch(name))


def _load(file: InputFile) -> Array:
    try:
        return np.asarray(np.load(io.BytesIO(file.content), allow_pickle=False), float)
    except (ValueError, EOFError) as error:
        raise ReadError(f"it is truncated, or holds pickled objects, which could run code ({error})") from error


def read(file: InputFile) -> list[Item]:
    stars = _load(file)
    if stars.ndim == 3 and stars.shape[:2] == (1, 2):
        stars = stars.transpose(0, 2, 1)
    if stars.ndim != 3 or stars.shape[2] != 2 or not stars.size:
        raise ReadError(f"an astroSynth set has the shape (stars, points, 2), not {stars.shape}")
    # The order of the two columns depends on the version of pandas that made the set.
    time = int(np.ptp(stars[..., 1]) > np.ptp(stars[..., 0]))
    if not np.array_equal(stars[0, :, time], stars[-1, :, time]):  # one star's visits, side by side
        stars = stars.reshape(1, -1, 2)
    class_file = file.path.with_name(file.path.name.replace("LightCurve_", "LightCurve_Class_"))
    classes = _load(file.sibling(class_file)).ravel()[-len(stars) :] if class_file.exists() else np.zeros(0)
    folder, dump = file.path.absolute().parent.name, file.name.stem.removeprefix("LightCurve_")
    items = []
    for n, star in enumerate(stars):
        catalogue: dict[str, Cell] = {"astrosynth_class": int(classes[n])} if len(classes) == len(stars) else {}
        name = folder if len(stars) == 1 and dump == "-1" else f"{folder}_{dump}_{n}"
        layout = Layout("astrosynth", time, "s", None, 1 - time, "mag", name=name, catalogue=catalogue)
        items += read_light_curves(file, Table([], list(star.T), ["", ""]), [layout])
    return items
