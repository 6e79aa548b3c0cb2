"""The grammar of the command line. Each command names the function that runs it, which is imported only then."""

import argparse
from pathlib import Path
from typing import Any

from vclass import __version__
from vclass.formats.options import ReadOptions

_TASK = "pulsation, variability, resonance or secular"
_FORMATS = "csv, ecsv, votable or fits; by default, what the extension says"
# Arguments that several commands share.
_SHARED: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "project": (("project",), {"type": Path, "metavar": "PROJECT"}),
    "paths": (("paths",), {"type": Path, "nargs": "+", "metavar": "PATH", "help": "files or folders"}),
    "task": (("--task",), {"metavar": "T", "help": _TASK}),
    "model": (("--model",), {"metavar": "M", "help": "rule, a bundled model, one in the project, or an .onnx file"}),
    "where": (("--where",), {"default": "", "metavar": "FILTER", "help": "such as 'unlabelled and snr > 5'"}),
    "as": (("--as",), {"dest": "labeller", "metavar": "NAME", "help": "who signs; by default, the login name"}),
    "json": (("--json",), {"action": "store_true", "help": "print JSON"}),
    "n": (("-n",), {"type": int, "metavar": "N", "help": "the number of items"}),
    "seed": (("--seed",), {"type": int, "metavar": "S"}),
    "set": (
        ("--set",),
        {
            "action": "append",
            "default": [],
            "dest": "values",
            "metavar": "KEY=VALUE",
            "help": "change a setting; a range is LOW,HIGH",
        },
    ),
    "sources": (("sources",), {"nargs": "+", "metavar": "PROJECT|RECIPE", "help": "projects, presets or TOML files"}),
    "arch": (
        ("--arch",),
        {"metavar": "A", "help": "peaks, network-a, network-b, lstm, summed, compact, ann, vgg, inception or resnet"},
    ),
    "from": (("--from",), {"dest": "start", "metavar": "M", "help": "go on from this model"}),
    "test": (
        ("--test",),
        {"type": Path, "metavar": "PROJECT", "help": "also score every run on this project's labels"},
    ),
    "scheduler": (("--scheduler",), {"metavar": "ADDRESS", "help": "run on this Dask cluster"}),
}


def build_parser() -> tuple[argparse.ArgumentParser, list[str]]:
    """The parser, and the names of the commands."""
    parser = argparse.ArgumentParser(
        prog="vclass",
        usage="vclass [PATH…]\n       vclass COMMAND …",
        description="Look at, label and classify light curves and resonant arguments. "
        "With no command, opens the window on a project or on files to import.",
    )
    parser.add_argument("--version", action="version", version=f"vclass {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="vclass", required=True)

    def command(name: str, run: str, help: str, shared: str, output: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.", allow_abbrev=False)
        sub.set_defaults(run=run)
        for key in shared.split():
            if key == "reading":
                _add_reading_options(sub)
            else:
                flags, details = _SHARED[key.rstrip("!")]
                sub.add_argument(*flags, **details).required |= key.endswith("!")
        if output:
            sub.add_argument("-o", "--output", type=Path, required=not output.endswith("?"), metavar=output.rstrip("?"))
        return sub

    command("demo", "window.demo", "open the window on a synthetic project with predictions", "task")
    sub = command(
        "classify",
        "files.classify",
        "classify files into a table, with no project",
        "paths task! model scheduler reading",
        "TABLE",
    )
    sub.add_argument("--format", choices=("csv", "ecsv", "votable", "fits"), metavar="F", help=_FORMATS)
    command("inspect", "files.inspect", "show how a file is read", "paths task json reading")

    sub = command(
        "import",
        "projects.import_",
        "bring files and labels into a project, which is created if need be",
        "project task as reading",
    )
    sub.add_argument("paths", type=Path, nargs="*", metavar="PATH", help="files or folders")
    sub.add_argument(
        "--labels", type=Path, metavar="TABLE", help="a table of labels, or a folder with one folder per class"
    )
    sub.add_argument("--dry-run", action="store_true", help="only report what the labels would change")
    sub.add_argument("--classes", metavar="A,B,…", help="define a task of your own, named by --task")
    sub.add_argument(
        "--link", action=argparse.BooleanOptionalAction, help="link files instead of copying; by default, above 1 GB"
    )
    sub = command("label", "projects.label", "label one item", "project as")
    sub.add_argument("id", metavar="ID")
    sub.add_argument("name", metavar="CLASS", help="its name or code")
    sub.add_argument("--blind", action="store_true", help="do not overrule other people's labels")
    sub = command("undo", "projects.undo", "undo the latest step", "project as")
    sub.add_argument("--redo", action="store_true", help="redo the step undone last")
    command("predict", "projects.predict", "run a model on the items that it has not seen", "project model scheduler")
    sub = command("export", "projects.export", "write the labelled table", "project where", "TABLE")
    sub.add_argument("--format", metavar="F", help=f"status, history, folders, {_FORMATS}")
    sub = command(
        "grid", "projects.grid", "draw thumbnails with their classes, as PNG or PDF", "project where", "FIGURE"
    )
    sub.add_argument("--view", metavar="V", help="spectrum, curve, fold or sliding; for angles, image or unwrapped")
    sub = command("classes", "projects.classes", "list, add or rename classes", "project")
    sub.add_argument("--add", action="append", default=[], metavar="NAME")
    sub.add_argument("--rename", action="append", default=[], metavar="NAME=TITLE")
    command("pack", "projects.pack", "copy linked items into the project", "project where")
    command("relink", "projects.relink", "find linked files again after they have moved", "project").add_argument(
        "folder", type=Path
    )

    sub = command("synth", "models.synth", "make a synthetic set", "n seed set", "PROJECT|FOLDER|RECIPE.toml")
    sub.add_argument(
        "recipe", metavar="RECIPE", help="d-I, d-II, sky, variability, m12, nu6, z1, z2, angles or a TOML file"
    )
    sub.add_argument(
        "--hosts", type=Path, metavar="PROJECT", help="inject into this project's light curves labelled nov"
    )
    command("train", "models.train", "train a network", "sources n arch from seed set", "MODEL.onnx")
    sub = command(
        "search",
        "models.search",
        "train with every combination of settings",
        "sources n arch from seed set test",
        "FOLDER",
    )
    sub.add_argument("--vary", action="append", required=True, metavar="KEY=A,B,…")
    command(
        "compare",
        "models.compare",
        "make the twelve runs of Carruba et al. (2022)",
        "sources n seed set test",
        "FOLDER",
    )
    sub = command("evaluate", "models.evaluate", "score a model beside the rule", "n seed model set json")
    sub.add_argument("source", metavar="PROJECT|RECIPE")
    sub.add_argument("--figures", type=Path, metavar="PDF", help="also draw figures 6, 7, 9 and 10 of Boudreaux (2017)")
    sub = command(
        "card",
        "models.card",
        "show a model's card, save the model, or give a card to one from elsewhere",
        "task",
        "MODEL.onnx?",
    )
    sub.add_argument("model", metavar="M")
    sub.add_argument("--project", type=Path, help="look for the model in this project")
    sub.add_argument("--encoder", help="what the model takes")
    sub.add_argument("--classes", metavar="A,B,…", help="the order of its outputs")

    command("visits", "stars.visits", "classify each visit of a star", "paths task model where reading", "TABLE?")
    sub = command(
        "frequencies",
        "stars.frequencies",
        "prewhiten light curves and list their frequencies",
        "paths where reading",
        "TABLE?",
    )
    sub.add_argument("--band", metavar="LOW,HIGH", help="in µHz; by default 833 to Nyquist")
    sub = command(
        "inject",
        "stars.inject",
        "measure completeness and amplitude limits",
        "paths task model where seed set reading",
        "TABLE?",
    )
    sub.add_argument("-n", type=int, metavar="N", help="trials per star")

    command("learn", "review.learn", "fit a quick classifier to the labels, and put it in use", "project")
    sub = command("accept", "review.accept", "accept all confident predictions, as one step", "project where as")
    sub.add_argument("--above", type=float, required=True, metavar="P", help="the least probability")
    command("audit", "review.audit", "show the audit of accepted labels, or with -n draw a new one", "project n seed")
    command("merge", "review.merge", "add the labels of another copy", "project").add_argument(
        "other", type=Path, metavar="OTHER"
    )
    command("report", "review.report", "write counts, scores, audit, agreement and samples", "project", "PDF")
    return parser, list(commands.choices)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading options")
    for name, spec in ReadOptions.specs().items():
        flag, choices = f"--{name.replace('_', '-')}", ", ".join(filter(None, spec.choices))
        if isinstance(spec.default, bool):
            group.add_argument(flag, action="store_true", help=spec.help)
        else:
            group.add_argument(
                flag, default="", metavar=name.split("_")[-1].upper(), help=spec.help + f" ({choices})" * bool(choices)
            )
