"""The tasks of resonant arguments."""

from vclass.core.tasks import built_in_task
from vclass.resonance.angles import AngleImage, AngleSeries
from vclass.resonance.orbit import Orbit, SecularOrbit

ANGLES = (AngleSeries.kind, AngleImage.kind)
_NOT_HELD = {"circulation": "Circulation", "switching": "Switching"}
RESONANCE = built_in_task(
    "resonance", "Resonant asteroids", (*ANGLES, Orbit.kind), {**_NOT_HELD, "libration": "Libration"}
)
SECULAR = built_in_task(
    "secular",
    "Secular resonance (ν6)",
    (*ANGLES, SecularOrbit.kind),
    {**_NOT_HELD, "antialigned": "Antialigned", "aligned": "Aligned"},
)
