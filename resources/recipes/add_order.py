"""Turn a trained `compact` network into a bundled model, which judges a series by its order alone.

    python resources/recipes/add_order.py PICTURE.onnx vclass/resonance/bundled/TASK.onnx

Its weights for the picture stay as they are, and decide on plots. For a series, the probabilities are fitted to
simulated series and orbits as a function of the regime that the analysis finds and of its margin. That regime always
comes first.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from vclass.learning.library import open_model
from vclass.learning.metrics import calibration_error
from vclass.learning.onnx_model import with_card
from vclass.learning.recipes import recipe_from_table
from vclass.learning.training.assemble import assemble
from vclass.learning.training.export import export
from vclass.learning.training.settings import TrainSettings
from vclass.resonance.encoders import REGIMES, order_summary
from vclass.resonance.networks.periodic import ORDER_GAIN
from vclass.sciences.table import get_encoder

SERIES = 4000
ORBITS = [("tno", {"diffusion": (0, 1.5), "output_step_yr": step_yr}) for step_yr in (1000, 4000, 9000)]
ORBITS += [("trojans", {"resonances": "1J-1 3J-2 2J-1", "diffusion": (0, 1.5), "output_step_yr": 60})]
SETS = {
    "resonance": [("m12", {}), ("z1", {}), ("angles", {}), ("angles", {"points": (60, 400)}), *ORBITS],
    "secular": [("nu6", {}), ("nu6", {"points": (300, 2000), "short_period_deg": (0, 130)})],
}
MIN_LEAD = 0.1
NEW_CLASS_LEAD = 8.0
"""Added to every logit, so that a class which a user adds later starts behind them."""


def recipe_for(task, seed, count):
    sets = [
        {"preset": preset, "n": count // len(SETS[task]), "seed": seed + n, "parameters": parameters}
        for n, (preset, parameters) in enumerate(SETS[task])
    ]
    return recipe_from_table({"sets": sets}, "order")


def summaries(recipe, classes):
    """The position of the regime, the margin and the true class of each series that gets a class."""
    samples = (sample for entry in recipe.sets for sample in entry.samples(range(entry.n)))
    rows = np.array([(*order_summary(sample.data), classes.index(sample.label)) for sample in samples])
    rows = rows[rows[:, 0] > 0]
    return rows[:, 0].astype(int) - 1, rows[:, 1], rows[:, 2].astype(int)


def fit_logits(regimes, margins, labels, own_classes, class_count):
    """Shaped (2, regimes, classes): the logits at the border of each regime, and how they change with the margin."""
    shape = (2, len(REGIMES), class_count)
    is_own = np.broadcast_to(np.eye(class_count, dtype=bool)[own_classes], shape)
    highest = np.broadcast_to(np.array([-MIN_LEAD, 0.0])[:, None, None], shape)
    bounds = [(0, 0) if own else (None, high) for own, high in zip(is_own.ravel(), highest.ravel(), strict=True)]

    def loss(flat):
        base, slope = flat.reshape(shape)
        logs = log_softmax(base[regimes] + slope[regimes] * margins[:, None], axis=1)
        return -logs[np.arange(len(labels)), labels].sum() + 0.02 * np.sum(flat**2)

    return minimize(loss, -2.0 * ~is_own.ravel(), bounds=bounds).x.reshape(shape)


def main(source, target):
    picture = open_model(source)
    card, encoder = picture.card, get_encoder("angle-views")
    own_classes = [card.classes.index(name if name in card.classes else "libration") for name in REGIMES]
    recipe = recipe_for(card.task, 7000, SERIES)
    logits = fit_logits(*summaries(recipe, card.classes), own_classes, len(card.classes))

    *weights, kernel, bias = picture.weights()
    kernel = kernel[: picture.run(np.zeros((1, *picture.encoder.shape), np.float32))[1].shape[1]]
    order = np.concatenate([logits[0] - bias + NEW_CLASS_LEAD, logits[1]]) / ORDER_GAIN
    network = assemble(TrainSettings().changed(card.training), encoder.shape, len(card.classes))
    network.set_weights([*weights, np.concatenate([kernel, np.zeros_like(kernel), order]), bias])

    regimes, margins, labels = summaries(recipe_for(card.task, 8000, SERIES // 2), card.classes)
    probabilities = np.exp(log_softmax(logits[0][regimes] + logits[1][regimes] * margins[:, None], axis=1))
    right = probabilities.argmax(axis=1) == labels
    error = calibration_error(probabilities.max(axis=1), right)
    print(f"{len(labels)} further series: accuracy {right.mean():.3f}, calibration error {error:.3f}")
    seen = card.seen.plus([], [(entry.stream, np.arange(entry.n)) for entry in recipe.sets])
    card = replace(
        card, description=f"{card.description} Its scores are those of the picture; series go by their order."
    )
    card = replace(card, encoder=encoder.name, recipes=(card.recipes[0], recipe.as_table()), seen=seen)
    probe = encoder.encode([sample.data for sample in recipe.sets[0].samples(range(16))])[0]
    probe[::2, ..., 1:] = 0
    Path(target).write_bytes(with_card(export(network, card, probe)[0].content, card, network.get_weights()))


if __name__ == "__main__":
    main(*sys.argv[1:])
