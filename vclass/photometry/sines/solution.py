"""Fitted sines with their errors, and what they leave of the light curve."""

from dataclasses import dataclass

import numpy as np

from vclass.core.items import Array
from vclass.photometry.sines.aliases import Alias
from vclass.photometry.sines.fit_points import FitPoints
from vclass.photometry.sines.plan import Component, Plan
from vclass.photometry.sines.sines import SineFit, Sines
from vclass.photometry.spectrum.peaks import Peak
from vclass.photometry.spectrum.periodogram import Periodogram


@dataclass(frozen=True)
class Mode:
    """amplitude · sin(2π · frequency · t + phase), with t from the curve's first point. Errors are 1σ."""

    component: Component
    peak: Peak
    """Its S/N and false-alarm probability are against the noise that is left after prewhitening."""
    frequency_error_uhz: float
    amplitude_error_ppt: float
    phase_deg: float | None
    """None for several campaigns, each of which has a phase of its own."""
    phase_error_deg: float | None
    maximum_s: float
    """The time of the maximum nearest to the middle of the best campaign."""
    maximum_error_s: float
    alias: Alias | None


@dataclass(frozen=True, eq=False)
class Solution:
    plan: Plan
    """With the fitted frequencies."""
    modes: tuple[Mode, ...]
    residual: Periodogram
    points: FitPoints
    sines: Sines
    notes: tuple[str, ...] = ()
    """What the search could not do."""

    @property
    def frequencies_uhz(self) -> list[float]:
        return [mode.peak.frequency_uhz for mode in self.modes]

    @property
    def index(self) -> Array:
        """Which of the curve's points were fitted."""
        return np.concatenate([visit.index for visit in self.points.visits])

    @property
    def trend_ppt(self) -> Array:
        """At the fitted points: all that the model has beside the sines."""
        pairs = zip(self.points.trends, self.points.problem.blocks, strict=True)
        return np.concatenate([trend + self.sines.levels[block.level] for trend, block in pairs])

    @property
    def model_ppt(self) -> Array:
        problem = self.points.problem
        model: Array = self.trend_ppt + np.concatenate([problem.wave(self.sines, block) for block in problem.blocks])
        return model

    def model_at(self, time_s: Array) -> Array:
        """At any ascending times; NaN outside the visits, and in their gaps."""
        model, problem = np.full(len(time_s), np.nan), self.points.problem
        for visit, trend, block in zip(self.points.visits, self.points.trends, problem.blocks, strict=True):
            inside = slice(*np.searchsorted(time_s, [block.time_s[0], block.time_s[-1] + 1e-6]))
            times = time_s[inside]
            after = np.searchsorted(block.time_s, times).clip(1, len(block.time_s) - 1)
            level = np.interp(times, block.time_s, trend) + self.sines.levels[block.level]
            covered = block.time_s[after] - block.time_s[after - 1] < 10 * visit.cadence_s
            model[inside] = np.where(covered, level + problem.wave(self.sines, block, times), np.nan)
        return model


def describe_modes(
    plan: Plan, fit: SineFit, points: FitPoints, residual: Periodogram, aliases: list[Alias | None]
) -> tuple[Mode, ...]:
    sines, problem, count = fit.sines, points.problem, len(fit.sines)
    coherent = len(problem.campaigns) == 1
    best = int(np.argmax(problem.weight_sums))
    middle_s, variance = float(problem.middles_s[best]), points.unit_variance(residual, sines.frequency_uhz)
    peaks, modes = points.rated(residual, sines), []
    for k, component in enumerate(plan.components):
        own = [k, count + k, (2 + best) * count + k]
        covariance = fit.covariance[np.ix_(own, own)] * variance[k]
        frequency_error, amplitude_error, angle_error = np.sqrt(np.abs(covariance.diagonal())).tolist()
        frequency, angle = float(sines.frequency_uhz[k]), float(sines.phase[best, k])
        # The fit counts phase from the middle, where it is independent of the frequency.
        lever = np.array([-2e-6 * np.pi * middle_s, 0, 1])
        phase = float(np.degrees(angle + lever[0] * frequency) % 360)
        phase_error = float(np.degrees(np.sqrt(abs(lever @ covariance @ lever))))
        seconds_per_radian = 1e6 / (2 * np.pi * frequency)
        modes.append(
            Mode(
                component,
                peaks[k],
                frequency_error,
                amplitude_error,
                phase if coherent else None,
                phase_error if coherent else None,
                middle_s + ((1.5 * np.pi - angle) % (2 * np.pi) - np.pi) * seconds_per_radian,
                angle_error * seconds_per_radian,
                aliases[k],
            )
        )
    return tuple(modes)
