"""The classes of the task `periodic`."""

from vclass.core.tasks import built_in_task
from vclass.photometry.periodic.star import Star

PERIODIC = built_in_task(
    "periodic",
    "Variable stars at any cadence",
    (Star.kind,),
    {
        "nov": "Not seen to vary",
        "eclipsing": "Eclipsing",
        "rrab": "RRab",
        "rrc": "RRc",
        "cepheid": "Cepheid",
        "delta_scuti": "δ Scuti",
        "long_period": "Long period",
        "rotating": "Rotating",
        "compact_pulsator": "Compact pulsator",
        "other": "Other",
    },
)
