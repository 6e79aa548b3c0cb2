"""What a peak may be other than a mode of its own."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from vclass.photometry.analysis.peaks import Peak
from vclass.photometry.analysis.periodogram import Periodogram

MAX_PARENTS = 6


def name_peaks(peaks: Sequence[Peak], found: Periodogram) -> list[str]:
    """For each peak: an artefact, a harmonic or combination of higher ones, a Nyquist mirror, or nothing.

    `f1` is the first peak in the list.
    """
    names = [""] * len(peaks)
    parents: list[tuple[str, float]] = []
    sampling = 2 * found.nyquist_uhz
    for n in sorted(range(len(peaks)), key=lambda n: -peaks[n].amplitude_ppt):
        frequency = peaks[n].frequency_uhz
        explanations = [a.name for a in found.artefacts if a.low_uhz <= frequency <= a.high_uhz]
        for formula, expected in _offspring(parents[:MAX_PARENTS]):
            if abs(frequency - expected) < found.resolution_uhz / 2:
                explanations.append(formula)
            elif abs(frequency - abs(sampling - expected)) < found.resolution_uhz / 2:
                explanations.append(f"Nyquist mirror of {formula}")
        if explanations:
            names[n] = explanations[0]
        elif peaks[n].fap < 0.01:
            parents.append((f"f{n + 1}", frequency))
    return names


def _offspring(parents: Sequence[tuple[str, float]]) -> Iterator[tuple[str, float]]:
    """Simplest first."""
    pairs = list(combinations(sorted(parents, key=lambda parent: -parent[1]), 2))
    for order in (1, 2):
        yield from ((f"{order}{name}".removeprefix("1"), order * f) for name, f in parents)
    for (a, high), (b, low) in pairs:
        yield from ((f"{a} + {b}", high + low), (f"{a} − {b}", high - low))
    for order in range(3, 7):
        yield from ((f"{order}{name}", order * f) for name, f in parents[:3])
    for (a, high), (b, low) in pairs[:3]:
        yield from ((f"2{a} + {b}", 2 * high + low), (f"{a} + 2{b}", high + 2 * low))
