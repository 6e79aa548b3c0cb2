"""Small pictures of angles."""

import numpy as np
from PIL import Image

from vclass.core.figures.thumbnails import Thumbnail, padded_range, scatter_thumbnail
from vclass.core.items import Question
from vclass.resonance.analysis.finding import examine
from vclass.resonance.analysis.images import angle_image, plot_of
from vclass.resonance.analysis.plots.panels import contrast, page_colour
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit

ANGLE_VIEWS = {
    "image": ("Time (share of the span)", "Angle (°)"),
    "unwrapped": ("Time (share of the span)", "Unwrapped angle (°)"),
}


def angle_thumbnail(
    data: AngleSeries | AngleImage | Orbit, view: str, shape: tuple[int, int], question: Question
) -> Thumbnail:
    """A figure in which no angle was found shows whole."""
    if isinstance(data, AngleImage):
        if plot_of(data).skip_reason:
            ink = Image.fromarray(contrast(data.pixels, page_colour(data.pixels)))
            return Thumbnail(np.asarray(ink.resize(shape[::-1], Image.Resampling.BOX)) ** 0.6, (0, 1), (0, 1))
    elif view == "unwrapped":
        found = examine(data).libration.track
        share = (found.time_yr - found.time_yr[0]) / np.ptp(found.time_yr)
        return scatter_thumbnail(share, found.low_passed_deg, shape, padded_range(found.low_passed_deg))
    return Thumbnail(angle_image(data), (0, 1), (0, 360), y_ticks=(0, 180, 360))
