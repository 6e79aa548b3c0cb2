"""The commands that are particular to resonant arguments."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from vclass.cli.console import status_after
from vclass.cli.models import train_series
from vclass.cli.values import assignments, given_project, options_in
from vclass.core.errors import UsageError
from vclass.core.progress import Progress
from vclass.core.text_tables import aligned, record_rows
from vclass.learning.library import task_and_model
from vclass.project.store import Store
from vclass.resonance.angles import AngleSeries
from vclass.resonance.clones import CLONE_TYPES, clone_records
from vclass.resonance.networks.table import paper_variants
from vclass.resonance.stretch_table import STRETCH_TYPES, stretch_table
from vclass.sciences.table import get_task
from vclass.sciences.targets import check_output, without_outputs
from vclass.tables.writers import Record, table_format, write_table
from vclass.workflows.models.classify import classify_files
from vclass.workflows.models.selection import current_rows
from vclass.workflows.output.export import records
from vclass.workflows.reading import read as reading

_OF_LIGHT_CURVES = ("start", "end", "filter", "dates", "band", "period", "epoch", "bins", "window", "spacing")


def stretches(args: Namespace, progress: Progress) -> int:
    _check_output(args, STRETCH_TYPES)
    if given_project(args):
        with _angle_store(args, STRETCH_TYPES) as store:
            rows = progress.each("Measuring", current_rows(store, args.where, progress)[0].tolist())
            return _give(args, STRETCH_TYPES, stretch_table(map(store.items.load, rows)))
    found = reading.inspect(_inputs(args), get_task(args.task or "resonance"), options_in(args))
    return _give(args, STRETCH_TYPES, stretch_table(progress.each("Measuring", found.items)), found.failures)


def clones(args: Namespace, progress: Progress) -> int:
    _check_output(args, CLONE_TYPES)
    if given_project(args):
        with _angle_store(args, CLONE_TYPES) as store:
            rows = current_rows(store, args.where, progress)[0]
            return _give(args, CLONE_TYPES, clone_records(records(store.columns(), rows, progress), args.by))
    task, model = task_and_model(args.task or "resonance", None)
    found = classify_files(_inputs(args), task, model, options_in(args), progress)
    return _give(args, CLONE_TYPES, clone_records(found.records, args.by), found.failures)


def _check_output(args: Namespace, types: Mapping[str, type]) -> None:
    if args.output:
        table_format(args.output)
        check_output(args.output, args.paths, types)


def _inputs(args: Namespace) -> list[Path]:
    return without_outputs(args.paths, [args.output] if args.output else [])


@contextmanager
def _angle_store(args: Namespace, types: Mapping[str, type]) -> Iterator[Store]:
    with Store(args.paths[0]) as store:
        if AngleSeries.kind not in store.task.kinds:
            raise UsageError("This command is for resonant arguments.")
        if args.output:
            check_output(args.output, [store.path, *store.items.files()], types)
        yield store


def _give(
    args: Namespace, types: Mapping[str, type], rows: Sequence[Record], failures: Sequence[reading.Failure] = ()
) -> int:
    if args.output:
        write_table(args.output, types, rows)
    else:
        print(*aligned(record_rows(types, rows)), sep="\n")
    return status_after(failures)


def figure(args: Namespace, progress: Progress) -> int:
    from vclass.resonance.figure import save_figure  # matplotlib is slow to import

    given = [name for name in _OF_LIGHT_CURVES if getattr(args, name) not in (None, "", False)]
    if given or args.unit != "uhz":
        raise UsageError("A figure of an angle takes only --view and -o. The other options are for light curves.")
    with Store(args.project) as store:
        item, inputs = store.items.load(store.items.row_of(args.id)), [args.project, *store.items.files()]
    save_figure(args.output, item, args.view, inputs)
    return 0


def compare(args: Namespace, progress: Progress) -> None:
    train_series(args, paper_variants(assignments(args.values).get("augmentation", "safe")), progress)
