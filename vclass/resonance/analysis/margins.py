"""How clear a regime is: from 0 at its border with another to 1 far from any."""

import numpy as np

from vclass.resonance.analysis.libration import Libration
from vclass.resonance.analysis.stretches import SWITCHING_SHARE, librating_stretches

CLEAR_DEG = 90.0
CLEAR_SHARE = SWITCHING_SHARE / 2
COARSE_POINTS = (120, 1500)
"""From so few coarse samples to so many, short stretches and single turns come to be seen."""


def margin(found: Libration) -> float:
    seen = np.interp(np.log(len(found.track.clock)), np.log(COARSE_POINTS), [0, 1])
    return min(_by_order(found), float(seen) if found.coarse and found.regime != "switching" else 1.0)


def _by_order(found: Libration) -> float:
    track = found.track
    beyond_turn = (float(np.ptp(track.low_passed_deg)) - 360) / CLEAR_DEG
    if found.regime == "libration":
        return float(np.clip(-beyond_turn, 0, 1))
    clock, raw_deg = track.clock, track.unwrapped_deg if track.width and not track.is_secular else None
    parts = librating_stretches(track.low_passed_deg, clock, SWITCHING_SHARE - CLEAR_SHARE, raw_deg)
    longest = max((clock[part.stop - 1] - clock[part.start] for part in parts), default=0.0)
    if found.regime == "switching" and found.longest:
        longest = max(longest, found.longest.share)
    beyond_share = (longest - SWITCHING_SHARE) / CLEAR_SHARE
    if found.regime == "switching":
        return float(np.clip(min(beyond_turn, beyond_share), 0, 1))
    return float(np.clip(-beyond_share, 0, 1))
