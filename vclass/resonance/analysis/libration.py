"""Where an angle librates, and about what."""

from dataclasses import dataclass, field, replace

import numpy as np

from vclass.core.items import Array
from vclass.resonance.analysis.coverage import MAX_CHANCE, empty_arc, has_sparse_arc, steps_steadily, unwrap_around_arcs
from vclass.resonance.analysis.filtering import about, automatic_width, has_forced_terms, low_pass
from vclass.resonance.analysis.oscillation import Axis
from vclass.resonance.analysis.sampling import middle_of, observed_time, transform
from vclass.resonance.analysis.stretches import SWITCHING_SHARE, regime_of, turns_back, wrapped_steps
from vclass.resonance.analysis.track import Stretch, Track

MAX_POINTS = 4000
MIN_COARSE_POINTS = 100
"""Fewer points than this cannot show that an angle fills the circle, unless their order does."""


@dataclass(frozen=True, eq=False)
class Libration:
    regime: str
    """`circulation`, `switching` or `libration`; empty where the series cannot tell."""
    track: Track
    stretches: list[Stretch] = field(default_factory=list)
    """In order of time. Those of a circulating angle are too short to make it `switching`."""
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

    def adding(self, stretches: list[Stretch]) -> "Libration":
        """With further stretches, of which a long one makes a circulating angle `switching`."""
        if not stretches:
            return self
        is_long = any(stretch.share >= SWITCHING_SHARE for stretch in stretches)
        regime = "switching" if is_long and self.regime == "circulation" else self.regime
        return replace(self, regime=regime, stretches=sorted(self.stretches + stretches, key=lambda own: own.start_yr))

    def undecided(self, reason: str) -> "Libration":
        return replace(self, regime="", stretches=[], turn_yr=None, skip_reason=reason)


def class_name(regime: str, centre_deg: float | None, task: str) -> str:
    """`secular` tells libration about 0° from libration about 180°."""
    if regime == "libration" and task == "secular" and centre_deg is not None:
        return "aligned" if np.cos(np.radians(centre_deg)) > 0 else "antialigned"
    return regime


def find_libration(
    time_yr: Array,
    angle_deg: Array,
    axis: Axis | None = None,
    is_secular: bool | None = None,
    filter_yr: float | None = None,
    min_amplitude_deg: float = 0.0,
    min_period_yr: float = 0.0,
) -> Libration:
    """Judge an angle by the order of its points and by the arc that they leave empty.

    A mean-motion argument comes with its `axis`. It needs no filter, and its period is the one that a(t) shares.
    Without `is_secular` and `filter_yr`, both follow from the angle. A part of the series does not librate if it
    swings by less than `min_amplitude_deg` about its drift. The filter spares a period of `min_period_yr`.
    """
    ends_yr = float(time_yr[0]), float(time_yr[-1])
    time_yr, angle_deg, a_au = _thinned(time_yr, angle_deg.astype(float), axis.a_au if axis else None)
    axis = replace(axis, a_au=a_au) if axis and a_au is not None else None
    clock, span_yr = observed_time(time_yr), float(np.ptp(time_yr))
    unwrapped = low_passed = unwrap_around_arcs(angle_deg, clock)
    forced = not axis and is_secular is not False and has_forced_terms(time_yr, angle_deg)
    if filter_yr is not None:
        width = min(filter_yr / span_yr, 1)
    else:
        width = 0.0 if axis else automatic_width(angle_deg, unwrapped, clock, span_yr, forced, min_period_yr)
    if width:
        low_passed = low_pass(angle_deg, clock, width)[0]
        unwrapped = about(angle_deg, low_passed)
    track = Track(time_yr, clock, unwrapped, low_passed, width, ends_yr, axis, bool(is_secular or forced))
    coarse = not width and _is_coarse(angle_deg)
    regime, parts = regime_of(low_passed, clock, unwrapped if width and not track.is_secular else None)
    found = Libration(regime, track, coarse=coarse)
    if regime == "libration" and not turns_back(low_passed) and np.ptp(low_passed) > 0.5 * np.ptp(unwrapped):
        return found.undecided("span_too_short")

    credible = parts if width else [part for part in parts if is_credible(angle_deg[part])]
    if coarse and len(credible) < max(len(parts), 1) and not _fills_circle(angle_deg, axis is not None):
        return found.undecided("sampling_too_coarse")
    if regime == "switching" and min_amplitude_deg:
        credible = [part for part in credible if _swing_deg(clock[part], unwrapped[part]) >= min_amplitude_deg]
    turns = abs(float(low_passed[-1] - low_passed[0])) / 360
    return replace(
        found,
        regime=regime if credible else "circulation",
        stretches=[track.measure(*pair) for pair in _without_overlap(credible)],
        turn_yr=_turn_yr(time_yr, clock, turns) if turns >= 0.5 and not coarse else None,
    )


def _swing_deg(clock: Array, angle_deg: Array) -> float:
    """The amplitude of a sine that scatters as much about a straight line."""
    time, angle = clock - clock.mean(), angle_deg - angle_deg.mean()
    return float(np.sqrt(2 * max(angle @ angle - (time @ angle) ** 2 / (time @ time), 0) / len(angle)))


def _turn_yr(time_yr: Array, clock: Array, turns: float) -> float:
    """Turns made within gaps were not seen, so their time does not count."""
    return middle_of(np.diff(time_yr) / np.diff(clock)) / turns


def _is_coarse(angle_deg: Array) -> bool:
    return int(np.count_nonzero(np.abs(wrapped_steps(angle_deg)) > 90)) > 0.1 * (len(angle_deg) - 1)


def is_credible(angle_deg: Array) -> bool:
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
    rows, track = found.longest.rows if found.longest else slice(None), found.track
    cycles, (amplitudes,) = transform(track.time_yr[rows], track.unwrapped_deg[None, rows])
    return np.ptp(track.time_yr[rows]) / cycles, np.abs(amplitudes)
