"""The amplitude spectrum by non-uniform FFT, or by one matrix product for batches of short curves."""

import threading
from functools import lru_cache

import finufft
import numpy as np
from numpy.typing import ArrayLike

from vclass.core.items import Array
from vclass.spectra import inputs

# Below this many points × frequencies, a row of the matrix product costs less than a transform.
_MATRIX_CELLS = 2_000_000
# Building the matrix costs about as much as this many transforms.
_MATRIX_ROWS = 32
# Plans for more frequencies are not kept, to spare memory.
_MAX_PLANNED = 300_000


def spectrum(time_s: ArrayLike, flux_ppt: ArrayLike, frequency_uhz: ArrayLike) -> Array:
    """Compute the amplitude spectrum of one star, or of many that share their times.

    Arrays with an astropy unit, and dates, are converted; masked points are left out.

    Parameters
    ----------
    time_s : array of shape (points,)
        Times in seconds. They may be uneven.
    flux_ppt : array of shape (points,) or (stars, points)
        Fluxes in parts per thousand.
    frequency_uhz : array of shape (frequencies,)
        An evenly spaced grid in µHz.

    Returns
    -------
    numpy.ndarray of shape (frequencies,) or (stars, frequencies)
        Semi-amplitudes in ppt: a sine of 10 ppt reads 10.

    Raises
    ------
    ValueError
        If the shapes do not agree, a value is not finite, or the grid is uneven.
    """
    if not all(map(inputs.is_plain, (time_s, flux_ppt, frequency_uhz))):
        return _of_quantities(time_s, flux_ppt, frequency_uhz)
    time, flux, grid = np.asarray(time_s, float), np.asarray(flux_ppt), np.asarray(frequency_uhz, float)
    if time.ndim != 1 or flux.ndim not in (1, 2) or flux.shape[-1] != len(time) or len(time) < 2:
        raise ValueError("flux_ppt needs one value per time, in one row per star, and at least two times")
    mean = flux.mean(axis=-1, keepdims=True)
    if not (np.isfinite(time).all() and np.isfinite(mean).all()):
        raise ValueError("time_s and flux_ppt must be finite: drop the rows with NaN first")
    if grid.ndim != 1 or not len(grid):
        raise ValueError("frequency_uhz must be a one-dimensional grid")
    step = (grid[-1] - grid[0]) / max(len(grid) - 1, 1)
    if not np.abs(np.diff(grid) - step).max(initial=0) <= 1e-3 * abs(step):
        raise ValueError("frequency_uhz must be evenly spaced")
    time = time - time[0]
    if flux.ndim == 2 and len(flux) >= _MATRIX_ROWS and len(time) * len(grid) <= _MATRIX_CELLS:
        return _by_matrix(time, flux - mean, grid)
    amplitudes: Array = np.abs(_by_nufft(time, flux - mean, grid[0] * 1e-6, step * 1e-6, len(grid))) * (2 / len(time))
    return amplitudes


def _of_quantities(time_s: ArrayLike, flux_ppt: ArrayLike, frequency_uhz: ArrayLike) -> Array:
    time, grid = inputs.in_unit(time_s, "time_s", "s"), inputs.in_unit(frequency_uhz, "frequency_uhz", "uHz")
    flux = inputs.in_ppt(flux_ppt)
    if flux.shape[-1:] != time.shape or not (masked := inputs.mask_of(flux_ppt) | inputs.mask_of(time_s)).any():
        return spectrum(time, flux, grid)
    rows = zip(np.atleast_2d(flux), np.atleast_2d(~masked), strict=True)
    return np.reshape([spectrum(time[kept], row[kept], grid) for row, kept in rows], (*flux.shape[:-1], len(grid)))


def window_sums(time_s: Array, weights: Array, grid_uhz: Array) -> Array:
    """Σ weight · exp(−2πift) on an even grid, with t from the first time. Nothing is checked or taken out."""
    step = (grid_uhz[-1] - grid_uhz[0]) / max(len(grid_uhz) - 1, 1)
    return _by_nufft(time_s - time_s[0], weights, grid_uhz[0] * 1e-6, step * 1e-6, len(grid_uhz))


def phasors(cycles: Array) -> Array:
    """exp(2πi·cycles) in single precision."""
    angle = (cycles - np.rint(cycles)).astype(np.float32) * np.float32(2 * np.pi)
    result = np.empty(angle.shape, np.complex64)
    result.real, result.imag = np.cos(angle), np.sin(angle)
    return result


def _by_nufft(time_s: Array, flux: Array, first_hz: float, step_hz: float, count: int) -> Array:
    # Planning costs as much as a transform, so sizes are rounded up to ones that the next star can share.
    grain = 2 ** max(count.bit_length() - 5, 0)
    size = -(-count // grain) * grain
    # finufft returns modes −size/2…size/2, so the middle of the grid is first shifted to zero.
    strengths = np.ascontiguousarray(flux * phasors(-(first_hz + step_hz * (size // 2)) * time_s), complex)
    planner = nufft_plan if size <= _MAX_PLANNED else nufft_plan.__wrapped__
    plan = planner(size, flux.size // len(time_s), threading.get_ident())
    plan.setpts(_radians(step_hz * time_s))
    sums: Array = plan.execute(strengths)[..., :count]
    return sums


def _radians(cycles: Array) -> Array:
    """From −π to π."""
    angles: Array = 2 * np.pi * (cycles - np.rint(cycles))
    return angles


@lru_cache(maxsize=48)
def nufft_plan(size: int, rows: int, thread: int, dtype: str = "complex128") -> finufft.Plan:
    """A plan holds the times of its last use, so each thread has its own."""
    tolerance = 3e-3 if dtype == "complex64" else 1e-5
    return finufft.Plan(1, (size,), rows, eps=tolerance, isign=-1, upsampfac=1.25, nthreads=1, dtype=dtype)


def _by_matrix(time_s: Array, flux: Array, grid_uhz: Array) -> Array:
    parts = flux.astype(np.float32, copy=False) @ _basis(time_s.tobytes(), grid_uhz.tobytes())
    amplitudes: Array = np.abs(parts.view(np.complex64))
    return amplitudes


@lru_cache(maxsize=4)
def _basis(time_bytes: bytes, grid_bytes: bytes) -> Array:
    """Cosines and sines in alternate columns, so that the product can be read as complex numbers."""
    time_s, grid_uhz = np.frombuffer(time_bytes), np.frombuffer(grid_bytes)
    phases = (2 * np.pi * (np.outer(time_s, grid_uhz * 1e-6) % 1)).astype(np.float32)
    basis = np.stack([np.cos(phases), np.sin(phases)], axis=-1).reshape(len(time_s), -1)
    return basis * np.float32(2 / len(time_s))
