"""The period search."""

import numpy as np
import pytest
from making_stars import RRAB_PERIOD_D, algol_mag, contact_mag, nightly_times, noisy, rrab_mag, star

from vclass.core.items import Item, Question
from vclass.photometry.data.editing import edited
from vclass.photometry.data.star import Star, curve_from_magnitudes
from vclass.photometry.periods.analysis import analyse, skip_reason
from vclass.photometry.periods.harmonics import harmonic_columns, normal_equations
from vclass.photometry.periods.points import star_points
from vclass.photometry.periods.transform import Transform
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.plots.light import fold_plot
from vclass.photometry.plots.thumbnails import thumbnail
from vclass.photometry.tasks.period_columns import star_period

TIMES = nightly_times()
SECTOR = np.arange(0, 27, 1 / 48)


def test_the_transform_agrees_with_the_sum_that_defines_it():
    series = analyse(star(TIMES, rrab_mag(TIMES))).series
    transform = Transform(series, 30)
    power = transform.power(series)
    picked = np.r_[power.argmax(), np.random.default_rng(0).integers(len(power), size=300)]
    strengths = series.weight * series.value
    sums = np.exp(-2j * np.pi * np.outer(picked * transform.step_per_d, series.time_d)) @ strengths
    assert power[picked] == pytest.approx(np.abs(sums) ** 2 / np.sum(strengths**2), abs=0.01 * float(power.max()))


@pytest.mark.parametrize("harmonics", [1, 3, 24])
def test_the_normal_equations_agree_with_the_products_of_the_terms(harmonics):
    series = analyse(star(TIMES, rrab_mag(TIMES))).series
    design = harmonic_columns(1.7 * series.time_d, harmonics)
    normal, sums = normal_equations(series, 1.7, harmonics)
    assert design[-1] == pytest.approx(np.sin(2 * np.pi * 1.7 * harmonics * series.time_d), abs=1e-4)
    assert normal == pytest.approx(design * series.weight @ design.T, abs=1e-8)
    assert sums == pytest.approx(design * series.weight @ series.value, abs=1e-8)


@pytest.mark.parametrize("period_d", [0.0553, 0.334, 0.5668, 0.9712, 1.043, 11.3, 331.0])
def test_a_period_is_told_from_its_daily_and_yearly_aliases(period_d):
    found = star_period(star(TIMES, rrab_mag(TIMES, period_d)), "rrab")
    assert found.period_d == pytest.approx(period_d, abs=0.02 * period_d**2 / np.ptp(TIMES))


def test_forty_points_in_ten_years_are_enough():
    time_d = nightly_times(40, years=10, seed=3)
    assert star_period(star(time_d, rrab_mag(time_d)), "rrab").period_d == pytest.approx(RRAB_PERIOD_D, rel=1e-5)


def test_bands_too_sparse_alone_give_the_period_together():
    curves = []
    for n, (band, scale) in enumerate(zip("ugrizy", (1.3, 1.2, 0.9, 0.7, 0.6, 0.55), strict=True)):
        time_d = nightly_times(9, seed=n)
        mag = 18 - 0.4 * n + scale * (rrab_mag(time_d) - 16)
        curves.append(curve_from_magnitudes(time_d, noisy(mag, seed=n), np.full(9, 0.02), band))
    assert star_period(Star.of(curves), "rrab").period_d == pytest.approx(RRAB_PERIOD_D, rel=1e-4)


def test_points_with_large_error_bars_count_for_less():
    error = np.where(np.arange(len(TIMES)) % 2, 0.005, 0.6)
    mag = 15 + 0.01 * np.sin(2 * np.pi * TIMES / 2.345) + np.random.default_rng(0).normal(0, error)
    weighted = Star.of([curve_from_magnitudes(TIMES, mag, error)])
    assert star_period(weighted, "rotating").period_d == pytest.approx(2.345, rel=1e-3)


def test_a_contact_binary_gets_the_period_of_its_orbit():
    assert star_period(star(TIMES, contact_mag(TIMES)), "eclipsing").period_d == pytest.approx(0.3412, rel=1e-5)


@pytest.mark.parametrize("depths", [(0.7, 0.25), (0.5, 0.46), (1.6, 0.1)])
def test_narrow_eclipses_are_found(depths):
    time_d = nightly_times(500)
    found = star_period(star(time_d, algol_mag(time_d, depths=depths), noise=0.01), "eclipsing")
    assert found.period_d == pytest.approx(3.7137, rel=1e-4)


def test_two_like_eclipses_cannot_be_told_from_one_and_a_flag_says_so():
    time_d = nightly_times(500)
    found = star_period(star(time_d, algol_mag(time_d, depths=(0.5, 0.5)), noise=0.01), "eclipsing")
    assert (round(3.7137 / found.period_d, 3), found.flags) in [(1, ("may_be_double",)), (2, ("may_be_half",))]


def test_the_epoch_of_a_binary_is_its_deeper_minimum():
    found = star_period(star(SECTOR, algol_mag(SECTOR), noise=0.002), "eclipsing")
    assert (found.epoch_d / 3.7137 + 0.5) % 1 == pytest.approx(0.5, abs=0.002)


def test_eclipses_are_found_under_larger_spots():
    spots = 0.03 * np.sin(2 * np.pi * SECTOR / 8.1) * (1 + SECTOR / 30)
    mag = algol_mag(SECTOR, width=0.015, depths=(0.03, 0.012)) + spots
    assert star_period(star(SECTOR, mag, noise=0.001), "eclipsing").period_d == pytest.approx(3.7137, rel=2e-3)


def test_a_night_of_continuous_exposures_does_not_decide_the_period():
    time_d = np.r_[nightly_times(300), 3.7137 * 15700 - 0.12 + np.arange(400) * 3e-4]
    assert star_period(star(time_d, algol_mag(time_d)), "eclipsing").period_d == pytest.approx(3.7137, rel=1e-4)


def test_the_error_of_the_period_is_its_scatter():
    periods = [star_period(star(TIMES, rrab_mag(TIMES), 0.1, seed), "rrab") for seed in range(40)]
    assert 0.7 < np.std([(found.period_d - RRAB_PERIOD_D) / found.error_d for found in periods]) < 1.4


def test_noise_with_outliers_seldom_has_a_small_false_alarm_probability():
    faps = []
    for seed in range(60):
        mag = np.full(len(TIMES), 15.0)
        mag[np.random.default_rng(seed).integers(len(mag), size=5)] += 0.5
        faps.append(analyse(star(TIMES, mag, seed=seed)).fap)
    assert np.mean(np.array(faps) < 0.1) <= 0.15


def test_a_stray_time_and_a_stray_magnitude_are_left_out():
    time_d, mag = np.r_[TIMES, 2_458_000.5], np.r_[rrab_mag(TIMES), 16]
    mag[7] = 3
    strays = star(time_d, mag)
    assert np.flatnonzero(~star_points(strays).kept).tolist() == [7, len(TIMES)]
    assert analyse(strays).search.transform.count < 200_000
    assert star_period(strays, "rrab").period_d == pytest.approx(RRAB_PERIOD_D, rel=1e-5)


def test_even_sampling_is_not_searched_beyond_nyquist():
    found = star_period(star(SECTOR, 12 + 0.01 * np.sin(2 * np.pi * 21.3 * SECTOR), 0.002), "delta_scuti")
    assert found.period_d == pytest.approx(1 / 21.3, rel=1e-4)


def test_too_little_data_gives_no_class():
    assert skip_reason(star(TIMES[:15], rrab_mag(TIMES[:15]))) == "too_few_points"
    evening = np.arange(0, 0.12, 0.001)
    assert skip_reason(star(evening, rrab_mag(evening), 0.005)) == "too_short"


def test_a_chosen_period_is_kept_exactly_and_listed_with_the_others():
    chosen = edited(star(TIMES, rrab_mag(TIMES)), {"period_d": 0.777})
    assert star_period(chosen, "rrab").period_d == pytest.approx(0.777, rel=1e-12)
    choices = Inspection.of(Item("a", chosen)).choices()
    assert [choice.title for choice in choices[:4]] == ["Found", "×2", "÷2", "Runner-up 1"]
    assert choices[0].period_d == pytest.approx(RRAB_PERIOD_D, rel=1e-5)
    assert [choice.title for choice in choices if choice.is_current] == ["Yours"]


def test_outliers_do_not_flatten_the_fold():
    mag = noisy(rrab_mag(TIMES))
    mag[[20, 90]] += 2.2
    shown = Inspection.of(Item("", data := star(TIMES, mag)))
    assert np.ptp(fold_plot(shown, False).y_range) < 2 * np.ptp(rrab_mag(TIMES))
    assert np.ptp(thumbnail(data, "fold", (100, 150), Question()).y_range) < 2 * np.ptp(rrab_mag(TIMES))
