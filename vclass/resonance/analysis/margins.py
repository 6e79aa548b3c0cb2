"""How clear a regime is: from 0 at its border with another to 1 far from any."""

import numpy as np

from vclass.resonance.analysis.libration import Libration
from vclass.resonance.analysis.sampling import observed_time
from vclass.resonance.analysis.stretches import SWITCHING_SHARE, librating_stretches

CLEAR_DEG = 90.0
CLEAR_SHARE = SWITCHING_SHARE / 2


def margin(found: Libration) -> float:
    beyond_turn = (float(np.ptp(found.low_passed_deg)) - 360) / CLEAR_DEG
    if found.regime == "libration":
        return float(np.clip(-beyond_turn, 0, 1))
    clock = observed_time(found.time_yr)
    parts = librating_stretches(
        found.low_passed_deg, clock, SWITCHING_SHARE - CLEAR_SHARE, found.unwrapped_deg if found.filter_yr else None
    )
    longest = max((clock[part.stop - 1] - clock[part.start] for part in parts), default=0.0)
    beyond_share = (longest - SWITCHING_SHARE) / CLEAR_SHARE
    if found.regime == "switching":
        return float(np.clip(min(beyond_turn, beyond_share), 0, 1))
    return float(np.clip(-beyond_share, 0, 1))
