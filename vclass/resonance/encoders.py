"""The table of angle encoders."""

from typing import Any

from vclass.core.items import Array
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.tasks import ANGLES
from vclass.sciences.model_parts import Encoder, for_each


def _half_size(data: Any) -> Array:
    halved: Array = angle_image(data).reshape(50, 2, 50, 2).mean(axis=(1, 3))
    return halved


ENCODERS = (
    Encoder("angle-image", 1, "the angle's image, ink from 0 to 1", ANGLES, (100, 100, 1), for_each(angle_image)),
    Encoder("angle-image-50", 1, "the same at half size", ANGLES, (50, 50, 1), for_each(_half_size)),
)
