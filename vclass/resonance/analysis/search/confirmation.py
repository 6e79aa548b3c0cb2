"""Whether a stretch of a mean-motion argument is held by its resonance.

Among many arguments, some happen to drift slowly. Any wobble of a(t) that another term forces then makes them turn
back, and a(t) even follows them. What gives them away is a narrow swing, a sliding centre, or an a(t) that moves
further than so weak a resonance could hold it.
"""

from math import prod, sqrt

import numpy as np

from vclass.core.items import cached_per_item
from vclass.resonance.analysis.libration import Libration, Stretch
from vclass.resonance.analysis.oscillation import MIN_AXIS_SNR
from vclass.resonance.analysis.sampling import middle_of, transform
from vclass.resonance.analysis.search.candidates import Resonance
from vclass.resonance.arguments.planets import MASSES
from vclass.resonance.orbit import Orbit

MAX_STRONG_COMPLEXITY = 6.5
"""Up to 7:3 and 5J-2S-2. So few resonances are this simple that none matches by chance."""
MIN_CYCLES = 1.5
MIN_PASSING = (30.0, MIN_CYCLES)
MIN_WEAK_PASSING = (60.0, 2.75)
"""The amplitude and cycles of a libration that begins or ends. It crosses the separatrix, and so swings widely."""
UNKNOWN_MASS = 3e-3
WIDTH_MARGINS = {1: 1.6, 2: 4.0}
"""By the number of planets. Librations in N-body runs reach about three quarters of the bounds that these give."""


def is_strong(resonance: Resonance) -> bool:
    coefficients = [abs(resonance.own), *(abs(k) for _, k in resonance.planets)]
    is_small = coefficients[0] <= 5 if len(resonance.planets) == 1 else sum(coefficients) <= 9
    return is_small and resonance.complexity <= MAX_STRONG_COMPLEXITY


def min_passing_amplitude_deg(resonance: Resonance) -> float:
    return (MIN_PASSING if is_strong(resonance) else MIN_WEAK_PASSING)[0]


@cached_per_item
def _scales(orbit: Orbit) -> tuple[float, float, float]:
    """The body's a, how far from a flat circle its orbit gets, and the least swing of a(t) that stands out."""
    excitation = 1.0
    if "e" in orbit.elements:
        tilt = np.sin(np.radians(orbit.elements["inc"].max()) / 2) if "inc" in orbit.elements else 0.2
        excitation = float(np.hypot(orbit.elements["e"].max(), tilt)) + 0.05
    noise_au = middle_of(np.abs(transform(orbit.time_yr, orbit.elements["a"][None].astype(float))[1][0]))
    return middle_of(orbit.elements["a"]), excitation, MIN_AXIS_SNR * noise_au


def can_confirm(orbit: Orbit, resonance: Resonance) -> bool:
    """Whether the resonance is wide enough for a libration in it to show in a(t)."""
    return is_strong(resonance) or max_swing_au(orbit, resonance) > _scales(orbit)[2]


def max_swing_au(orbit: Orbit, resonance: Resonance) -> float:
    """A generous bound on the half-width of a resonance.

    In the pendulum model (Murray & Dermott 1999, ch. 8) it goes as the root of the resonant term. That is proportional
    to the planets' masses and, for order q, to about the qth power of the eccentricity in units of the crossing one.
    """
    a_au, excitation, _ = _scales(orbit)
    crossing = min(abs(orbit.axes_au[name] / a_au - 1) for name, _ in resonance.planets)
    mass = prod(MASSES.get(name, UNKNOWN_MASS) for name, _ in resonance.planets)
    width = WIDTH_MARGINS.get(len(resonance.planets), 10.0) * sqrt(
        mass * min(excitation / max(crossing, 1e-9), 1) ** resonance.order
    )
    if len(resonance.planets) == 1:
        # Beyond the distance to the next fraction that is as simple, resonances overlap and none holds.
        width = min(width, 1 / abs(resonance.own * resonance.planets[0][1]))
    return a_au * width


def confirmed(found: Libration, orbit: Orbit, resonance: Resonance) -> Libration:
    """`found` with only the stretches that the resonance holds."""
    strong = is_strong(resonance)
    if not found.stretches:
        return found
    limit_au = np.inf if strong else max_swing_au(orbit, resonance)
    whole = found.regime == "libration"
    kept = [stretch for stretch in found.stretches if _is_held(found, stretch, limit_au, whole, strong)]
    if whole and not kept:
        stretch = found.stretches[0]
        if strong or (not stretch.oscillation.axis_swing_au and not _slides(found, stretch)):
            too_short = stretch.oscillation.cycles < MIN_CYCLES
            return found.undecided("span_too_short" if too_short else "a_does_not_follow")
    return found.keeping(kept)


def _is_held(found: Libration, stretch: Stretch, limit_au: float, whole: bool, strong: bool) -> bool:
    oscillation = stretch.oscillation
    if not oscillation.axis_swing_au or oscillation.axis_swing_au > limit_au or oscillation.cycles < MIN_CYCLES:
        return False
    min_amplitude_deg, min_cycles = MIN_PASSING if strong else MIN_WEAK_PASSING
    if not whole and (oscillation.amplitude_deg < min_amplitude_deg or oscillation.cycles < min_cycles):
        return False
    # The centre of a strong resonance may slide, where a sister argument holds the body.
    return strong or not _slides(found, stretch)


def _slides(found: Libration, stretch: Stretch) -> bool:
    """Whether the centre moves further than the angle swings about it."""
    time_yr = found.time_yr[stretch.rows]
    drift_deg = np.polyfit((time_yr - time_yr[0]) / np.ptp(time_yr), found.unwrapped_deg[stretch.rows], 1)[0]
    return bool(abs(drift_deg) > 2.5 * stretch.oscillation.amplitude_deg)
