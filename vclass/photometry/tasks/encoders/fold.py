"""The encoder `fold`: what the network sees of a star. Values are of order one, and new ones are only appended."""

from functools import cache

import numpy as np
from scipy.ndimage import median_filter

from vclass.core.items import Array, cached_per_item
from vclass.photometry.data.curve import MAG_PER_PPT
from vclass.photometry.data.robust import median, percentiles
from vclass.photometry.data.sampling import fraction, near_a_day, nearness_to_sky
from vclass.photometry.data.star import Star
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.analysis import RIVALS, Analysis, analyse
from vclass.photometry.periods.harmonics import normal_equations, solve
from vclass.photometry.periods.series import Series
from vclass.photometry.periods.shape import CURVE_POINTS, Shape
from vclass.photometry.spectrum.dips import fall_over_rise
from vclass.photometry.tasks.encoders.rivals import RIVAL_FEATURES, encode_rivals, ramps

FIRST_FEATURES, OWN_FEATURES = 202, 227
"""Those of the first stored models, and those before the rivals'."""
FEATURES = OWN_FEATURES + RIVALS * RIVAL_FEATURES
PROFILE_BINS = 24
_SHORT_PERIODS_D = [0.003, 0.015, 0.04, 0.08, 0.11, 0.14, 0.17, 0.2, 0.23, 0.27, 0.33, 0.4, 0.45, 0.5, 0.65, 0.85]
_PERIOD_KNOTS = np.log10([*_SHORT_PERIODS_D, 1.1, 2, 4, 10, 25, 60, 150, 500, 2000])
_AMPLITUDE_KNOTS = np.log10([0.0005, 0.005, 0.03, 0.08, 0.15, 0.25, 0.4, 0.6, 1, 2, 5])
_RIVAL_EDGES = np.log10([0.1, 0.22, 0.45, 0.9, 3, 40])
_LAG_EDGES_D = [0.01, 0.12, 2.5, 20]
_SLOW_LAGS_D = np.array([1, 5, 20, 60, 180, 500, 1500])
_SPECTRUM_EDGES_PER_D = np.array([0.02, 0.1, 0.3, 0.6, 1.2, 2.4, 4, 6, 9, 14, 25, 45, 75])


@cached_per_item
def encode_star(star: Star) -> Array:
    found = analyse(star)
    parts = (
        _period,
        _size,
        _distribution,
        _harmonics,
        _rivals,
        _profile,
        _second_period,
        _changes,
        _dense_spectrum,
        _fast_band,
        _sky,
        _history,
        encode_rivals,
    )
    return np.clip(np.nan_to_num(np.concatenate([np.asarray(part(found), float) for part in parts])), -6, 6)


def _significance(fap: float) -> float:
    return float(np.log1p(-np.log10(max(fap, 1e-60))) / 2)


def _period(found: Analysis) -> list[float]:
    fit, series, search = found.fit, found.series, found.search
    lead = search.score - search.candidates[1].score if len(search.candidates) > 1 else max(search.score, 0)
    return [
        *ramps(-np.log10(fit.frequency_per_d), _PERIOD_KNOTS),
        -np.log10(fit.frequency_per_d) / 2,
        min(np.log10(found.cycles), 1.3),
        _significance(found.fap),
        np.arcsinh(min(search.score, 200) / 5) / 2,
        np.arcsinh(min(lead, 50) / 3) / 2,
        2 * fit.explained - 1,
        np.log10(min(series.count, 400)) - 2,
        np.log10(fit.independent / series.count),
        float(near_a_day(fit.frequency_per_d, series.span_d) and not series.is_dense),
        series.is_dense,
        series.is_continuous,
    ]


def _size(found: Analysis) -> list[float]:
    fit, series = found.fit, found.series
    scatter, residual = np.sqrt(series.variance), np.sqrt(fit.residual_variance)
    sizes = [*ramps(np.log10(fit.amplitude), _AMPLITUDE_KNOTS), np.log10(scatter) + 1, np.log10(residual) + 1.5, 1]
    known = np.isfinite(series.error)
    excess = [0.0] * 4
    if known.mean() > 0.5:
        error = series.error[known]
        typical = np.sqrt(np.average(error**2, weights=series.weight[known]))
        spread = median(np.abs(series.value - median(series.value))[known] / error) / 0.6745
        excess = [*np.log10(np.clip([scatter / typical, residual / typical, spread], 0.2, [10, 6, 10])) * 2, 1]
    return [
        *(sizes if found.has_amplitude else np.zeros(len(sizes))),
        *excess,
        np.log10(fit.amplitude / residual) - 0.7,
    ]


def _distribution(found: Analysis) -> list[float]:
    values: list[float] = []
    series = found.series
    for value, percents in ((series.value, [1, 5, 15, 30, 70, 85, 95, 99]), (found.fit.residual, [1, 16, 84, 99])):
        *quantiles, middle = percentiles(value, [*percents, 50])
        scatter = np.sqrt(series.weight @ value**2 / len(value)) + 1e-12
        scaled = value / scatter
        squares = series.weight * scaled**2 / len(value)
        values += [
            *(np.array(quantiles) - middle) / scatter / 2,
            np.arcsinh(squares @ scaled),
            np.log(squares @ scaled**2 / 2 + 0.01),
        ]
    return values


def _harmonics(found: Analysis) -> list[float]:
    """Fourier ratios and phases (Simon & Lee 1981), and the differences between even and odd cycles."""
    series, fit = found.series, found.fit
    normal, sums = normal_equations(series, fit.frequency_per_d, 6)
    orders = (np.arange(13) + 1) // 2
    ridge = (0.05 + 2 * (1 - fit.explained)) * orders**2 * 0.25 + 1e-6
    solution = solve(normal + np.diag(ridge), sums)
    terms = solution[1::2] - 1j * solution[2::2]
    terms = terms * np.exp(-1j * np.angle(terms[0]) * np.arange(1, 7))
    total = np.linalg.norm(terms) + 1e-12
    noise = np.sqrt(2 * fit.residual_variance / fit.independent)
    directions = terms[1:4] / (np.abs(terms[1:4]) + 1.5 * noise)
    ratios = terms[1:] / total * np.array([3, 4, 5, 6, 6])
    odd = found.alternation
    return [
        *np.concatenate([ratios.real, ratios.imag, np.abs(ratios[:3]), directions.real, directions.imag]),
        np.log10(max(noise / total, 0.003)) + 1.3,
        *np.arcsinh(10 * np.array([odd.minima, odd.maxima, found.secondary.share])),
        *np.log1p(np.minimum([odd.minima_z, odd.maxima_z], 20)),
        np.arcsinh(np.clip(found.secondary.z, -15, 15) / 2),
    ]


def _rivals(found: Analysis) -> Array:
    """Where the period may lie, with the runners-up weighted by how close they came."""
    scores = np.array([candidate.score for candidate in found.search.candidates])
    weights = np.exp(np.minimum(scores - scores[0], 0) / (3 + 0.15 * max(scores[0], 0)))
    log_periods = -np.log10([candidate.frequency_per_d for candidate in found.search.candidates])
    return np.asarray(
        2 * np.bincount(np.digitize(log_periods, _RIVAL_EDGES), weights, len(_RIVAL_EDGES) + 1) / weights.sum()
    )


def _profile(found: Analysis) -> list[float]:
    """The fold from its faintest phase, and the scatter about it."""
    fit, weight = found.fit, found.series.weight
    phase = fraction(fit.phase - fit.faintest_phase)
    cells = (phase * PROFILE_BINS + 0.5).astype(int) % PROFILE_BINS
    curve = np.roll(fit.curve, -round(fit.faintest_phase * CURVE_POINTS))
    departures = np.bincount(cells, weight * fit.residual, PROFILE_BINS) / (
        np.bincount(cells, weight, PROFILE_BINS) + 3
    )
    profile = fit.at(np.arange(PROFILE_BINS) / PROFILE_BINS + fit.faintest_phase) + departures
    quarters = (phase * 4 + 0.5).astype(int) % 4
    spread = (np.bincount(quarters, weight * fit.residual**2, 4) / fit.residual_variance + 5) / (
        np.bincount(quarters, weight, 4) + 5
    )
    depth = 1 - (curve[0] - curve) / fit.amplitude
    in_minimum = int(np.sum(fit.fitted > curve[0] - 0.5 * fit.amplitude))
    return [
        *(profile - median(curve)) / fit.amplitude * 2,
        *np.log(spread),
        4 * ((fit.brightest_phase - fit.faintest_phase) % 1 - 0.5),
        *(np.log(np.mean(depth > level) + 0.005) + 1 for level in (0.2, 0.5, 0.8)),
        np.log10(min(in_minimum, 40) + 1) - 1,
        fit.is_dip,
    ]


def _second_period(found: Analysis) -> list[float]:
    fit, second, series = found.fit, found.second_sine, found.series
    fap = found.second_fap
    trust = float(np.clip(-np.log10(max(fap, 1e-9)) / 2, 0, 1))
    ratio = np.log(second.frequency_per_d / fit.frequency_per_d)
    slow = second.frequency_per_d * series.span_d < 3 or second.frequency_per_d < 0.01
    slow = slow or (not series.is_continuous and bool(near_a_day(second.frequency_per_d, series.span_d)))
    trusted = [slow, np.log10(second.amplitude / fit.amplitude + 1e-3) + 1, second.explained * 2]
    relation = [np.tanh(ratio), np.log10(abs(ratio) + 1e-4) / 2, np.log10(second.frequency_per_d) / 2]
    relation += [np.exp(-0.5 * ((abs(ratio) + np.log(usual)) / 0.02) ** 2) for usual in (0.71, 0.745, 0.773, 0.8, 0.5)]
    return [
        _significance(fap),
        *trust * np.array(trusted),
        *trust * (not slow) * np.array(relation),
        *_overtone_power(found),
    ]


def _overtone_power(found: Analysis) -> list[float]:
    """The residual power where a second radial mode would lie, which a daily alias of it may outdo."""
    power, position = found.residual_power, found.fit.frequency_per_d / found.search.transform.step_per_d
    values, highest = [], max(power.max(), 1e-9)
    for low, high in ((0.74, 0.749), (0.695, 0.81), (1.235, 1.44)):
        part = power[int(low * position) : int(high * position) + 2]
        values.append(float(part.max() / highest) if len(part) else 0.0)
    return values


def _changes(found: Analysis) -> list[float]:
    """Correlation between neighbouring points, and how level, amplitude and phase wander from season to season."""
    series, fit = found.series, found.fit
    order = np.argsort(series.band, kind="stable")
    same_band = np.diff(series.band[order]) == 0
    lags = np.digitize(np.diff(series.time_d[order])[same_band], _LAG_EDGES_D)
    values: list[float] = []
    for value in (series.value, fit.residual):
        scaled = (value * np.sqrt(series.weight))[order]
        jumps = np.diff(scaled)[same_band] ** 2 / (2 * np.mean(scaled**2) + 1e-30)
        values += [
            *np.log10((np.bincount(lags, jumps, 5) + 4) / (np.bincount(lags, minlength=5) + 4))[1:] * 2,
            np.log10(max(jumps.mean(), 1e-3)),
        ]
    trend = found.search.trend
    values.append(0 if trend is None else np.arcsinh(3 * trend.std() / np.sqrt(series.variance)))
    return [*values, *_wander(series, fit), *np.log(np.clip(found.excursions, 1, 60)) - 0.7]


def _wander(series: Series, fit: Shape) -> list[float]:
    stretches = int(np.clip(min(len(series) / 15, series.span_d * fit.frequency_per_d / 1.5), 2, 8))
    stretch = np.arange(len(series)) * stretches // len(series)
    model = fit.fitted - fit.curve.mean()
    slope = (fit.at(fit.phase + 0.02) - fit.at(fit.phase - 0.02)) / 0.04 / (2 * np.pi)
    values = []
    for shape in (np.full(len(series), fit.amplitude), model, slope):
        norms = np.bincount(stretch, series.weight * shape**2) + 1e-30
        chi2 = np.sum(np.bincount(stretch, series.weight * shape * fit.residual) ** 2 / norms) / fit.residual_variance
        excess = max(chi2 - stretches, 0) * fit.residual_variance / norms.sum()
        values += [np.log10(min(chi2 / stretches, 30) + 0.3), np.arcsinh(20 * np.sqrt(excess)) / 2]
    return values


def _dense_spectrum(found: Analysis) -> Array:
    """The residuals' highest peak in bands of frequency, and how far it stands out. Not for data with aliases."""
    bands = len(_SPECTRUM_EDGES_PER_D) - 1
    values = np.zeros((2, bands))
    if found.series.is_continuous:
        power = found.residual_power * (1 - found.fit.explained) / max(found.search.highest_power, 1e-9)
        edges = (_SPECTRUM_EDGES_PER_D / found.search.transform.step_per_d).astype(int)
        for n in range(bands):
            if len(part := power[edges[n] : edges[n + 1]]) > 2:
                values[0, n] = max(1 + np.log10(part.max() + 1e-12) / 6, 0) * 2
                values[1, n] = np.log10(1 + part.max() / (median(part) + 1e-30) / np.log(len(part))) / 2
    return values.ravel()


def _fast_band(found: Analysis) -> list[float]:
    peak = found.fast_peak
    if peak is None:
        return [0.0] * 6
    if peak.fap > 0.1:
        return [1.0] + [0.0] * 5
    ratio = 2 * MAG_PER_PPT * peak.amplitude_ppt / found.fit.amplitude if found.has_amplitude else 1
    multiple = peak.frequency_uhz * CYCLES_PER_DAY / found.fit.frequency_per_d
    return [
        1,
        _significance(peak.fap),
        found.has_fast_peak,
        np.log10(ratio) + 1,
        np.log10(peak.frequency_uhz / 833),
        np.log10(multiple) / 2,
    ]


def _sky(found: Analysis) -> list[float]:
    """Whether the fold is the instrument's or the sky's, and whether the stray points are the poor ones."""
    series = found.series
    near = nearness_to_sky(found.fit.frequency_per_d, series.span_d) * (not series.is_continuous)
    error = np.log(np.nan_to_num(series.error, nan=1) + 1e-12)
    error = (error - error.mean()) / (error.std() + 0.02)
    value = series.value / (series.value.std() + 1e-12)
    in_band = len(series) / len(series.bands)
    return [
        *(3 * fall_over_rise(found.fit.phase, -series.value) if series.is_dense else (0, 0)),
        *2 * near,
        2 * np.mean(error * value),
        2 * np.mean(error * np.abs(value)),
        min(np.log10(in_band / 30), 0) * 2,
    ]


@cache
def _pairs(count: int) -> tuple[Array, Array]:
    return np.triu_indices(count, 1)


def _history(found: Analysis) -> list[float]:
    """The unfolded curve: how fast it changes, and whether it rises once or again and again."""
    series = found.series
    chosen = np.linspace(0, len(series) - 1, min(len(series), 120)).astype(int)
    time_d, value = series.time_d[chosen], series.value[chosen] / np.sqrt(series.variance)
    first, second = _pairs(len(chosen))
    lags = np.digitize(time_d[second] - time_d[first], _SLOW_LAGS_D)
    weight = series.weight[chosen][first] * series.weight[chosen][second]
    change = np.bincount(lags, weight * (value[second] - value[first]) ** 2 / 2, len(_SLOW_LAGS_D) + 1)
    structure = np.log10((change + 3) / (np.bincount(lags, weight, len(change)) + 3)) * 2

    smooth = median_filter(value, 3, mode="nearest")
    peak, low, high = int(smooth.argmin()), smooth.min(), percentiles(smooth, [90])[0]
    level = (high - smooth) / (high - low + 1e-12)
    states = np.sign(level - 0.5)[np.abs(level - 0.5) > 0.2]
    faded = np.flatnonzero(level < 0.5)
    before, after = faded[faded < peak], faded[faded > peak]
    rise_d = time_d[peak] - time_d[before[-1] if len(before) else 0]
    fall_d = time_d[after[0] if len(after) else -1] - time_d[peak]
    rebound = np.max(np.maximum.accumulate(smooth[peak:]) - smooth[peak:]) / (high - low + 1e-12)
    steps = np.diff(smooth)
    return [
        *structure,
        np.log1p(np.count_nonzero(np.diff(states))) - 1.5,
        np.log10(rise_d + 1) - 1,
        np.log10(fall_d + 1) - 1,
        not len(before),
        not len(after),
        2 * rebound - 1,
        np.arcsinh(np.mean(steps**3) / (np.mean(steps**2) + 1e-12) ** 1.5),
        2 * np.mean(level > 0.5) - 1,
    ]
