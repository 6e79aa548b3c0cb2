"""The commands that change the items of a project, and look after their data."""

from argparse import Namespace

from vclass.cli.console import say, status_after
from vclass.cli.values import options_in
from vclass.core.progress import Progress
from vclass.project.store import Store
from vclass.workflows.items import links
from vclass.workflows.items.rereading import read_again
from vclass.workflows.models.predict import update_stale
from vclass.workflows.models.selection import chosen_rows
from vclass.workflows.project import Project


def remove(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        count = project.remove(*args.ids, where=args.where)
    say(f"Removed {count:,} items. 'vclass undo' or 'vclass restore' brings them back.")


def restore(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        say(f"Brought back {project.restore(*args.ids):,} items.")


def rename(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        project.rename(args.id, args.name)


def join(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        say(f"Joined them as {project.join(*args.ids)}.")


def reread(args: Namespace, progress: Progress) -> int:
    answers = options_in(args).answers
    with Project(args.project, labeller=args.labeller) as project:
        rows = chosen_rows(project.store, args.ids, args.where)
        count, failures = read_again(project.store, rows, answers, project.labeller, progress)
        failures += update_stale(project.store, progress)
    say(f"The reading of {count:,} items has changed.")
    return status_after(failures)


def pack(args: Namespace, progress: Progress) -> int:
    with Store(args.project) as store:
        if args.drop_removed:
            say(f"Dropped the data of {links.drop_removed(store):,} items.")
            return 0
        packed, problems = links.pack_items(store, store.select(args.where), progress)
    say(f"Copied {packed:,} items in.")
    return status_after(problems)


def relink(args: Namespace, progress: Progress) -> int:
    with Store(args.project) as store:
        found, lost = links.relink(store, args.folder, progress)
    say(f"Found the files of {found:,} items; {lost:,} are still missing.")
    return int(bool(lost))
