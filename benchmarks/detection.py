"""Completeness and false alarms of the pulsation model, the rule and Network A.

Give light curves of stars known to be quiet; modes are injected into them.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import vclass
from vclass.core.figures.colours import class_colour
from vclass.learning.library import load_model
from vclass.learning.recipes import load_recipe
from vclass.photometry.simulation.cadences import INSTRUMENTS
from vclass.photometry.simulation.injection import local_noise_ppt, with_sine
from vclass.photometry.spectrum.periodogram import periodogram
from vclass.sciences.table import get_task

RATIOS = (3, 3.5, 4, 4.5, 5, 6, 8)
FAULTS = ("variable", "eclipse", "spot", "red_noise", "flare", "outlier", "artefact")


def share_called(models, curves):
    calls = [[model.predict([curve])[0].predicted == "pulsator" for model in models] for curve in curves]
    return np.mean(calls, axis=0)


def injected(stars, ratio, modes, trials, rng):
    """Anywhere in the band, also where artefacts are; several modes have the same amplitude.

    The noise is that of the ordinary spectrum, in which all points weigh the same.
    """
    for trial in range(trials):
        curve = star = stars[trial % len(stars)]
        found = periodogram(star)
        for frequency in rng.uniform(*found.band_uhz, modes):
            curve = with_sine(curve, frequency, ratio * local_noise_ppt(found, frequency) * found.gain, rng)
        yield curve


def completeness(models, paths, trials, figure_path):
    stars, rng = defaultdict(list), np.random.default_rng(0)
    for item in vclass.read(paths):
        stars[item.data.instrument].append(item.data)
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    grid = figure.subplots(2, len(stars), sharex=True, sharey=True, squeeze=False)
    for column, (instrument, quiet) in zip(grid.T, stars.items(), strict=True):
        alarms = np.round(share_called(models, quiet) * len(quiet)).astype(int)
        print(f"{instrument}: false alarms {alarms} of {len(quiet)} stars")
        for axes, modes in zip(column, (1, 5), strict=True):
            counts = [trials * (10 if (ratio, modes) == (6, 1) else 1) for ratio in RATIOS]
            shares = np.array(
                [share_called(models, injected(quiet, r, modes, n, rng)) for r, n in zip(RATIOS, counts, strict=True)]
            )
            for n, model in enumerate(models):
                print(
                    f"  {modes} modes, {model.name}: {dict(zip(RATIOS, shares[:, n].round(3).tolist(), strict=True))}",
                    flush=True,
                )
                axes.plot(
                    RATIOS,
                    shares[:, n],
                    "o-",
                    color=class_colour(n),
                    label=f"{model.name}: {alarms[n]} of {len(quiet)} false",
                )
            axes.set_title(f"{instrument}, {modes} mode{'s' * (modes > 1)}", fontsize=10)
        column[1].legend(fontsize=8, loc="best")
    figure.supxlabel("Amplitude / local mean noise")
    figure.supylabel("Share called pulsator")
    figure.savefig(figure_path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quiet", nargs="*", type=Path)
    parser.add_argument("--network-a", type=Path, help="as made by: vclass train d-I -o a.onnx")
    parser.add_argument("--trials", type=int, default=150, help="per point; ten times as many at 6 times the noise")
    parser.add_argument("--noise", type=int, default=2000, help="pure-noise curves per instrument")
    parser.add_argument("--figure", type=Path, default=Path("completeness.png"))
    args = parser.parse_args()
    models = [load_model(name, get_task("pulsation")) for name in ("pulsation", "rule", args.network_a) if name]
    if args.network_a:
        models[-1].name = "Network A"
    print([model.name for model in models])
    if args.quiet:
        completeness(models, args.quiet, args.trials, args.figure)
    for instrument in INSTRUMENTS if args.noise else ():
        values = {"instrument": instrument, "run_share": 1} | {f"{fault}_share": 0 for fault in FAULTS}
        noise = load_recipe("sky").changed(seed=77, values=values).sets[0]
        shares = share_called(models, (noise.samples([n])[0].data for n in range(args.noise)))
        print(f"pure noise, {instrument}: {(100 * shares).round(2)} % of {args.noise:,}", flush=True)


if __name__ == "__main__":
    main()
