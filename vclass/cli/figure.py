"""The command `figure`, which each science draws in its own way."""

from argparse import Namespace
from importlib import import_module

from vclass.core.progress import Progress
from vclass.project.store import Store
from vclass.sciences.table import science_of


def figure(args: Namespace, progress: Progress) -> int:
    with Store(args.project) as store:
        science = science_of(store.task).name
    return int(import_module(f"vclass.cli.{science}").figure(args, progress))
