"""Least squares with the harmonics of one frequency. Terms are in the order 1, cos φ, sin φ, cos 2φ, …"""

from functools import cache

import numpy as np
from scipy.linalg.lapack import dposv

from vclass.core.items import Array
from vclass.photometry.periods.series import Series
from vclass.spectra.fast import phasors


def harmonic_columns(cycles: Array, harmonics: int) -> Array:
    """A row for each term."""
    waves = _waves(cycles, harmonics)[1:]
    columns = np.ones((2 * harmonics + 1, len(cycles)))
    columns[1::2], columns[2::2] = waves.real, waves.imag
    return columns


def normal_equations(series: Series, frequency_per_d: float, harmonics: int) -> tuple[Array, Array]:
    """The weighted sums of the terms' products with each other, and with the values.

    A product of two terms is a sum of two others, so the work grows with the number of terms and not its square.
    """
    waves = _waves(series.time_d * frequency_per_d, harmonics)
    sums = (np.array([series.weight * series.value, series.weight, series.weight * waves[-1]]) @ waves.T).view(float)
    of_weights = np.concatenate([sums[1], sums[2, 2:]])
    positions, factors = _products(harmonics)
    sums[0, 1] = sums[0, 0]
    return (of_weights[positions] * factors).sum(axis=0), sums[0, 1:]


def solve(normal: Array, sums: Array) -> Array:
    """For normal equations with a ridge, in a fifth of the time of `np.linalg.solve`."""
    _, solution, failed = dposv(normal, sums)
    if failed:
        raise np.linalg.LinAlgError("the normal equations are singular")
    return np.asarray(solution)


def _waves(cycles: Array, harmonics: int) -> Array:
    """exp(ikφ) for k from 0."""
    waves = np.empty((harmonics + 1, len(cycles)), complex)
    waves[0], waves[1] = 1, phasors(cycles)
    waves[1] *= 1.5 - 0.5 * (waves[1] * waves[1].conj()).real  # of modulus one in double precision too
    done = 1
    while done < harmonics:
        more = min(done, harmonics - done)
        np.multiply(waves[1 : more + 1], waves[done], out=waves[done + 1 : done + more + 1])
        done += more
    return waves


@cache
def _products(harmonics: int) -> tuple[Array, Array]:
    """For each pair of terms, where in cos 0, sin 0, cos φ, sin φ, … the two parts of its product are, and how much."""
    term = np.arange(2 * harmonics + 1)
    order, is_sine = (term + 1) // 2, (term > 0) & (term % 2 == 0)
    difference, total = order[:, None] - order, order[:, None] + order
    first, second = is_sine[:, None], is_sine[None, :]
    is_mixed = first != second
    signs = np.where(is_mixed, np.sign(difference) * np.where(first, 1, -1), 1), np.where(first & second, -1, 1)
    return 2 * np.array([np.abs(difference), total]) + is_mixed, 0.5 * np.array(signs)
