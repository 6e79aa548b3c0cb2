"""The flags and columns of light curves, in words."""

from collections.abc import Mapping

from vclass.core.items import Cell
from vclass.photometry.data.band import DETECTION_FAP
from vclass.photometry.sines.plan import Plan
from vclass.sciences.wording import Wording


def _on_tile(record: Mapping[str, Cell]) -> str:
    """A peak that noise could give is left out."""
    fap = record.get("fap")
    formats = {"period_d": "{:.5g} d", "amplitude_mag": "{:.2g} mag"}
    if isinstance(fap, float) and fap < DETECTION_FAP:
        formats |= {"peak_uhz": "{:.5g} µHz", "peak_ppt": "{:.3g} ppt"}
    return ", ".join(text.format(record[name]) for name, text in formats.items() if record.get(name) is not None)


WORDING = Wording(
    flags={
        "cadence_too_slow": "The cadence is too slow to see fast pulsations; the task periodic takes any cadence",
        "too_few_points": "There are too few points",
        "no_reference_flux": "The flux is a difference, so the relative amplitude is unknown",
        "coarse_times": "The times were saved with too few digits for their cadence",
        "variable_below_band": "It also varies more slowly than the band",
        "harmonics_in_band": "Peaks in the band are harmonics of that slow variation",
        "may_be_nyquist_mirror": "The peak may be the mirror of one above Nyquist",
        "may_be_alias": "An alias from the gaps between visits fits nearly as well as the peak",
        "peak_shared_with_other_stars": "Several other stars have this peak, so it is probably the instrument's",
        "shared_with_other_stars": "Several other stars show the same period or dip, so it is the instrument's",
        "may_be_drive_period": "Its one peak lies at a usual period of a telescope's drive",
        "modes_below_band": "It has several modes between 450 and 833 µHz, as cool white dwarfs and GW Vir stars do",
        "too_few_for_a_class": "Its few points allow several periods and classes",
        "strong_peak_in_band": "The model finds no pulsation, but a strong peak lies in the band",
        "peak_too_slow_for_model": "Your band holds a peak below 833 µHz, which the model cannot judge; the rule can",
        "varies_but_fits_no_class": "It plainly varies, but like none of the classes",
        "unlike_a_pulsating_subdwarf": "It varies too much or too slowly for a pulsating hot subdwarf",
        "no_eclipse_repeats": "It may show an eclipse, but none is seen to repeat",
        "may_be_eclipsing": "It varies mostly by dips, which may be eclipses",
        "too_short": "The brightness changes, but the runs do not cover a cycle",
        "no_scatter": "Nearly all values are equal",
        "no_fast_peak": "It looks like a compact pulsator, but no peak above 833 µHz is significant",
        "alias_possible": "Another period fits nearly as well",
        "may_be_half": "Twice this period is likely too",
        "may_be_double": "Half this period is likely too",
        "weak_period": "Noise alone could give such a fold",
        "period_chosen": "The period was set by hand",
        "trend_removed": "A trend was taken out before folding",
        "points_left_out": "Stray points were left out",
    },
    remarks=(
        "trend_removed",
        "points_left_out",
        "period_chosen",
        "variable_below_band",
        "harmonics_in_band",
        "may_be_nyquist_mirror",
    ),
    columns={
        "peak_uhz": "Peak",
        "peak_error_uhz": "Peak error",
        "peak_ppt": "Amplitude",
        "snr": "S/N",
        "fap": "False alarm",
        "slow_peak_uhz": "Slow peak",
        "slow_snr": "Slow S/N",
        "period_d": "Period",
        "period_error_d": "Period error",
        "amplitude_mag": "Amplitude",
        "epoch_d": "Epoch",
        "period2_d": "Runner-up",
        "period3_d": "Second runner-up",
        "median_mag": "Median",
        "chosen_period_d": "Your period",
        "time_system": "Time system",
        "points": "Points",
        "r21": "R21",
        "phi31_deg": "φ31",
        "depth_mag": "Depth",
        "second_depth_mag": "Second depth",
        "second_mode_d": "Second mode",
        "subclass": "Subclass",
        "seen": "Seen",
        "first_d": "First point",
        "last_d": "Last point",
        "dip_d": "Dip",
    },
    headline_columns=("subclass", "seen"),
    key_columns={"light_curve": ("snr", "peak_uhz", "peak_ppt"), "star": ("period_d", "amplitude_mag")},
    cells={"seen": lambda words: words.replace(" ", ", ")},
    on_tile=_on_tile,
    solution=lambda stored: str(Plan.from_dict(stored)),
)
