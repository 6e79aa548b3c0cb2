"""The table of encoders: named, versioned functions from items to a model's input.

Stored models depend on them, so a change in what one returns needs a new version beside the old.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vclass.errors import UsageError
from vclass.items import Array, Data, LightCurve
from vclass.models import paper_inputs, significance
from vclass.photometry.periodogram import FEWEST_POINTS, LOWEST_NYQUIST_UHZ
from vclass.photometry.versions import SEARCHES
from vclass.resonance.images import angle_image
from vclass.tasks import ANGLES, CURVES


@dataclass(frozen=True)
class Encoder:
    name: str
    version: int
    title: str
    kinds: tuple[str, ...]
    shape: tuple[int, ...]
    convert: Callable[[Sequence[Any]], Array]
    obstacle: Callable[[Any], str] = lambda data: ""
    """Why an item cannot be judged, or empty."""
    per_visit: bool = False
    """Each visit is a row of its own; a star gets the mean of its visits' probabilities."""

    @property
    def batch(self) -> int:
        """How many items to encode at once."""
        return int(np.clip(1_500_000 // np.prod(self.shape), 8, 256))

    def encode(self, items: Sequence[Data]) -> tuple[Array, Array]:
        """Input rows, and for each the index of its item. The items must be free of obstacles."""
        pieces = [_long_visits(item) if self.per_visit and isinstance(item, LightCurve) else [item] for item in items]
        owners = np.repeat(np.arange(len(items)), [len(piece) for piece in pieces])
        rows = self.convert([row for piece in pieces for row in piece])
        return rows.astype(np.float32, copy=False).reshape(-1, *self.shape), owners


def _long_visits(curve: LightCurve) -> list[LightCurve]:
    return [visit for visit in curve.visits() if len(visit.time_s) >= FEWEST_POINTS]


def _band_obstacle(curve: LightCurve) -> str:
    if 0.5e6 / curve.cadence_s < LOWEST_NYQUIST_UHZ:
        return "cadence_too_slow"
    return "" if any(visit.stop - visit.start >= FEWEST_POINTS for visit in curve.visit_slices) else "too_few_points"


def _each(convert: Callable[[Any], Array]) -> Callable[[Sequence[Any]], Array]:
    return lambda items: np.array([convert(item) for item in items])


def _half_size(data: Any) -> Array:
    halved: Array = angle_image(data).reshape(50, 2, 50, 2).mean(axis=(1, 3))
    return halved


def _paper_encoder(name: str, title: str, shape: tuple[int, ...], convert: Callable[[Any], Array]) -> Encoder:
    return Encoder(name, 1, title, CURVES, shape, convert, _band_obstacle, per_visit=len(shape) == 1)


def _significance(version: int) -> Encoder:
    return Encoder(
        "significance",
        version,
        "significance against log frequency",
        CURVES,
        (significance.BINS, significance.CHANNELS[version]),
        _each(lambda curve: significance.encode_significance(curve, version)),
        lambda curve: SEARCHES[version](curve).periodogram.obstacle,
    )


_ALL = (
    *map(_significance, significance.CHANNELS),
    _paper_encoder("amplitudes", "500 amplitudes, maximum, median, frequency", (503,), paper_inputs.network_a_inputs),
    _paper_encoder("sliding-ft", "the sliding FT as an image", (300, 300, 1), paper_inputs.network_b_inputs),
    _paper_encoder("visit-spectra", "a spectrum per visit", (50, 300), paper_inputs.lstm_inputs),
    _paper_encoder("summed-power", "power summed over visits", (1000, 2), paper_inputs.summed_inputs),
    Encoder("angle-image", 1, "the angle's image, ink from 0 to 1", ANGLES, (100, 100, 1), _each(angle_image)),
    Encoder("angle-image-50", 1, "the same at half size", ANGLES, (50, 50, 1), _each(_half_size)),
)
ENCODERS = {encoder.name: encoder for encoder in _ALL}
"""The newest version of each."""


def versions_of(name: str) -> list[Encoder]:
    """The oldest first."""
    if name not in ENCODERS:
        raise UsageError(f"There is no encoder '{name}'; this vclass has {', '.join(ENCODERS)}.")
    return [encoder for encoder in _ALL if encoder.name == name]


def get_encoder(name: str, version: int | None = None) -> Encoder:
    """With no version, the newest."""
    matching = [encoder for encoder in versions_of(name) if version in (None, encoder.version)]
    if not matching:
        raise UsageError(f"The model needs version {version} of the encoder '{name}', which a newer vclass has.")
    return matching[-1]
