"""Telling formats apart. A new one is a module and a line in one of these tables."""

import os
from collections.abc import Callable
from pathlib import Path

from vclass.errors import ReadError
from vclass.formats import (
    aavso,
    angle_table,
    asassn,
    astroimagej,
    astrosynth,
    atlas,
    element_table,
    exported,
    gaia,
    gphoton,
    gphoton2,
    image,
    missions,
    rows,
    rubin,
    swift,
    vstar,
    ztf,
)
from vclass.formats.arrays import one_row_per_point
from vclass.formats.astropy_table import parse_self_describing, self_describing_format
from vclass.formats.input_file import MOST_POINTS, InputFile
from vclass.formats.layout import Layout
from vclass.formats.light_curve_table import read_light_curves
from vclass.formats.options import ReadOptions
from vclass.formats.table import Table
from vclass.formats.text_table import parse_text
from vclass.formats.unusable import refuse_if_not_text
from vclass.formats.workbook import first_sheet_as_text, is_workbook
from vclass.items import KIND_TITLES, Item, natural_order

# Files that are no plain tables.
BINARY: tuple[tuple[Callable[[InputFile], bool], Callable[[InputFile], list[Item]]], ...] = (
    (image.recognises, image.read),
    (swift.recognises, swift.read),
    (astrosynth.recognises, astrosynth.read),
    (vstar.recognises, vstar.read),
)
# Light-curve products, known by their columns. Each gives no layout for a table that is not its own.
PRODUCTS: tuple[Callable[[Table], list[Layout]], ...] = tuple(
    product.layouts for product in (missions, gphoton, ztf, rubin, asassn, atlas, gaia, aavso, astroimagej, exported)
)
# Files that are read along with another one in their folder, and are no items themselves.
COMPANIONS = tuple(reader.is_companion for reader in (swift, element_table, angle_table, astrosynth, gphoton2))
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
_OWN_SUFFIXES = (".vclass", ".vclass-journal")


def read_file(path: Path, options: ReadOptions = ReadOptions(), kinds: tuple[str, ...] = ()) -> list[Item]:
    """The items in one file; with `kinds`, items of another kind are refused."""
    file = InputFile.open(path, options, kinds)
    for recognises, read in BINARY:
        if recognises(file):
            return _checked(read(file), kinds)
    return read_table(file, _parse(file))


def read_table(file: InputFile, table: Table) -> list[Item]:
    return _checked(_items_in(file, table), file.kinds)


def _checked(items: list[Item], kinds: tuple[str, ...]) -> list[Item]:
    if not items:
        raise ReadError("it holds nothing to classify")
    if kinds and items[0].kind not in kinds:
        taken = " and ".join(KIND_TITLES[kind] for kind in kinds)
        raise ReadError(f"this task takes {taken}, not {KIND_TITLES[items[0].kind]}")
    return items


def _parse(file: InputFile) -> Table:
    if format := self_describing_format(file.content):
        return parse_self_describing(file.content, format)
    if is_workbook(file.content):
        return parse_text(first_sheet_as_text(file.content))
    refuse_if_not_text(file.content)
    _refuse_if_too_long(file)
    return one_row_per_point(parse_text(file.content))


def _refuse_if_too_long(file: InputFile) -> None:
    """Counting lines is much quicker than parsing them. Only a table of several items may be longer."""
    if len(file.content) < 4 * MOST_POINTS or file.options.id_column:
        return
    lines = file.content.count(b"\n")
    if lines > MOST_POINTS + 1000:
        head = parse_text(file.content[: file.content.rfind(b"\n", 0, 200_000)])
        if head.find(*rows.ID_KEYS, *rows.MORE_ID_KEYS, *rows.BAND_KEYS) is None:
            raise ReadError(f"it has {lines:,} lines, over the limit of {MOST_POINTS:,} points for one item")


def _items_in(file: InputFile, table: Table) -> list[Item]:
    if gphoton2.holds_frames(table):
        table = gphoton2.one_row_per_frame(file, table)
    for product in PRODUCTS:
        if layouts := product(table):
            return read_light_curves(file, table, layouts)
    if element_table.holds_elements(file, table):
        return element_table.read_elements(file, table)
    if angle_table.holds_angles(file, table):
        return angle_table.read_angles(file, table)
    return read_light_curves(file, table, [Layout(name=_name_in(table))])


def _name_in(table: Table) -> str:
    """A table in memory has no file to be named after, but often a name of its own."""
    if table.format != "table" or rows.id_column(table, "") is not None:
        return ""
    return next((str(table.meta[key]) for key in ("OBJECT", "LABEL", "NAME", "TARGETID") if table.meta.get(key)), "")


def find_files(path: Path) -> list[str]:
    """The files under a folder in a fixed order, or else the path itself. Links to folders are followed once."""
    if not path.is_dir():
        return [str(path)]
    found: list[str] = []
    # A folder that cannot be listed is passed on, so that it is reported like a file that cannot be read.
    unlisted: list[OSError] = []
    root = path.resolve()
    walked = {root}
    for folder, folders, names in os.walk(path, onerror=unlisted.append, followlinks=True):
        folders[:] = [
            name
            for name in sorted(folders, key=natural_order)
            if _is_visible(name) and _is_new(Path(folder, name), root, walked)
        ]
        siblings = frozenset(names)
        wanted = [name for name in names if _is_visible(name) and not any(c(name, siblings) for c in COMPANIONS)]
        found += [
            os.path.join(folder, name)
            for name in sorted(sorted(wanted), key=lambda name: natural_order(os.path.splitext(name)[0]))
        ]
    return found + [error.filename for error in unlisted]


def _is_new(folder: Path, root: Path, walked: set[Path]) -> bool:
    """False for a link that leads into the tree itself, above it, or to a folder that another link has reached."""
    real = folder.resolve()
    if real in walked or (folder.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))):
        return False
    walked.add(real)
    return True


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _CLUTTER and not name.endswith(_OWN_SUFFIXES)
