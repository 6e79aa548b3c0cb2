"""A light curve or a star, with all that a user has chosen about its plots."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import DAY_S, Array, Item
from vclass.core.parameters import Range
from vclass.core.text_tables import with_error
from vclass.photometry.classes import has_slow_classes
from vclass.photometry.data.band import DETECTION_FAP, MIN_VISIT_POINTS
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.edits import Mask
from vclass.photometry.data.joining import curve_in_band
from vclass.photometry.data.robust import runs_of
from vclass.photometry.data.star import Photometry, Star, as_star
from vclass.photometry.data.times import Clock, TimeAxis
from vclass.photometry.data.units import CYCLES_PER_DAY
from vclass.photometry.periods.analysis import analyse
from vclass.photometry.periods.choices import Choice, period_choices
from vclass.photometry.periods.fold import BINS, Fold, best_frequency, fold, fold_star
from vclass.photometry.periods.period import Period, fit_at
from vclass.photometry.periods.points import Points
from vclass.photometry.sines.frequency_table import StarSolution
from vclass.photometry.spectrum.peaks import list_peaks
from vclass.photometry.spectrum.periodogram import Periodogram, periodogram_in, search_band
from vclass.photometry.tasks.period_columns import points_of, star_period


def photometry_of(item: Item) -> Photometry:
    if not isinstance(item.data, LightCurve | Star):
        raise UsageError(f"{item.id} is no light curve.")
    return item.data


@dataclass(frozen=True, eq=False)
class Inspection:
    item: Item
    curve: LightCurve
    """What spectra and sines are of: the item's light curve, one of its visits, or one band of a star."""
    solved: StarSolution | None = None
    frequency_uhz: float | None = None
    """What is folded on for a look, in place of the item's period."""
    everything: bool = False
    """Whether that frequency is good enough to count the cycles between all visits."""
    epoch_s: float | None = None
    bins: int | None = None
    dates: bool = False
    aligned: bool = True
    """Whether a star's bands are drawn at one level."""
    unit: str = "µHz"
    window_s: float | None = None
    sliding_ranges: tuple[Range | None, Range | None] = (None, None)
    """The times and the frequencies that the sliding FT is computed for."""
    spacing_s: float | None = None
    """The modulus of the échelle diagram, if it is not the best spacing."""
    ranges: Mapping[str, tuple[Range, Range | None]] = field(default_factory=dict)
    """The horizontal and vertical range of each view that is zoomed."""

    @classmethod
    def of(cls, item: Item, band: str | None = None, visit: int = 0) -> "Inspection":
        """With a `visit`, from 1, only that of a light curve."""
        curve = curve_in_band(photometry_of(item), band)
        if visit:
            part, numbers = curve.visit_slices[visit - 1], np.arange(len(curve.time_s))
            if part.stop - part.start < MIN_VISIT_POINTS:
                raise UsageError("This visit has too few points for a spectrum.")
            curve = replace(curve.only((numbers >= part.start) & (numbers < part.stop)), masked_s=None, masked_ppt=None)
            item = replace(item, data=curve, id=f"{item.id}, visit {visit}")
        return cls(item, curve)

    @property
    def star(self) -> Star | None:
        """If the item is one. Its magnitudes and its period then lead."""
        return self.item.data if isinstance(self.item.data, Star) else None

    @property
    def with_slow(self) -> bool:
        return has_slow_classes(self.item.question.task) or self.star is not None

    @property
    def clock(self) -> Clock:
        return Clock.of(photometry_of(self.item))

    @cached_property
    def axis(self) -> TimeAxis:
        return TimeAxis.dated(photometry_of(self.item)) if self.dates or self.star else TimeAxis.elapsed(self.curve)

    @property
    def has_modes(self) -> bool:
        return self.solved is not None and bool(self.solved.solution.modes)

    @cached_property
    def periodogram(self) -> Periodogram:
        """Before prewhitening."""
        return (
            self.solved.original if self.solved else periodogram_in(self.curve, search_band(self.curve, self.with_slow))
        )

    @property
    def remaining(self) -> Periodogram:
        return self.solved.solution.residual if self.solved else self.periodogram

    @cached_property
    def period(self) -> Period | None:
        """Of a star that has enough points."""
        if self.star is None or (period := star_period(self.star, self.item.question.answer)) is None:
            return None
        if self.frequency_uhz is None:
            return period
        return replace(period, fit=fit_at(analyse(self.star), self.frequency_uhz * CYCLES_PER_DAY), is_periodic=True)

    @cached_property
    def folded(self) -> Fold | None:
        if self.star:
            return fold_star(self.star, self.period, self.epoch_s, self.bins or BINS) if self.period else None
        chosen_d = None if self.frequency_uhz else self.curve.edits.period_d
        frequency = 1e6 / (chosen_d * DAY_S) if chosen_d else self.frequency_uhz or self._found_uhz
        return fold(self.curve, frequency, self.epoch_s, self.bins or BINS, self.everything or bool(chosen_d))

    @property
    def _found_uhz(self) -> float:
        if not self.curve.edits.period_range_d or not (period := star_period(as_star(self.curve), "rrab")):
            return best_frequency(self.curve, self.with_slow)
        return period.fit.frequency_per_d / CYCLES_PER_DAY

    def choices(self) -> list[Choice]:
        chosen_d = self.curve.edits.period_d
        if self.star is None:
            found_uhz, found = self._found_uhz, self.periodogram
            peaks = [peak.frequency_uhz for peak in list_peaks(found, 4) if peak.fap < DETECTION_FAP]
            others = [1 / (f * CYCLES_PER_DAY) for f in peaks if abs(f - found_uhz) > found.resolution_uhz]
            return period_choices("Found", 1 / (found_uhz * CYCLES_PER_DAY), others, chosen_d)
        star = self.star
        if chosen_d:
            star = replace(star, curves=tuple(replace(c, edits=replace(c.edits, period_d=None)) for c in star.curves))
        if (period := star_period(star, self.item.question.answer)) is None:
            return []
        return period_choices(
            "Found" if period.is_periodic else "Best fold", period.period_d, period.runners_up_d, chosen_d
        )

    def describe_period(self) -> str:
        if (period := self.period) is None:
            return "Too few points to search for a period."
        odds = "<1e-30" if period.fap < 1e-30 else f"{period.fap:.2g}"
        if self.frequency_uhz:
            return f"A look at {period.period_d:.7g} d, which is not kept."
        if not period.is_periodic and period.fap < DETECTION_FAP:
            return "No period that clearly repeats. The best fold is shown."
        if not period.is_periodic:
            return f"No period. The best fold is shown; its false-alarm probability is {odds}."
        quoted = with_error(period.period_d, period.error_d)
        return f"{quoted} d, false alarm {odds}, epoch {period.epoch_d:.4f}"

    @property
    def points(self) -> Points:
        assert self.star
        return points_of(self.star)

    @property
    def shifts(self) -> Array:
        """For each band of a star, what brings it to the level of the main one."""
        if self.period is None or not self.aligned:
            return np.zeros(len(self.points.bands))
        levels = self.period.fit.series.zero_points
        return np.asarray(np.nan_to_num(levels[np.bincount(self.points.band, self.points.kept).argmax()] - levels))

    def residuals(self) -> tuple[Array, Array]:
        """The times of the fitted points, and what the fit leaves there."""
        assert self.solved
        index = self.solved.solution.index
        return self.curve.time_s[index], self.curve.flux_ppt[index] - self.solved.solution.model_ppt

    def masks_in(self, x_range: Range, y_range: Range | None, residuals: bool) -> list[Mask]:
        """For the points in these ranges of the light curve's plot, or of that of the residuals."""
        from_s, to_s = map(self.axis.time_s, x_range)
        if y_range is None or not (residuals or self.star):
            return [[from_s, to_s, *sorted(y_range or ())]]
        if self.star and not residuals:
            points, time_s = self.points, (self.points.time_d - self.star.zero_d) * DAY_S
            members = [points.band == n for n in range(len(points.bands))]
            sets = [
                (time_s[m], points.mag[m] + s, [b]) for m, s, b in zip(members, self.shifts, points.bands, strict=True)
            ]
        else:
            sets = [(*self.residuals(), [self.curve.band] if self.star else [])]
        masks: list[Mask] = []
        for times, values, band in sets:
            starts, stops = runs_of(
                (times >= from_s) & (times <= to_s) & (values >= min(y_range)) & (values <= max(y_range))
            )
            masks += [[*ends, *band] for ends in times[np.c_[starts, stops - 1]].tolist()]
        return masks
