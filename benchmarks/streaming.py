"""Peak memory of a training that streams d-II, at 10,000 and at 100,000 stars."""

import tempfile
from pathlib import Path

from timing import run_vclass

from vclass.learning.library import open_model

with tempfile.TemporaryDirectory() as folder:
    for count in (10_000, 100_000):
        path = Path(folder, "summed.onnx")
        seconds, memory = run_vclass("train", "d-II", "-n", count, "--set", "epochs=1", "-o", path)
        scores = open_model(path).card.metrics
        print(
            f"{count:,} stars: {memory:.0f} MB, {seconds:.0f} s; accuracy {scores['accuracy']:.4f} on {scores['n']:,}",
            flush=True,
        )
