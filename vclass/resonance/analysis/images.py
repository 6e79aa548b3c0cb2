"""The 100×100 image that angle models see, from a series, an orbit or somebody's plot."""

import numpy as np
from scipy.ndimage import gaussian_filter

from vclass.core.items import Array, cached_per_item
from vclass.resonance.analysis.finding import examine
from vclass.resonance.analysis.plots.plot import SIZE, Plot, read_plot
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit

MAX_DOTS = 4000


@cached_per_item
def plot_of(image: AngleImage) -> Plot:
    return read_plot(image.pixels, image.panel, image.range_deg)


@cached_per_item
def angle_image(data: AngleSeries | AngleImage | Orbit) -> Array:
    """Ink from 0 to 1, shaped (100, 100): 360° in the first row, 0° in the last, time to the right."""
    if isinstance(data, AngleImage):
        ink = plot_of(data).ink
    else:
        ink = draw_dots(examine(data).series if isinstance(data, Orbit) else data, SIZE, SIZE, radius=0.8)
    # Pale colours and small dots are brought to full contrast; the grey levels between them stay.
    darkest = np.partition(ink.ravel(), -SIZE)[-SIZE:]
    scaled: Array = np.clip(ink / max(float(darkest[0]), 0.3 * float(darkest.max()), 1e-3), 0, 1)
    return scaled.astype(np.float32)


def draw_dots(series: AngleSeries, height: int, width: int, radius: float, opacity: float = 1.0) -> Array:
    """Ink of soft dots of `radius` pixels, which darken where they overlap."""
    time, angle = series.time_yr, series.angle_deg
    if len(time) > MAX_DOTS:
        # Uneven picks, since taking every nth point could alias a circulation into a libration.
        picks = np.random.default_rng(0).choice(len(time), MAX_DOTS, replace=False)
        time, angle = time[picks], angle[picks]
    x = (time - series.time_yr[0]) / np.ptp(series.time_yr) * (width - 1)
    y = (1 - angle % 360 / 360) * height - 0.5
    row, column = np.floor(y).astype(int), np.minimum(x.astype(int), width - 2)
    density = np.zeros(height * width)
    for down, row_share in ((0, 1 - (y - row)), (1, y - row)):
        for across, column_share in ((0, 1 - (x - column)), (1, x - column)):
            cells = (row + down) % height * width + column + across
            density += np.bincount(cells, row_share * column_share, height * width)
    spread = gaussian_filter(density.reshape(height, width), 0.55 * radius, mode=("wrap", "reflect"))
    ink: Array = -np.expm1(-opacity * np.pi * radius**2 * spread)
    return ink.astype(np.float32)
