"""The grammar of the command line. Each command names the function that runs it, which is imported only then."""

import argparse
import math
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from vclass import __version__
from vclass.cli.common_arguments import (
    add_columns,
    add_count_and_seed,
    add_items,
    add_json,
    add_labeller,
    add_model,
    add_network,
    add_output,
    add_paths,
    add_project,
    add_reading_options,
    add_scheduler,
    add_search,
    add_series_output,
    add_settings,
    add_task,
    add_training_sources,
    add_where,
)
from vclass.sciences.table import all_presets, all_tasks
from vclass.sciences.thumbnails import views_for

AddCommand = Callable[[str, str, str], ArgumentParser]
"""Takes the command's name, its `module.function` under `vclass.cli`, and its line of help."""
_FORMATS = "csv, ecsv, votable, fits, parquet or cds; by default, what the extension says"


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and the names of the commands."""
    parser = ArgumentParser(
        prog="vclass",
        usage="vclass [PATH…]\n       vclass COMMAND …",
        description="Look at, label and classify light curves and resonant arguments. "
        "With no command, opens the window on a project or on files to import.",
    )
    parser.add_argument("--version", action="version", version=f"vclass {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="vclass", required=True)

    def command(name: str, run: str, help: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.", allow_abbrev=False)
        sub.set_defaults(run=run)
        return sub

    for add_group in (
        _file_commands,
        _project_commands,
        _item_commands,
        _review_commands,
        _model_commands,
        _photometry_commands,
        _resonance_commands,
        _online_commands,
    ):
        add_group(command)
    return parser, list(commands.choices)


def _file_commands(command: AddCommand) -> None:
    sub = command("demo", "window.demo", "open the window on a synthetic project with predictions")
    add_task(sub)

    sub = command("classify", "files.classify", "classify files into a table, with no project")
    add_paths(sub)
    add_task(sub)
    add_model(sub)
    add_scheduler(sub)
    add_output(sub, "TABLE")
    sub.add_argument(
        "--format", choices=("csv", "ecsv", "votable", "fits", "parquet", "cds"), metavar="F", help=_FORMATS
    )
    add_columns(sub)
    add_search(sub)

    sub = command("inspect", "files.inspect", "show how a file is read")
    add_paths(sub)
    add_task(sub)
    add_json(sub)


def _project_commands(command: AddCommand) -> None:
    sub = command("import", "projects.import_", "bring files and labels into a project, which is created if need be")
    add_project(sub)
    add_paths(sub, nargs="*")
    add_task(sub)
    add_labeller(sub)
    sub.add_argument("--labels", type=Path, metavar="TABLE", help="a table, or a folder with one folder per class")
    sub.add_argument("--catalogue", type=Path, metavar="TABLE", help="a table whose columns the items get")
    sub.add_argument("--match", choices=("id", "sky"), help="by default, by id if any id matches, else on the sky")
    sub.add_argument("--radius", type=float, metavar="ARCSEC", help="of a match on the sky; 3 by default")
    sub.add_argument("--dry-run", action="store_true", help="only report what the labels or the catalogue would change")
    sub.add_argument("--classes", metavar="A,B,…", help="define a task of your own, named by --task")
    sub.add_argument(
        "--link", action=argparse.BooleanOptionalAction, help="link files instead of copying; by default, above 1 GB"
    )
    add_search(sub)

    sub = command("label", "projects.label", "label one item")
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("name", metavar="CLASS", help="its name or code")
    add_labeller(sub)
    sub.add_argument("--blind", action="store_true", help="do not overrule other people's labels")

    sub = command("tag", "projects.tag", "give an item a tag, beside its class")
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("tag", metavar="TAG", help="such as blazhko or follow_up")
    sub.add_argument("--off", action="store_true", help="take the tag away")
    add_labeller(sub)

    sub = command("undo", "projects.undo", "undo your latest step")
    add_project(sub)
    add_labeller(sub)
    sub.add_argument("--redo", action="store_true", help="redo the step undone last")

    sub = command("predict", "projects.predict", "run a model on the items that it has not seen")
    add_project(sub)
    add_labeller(sub)
    add_search(sub)
    add_model(sub)
    add_scheduler(sub)

    sub = command("export", "projects.export", "write the labelled table")
    add_project(sub)
    add_where(sub)
    add_output(sub, "TABLE")
    sub.add_argument("--format", metavar="F", help=f"status, history, folders, {_FORMATS}")
    add_columns(sub)

    sub = command("grid", "projects.grid", "draw thumbnails with their classes, as PNG or PDF")
    add_project(sub)
    add_where(sub)
    add_output(sub, "FIGURE")
    views = dict.fromkeys(view for task in all_tasks().values() for view in views_for(task))
    sub.add_argument("--view", metavar="V", help=f"depending on the task: {', '.join(views)}")

    sub = command("classes", "projects.classes", "list, add, rename, merge or remove classes")
    add_project(sub)
    add_labeller(sub)
    sub.add_argument("--add", action="append", default=[], metavar="NAME")
    sub.add_argument("--under", default="", metavar="PARENT", help="the class that those added count as")
    sub.add_argument("--merge", action="append", default=[], metavar="NAME=INTO", help="a step that can be undone")
    sub.add_argument("--remove", action="append", default=[], metavar="NAME", help="likewise")
    sub.add_argument("--rename", action="append", default=[], metavar="NAME=TITLE")


def _item_commands(command: AddCommand) -> None:
    sub = command("remove", "items.remove", "remove items, as a step that can be undone")
    add_items(sub)
    add_where(sub)

    sub = command("restore", "items.restore", "bring back removed items: those named, or all")
    add_items(sub)

    sub = command("rename", "items.rename", "give an item, or all the items of an object, another object")
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("name", metavar="NAME")
    add_labeller(sub)

    sub = command("join", "items.join", "make one item of several visits")
    add_items(sub)

    sub = command("reread", "items.reread", "read the files of items again with other options, keeping their labels")
    add_items(sub)
    add_where(sub)
    add_reading_options(sub)

    sub = command("pack", "items.pack", "copy linked items into the project")
    add_project(sub)
    add_where(sub)
    sub.add_argument("--drop-removed", action="store_true", help="instead, delete the data of removed items for good")

    sub = command("relink", "items.relink", "find linked files again after they have moved")
    add_project(sub)
    sub.add_argument("folder", type=Path)


def _review_commands(command: AddCommand) -> None:
    sub = command("learn", "review.learn", "correct the model from the labels, and put the result in use")
    add_project(sub)
    add_labeller(sub)
    sub.add_argument(
        "--with", dest="columns", metavar="COLUMN,…", help="also learn from these, from now on; '' for none"
    )
    sub.add_argument("--dry-run", action="store_true", help="only report what would change")

    sub = command("queue", "review.queue", "list the ids of the items to label next")
    add_project(sub)
    add_where(sub)
    queues = "recommended, uncertain, unusual, likely, changes, rule, similar, unsure, random, suspects, conflicts"
    sub.add_argument("--by", default="recommended", metavar="QUEUE", help=f"{queues} or audit")
    sub.add_argument(
        "--of", default="", metavar="NAME", help="the class for likely, item for similar, model for changes"
    )
    sub.add_argument("-n", type=int, metavar="N", help="only the first so many")

    sub = command("progress", "review.progress", "estimate how many predictions are still wrong")
    add_project(sub)
    sub.add_argument("--purity", type=float, default=0.95, metavar="P", help="the share of items to get right; 0.95")
    add_json(sub)

    sub = command("accept", "review.accept", "accept all confident predictions, as one step")
    add_project(sub)
    add_where(sub)
    add_labeller(sub)
    sub.add_argument("--above", type=float, required=True, metavar="P", help="the least probability")

    sub = command("audit", "review.audit", "show the audit of accepted labels, or with -n draw a new one")
    add_project(sub)
    add_count_and_seed(sub)

    sub = command("merge", "review.merge", "add the work of another copy")
    add_project(sub)
    sub.add_argument("other", type=Path, metavar="OTHER")
    add_labeller(sub)

    sub = command("settle", "review.settle", "list the conflicts, or settle one")
    add_project(sub)
    sub.add_argument("id", nargs="?", default="", metavar="ID", help="with --keep, by default the project's settings")
    sub.add_argument("--keep", type=int, metavar="N", help="the number of the label, edit or solution to keep")
    add_labeller(sub)

    sub = command("report", "review.report", "write counts, scores, audit, agreement and samples")
    add_project(sub)
    add_output(sub, "PDF")


def _model_commands(command: AddCommand) -> None:
    sub = command("synth", "models.synth", "make a synthetic set")
    sub.add_argument("recipe", metavar="RECIPE", help=f"{', '.join(all_presets())} or a TOML file")
    add_count_and_seed(sub)
    add_settings(sub)
    add_output(sub, "PROJECT|FOLDER|RECIPE.toml")
    sub.add_argument("--hosts", type=Path, metavar="PROJECT", help="inject into this project's quiet items")

    sub = command("train", "models.train", "train a network")
    add_training_sources(sub)
    add_network(sub)
    add_output(sub, "MODEL.onnx")

    sub = command("search", "models.search", "train with every combination of settings")
    add_training_sources(sub)
    add_network(sub)
    add_series_output(sub)
    sub.add_argument("--vary", action="append", required=True, metavar="KEY=A,B,…")

    sub = command("evaluate", "models.evaluate", "score a model beside the rule")
    sub.add_argument("source", metavar="PROJECT|RECIPE")
    add_count_and_seed(sub)
    add_model(sub)
    add_settings(sub)
    add_json(sub)
    sub.add_argument("--figures", type=Path, metavar="PDF", help="also draw the figures of the task's paper")

    sub = command("card", "models.card", "show a model's card, save the model, or give a card to one from elsewhere")
    sub.add_argument("model", nargs="?", default="", metavar="M", help="with --project, by default the one in use")
    add_task(sub)
    add_output(sub, "MODEL.onnx", required=False)
    sub.add_argument("--project", type=Path, help="look for the model in this project")
    sub.add_argument("--encoder", help="what the model takes")
    sub.add_argument("--classes", metavar="A,B,…", help="the order of its outputs, unless the file states it")


def _add_stretch(parser: ArgumentParser) -> None:
    days = "a Julian date, the file's own time in days, or days from the first point"
    parser.add_argument("--from", dest="start", type=float, metavar="T", help=days)
    parser.add_argument("--to", dest="end", type=float, metavar="T", help="likewise")


def _add_filter(parser: ArgumentParser) -> None:
    parser.add_argument("--filter", metavar="BAND", help="which of a star's bands, such as g")


def _photometry_commands(command: AddCommand) -> None:
    sub = command("visits", "photometry.visits", "classify each visit of a star")
    add_paths(sub)
    add_task(sub)
    add_model(sub)
    add_where(sub)
    add_output(sub, "TABLE", required=False)

    sub = command("frequencies", "photometry.frequencies", "prewhiten light curves and list their frequencies")
    add_paths(sub)
    add_task(sub)
    _add_filter(sub)
    add_where(sub)
    add_output(sub, "TABLE", required=False)
    sub.add_argument("--band", metavar="LOW,HIGH", help="in µHz; by default the star's, the project's or the task's")
    sub.add_argument(
        "--add", action="append", default=[], metavar="F", help="fit 2900.5, =2900.5 (fixed) or 2f1 (tied)"
    )
    sub.add_argument("--search", action="store_true", help="search on from --add or from a saved solution")
    sub.add_argument("--tie", action="store_true", help="tie harmonics and combinations to their parents")
    sub.add_argument("--save", action="store_true", help="keep the solutions in the project")
    sub.add_argument("--spectrum", type=Path, metavar="TABLE", help="write the spectrum before and after prewhitening")
    sub.add_argument("--fit", type=Path, metavar="TABLE", help="write each point with its fit and residual")
    add_labeller(sub)

    sub = command("mask", "photometry.mask", "leave a stretch of a light curve out of its analysis")
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    _add_stretch(sub)
    sub.add_argument(
        "--above", type=float, default=-math.inf, metavar="FLUX", help="only the points above this, in ppt"
    )
    sub.add_argument("--below", type=float, default=math.inf, metavar="FLUX", help="only the points below this")
    _add_filter(sub)
    sub.add_argument("--clear", action="store_true", help="take back all its masks")
    add_labeller(sub)

    sub = command("clean", "photometry.clean", "change how some or all light curves are analysed")
    add_project(sub)
    sub.add_argument("ids", nargs="*", metavar="ID", help="by default, all that pass the filter")
    add_where(sub)
    sub.add_argument("--clip", type=float, metavar="SIGMA", help="4.5 at first; 0 keeps every point")
    sub.add_argument("--detrend", type=float, metavar="HOURS", help="take out longer periods; 0 leaves them in")
    add_search(sub)
    sub.add_argument("--period", metavar="P", help="in days or as in 345s; '' for the one that is found")
    sub.add_argument("--bjd", action=argparse.BooleanOptionalAction, help="convert Julian dates to BJD_TDB")
    add_labeller(sub)

    sub = command("figure", "figure.figure", "draw an item for print, as PDF, PNG or SVG")
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    views = "inspect (the main ones), curve, residuals, spectrum, fold, rivals, periodogram, sliding, window, echelle"
    views += "; of angles: inspect, angle, elements, periodogram, portrait, system"
    sub.add_argument("--view", default="inspect", metavar="V", help=views)
    add_output(sub, "FIGURE")
    _add_stretch(sub)
    _add_filter(sub)
    sub.add_argument("--dates", action="store_true", help="plot against BJD, or the file's own dates")
    sub.add_argument("--band", metavar="LOW,HIGH", help="the range of the spectrum and the sliding FT, in µHz")
    sub.add_argument("--unit", choices=("uhz", "cpd", "period"), default="uhz", help="of the frequency axis")
    sub.add_argument("--period", default="", metavar="P", help="of the fold, in days or as in 345s or 2900uHz")
    sub.add_argument("--epoch", type=float, metavar="T", help="the date of phase 0")
    sub.add_argument("--bins", type=int, metavar="N", help="of the fold")
    sub.add_argument("--window", type=float, metavar="HOURS", help="of the sliding FT")
    sub.add_argument("--spacing", type=float, metavar="SECONDS", help="of the échelle diagram")

    sub = command("inject", "photometry.inject", "measure completeness and amplitude limits")
    add_paths(sub)
    add_task(sub)
    add_model(sub)
    add_where(sub)
    add_count_and_seed(sub, "trials per star")
    add_settings(sub)
    add_output(sub, "TABLE", required=False)


def _online_commands(command: AddCommand) -> None:
    sub = command("lookup", "online.lookup", "add what Gaia DR3, VSX and SIMBAD know of the items")
    add_project(sub)
    add_where(sub)
    sub.add_argument("--again", action="store_true", help="also the items that have been looked up before")
    add_labeller(sub)

    sub = command("fetch", "online.fetch", "download the TESS, K2 and Kepler light curves of targets from MAST")
    sub.add_argument("names", nargs="+", metavar="NAME", help="such as 'TIC 261136679' or 'RR Lyr'")
    add_output(sub, "FOLDER")
    sub.add_argument("--dry-run", action="store_true", help="only say what there is, and its size")


def _resonance_commands(command: AddCommand) -> None:
    sub = command("stretches", "resonance.stretches", "list each body's stretches in every resonance")
    add_paths(sub)
    add_task(sub)
    add_where(sub)
    add_output(sub, "TABLE", required=False)

    sub = command(
        "clones", "resonance.clones", "sum up the clones of each body: the share that is resonant, and in what"
    )
    add_paths(sub)
    add_task(sub)
    add_where(sub)
    by = "a column that names the groups, or how many characters their names begin with alike"
    sub.add_argument("--by", default="", metavar="COLUMN", help=f"{by}; by default, all but a clone's number")
    add_output(sub, "TABLE", required=False)

    sub = command("compare", "resonance.compare", "make the twelve runs of Carruba et al. (2022)")
    add_training_sources(sub)
    add_series_output(sub)
