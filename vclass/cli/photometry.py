"""The commands that look closely at light curves, from files or from a project."""

from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import cast

from vclass.cli.console import say, status_after
from vclass.cli.values import assignments, is_project, options_in
from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Item
from vclass.core.progress import Progress
from vclass.core.text_tables import aligned, record_rows
from vclass.learning.library import load_model
from vclass.learning.model import Model
from vclass.photometry import frequency_table as listing
from vclass.photometry.analysis.prewhitening import checked_band, prewhiten_automatically
from vclass.photometry.curve import LightCurve
from vclass.photometry.recovery import LIMIT_TYPES, InjectionSettings, check_recovery_outputs, inject_and_recover
from vclass.photometry.visit_table import VISIT_TYPES, visit_table
from vclass.project.store import Store
from vclass.sciences.table import get_task
from vclass.sciences.targets import check_output, without_outputs
from vclass.tables.writers import Record, table_format, write_table
from vclass.workflows.models.predict import find_model
from vclass.workflows.reading import read as reading

CheckOutputs = Callable[[Path, Sequence[StrPath]], list[Path]]
"""Given the output's path and the inputs, checks and returns all the paths that a command writes."""


def _load(args: Namespace, check_outputs: CheckOutputs) -> tuple[list[Item], Model, list[reading.Failure]]:
    """The outputs are checked before the work is done."""
    if args.output:
        table_format(args.output)
    name = getattr(args, "model", "rule")
    if is_project(args.paths[0]):
        with Store(args.paths[0]) as store:
            if LightCurve.kind not in store.task.kinds:
                raise UsageError("This command is for light curves.")
            model = find_model(store, name) if "model" in args else load_model(name, get_task("pulsation"))
            if args.output:
                check_outputs(args.output, [*args.paths, *model.files, *store.items.files()])
            return [store.items.load(row) for row in store.select(args.where)], model, []
    task = get_task(getattr(args, "task", None) or "pulsation")
    model = load_model(name, task)
    outputs = check_outputs(args.output, [*args.paths, *model.files]) if args.output else []
    found = reading.inspect(without_outputs(args.paths, outputs), task, options_in(args))
    return found.items, model, found.failures


def _one_table(types: Mapping[str, type]) -> CheckOutputs:
    def check(path: Path, inputs: Sequence[StrPath]) -> list[Path]:
        check_output(path, inputs, types)
        return [path]

    return check


def _print(types: Mapping[str, type], records: Sequence[Record]) -> None:
    print(*aligned(record_rows(types, records)), sep="\n")


def visits(args: Namespace, progress: Progress) -> int:
    types = {"id": str, **VISIT_TYPES}
    items, model, failures = _load(args, _one_table(types))
    records = [
        {"id": item.id, **record}
        for item in progress.each("Classifying", items)
        for record in visit_table(model, item.data)
    ]
    if args.output:
        write_table(args.output, types, records)
    else:
        _print(types, records)
    return status_after(failures)


def frequencies(args: Namespace, progress: Progress) -> int:
    band = checked_band(args.band) if args.band else None
    items, _, failures = _load(args, _one_table(listing.TABLE_TYPES))
    tables = [
        (
            item.id,
            listing.frequency_table(prewhiten_automatically(cast(LightCurve, item.data), band_uhz=band), unfitted=1),
        )
        for item in progress.each("Prewhitening", items)
    ]
    if args.output:
        listing.save_frequencies(args.output, tables)
    else:
        _print(listing.TABLE_TYPES, [{"id": id, **record} for id, table in tables for record in table])
    return status_after(failures)


def inject(args: Namespace, progress: Progress) -> int:
    given = {name: value for name, value in (("trials", args.n), ("seed", args.seed)) if value is not None}
    settings = InjectionSettings().changed(assignments(args.values) | given)
    items, model, failures = _load(args, check_recovery_outputs)
    recovery = inject_and_recover(items, model, settings, progress)
    _print(LIMIT_TYPES, recovery.limits)
    say(f"Recovered {sum(recovery.column('recovered')):,} of {len(recovery.trials):,} injected modes.")
    if args.output:
        say(f"Wrote {', '.join(map(str, recovery.save(args.output)))}.")
    return status_after(failures)
