"""The commands that shorten the labelling, and say how far to trust it."""

from argparse import Namespace

from vclass.cli.console import say
from vclass.core.progress import Progress
from vclass.project.store import Store
from vclass.workflows.labels.accepting import confident_rows
from vclass.workflows.labels.audit import describe_audit, start_audit
from vclass.workflows.labels.merge import merge_copy
from vclass.workflows.models import learning
from vclass.workflows.models.predict import update_stale
from vclass.workflows.project import Project


def learn(args: Namespace, progress: Progress) -> None:
    with Store(args.project) as store:
        model = learning.keep_learner(store, learning.load_basis(store, progress), progress)
    say(f"{model.card.description} It is in use as {model.name}.")


def accept(args: Namespace, progress: Progress) -> None:
    with Project(args.project, labeller=args.labeller) as project:
        update_stale(project.store, progress)
        count = project.accept(confident_rows(project.store, args.above, args.where).tolist(), bulk=True)
    say(f"Accepted {count:,} predictions. 'vclass undo' takes them back; 'vclass audit -n 100' starts to check them.")


def audit(args: Namespace, progress: Progress) -> None:
    with Store(args.project) as store:
        if args.n is not None:
            drawn = start_audit(store, args.n, args.seed)
            say(f"Drew {drawn:,} items. Label them in the window, under Review > Audit.")
        print(describe_audit(store))


def merge(args: Namespace, progress: Progress) -> None:
    with Store(args.project) as store, Store(args.other, read_only=True) as other:
        say(merge_copy(store, other, progress, args.labeller))


def report(args: Namespace, progress: Progress) -> None:
    from vclass.workflows.output.report import save_report

    with Store(args.project) as store:
        save_report(store, args.output, progress)
    say(f"Wrote {args.output}.")
