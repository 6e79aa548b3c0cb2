"""Small pictures of angles."""

import numpy as np

from vclass.core.figures.thumbnails import Thumbnail, scatter_thumbnail
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.analysis.libration import measure_libration
from vclass.resonance.angles import AngleImage, AngleSeries

ANGLE_VIEWS = {
    "image": ("Time (share of the span)", "Angle (°)"),
    "unwrapped": ("Time (share of the span)", "Unwrapped angle (°)"),
}


def angle_thumbnail(data: AngleSeries | AngleImage, view: str, shape: tuple[int, int]) -> Thumbnail:
    if isinstance(data, AngleSeries) and view == "unwrapped":
        found = measure_libration(data)
        share = (found.time_yr - found.time_yr[0]) / np.ptp(found.time_yr)
        return scatter_thumbnail(share, found.unwrapped_deg, shape, cut_percent=0)
    return Thumbnail(angle_image(data), (0, 1), (0, 360), y_ticks=(0, 180, 360))
