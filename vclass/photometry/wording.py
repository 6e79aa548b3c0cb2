"""The flags and columns of light curves, in words."""

from vclass.sciences.wording import Wording

WORDING = Wording(
    flags={
        "cadence_too_slow": "The cadence is too slow to see pulsations in the band",
        "too_few_points": "There are too few points",
        "no_reference_flux": "The flux is a difference, so no amplitude is in ppt",
        "coarse_times": "The times were saved with too few digits for their cadence",
        "variable_below_band": "It also varies more slowly than the band",
        "harmonics_in_band": "Peaks in the band are harmonics of that slow variation",
        "may_be_nyquist_mirror": "The peak may be the mirror of one above Nyquist",
    },
    columns={
        "peak_uhz": "Peak",
        "peak_ppt": "Amplitude",
        "snr": "S/N",
        "fap": "False alarm",
        "slow_peak_uhz": "Slow peak",
        "slow_snr": "Slow S/N",
    },
    key_columns={"light_curve": ("snr", "peak_uhz", "peak_ppt")},
)
