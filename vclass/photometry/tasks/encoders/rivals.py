"""The last channels of the encoder `fold`: a like description of each of the best periods."""

import numpy as np

from vclass.core.items import Array
from vclass.photometry.data.sampling import fraction, nearness_to_sky
from vclass.photometry.periods.analysis import RIVALS, Analysis
from vclass.photometry.periods.harmonics import normal_equations, solve
from vclass.photometry.periods.scores import score_folds
from vclass.photometry.periods.search import Candidate
from vclass.photometry.periods.series import Series

_PERIOD_KNOTS = np.log10([0.03, 0.1, 0.14, 0.2, 0.25, 0.33, 0.44, 0.6, 0.9, 1.5, 4, 30, 300])
RIVAL_FEATURES = 29
_TERMS = np.array([0, 3, 4, 7, 8, 11, 12, 1, 2, 5, 6])
"""Of half the frequency: the even harmonics, and then two odd ones."""


def ramps(value: float, knots: Array) -> Array:
    """A number as a row of ramps, in which a small network finds sharp boundaries (Gorishniy et al. 2022)."""
    return np.asarray(((value - knots[:-1]) / (knots[1:] - knots[:-1])).clip(0, 1))


def encode_rivals(found: Analysis) -> Array:
    """`RIVAL_FEATURES` for each of `RIVALS` periods, the best first. Each begins with 1, or is all 0."""
    candidates, series = found.rivals, found.series
    folds = score_folds(series, np.array([own.frequency_per_d for own in candidates]), found.fit.independent)
    values = np.zeros((RIVALS, RIVAL_FEATURES))
    for n, own in enumerate(candidates):
        values[n] = [
            *_standing(own, candidates[0]),
            np.arcsinh((folds.dip_score[n] - folds.wave_score[n]) / 5) / 2,
            *ramps(-np.log10(own.frequency_per_d), _PERIOD_KNOTS),
            0 if series.is_continuous else nearness_to_sky(own.frequency_per_d, series.span_d).max(),
            *_shape(series, own.frequency_per_d),
        ]
    return values.ravel()


def _standing(own: Candidate, best: Candidate) -> list[float]:
    behind = max(best.score - own.score, 0)
    return [1, np.arcsinh(behind / 2) / 2, min(behind / (abs(best.score) + 5), 1) * 2, np.arcsinh(own.score / 5) / 2]


def _shape(series: Series, frequency_per_d: float) -> list[float]:
    """From three harmonics, and the two between them that tell even cycles from odd ones."""
    normal, sums = normal_equations(series, frequency_per_d / 2, 6)
    normal, sums = normal[_TERMS[:, None], _TERMS] + 0.3 * np.eye(len(_TERMS)), sums[_TERMS]
    solution, total = solve(normal[:7, :7], sums[:7]), series.variance * len(series)
    explained, with_odd = solution @ sums[:7] / total, solve(normal, sums) @ sums / total
    terms = solution[1::2] - 1j * solution[2::2]
    ratios = (terms * np.exp(-1j * np.angle(terms[0]) * np.arange(1, 4)))[1:] / (np.linalg.norm(terms) + 1e-12)
    phase = np.sort(fraction(series.time_d * frequency_per_d))
    return [
        *3 * ratios.real,
        *3 * ratios.imag,
        2 * explained - 1,
        np.log10(max(1 - explained, 1e-3)) + 0.5,
        np.log10(np.linalg.norm(terms) / np.sqrt(2 * series.variance) + 1e-3) * 2,
        np.log10((with_odd - explained) / max(1 - with_odd, 1e-4) * len(series) / 4 + 0.1),
        3 * max((phase[1:] - phase[:-1]).max(), phase[0] + 1 - phase[-1]),
        min(np.log10(frequency_per_d * series.span_d + 1), 1.3),
        np.log10(frequency_per_d) / 2,
    ]
