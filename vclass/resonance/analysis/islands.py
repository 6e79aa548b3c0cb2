"""The kind of a libration, from the arc that it covers, and the phases of a body that changes its kind."""

import numpy as np

from vclass.resonance.analysis.sampling import runs
from vclass.resonance.analysis.swings import around, turning_points
from vclass.resonance.analysis.track import Stretch, Track
from vclass.resonance.arguments.argument import Argument

MAX_OFF_CENTRE_DEG = 30.0
SATELLITE_DEG = (35.0, 75.0)
"""How far from the planet's longitude a quasi-satellite gets: if it keeps to one side, and if it swings to both."""
ISLANDS = ("L4", "L5", "quasi-satellite", "leading", "trailing")
MIN_ISLAND_SWING_DEG = 10.0
MIN_ISLAND_SWINGS = 4


def _ratio(argument: Argument) -> tuple[int, int] | None:
    """The planet's and the body's coefficient, if the argument is the main one of a two-body resonance."""
    if not argument.is_main or len(argument.mean_motions) > 1:
        return None
    return next(iter(argument.mean_motions.values())), argument.own


def has_islands(argument: Argument) -> bool:
    return (ratio := _ratio(argument)) is not None and abs(ratio[0]) == 1


def libration_kind(argument: Argument, stretch: Stretch) -> str:
    """Empty unless the argument is the main one of a two-body resonance."""
    kind = _kind(argument, stretch.centre_deg, stretch.amplitude_deg)
    # A narrow swing about a drifting centre covers these arcs too.
    return "" if stretch.drifts and kind in ("horseshoe", "compound") else kind


def _kind(argument: Argument, centre_deg: float, amplitude_deg: float) -> str:
    if (ratio := _ratio(argument)) is None:
        return ""
    p, q = ratio
    # The names are defined with the body's longitude counted positive, so that L4 lies at +60°.
    centre_deg = (centre_deg if q > 0 else -centre_deg) % 360
    from_0 = min(centre_deg, 360 - centre_deg)
    covers_0, covers_180, ahead = from_0 <= amplitude_deg, abs(centre_deg - 180) <= amplitude_deg, centre_deg < 180
    if abs(p) == abs(q) == 1:
        if from_0 + amplitude_deg < SATELLITE_DEG[bool(covers_0)]:
            return "quasi-satellite"
        if covers_0:
            return "compound"
        if covers_180:
            return "horseshoe"
        return "L4" if ahead else "L5"
    if abs(p) == 1 and not (covers_0 or covers_180):
        return "leading" if ahead else "trailing"
    return "symmetric" if abs((centre_deg + 90) % 180 - 90) <= MAX_OFF_CENTRE_DEG else ""


def island_phases(argument: Argument, track: Track) -> list[Stretch]:
    """The parts in which the angle swings several times within one island."""
    rows = turning_points(track.low_passed_deg, MIN_ISLAND_SWING_DEG)
    if len(rows) <= MIN_ISLAND_SWINGS or len(rows) > len(track.clock) / 3:  # the samples must follow the swings
        return []
    ends = track.low_passed_deg[rows]
    swings = np.abs(np.diff(ends))
    kinds = np.array([_kind(argument, *arc) for arc in zip((ends[1:] + ends[:-1]) / 2, swings / 2, strict=True)])
    # A passage on to another island may begin within this one, but it swings much further.
    alike = np.maximum(swings[1:], swings[:-1]) < 3 * np.minimum(swings[1:], swings[:-1])
    stays = np.isin(kinds[1:], ISLANDS) & (kinds[1:] == kinds[:-1]) & alike
    parts = (around(rows[first : stop + 2], len(track.clock)) for first, stop in runs(stays, MIN_ISLAND_SWINGS - 1))
    phases = map(track.measure, parts)
    return [phase for phase in phases if not phase.drifts and libration_kind(argument, phase) in ISLANDS]
