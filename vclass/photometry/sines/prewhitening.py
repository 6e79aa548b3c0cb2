"""Prewhitening: fitting sines jointly, taking them out, and looking at what is left."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from vclass.core.errors import UsageError
from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress
from vclass.photometry.data.band import BAND_UHZ, DETECTION_FAP
from vclass.photometry.data.curve import LightCurve
from vclass.photometry.data.visits import are_dated
from vclass.photometry.sines.aliases import Alias, AliasTrials, Window
from vclass.photometry.sines.fit_points import FitPoints
from vclass.photometry.sines.plan import Plan
from vclass.photometry.sines.sines import SineFit, Sines
from vclass.photometry.sines.solution import Solution, describe_modes
from vclass.photometry.spectrum.cleaning import clean
from vclass.photometry.spectrum.peaks import summits
from vclass.photometry.spectrum.periodogram import Periodogram, search_band

MAX_MODES = 500
MAX_PER_ROUND = 16
MAX_FAILURES = 40
MAX_INFLATION = 50.0
LOOK_AHEAD = 3
"""How many peaks are tried when none is significant, in case they are what raises the noise."""


class FitError(UsageError):
    """The data cannot support these frequencies."""

    def __init__(self, message: str, culprits: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.culprits = culprits


def prewhiten(curve: LightCurve, plan: Plan, progress: Progress = SILENT) -> Solution:
    """Fit the plan's sines by least squares, all at once. Raises `FitError` if that fails."""
    return _with_best_levels(curve, plan, lambda points: _Run(points, plan, progress).finish())


def prewhiten_automatically(curve: LightCurve, plan: Plan | None = None, progress: Progress = SILENT) -> Solution:
    """Go on from the plan, highest peaks first, until no significant peak is left in its band."""
    start = plan or Plan()
    return _with_best_levels(curve, start, lambda points: _Run(points, start, progress).search().finish())


def _with_best_levels(curve: LightCurve, plan: Plan, solve: Callable[[FitPoints], Solution]) -> Solution:
    """Each visit has its own mean flux. Where that could absorb a slow sine, one mean for all is tried too.

    The Bayesian information criterion decides (Schwarz 1978, Ann. Stat. 6, 461).
    """
    band = plan.band_uhz or search_band(curve, with_slow=False)
    lowest = min((band or BAND_UHZ)[0], 1.01 * plan.frequencies_uhz.min(initial=np.inf))
    visits = clean(curve).visits
    choices = [False]
    if len({visit.campaign for visit in visits}) < len(visits) and lowest * max(v.span_s for v in visits) < 1e6:
        choices.append(True)
    solutions, failure = [], None
    for common_level in choices:
        try:
            solutions.append(solve(FitPoints.of(curve, band, lowest, common_level)))
        except FitError as error:
            failure = error
    if failure and not solutions:
        raise failure
    return min(solutions, key=_information) if len(solutions) > 1 else solutions[0]


def _information(solution: Solution) -> float:
    residual = solution.points.curve.flux_ppt[solution.index] - solution.model_ppt
    parameters = 2 * len(solution.sines) + solution.sines.phase.size + len(solution.sines.levels)
    return float(len(residual) * np.log(np.mean(residual**2) + 1e-30) + parameters * np.log(len(residual)))


class _Run:
    """A solution while it is worked out."""

    def __init__(self, points: FitPoints, plan: Plan, progress: Progress) -> None:
        self.points, self.plan, self.progress = points, plan, progress
        self.given = len(plan.components)
        self.failed: list[float] = []
        self.notes: list[str] = []
        self._found: Periodogram | None = None
        self._window: Window | None = None
        progress.update("Fitting", 0, 1)
        if 3 * self.given + len(points.visits) >= points.problem.points:
            raise FitError(f"{points.problem.points} points are too few for {self.given} frequencies.")
        self._keep(plan, self._fit(plan, points.problem.started(plan.frequencies_uhz)))

    @property
    def sines(self) -> Sines:
        return self.fit.sines

    @property
    def found(self) -> Periodogram:
        self._found = self._found or self.points.spectrum(self.sines)
        return self._found

    @property
    def window(self) -> Window:
        self._window = self._window or Window(self.points.problem, self.found, self.points.is_even)
        return self._window

    def _keep(self, plan: Plan, fit: SineFit) -> None:
        self.plan, self.fit = plan.at(fit.sines.frequency_uhz), fit
        self._found = None

    def _fit(self, plan: Plan, start: Sines, exact: bool = False) -> SineFit:
        tolerance = 1e-3 * (1 + len(start)) if exact else 0.5 + 0.3 * len(start)
        fit = self.points.problem.fit(start, plan.ties, tolerance, self.progress)
        _check(plan, fit, self.points)
        return fit

    def _settle(self, exact: bool = False) -> None:
        points = self.points
        self.points = points.settled(self.sines)
        # The weights have moved the middles, from which phases count.
        shift = np.outer(self.points.problem.middles_s - points.problem.middles_s, self.sines.frequency_uhz)
        start = replace(self.sines, phase=self.sines.phase + 2e-6 * np.pi * shift)
        try:
            self._keep(self.plan, self._fit(self.plan, start, exact))
        except FitError:  # the fit before was sound, and stands
            self.points = points

    def _trials(self, plan: Plan, sines: Sines) -> AliasTrials:
        ties = plan.ties
        movable = np.array([not c.fixed and not c.terms for c in plan.components]) & (ties @ np.abs(ties).sum(0) == 1)
        variance = self.points.unit_variance(self.found, sines.frequency_uhz)
        return AliasTrials(self.points.problem, self.window, variance, movable, self.progress)

    def search(self) -> "_Run":
        settled_at, room = -1, min(MAX_MODES, self.points.problem.points // 6)
        while len(self.sines) < room and len(self.failed) < MAX_FAILURES:
            peaks, waiting = self._candidates(significant=True)
            self.progress.update("Prewhitening", len(self.sines), len(self.sines) + min(waiting, 50) + 1)
            if len(peaks):
                self._add(peaks[: room - len(self.sines)])
                if len(self.sines) > 4 * max(settled_at, 0):
                    self._settle()
                    settled_at = len(self.sines)
            elif settled_at < len(self.sines):
                self._settle()
                settled_at = len(self.sines)
            elif not self._look_ahead(room):
                break
        else:
            self.notes.append(f"The search stopped at {len(self.sines)} frequencies; significant peaks may be left.")
        before = len(self.sines)
        self._prune()
        if len(self.sines) < before:
            self._settle()
            self._prune()
        left = [f for f in self.failed if self._nearby_power(f) >= self.found.detection_power]
        if not len(self.sines):
            (low, high), reason = self.found.band_uhz, self.found.skip_reason.replace("_", " ")
            searched = f"No significant frequency from {low:.4g} to {high:.5g} µHz"
            self.notes.append(f"{searched} ({reason})." if reason and low >= high else f"{searched}.")
        if left:
            listed = ", ".join(f"{frequency:.2f}" for frequency in left)
            self.notes.append(f"The fit failed at {listed} µHz, which cannot be told from the fitted frequencies.")
        return self

    def _nearby_power(self, frequency_uhz: float) -> float:
        return float(np.interp(frequency_uhz, self.found.frequency_uhz, self.found.power))

    def _candidates(self, significant: bool) -> tuple[Array, int]:
        """The highest peak and those that none higher can have caused, with the number of all that qualify."""
        found, resolution = self.found, self.points.problem.resolution_uhz
        slowest = found.resolution_uhz if self.points.common_level else max(found.resolution_uhz, 0.7 * found.lobe_uhz)
        line = found.detection_power if significant else 0.25 * found.detection_power
        index = np.flatnonzero(summits(found) & found.in_band & (found.power >= line) & (found.frequency_uhz > slowest))
        index = index[np.argsort(-found.amplitude_ppt[index])[:1000]]
        # What is left right beside a fitted mode is its own change in time, and no second mode.
        taken = np.r_[self.sines.frequency_uhz, self.failed]
        index = index[(np.abs(found.frequency_uhz[index, None] - taken) >= 0.95 * resolution).all(axis=1)][:300]
        frequency, amplitude = found.frequency_uhz[index], found.amplitude_ppt[index]
        if len(index) < 2:
            return frequency, len(index)
        leaked = np.triu(amplitude[:, None] * self.window.leak(frequency[:, None], frequency), 1).max(axis=0)
        clear = leaked < 0.25 * amplitude
        return frequency[clear & (amplitude > 0.15 * amplitude[0])][:MAX_PER_ROUND], int(clear.sum())

    def _add(self, frequency_uhz: Array) -> None:
        """Where the fit fails, the latest sine that has a part in it is set aside."""
        found, known = self.found, len(self.sines)
        start = self.points.problem.extended(self.sines, frequency_uhz)
        given = replace(self.plan, components=self.plan.components[: self.given])
        while len(start) > known:
            plan = given.adding(start.frequency_uhz[self.given :])
            try:
                self._keep(plan, self._fit(plan, start))
            except FitError as error:
                culprit = max((k for k in error.culprits if k >= self.given), default=len(start) - 1)
                self.failed.append(float(start.frequency_uhz[culprit]))
                start, known = start.only(np.delete(np.arange(len(start)), culprit)), known - (culprit < known)
            else:
                if self._window_matters(found):
                    self._choose_aliases(range(known, len(self.sines)))
                return

    def _window_matters(self, found: Periodogram) -> bool:
        self._window = self._window or Window(self.points.problem, found, self.points.is_even)
        return bool(self._window.offsets_uhz) or self._window.passes_nyquist

    def _choose_aliases(self, among: range) -> None:
        trials = self._trials(self.plan, self.sines)
        better = trials.improved(self.sines, among)
        moved = np.abs(better.frequency_uhz - self.sines.frequency_uhz) > 0.5 * self.found.resolution_uhz
        if moved.any() and not moved[: self.given].any():  # what the user chose stays
            with suppress(FitError):
                self._keep(self.plan, self._fit(self.plan, better))

    def _look_ahead(self, room: int) -> bool:
        """In a short run, a few modes can raise the median that they are judged against."""
        if self.found.noise_frequencies > 300:
            return False
        before = self.plan, self.fit, self.found, list(self.failed)
        for _ in range(min(LOOK_AHEAD, room - len(self.sines))):
            peaks, _ = self._candidates(significant=False)
            if not len(peaks):
                break
            self._add(peaks[:1])
            # Taking peaks out lowers the median of pure noise too, hence the stricter limit.
            if len(new := self._faps()[len(before[1].sines) :]) and new.max() < DETECTION_FAP / 10:
                return True
        self.plan, self.fit, self._found, self.failed = before
        return False

    def _faps(self) -> Array:
        return np.array([peak.fap for peak in self.points.rated(self.found, self.sines)])

    def _prune(self) -> None:
        """Drop what later sines have explained, and number the rest by falling amplitude."""
        if len(self.sines) > self.given and self._window_matters(self.found):
            self._choose_aliases(range(self.given, len(self.sines)))
        while True:
            order = self.given + np.argsort(-self.sines.amplitude[self.given :])
            kept = np.r_[: self.given, order[self._faps()[order] < DETECTION_FAP]].astype(int)
            sines, complete = self.sines.only(kept), len(kept) == len(self.sines)
            plan = replace(self.plan, components=self.plan.components[: self.given])
            plan = plan.adding(sines.frequency_uhz[self.given :])
            self._keep(plan, self._fit(plan, sines))
            if complete:
                return

    def _link_campaigns(self) -> None:
        """Fit campaigns as one where the frequencies have become good enough to count the cycles between them."""
        while len(self.sines) and (pair := self._countable_gap()) is not None:
            before, sines, problem = self.points, self.sines, self.points.problem
            apart_s = problem.middles_s[pair + 1] - problem.middles_s[pair]
            slip = (sines.phase[pair + 1] - sines.phase[pair]) / (2 * np.pi) - sines.frequency_uhz * 1e-6 * apart_s
            counted = self.plan.at(sines.frequency_uhz + (slip - np.rint(slip)) * 1e6 / apart_s)
            variance = float(np.max(before.unit_variance(self.found, sines.frequency_uhz)))
            self.points = replace(before, campaigns=[n - (n > pair) for n in before.campaigns])
            fit = self.points.problem.fit(self.points.problem.started(counted.frequencies_uhz), counted.ties, 0.1)
            if not fit.converged or (fit.squares - self.fit.squares) / variance > 10 + 2 * len(sines):
                self.points = before  # a phase has wandered
                return
            self._keep(counted, fit)

    def _countable_gap(self) -> int | None:
        """The first of the two nearest campaigns, if no count of cycles between them is off by half a cycle at 5σ."""
        problem, count = self.points.problem, len(self.sines)
        if len(problem.campaigns) == 1:
            return None
        firsts, lasts = (np.array([block.time_s[end] for block in problem.blocks]) for end in (0, -1))
        dated = are_dated(self.points.curve, firsts, lasts)[np.diff(self.points.campaigns) > 0]
        apart_s = np.where(dated, np.diff(problem.middles_s), np.inf)
        pair = int(np.argmin(apart_s))
        errors = self.fit.covariance.diagonal()[: (2 + len(problem.campaigns)) * count].reshape(-1, count)
        cycles = (errors[0] + 1e-30) * (1e-6 * apart_s[pair]) ** 2 + errors[2 + pair : 4 + pair].sum(0) / (
            2 * np.pi
        ) ** 2
        variance = self.points.unit_variance(self.found, self.sines.frequency_uhz)
        return pair if np.max(cycles * variance) < 0.1**2 else None

    def finish(self) -> Solution:
        self._settle()
        aliases: list[Alias | None] = [None] * len(self.sines)
        campaigns = len(self.points.problem.campaigns)
        self._link_campaigns()
        if len(self.sines):
            self._settle(exact=True)
            if campaigns == len(self.points.problem.campaigns) and self._window_matters(self.found):
                aliases = self._trials(self.plan, self.sines).rivals(self.sines)
        modes = describe_modes(self.plan, self.fit, self.points, self.found, aliases)
        return Solution(self.plan, modes, self.found, self.points, self.sines, tuple(self.notes))


def _check(plan: Plan, fit: SineFit, points: FitPoints) -> None:
    """Sines that the data cannot tell apart grow without limit and cancel each other."""
    count, problem = len(fit.sines), points.problem
    names, frequency = [component.name for component in plan.components], fit.sines.frequency_uhz
    order = np.argsort(frequency)
    gaps = np.diff(frequency[order])
    if len(gaps) and gaps.min() < 0.25 * problem.resolution_uhz:
        first, second = sorted(order[np.argmin(gaps) + np.arange(2)])
        raise FitError(
            f"The fit failed: {names[first]} and {names[second]} come within {gaps.min():.2g} µHz of each other, "
            f"and these data resolve {problem.resolution_uhz:.2g} µHz.",
            [first, second],
        )
    weight_sums = np.zeros(count)
    for block in problem.blocks:
        response = block.response(frequency)
        weight_sums += block.weights.sum() * (1 if response is None else response[:, 0] ** 2)
    # How many times the variance of each amplitude exceeds that of a lone sine.
    inflation = np.abs(fit.covariance.diagonal()[count : 2 * count]) * weight_sums / 2
    if len(bad := np.flatnonzero((inflation > MAX_INFLATION) | (frequency <= 0))):
        listed = " and ".join(names[k] for k in bad[:4])
        message = f"The fit failed: these data cannot tell {listed} from a mirror, an alias or the mean flux."
        raise FitError(message, bad.tolist())
    if not fit.converged:
        raise FitError("The fit did not converge. Drop or fix a frequency.")
