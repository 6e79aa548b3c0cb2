"""From settings to a Keras model with the outputs `probabilities` and `embedding`."""

from importlib import import_module

import keras

from vclass.learning.training.settings import TrainSettings


def assemble(settings: TrainSettings, shape: tuple[int, ...], classes: int) -> keras.Model:
    module, _, function = settings.network.body.rpartition(".")
    body = getattr(import_module(module), function)
    inputs = keras.Input(shape, name="input")
    hidden = body(inputs, settings)
    # A body may offer more for the embedding than its softmax needs.
    hidden, embedding = hidden if isinstance(hidden, tuple) else (hidden, hidden)
    probabilities = keras.layers.Dense(classes, activation="softmax", name="probabilities")(hidden)
    return keras.Model(inputs, [probabilities, keras.layers.Identity(name="embedding")(embedding)])
