"""Where an angle librates, and about what."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from vclass.core.items import Array, cached_per_item
from vclass.resonance.angles import AngleSeries
from vclass.spectra.fast import spectrum

SWITCHING_SHARE = 0.11
"""The shortest stretch, as a share of the span, for which Carruba et al. (2021) call an orbit switching."""
TURN_DEG = 40.0
"""How far an angle must come back for that to count as turning."""
SHORTEST_VECTOR = 0.4
WIDEST_FILTER = 1 / 100
MAX_POINTS = 4000


@dataclass(frozen=True, eq=False)
class Libration:
    regime: str
    """`circulation`, `switching` or `libration`."""
    time_yr: Array
    unwrapped_deg: Array
    """The low-passed angle at `time_yr`."""
    filter_yr: float
    """The width of the low-pass filter; 0 where none was needed."""
    stretches_yr: list[tuple[float, float]]
    fraction: float
    centre_deg: float | None
    amplitude_deg: float | None
    period_yr: float | None
    """Of libration; for a circulating angle, the mean time of one turn."""
    longest_yr: tuple[float, float] | None = None
    """The stretch on which centre, amplitude and period are measured."""


def low_pass(angle_deg: Array, width: float) -> tuple[Array, Array]:
    """The unwrapped direction and the length of exp(iσ) after a Gaussian filter `width` samples wide."""
    vector = np.exp(1j * np.radians(angle_deg))
    if width:
        vector = gaussian_filter1d(vector, width, mode="reflect")
    return np.degrees(np.unwrap(np.angle(vector))), np.abs(vector)


def filter_width(angle_deg: Array) -> float:
    """The widest filter that removes short-period terms without averaging over a circulation.

    Averaging over a whole turn leaves a short vector at the densest angle, which would fake libration.
    """
    # An angle that is followed step by step gains nothing from a narrow filter, which would only shrink its swings.
    followed = np.percentile(np.abs((np.diff(angle_deg) + 180) % 360 - 180), 99) < 90
    narrowest = max(len(angle_deg) * WIDEST_FILTER / 5 if followed else 0, 0.66)
    widths = [width for n in range(40) if (width := len(angle_deg) * WIDEST_FILTER / 1.5**n) >= narrowest]
    lengths = (np.percentile(low_pass(angle_deg, width)[1], 2) for width in widths)
    for width, (length, narrower) in zip(widths, pairwise(lengths), strict=False):
        # A length that still falls with the width means that the filter eats into the main motion.
        if length >= max(SHORTEST_VECTOR, 0.85 * narrower):
            return width
    return 0.0


def librating_stretches(unwrapped_deg: Array) -> list[slice]:
    """The long stretches over which the angle spans under 360° and turns back."""
    count = len(unwrapped_deg)
    shortest = max(round(SWITCHING_SHARE * count), 3)
    origin = -(shortest // 2)
    spread = maximum_filter1d(unwrapped_deg, shortest, origin=origin)
    spread -= minimum_filter1d(unwrapped_deg, shortest, origin=origin)
    stretches, reached = [], 0
    for start in np.flatnonzero(spread[: count - shortest + 1] < 360).tolist():
        if start + shortest <= reached:
            continue
        rest = unwrapped_deg[start:]
        reached = start + int(np.searchsorted(np.maximum.accumulate(rest) - np.minimum.accumulate(rest), 360))
        if _turns_back(unwrapped_deg[start:reached]):
            stretches.append(slice(start, reached))
    return stretches


def _turns_back(angle: Array) -> bool:
    """Both rises and falls, or hardly moves at all."""
    rise, fall = np.max(angle - np.minimum.accumulate(angle)), np.max(np.maximum.accumulate(angle) - angle)
    return bool(min(rise, fall) >= min(TURN_DEG, 0.5 * max(rise, fall)))


def regime_of(unwrapped_deg: Array) -> tuple[str, list[slice]]:
    if np.ptp(unwrapped_deg) < 360:
        whole = [slice(0, len(unwrapped_deg))]
        # An angle that only drifts one way, through over half a turn, is circulating slowly.
        if np.ptp(unwrapped_deg) < 180 or _turns_back(unwrapped_deg):
            return "libration", whole
    stretches = librating_stretches(unwrapped_deg)
    return "switching" if stretches else "circulation", stretches


def class_name(regime: str, centre_deg: float | None, task: str) -> str:
    """`secular` tells libration about 0° from libration about 180°."""
    if regime == "libration" and task == "secular" and centre_deg is not None:
        return "aligned" if np.cos(np.radians(centre_deg)) > 0 else "antialigned"
    return regime


@cached_per_item
def measure_libration(series: AngleSeries) -> Libration:
    time_yr, angle_deg = _thinned(series)
    width = filter_width(angle_deg)
    unwrapped = low_pass(angle_deg, width)[0]
    filter_yr = width * float(np.ptp(time_yr)) / len(time_yr)
    regime, stretches = regime_of(unwrapped)
    if not stretches:
        turns = abs(float(unwrapped[-1] - unwrapped[0])) / 360
        period_yr = float(np.ptp(time_yr)) / turns if turns >= 0.5 else None
        return Libration(regime, time_yr, unwrapped, filter_yr, [], 0.0, None, None, period_yr)

    covered = np.zeros(len(time_yr), bool)
    for stretch in stretches:
        covered[stretch] = True
    longest = max(stretches, key=lambda stretch: stretch.stop - stretch.start)
    swing = _unwrapped_about(unwrapped, angle_deg)[longest]
    period = _period_in_samples(swing)
    if width:
        swing = gaussian_filter1d(swing, min(width, period / 25), mode="reflect")
    low, high = np.percentile(swing, [0.5, 99.5])
    edges = np.flatnonzero(np.diff(np.r_[False, covered, False])).reshape(-1, 2)
    return Libration(
        regime,
        time_yr,
        unwrapped,
        filter_yr,
        stretches_yr=[(float(time_yr[start]), float(time_yr[stop - 1])) for start, stop in edges],
        fraction=float(covered.mean()),
        centre_deg=float((low + high) / 2 % 360),
        amplitude_deg=float(min((high - low) / 2, 180)),
        period_yr=period * float(np.ptp(time_yr[longest])) / (len(swing) - 1) if np.ptp(swing) > 0 else None,
        longest_yr=(float(time_yr[longest][0]), float(time_yr[longest][-1])),
    )


def _unwrapped_about(low_passed_deg: Array, angle_deg: Array) -> Array:
    """This keeps the full swing, which the filter may have shrunk."""
    unwrapped: Array = low_passed_deg + (angle_deg - low_passed_deg + 180) % 360 - 180
    return unwrapped


def _thinned(series: AngleSeries) -> tuple[Array, Array]:
    """Fewer points of a long series, where averaging neighbours loses no turn."""
    block = len(series.time_yr) // MAX_POINTS
    if block >= 2:
        count = len(series.time_yr) // block * block
        vector = np.exp(1j * np.radians(series.angle_deg[:count])).reshape(-1, block).mean(axis=1)
        if np.percentile(np.abs(vector), 1) > 0.7:
            return series.time_yr[:count].reshape(-1, block).mean(axis=1), np.degrees(np.angle(vector))
    return series.time_yr, series.angle_deg.astype(float)


def _period_in_samples(angle: Array) -> float:
    size = 8 * len(angle)
    amplitudes = np.abs(np.fft.rfft(angle - angle.mean(), size))
    return size / (4 + float(np.argmax(amplitudes[4:])))


def unwrapped_angle(series: AngleSeries) -> Array:
    """With its short-period terms, at the times of `measure_libration`."""
    return _unwrapped_about(measure_libration(series).unwrapped_deg, _thinned(series)[1])


def angle_periodogram(series: AngleSeries) -> tuple[Array, Array]:
    """Periods (yr) and amplitudes (°) of the longest librating stretch, or of a circulation less its steady turning."""
    found = measure_libration(series)
    time_yr = found.time_yr
    start, stop = found.longest_yr or (time_yr[0], time_yr[-1])
    within = (time_yr >= start) & (time_yr <= stop)
    time_yr, angle = time_yr[within], unwrapped_angle(series)[within]
    progress = (time_yr - time_yr[0]) / np.ptp(time_yr)
    if found.regime != "libration":
        angle = angle - np.polyval(np.polyfit(progress, angle, 1), progress)
    cycles = np.arange(5, 5 * len(angle) // 2 + 1) / 5
    return np.ptp(time_yr) / cycles, spectrum(progress, angle, 1e6 * cycles)
