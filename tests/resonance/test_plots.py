import numpy as np
import pytest
from matplotlib import style as styles
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

import vclass
from vclass.core.errors import UsageError
from vclass.resonance.analysis.images import angle_image
from vclass.resonance.angles import AngleSeries
from vclass.resonance.axis_range import parse_range
from vclass.resonance.simulation.augmentation import augment

T = np.linspace(0, 1, 2000)
WAVE = np.sin(2 * np.pi * 12 * T)


def series(angle_deg):
    return AngleSeries(T * 1.2e6, (angle_deg % 360).astype(np.float32))


def test_the_image_has_360_degrees_at_the_top():
    rows = np.flatnonzero(angle_image(series(270 + 18 * WAVE)).max(axis=1) > 0.5)
    assert (rows.min(), rows.max()) == pytest.approx((19.5, 29.5), abs=2)


def plot(path, angle, bottom=0, size=(6.4, 4.8), style=".", dark=False, spines=True, yticks=None, **saving):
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
    if yticks is not None:
        axes.set_yticks(yticks)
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
    angles = {"antialigned": 180 + 54 * WAVE, "aligned": 54 * WAVE, "circulation": 360 * 9 * T}
    paths = [plot(tmp_path / f"{label}-{name}", angle, **STYLES[name]) for label, angle in angles.items()]
    rows = np.flatnonzero(angle_image(vclass.read(paths[0])[0].data)[:, 3:-3].max(axis=1) > 0.4)
    assert (rows.min(), rows.max()) == pytest.approx((34.5, 64.5), abs=2)
    assert list(vclass.classify(paths, "secular")["predicted"]) == list(angles)


def test_the_angle_range_swaps_aligned_and_antialigned(tmp_path):
    assert (
        judged(plot(tmp_path / "read.png", 54 * WAVE, bottom=-180, yticks=range(-180, 181, 90)), "secular") == "aligned"
    )
    path = plot(tmp_path / "signed.png", 54 * WAVE, bottom=-180, yticks=[])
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


FAST = np.sin(2 * np.pi * 93.7 * T) * (1 + 0.2 * np.sin(2 * np.pi * 3 * T))
TURNING = 360 * 171.3 * T + 40 * np.sin(2 * np.pi * 7 * T)


def autoscaled(path, *rows, style=".", **layout):
    figure = Figure(figsize=(6, 1.5 + 1.5 * len(rows)))
    for axes, values in zip(np.atleast_1d(figure.subplots(len(rows), gridspec_kw=layout)), rows, strict=True):
        axes.plot(T, values, style, markersize=2)
    figure.savefig(path)
    return path


def judged(path, task="resonance", **options):
    (row,) = vclass.classify(path, task, **options)
    return row["predicted"] or row["flags"].split()[0]


@pytest.mark.parametrize(
    ("values", "style", "expected"),
    [
        (300 + 14 * FAST, ".", "libration"),
        (np.radians(180 + 40 * FAST), "-", "libration"),
        (70 * FAST % 360, ".", "libration"),
        (TURNING % 360, ".", "circulation"),
        (np.radians((TURNING + 180) % 360 - 180), ".", "circulation"),
        (TURNING % 360, "-", "filled_by_lines"),
        (70 * FAST % 360, "-", "filled_by_lines"),
        (TURNING, "-", "axis_in_doubt"),
    ],
    ids=["narrow", "narrow in lines", "about 0", "turning", "in radians", "filled", "filled about 0", "unwrapped"],
)
def test_an_autoscaled_axis(tmp_path, values, style, expected):
    assert judged(autoscaled(tmp_path / "plot.png", values, style=style)) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [(14 * FAST, "aligned"), (180 + 14 * FAST, "antialigned"), (np.pi + 0.7 * FAST, "centre_unknown")],
)
def test_an_autoscaled_libration_has_a_centre_only_by_labels_in_degrees(tmp_path, values, expected):
    assert judged(autoscaled(tmp_path / "plot.png", values), "secular") == expected


def test_a_plot_that_librates_about_90_degrees_is_neither(tmp_path):
    assert judged(plot(tmp_path / "plot.png", 90 + 30 * WAVE), "secular") == "centre_off_axis"


def test_the_ticks_show_an_axis_about_zero(tmp_path):
    assert judged(plot(tmp_path / "plot.png", 54 * WAVE, bottom=-180), "secular") == "aligned"


@pytest.mark.parametrize("layout", [{}, {"hspace": 0}], ids=["apart", "joined"])
def test_several_panels_need_one_to_be_marked(tmp_path, layout):
    path = autoscaled(tmp_path / "figure.png", 180 + 30 * FAST, TURNING % 360, 0.1 + 0.02 * WAVE, **layout)
    assert judged(path) == "several_panels"
    assert judged(path, panel=2) == "circulation"
    assert judged(path, panel=4) == "no_such_panel"


def test_the_one_panel_whose_labels_suit_an_angle_is_taken(tmp_path):
    assert judged(autoscaled(tmp_path / "figure.png", 3.9 + 0.03 * FAST, TURNING % 360, 5 + WAVE)) == "circulation"


@pytest.mark.parametrize("values", [0.15 + 0.04 * FAST, 39.4 + 0.2 * FAST, 48 + 7 * FAST], ids=["e", "a", "i"])
def test_a_panel_of_an_element_is_no_librator(tmp_path, values):
    assert judged(autoscaled(tmp_path / "plot.png", values)) == "not_an_angle"


def test_a_plot_that_ends_early_is_judged_and_flagged(tmp_path):
    (row,) = vclass.classify(plot(tmp_path / "plot.png", np.where(T < 0.3, 180 + 50 * FAST, np.nan)), "resonance")
    assert (row["predicted"], row["flags"]) == ("libration", "lost")


@pytest.mark.parametrize("theme", ["ggplot", "seaborn-v0_8-whitegrid", "classic"])
def test_grids_guides_and_legends_are_no_part_of_the_trace(tmp_path, theme):
    with styles.context(theme):
        figure = Figure()
        axes = figure.subplots()
        axes.plot(T, 70 * FAST % 360, ".", color="tab:blue", markersize=3, label="433")
        axes.axhline(180, color="tab:red")
        axes.set_ylim(0, 360)
        axes.grid(True)
        figure.savefig(tmp_path / "plot.png")
    assert judged(tmp_path / "plot.png", "secular") == "aligned"


def test_what_is_no_plot_gets_no_class(tmp_path):
    window = Image.new("RGB", (640, 400), "whitesmoke")
    draw = ImageDraw.Draw(window)
    draw.rectangle((200, 40, 600, 360), "white", "black")
    for line in range(18):
        draw.text((210, 50 + 16 * line), "Every line of this page has some words, and none has an angle.", "black")
        draw.text((10 + 7 * (line % 5), 30 + 19 * line + line % 3 * 4), "folder " * (1 + line % 3), "black")
    window.save(tmp_path / "window.png")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)).save(tmp_path / "photo.png")
    assert judged(tmp_path / "window.png") == "not_a_plot"
    assert judged(tmp_path / "photo.png") == "not_a_plot"


def test_any_fixed_axis_can_be_given(tmp_path):
    figure = Figure()
    axes = figure.subplots()
    axes.plot(T, 180 + 30 * FAST, ".")
    axes.set_ylim(130, 310)
    figure.savefig(tmp_path / "plot.png")
    (item,) = vclass.read(tmp_path / "plot.png", angle_range="130..310")
    rows = np.flatnonzero(angle_image(item.data).max(axis=1) > 0.4)
    assert (rows.min(), rows.max()) == pytest.approx((39.5, 59.5), abs=1.5)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("−180…180", (-180, 180)),
        ("0..2pi", (0, 360)),
        ("-pi..pi", (-180, 180)),
        ("0..6.28", (0, 360)),
        ("-90,270", (-90, 270)),
    ],
)
def test_ranges_as_people_write_them(text, expected):
    assert parse_range(text) == expected


@pytest.mark.parametrize("text", ["0..7", "360..0", "wide", "..5"])
def test_other_ranges_are_refused(tmp_path, text):
    with pytest.raises(UsageError, match="angle_range"):
        vclass.read(tmp_path, angle_range=text)
