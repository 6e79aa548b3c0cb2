"""Least squares for a sum of sines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vclass.core.errors import Cancelled
from vclass.core.items import Array
from vclass.core.progress import SILENT, Progress

CHUNK_CELLS = 60_000
"""So many points × sines stay in the processor's cache."""
MAX_ITERATIONS = 40
MIN_SEPARATION = 0.7
"""In units of the resolution. A mode whose amplitude or phase changes draws two sines together without end."""


def stop_if_cancelled(progress: Progress) -> None:
    if progress.cancel.is_set():
        raise Cancelled("The fit was cancelled.")


@dataclass(frozen=True, eq=False)
class Block:
    """The points of one visit."""

    time_s: Array
    flux: Array
    weights: Array
    campaign: int
    """Which row of phases it takes."""
    level: int
    """Which mean flux it takes."""
    exposures_s: tuple[float, float] | None = None
    """Its exposure and the shortest of all blocks, where the longer one smears a sine more."""

    def response(self, frequency_uhz: Array) -> Array | None:
        if self.exposures_s is None:
            return None
        own, shortest = (np.sinc(frequency_uhz * 1e-6 * exposure) for exposure in self.exposures_s)
        ratio: Array = np.clip(own / np.where(np.abs(shortest) > 0.05, shortest, 1), -1, 1).astype(np.float32)
        return ratio[:, None]


@dataclass(frozen=True, eq=False)
class Sines:
    """Σ amplitude · sin(2π · frequency · t + phase), with t from the middle of each campaign."""

    frequency_uhz: Array
    amplitude: Array
    phase: Array
    """Radians, shaped (campaigns, sines)."""
    levels: Array

    def __len__(self) -> int:
        return len(self.frequency_uhz)

    def only(self, chosen: Array | Sequence[int]) -> "Sines":
        return Sines(self.frequency_uhz[chosen], self.amplitude[chosen], self.phase[:, chosen], self.levels)

    def moved(self, step: Array) -> "Sines":
        """Parameters run: frequencies, amplitudes, the phases campaign by campaign, levels."""
        count = len(self)
        frequency, amplitude, phase, levels = np.split(step, [count, 2 * count, 2 * count + self.phase.size])
        return Sines(
            self.frequency_uhz + frequency,
            self.amplitude + amplitude,
            self.phase + phase.reshape(self.phase.shape),
            self.levels + levels,
        )

    def replacing(self, chosen: Sequence[int], others: "Sines") -> "Sines":
        frequency, amplitude, phase = self.frequency_uhz.copy(), self.amplitude.copy(), self.phase.copy()
        frequency[chosen], amplitude[chosen], phase[:, chosen] = others.frequency_uhz, others.amplitude, others.phase
        return Sines(frequency, amplitude, phase, others.levels)


@dataclass(frozen=True, eq=False)
class SineFit:
    sines: Sines
    squares: float
    """The weighted sum of squared residuals."""
    covariance: Array
    """Of the parameters, for a point of weight 1 with unit noise."""
    converged: bool


class Problem:
    """Points to fit. Sines share their frequency and amplitude between campaigns, but not their phase."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.campaigns = [[b for b in blocks if b.campaign == n] for n in range(blocks[-1].campaign + 1)]
        self.weight_sums = np.array([sum(float(b.weights.sum()) for b in members) for members in self.campaigns])
        moments = [sum(float(b.weights @ b.time_s) for b in members) for members in self.campaigns]
        self.middles_s = np.array(moments) / self.weight_sums
        spans = np.array([members[-1].time_s[-1] - members[0].time_s[0] for members in self.campaigns])
        self.resolution_uhz = 1e6 / float(spans[self.weight_sums >= 0.1 * self.weight_sums.max()].max())
        self.points = sum(len(block.time_s) for block in blocks)

    def nothing(self) -> Sines:
        levels = np.zeros(self.blocks[-1].level + 1)
        return Sines(np.zeros(0), np.zeros(0), np.zeros((len(self.campaigns), 0)), levels)

    def _angles(self, sines: Sines, block: Block, time_s: Array) -> Iterator[tuple[slice, Array, Array]]:
        """In chunks: which points, their time from the middle, and their angle in each sine."""
        size = max(CHUNK_CELLS // max(len(sines), 1), 512)
        cycles_per_s, start = sines.frequency_uhz[:, None] * 1e-6, sines.phase[block.campaign, :, None] / (2 * np.pi)
        for first in range(0, len(time_s), size):
            time = time_s[first : first + size] - self.middles_s[block.campaign]
            cycles = cycles_per_s * time
            cycles += start
            cycles -= np.rint(cycles)  # single precision is enough from here on, and far quicker
            angles = cycles.astype(np.float32)
            angles *= np.float32(2 * np.pi)
            yield slice(first, first + size), time, angles

    def wave(self, sines: Sines, block: Block, time_s: Array | None = None) -> Array:
        """The sum of the sines without the level, at the block's times or at others within it."""
        response = block.response(sines.frequency_uhz)
        amplitude = (sines.amplitude * (1 if response is None else response[:, 0])).astype(np.float32)
        chunks = self._angles(sines, block, block.time_s if time_s is None else time_s)
        return np.concatenate([np.zeros(0), *(amplitude @ np.sin(angles) for _, _, angles in chunks)])

    def without(self, sines: Sines) -> "Problem":
        """The same points with these sines taken out."""
        return Problem([replace(block, flux=block.flux - self.wave(sines, block)) for block in self.blocks])

    def started(self, frequency_uhz: Array) -> Sines:
        """The linear least-squares solution at these frequencies."""
        count, empty = len(frequency_uhz), self.nothing()
        sines = Sines(frequency_uhz, np.zeros(count), np.zeros((len(self.campaigns), count)), empty.levels)
        amplitudes, phases = np.zeros_like(sines.phase), np.zeros_like(sines.phase)
        for campaign, members in enumerate(self.campaigns):
            size = 2 * count + len(empty.levels)
            matrix, projections = np.zeros((size, size)), np.zeros(size)
            for block in members:
                products, sums, _ = self._sums(sines, block, with_matrix=True)
                rows, own = np.r_[count : 3 * count + 1], np.r_[: 2 * count, 2 * count + block.level]
                matrix[np.ix_(own, own)] += products[np.ix_(rows, rows)]
                projections[own] += sums[rows]
            solved = np.linalg.solve(matrix + 1e-5 * self.weight_sums[campaign] * np.eye(size), projections)
            sine, cosine = solved[:count], solved[count : 2 * count]
            amplitudes[campaign], phases[campaign] = np.hypot(sine, cosine), np.arctan2(cosine, sine)
            used = [block.level for block in members]
            empty.levels[used] = solved[2 * count :][used]
        return Sines(
            frequency_uhz, self.weight_sums**2 @ amplitudes / np.sum(self.weight_sums**2), phases, empty.levels
        )

    def extended(self, sines: Sines, frequency_uhz: Array) -> Sines:
        """With further sines, started on what the others leave."""
        new = self.without(sines).started(frequency_uhz)
        frequency, amplitude = np.r_[sines.frequency_uhz, frequency_uhz], np.r_[sines.amplitude, new.amplitude]
        return Sines(frequency, amplitude, np.c_[sines.phase, new.phase], new.levels)

    def _sums(self, sines: Sines, block: Block, with_matrix: bool) -> tuple[Array, Array, float]:
        """Weighted products of the rows t·cos, sin, cos and 1: with each other, with the residual, and its own."""
        count, response = len(sines), block.response(sines.frequency_uhz)
        products, sums, squares = np.zeros((3 * count + 1,) * 2 if with_matrix else 0), np.zeros(3 * count + 1), 0.0
        amplitude = sines.amplitude.astype(np.float32)
        for chunk, time, angles in self._angles(sines, block, block.time_s):
            rows = np.empty((3 * count + 1, len(time)), np.float32)
            sine, cosine = np.sin(angles, out=rows[count : 2 * count]), np.cos(angles, out=rows[2 * count : -1])
            if response is not None:
                sine *= response
                cosine *= response
            np.multiply(cosine, (2e-6 * np.pi * time).astype(np.float32), out=rows[:count])
            rows[-1] = 1
            residual = block.flux[chunk] - sines.levels[block.level] - amplitude @ sine
            weighted = block.weights[chunk] * residual
            sums += rows @ weighted.astype(np.float32)
            squares += float(weighted @ residual)
            if with_matrix:
                rows *= np.sqrt(block.weights[chunk]).astype(np.float32)
                products += rows @ rows.T
        return products, sums, squares

    def _normal_equations(self, sines: Sines, with_matrix: bool) -> tuple[Array, Array, float]:
        """JᵀWJ, JᵀWr and rᵀWr, summed over blocks, each of which touches only its own phases and level."""
        count = len(sines)
        size = 2 * count + sines.phase.size + len(sines.levels)
        matrix, gradient, total = np.zeros((size, size) if with_matrix else 0), np.zeros(size), 0.0
        slopes = np.concatenate([sines.amplitude, np.ones(count), sines.amplitude, [1]])
        for block in self.blocks:
            products, sums, squares = self._sums(sines, block, with_matrix)
            phases = (2 + block.campaign) * count + np.arange(count)
            own = np.concatenate([np.arange(2 * count), phases, [size - len(sines.levels) + block.level]])
            gradient[own] += sums * slopes
            total += squares
            if with_matrix:
                matrix[own[:, None], own] += products * slopes * slopes[:, None]
        return matrix, gradient, total

    def fit(
        self, sines: Sines, ties: Array | None = None, tolerance: float = 1e-3, progress: Progress = SILENT
    ) -> SineFit:
        """Levenberg–Marquardt (Marquardt 1963, J. SIAM 11, 431), until χ² stands to fall by less than `tolerance`.

        `ties` is shaped (sines, free frequencies), and says how each frequency follows the free ones.
        """
        matrix, gradient, squares = self._normal_equations(sines, with_matrix=True)
        count, size = len(sines), len(gradient)
        ties = np.eye(count) if ties is None else ties
        free = ties.shape[1]

        def reduced(values: Array) -> Array:
            return np.concatenate([ties.T @ values[:count], values[count:]])

        def expanded(values: Array) -> Array:
            return np.concatenate([ties @ values[:free], values[free:]])

        # Pairs that start closer than the limit were put there on purpose.
        order, limit = np.argsort(sines.frequency_uhz), MIN_SEPARATION * self.resolution_uhz
        pairs = np.c_[order[:-1], order[1:]][np.diff(sines.frequency_uhz[order]) > 0.95 * limit]

        def bounded_step(normal: Array) -> Array:
            """Pairs that would come too close are held at the limit, by a steep penalty."""
            slack = sines.frequency_uhz[pairs[:, 1]] - sines.frequency_uhz[pairs[:, 0]] - limit
            slope, held = reduced(gradient), np.zeros(len(pairs), bool)
            while True:
                step = expanded(np.linalg.solve(normal, slope))
                closing = ~held & (step[pairs[:, 0]] - step[pairs[:, 1]] > np.maximum(slack, 0))
                if not closing.any():
                    return step
                held |= closing
                for (low, high), room in zip(pairs[closing], np.maximum(slack[closing], 0), strict=True):
                    direction, stiffness = ties[low] - ties[high], 1e4 * (matrix[low, low] + matrix[high, high])
                    normal[:free, :free] += stiffness * np.outer(direction, direction)
                    slope[:free] += stiffness * room * direction

        damping, gain, fresh = 1e-5, 0.0, True
        for iteration in range(MAX_ITERATIONS):
            stop_if_cancelled(progress)
            normal = reduced(reduced(matrix).T)
            step = bounded_step(normal + np.diag(damping * normal.diagonal() + 1e-20))
            gain = float(step @ gradient) / max(squares / max(self.points - size, 1), 1e-20)
            if gain < tolerance or damping > 1e4:
                break
            step /= max(np.abs(step[:count]).max(initial=0) / (0.4 * self.resolution_uhz), 1)
            # Near the minimum the matrix hardly changes, and it is most of the work.
            renew = iteration % 4 == 3 or self.points * count < 100_000
            trial = self._normal_equations(sines.moved(step), with_matrix=renew)
            if trial[2] < squares:
                sines, (_, gradient, squares), damping = sines.moved(step), trial, max(damping / 10, 1e-7)
                matrix, fresh = trial[0] if renew else matrix, renew
            elif fresh:
                damping *= 30
            else:
                matrix, fresh = self._normal_equations(sines, with_matrix=True)[0], True
        if not fresh:
            matrix = self._normal_equations(sines, with_matrix=True)[0]
        normal = reduced(reduced(matrix).T)
        scale = np.outer(*[1 / np.sqrt(normal.diagonal() + 1e-100)] * 2)
        covariance = expanded(expanded(np.linalg.inv(normal * scale + 1e-9 * np.eye(len(normal))) * scale).T)
        positive = replace(sines, amplitude=np.abs(sines.amplitude), phase=sines.phase + np.pi * (sines.amplitude < 0))
        return SineFit(positive, squares, covariance, converged=gain < max(0.2 * size, tolerance) or damping > 1e4)
