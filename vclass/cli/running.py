"""Parsing a command's arguments, and running it."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from vclass.cli.arguments import Parsers, add_arguments
from vclass.cli.common_arguments import option_flag
from vclass.cli.console import progress_bars
from vclass.sciences.options import read_options


def run_command(parser: ArgumentParser, parsers: Parsers, arguments: list[str]) -> int:
    add_arguments(parsers)
    # argparse would take a value such as -180..180 for an option.
    with_value = [option_flag(name) for name, spec in read_options().specs().items() if isinstance(spec.default, str)]
    for n in reversed(range(len(arguments) - 1)):
        if arguments[n] in with_value and not arguments[n + 1].startswith("--"):
            arguments[n : n + 2] = [f"{arguments[n]}={arguments[n + 1]}"]
    args, extra = parser.parse_known_args(arguments)
    if (
        extra
        and not hasattr(args, "paths")
        and hasattr(args, "ids")
        and not any(word.startswith("-") for word in extra)
    ):
        args.ids, extra = args.ids + extra, []
    if extra and (not hasattr(args, "paths") or any(word.startswith("-") for word in extra)):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if extra:  # paths after the options
        args.paths += map(Path, extra)
    module, function = args.run.split(".")
    run = getattr(import_module(f"vclass.cli.{module}"), function)
    if module == "window":
        return int(run(args))
    with progress_bars() as progress:
        return int(run(args, progress) or 0)
