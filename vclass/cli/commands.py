"""The commands. This module imports no science, so that `vclass --help` is quick."""

from argparse import ArgumentParser

from vclass import __version__

COMMANDS = {
    "demo": ("window.demo", "open the window on a synthetic project with predictions"),
    "classify": ("files.classify", "classify files into a table, with no project"),
    "inspect": ("files.inspect", "show how a file is read"),
    "import": ("projects.import_", "bring files and labels into a project, which is created if need be"),
    "label": ("projects.label", "label one item"),
    "tag": ("projects.tag", "give an item a tag, beside its class"),
    "undo": ("projects.undo", "undo your latest step"),
    "predict": ("projects.predict", "run a model on the items that it has not seen"),
    "export": ("projects.export", "write the labelled table"),
    "grid": ("projects.grid", "draw thumbnails with their classes, as PNG or PDF"),
    "classes": ("projects.classes", "list, add, rename, merge or remove classes"),
    "remove": ("items.remove", "remove items, as a step that can be undone"),
    "restore": ("items.restore", "bring back removed items: those named, or all"),
    "rename": ("items.rename", "give an item, or all the items of an object, another object"),
    "join": ("items.join", "make one item of several visits"),
    "reread": ("items.reread", "read the files of items again with other options, keeping their labels"),
    "pack": ("items.pack", "copy linked items into the project"),
    "relink": ("items.relink", "find linked files again after they have moved"),
    "learn": ("review.learn", "correct the model from the labels, and put the result in use"),
    "queue": ("review.queue", "list the ids of the items to label next"),
    "progress": ("review.progress", "estimate how many predictions are still wrong"),
    "accept": ("review.accept", "accept all confident predictions, as one step"),
    "audit": ("review.audit", "show the audit of accepted labels, or with -n draw a new one"),
    "merge": ("review.merge", "add the work of another copy"),
    "settle": ("review.settle", "list the conflicts, or settle one"),
    "report": ("review.report", "write counts, scores, audit, agreement and samples"),
    "synth": ("models.synth", "make a synthetic set"),
    "train": ("models.train", "train a network"),
    "search": ("models.search", "train with every combination of settings"),
    "evaluate": ("models.evaluate", "score a model beside the rule"),
    "card": ("models.card", "show a model's card, save the model, or give a card to one from elsewhere"),
    "visits": ("photometry.visits", "classify each visit of a star"),
    "frequencies": ("photometry.frequencies", "prewhiten light curves and list their frequencies"),
    "mask": ("photometry.mask", "leave a stretch of a light curve out of its analysis"),
    "clean": ("photometry.clean", "change how some or all light curves are analysed"),
    "figure": ("figure.figure", "draw an item for print, as PDF, PNG or SVG"),
    "inject": ("photometry.inject", "measure completeness and amplitude limits"),
    "lookup": ("online.lookup", "add what Gaia DR3, VSX and SIMBAD know of the items"),
    "fetch": ("online.fetch", "download the TESS, K2 and Kepler light curves of targets from MAST"),
    "stretches": ("resonance.stretches", "list each body's stretches in every resonance"),
    "clones": ("resonance.clones", "sum up the clones of each body: the share that is resonant, and in what"),
    "compare": ("resonance.compare", "make the twelve runs of Carruba et al. (2022)"),
}
"""Each one's `module.function` under `vclass.cli`, which is imported only when it runs, and its line of help."""


def build_parser() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """The parser, and those of the commands, still without their arguments."""
    parser = ArgumentParser(
        prog="vclass",
        usage="vclass [PATH…]\n       vclass COMMAND …",
        description="Look at, label and classify light curves and resonant arguments. "
        "With no command, opens the window on a project or on files to import.",
    )
    parser.add_argument("--version", action="version", version=f"vclass {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="vclass", required=True)
    for name, (run, help) in COMMANDS.items():
        sub = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.", allow_abbrev=False)
        sub.set_defaults(run=run)
    return parser, dict(commands.choices)
