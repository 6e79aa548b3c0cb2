"""Reading one file or table, by whichever science knows it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from vclass.core.errors import OpenQuestion, ReadError
from vclass.core.items import Item
from vclass.core.notes import assumption
from vclass.sciences.options import own_options
from vclass.sciences.protocol import Science, TableReader
from vclass.sciences.table import gathering_kind, get_kind, kinds_in_words, sciences
from vclass.tables import rows
from vclass.tables.arrays import one_row_per_point
from vclass.tables.astropy_table import parse_self_describing, self_describing_format
from vclass.tables.input_file import MAX_ITEM_POINTS, InputFile
from vclass.tables.numpy_table import is_numpy, parse_numpy
from vclass.tables.options import ReadOptions
from vclass.tables.partitions import with_partition_columns
from vclass.tables.table import Table
from vclass.tables.text_table import parse_text
from vclass.tables.unusable import refuse_if_not_text
from vclass.tables.workbook import SHEET, is_workbook, parse_workbook


def read_file(path: Path, options: ReadOptions = ReadOptions(), kinds: tuple[str, ...] = ()) -> list[Item]:
    """The items in one file; with `kinds`, items of another kind are refused."""
    return read_content(InputFile.open(path, options, kinds))


def read_content(file: InputFile) -> list[Item]:
    if kind := gathering_kind(file.kinds):
        return kind.gather(read_content(replace(file, kinds=(kind.made_of,))))
    for science in sciences():
        for reader in science.file_readers:
            if reader.recognises(file):
                with _asked_by(science):
                    return _checked(reader.read(file), file.kinds)
    if is_workbook(file.content) and len(tables := parse_workbook(file.content)) > 1:
        return _read_sheets(file, tables)
    return read_table(file, with_partition_columns(parse_table(file), file.path))


def _read_sheets(file: InputFile, tables: Sequence[Table]) -> list[Item]:
    """Sheets with other headings than the first that reads hold other objects, unless they name them."""
    items: list[Item] = []
    failures: dict[str, ReadError] = {}
    for table in tables:
        sheet, stem = table.meta[SHEET], file.name.stem
        try:
            found = read_table(file, table)
        except ReadError as error:
            failures[sheet] = error
        else:
            name = f"{stem} {sheet}" if items else stem
            items += [
                replace(item, object=name, id=name, fixed_key="") if item.object == stem else item for item in found
            ]
    if not items:
        raise next(iter(failures.values()))
    lost = [
        assumption(f"the sheet '{sheet}' holds no data: {error}", f"the sheet '{sheet}' holds no data")
        for sheet, error in failures.items()
    ]
    return [replace(items[0], reading=(*items[0].reading, *lost)), *items[1:]]


def read_table(file: InputFile, table: Table) -> list[Item]:
    if kind := gathering_kind(file.kinds):
        return kind.gather(read_table(replace(file, kinds=(kind.made_of,)), table))
    hinted = replace(file, kinds=file.kinds or _kinds_answered_for(file.options))

    def order(pair: tuple[Science, TableReader]) -> tuple[int, bool]:
        return pair[1].rank, not any(kind.name in hinted.kinds for kind in pair[0].kinds)

    for science, reader in sorted(((s, reader) for s in sciences() for reader in s.table_readers), key=order):
        with _asked_by(science):
            if (items := reader.read(hinted, table)) is not None:
                return _checked(items, file.kinds)
    raise ReadError("it is a table of no kind that vclass knows")


def _kinds_answered_for(options: ReadOptions) -> tuple[str, ...]:
    """With no task, the options of a single science say what a bare table is."""
    answered = [science for science in sciences() if set(own_options(science)) & set(options.answers)]
    return answered[0].tasks[0].task.kinds if len(answered) == 1 else ()


@contextmanager
def _asked_by(science: Science) -> Iterator[None]:
    try:
        yield
    except OpenQuestion as question:
        question.science = science.name
        raise


def _checked(items: list[Item], kinds: tuple[str, ...]) -> list[Item]:
    if not items:
        raise ReadError("it holds nothing to classify")
    if kinds and items[0].kind not in kinds:
        raise ReadError(f"this task takes {kinds_in_words(kinds)}, not {get_kind(items[0].kind).title}")
    return items


def parse_table(file: InputFile) -> Table:
    if is_numpy(file.content):
        return parse_numpy(file.content)
    if format := self_describing_format(file.content):
        return parse_self_describing(file.content, format)
    if is_workbook(file.content):
        return parse_workbook(file.content)[0]
    refuse_if_not_text(file.content)
    _refuse_if_too_long(file)
    return one_row_per_point(parse_text(file.content))


def _refuse_if_too_long(file: InputFile) -> None:
    """Counting lines is much quicker than parsing them. Only a table of several items may be longer."""
    if len(file.content) < 4 * MAX_ITEM_POINTS or file.options.id_column:
        return
    lines = file.content.count(b"\n")
    if lines > MAX_ITEM_POINTS + 1000:
        head = parse_text(file.content[: file.content.rfind(b"\n", 0, 200_000)])
        if not rows.naming_columns(head) and rows.band_column(head) is None:
            raise ReadError(f"it has {lines:,} lines, over the limit of {MAX_ITEM_POINTS:,} points for one item")
