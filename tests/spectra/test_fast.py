from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from making import TIME_S, sine_ppt

import vclass
from vclass.spectra.exact import exact_spectrum
from vclass.spectra.sparse import OVERSAMPLING, sparse_power


@pytest.mark.parametrize("count", [1, 2, 333, 500])
@pytest.mark.parametrize("stars", [None, 1, 3, 40])
def test_both_fast_paths_agree_with_the_definition(count, stars):
    rng = np.random.default_rng(1)
    time_s = 2.1e11 + np.sort(rng.uniform(0, 2e5, 700))
    flux = 1000 + sine_ppt(time_s - time_s[0]) + rng.normal(0, 5, (stars, 700) if stars else 700)
    grid = np.linspace(3000, 9000, count)
    fast, exact = vclass.spectrum(time_s, flux, grid), exact_spectrum(time_s, flux, grid)
    assert fast.shape == exact.shape
    assert np.abs(fast - exact).max() < 1e-3 * exact.max()


def test_a_10_ppt_sine_reads_10():
    assert vclass.spectrum(TIME_S, sine_ppt(noise=0), np.linspace(2000, 4000, 201))[100] == pytest.approx(10, rel=1e-3)


@pytest.mark.parametrize(
    ("flux", "grid", "cause"),
    [(TIME_S, [1, 2, 4], "evenly"), (TIME_S * np.nan, [1, 2], "finite"), (TIME_S[1:], [1, 2], "one value per time")],
)
def test_bad_input_is_refused(flux, grid, cause):
    with pytest.raises(ValueError, match=cause):
        vclass.spectrum(TIME_S, flux, grid)


def test_threads_with_grids_of_one_size_do_not_mix_their_times():
    rng, grid = np.random.default_rng(1), np.linspace(10, 4000, 20_001)
    stars = [(np.sort(rng.uniform(0, 1e6, 3000)), rng.normal(size=3000)) for _ in range(40)]
    alone = [vclass.spectrum(*star, grid) for star in stars]
    with ThreadPoolExecutor(4) as threads:
        assert np.allclose(list(threads.map(lambda star: vclass.spectrum(*star, grid), stars)), alone)


@pytest.mark.parametrize("count", [16, 4700, 90_000])
def test_the_sparse_power_agrees_with_the_plain_sums(count):
    rng = np.random.default_rng(count)
    time = 58000 + np.r_[rng.uniform(0, 30, 30), rng.uniform(2000, 2030, 30)]
    weights = np.sin(time * 3) + rng.normal(size=60)
    plain = np.abs(np.exp(-2j * np.pi * np.outer(np.arange(count) / (OVERSAMPLING * np.ptp(time)), time)) @ weights)
    assert np.sqrt(sparse_power(time, weights, count)) == pytest.approx(plain, abs=0.01 * np.abs(weights).sum())
