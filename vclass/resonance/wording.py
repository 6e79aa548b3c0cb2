"""The flags and columns of resonant arguments, in words."""

from vclass.sciences.wording import Wording

WORDING = Wording(
    flags={"rule_needs_a_series": "The rule cannot judge an image"},
    columns={
        "centre_deg": "Centre",
        "amplitude_deg": "Amplitude",
        "period_yr": "Period",
        "librating_fraction": "Librating",
        "a": "a (au)",
    },
    key_columns={"angle_series": ("librating_fraction", "amplitude_deg", "period_yr")},
)
