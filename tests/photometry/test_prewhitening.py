import numpy as np
import pytest
from making import DATA, TIME_S, curve, needs_data, sine_ppt

import vclass
from vclass.photometry.analysis.prewhitening import prewhiten, prewhiten_automatically
from vclass.photometry.frequency_table import frequency_table


def test_errors_match_the_scatter_over_200_five_mode_stars():
    rng, time_s, pulls = np.random.default_rng(5), np.arange(800) * 30.0, []
    for _ in range(200):
        frequencies = rng.choice(np.arange(1000, 16000, 150), 5, replace=False) + rng.uniform(0, 40, 5)
        amplitudes, phases = rng.uniform(4, 20, 5), rng.uniform(0, 360, 5)
        flux = amplitudes @ np.sin(2e-6 * np.pi * np.outer(frequencies, time_s) + np.radians(phases)[:, None])
        modes = prewhiten_automatically(curve(time_s, flux + rng.normal(0, 8, 800))).modes
        for frequency, amplitude, phase in zip(frequencies, amplitudes, phases, strict=True):
            mode = min(modes, key=lambda mode: abs(mode.peak.frequency_uhz - frequency))
            misses = (
                mode.peak.frequency_uhz - frequency,
                mode.peak.amplitude_ppt - amplitude,
                (mode.phase_deg - phase + 180) % 360 - 180,
            )
            pulls.append(np.divide(misses, (mode.frequency_error_uhz, mode.amplitude_error_ppt, mode.phase_error_deg)))
    spread = np.std(pulls, axis=0)
    print("spread of pulls in frequency, amplitude, phase:", spread)
    assert ((spread > 0.8) & (spread < 1.25)).all()


def test_close_modes_are_fitted_jointly():
    flux = sine_ppt(frequency_uhz=3000) + sine_ppt(amplitude=6, frequency_uhz=3070, noise=0)
    solution = prewhiten(curve(flux_ppt=flux), [2995, 3078])
    assert solution.frequencies_uhz == pytest.approx([3000, 3070], abs=1)
    assert [mode.peak.amplitude_ppt for mode in solution.modes] == pytest.approx([10, 6], abs=0.2)
    assert solution.residual.amplitude_ppt.max() < 0.3


def test_visits_share_a_frequency_but_not_a_phase():
    time_s = np.r_[TIME_S, TIME_S + 1e7]
    (mode,) = prewhiten_automatically(curve(time_s, np.r_[sine_ppt(), -sine_ppt(seed=1)])).modes
    assert (mode.peak.frequency_uhz, mode.peak.amplitude_ppt, mode.phase_deg) == (
        pytest.approx(3000, abs=0.5),
        pytest.approx(10, abs=0.1),
        None,
    )


def test_harmonics_combinations_mirrors_and_artefacts_are_named():
    time_s = np.arange(9000) * 58.8488
    waves = {4700: 20, 1300: 12, 2600: 5, 6000: 4, 9400: 3, 3 * 566.48: 2}
    flux = sine_ppt(time_s, 0) + sum(sine_ppt(time_s, a, f, 0) for f, a in waves.items())
    table = frequency_table(prewhiten_automatically(curve(time_s, flux, "kepler")), unfitted=0)
    assert [row["remark"] for row in table] == ["", "", "2f2", "f1 + f2", "Nyquist mirror of 2f1", "Kepler comb"]


def test_a_chosen_band_reaches_slow_modes():
    star = curve(np.arange(5000) * 120.0, frequency_uhz=250)
    assert not prewhiten_automatically(star).modes
    assert prewhiten_automatically(star, band_uhz=(50, 800)).frequencies_uhz == pytest.approx([250], abs=0.01)


@needs_data
def test_cs_1246_is_found_in_each_night():
    nights = vclass.read(sorted((DATA / "lightcurves/files").glob("CS1246*")))
    found = [prewhiten_automatically(night.data).frequencies_uhz[0] for night in nights]
    print(found)
    assert found == pytest.approx([2690, 2690], abs=15)
