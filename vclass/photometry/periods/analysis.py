"""All that is measured on a star before it is classified."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import betainc, ndtri

from vclass.core.items import Array, cached_per_item
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import median, robust_sigma
from vclass.photometry.data.sampling import MIN_SURVEY_NIGHTS, fraction, is_fast
from vclass.photometry.data.star import Star
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.harmonics import harmonic_columns, normal_equations, solve
from vclass.photometry.periods.points import Points, star_points
from vclass.photometry.periods.search import Candidate, Search, search_period, with_frequency
from vclass.photometry.periods.series import MAX_BIN_D, Series, combine_bands
from vclass.photometry.periods.shape import Shape
from vclass.photometry.periods.transform import (
    DENSE_LIMIT_PER_D,
    OVERSAMPLING,
    Transform,
    highest_frequency,
    highest_peaks,
)
from vclass.photometry.spectrum.artefacts import had_thrusters
from vclass.photometry.spectrum.peaks import Peak, search_peaks
from vclass.spectra.fast import phasors

MIN_PERIOD_POINTS = 20
MIN_FAST_POINTS = 30
SHORT_RUN_D = 3.0
RIVALS = 4


@dataclass(frozen=True)
class Alternation:
    """How even cycles differ from odd ones. Differences are shares of the amplitude, and z is in standard errors."""

    minima: float
    minima_z: float
    maxima: float
    maxima_z: float


@dataclass(frozen=True)
class Secondary:
    """How much fainter the star is at the second minimum than at the phases beside it."""

    share: float
    """Of the amplitude."""
    z: float


@dataclass(frozen=True)
class Sine:
    frequency_per_d: float
    amplitude: float
    """From peak to peak."""
    explained: float
    """Its share of the variance of the series that it was fitted to."""


@dataclass(frozen=True, eq=False)
class Analysis:
    search: Search
    points: Points
    fast_peak: Peak | None
    """The peak that `pulsation` finds above 833 µHz, for a star with runs fast enough to show one."""
    fast_curve: LightCurve | None
    rivals: tuple[Candidate, ...]
    """The best of the search's candidates, or the user's period alone."""

    @property
    def has_amplitude(self) -> bool:
        return self.points.has_amplitude

    @property
    def fit(self) -> Shape:
        return self.search.fit

    @property
    def series(self) -> Series:
        return self.search.fit.series

    @property
    def cycles(self) -> float:
        return self.fit.frequency_per_d * self.series.span_d

    @property
    def has_fast_peak(self) -> bool:
        return self.fast_peak is not None and self.fast_peak.fap < DETECTION_FAP

    @cached_property
    def fap(self) -> float:
        """Of the fold or its first harmonic. Magnitudes count by rank, so that outliers cannot fake a period."""
        fit, series = self.fit, self.series
        root = np.sqrt(series.weight)
        scores = np.empty(len(series))
        scores[series.value.argsort()] = ndtri(np.arange(1, len(series) + 1) / (len(series) + 1))
        scores = (scores - series.weight @ scores / len(series)) * root
        harmonic = np.fft.rfft(fit.curve)[1] * phasors(fit.phase)
        chances = []
        for model, parameters in ((fit.fitted, fit.parameters - 1), (harmonic.real, 2)):
            model = (model - series.weight @ model / len(series)) * root
            model /= np.linalg.norm(model) + 1e-300
            explained = max(float(scores @ model), 0) ** 2 / float(scores @ scores)
            independent = series.independent((scores - model * (scores @ model)) / root)
            chances.append(self.false_alarm_probability(fit.frequency_per_d, explained, parameters, independent))
        return min(2 * min(chances), 1.0)

    def false_alarm_probability(
        self, frequency_per_d: float, explained: float, parameters: int, points: float
    ) -> float:
        """That noise folds as well at some frequency of the search.

        The F test of the fit, times the expected number of upcrossings (Baluev 2008, 2009). Half the risk is spread
        evenly in frequency and half in its logarithm, so that a long period does not pay for all the short ones. The
        scatter comes from the data and not from the error bars, and `points` is the effective number.
        """
        freedom = max(points - parameters - 1, 1)
        single = float(betainc(freedom / 2, parameters / 2, min(max(1 - explained, 0), 1)))
        if single < 1e-300:
            return 0.0
        searched = self.search.transform.count / OVERSAMPLING
        trials = 2 / (1 / searched + 1 / (max(frequency_per_d * self.series.span_d, 1) * np.log(searched + 2)))
        return float(-np.expm1(-single * trials * parameters / 2 * np.sqrt(max(-np.log(single), 1))))

    @cached_property
    def alternation(self) -> Alternation:
        fit, weight = self.fit, self.series.weight
        wave = phasors((self.series.time_d * fit.frequency_per_d - fit.faintest_phase) / 2)
        depth = 1 + (fit.fitted - fit.faintest) / fit.amplitude
        level = float(median(depth))
        at_minima, at_maxima = np.maximum(depth - level, 0) / max(1 - level, 0.1) * np.sign(wave.real), wave.imag
        values = []
        for shape in (at_minima, at_maxima):
            shape = shape - weight @ shape / len(shape)
            norm = float(weight @ shape**2) + 0.5
            difference = abs(float(weight @ (shape * fit.residual))) / norm
            rest = max(fit.residual_variance - difference**2 * norm / len(shape), 0.02 * fit.residual_variance)
            values += [2 * difference / fit.amplitude, difference / np.sqrt(rest / norm * len(shape) / fit.independent)]
        return Alternation(*values)

    @cached_property
    def minimum_width(self) -> float:
        """In phase, at half the amplitude."""
        fit = self.fit
        return np.count_nonzero(fit.curve > fit.faintest - 0.5 * fit.amplitude) / len(fit.curve)

    @cached_property
    def secondary(self) -> Secondary:
        """Half a cycle after the main minimum, or wherever an eccentric orbit puts it."""
        fit, weight = self.fit, self.series.weight
        phase = fraction(fit.phase - fit.faintest_phase)
        reach = min(max(0.55 * self.minimum_width, 0.004), 0.1)
        outside = weight * (np.abs(phase - 0.5) < 0.5 - min(2.5 * reach, 0.22))
        places = [(0.5, 0.0)]
        if self.minimum_width < 0.1:
            grid = np.linspace(0.12, 0.88, 305)
            places.append((float(grid[fit.at(grid + fit.faintest_phase).argmax()]), 2.5))
        found = [Secondary(0.0, 0.0)]
        for centre, handicap in places:
            apart = np.abs(phase - centre)
            inside, beside = outside * (apart < reach), outside * (apart > 1.5 * reach)
            if (within := inside.sum()) and (without := beside.sum()):
                depth = (inside / within - beside / without) @ self.series.value
                scatter = outside @ fit.residual**2 / outside.sum() * len(weight) / fit.independent
                error = np.sqrt(scatter * (1 / within + 1 / without)) + 1e-12
                found.append(Secondary(depth / fit.amplitude, depth / error - handicap))
        return max(found[1:] or found, key=lambda each: each.z)

    @cached_property
    def excursions(self) -> Array:
        """The furthest that two and three points in a row lie from the median, in robust σ: bright, and then faint.

        The search draws extremes in, and would miss an outburst that only a few points show.
        """
        mag, band = self.points.mag[self.points.kept], self.points.band[self.points.kept]
        scaled = np.zeros(len(mag))
        for members in (band == number for number in self.series.bands):
            departure = mag[members] - median(mag[members])
            scaled[members] = departure / max(1.48 * median(np.abs(departure)), 0.02 * departure.std(), 1e-9)
        signed = np.array([-scaled, scaled])
        twos = np.minimum(signed[:, 1:], signed[:, :-1])
        threes = np.minimum(twos[:, 1:], twos[:, :-1])
        return np.array([twos.max(axis=1), threes.max(axis=1)]).T.ravel()

    @cached_property
    def second_fap(self) -> float:
        count = self.series.count
        independent = count if self.series.is_dense else max(self.fit.independent, count / 2)
        return self.false_alarm_probability(
            self.second_sine.frequency_per_d, self.second_sine.explained, 2, independent
        )

    @property
    def residual_power(self) -> Array:
        return _residual_power(self.search)

    @cached_property
    def second_sine(self) -> Sine:
        """The strongest period in the residuals."""
        series = self.series.with_values(self.fit.residual)
        frequency = float(highest_peaks(self.residual_power, 1)[0][0]) * self.search.transform.step_per_d
        normal, sums = normal_equations(series, frequency, 1)
        solution = solve(normal + 0.5 * np.eye(3), sums)
        explained = float(solution @ sums) / len(series) / series.variance
        return Sine(frequency, 2 * float(np.hypot(*solution[1:])), explained)


@lru_cache(maxsize=2)
def _residual_power(search: Search) -> Array:
    """Kept only for the latest stars, since it takes megabytes."""
    return search.transform.power(search.fit.series.with_values(search.fit.residual))


@cached_per_item
def analyse(star: Star) -> Analysis:
    """Only for a star that `has_enough_points`."""
    points, edits, (peak, curve) = star_points(star), star.edits, _fast_peak(star)
    # In the band of `pulsation`, only its search knows the instruments' false peaks.
    limit = DENSE_LIMIT_PER_D if peak and peak.fap < DETECTION_FAP else BAND_UHZ[0] * CYCLES_PER_DAY
    binned = not edits.period_range_d or edits.period_range_d[0] > 4 * MAX_BIN_D

    def searched(points: Points) -> Search:
        series = _without_sines(combine_bands(points, binned), edits.false_frequencies_uhz)
        transform = Transform(series, highest_frequency(series, limit), edits.period_range_d)
        search = search_period(series, transform, any(map(had_thrusters, star.curves)))
        return with_frequency(search, 1 / edits.period_d) if edits.period_d else search

    search = searched(points)
    if edits.clip_sigma:
        search = searched(points := _clipped(points, search, edits.clip_sigma))
    return Analysis(search, points, peak, curve, search.candidates[: 1 if edits.period_d else RIVALS])


def _without_sines(series: Series, frequencies_uhz: Sequence[float]) -> Series:
    """Each frequency is fitted with three harmonics."""
    if not frequencies_uhz:
        return series
    design = np.vstack([harmonic_columns(series.time_d * f * CYCLES_PER_DAY, 3) for f in frequencies_uhz])
    weighted = design * series.weight
    solution = np.linalg.solve(weighted @ design.T + 0.01 * np.eye(len(design)), weighted @ series.value)
    return series.with_values(series.value - solution @ design)


def _clipped(points: Points, search: Search, clip_sigma: float) -> Points:
    """Without those that stray from the fold, in robust σ of their band."""
    fit, series, kept = search.fit, search.fit.series, points.kept.copy()
    time_d = points.time_d - series.origin_d
    trend = 0 if search.trend is None else np.interp(time_d, series.time_d, search.trend)
    left = points.mag - (fit.at(time_d * fit.frequency_per_d) + trend) * series.scales[points.band]
    for members in (points.kept & (points.band == band) for band in series.bands):
        own = left[members] - np.median(left[members])
        kept[members] = np.abs(own) <= clip_sigma * (robust_sigma(own) or np.inf)
    return replace(points, kept=kept)


@cached_per_item
def has_enough_points(star: Star) -> bool:
    points = star_points(star)
    times = 1 + np.count_nonzero(np.diff(points.time_d[points.kept]))
    return bool(times >= MIN_PERIOD_POINTS + 2 * (np.count_nonzero(np.bincount(points.band[points.kept])) - 1))


@cached_per_item
def skip_reason(star: Star) -> str:
    """Why a star gets no class, or empty."""
    if not has_enough_points(star):
        return "too_few_points"
    found = analyse(star)
    if found.series.variance < 1e-18:
        return "no_scatter"
    return "too_short" if _too_short(found) and not star.edits.period_d else ""


def _too_short(found: Analysis) -> bool:
    """Whether the star changes within or between a few runs that together do not cover a cycle."""
    series = found.series
    if found.has_fast_peak or series.independent(series.value, floor=0) > 0.5 * len(series):
        return False
    if series.span_d < SHORT_RUN_D and found.cycles < 1.3:
        return True
    in_few_runs = series.is_dense and not series.is_continuous and series.runs < MIN_SURVEY_NIGHTS
    return in_few_runs and series.covered_d * found.fit.frequency_per_d < 1


def _fast_peak(star: Star) -> tuple[Peak | None, LightCurve | None]:
    fast = [curve for curve in star.curves if len(curve.time_s) >= MIN_FAST_POINTS and is_fast(curve)]
    peaks = [(peak, curve) for curve in fast if (peak := search_peaks(curve).peak)]
    return min(peaks, key=lambda pair: (pair[0].fap, -pair[0].snr), default=(None, None))
