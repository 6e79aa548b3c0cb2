"""The commands that use the network. Each first says what goes to whom."""

from argparse import Namespace

from vclass.cli.console import say, status_after
from vclass.core.progress import Progress
from vclass.workflows.models.selection import current_rows
from vclass.workflows.online import fetch as fetching
from vclass.workflows.online.lookup import PRIVACY, plan_lookup
from vclass.workflows.project import Project


def lookup(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        store = project.store
        rows = current_rows(store, args.where, progress)[0] if args.where else store.select()
        say(PRIVACY)
        found = plan_lookup(store, rows.tolist(), args.again, progress)
        found.apply(store, project.labeller)
    say(found.report)


def fetch(args: Namespace, progress: Progress) -> int:
    say(fetching.PRIVACY)
    plan = fetching.plan_fetch(args.names, args.output, progress)
    say("\n".join([*plan.lines, plan.summary]))
    if not args.dry_run and (count := plan.download(progress)):
        say(f"Downloaded {count:,} files.")
    return status_after(plan.failures)
