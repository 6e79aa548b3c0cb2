"""The arguments of each command."""

import argparse
import math
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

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

Parsers = Mapping[str, ArgumentParser]
_FORMATS = "csv, ecsv, votable, fits, parquet or cds; by default, what the extension says"


def add_arguments(parsers: Parsers) -> None:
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
        add_group(parsers)


def _file_commands(parsers: Parsers) -> None:
    sub = parsers["demo"]
    add_task(sub)

    sub = parsers["classify"]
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

    sub = parsers["inspect"]
    add_paths(sub)
    add_task(sub)
    add_json(sub)


def _project_commands(parsers: Parsers) -> None:
    sub = parsers["import"]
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

    sub = parsers["label"]
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("name", metavar="CLASS", help="its name or code")
    add_labeller(sub)
    sub.add_argument("--blind", action="store_true", help="do not overrule other people's labels")

    sub = parsers["tag"]
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("tag", metavar="TAG", help="such as blazhko or follow_up")
    sub.add_argument("--off", action="store_true", help="take the tag away")
    add_labeller(sub)

    sub = parsers["undo"]
    add_project(sub)
    add_labeller(sub)
    sub.add_argument("--redo", action="store_true", help="redo the step undone last")

    sub = parsers["predict"]
    add_project(sub)
    add_labeller(sub)
    add_search(sub)
    add_model(sub)
    add_scheduler(sub)

    sub = parsers["export"]
    add_project(sub)
    add_where(sub)
    add_output(sub, "TABLE")
    sub.add_argument("--format", metavar="F", help=f"status, history, folders, {_FORMATS}")
    add_columns(sub)

    sub = parsers["grid"]
    add_project(sub)
    add_where(sub)
    add_output(sub, "FIGURE")
    views = dict.fromkeys(view for task in all_tasks().values() for view in views_for(task))
    sub.add_argument("--view", metavar="V", help=f"depending on the task: {', '.join(views)}")

    sub = parsers["classes"]
    add_project(sub)
    add_labeller(sub)
    sub.add_argument("--add", action="append", default=[], metavar="NAME")
    sub.add_argument("--under", default="", metavar="PARENT", help="the class that those added count as")
    sub.add_argument("--merge", action="append", default=[], metavar="NAME=INTO", help="a step that can be undone")
    sub.add_argument("--remove", action="append", default=[], metavar="NAME", help="likewise")
    sub.add_argument("--rename", action="append", default=[], metavar="NAME=TITLE")


def _item_commands(parsers: Parsers) -> None:
    sub = parsers["remove"]
    add_items(sub)
    add_where(sub)

    sub = parsers["restore"]
    add_items(sub)

    sub = parsers["rename"]
    add_project(sub)
    sub.add_argument("id", metavar="ID")
    sub.add_argument("name", metavar="NAME")
    add_labeller(sub)

    sub = parsers["join"]
    add_items(sub)

    sub = parsers["reread"]
    add_items(sub)
    add_where(sub)
    add_reading_options(sub)

    sub = parsers["pack"]
    add_project(sub)
    add_where(sub)
    sub.add_argument("--drop-removed", action="store_true", help="instead, delete the data of removed items for good")

    sub = parsers["relink"]
    add_project(sub)
    sub.add_argument("folder", type=Path)


def _review_commands(parsers: Parsers) -> None:
    sub = parsers["learn"]
    add_project(sub)
    add_labeller(sub)
    sub.add_argument(
        "--with", dest="columns", metavar="COLUMN,…", help="also learn from these, from now on; '' for none"
    )
    sub.add_argument("--dry-run", action="store_true", help="only report what would change")

    sub = parsers["queue"]
    add_project(sub)
    add_where(sub)
    queues = "recommended, uncertain, unusual, likely, changes, rule, similar, unsure, random, suspects, conflicts"
    sub.add_argument("--by", default="recommended", metavar="QUEUE", help=f"{queues} or audit")
    sub.add_argument(
        "--of", default="", metavar="NAME", help="the class for likely, item for similar, model for changes"
    )
    sub.add_argument("-n", type=int, metavar="N", help="only the first so many")

    sub = parsers["progress"]
    add_project(sub)
    sub.add_argument("--purity", type=float, default=0.95, metavar="P", help="the share of items to get right; 0.95")
    add_json(sub)

    sub = parsers["accept"]
    add_project(sub)
    add_where(sub)
    add_labeller(sub)
    sub.add_argument("--above", type=float, required=True, metavar="P", help="the least probability")

    sub = parsers["audit"]
    add_project(sub)
    add_count_and_seed(sub)

    sub = parsers["merge"]
    add_project(sub)
    sub.add_argument("other", type=Path, metavar="OTHER")
    add_labeller(sub)

    sub = parsers["settle"]
    add_project(sub)
    sub.add_argument("id", nargs="?", default="", metavar="ID", help="with --keep, by default the project's settings")
    sub.add_argument("--keep", type=int, metavar="N", help="the number of the label, edit or solution to keep")
    add_labeller(sub)

    sub = parsers["report"]
    add_project(sub)
    add_output(sub, "PDF")


def _model_commands(parsers: Parsers) -> None:
    sub = parsers["synth"]
    sub.add_argument("recipe", metavar="RECIPE", help=f"{', '.join(all_presets())} or a TOML file")
    add_count_and_seed(sub)
    add_settings(sub)
    add_output(sub, "PROJECT|FOLDER|RECIPE.toml")
    sub.add_argument("--hosts", type=Path, metavar="PROJECT", help="inject into this project's quiet items")

    sub = parsers["train"]
    add_training_sources(sub)
    add_network(sub)
    add_output(sub, "MODEL.onnx")

    sub = parsers["search"]
    add_training_sources(sub)
    add_network(sub)
    add_series_output(sub)
    sub.add_argument("--vary", action="append", required=True, metavar="KEY=A,B,…")

    sub = parsers["evaluate"]
    sub.add_argument("source", metavar="PROJECT|RECIPE")
    add_count_and_seed(sub)
    add_model(sub)
    add_settings(sub)
    add_json(sub)
    sub.add_argument("--figures", type=Path, metavar="PDF", help="also draw the figures of the task's paper")

    sub = parsers["card"]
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


def _photometry_commands(parsers: Parsers) -> None:
    sub = parsers["visits"]
    add_paths(sub)
    add_task(sub)
    add_model(sub)
    add_where(sub)
    add_output(sub, "TABLE", required=False)

    sub = parsers["frequencies"]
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

    sub = parsers["mask"]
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

    sub = parsers["clean"]
    add_project(sub)
    sub.add_argument("ids", nargs="*", metavar="ID", help="by default, all that pass the filter")
    add_where(sub)
    sub.add_argument("--clip", type=float, metavar="SIGMA", help="4.5 at first; 0 keeps every point")
    sub.add_argument("--detrend", type=float, metavar="HOURS", help="take out longer periods; 0 leaves them in")
    add_search(sub)
    sub.add_argument("--period", metavar="P", help="in days or as in 345s; '' for the one that is found")
    sub.add_argument("--bjd", action=argparse.BooleanOptionalAction, help="convert Julian dates to BJD_TDB")
    add_labeller(sub)

    sub = parsers["figure"]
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

    sub = parsers["inject"]
    add_paths(sub)
    add_task(sub)
    add_model(sub)
    add_where(sub)
    add_count_and_seed(sub, "trials per star")
    add_settings(sub)
    add_output(sub, "TABLE", required=False)


def _online_commands(parsers: Parsers) -> None:
    sub = parsers["lookup"]
    add_project(sub)
    add_where(sub)
    sub.add_argument("--again", action="store_true", help="also the items that have been looked up before")
    add_labeller(sub)

    sub = parsers["fetch"]
    sub.add_argument("names", nargs="+", metavar="NAME", help="such as 'TIC 261136679' or 'RR Lyr'")
    add_output(sub, "FOLDER")
    sub.add_argument("--dry-run", action="store_true", help="only say what there is, and its size")


def _resonance_commands(parsers: Parsers) -> None:
    sub = parsers["stretches"]
    add_paths(sub)
    add_task(sub)
    add_where(sub)
    add_output(sub, "TABLE", required=False)

    sub = parsers["clones"]
    add_paths(sub)
    add_task(sub)
    add_where(sub)
    by = "a column that names the groups, or how many characters their names begin with alike"
    sub.add_argument("--by", default="", metavar="COLUMN", help=f"{by}; by default, all but a clone's number")
    add_output(sub, "TABLE", required=False)

    sub = parsers["compare"]
    add_training_sources(sub)
    add_series_output(sub)
