"""From settings to a Keras model with the outputs `probabilities` and `embedding`."""

from importlib import import_module

import keras

from vclass.training.settings import ARCHITECTURES, TrainSettings


def assemble(settings: TrainSettings, shape: tuple[int, ...], classes: int) -> keras.Model:
    module, function = ARCHITECTURES[settings.arch].body.split(".")
    body = getattr(import_module(f"vclass.training.networks.{module}"), function)
    inputs = keras.Input(shape, name="input")
    hidden = body(inputs, settings)
    # A body may offer more for the embedding than its softmax needs.
    hidden, embedding = hidden if isinstance(hidden, tuple) else (hidden, hidden)
    probabilities = keras.layers.Dense(classes, activation="softmax", name="probabilities")(hidden)
    return keras.Model(inputs, [probabilities, keras.layers.Identity(name="embedding")(embedding)])
