"""The periods that a user may choose for a star in place of the one found."""

from dataclasses import dataclass, replace

import numpy as np

from vclass.photometry.periodic.analysis import analyse
from vclass.photometry.periodic.measurements import star_period
from vclass.photometry.periodic.star import Star
from vclass.photometry.periodic.transform import highest_peaks
from vclass.sciences.protocol import Edits

PERIOD_EDIT = "period_d"
MAX_RUNNERS_UP = 3


@dataclass(frozen=True)
class Choice:
    title: str
    period_d: float
    is_current: bool
    is_automatic: bool = False


def with_chosen_period(star: Star, edits: Edits) -> Star:
    """The edit None returns to the period that the search finds."""
    period_d = edits.get(PERIOD_EDIT, star.chosen_period_d)
    return star if period_d == star.chosen_period_d else replace(star, chosen_period_d=period_d)


def period_choices(star: Star) -> list[Choice]:
    """The period found, twice and half of it, the runners-up, and the user's own if it is none of those."""
    chosen = star.chosen_period_d
    found = star_period(replace(star, chosen_period_d=None) if chosen else star)
    if found is None:
        return []
    others = {"×2": 2 * found.period_d, "÷2": found.period_d / 2}
    others |= {f"Runner-up {n + 1}": period for n, period in enumerate(found.runners_up_d[:MAX_RUNNERS_UP])}
    current = next((title for title, period in others.items() if chosen and abs(period / chosen - 1) < 1e-9), "")
    if chosen and not current:
        current = "Yours"
        others[current] = chosen
    choices = [Choice(title, period, title == current) for title, period in others.items()]
    return [Choice("Found" if found.holds else "Best fold", found.period_d, not chosen, is_automatic=True), *choices]


def peak_near(star: Star, period_d: float) -> float:
    """The period of the highest peak within 0.3 % of this one."""
    search = analyse(star).search
    position = 1 / period_d / search.transform.step_per_d
    start = max(int(0.997 * position) - 5, 0)
    part = search.power()[start : int(1.003 * position) + 6]
    if len(part) < 8 or not 2 <= np.argmax(part) < len(part) - 1:
        return period_d
    return float(1 / ((start + highest_peaks(part, 1)[0][0]) * search.transform.step_per_d))
