"""From the fold that the search found to the star's physical period, which depends on its class."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.data.star import Star
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.analysis import Analysis, analyse
from vclass.photometry.periods.search import MIN_PERIOD_CYCLES
from vclass.photometry.periods.series import combine_bands
from vclass.photometry.periods.shape import Shape, fit_curve
from vclass.photometry.periods.transform import is_on_a_grid

FLAGS = ("period_chosen", "may_be_half", "may_be_double", "alias_possible", "weak_period")
DOUBT = 0.1
"""A period is flagged if another is at least this likely."""
NARROW_ECLIPSE = 0.1
SLOWEST_P_MODE_D = 0.3
_TIMED_AT_MINIMUM = ("eclipsing", "rotating")


@dataclass(frozen=True, eq=False)
class Period:
    fit: Shape
    error_d: float
    fap: float
    is_timed_at_minimum: bool
    runners_up_d: tuple[float, ...]
    flags: tuple[str, ...]
    is_periodic: bool
    """False if it is only the best fold of a star that has no period."""

    @property
    def period_d(self) -> float:
        return 1 / self.fit.frequency_per_d

    @property
    def epoch_d(self) -> float:
        phase = self.fit.faintest_phase if self.is_timed_at_minimum else self.fit.brightest_phase
        return self.fit.series.origin_d + ((phase + 0.5) % 1 - 0.5) * self.period_d


def physical_period(star: Star, label: str, odds: Array) -> Period:
    """`odds` has a row for each of the analysis' rivals: the probabilities of its period and of twice that."""
    found = analyse(star)
    fit, fap, flags = found.fit, found.fap, []
    error_per_d, chosen_d, allows = None, star.edits.period_d, found.search.transform.allows
    periods_d = np.outer([1 / rival.frequency_per_d for rival in found.rivals], [1, 2])
    odds = np.where(allows(1 / periods_d), odds[: len(periods_d)] + 1e-12, 0)
    # Runs make rivals look close, since their points count as few; there the search's own choice stands.
    best, doubled = np.unravel_index(odds[: 1 if found.series.is_dense else None].argmax(), odds.shape)
    peak, curve, second_per_d = found.fast_peak, found.fast_curve, found.second_sine.frequency_per_d
    if chosen_d:
        fit = fit_at(found, 1 / chosen_d)
        error_per_d = np.hypot(*fit.frequency_step())  # with how far it lies from the best one nearby
        flags.append("period_chosen")
    elif label == "compact_pulsator" and peak and curve and allows(peak.frequency_uhz * CYCLES_PER_DAY):
        fit, fap = fit_at(found, peak.frequency_uhz * CYCLES_PER_DAY), peak.fap
        longest_d = max(np.ptp(curve.time_s[visit]) for visit in curve.visit_slices) / DAY_S
        error_per_d = np.sqrt(6 / np.pi**3) / (longest_d * peak.snr)  # Montgomery & O'Donoghue (1999)
    elif label == "delta_scuti" and fit.frequency_per_d < 1 / SLOWEST_P_MODE_D < second_per_d and allows(second_per_d):
        fit, fap = fit_at(found, second_per_d), found.second_fap
    else:
        fit = fit_at(found, 1 / periods_d[best, 0]) if best else fit
        cycles = next((n for n in (doubled + 1, *range(1, 13)) if allows(fit.frequency_per_d / n)), 1)
        fit = _repeated(fit, int(cycles)) if cycles > 1 else fit
        if odds[best].min() > DOUBT * odds[best].sum() or (cycles > 1 and odds[best].max() < DOUBT):
            flags.append("may_be_half" if cycles == 1 else "may_be_double")
        if odds[best].sum() < 1 - DOUBT or (is_on_a_grid(fit.series) and not fit.series.is_dense):
            flags.append("alias_possible")
    if fap > 10 * DETECTION_FAP:
        flags.append("weak_period")

    error_d = float(error_per_d or fit.frequency_step()[1]) / fit.frequency_per_d**2
    others = [n for n in np.argsort(-odds.sum(axis=1), kind="stable") if n != best and label != "compact_pulsator"]
    runners_up = tuple(float(periods_d[n, odds[n].argmax()]) for n in others)
    is_periodic = bool(chosen_d) or _is_periodic(fit, fap, label)
    return Period(
        fit, error_d, fap, label in _TIMED_AT_MINIMUM, runners_up, tuple(flags) if is_periodic else (), is_periodic
    )


def _is_periodic(fit: Shape, fap: float, label: str) -> bool:
    cycles = fit.frequency_per_d * fit.series.span_d
    if label == "other":
        return fap < DETECTION_FAP and cycles > 2 * MIN_PERIOD_CYCLES and fit.explained > 0.25
    if label == "eclipsing" and cycles < MIN_PERIOD_CYCLES:  # one eclipse gives no period
        dark = fit.series.time_d[fit.series.value > fit.faintest - 0.5 * fit.amplitude]
        return bool(len(dark) and np.ptp(dark) * fit.frequency_per_d > 0.4)
    return label != "nov" and cycles > 1.1


def fit_at(found: Analysis, frequency_per_d: float) -> Shape:
    series = found.series
    if series.is_dense and frequency_per_d * series.step_d > 0.1:  # averaging in time would smear it
        series = combine_bands(found.points, binned=False)
        return fit_curve(series, frequency_per_d, len(series))
    return fit_curve(series, frequency_per_d, found.fit.independent)


def _repeated(fit: Shape, cycles: int) -> Shape:
    """At a multiple of the period. If the cycles do not differ enough for a fit of their own, the curve is repeated."""
    frequency = fit.frequency_per_d / cycles
    repeated = Shape(fit.series, frequency, np.tile(fit.curve, cycles)[::cycles], fit.parameters, fit.is_dip)
    return min(repeated, fit_curve(fit.series, frequency, fit.independent), key=lambda each: each.residual_variance)
