"""Frequencies at which instruments, not stars, put peaks."""

from dataclasses import dataclass

from vclass.items import LightCurve

KEPLER_CADENCE_S = 58.8488
KEPLER_COMB_UHZ = 566.48
"""The long-cadence readout rate."""
KEPLER_SPURIOUS_UHZ = (7024.0, 7444.0, 7865.0, 8286.0)
K2_THRUSTER_UHZ = 47.2
GALEX_DITHER_UHZ = (8250.0, 8415.0)


@dataclass(frozen=True)
class Artefact:
    name: str
    low_uhz: float
    high_uhz: float


def instrument_by_cadence(cadence_s: float) -> str:
    """Kepler's short cadence gives a bare table away; no other cadence is as telling."""
    return "kepler" if abs(cadence_s - KEPLER_CADENCE_S) < 0.03 else ""


def known_artefacts(curve: LightCurve, resolution_uhz: float) -> list[Artefact]:
    """The ranges to distrust, widened by the width of a peak."""
    ranges: list[tuple[str, float, float]] = []
    if curve.instrument == "kepler" and curve.cadence_s < 300:
        # The comb's teeth wander a little, more so the higher they are; real modes lie as near as 4 µHz.
        for n in range(1, 16):
            half_width = min(1.5 + 0.2 * n, 3.2)
            ranges.append(("Kepler comb", n * KEPLER_COMB_UHZ - half_width, n * KEPLER_COMB_UHZ + half_width))
        ranges += [("Kepler spurious peak", f - 20, f + 20) for f in KEPLER_SPURIOUS_UHZ]
    if curve.instrument == "kepler":
        ranges += [("K2 thrusters", n * K2_THRUSTER_UHZ - 1, n * K2_THRUSTER_UHZ + 1) for n in range(1, 18)]
    if curve.instrument == "galex":
        ranges += [("GALEX dither", n * GALEX_DITHER_UHZ[0], n * GALEX_DITHER_UHZ[1]) for n in (1, 2)]
    return [Artefact(name, low - resolution_uhz, high + resolution_uhz) for name, low, high in ranges]
