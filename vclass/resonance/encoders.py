"""The table of angle encoders."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.finding import examine
from vclass.resonance.analysis.images import angle_image, plot_of
from vclass.resonance.analysis.libration import class_name
from vclass.resonance.analysis.margins import margin
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit, SecularOrbit
from vclass.resonance.tasks import SECULAR
from vclass.sciences.model_parts import Encoder, for_each

KINDS = (AngleSeries.kind, AngleImage.kind, Orbit.kind, SecularOrbit.kind)
REGIMES = ("circulation", "switching", "antialigned", "aligned")
"""What the order of the points can show. They are numbered from 1, and a plot has 0."""


def skip_reason(data: AngleSeries | AngleImage | Orbit) -> str:
    return plot_of(data).skip_reason if isinstance(data, AngleImage) else examine(data).libration.skip_reason


def order_summary(data: AngleSeries | AngleImage | Orbit) -> tuple[int, float]:
    """The number of the regime, and how clear it is."""
    if isinstance(data, AngleImage) or not (found := examine(data).libration).regime:
        return 0, 0.0
    return 1 + REGIMES.index(class_name(found.regime, found.centre_deg, SECULAR.name)), 1.0 if examine(
        data
    ).is_marked else margin(found)


def _half_size(data: Any) -> Array:
    halved: Array = angle_image(data).reshape(50, 2, 50, 2).mean(axis=(1, 3))
    return halved


def _with_order(picture_of: Callable[[Any], Array]) -> Callable[[Any], Array]:
    """Each number fills a channel, so that augmentation leaves it as it is."""

    def convert(data: Any) -> Array:
        return np.stack(np.broadcast_arrays(picture_of(data), *np.array(order_summary(data), np.float32)), axis=-1)

    return convert


def _encoder(name: str, title: str, shape: tuple[int, ...], convert: Callable[[Any], Array]) -> Encoder:
    return Encoder(name, 1, title, KINDS, shape, for_each(convert), skip_reason)


ENCODERS = (
    _encoder("angle-image", "the angle's image, ink from 0 to 1", (100, 100, 1), angle_image),
    _encoder("angle-image-50", "the same at half size", (50, 50, 1), _half_size),
    _encoder(
        "angle-views",
        "the angle's image, and what the order of its points shows",
        (100, 100, 3),
        _with_order(angle_image),
    ),
    _encoder("angle-views-50", "the same at half size", (50, 50, 3), _with_order(_half_size)),
)
