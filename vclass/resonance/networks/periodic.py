"""A small network for angle images, in which 360° is next to 0°."""

import numpy as np
from keras import KerasTensor, layers, ops

from vclass.learning.training.settings import TrainSettings
from vclass.resonance.encoders import REGIMES

ORDER_GAIN = 4.0
"""Larger inputs are learnt sooner, so that training leans on the order before it does on the picture."""


def compact(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor | tuple[KerasTensor, KerasTensor]:
    """The softmax weighs the picture of a plot, the picture of a series and the order of its points each on their own.

    A stored model may take the picture alone.
    """
    if inputs.shape[-1] == 1:
        return _picture(inputs, settings)
    picture = _picture(inputs[..., :1], settings)
    number, margin = inputs[:, 0, 0, 1:2], inputs[:, 0, 0, 2:3]
    regime = ops.relu(1 - ops.abs(number - np.arange(1, 1 + len(REGIMES), dtype=np.float32)[None]))
    is_series = ops.minimum(number, 1.0)
    views = [picture * (1 - is_series), picture * is_series, ORDER_GAIN * regime, ORDER_GAIN * regime * margin]
    return layers.Concatenate()(views), picture


def _picture(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor:
    """Axes are (batch, angle, time, features)."""
    x = _convolve(inputs, 16, 5, (2, 2))
    x = _convolve(x, 24, 3, (2, 2) if settings.image_size == 100 else (1, 1))
    x = _convolve(x, 32, 3, (1, 2))
    x = layers.Add()([x, _convolve(x, 32, 3, (1, 1))])

    # What happens at each time, at whatever angle; the cosine alone knows where 0° is.
    rows = x.shape[1]
    cosine = np.cos(2 * np.pi * (np.arange(rows) + 0.5) / rows).astype(np.float32)[None, :, None]
    along_time = layers.Concatenate()([ops.max(x, axis=1), ops.mean(x, axis=1)])
    along_time = layers.Conv1D(48, 3, padding="same", activation="relu")(along_time)
    # Which angles are ever visited: a librator leaves some empty throughout.
    along_angle = layers.Concatenate()([ops.max(x, axis=2), ops.mean(x, axis=2)])
    along_angle = layers.Conv1D(32, 3, activation="relu")(_wrapped(along_angle, 1))

    summaries = [pool(branch, axis=1) for branch in (along_time, along_angle) for pool in (ops.max, ops.mean)]
    summaries.append(ops.mean(along_angle * cosine, axis=1))
    return layers.Dense(48, activation="relu")(layers.Concatenate()(summaries))


def _wrapped(x: KerasTensor, margin: int) -> KerasTensor:
    return layers.Concatenate(axis=1)([x[:, -margin:], x, x[:, :margin]])


def _convolve(x: KerasTensor, width: int, kernel: int, strides: tuple[int, int]) -> KerasTensor:
    x = layers.ZeroPadding2D((0, kernel // 2))(_wrapped(x, kernel // 2))
    x = layers.Conv2D(width, kernel, strides, use_bias=False)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x))
