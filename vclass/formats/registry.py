"""Telling formats apart. A new one is a module and a line in one of these tables."""

import os
from collections.abc import Callable
from pathlib import Path

from vclass.errors import ReadError
from vclass.formats import angle_table, astrosynth, element_table, gphoton, image, missions, observers, surveys, swift
from vclass.formats.astropy_table import parse_self_describing, self_describing_format
from vclass.formats.input_file import InputFile
from vclass.formats.light_curve_table import Layout, read_light_curves
from vclass.formats.options import ReadOptions
from vclass.formats.table import Table
from vclass.formats.text_table import parse_text
from vclass.items import KIND_TITLES, Item, natural_order

# Files that are no tables.
BINARY: tuple[tuple[Callable[[InputFile], bool], Callable[[InputFile], list[Item]]], ...] = (
    (image.recognises, image.read),
    (swift.recognises, swift.read),
    (astrosynth.recognises, astrosynth.read),
)
# Light-curve products, known by their columns. Each gives no layout for a table that is not its own.
PRODUCTS: tuple[Callable[[Table], list[Layout]], ...] = (
    missions.layouts,
    gphoton.layouts,
    surveys.ztf,
    surveys.asassn,
    surveys.atlas,
    surveys.gaia,
    observers.aavso,
    observers.vstar,
    observers.astroimagej,
    observers.exported,
)
# Files that are read along with another one in their folder, and are no items themselves.
COMPANIONS = (swift.is_companion, element_table.is_companion, angle_table.is_companion, astrosynth.is_companion)
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
_OWN_SUFFIXES = (".vclass", ".vclass-journal")


def read_file(path: Path, options: ReadOptions = ReadOptions(), kinds: tuple[str, ...] = ()) -> list[Item]:
    """The items in one file; with `kinds`, items of another kind are refused."""
    file = InputFile.open(path, options, kinds)
    items = next((read for recognises, read in BINARY if recognises(file)), _read_table)(file)
    if not items:
        raise ReadError("it holds nothing to classify")
    if kinds and items[0].kind not in kinds:
        taken = " and ".join(KIND_TITLES[kind] for kind in kinds)
        raise ReadError(f"this task takes {taken}, not {KIND_TITLES[items[0].kind]}")
    return items


def _read_table(file: InputFile) -> list[Item]:
    format = self_describing_format(file.content)
    table = parse_self_describing(file.content, format) if format else parse_text(file.content)
    for product in PRODUCTS:
        if layouts := product(table):
            return read_light_curves(file, table, layouts)
    if element_table.holds_elements(file, table):
        return element_table.read_elements(file, table)
    if angle_table.holds_angles(file, table):
        return angle_table.read_angles(file, table)
    return read_light_curves(file, table, [Layout()])


def find_files(path: Path) -> list[str]:
    """The files under a folder in a fixed order, or else the path itself."""
    if not path.is_dir():
        return [str(path)]
    found: list[str] = []
    # A folder that cannot be listed is passed on, so that it is reported like a file that cannot be read.
    unlisted: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=unlisted.append):
        folders[:] = sorted(filter(_is_visible, folders), key=natural_order)
        siblings = frozenset(names)
        wanted = [name for name in names if _is_visible(name) and not any(c(name, siblings) for c in COMPANIONS)]
        found += [
            os.path.join(folder, name)
            for name in sorted(sorted(wanted), key=lambda name: natural_order(os.path.splitext(name)[0]))
        ]
    return found + [error.filename for error in unlisted]


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _CLUTTER and not name.endswith(_OWN_SUFFIXES)
