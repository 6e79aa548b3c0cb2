"""Changes to angle images that multiply a training set."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import shift

from vclass.core.items import Array


def augment(images: Array, style: str, task: str, rng: Generator) -> Array:
    """`images` is shaped (images, angle, time, 1).

    `safe` keeps the class true: it reverses time, mirrors the angle and, if the class does not depend on
    the centre, shifts the angle cyclically. `paper` is the flip and 10 % shifts of Carruba et al. (2022).
    """
    any_centre = task == "resonance"  # other tasks, users' own among them, may depend on the centre
    changed = np.empty_like(images)
    size = images.shape[1]
    for n, image in enumerate(images):
        if rng.random() < 0.5:
            image = image[:, ::-1]
        if style == "paper":
            image = shift(image, (*np.round(rng.uniform(-0.1, 0.1, 2) * size), 0), order=0, mode="nearest")
        else:
            image = image[::-1] if rng.random() < 0.5 else image
            image = np.roll(image, int(rng.integers(size)), axis=0) if any_centre else image
        changed[n] = image
    return changed
