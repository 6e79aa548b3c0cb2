"""The period search: peaks and harmonic series of the transform are folded, and the best fold wins."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import median_filter

from vclass.core.items import DAY_S, Array
from vclass.photometry.data.robust import percentiles
from vclass.photometry.data.sampling import near_a_day
from vclass.photometry.periods.harmonics import harmonic_columns
from vclass.photometry.periods.scores import Folds, score_folds
from vclass.photometry.periods.series import Series
from vclass.photometry.periods.shape import Shape, fit_curve
from vclass.photometry.periods.transform import (
    OVERSAMPLING,
    WIDE_LIMIT_PER_D,
    Transform,
    distinct,
    harmonic_series,
    highest_peaks,
    is_on_a_grid,
)
from vclass.photometry.spectrum.artefacts import K2_THRUSTER_UHZ

PEAKS = 14
HARMONIC_SERIES = 12
HARMONIC_SERIES_WITH_DIPS = 90
REFINED = 5
SLOW_PERIOD_D = 120.0
MIN_PERIOD_CYCLES = 2.5
"""With fewer in the span, a fold may be a trend."""
THRUSTER_PER_D = K2_THRUSTER_UHZ * DAY_S / 1e6
COMMON_PERIOD_BONUS = 4.0
_RATIOS = np.setdiff1d(np.arange(1, 6)[:, None] / np.arange(1, 6), [1])


@dataclass(frozen=True)
class Candidate:
    frequency_per_d: float
    score: float
    """The log Bayes factor of its fold, with the prior."""


@dataclass(frozen=True, eq=False)
class Search:
    fit: Shape
    """At the frequency of one main minimum a cycle: for a binary with like eclipses, twice that of the orbit."""
    candidates: tuple[Candidate, ...]
    """The best first."""
    highest_power: float
    transform: Transform
    trend: Array | None = None
    """The slower variation that was taken from the series before the search, if any."""

    @property
    def score(self) -> float:
        return self.candidates[0].score

    def power(self) -> Array:
        """Made anew, since it takes megabytes and a run holds thousands of searches at a time."""
        return self.transform.power(self.fit.series)


def search_period(series: Series, transform: Transform, thrusters: bool) -> Search:
    """With `thrusters`, the data may hold the roll of K2."""
    found = _search(series, transform)
    if thrusters and (steadied := _without_thrusters(found)):
        return steadied
    if series.is_continuous and (eclipses := _eclipses_under_spots(found)):
        return eclipses
    if faster := _faster_period(found):
        return faster
    frequency = found.fit.frequency_per_d
    if frequency * series.span_d < MIN_PERIOD_CYCLES or frequency < 1 / SLOW_PERIOD_D:
        return _period_under_trend(found) or found
    return found


def with_frequency(found: Search, frequency_per_d: float) -> Search:
    """The same search, as if it had ended on this frequency."""
    series, independent = found.fit.series, found.fit.independent
    score = float(_scores(series, score_folds(series, np.array([frequency_per_d]), independent))[0])
    fit = _one_minimum_a_cycle(fit_curve(series, frequency_per_d, independent))
    others = [other for other in found.candidates if not related(other.frequency_per_d, frequency_per_d, series.span_d)]
    return replace(found, fit=fit, candidates=(Candidate(fit.frequency_per_d, score), *others))


def related(first_per_d: float, second_per_d: float, span_d: float) -> bool:
    """Whether one frequency is a small multiple of the other."""
    low, high = sorted((first_per_d, second_per_d))
    multiple = round(high / low)
    return multiple <= 12 and abs(high - multiple * low) * span_d < 0.5


def _search(series: Series, transform: Transform) -> Search:
    power = transform.power(series)
    peaks, _ = highest_peaks(transform.in_range(power), 300)
    has_dips = (series.weight * series.value) @ series.value**2 / len(series) > 0.9 * series.variance**1.5 and len(
        series
    ) < 1500
    fundamentals = harmonic_series(power, peaks, HARMONIC_SERIES_WITH_DIPS if has_dips else HARMONIC_SERIES)
    trials = np.concatenate([peaks[:PEAKS], peaks[:PEAKS] / 2, fundamentals])
    if not series.is_continuous:  # slow peaks may be outdone by their daily aliases
        trials = np.append(trials, highest_peaks(power[: max(int(0.1 / transform.step_per_d), 16)], 2)[0])
    trials = np.maximum(trials, 0.5 * OVERSAMPLING) * transform.step_per_d

    if transform.period_range_d:  # its middle stands in where it holds no peak
        trials = np.r_[trials[transform.allows(trials)], 2 / sum(transform.period_range_d)]
    independent = series.independent(series.value, floor=60)
    scores = _scores(series, score_folds(series, trials, independent))
    best = distinct(trials[np.argsort(-scores)], 0.15 / series.span_d)[:REFINED]
    first = fit_curve(series, best[0], independent)
    independent = first.independent
    if first.is_dip:  # a few eclipses also line up at simple ratios to their period
        trials = np.r_[best, first.frequency_per_d * _RATIOS]
        trials = trials[(trials < transform.count * transform.step_per_d * 1.01) & transform.allows(trials)]
        scores = _scores(series, score_folds(series, trials, independent))
        best = distinct(trials[np.argsort(-scores)], 0.15 / series.span_d)[:REFINED]
    best, scores = _refined(series, best, independent)
    if len(series.bands) > 1:
        series, scores = _with_free_zero_points(series, best, scores, independent)
    order = np.argsort(-scores)

    fit = fit_curve(series, best[order[0]], independent)
    step, _ = fit.frequency_step()
    polished = fit.frequency_per_d + float(np.clip(step, -0.05 / series.span_d, 0.05 / series.span_d))
    fit = min(fit, fit_curve(series, polished, independent), key=lambda each: each.residual_variance)
    fit = _one_minimum_a_cycle(fit)
    candidates = [Candidate(fit.frequency_per_d, float(scores[order[0]]))]
    for n in order[1:]:
        if not any(related(best[n], other.frequency_per_d, series.span_d) for other in candidates):
            candidates.append(Candidate(float(best[n]), float(scores[n])))
    return Search(fit, tuple(candidates), float(power.max()), transform)


def _scores(series: Series, folds: Folds) -> Array:
    """With the prior, which is also low at the day and its harmonics, where slow changes reappear."""
    frequency, score = folds.frequency_per_d, folds.score
    if not series.is_continuous and series.span_d > 20:
        strongest = frequency * np.where(folds.wave_score > folds.dip_score, folds.strongest_harmonic, 1)
        score = np.where(near_a_day(strongest, series.span_d), np.minimum(0.8 * score, score) - 3, score)
    return np.asarray(score + _log_prior(frequency, series.span_d))


def _log_prior(frequency_per_d: Array, span_d: float) -> Array:
    """Flat in log period, but for a rise between 0.1 and 1 d, where most periodic stars lie."""
    common = np.exp(-0.5 * (np.log(frequency_per_d / 3) / 0.8) ** 2)
    return np.asarray(COMMON_PERIOD_BONUS * common - np.log(frequency_per_d * span_d + 1))


def _refined(series: Series, frequencies: Array, independent: float) -> tuple[Array, Array]:
    """Each frequency moved to its best fold nearby, in two steps; a narrow eclipse needs the finer one."""
    rows = np.arange(len(frequencies))
    for offsets in ([0, -0.12, -0.05, 0.05, 0.12], [0, -0.02, 0.02]):
        trials = np.maximum(frequencies[:, None] + np.array(offsets) / series.span_d, frequencies[:, None] / 2)
        scores = _scores(series, score_folds(series, trials.ravel(), independent)).reshape(trials.shape)
        frequencies = trials[rows, scores.argmax(axis=1)]
    return frequencies, scores.max(axis=1)


def _with_free_zero_points(
    series: Series, frequencies: Array, scores: Array, independent: float
) -> tuple[Series, Array]:
    """A band's mean is not the star's if it has few points, so each close rival gets the zero points that suit it."""
    scores, adjusted = scores.copy(), {}
    for n in np.flatnonzero(scores > scores.max() - 20):
        adjusted[n] = series
        for _ in range(2 if len(series) < 150 else 1):
            adjusted[n] = adjusted[n].with_band_offsets(fit_curve(adjusted[n], frequencies[n], independent).residual)
        # Scores are against a constant, which must be the same one for all.
        change = 0.5 * independent * np.log(series.variance / adjusted[n].variance)
        scores[n] = _scores(series, score_folds(adjusted[n], frequencies[n : n + 1], independent))[0] + change
    return adjusted.get(scores.argmax(), series), scores


def _one_minimum_a_cycle(fit: Shape) -> Shape:
    """The fit at a multiple of the frequency, if the curve nearly repeats that often in a cycle."""
    for _ in range(3):
        power = np.abs(np.fft.rfft(fit.curve)[1:]) ** 2
        shares = {n: power[n - 1 :: n].sum() / max(power.sum(), 1e-30) for n in (2, 3, 5)}
        multiple = next((n for n, share in shares.items() if share > (0.8 if n == 2 else 0.9)), None)
        if multiple is None:
            break
        fit = fit_curve(fit.series, multiple * fit.frequency_per_d, fit.independent)
    return fit


def _faster_period(found: Search) -> Search | None:
    """Of 15 to 48 minutes, in sparse data that scatter from point to point beyond their errors and the best fold."""
    fit, series = found.fit, found.fit.series
    if series.is_dense or found.transform.period_range_d or is_on_a_grid(series) or fit.explained > 0.7:
        return None
    noise = np.average(np.nan_to_num(series.error) ** 2, weights=series.weight)
    if fit.residual_variance < 1.5 * noise or fit.independent < 0.4 * series.count:
        return None
    transform = Transform(series, WIDE_LIMIT_PER_D)
    if transform.power(series)[found.transform.count :].max(initial=0) < 1.1 * found.highest_power:
        return None
    faster = _search(series, transform)
    return faster if faster.score > max(found.score, 0) + COMMON_PERIOD_BONUS else None


def _period_under_trend(slow: Search) -> Search | None:
    """A clear shorter period in what the slow variation leaves, as in a spotted star with an activity cycle."""
    series = slow.fit.series
    rest = series.with_values(slow.fit.residual)
    if rest.variance < 0.03 * series.variance:
        return None
    found = _search(rest, slow.transform)
    frequency = found.fit.frequency_per_d
    shorter = frequency > 6 * slow.fit.frequency_per_d and frequency * series.span_d > 2 * MIN_PERIOD_CYCLES
    daily = not series.is_continuous and near_a_day(frequency, series.span_d)
    if shorter and not daily and found.score > 6 and found.fit.explained > 0.15:
        return replace(found, trend=series.value - rest.value)
    return None


def _eclipses_under_spots(found: Search) -> Search | None:
    """Narrow eclipses that spots or drifts outweigh in the transform. A running median takes those away."""
    series = found.fit.series
    if found.fit.is_dip and found.fit.explained > 0.9:
        return None
    window = 2 * max(round(0.4 / series.step_d), 3) + 1
    rest = series.with_values(series.value - median_filter(series.value, window, mode="nearest"))
    bright, middle, faint = percentiles(rest.value, [0.3, 50, 99.7])
    if faint - middle < 2 * (middle - bright):
        return None
    eclipses = _search(rest, found.transform)
    fit = eclipses.fit
    if fit.explained < 0.4 or fit.frequency_per_d * series.span_d < MIN_PERIOD_CYCLES:
        return None
    if related(fit.frequency_per_d, found.fit.frequency_per_d, series.span_d) and found.fit.explained > 0.6:
        return None
    return replace(eclipses, trend=series.value - rest.value)


def _without_thrusters(found: Search) -> Search | None:
    """If the fold is that of K2's firings, they are fitted anew every few days and taken away."""
    series, fit = found.fit.series, found.fit
    multiple = 2 * fit.frequency_per_d / THRUSTER_PER_D
    if not 0 < round(multiple) <= 12 or abs(multiple / round(multiple) - 1) > 0.006 or fit.explained > 0.7:
        return None
    roll = np.zeros(len(series))
    stretch = ((series.time_d - series.time_d[0]) // 6).astype(int)
    for members in (stretch == n for n in np.unique(stretch)):
        design = harmonic_columns(series.time_d[members] * THRUSTER_PER_D / 2, 11)
        solution = np.linalg.solve(design @ design.T + np.eye(len(design)), design @ series.value[members])
        roll[members] = solution[1:] @ design[1:]
    return replace(_search(series.with_values(series.value - roll), found.transform), trend=roll)
