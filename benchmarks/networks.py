"""`compact` against `vgg` at 100×100: the time to reach vgg's accuracy, and images a second in ONNX Runtime."""

import argparse

import numpy as np
from timing import best_times

from vclass.recipes import load_recipe
from vclass.workflows.evaluate import evaluate_recipe
from vclass.workflows.train import plan_training, train

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-n", type=int, default=1000)
parser.add_argument("--epochs", type=int, default=10, help="of vgg")
args = parser.parse_args()
recipe = load_recipe("m12").changed(args.n, values={"image_share": 0.6})


def trained(**settings):
    model = train(plan_training([recipe], [], settings), settings["arch"])
    card = model.card
    accuracy = evaluate_recipe(recipe, model, 1000, seed=99).scores.accuracy
    seconds = card.history[card.metrics["best_epoch"] - 1]["seconds"]
    print(
        f"{settings}: {accuracy:.3f} on 1,000 new images; best epoch after {seconds:.1f} s of {card.metrics['seconds']:.1f} s",
        flush=True,
    )
    return model, accuracy


vgg, goal = trained(arch="vgg", epochs=args.epochs)
for epochs in (1, 2, 3, 5, 8, 12):
    compact, accuracy = trained(arch="compact", epochs=epochs, batch_size=16)
    if accuracy >= goal:
        print(
            f"compact reaches vgg's accuracy in {compact.card.metrics['seconds'] / vgg.card.metrics['seconds']:.3f} of its time"
        )
        break
images = np.random.default_rng(0).random((296, 100, 100, 1), np.float32)
times = best_times(3, vgg=lambda: vgg.run(images), compact=lambda: compact.run(images))
rates = {name: len(images) / seconds for name, seconds in times.items()}
print(
    f"images a second: compact {rates['compact']:.0f}, vgg {rates['vgg']:.0f}; {rates['compact'] / rates['vgg']:.0f} times"
)
