"""The entry point. Exit status: 0 done, 1 something could not be read or done, 2 a wrong call, 130 stopped."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from vclass.cli.arguments import build_parser
from vclass.cli.common_arguments import option_flag
from vclass.cli.console import progress_bars, say
from vclass.core.errors import Cancelled, UsageError, VclassError
from vclass.sciences.options import read_options


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks µ or κ must not end the run
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except (Cancelled, KeyboardInterrupt) as error:
        say(str(error) or "Stopped.")
        return 130
    except BrokenPipeError:
        return 1
    except MemoryError:
        say("vclass: There is not enough memory.")
        return 1
    except (VclassError, OSError) as error:
        say(f"vclass: {error}")
        return 2 if isinstance(error, UsageError) else 1


def _run(arguments: list[str]) -> int:
    parser, commands = build_parser()
    if not arguments or not (arguments[0] in commands or arguments[0].startswith("-")):
        if missing := [word for word in arguments if not Path(word).exists()]:
            parser.error(f"'{missing[0]}' is neither a command nor a file or folder")
        from vclass.cli.window import open_window

        return open_window([Path(word) for word in arguments])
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
