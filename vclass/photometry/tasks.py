"""The tasks of light curves."""

from vclass.core.tasks import built_in_task
from vclass.photometry.curve import LightCurve

CURVES = (LightCurve.kind,)
PULSATION = built_in_task("pulsation", "Pulsating stars", CURVES, {"nov": "Not seen to vary", "pulsator": "Pulsator"})
VARIABILITY = built_in_task(
    "variability",
    "Kinds of variable hot subdwarf",
    CURVES,
    {
        "nov": "Not seen to vary",
        "p_mode": "p-mode",
        "g_mode": "g-mode",
        "hybrid": "Hybrid",
        "eclipsing": "Eclipsing",
        "other_variable": "Other variable",
    },
)
