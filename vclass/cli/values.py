"""From parsed arguments to the workflows' own values."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from vclass.cli.console import say
from vclass.core.errors import UsageError
from vclass.sciences.options import read_options
from vclass.tables.options import ReadOptions


def options_in(args: Namespace) -> ReadOptions:
    options = read_options({name: getattr(args, name) for name in read_options().specs()})
    if options.warning:
        say(f"Warning: {options.warning}")
    return options


def assignments(texts: Iterable[str]) -> dict[str, str]:
    values = {}
    for text in texts:
        key, sign, value = text.partition("=")
        if not sign:
            raise UsageError(f"'{text}' is not of the form KEY=VALUE.")
        values[key.strip().replace("-", "_")] = value.strip()
    return values


def is_project(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".vclass"


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def search_edits(args: Namespace) -> dict[str, str | None]:
    """Those that were given. An empty one is taken back."""
    given = {"band_uhz": args.band, "period_range_d": args.period_range, "false_uhz": args.false_peaks}
    return {name: text or None for name, text in given.items() if text is not None}


def given_project(args: Namespace) -> bool:
    """For a command that takes a project or files. Only a project can be filtered."""
    if args.where and not is_project(args.paths[0]):
        raise UsageError("--where chooses among the items of a project. Import these files into one first.")
    return is_project(args.paths[0])
