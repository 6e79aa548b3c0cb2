"""The kind of a libration, from the arc that it covers."""

from vclass.resonance.analysis.libration import Stretch
from vclass.resonance.arguments.argument import Argument

MAX_OFF_CENTRE_DEG = 30.0


def libration_kind(argument: Argument, stretch: Stretch) -> str:
    """Empty unless the argument is the main one of a two-body resonance."""
    if not argument.is_mean_motion or len(argument.mean_motions) > 1:
        return ""
    if any(longitude != "lambda" and (longitude, planet) != ("varpi", "") for longitude, planet in argument.terms):
        return ""
    (p,), q = argument.mean_motions.values(), argument.own
    # The names are defined with the body's longitude counted positive, so that L4 lies at +60°.
    centre_deg = (stretch.centre_deg if q > 0 else -stretch.centre_deg) % 360
    covers_0 = min(centre_deg, 360 - centre_deg) <= stretch.amplitude_deg
    covers_180 = abs(centre_deg - 180) <= stretch.amplitude_deg
    ahead = centre_deg < 180
    if abs(p) == abs(q) == 1:
        if covers_0:
            return "compound" if covers_180 else "quasi-satellite"
        if covers_180:
            return "horseshoe"
        return "L4" if ahead else "L5"
    if abs(p) == 1 and not (covers_0 or covers_180):
        return "leading" if ahead else "trailing"
    return "symmetric" if abs((centre_deg + 90) % 180 - 90) <= MAX_OFF_CENTRE_DEG else ""
