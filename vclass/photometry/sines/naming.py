"""What a peak may be other than a mode of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from vclass.photometry.data.band import BAND_UHZ
from vclass.photometry.sines.multiplets import MAX_SPLITTING_UHZ
from vclass.photometry.sines.plan import Plan, Terms, formula
from vclass.photometry.sines.solution import Mode, Solution
from vclass.photometry.spectrum.artefacts import KEPLER_COMB_UHZ
from vclass.photometry.spectrum.peaks import search_peaks
from vclass.photometry.spectrum.periodogram import Periodogram

BESIDE_COMB = "close to the Kepler comb"
MAX_PARENTS = 6
MAX_COMBINATION_ORDER = 12
MAX_LOBES = 15
UNRESOLVED = 1.5
"""In units of the resolution (Loumos & Deeming 1978, Ap&SS 56, 285)."""


@dataclass(frozen=True)
class Identity:
    remark: str = ""
    """Empty for a mode of its own."""
    terms: Terms = ()
    """The combination that it can be tied to."""
    is_artefact: bool = False

    @property
    def may_be_mode(self) -> bool:
        return self.remark in ("", BESIDE_COMB)


def identify_modes(solution: Solution) -> list[Identity]:
    """For each mode: an artefact, a harmonic or combination of higher ones, a mirror, a close companion, or nothing."""
    modes, found = solution.modes, solution.residual
    resolution = solution.points.problem.resolution_uhz
    identities = [Identity()] * len(modes)
    parents: list[Mode] = []
    higher: list[Mode] = []
    offspring: list[tuple[Terms, float, float]] = []
    for n in sorted(range(len(modes)), key=lambda n: -modes[n].peak.amplitude_ppt):
        mode = modes[n]
        frequency = mode.peak.frequency_uhz
        beside = [other for other in higher if _is_beside(mode, other, resolution)]
        if mode.component.terms:
            identities[n] = Identity(formula(mode.component.terms), mode.component.terms)
        elif artefact := artefact_at(found, frequency):
            identities[n] = Identity(artefact, is_artefact=artefact != BESIDE_COMB)
        elif beside:
            identities[n] = Identity(f"not resolved from {beside[0].component.name}, which may be changing")
        elif combination := _combination(mode, offspring, found, resolution):
            identities[n] = combination
        elif slow_uhz := _slow_parent(solution, mode):
            identities[n] = Identity(f"harmonic or combination of the signal at {slow_uhz:.2f} µHz")
        elif mode.peak.fap < 0.01 and len(parents) < MAX_PARENTS:
            parents.append(mode)
            offspring = _with_frequencies(parents)
        higher.append(mode)
    return identities


def _is_beside(mode: Mode, higher: Mode, resolution_uhz: float) -> bool:
    """A mode whose amplitude or phase changes leaves peaks about as high as its side lobes."""
    apart = abs(higher.peak.frequency_uhz - mode.peak.frequency_uhz) / resolution_uhz
    as_low_as_lobes = apart < MAX_LOBES and mode.peak.amplitude_ppt * apart < 0.5 * higher.peak.amplitude_ppt
    return apart < UNRESOLVED or as_low_as_lobes


def artefact_at(found: Periodogram, frequency_uhz: float) -> str:
    name = next((a.name for a in found.artefacts if a.low_uhz <= frequency_uhz <= a.high_uhz), "")
    from_tooth = abs(frequency_uhz - round(frequency_uhz / KEPLER_COMB_UHZ) * KEPLER_COMB_UHZ)
    return BESIDE_COMB if name == "Kepler comb" and from_tooth > max(1.0, found.resolution_uhz) else name


def with_combinations_tied(solution: Solution) -> Plan:
    plan, taken = solution.plan, {component.terms for component in solution.plan.components}
    for mode, identity in zip(solution.modes, identify_modes(solution), strict=True):
        if identity.terms and identity.terms not in taken and not mode.component.fixed:
            plan = plan.tying(mode.component.number, identity.terms)
            taken.add(identity.terms)
    return plan


def _slow_parent(solution: Solution, mode: Mode) -> float | None:
    """The signal below the band, where that was not fitted and the search for pulsation puts this peak down to it."""
    search = search_peaks(solution.points.curve)
    slow, found = search.slow_peak, search.periodogram
    if slow is None or "harmonics_in_band" not in search.flags or solution.points.lowest_uhz < BAND_UHZ[0]:
        return None
    frequency = mode.peak.frequency_uhz
    near = slice(*np.searchsorted(found.frequency_uhz, frequency + np.array([-0.3, 0.3]) * found.resolution_uhz))
    doubted = (found.in_band[near] & ~search.trusted[near]).any()
    dwarfed = mode.peak.amplitude_ppt < 0.1 * slow.amplitude_ppt and (search.peak is None or search.peak.fap > 1e-3)
    return slow.frequency_uhz if doubted or dwarfed else None


def _combination(
    mode: Mode, offspring: Sequence[tuple[Terms, float, float]], found: Periodogram, resolution_uhz: float
) -> Identity | None:
    frequency, sampling = mode.peak.frequency_uhz, 2 * found.nyquist_uhz
    for terms, expected, error in offspring:
        reach = min(4 * np.hypot(error, mode.frequency_error_uhz) + 0.15 * resolution_uhz, resolution_uhz / 2)
        if abs(frequency - expected) < reach:
            return Identity(formula(terms), terms)
        if expected > found.nyquist_uhz and abs(frequency - abs(sampling - expected)) < resolution_uhz / 2:
            return Identity(f"Nyquist mirror of {formula(terms)}")
    return None


def _with_frequencies(parents: Sequence[Mode]) -> list[tuple[Terms, float, float]]:
    """Each combination with its frequency and error."""
    modes = {mode.component.number: mode for mode in parents}
    listed = []
    for terms in _offspring(list(modes)):
        own = [modes[number].peak.frequency_uhz for number, _ in terms]
        # A peak as far beyond one of two close modes as they lie apart completes a multiplet.
        if abs(sum(factor for _, factor in terms)) == 1 and np.ptp(own) < min(MAX_SPLITTING_UHZ, 0.1 * min(own)):
            continue
        frequency = sum(factor * modes[number].peak.frequency_uhz for number, factor in terms)
        error = float(np.linalg.norm([factor * modes[number].frequency_error_uhz for number, factor in terms]))
        sign = 1 if frequency > 0 else -1
        listed.append((tuple(sorted((number, sign * factor) for number, factor in terms)), abs(frequency), error))
    return listed


def _offspring(numbers: Sequence[int]) -> Iterator[Terms]:
    """Simplest first. High orders are tried only for the highest parents, since some would match by chance."""
    pairs = list(combinations(numbers, 2))
    yield from (((number, 2),) for number in numbers)
    yield from (((a, 1), (b, sign)) for a, b in pairs for sign in (1, -1))
    yield from (((number, order),) for order in range(3, 7) for number in numbers[:3])
    yield from (((a, i), (b, 3 - i)) for a, b in combinations(numbers[:3], 2) for i in (2, 1))
    yield from (((numbers[0], order),) for order in range(7, 2 * MAX_COMBINATION_ORDER))
    if pairs:
        factors = [(i, j) for i, j in product(range(1, MAX_COMBINATION_ORDER), (1, -1, 2, -2, 3)) if i + abs(j) > 2]
        yield from (((numbers[0], i), (numbers[1], j)) for i, j in sorted(factors, key=lambda f: f[0] + abs(f[1])))
