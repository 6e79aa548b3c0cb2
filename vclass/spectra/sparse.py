"""The power of few points at very many frequencies, in single precision."""

import threading

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vclass.core.items import Array
from vclass.spectra.fast import nufft_plan, phasors

OVERSAMPLING = 5
STRIDE = 3
"""Every third frequency is transformed. The complex sums are band-limited, so those between can be interpolated."""
BLOCK_SIZES = (1600, 3200, 6400, 12800)
"""The largest still fits in the processor's cache."""
WINDOW, MARGIN = 24, 4
HOP = WINDOW - 2 * MARGIN


def _interpolation() -> Array:
    """From a window of transformed sums to all those within its margins, by least squares. It errs by 2×10⁻⁴."""
    known, wanted = np.arange(WINDOW), MARGIN + np.arange(HOP * STRIDE) / STRIDE
    among, between = (np.sinc(STRIDE / OVERSAMPLING * (known[:, None] - other)) for other in (known, wanted))
    return np.linalg.solve(among + 1e-8 * np.eye(WINDOW), between).astype(np.float32)


_INTERPOLATION = _interpolation()


def sparse_power(time: Array, weights: Array, count: int) -> Array:
    """|Σ weight · exp(−2πift)|² at f = k / (`OVERSAMPLING` × the span of the times), for k from 0 to `count`."""
    first, last = time.min(), time.max()
    cycles = (time - (first + last) / 2) * (STRIDE / OVERSAMPLING / (last - first or 1))
    size = next((size for size in BLOCK_SIZES if size - WINDOW > count / STRIDE), BLOCK_SIZES[-1])
    plan = nufft_plan(size, 1, threading.get_ident(), "complex64")
    plan.setpts((2 * np.pi * cycles).astype(np.float32))
    sums = np.empty(size, np.complex64)
    windows = sliding_window_view(sums.view(np.float32).reshape(size, 2).T, WINDOW, axis=1)[:, ::HOP]
    advance = windows.shape[1] * HOP
    power = np.empty((-(-count // (advance * STRIDE)), advance * STRIDE), np.float32)
    middles = size // 2 - MARGIN + advance * np.arange(len(power))
    weights = weights.astype(np.float32)
    for middle, block in zip(middles, power, strict=True):
        plan.execute(weights * phasors(-middle * cycles), sums)
        parts = (windows.reshape(-1, WINDOW) @ _INTERPOLATION).reshape(2, -1)
        np.einsum("ij,ij->j", parts, parts, out=block)
    return power.ravel()[:count]
