"""The commands that fill a project and get tables out of it."""

from argparse import Namespace

from vclass.cli.console import say, status_after
from vclass.cli.values import assignments, names, options_in, search_edits
from vclass.core.errors import ReadError, UsageError
from vclass.core.progress import Progress
from vclass.core.tasks import Task
from vclass.core.text_tables import aligned
from vclass.project.store import Store
from vclass.sciences.table import get_task, own_task
from vclass.tables.options import ReadOptions
from vclass.workflows.classes import ClassEdits, change_classes
from vclass.workflows.items.catalogues import RADIUS_ARCSEC, plan_catalogue
from vclass.workflows.items.importing import import_files
from vclass.workflows.labels.label_import import class_folders, plan_labels
from vclass.workflows.models.predict import predict_with
from vclass.workflows.models.selection import current_rows
from vclass.workflows.output.export import export as export_table
from vclass.workflows.project import Project
from vclass.workflows.reading import read as reading


def import_(args: Namespace, progress: Progress) -> int:
    options = options_in(args)
    if args.labels and args.labels.is_dir() and not args.paths:
        args.paths = [args.labels]
    if args.dry_run and not ((args.labels or args.catalogue) and args.project.exists()):
        raise UsageError("--dry-run needs --labels or --catalogue, and a project that exists.")
    if args.project.exists() and args.classes:
        raise UsageError(f"{args.project} exists, and has its classes; change them with 'vclass classes'.")
    if not args.project.exists() and args.project.suffix.lower() != ".vclass":
        raise UsageError(f"The name of a project ends with .vclass, and comes first: not {args.project}.")
    failures: list[object] = []
    with Project(
        args.project, args.task if args.project.exists() else _new_task(args, options), args.labeller
    ) as project:
        if search_edits(args) and not args.dry_run:
            project.configure(**search_edits(args))
        if args.paths and not args.dry_run:
            report = import_files(project.store, args.paths, options, progress, args.link, project.labeller)
            say(report)
            failures += report.failures
        if args.catalogue:
            failures += _add_catalogue(project, args)
        if args.labels:
            try:
                plan = plan_labels(project.store, args.labels, options)
                say(plan.report(most=1000))
                if plan.unknown:
                    failures.append(f"{args.labels}: {len(plan.unknown):,} rows name no class of this task")
                if not args.dry_run:
                    plan.apply(project.store, project.labeller)
            except ReadError as error:
                failures.append(error)
        elif sorted_folder := next((path for path in args.paths if class_folders(path, project.task)), None):
            say(f"To take the labels from the folders' names, add --labels {sorted_folder}")
    return status_after(failures)


def _add_catalogue(project: Project, args: Namespace) -> list[object]:
    radius = RADIUS_ARCSEC if args.radius is None else args.radius
    try:
        plan = plan_catalogue(project.store, args.catalogue, args.match, radius, "" if args.paths else args.id_column)
    except ReadError as error:
        return [error]
    say(plan.report())
    if not args.dry_run:
        plan.apply(project.store, project.labeller)
    return [] if plan.matches else [f"{args.catalogue}: no item matches"]


def _new_task(args: Namespace, options: ReadOptions) -> Task:
    if args.task and not args.classes:
        return get_task(args.task)
    files = reading.list_files(args.paths)[0]
    likely, reason = reading.likely_task(reading.first_readable(files, None, options)[1]) if files else (None, "")
    if likely is None:
        raise UsageError("A new project needs --task, or files that tell it.")
    if args.classes:
        return own_task(args.task or args.project.stem, names(args.classes), likely.kinds)
    say(f"The task is {likely.name}{reason and f', since {reason}'}; --task chooses another.")
    return likely


def label(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller, blind=args.blind) as project:
        project.label(args.id, args.name)


def tag(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        project.tag(args.id, args.tag, on=not args.off)


def undo(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        step = project.redo() if args.redo else project.undo()
    say(f"{'Redid' if args.redo else 'Undid'} {step.title}." if step else f"{project.labeller} has no such step.")


def predict(args: Namespace, progress: Progress) -> int:
    with Project(args.project, labeller=args.labeller) as project:
        if edits := search_edits(args):
            project.configure(**edits)
        report = predict_with(project.store, args.model, progress, args.scheduler)
    say(report)
    return status_after(report.failures)


def export(args: Namespace, progress: Progress) -> int:
    with Store(args.project) as store:
        rows, failures = current_rows(store, args.where, progress)
        count = export_table(store, args.output, rows, args.format, progress, names(args.columns))
    say(f"Wrote {count:,} {'files' if args.format == 'folders' else 'rows'} to {args.output}.")
    return status_after(failures)


def grid(args: Namespace, progress: Progress) -> None:
    from vclass.workflows.output.grid import save_grid

    with Store(args.project) as store:
        say(save_grid(store, args.output, current_rows(store, args.where, progress)[0], args.view, progress))


def classes(args: Namespace, progress: Progress) -> None:
    if args.under and not args.add:
        raise UsageError("--under goes with --add.")
    with Project(args.project, labeller=args.labeller) as project:
        edits = ClassEdits(args.add, args.under, assignments(args.rename), {}, assignments(args.merge), args.remove)
        for line in change_classes(project.store, edits, project.labeller):
            say(line)
        rows = [[str(c.code), c.name, c.title, f"under {c.parent}" if c.parent else ""] for c in project.task.classes]
    print(*aligned(rows), sep="\n")
