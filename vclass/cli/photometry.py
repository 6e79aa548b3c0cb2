"""The commands that look closely at light curves, from files or from a project."""

import math
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from vclass.cli.console import say, status_after
from vclass.cli.values import assignments, given_project, options_in, search_edits
from vclass.core.errors import UsageError
from vclass.core.files import StrPath
from vclass.core.items import Cell, Item
from vclass.core.progress import Progress
from vclass.core.text_tables import aligned, record_rows
from vclass.learning.library import task_and_model
from vclass.learning.model import Model
from vclass.photometry.data.editing import with_masks
from vclass.photometry.data.edits import NO_EDITS, checked_band, checked_edits
from vclass.photometry.data.joining import curve_in_band
from vclass.photometry.data.star import as_star
from vclass.photometry.data.times import to_seconds
from vclass.photometry.data.units import quoted, typed_period_d
from vclass.photometry.plots.inspection import Inspection, photometry_of
from vclass.photometry.recovery import LIMIT_TYPES, InjectionSettings, check_recovery_outputs, inject_and_recover
from vclass.photometry.science import SCIENCE
from vclass.photometry.sines.frequency_table import SolutionFiles, StarSolution
from vclass.photometry.sines.plan import Plan
from vclass.photometry.sines.prewhitening import FitError
from vclass.photometry.stars import FigureChoices, save_figure, solve
from vclass.photometry.visit_table import VISIT_TYPES, visit_table
from vclass.sciences.protocol import MASKS
from vclass.sciences.table import get_task, science_of
from vclass.sciences.targets import check_figure_output, check_output, without_outputs
from vclass.tables.writers import Record, table_format, write_table
from vclass.workflows.items.changes import edit_items, rows_named, save_solution
from vclass.workflows.models.predict import find_model
from vclass.workflows.project import Project
from vclass.workflows.reading import read as reading

PRINTED = (
    *("id", "name", "frequency_uhz", "frequency_error_uhz", "period_s", "amplitude_ppt", "amplitude_error_ppt"),
    *("amplitude", "amplitude_error", "flux_unit", "phase_deg", "phase_error_deg", "epoch_d", "time_system"),
    *("snr", "fap", "l", "m", "multiplet", "constraint", "remark"),
)
CheckOutputs = Callable[[Path, Sequence[StrPath]], list[Path]]
"""Given the output's path and the inputs, checks and returns all the paths that a command writes."""


def _load(args: Namespace, check_outputs: CheckOutputs) -> tuple[list[Item], Model, list[reading.Failure]]:
    """The outputs are checked before the work is done."""
    if args.output:
        table_format(args.output)
    if given_project(args):
        with _curve_project(args.paths[0]) as project:
            store, model = project.store, find_model(project.store, args.model)
            if args.output:
                check_outputs(args.output, [*args.paths, *model.files, *store.items.files()])
            return [store.items.load(row) for row in store.select(args.where)], model, []
    task, model = task_and_model(args.task or ("" if args.model not in (None, "rule") else "pulsation"), args.model)
    outputs = check_outputs(args.output, [*args.paths, *model.files]) if args.output else []
    found = reading.inspect(without_outputs(args.paths, outputs), task, options_in(args))
    return found.items, model, found.failures


def _one_table(types: Mapping[str, type]) -> CheckOutputs:
    def check(path: Path, inputs: Sequence[StrPath]) -> list[Path]:
        check_output(path, inputs, types)
        return [path]

    return check


def _print(types: Iterable[str], records: Sequence[Record]) -> None:
    print(*aligned(record_rows(types, records)), sep="\n")


def visits(args: Namespace, progress: Progress) -> int:
    types = {"id": str, **VISIT_TYPES}
    items, model, failures = _load(args, _one_table(types))
    records = [
        {"id": item.id, **record} for item in progress.each("Classifying", items) for record in visit_table(model, item)
    ]
    if args.output:
        write_table(args.output, types, records)
    else:
        _print(types, records)
    return status_after(failures)


def frequencies(args: Namespace, progress: Progress) -> int:
    band = checked_band(args.band or "")
    files = SolutionFiles(args.output, args.spectrum, args.fit)
    failures: list[reading.Failure] = []

    def solved(item: Item, stored: Mapping[str, Any] | None) -> Iterator[StarSolution]:
        """Nothing if the fit fails."""
        plan, search = Plan.from_dict(stored or {}), args.search or not (args.add or stored)
        plan = replace(plan, band_uhz=band or plan.band_uhz)
        try:
            if args.filter and args.filter not in as_star(photometry_of(item)).bands:
                raise FitError(f"it has no band '{args.filter}'")
            star = solve(
                Inspection.of(item, args.filter), plan, args.add, search, args.tie, Progress(cancel=progress.cancel)
            )
        except FitError as error:
            failures.append(reading.Failure(item.id, str(error)))
            return
        for note in star.notes:
            say(f"{item.id}: {note}")
        yield star

    def in_project(project: Project) -> Iterator[StarSolution]:
        store = project.store
        for row in progress.each("Prewhitening", store.select(args.where).tolist()):
            stored = store.events.state(row).solution
            for star in solved(store.items.load(row), stored):
                if args.save and star.solution.modes:
                    save_solution(store, row, star.solution.plan.as_dict(), project.labeller, [stored])
                yield star

    if given_project(args):
        with _curve_project(args.paths[0], args.labeller) as project:
            files.check([*args.paths, *project.store.items.files()])
            records = files.write(in_project(project))
    elif args.save:
        raise UsageError("--save needs a project to keep the solutions in.")
    else:
        files.check(args.paths)
        found = reading.inspect(
            without_outputs(args.paths, files.paths), get_task(args.task or "pulsation"), options_in(args)
        )
        failures += found.failures
        records = files.write(
            star for item in progress.each("Prewhitening", found.items) for star in solved(item, None)
        )
    if not args.output and records:
        hidden = ("amplitude", "amplitude_error", "flux_unit") if all(r["flux_unit"] == "ppt" for r in records) else ()
        names = [
            name
            for name in PRINTED
            if name not in hidden and any(record.get(name) not in (None, "") for record in records)
        ]
        _print(names, [_with_all_digits(record) for record in records])
    return status_after(failures)


def _with_all_digits(record: dict[str, Cell]) -> dict[str, Cell]:
    """Six digits, as in other tables, are too few for a date, or for a frequency from months of data."""
    texts = {"epoch_d": f"{record['epoch_d']:.6f}"} if record["epoch_d"] is not None else {}
    for name in ("frequency_uhz", "period_s", "amplitude_ppt", "phase_deg"):
        if record.get(name) is None:
            continue
        error = name.replace("_", "_error_")
        texts[name] = quoted(cast(float, record[name]), cast(float, record[error])).split()[0]
    return record | texts


def _curve_project(path: Path, labeller: str | None = None) -> Project:
    project = Project(path, labeller=labeller)
    if science_of(project.task) is not SCIENCE:
        project.close()
        raise UsageError("This command is for light curves.")
    return project


def mask(args: Namespace, progress: Progress) -> int:
    if args.clear == (args.start is not None or args.end is not None):
        raise UsageError("Give --from and --to, or --clear.")
    with _curve_project(args.project, args.labeller) as project:
        items, row = project.store.items, project.store.items.row_of(args.id)
        if args.clear:
            edit_items(project.store, [row], {MASKS: None}, project.labeller)
            say(f"Unmasked all points of {args.id}.")
            return 0
        data = photometry_of(items.load(row, edited=False))
        stretch = to_seconds(data, args.start, args.end)
        limits = (args.above, args.below) if math.isfinite(args.above) or math.isfinite(args.below) else ()
        band = None if args.filter is None else curve_in_band(data, args.filter).band
        edits, count = with_masks(data, items.edits(row), [[*stretch, *limits]], band)
        edit_items(project.store, [row], edits, project.labeller)
    say(f"Masked {count:,} of the {len(data.time_s):,} points of {args.id}.")
    return 0


def clean(args: Namespace, progress: Progress) -> int:
    period_d = args.period and typed_period_d(args.period)
    given = {"clip_sigma": args.clip, "detrend_h": args.detrend, "period_d": period_d, "bjd": args.bjd}
    edits = {name: None if value == "" else value for name, value in given.items() if value is not None}
    edits |= search_edits(args)
    if not edits:
        raise UsageError("Give --clip, --detrend, --band, --period-range, --false-peaks, --period or --bjd.")
    if args.period and not (args.ids or args.where):
        raise UsageError("Name the items that have this period.")
    NO_EDITS.changed(edits | {"bjd": None})  # refuses them before anything changes
    with _curve_project(args.project, args.labeller) as project:
        store, failures = project.store, []
        if not (args.ids or args.where) and (shared := {name: edits.pop(name) for name in search_edits(args)}):
            project.configure(**shared)
            say("Changed the project's settings, which also hold for items that come later.")
        rows = rows_named(store, args.ids) if args.ids else store.select(args.where).tolist()
        for row in list(rows) if args.bjd else ():
            try:
                checked_edits({"bjd": True}, partial(store.items.load, row, edited=False))
            except UsageError as error:
                failures.append(error)
                rows.remove(row)
        if edits:
            edit_items(store, rows, edits, project.labeller, progress=progress)
            say("Changed 1 item." if len(rows) == 1 else f"Changed {len(rows):,} items.")
    return status_after(failures)


def figure(args: Namespace, progress: Progress) -> int:
    choices = FigureChoices(
        period=args.period,
        epoch_d=args.epoch,
        bins=args.bins,
        dates=args.dates,
        unit={"uhz": "µHz", "cpd": "cycles/day"}.get(args.unit, args.unit),
        range_uhz=checked_band(args.band or ""),
        time_d=None if args.start is None and args.end is None else (args.start, args.end),
        window_h=args.window,
        spacing_s=args.spacing,
    )
    with _curve_project(args.project) as project:
        store = project.store
        inputs, row = [args.project, *store.items.files()], store.items.row_of(args.id)
        check_figure_output(args.output, inputs)
        shown, stored = Inspection.of(store.items.load(row), args.filter), store.events.state(row).solution
    if stored or args.view in ("residuals", "echelle"):
        shown = replace(shown, solved=solve(shown, Plan.from_dict(stored or {}), search=not stored, progress=progress))
    save_figure(args.output, choices.applied_to(shown), args.view, inputs)
    return 0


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
