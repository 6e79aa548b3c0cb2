"""The entry point. Exit status: 0 done, 1 something could not be read or done, 2 a wrong call, 130 stopped."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from vclass.cli.commands import build_parser
from vclass.core.errors import Cancelled, UsageError, VclassError


def main(arguments: Sequence[str] | None = None) -> int:
    # Work is spread over processes. Threads of OpenBLAS would only add half to the processor time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks µ or κ must not end the run
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except (Cancelled, KeyboardInterrupt) as error:
        print(str(error) or "Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 1
    except MemoryError:
        print("vclass: There is not enough memory.", file=sys.stderr)
        return 1
    except (VclassError, OSError) as error:
        print(f"vclass: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def _run(arguments: list[str]) -> int:
    parser, parsers = build_parser()
    if arguments and arguments[0] in parsers:
        from vclass.cli.running import run_command

        return run_command(parser, parsers, arguments)
    if arguments and arguments[0].startswith("-"):
        parser.parse_args(arguments[:1])  # prints the help, the version or an error, and exits
    if missing := [word for word in arguments if not Path(word).exists()]:
        parser.error(f"'{missing[0]}' is neither a command nor a file or folder")
    from vclass.cli.window import open_window

    return open_window([Path(word) for word in arguments])
