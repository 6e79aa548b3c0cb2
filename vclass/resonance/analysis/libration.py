"""Where an angle librates, and about what."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.coverage import MAX_CHANCE, empty_arc, has_sparse_arc, steps_steadily, unwrap_around_arcs
from vclass.resonance.analysis.oscillation import Oscillation, free_oscillation, shared_oscillation
from vclass.resonance.analysis.sampling import middle_of, observed_time, smooth, time_shares, transform
from vclass.resonance.analysis.stretches import regime_of, turns_back, wrapped_steps

MIN_VECTOR = 0.4
MAX_FILTER = 1 / 100
MAX_POINTS = 4000
MIN_COARSE_POINTS = 100
"""Fewer points than this cannot show that an angle fills the circle, unless their order does."""
LOWEST_CENTRE_DEG = -45.0
"""Centres run from here for one turn, so that those about 0° lie together, and L5 stays at 300°."""


@dataclass(frozen=True)
class Stretch:
    """A part of a series in which the angle librates."""

    start_yr: float
    end_yr: float
    centre_deg: float
    amplitude_deg: float
    period_yr: float | None
    """None where the samples are too far apart to tell it from its aliases."""
    share: float
    """Of the observed time."""
    oscillation: Oscillation
    rows: slice


@dataclass(frozen=True, eq=False)
class Libration:
    regime: str
    """`circulation`, `switching` or `libration`; empty where the series cannot tell."""
    time_yr: Array
    unwrapped_deg: Array
    """The angle at `time_yr`, with its short-period terms."""
    low_passed_deg: Array
    filter_yr: float = 0.0
    """The width of the low-pass filter; 0 where none was needed."""
    stretches: list[Stretch] = field(default_factory=list)
    turn_yr: float | None = None
    """The mean time of one turn, where the samples follow the angle."""
    skip_reason: str = ""
    coarse: bool = False
    """The angle often moves over a quarter of a turn between samples."""

    @property
    def longest(self) -> Stretch | None:
        """The stretch whose centre, amplitude and period stand for the series."""
        return max(self.stretches, key=lambda stretch: stretch.share, default=None)

    @property
    def centre_deg(self) -> float | None:
        return self.longest.centre_deg if self.longest else None

    @property
    def amplitude_deg(self) -> float | None:
        return self.longest.amplitude_deg if self.longest else None

    @property
    def period_yr(self) -> float | None:
        """Of libration; for a circulating angle, the mean time of one turn."""
        return self.longest.period_yr if self.longest else self.turn_yr

    @property
    def fraction(self) -> float:
        """The share of the observed time in which the angle librates."""
        return min(round(sum(stretch.share for stretch in self.stretches), 9), 1.0)

    def keeping(self, stretches: list[Stretch]) -> "Libration":
        """The same with only some of its stretches."""
        if len(stretches) == len(self.stretches):
            return self
        return replace(self, regime="switching" if stretches else "circulation", stretches=stretches)

    def undecided(self, reason: str) -> "Libration":
        return replace(self, regime="", stretches=[], turn_yr=None, skip_reason=reason)


def low_pass(angle_deg: Array, clock: Array, width: float) -> tuple[Array, Array]:
    """The unwrapped direction and the length of exp(iσ) after a Gaussian filter, `width` wide on `clock`."""
    vector = smooth(np.exp(1j * np.radians(angle_deg)), clock, width)
    return np.degrees(np.unwrap(np.angle(vector))), np.abs(vector)


def filter_width(angle_deg: Array, clock: Array) -> float:
    """The widest filter that removes short-period terms without averaging over a circulation.

    Averaging over a whole turn leaves a short vector at the densest angle, which would fake libration.
    """
    # An angle that is followed step by step gains nothing from a narrow filter, which would only shrink its swings.
    followed = np.percentile(np.abs(wrapped_steps(angle_deg)), 99) < 90
    narrowest = max(MAX_FILTER / 5 if followed else 0, 0.66 / len(angle_deg))
    widths = [width for n in range(40) if (width := MAX_FILTER / 1.5**n) >= narrowest]
    vector = np.exp(1j * np.radians(angle_deg))
    lengths = (np.percentile(np.abs(smooth(vector, clock, width)), 2) for width in widths)
    for width, (length, narrower) in zip(widths, pairwise(lengths), strict=False):
        # A length that still falls with the width means that the filter eats into the main motion.
        if length >= max(MIN_VECTOR, 0.85 * narrower):
            return width
    return 0.0


def class_name(regime: str, centre_deg: float | None, task: str) -> str:
    """`secular` tells libration about 0° from libration about 180°."""
    if regime == "libration" and task == "secular" and centre_deg is not None:
        return "aligned" if np.cos(np.radians(centre_deg)) > 0 else "antialigned"
    return regime


def find_libration(
    time_yr: Array, angle_deg: Array, a_au: Array | None = None, own: int = 1, min_amplitude_deg: float = 0.0
) -> Libration:
    """Judge an angle by the order of its points and by the arc that they leave empty.

    `a_au` and `own`, the coefficient of the body's mean longitude, are given for a mean-motion argument. Such an angle
    has no short-period terms to filter out, and its period is the one that a(t) shares. A part of the series does
    not librate if it swings by less than `min_amplitude_deg` about its drift.
    """
    ends_yr = time_yr[[0, -1]]
    time_yr, angle_deg, a_au = _thinned(time_yr, angle_deg.astype(float), a_au)
    clock = observed_time(time_yr)
    unwrapped = low_passed = unwrap_around_arcs(angle_deg, clock)
    width = filter_width(angle_deg, clock) if a_au is None else 0.0
    if width:
        filtered = low_pass(angle_deg, clock, width)[0]
        about_filtered = filtered + (angle_deg - filtered + 180) % 360 - 180
        if _filter_misleads(unwrapped, filtered, about_filtered):
            width = 0.0
        else:
            unwrapped, low_passed = about_filtered, filtered
    coarse = not width and _is_coarse(angle_deg)
    regime, parts = regime_of(low_passed, clock, unwrapped if width else None)
    found = Libration(regime, time_yr, unwrapped, low_passed, width * float(np.ptp(time_yr)), coarse=coarse)
    if regime == "libration" and not turns_back(low_passed) and np.ptp(low_passed) > 0.5 * np.ptp(unwrapped):
        return found.undecided("span_too_short")

    credible = parts if width else [part for part in parts if _is_credible(angle_deg[part])]
    if coarse and len(credible) < max(len(parts), 1) and not _fills_circle(angle_deg, a_au is not None):
        return found.undecided("sampling_too_coarse")
    if regime == "switching" and min_amplitude_deg:
        credible = [part for part in credible if _swing_deg(clock[part], unwrapped[part]) >= min_amplitude_deg]
    stretches = [_measure(found, *pair, clock, a_au, own, width) for pair in _without_overlap(credible)]
    # Thinning moves the first and the last time inward.
    if stretches and stretches[0].start_yr == time_yr[0]:
        stretches[0] = replace(stretches[0], start_yr=float(ends_yr[0]))
    if stretches and stretches[-1].end_yr == time_yr[-1]:
        stretches[-1] = replace(stretches[-1], end_yr=float(ends_yr[1]))
    turns = abs(float(low_passed[-1] - low_passed[0])) / 360
    return replace(
        found,
        regime=regime if credible else "circulation",
        stretches=stretches,
        turn_yr=_turn_yr(time_yr, clock, turns) if turns >= 0.5 and not coarse else None,
    )


def _swing_deg(clock: Array, angle_deg: Array) -> float:
    """The amplitude of a sine that scatters as much about a straight line."""
    time, angle = clock - clock.mean(), angle_deg - angle_deg.mean()
    return float(np.sqrt(2 * max(angle @ angle - (time @ angle) ** 2 / (time @ time), 0) / len(angle)))


def _turn_yr(time_yr: Array, clock: Array, turns: float) -> float:
    """Turns made within gaps were not seen, so their time does not count."""
    return middle_of(np.diff(time_yr) / np.diff(clock)) / turns


def _filter_misleads(raw_deg: Array, filtered_deg: Array, about_filtered_deg: Array) -> bool:
    """Whether it hides a turn that the samples follow closely, or adds one to an angle that stays within a turn."""
    if np.ptp(raw_deg) < 360 <= np.ptp(filtered_deg):
        return True
    hidden = about_filtered_deg - raw_deg
    return bool(abs(hidden[-1] - hidden[0]) > 180 and np.abs(np.diff(raw_deg)).max() < 75)


def _is_coarse(angle_deg: Array) -> bool:
    return int(np.count_nonzero(np.abs(wrapped_steps(angle_deg)) > 90)) > 0.1 * (len(angle_deg) - 1)


def _is_credible(angle_deg: Array) -> bool:
    """A few long steps can stay within a turn by chance, and so can steps of half a turn."""
    if len(angle_deg) >= 12 and not _is_coarse(angle_deg):
        return True
    return empty_arc(angle_deg).shows_libration or (len(angle_deg) >= 80 and not steps_steadily(angle_deg))


def _fills_circle(angle_deg: Array, is_mean_motion: bool) -> bool:
    """Whether coarse samples rule out libration. A wide one that comes and goes leaves an arc sparse, if not empty."""
    has_empty_arc = empty_arc(angle_deg).chance < MAX_CHANCE
    if len(angle_deg) >= 12 and steps_steadily(angle_deg):
        # No orbit keeps its libration in step with the output for a whole run, but a made-up series may.
        return is_mean_motion or not has_empty_arc
    return len(angle_deg) >= MIN_COARSE_POINTS and not has_empty_arc and not has_sparse_arc(angle_deg)


def _without_overlap(parts: list[slice]) -> list[tuple[slice, slice]]:
    """The rows on which each stretch is measured, and its whole extent.

    Parts overlap where the centre drifts, or a turn is slow. One that lies mostly within longer ones only extends them.
    """
    taken: list[tuple[slice, slice]] = []
    for part in sorted(parts, key=lambda part: part.start - part.stop):
        start = max([part.start, *(extent.stop for _, extent in taken if extent.start <= part.start)])
        stop = min([part.stop, *(extent.start for _, extent in taken if extent.start > part.start)])
        if stop - start > 0.6 * (part.stop - part.start):
            taken.append((slice(start, stop), slice(start, stop)))
            continue
        for n, (rows, extent) in enumerate(taken):
            if start < stop and (extent.stop == start or extent.start == stop):
                taken[n] = (rows, slice(min(start, extent.start), max(stop, extent.stop)))
                break
    return sorted(taken, key=lambda pair: pair[1].start)


def _measure(
    found: Libration, rows: slice, extent: slice, clock: Array, a_au: Array | None, own: int, width: float
) -> Stretch:
    time_yr, swing = found.time_yr[rows], found.unwrapped_deg[rows]
    oscillation = (
        free_oscillation(time_yr, swing) if a_au is None else shared_oscillation(time_yr, swing, a_au[rows], own)
    )
    period_yr = oscillation.period_yr
    if width:
        swing = smooth(swing, clock[rows], min(width, period_yr / float(np.ptp(found.time_yr)) / 25))
    if len(swing) < len(clock):
        swing = _without_ramps(swing)
    ordered, cut = np.sort(swing), round(0.005 * len(swing))
    low, high = ordered[cut], ordered[-1 - cut]
    resolved = period_yr > 2.5 * middle_of(np.diff(time_yr))
    return Stretch(
        start_yr=float(found.time_yr[extent.start]),
        end_yr=float(found.time_yr[extent.stop - 1]),
        centre_deg=float(((low + high) / 2 - LOWEST_CENTRE_DEG) % 360 + LOWEST_CENTRE_DEG),
        amplitude_deg=float(min((high - low) / 2, 180)),
        period_yr=float(period_yr) if resolved and np.ptp(swing) > 0 else None,
        share=float(time_shares(clock)[extent].sum()),
        oscillation=oscillation,
        rows=rows,
    )


def _without_ramps(angle_deg: Array) -> Array:
    """A stretch runs on into the turns before and after it. The libration lies between its first and last crossing."""
    above = angle_deg > middle_of(angle_deg)
    crossings = np.flatnonzero(above[1:] != above[:-1])
    return angle_deg[crossings[0] : crossings[-1] + 2] if len(crossings) >= 3 else angle_deg


def _thinned(time_yr: Array, angle_deg: Array, a_au: Array | None) -> tuple[Array, Array, Array | None]:
    """Fewer points of a long series, where averaging neighbours loses neither a turn nor a swing."""
    block = len(time_yr) // MAX_POINTS
    if block < 2:
        return time_yr, angle_deg, a_au

    def means(values: Array) -> Array:
        averaged: Array = values[: len(values) // block * block].reshape(-1, block).mean(axis=1)
        return averaged

    vector = means(np.exp(1j * np.radians(angle_deg)))
    lengths = np.abs(vector)
    if np.percentile(lengths, 1) <= 0.7 or 1 - lengths.mean() > 0.3 * (1 - abs(vector.mean())):
        return time_yr, angle_deg, a_au
    return means(time_yr), np.degrees(np.angle(vector)), None if a_au is None else means(a_au)


def angle_periodogram(found: Libration) -> tuple[Array, Array]:
    """Periods (yr) and amplitudes (°) of the longest librating stretch, or of a circulation less its steady turning."""
    rows = found.longest.rows if found.longest else slice(None)
    cycles, (amplitudes,) = transform(found.time_yr[rows], found.unwrapped_deg[None, rows])
    return np.ptp(found.time_yr[rows]) / cycles, np.abs(amplitudes)
