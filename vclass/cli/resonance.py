"""The commands that are particular to resonant arguments."""

from argparse import Namespace

from vclass.cli.models import train_series
from vclass.cli.values import assignments
from vclass.core.progress import Progress
from vclass.resonance.networks.table import paper_variants


def compare(args: Namespace, progress: Progress) -> None:
    train_series(args, paper_variants(assignments(args.values).get("augmentation", "safe")), progress)
