"""How well a series folds on each of many trial frequencies."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from vclass.core.items import Array
from vclass.photometry.periods.series import Series

BINS = 256
MAX_HARMONICS = 10
DIP_WIDTHS = np.array([0.004, 0.008, 0.016, 0.032, 0.06])
"""The σ of a Gaussian eclipse, in phase."""
DIP_PARAMETERS = 4
SECONDARY_PARAMETERS = 1.5
CELLS_AT_ONCE = 16_000
"""So many stay in the processor's cache."""

_ORDERS = np.array([0, *(sign * order for order in range(1, MAX_HARMONICS + 1) for sign in (1, -1))])
_PHASES = np.fft.fftfreq(BINS)
_DIPS = np.exp(-0.5 * (_PHASES / DIP_WIDTHS[:, None]) ** 2)
_DIP_SPECTRA = np.fft.rfft([_DIPS, _DIPS, _DIPS**2]).astype(np.complex64)[:, None]


@dataclass(frozen=True, eq=False)
class Folds:
    """For each frequency, two log Bayes factors against a constant, by the criterion of Schwarz (1978)."""

    frequency_per_d: Array
    wave_score: Array
    """Of the best Fourier series (Schwarzenberg-Czerny 1996)."""
    dip_score: Array
    """Of the best eclipse with or without a secondary: box least squares (Kovács et al. 2002) with rounded boxes."""
    strongest_harmonic: Array

    @property
    def score(self) -> Array:
        score: Array = np.maximum(self.wave_score, self.dip_score)
        return score


def score_folds(series: Series, frequency_per_d: Array, independent: float) -> Folds:
    """`independent` is the effective number of points."""
    weights, values = _fold_spectra(series, frequency_per_d)
    cost = 0.5 * np.log(independent)

    def score(explained: Array, parameters: Array | float) -> Array:
        freedom = np.maximum(independent - parameters, 1)
        return np.asarray(-0.5 * freedom * np.log(np.maximum(1 - explained, 1e-4)) - cost * parameters)

    harmonics = min(max(len(series) // 7, 2), MAX_HARMONICS)
    waves = score(_explained_by_waves(weights, values, harmonics, len(series)), 2 * np.arange(1, harmonics + 1))
    primary, secondary, _, _ = _explained_by_dips(weights, values, len(series))
    dips = np.maximum(score(primary, DIP_PARAMETERS), score(secondary, DIP_PARAMETERS + SECONDARY_PARAMETERS))
    strongest = 1 + np.abs(values[:, 1 : harmonics + 1]).argmax(axis=1)
    # A series led by a high harmonic is no shape of a star, but a faster period, or several that happen to fit in.
    wave = np.where(strongest > 2, waves[:, :2].max(axis=1), waves.max(axis=1))
    return Folds(frequency_per_d, wave, dips, np.minimum(strongest, 2))


def best_dip(series: Series, frequency_per_d: float) -> tuple[float, float]:
    """Its phase and width."""
    weights, values = _fold_spectra(series, np.array([frequency_per_d]))
    _, _, phase, width = _explained_by_dips(weights, values, len(series))
    return float(phase[0]), float(width[0])


def _fold_spectra(series: Series, frequency_per_d: Array) -> Array:
    """The Fourier transforms of the binned weights and values, shaped (2, frequencies, harmonics)."""
    # Weights and values are summed in one pass, as the parts of complex numbers.
    terms = series.weight / len(series) * (1 + 1j / np.sqrt(series.variance) * series.value)
    sums = np.zeros((len(frequency_per_d), BINS), complex)
    at_once = max(CELLS_AT_ONCE // len(series), 1)
    for start in range(0, len(sums), at_once):
        part = slice(start, start + at_once)
        cells = np.rint((frequency_per_d[part] * BINS)[:, None] * series.time_d).astype(np.intp) & (BINS - 1)
        cells += BINS * np.arange(len(cells))[:, None]
        np.add.at(sums[part].ravel(), cells.ravel(), terms[None].repeat(len(cells), axis=0).ravel())
    return np.asarray(fft.rfft([sums.real, sums.imag]))


def _explained_by_waves(weights: Array, values: Array, harmonics: int, points: int) -> Array:
    """The share of the variance that the first 1, 2, … harmonics explain. One Cholesky factor holds all the fits."""
    orders = _ORDERS[: 2 * harmonics + 1]
    differences = orders[:, None] - orders
    size = len(orders)
    both_signs = np.concatenate([weights[:, : 2 * harmonics + 1], weights[:, 2 * harmonics : 0 : -1].conj()], axis=1)
    normal = np.zeros((len(weights), size + 1, size + 1), complex)
    # The ridge keeps high harmonics from swinging through gaps in phase.
    normal[:, :size, :size] = both_signs[:, differences] + np.diag(0.03 * orders**2 / points + 1e-9)
    normal[:, size, :size] = np.where(orders > 0, values[:, np.abs(orders)].conj(), values[:, np.abs(orders)])
    normal[:, size, size] = 2
    gains = np.abs(np.linalg.cholesky(normal)[:, size, :size]) ** 2
    return np.asarray(gains.cumsum(axis=1)[:, 2::2])


def _explained_by_dips(weights: Array, values: Array, points: int) -> tuple[Array, Array, Array, Array]:
    """The share that the best dip explains, alone and with one half a cycle later; and its phase and width."""
    overlap, inside, squares = fft.irfft(np.array([values, weights, weights], np.complex64)[:, :, None] * _DIP_SPECTRA)
    norm = squares - inside**2 + np.float32(0.3 / points)
    gain = np.maximum(overlap, 0) ** 2 / norm
    rows = np.arange(len(gain))
    width, phase = np.divmod(gain.reshape(len(gain), -1).argmax(axis=1), BINS)
    first, second = (rows, width, phase), (rows, width, (phase + BINS // 2) % BINS)
    coupling = inside[first] * inside[second]
    remaining = np.maximum(overlap[second] + coupling * overlap[first] / norm[first], 0)
    both = gain[first] + remaining**2 / np.maximum(norm[second] - coupling**2 / norm[first], 0.3 / points)
    return gain[first].astype(float), both.astype(float), phase / BINS, DIP_WIDTHS[width]
