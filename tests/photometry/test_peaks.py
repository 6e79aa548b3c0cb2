import numpy as np
import pytest
from making import curve, sine_ppt

from vclass.photometry.analysis.peaks import search_peaks
from vclass.photometry.analysis.sliding import fold, sliding_ft, spectral_window
from vclass.photometry.analysis.visits import find_visit_starts, time_without_gaps
from vclass.photometry.simulation import signals

KEPLER_S = np.arange(15000) * 58.8488
GALEX_S = np.concatenate([day * 86400 + np.arange(160) * 10.0 for day in (0, 40, 700)])


def test_a_mode_is_measured_despite_a_flare_and_a_trend():
    time_s = np.arange(600) * 30.0
    flux = sine_ppt(noise=3) + time_s / 100
    flux[200:204] += 400
    peak = search_peaks(curve(flux_ppt=flux)).peak
    assert (peak.frequency_uhz, peak.amplitude_ppt) == (pytest.approx(3000, abs=3), pytest.approx(10, abs=0.6))
    assert peak.fap < 1e-10


def test_false_alarm_probabilities_are_honest_on_noise():
    faps = np.array([search_peaks(curve(amplitude=0, seed=seed)).peak.fap for seed in range(400)])
    assert 0.03 < np.mean(faps < 0.1) < 0.14
    assert np.sum(faps < 1e-3) <= 2


@pytest.mark.parametrize(("offset", "found"), [(0, False), (5, True)])
def test_the_kepler_comb_is_ignored_but_not_its_neighbours(offset, found):
    star = curve(KEPLER_S, instrument="kepler", frequency_uhz=3 * 566.48 + offset, amplitude=1, noise=5)
    assert (search_peaks(star).peak.fap < 1e-3) == found


def test_the_dither_counts_only_in_galex():
    faps = [
        search_peaks(curve(GALEX_S, instrument=name, frequency_uhz=8333, noise=15)).peak.fap for name in ("galex", "")
    ]
    assert faps[0] > 1e-3 > faps[1]


@pytest.mark.parametrize("offset", [-450, 450])
def test_a_mode_within_one_resolution_of_the_dither_is_found(offset):
    peak = search_peaks(curve(GALEX_S, instrument="galex", frequency_uhz=8333 + offset, noise=10)).peak
    assert (peak.frequency_uhz, peak.fap < 1e-3) == (pytest.approx(8333 + offset, abs=80), True)


def test_the_side_lobes_of_a_strong_dither_are_no_modes_but_a_mode_above_them_is():
    dither = sine_ppt(GALEX_S, 100, 8333, noise=10)
    search = search_peaks(curve(GALEX_S, dither, "galex"))
    assert not (search.trusted & (search.periodogram.power > 2)).any()
    peak = search_peaks(curve(GALEX_S, dither + sine_ppt(GALEX_S, 40, 5200, 0), "galex")).peak
    assert (peak.frequency_uhz, peak.fap < 1e-3) == (pytest.approx(5200, abs=150), True)


def test_harmonics_of_eclipses_are_flagged_and_a_mode_among_them_is_kept():
    time_s, rng = np.arange(12000) * 120.0, np.random.default_rng(3)
    binary = 20 * signals.eclipses(time_s, 110.0, rng) + rng.normal(0, 5, len(time_s))
    search = search_peaks(curve(time_s, binary))
    assert search.peak.fap > 1e-3
    assert {"variable_below_band", "harmonics_in_band"} <= set(search.flags)
    both = search_peaks(curve(time_s, binary + sine_ppt(time_s, 4, 2830, 0)))
    assert both.peak.frequency_uhz == pytest.approx(2830, abs=0.2)


@pytest.mark.parametrize(
    ("time_s", "flag"),
    [
        (np.arange(500) * 1800.0, "cadence_too_slow"),
        ((np.arange(200)[:, None] * 86400.0 + [0, 100, 200]).ravel(), "too_few_points"),
    ],
)
def test_a_curve_that_cannot_show_the_band_says_so(time_s, flag):
    search = search_peaks(curve(time_s))
    assert (search.peak, search.flags[0]) == (None, flag)


def test_only_gaps_that_outlast_the_data_part_visits():
    sector = np.r_[0:1e6:120, 1.2e6:2.2e6:120]
    assert find_visit_starts(sector).tolist() == [0]
    assert find_visit_starts(GALEX_S).tolist() == [0, 160, 320]
    assert time_without_gaps(curve(GALEX_S))[-1] < 6000


def test_the_sliding_ft_shows_when_a_mode_is_there():
    time_s = np.arange(8000) * 30.0
    sliding = sliding_ft(curve(time_s, sine_ppt(time_s, noise=0) * (time_s > 120_000) + sine_ppt(time_s, 0)))
    column = sliding.amplitude_ppt[
        :, int(3000 / sliding.top_uhz * sliding.amplitude_ppt.shape[1]) + np.arange(-1, 2)
    ].max(axis=1)
    assert column[:20].max() < 1
    assert column[-20:] == pytest.approx(10, rel=0.12)


def test_folding_lines_up_visits_of_any_phase():
    means = fold(curve(GALEX_S, frequency_uhz=3000.123), 3000)[2]
    assert (means.max(), means.argmax() in (5, 6)) == (pytest.approx(10, abs=1), True)


def test_the_window_shows_daily_aliases():
    time_s = np.concatenate([day * 86400 + np.arange(900) * 60.0 for day in range(6)])
    offsets, window = spectral_window(curve(time_s), 50)
    assert np.interp([0, 11.574, 5.8], offsets, window) == pytest.approx([1, 0.47, 0], abs=0.05)
