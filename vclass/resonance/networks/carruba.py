"""The networks of Carruba et al. (2022).

`inception` and `resnet` have the parallel branches and the shortcut that the paper's text describes and
its published code lacks, and then a 3×3 pool, without which they would have 80–250 million weights.
"""

from keras import KerasTensor, layers

from vclass.learning.training.settings import TrainSettings


def ann(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor:
    return _dense(_dense(layers.Flatten()(inputs), 128, settings), 64, settings)


def vgg(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor:
    return _head(_convolve(_convolve(inputs, 3, settings), 3, settings), 2, settings)


def inception(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor:
    branches = [_convolve(inputs, kernel, settings) for kernel in (1, 3, 5)]
    branches.append(layers.MaxPooling2D(3, strides=1, padding="same")(inputs))
    return _head(layers.Concatenate()(branches), 3, settings)


def resnet(inputs: KerasTensor, settings: TrainSettings) -> KerasTensor:
    residual = _convolve(_convolve(inputs, 3, settings), 3, settings, activation="linear")
    shortcut = layers.Conv2D(64, 1)(inputs)
    return _head(layers.ReLU()(layers.Add()([residual, shortcut])), 3, settings)


def _convolve(x: KerasTensor, kernel: int, settings: TrainSettings, activation: str = "relu") -> KerasTensor:
    return _normalised(layers.Conv2D(64, kernel, padding="same", activation=activation)(x), settings)


def _head(x: KerasTensor, pool: int, settings: TrainSettings) -> KerasTensor:
    return _dense(layers.Flatten()(_thinned(layers.MaxPooling2D(pool)(x), settings)), 128, settings)


def _dense(x: KerasTensor, width: int, settings: TrainSettings) -> KerasTensor:
    return _thinned(_normalised(layers.Dense(width, activation="relu")(x), settings), settings)


def _normalised(x: KerasTensor, settings: TrainSettings) -> KerasTensor:
    return layers.BatchNormalization(momentum=0.9)(x) if settings.batch_norm else x


def _thinned(x: KerasTensor, settings: TrainSettings) -> KerasTensor:
    return layers.Dropout(0.2)(x) if settings.dropout else x
