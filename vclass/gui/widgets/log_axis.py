"""Ticks of a logarithmic axis, over any range."""

import numpy as np
import pyqtgraph as pg

from vclass.core.text_tables import plain_number

MIN_TICK_GAP = 42
"""In pixels."""


def log_ticks(low: float, high: float, size: float) -> list[float]:
    """The logarithms of round numbers between two logarithms, as many as fit on an axis of this size."""
    low, high = sorted(np.clip([low, high], -300, 300).tolist())
    count = max(size / MIN_TICK_GAP, 3)
    if not high > low:
        return []
    if high - low < 1:
        from matplotlib.ticker import MaxNLocator

        values = np.array(MaxNLocator(max(int(count / 2), 3), steps=[1, 2, 5, 10]).tick_values(10**low, 10**high))
    else:
        per_decade = count / (high - low)
        factors = (1, 2, 5) if per_decade >= 4 else (1, 3) if per_decade >= 2 else (1,)
        decades = np.arange(np.floor(low), high + 1, np.ceil(1 / per_decade))
        values = np.outer(10.0**decades, factors).ravel()
    return [tick for tick in np.log10(values[values > 0]).tolist() if low <= tick <= high]


def use_log_ticks(axis: pg.AxisItem) -> None:
    """They show while the axis is in pyqtgraph's log mode."""
    axis.logTickValues = lambda low, high, size, _: [(1.0, log_ticks(low, high, size))]
    axis.logTickStrings = lambda values, scale, spacing: [plain_number(10.0**value, 8) for value in values]
