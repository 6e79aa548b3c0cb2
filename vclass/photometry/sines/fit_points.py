"""The points that sines are fitted to, with their trend and weights, which improve as the sines are found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vclass.core.items import Array
from vclass.core.parameters import Range
from vclass.photometry.data.band import BAND_UHZ, MAX_CADENCE_S
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.robust import robust_sigma
from vclass.photometry.data.trend import TREND_WIDTH_S, slow_trend
from vclass.photometry.data.visits import is_even
from vclass.photometry.sines.sines import Block, Problem, Sines
from vclass.photometry.spectrum.cleaning import Cleaned, CleanVisit, clean
from vclass.photometry.spectrum.peaks import Peak, rate_peak
from vclass.photometry.spectrum.periodogram import Periodogram, Weights, nyquist_limits, periodogram_of
from vclass.photometry.spectrum.weighting import point_weights

NEARBY_FREQUENCIES = (4, 12)
MIN_EXCESS = 1.4
MAX_EXPOSURE_S = 1900.0
"""Longer steps are pauses between exposures."""


@dataclass(frozen=True, eq=False)
class FitPoints:
    curve: LightCurve
    band_uhz: Range | None
    lowest_uhz: float
    """The trend takes out only what is well below this."""
    common_level: bool
    """Whether the visits of a campaign share their mean flux."""
    visits: Sequence[CleanVisit]
    trends: Sequence[Array]
    """What is taken from each visit's flux before the fit."""
    precisions: Sequence[float]
    weights: Weights
    campaigns: Sequence[int]
    """For each visit, which phases it takes."""

    @classmethod
    def of(cls, curve: LightCurve, band_uhz: Range | None, lowest_uhz: float, common_level: bool) -> "FitPoints":
        cleaned = clean(curve)
        lowest_uhz = 0.0 if cleaned.skip_reason else lowest_uhz
        in_band = lowest_uhz >= BAND_UHZ[0]
        visits = [visit for visit in cleaned.visits if visit.cadence_s <= MAX_CADENCE_S or not in_band]
        trends = [v.flux_ppt - v.residual_ppt if in_band else _wide_trend(v, v.flux_ppt, lowest_uhz) for v in visits]
        campaigns = np.unique([visit.campaign for visit in visits], return_inverse=True)[1].tolist()
        precisions = [visit.precision for visit in visits]
        return cls(
            curve, band_uhz, lowest_uhz, common_level, visits, trends, precisions, [None] * len(visits), campaigns
        )

    @property
    def in_band(self) -> bool:
        return self.lowest_uhz >= BAND_UHZ[0]

    @cached_property
    def is_even(self) -> bool:
        return is_even(self.curve)

    @cached_property
    def nyquists_uhz(self) -> list[float]:
        return (
            [0.5e6 / self.curve.cadence_s] if clean(self.curve).skip_reason else nyquist_limits(self.curve, self.visits)
        )

    @cached_property
    def problem(self) -> Problem:
        blocks = []
        for n, (visit, weights) in enumerate(zip(self.visits, self.weights, strict=True)):
            smears = self.nyquists_uhz[n] < max(self.nyquists_uhz) and visit.cadence_s < MAX_EXPOSURE_S
            exposures = (visit.cadence_s, 0.5e6 / max(self.nyquists_uhz)) if smears else None
            weights = (np.ones(len(visit.time_s)) if weights is None else weights) * self._share(n)
            level = self._levels[n]
            blocks.append(
                Block(visit.time_s, visit.flux_ppt - self.trends[n], weights, self.campaigns[n], level, exposures)
            )
        return Problem(blocks)

    def _share(self, n: int) -> float:
        return self.precisions[n] / max(self.precisions)

    @cached_property
    def _levels(self) -> list[int]:
        if not self.common_level:
            return list(range(len(self.visits)))
        levels: list[int] = np.unique([visit.campaign for visit in self.visits], return_inverse=True)[1].tolist()
        return levels

    def spectrum(self, sines: Sines) -> Periodogram:
        """Of what the sines leave."""
        rests = []
        for visit, block in zip(self.visits, self.problem.blocks, strict=True):
            wave = self.problem.wave(sines, block)
            left = block.flux - wave
            if self.in_band:
                rests.append(replace(visit, flux_ppt=visit.flux_ppt - wave, residual_ppt=left))
            else:
                rests.append(replace(visit, flux_ppt=left, residual_ppt=self._fast_part(visit, left)))
        cleaned = Cleaned(rests, clean(self.curve).skip_reason)
        return periodogram_of(self.curve, cleaned, self.band_uhz, weights=self.weights, common_level=self.common_level)

    def _fast_part(self, visit: CleanVisit, flux: Array) -> Array:
        if visit.cadence_s > MAX_CADENCE_S or clean(self.curve).skip_reason:
            return flux
        fast: Array = flux - slow_trend(visit.time_s, flux)
        return fast

    def local_noise(self, found: Periodogram, frequency_uhz: Array) -> Array:
        """The RMS noise amplitude at these fitted frequencies.

        It is the running median, unless what is left close by stands well above that: steep red noise, or a mode that
        changes. Each sine has taken three degrees of freedom from its surroundings, which is allowed for.
        """
        grid = found.frequency_uhz
        noise = found.noise_ppt[np.searchsorted(grid, frequency_uhz).clip(0, len(grid) - 1)].astype(float)
        for k, frequency in enumerate(frequency_uhz):
            reach = np.clip(frequency / found.noise_step_uhz, *NEARBY_FREQUENCIES) * found.noise_step_uhz
            near = found.amplitude_ppt[slice(*np.searchsorted(grid, [frequency - reach, frequency + reach]))]
            independent = len(near) * grid[0] / found.noise_step_uhz
            left = max(independent - 1.5 * np.sum(np.abs(frequency_uhz - frequency) < reach), independent / 4)
            power = np.mean(near.astype(float) ** 2) * independent / left / MIN_EXCESS if len(near) else 0
            noise[k] = max(noise[k], np.sqrt(power))
        return noise

    def rated(self, found: Periodogram, sines: Sines) -> list[Peak]:
        """How each sine stands against the running median of what is left.

        Where the median's window is wider than the frequency itself, it misses red noise, and the local noise counts.
        """
        local = np.where(found.is_too_slow(sines.frequency_uhz), self.local_noise(found, sines.frequency_uhz), 0)
        rows = zip(sines.frequency_uhz.tolist(), sines.amplitude.tolist(), local.tolist(), strict=True)
        return [rate_peak(found, frequency, amplitude, noise) for frequency, amplitude, noise in rows]

    def unit_variance(self, found: Periodogram, frequency_uhz: Array) -> Array:
        """The variance that white noise would need at weight 1 to give the noise that is found at these frequencies.

        Errors that are scaled by it allow for red noise (Schwarzenberg-Czerny 1991, MNRAS 253, 198).
        """
        noise = self.local_noise(found, frequency_uhz)
        limits = np.array(self.nyquists_uhz)
        reached = limits >= np.minimum(frequency_uhz, limits.max())[:, None]
        member = np.equal.outer([v.campaign for v in self.visits], np.unique([v.campaign for v in self.visits]))
        weight_sums = (reached * [len(visit.time_s) * self._share(n) for n, visit in enumerate(self.visits)]) @ member
        variance: Array = noise**2 / 4 * np.sum(weight_sums**2, axis=1) / np.sum(weight_sums, axis=1)
        return variance

    def settled(self, sines: Sines) -> "FitPoints":
        """Only with the sines taken out do the trend, the scatter and the outliers show as they are."""
        visits, trends, precisions, weights = [], [], [], []
        for visit, block in zip(self.visits, self.problem.blocks, strict=True):
            visit = self._restored(visit, block, sines)
            rest = visit.flux_ppt - self.problem.wave(sines, block, visit.time_s)
            if self.in_band:
                repeating = 0 if visit.repeating_ppt is None else visit.repeating_ppt
                trend = repeating + slow_trend(visit.time_s, rest - repeating)
                noise = rest - trend
            else:
                trend = _wide_trend(visit, rest, self.lowest_uhz)
                noise = self._fast_part(visit, rest - trend)
            visits.append(visit)
            trends.append(trend)
            precisions.append(replace(visit, flux_ppt=rest - trend, residual_ppt=noise).precision)
            weights.append(point_weights(noise, visit.error_ppt))
        return replace(self, visits=visits, trends=trends, precisions=precisions, weights=weights)

    def _restored(self, visit: CleanVisit, block: Block, sines: Sines) -> CleanVisit:
        """With the clipped points that the sines explain, such as the highest maxima of beating modes."""
        index = np.arange(visit.index[0], visit.index[-1] + 1)
        if len(index) == len(visit.index) or visit.repeating_ppt is not None or not len(sines):
            return visit
        kept = np.zeros(len(index), bool)
        kept[visit.index - index[0]] = True
        time_s, flux = self.curve.time_s[index], self.curve.flux_ppt[index].astype(float)
        rest = flux - self.problem.wave(sines, block, time_s)
        before, after = (np.abs(y - slow_trend(time_s, y, kept)) for y in (flux, rest))
        sigma = robust_sigma(np.r_[after[kept], -after[kept]])
        kept |= after <= np.maximum(self.curve.clip_sigma * sigma, 0.5 * before)
        errors = None if self.curve.error_ppt is None else self.curve.error_ppt[index[kept]]
        return replace(
            visit,
            index=index[kept],
            time_s=time_s[kept],
            flux_ppt=flux[kept],
            residual_ppt=rest[kept],
            error_ppt=errors,
        )


def _wide_trend(visit: CleanVisit, flux: Array, lowest_uhz: float) -> Array:
    """A trend that leaves `lowest_uhz` alone; none in a visit too short to tell the two apart."""
    width_s = TREND_WIDTH_S * BAND_UHZ[0] / max(lowest_uhz, 1e-9)
    if visit.span_s < 6 * width_s or width_s < 3 * visit.cadence_s:
        return np.zeros(len(flux))
    return slow_trend(visit.time_s, flux, width_s=width_s)
