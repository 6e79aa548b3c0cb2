import numpy as np
import pytest
from matplotlib.figure import Figure

import vclass
from vclass.core.errors import UsageError
from vclass.resonance.analysis.argument import parse_argument
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.analysis.libration import angle_periodogram, low_pass, measure_libration
from vclass.resonance.angles import AngleSeries
from vclass.resonance.simulation.augmentation import augment

T = np.linspace(0, 1, 2000)
WAVE = np.sin(2 * np.pi * 12 * T)


def series(angle_deg):
    return AngleSeries(T * 1.2e6, (angle_deg % 360).astype(np.float32))


def test_libration_across_zero_is_measured():
    found = measure_libration(series(350 + 70 * WAVE))
    assert (found.regime, found.fraction) == ("libration", 1)
    assert (found.centre_deg, found.amplitude_deg, found.period_yr) == pytest.approx((350, 70, 1e5), rel=0.04)
    periods, amplitudes = angle_periodogram(series(350 + 70 * WAVE))
    assert (periods[amplitudes.argmax()], amplitudes.max()) == pytest.approx((1e5, 70), rel=0.02)


@pytest.mark.parametrize(
    ("angle", "regime"),
    [
        (360 * 1.6 * T, "circulation"),
        (360 * 900 * T, "circulation"),
        (360 * 40 * T + 50 * np.sin(2 * np.pi * 40 * T), "circulation"),
        (360 * 3 * T + 60 * np.sin(2 * np.pi * 170 * T), "circulation"),
        (180 + 140 * np.sin(4 * np.pi * T) + 80 * np.sin(2 * np.pi * 310 * T), "libration"),
        (np.where(T < 0.4, 90 * WAVE, 360 * 30 * (T - 0.4)), "switching"),
    ],
    ids=["slow", "aliased", "lingering", "short-period terms", "wide libration with terms", "escapes"],
)
def test_regimes(angle, regime):
    assert measure_libration(series(angle)).regime == regime


def test_the_librating_stretch_is_found():
    found = measure_libration(series(np.where(T < 0.4, 90 * WAVE, 360 * 30 * (T - 0.4))))
    assert found.fraction == pytest.approx(0.42, abs=0.02)
    assert found.stretches_yr[0][0] == 0


def test_the_filter_respects_wrapping():
    unwrapped, length = low_pass(np.tile([350.0, 10.0], 50), 3)
    assert np.abs(unwrapped[10:-10]).max() < 0.1
    assert length.min() > 0.95


def test_the_image_has_360_degrees_at_the_top():
    rows = np.flatnonzero(angle_image(series(270 + 18 * WAVE)).max(axis=1) > 0.5)
    assert (rows.min(), rows.max()) == pytest.approx((19.5, 29.5), abs=2)


def plot(path, angle, bottom=0, size=(6.4, 4.8), style=".", dark=False, spines=True, **saving):
    figure = Figure(figsize=size, facecolor="black" if dark else "white")
    axes = figure.subplots()
    axes.plot(
        T, (angle - bottom) % 360 + bottom, style, markersize=2, linewidth=0.6, color="gold" if dark else "tab:red"
    )
    axes.set(
        xlim=(0, 1),
        ylim=(bottom, bottom + 360),
        title="A title",
        xlabel="Time",
        ylabel="Angle",
        facecolor=figure.get_facecolor(),
    )
    axes.spines[:].set_color("white" if dark else "black")
    axes.spines[["top", "right"]].set_visible(spines)
    figure.savefig(path, **saving)
    return path


STYLES = {
    "plain.png": {},
    "tight.png": {"size": (9, 2.5), "bbox_inches": "tight"},
    "clear.png": {"transparent": True},
    "dark.png": {"dark": True},
    "open.png": {"spines": False, "bbox_inches": "tight"},
    "lines.png": {"style": "-"},
    "large.png": {"dpi": 400},
    "lossy.jpg": {"bbox_inches": "tight"},
}


@pytest.mark.parametrize("name", STYLES)
def test_plots_in_any_style_give_the_plot_area_and_the_class(tmp_path, name):
    angles = {"antialigned": 180 + 54 * WAVE, "aligned": 54 * WAVE, "circulation": 360 * 25 * T}
    paths = [plot(tmp_path / f"{label}-{name}", angle, **STYLES[name]) for label, angle in angles.items()]
    rows = np.flatnonzero(angle_image(vclass.read(paths[0])[0].data)[:, 3:-3].max(axis=1) > 0.4)
    assert (rows.min(), rows.max()) == pytest.approx((34.5, 64.5), abs=2)
    assert list(vclass.classify(paths, "secular")["predicted"]) == list(angles)


def test_the_angle_range_swaps_aligned_and_antialigned(tmp_path):
    path = plot(tmp_path / "signed.png", 54 * WAVE, bottom=-180)
    assert "(assumed)" in vclass.read(path)[0].reading[1]
    assert vclass.classify(path, "secular")["predicted"][0] == "antialigned"
    with vclass.Project(tmp_path / "p.vclass", "secular") as project:
        for options, expected in (
            ({}, "antialigned"),
            ({"angle_range": "-180..180"}, "aligned"),
            ({"angle_range": "0..360"}, "antialigned"),
        ):
            project.add(path, **options)
            project.predict()
            assert list(project.table()["predicted"]) == [expected]


def test_safe_augmentation_keeps_the_centre_unless_it_may_move():
    images = np.repeat(angle_image(series(180 + 30 * WAVE))[None, :, :, None], 20, axis=0)
    kept, moved = (augment(images, "safe", task, np.random.default_rng(0)) for task in ("secular", "resonance"))
    assert kept[:, :35].max() == 0 < moved[:, :35].max()
    assert moved.sum() == pytest.approx(images.sum())


def test_arguments_are_parsed():
    m12 = {("lambda", ""): 2, ("lambda", "Mars"): -1, ("varpi", "Mars"): -1}
    assert parse_argument("m12").terms == parse_argument("2λ − λ_Mars − ϖ_Mars").terms == m12
    assert parse_argument("5J-2S-2").terms == parse_argument("5*lambda_J - 2*lambda_Saturn - 2*lambda - varpi").terms
    assert parse_argument("4J-2S-1+0+0-1").terms == parse_argument("4J-2S-1").terms
    assert parse_argument("z2").terms[("varpi", "Saturn")] == -2
    assert parse_argument("M + omega + Omega - lambda_Earth").terms == {("lambda", ""): 1, ("lambda", "Earth"): -1}


@pytest.mark.parametrize(
    "text", ["__import__('os').getcwd()", "2*", "(lambda", "lambda lambda", "lambda_Vulcan", "lambda-lambda", "(" * 500]
)
def test_anything_else_is_refused(text):
    with pytest.raises(UsageError, match="Cannot read the argument"):
        parse_argument(text)


def test_the_dalembert_rule_is_checked():
    assert "add up to 1" in parse_argument("2*lambda - lambda_Mars").dalembert_fault
    assert "odd" in parse_argument("2*lambda - lambda_Mars - Omega").dalembert_fault
    assert not any(parse_argument(text).dalembert_fault for text in ("m12", "z1", "4J-2S-1"))
