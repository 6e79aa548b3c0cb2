"""From the fold that the search found to the star's physical period, which depends on its class."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import DAY_S
from vclass.photometry.periodic.analysis import DETECTION_FAP, PER_D_IN_UHZ, Analysis, analyse
from vclass.photometry.periodic.fitting import Fit, fit_curve
from vclass.photometry.periodic.points import star_points
from vclass.photometry.periodic.search import MIN_CYCLES
from vclass.photometry.periodic.series import combine_bands
from vclass.photometry.periodic.star import Star
from vclass.photometry.periodic.transform import is_on_a_grid

CLEAR_LEAD = 4.0
CLOSE_SHARE = 0.85
"""A runner-up is nearly as good if its log Bayes factor comes within `CLEAR_LEAD` of this share of the best."""
CLEAR_Z = 3.5
LIKELY_Z = 2.2
NARROW_ECLIPSE = 0.1
MAX_TRANSIT_MAG = 0.03
MAX_TWIN_DEPTH_MAG = 0.8
"""Each of two like stars can hide at most half the light."""
SLOWEST_P_MODE_D = 0.3
_TIMED_AT_MINIMUM = ("eclipsing", "rotating")


@dataclass(frozen=True, eq=False)
class Period:
    fit: Fit
    error_d: float | None
    fap: float
    epoch_d: float
    runners_up_d: tuple[float, ...]
    flags: tuple[str, ...]
    holds: bool
    """False if it is only the best fold of a star that has no period."""

    @property
    def period_d(self) -> float:
        return 1 / self.fit.frequency_per_d


def physical_period(star: Star, label: str) -> Period:
    found = analyse(star)
    fit, fap, flags = found.fit, found.fap, []
    cycles, error_per_d = 1, None
    if star.chosen_period_d:
        fit = _fit_at(star, found, 1 / star.chosen_period_d)
        flags.append("period_chosen")
    elif label == "compact_pulsator" and found.fast_peak and found.fast_curve:
        peak, curve = found.fast_peak, found.fast_curve
        fit, fap = _fit_at(star, found, peak.frequency_uhz / PER_D_IN_UHZ), peak.fap
        longest_d = max(np.ptp(curve.time_s[visit]) for visit in curve.visit_slices) / DAY_S
        error_per_d = np.sqrt(6 / np.pi**3) / (longest_d * peak.snr)  # Montgomery & O'Donoghue (1999)
    elif label == "delta_scuti" and fit.frequency_per_d < 1 / SLOWEST_P_MODE_D < found.second_sine.frequency_per_d:
        fit, fap = _fit_at(star, found, found.second_sine.frequency_per_d), found.second_fap
    else:
        cycles, certain = _cycles_in_period(found, label)
        if cycles == 2:
            fit = _doubled(fit)
        if not certain:
            flags.append("may_be_half" if cycles == 1 else "may_be_double")
        candidates = found.search.candidates
        contested = len(candidates) > 1 and candidates[1].score > CLOSE_SHARE * candidates[0].score - CLEAR_LEAD
        if contested or (is_on_a_grid(fit.series) and not fit.series.is_dense):
            flags.append("alias_possible")
    if fap > 10 * DETECTION_FAP:
        flags.append("weak_period")

    error_d = None if star.chosen_period_d else float(error_per_d or fit.frequency_step()[1]) / fit.frequency_per_d**2
    phase = fit.faintest_phase if label in _TIMED_AT_MINIMUM else fit.brightest_phase
    epoch_d = fit.series.origin_d + ((phase + 0.5) % 1 - 0.5) / fit.frequency_per_d
    others = found.search.candidates[1:] if label != "compact_pulsator" else ()
    runners_up = tuple(cycles / other.frequency_per_d for other in others)
    holds = bool(star.chosen_period_d) or _holds(fit, fap, label)
    return Period(fit, error_d, fap, epoch_d, runners_up, tuple(flags) if holds else (), holds)


def _holds(fit: Fit, fap: float, label: str) -> bool:
    cycles = fit.frequency_per_d * fit.series.span_d
    if label == "other":
        return fap < DETECTION_FAP and cycles > 2 * MIN_CYCLES and fit.explained > 0.25
    if label == "eclipsing" and cycles < MIN_CYCLES:  # one eclipse gives no period
        dark = fit.series.time_d[fit.series.value > fit.at(np.array(fit.faintest_phase)) - 0.5 * fit.amplitude]
        return bool(len(dark) and np.ptp(dark) * fit.frequency_per_d > 0.4)
    return label != "nov" and cycles > 1.1


def _fit_at(star: Star, found: Analysis, frequency_per_d: float) -> Fit:
    series = found.series
    if series.is_dense and frequency_per_d * series.step_d > 0.1:  # averaging in time would smear it
        series = combine_bands(star_points(star), binned=False)
        return fit_curve(series, frequency_per_d, len(series))
    return fit_curve(series, frequency_per_d, found.fit.independent)


def _doubled(fit: Fit) -> Fit:
    """At twice the period. If the two halves do not differ enough for a fit of their own, the curve is repeated."""
    frequency = fit.frequency_per_d / 2
    repeated = Fit(fit.series, frequency, np.tile(fit.curve, 2)[::2], fit.parameters, fit.is_dip)
    return min(repeated, fit_curve(fit.series, frequency, fit.independent), key=lambda each: each.residual_variance)


def _cycles_in_period(found: Analysis, label: str) -> tuple[int, bool]:
    """How many of the search's cycles make a period, and whether the data show that."""
    odd, fit = found.alternation, found.fit
    if label == "rotating":
        unlike = max(odd.minima_z, odd.maxima_z) > 2 * CLEAR_Z and max(odd.minima, odd.maxima) > 0.2
        return (2 if unlike else 1), True
    if label != "eclipsing":
        return 1, True
    secondary, narrow = found.secondary, found.minimum_width < NARROW_ECLIPSE
    if secondary.z > LIKELY_Z and (odd.minima_z < 2 * CLEAR_Z or odd.minima < secondary.share):
        return 1, secondary.z > CLEAR_Z
    if odd.minima_z > CLEAR_Z:
        return 2, True
    if found.has_amplitude and fit.amplitude > MAX_TWIN_DEPTH_MAG and secondary.z > -LIKELY_Z and narrow:
        return 1, True
    # One eclipse is seen. Either the other is too shallow, or the two are alike, which few are to within 2 %.
    precise = odd.minima < 0.007 * odd.minima_z or (found.has_amplitude and fit.amplitude < MAX_TRANSIT_MAG)
    if narrow and odd.minima_z < LIKELY_Z and secondary.z > -LIKELY_Z and (precise or secondary.share > 0.02):
        return 1, False
    return 2, not narrow or secondary.z < -CLEAR_Z
