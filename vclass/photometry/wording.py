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
        "may_be_alias": "An alias from the gaps between visits fits nearly as well as the peak",
        "peak_shared_with_other_stars": "Several other stars have this peak, so it is probably the instrument's",
        "strong_peak_in_band": "The model finds no pulsation, but a strong peak lies in the band",
        "varies_but_fits_no_class": "It plainly varies, but like none of the classes",
        "unlike_a_pulsating_subdwarf": "It varies too much or too slowly for a pulsating hot subdwarf",
        "no_eclipse_repeats": "It may show an eclipse, but none is seen to repeat",
        "may_be_eclipsing": "It varies mostly by dips, which may be eclipses",
    },
    columns={
        "peak_uhz": "Peak",
        "peak_error_uhz": "Peak error",
        "peak_ppt": "Amplitude",
        "snr": "S/N",
        "fap": "False alarm",
        "slow_peak_uhz": "Slow peak",
        "slow_snr": "Slow S/N",
    },
    key_columns={"light_curve": ("snr", "peak_uhz", "peak_ppt")},
)
