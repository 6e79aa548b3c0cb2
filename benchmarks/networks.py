"""`compact` against `vgg` at 100×100: the time to reach vgg's accuracy, and images a second in ONNX Runtime."""

import argparse

import numpy as np
from timing import best_times

from vclass.learning.recipes import load_recipe
from vclass.workflows.models.evaluate import evaluate_recipe
from vclass.workflows.training.train import plan_training, train

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-n", type=int, default=1000)
parser.add_argument("--epochs", type=int, default=6, help="of vgg")
args = parser.parse_args()
recipe = load_recipe("m12").changed(args.n, values={"image_share": 0.6})


def trained(**settings):
    model = train(plan_training([recipe], [], settings), settings["arch"])
    card = model.card
    accuracy = evaluate_recipe(recipe, model, 1000, seed=99).scores.accuracy
    print(f"{settings}: {accuracy:.3f} on 1,000 new images, after {card.metrics['seconds']:.1f} s", flush=True)
    return model, accuracy


vgg, goal = trained(arch="vgg", epochs=args.epochs)
for epochs in (1, 2, 3, 5, 8, 12):
    compact, accuracy = trained(arch="compact", epochs=epochs, batch_size=16)
    if accuracy >= goal:
        share = compact.card.metrics["seconds"] / vgg.card.metrics["seconds"]
        print(f"compact reaches vgg's accuracy in {share:.3f} of its time")
        break
images = np.random.default_rng(0).random((296, 100, 100, 1), np.float32)
times = best_times(3, vgg=lambda: vgg.run(images), compact=lambda: compact.run(images))
rates = {name: len(images) / seconds for name, seconds in times.items()}
print("images a second: compact {compact:.0f}, vgg {vgg:.0f};".format(**rates), end=" ")
print(f"{rates['compact'] / rates['vgg']:.0f} times")
