import numpy as np
import pytest
from making import write_columns

import vclass
from vclass.learning.library import bundled_model
from vclass.resonance.analysis.filtering import low_pass
from vclass.resonance.analysis.libration import angle_periodogram, find_libration
from vclass.resonance.angles import AngleSeries
from vclass.resonance.rule import libration_rule
from vclass.resonance.tasks import RESONANCE

T = np.linspace(0, 1, 2000)
WAVE = np.sin(2 * np.pi * 12 * T)


def measure(angle_deg, time_yr=T * 1.2e6):
    return find_libration(time_yr, angle_deg % 360)


def test_libration_across_zero_is_measured():
    found = measure(350 + 70 * WAVE)
    assert found.regime == "libration"
    assert found.fraction == 1
    assert found.centre_deg == pytest.approx(-10, abs=0.5)
    assert found.amplitude_deg == pytest.approx(70, rel=0.04)
    assert found.period_yr == pytest.approx(1e5, rel=0.02)
    periods, amplitudes = angle_periodogram(found)
    assert periods[amplitudes.argmax()] == pytest.approx(1e5, rel=0.02)
    assert amplitudes.max() == pytest.approx(70, rel=0.02)


@pytest.mark.parametrize(
    ("angle", "regime"),
    [
        (360 * 1.6 * T, "circulation"),
        (360 * 900 * T, "circulation"),
        (360 * 40 * T + 50 * np.sin(2 * np.pi * 40 * T), "circulation"),
        (360 * 46 * T + 100 * np.sin(2 * np.pi * 46 * T), "circulation"),
        (360 * 3 * T + 60 * np.sin(2 * np.pi * 170 * T), "circulation"),
        (180 + 140 * np.sin(4 * np.pi * T) + 80 * np.sin(2 * np.pi * 310 * T), "libration"),
        (np.where(T < 0.4, 90 * WAVE, 360 * 30 * (T - 0.4)), "switching"),
        (60 * WAVE + 360 * np.clip((T - 0.5) / 0.006, 0, 1), "switching"),
    ],
    ids=[
        "slow",
        "aliased",
        "lingering",
        "looping",
        "short-period terms",
        "wide with terms",
        "escapes",
        "one quick turn",
    ],
)
def test_regimes(angle, regime):
    assert measure(angle).regime == regime


def test_the_librating_stretch_is_found():
    found = measure(np.where(T < 0.4, 90 * WAVE, 360 * 30 * (T - 0.4)))
    (stretch,) = found.stretches
    assert found.fraction == pytest.approx(0.42, abs=0.02)
    assert stretch.centre_deg == pytest.approx(0, abs=2)
    assert stretch.amplitude_deg == pytest.approx(90, abs=3)
    assert stretch.start_yr == 0
    assert stretch.end_yr == pytest.approx(0.42 * 1.2e6, rel=0.05)


def test_the_filter_respects_wrapping():
    unwrapped, length = low_pass(np.tile([350.0, 10.0], 50), np.linspace(0, 1, 100), 0.03)
    assert np.abs(unwrapped[10:-10]).max() < 0.1
    assert length.min() > 0.95


@pytest.mark.parametrize("samples_per_cycle", [0.37, 1.31, 2.13, 2.9, 4.3])
@pytest.mark.parametrize("amplitude_deg", [100, 160])
def test_a_wide_libration_is_seen_however_coarse_its_samples(samples_per_cycle, amplitude_deg):
    steps = np.arange(200.0)
    found = measure(180 + amplitude_deg * np.sin(2 * np.pi * steps / samples_per_cycle), steps)
    assert found.regime == "libration"
    assert found.amplitude_deg == pytest.approx(amplitude_deg, abs=2)


def test_a_coarse_libration_that_ends_is_switching():
    steps = np.arange(600.0)
    assert measure(np.where(steps < 300, 130 * np.sin(2.3 * steps), 97.3 * steps), steps).regime == "switching"


@pytest.mark.parametrize("step_deg", [180, 120, 90.01, 144])
def test_a_circulation_in_step_with_the_samples_gets_no_class(step_deg):
    steps = np.arange(400.0)
    assert measure(20 + step_deg * steps + np.sin(steps), steps).skip_reason == "sampling_too_coarse"


@pytest.mark.parametrize("count", [8, 30, 200])
def test_scattered_angles_never_librate(count):
    rng = np.random.default_rng(count)
    regimes = {measure(rng.uniform(0, 360, count), np.arange(count * 1.0)).regime for _ in range(100)}
    assert regimes <= {"", "circulation"}


def test_a_short_drift_gets_no_class():
    assert measure(100 * T).skip_reason == "span_too_short"


SAMPLINGS = {
    "gap": np.r_[0:20_000:50, 70_000:100_000:50],
    "two steps": np.r_[0:10_000:5, 10_000:100_000:200],
    "at random": np.sort(np.random.default_rng(1).uniform(0, 100_000, 1500)),
}


@pytest.mark.parametrize("name", SAMPLINGS)
def test_the_period_is_measured_in_time(name):
    time_yr = SAMPLINGS[name].astype(float)
    assert measure(180 + 80 * np.sin(2 * np.pi * time_yr / 2500), time_yr).period_yr == pytest.approx(2500, rel=0.01)


@pytest.mark.parametrize(("share", "regime", "fraction"), [(0.05, "circulation", 0), (0.3, "switching", 0.3)])
def test_stretches_are_measured_in_time(share, regime, fraction):
    time_yr = np.r_[0:5000:2.5, 5000:100_000:50]
    end_yr = share * 100_000
    found = measure(
        np.where(time_yr < end_yr, 80 * np.sin(2 * np.pi * time_yr / 1000), (time_yr - end_yr) / 3), time_yr
    )
    assert found.regime == regime
    assert found.fraction == pytest.approx(fraction, abs=0.01)


def test_the_period_is_that_of_the_libration_and_not_of_its_forced_centre():
    time_yr = T * 20_000
    angle = 20 * np.sin(2 * np.pi * time_yr / 270) + 55 * np.sin(2 * np.pi * time_yr / 2668)
    assert measure(angle, time_yr).period_yr == pytest.approx(270, rel=0.01)


def test_the_default_follows_the_order_and_is_less_sure_near_a_border():
    ends = (0.05, 0.1, 0.5)
    items = [AngleSeries(T, np.where(end > T, 90 * np.sin(188.5 * T), 360 * 30 * (T - end)) % 360) for end in ends]
    predictions = bundled_model("resonance").predict(items)
    assert [p.predicted for p in predictions] == [libration_rule(RESONANCE, item).predicted for item in items]
    assert [p.predicted for p in predictions] == ["circulation", "switching", "switching"]
    assert predictions[1].probabilities["switching"] < predictions[2].probabilities["switching"]


@pytest.mark.parametrize("model", [None, "rule"])
def test_secular_gives_no_class_to_a_libration_about_90_degrees(tmp_path, model):
    path = write_columns(tmp_path / "body.csv", "time_yr,angle_deg", T * 1e7, 88 + 30 * WAVE)
    (row,) = vclass.classify(path, "secular", model)
    assert not row["predicted"]
    assert row["flags"] == "centre_off_axis"
