import numpy as np
import pytest
from making import read_csv, synthetic_project
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF, Qt

from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.gui.resonance.clones_dialog import ClonesDialog


def test_an_angle_series_is_shaded_where_it_librates(user, tmp_path):
    with synthetic_project(tmp_path / "p.vclass", "nu6", 1, speed=0.3, diffusion=0):
        user.open(tmp_path / "p.vclass")
    view = user.inspect.view.series
    user.choose(view.range, "−180")
    user.window.grab()
    angle = view.pages.plots.cells[0]
    assert (angle.shading.x_values[0], angle.shading.y_values[0]) == (0, 15)
    assert angle.plot.viewRange()[1] == [-180, 180]


def test_stating_an_images_axis_predicts_it_again(user, tmp_path):
    synthetic_project(tmp_path / "p.vclass", "nu6", 2, speed=0.3, diffusion=0, opposite_share=0, image_share=1).close()
    user.open(tmp_path / "p.vclass")
    user.choose(user.inspect.view.image.axis, "-180")
    user.settle()
    assert [user.session.record(n)["predicted"] for n in (0, 1)] == ["aligned", "antialigned"]


@pytest.fixture
def plutinos(user, tmp_path):
    settings = {"resonances": "2N-3", "resonant_share": 1, "diffusion": 0, "amplitude_deg": 60, "span_yr": 5e5}
    synthetic_project(tmp_path / "p.vclass", "tno", 3, **settings).close()
    user.open(tmp_path / "p.vclass")
    user.until(lambda: user.inspect.shown_row == 1)
    return user.inspect.view.series


def test_an_orbit_shows_its_elements_and_its_libration_in_words(user, plutinos):
    user.window.grab()
    assert plutinos.argument.text().startswith("3:2 = 2N-3")
    assert plutinos.words.text().startswith("Librates throughout, about 180° (symmetric) with an amplitude of 60°")
    band, angle, axis, *_ = plutinos.pages.plots.cells
    assert [(bar.titles, bar.start, bar.end) for bar in band.writing.bars] == [(("3:2",), 0, 500)]
    assert axis.dots.y_values.mean() == pytest.approx(39.45, abs=0.05)
    assert angle.plot.viewRange()[1] == [0, 360]
    assert user.inspect.answer.numbers["argument"].text() == "3:2"
    assert user.inspect.answer.numbers["period_yr"].text().endswith(" kyr")


def test_choosing_or_typing_an_argument_is_an_edit(user, plutinos):
    tile = plutinos.candidates.tiles[0]
    name = tile.name
    user.click(tile)
    user.settle()
    assert user.session.record(0)["argument"] == name
    user.type(plutinos.candidates.entry, "3:2J\r")
    assert "needs Jupiter" in plutinos.problem.text()
    user.type(plutinos.candidates.entry, "3N-2\r")
    user.settle()
    assert "far from the body's" in plutinos.words.text()
    assert user.session.record(0)["predicted"] == "circulation"
    user.click(plutinos.candidates.automatic)
    user.settle()
    assert user.session.record(0)["argument"] == "2N-3"


def test_dragging_corrects_a_stretch_and_the_measurements_follow(user, plutinos):
    def drag(first_kyr, last_kyr, modifier):
        plots = plutinos.pages.plots
        view = plots.cells[1].plot.getViewBox()
        ends = (plots.mapFromScene(view.mapViewToScene(QPointF(kyr, 180))) for kyr in (first_kyr, last_kyr))
        user.drag(plots.viewport(), *ends, modifier)
        return user.session.record(0)["librating_fraction"]

    assert drag(100, 400, Qt.KeyboardModifier.ControlModifier) == pytest.approx(0.4, abs=0.02)
    assert user.session.record(0)["predicted"] == "switching"
    assert drag(200, 300, Qt.KeyboardModifier.ShiftModifier) == pytest.approx(0.6, abs=0.02)
    assert len(plutinos.pages.plots.cells[0].writing.bars) == 3
    user.click(plutinos.unmark)
    user.settle()
    assert user.session.record(0)["librating_fraction"] == 1


def test_the_filter_is_typed_and_drawn(user, plutinos):
    user.type(plutinos.filter, "2 kyr\r")
    user.settle()
    assert user.session.items.edits(1) == {"filter_yr": 2000}
    assert len(plutinos.pages.plots.cells[1].filtered.x_values) > 100


def test_the_portrait_is_shown_and_saved(user, plutinos, tmp_path, monkeypatch):
    monkeypatch.setattr("vclass.gui.resonance.saving.ask_to_save", lambda *_: tmp_path / "portrait.svg")
    user.choose(plutinos.page, "portrait")
    assert plutinos.pages.plots.cells[2].dots.x_values.max() < 0
    user.click(plutinos.save)
    user.settle()
    assert "e cos σ" in (tmp_path / "portrait.svg").read_text(encoding="utf-8")


def test_clones_are_summed_up(user, plutinos):
    user.menu("Item", "Sum up clones")
    dialog = user.dialog(ClonesDialog)
    user.settle()
    dialog.length.setValue(2)
    user.choose(dialog.by, "the start")
    assert [dialog.table.item(0, n).text() for n in (1, 3, 6)] == ["3", "100%", "3:2 100%"]


def test_the_map_opens_on_a_and_e_with_the_resonances(user, plutinos):
    user.press("M")
    user.until(lambda: user.map.points)
    user.window.grab()
    assert [box.currentText() for box in user.map.axes] == ["mean_a_au", "mean_e"]
    assert user.map.lines.names[0] == "3:2"


def test_the_stretches_are_exported(user, plutinos, tmp_path, monkeypatch):
    monkeypatch.setattr("vclass.gui.resonance.saving.ask_to_save", lambda *_: tmp_path / "stretches.csv")
    user.menu("Item", "Export librating stretches")
    user.settle()
    assert [float(row["end_yr"]) for row in read_csv(tmp_path / "stretches.csv")] == [5e5] * 3


def test_a_panel_is_marked_once_in_the_preview(user, tmp_path):
    (tmp_path / "figures").mkdir()
    time = np.linspace(0, 1, 1500)
    for name, angle in (("held", 50 * np.sin(400 * time)), ("free", 40_000 * time)):
        figure = Figure()
        for axes, values in zip(figure.subplots(2), (120 + 20 * np.sin(9 * time), angle % 360), strict=True):
            axes.plot(time, values, ".", markersize=2)
        figure.savefig(tmp_path / "figures" / f"{name}.png")
    user.window.open_paths([tmp_path / "figures"])
    dialog = user.dialog(ImportDialog)
    user.until(dialog.confirm.isEnabled)
    preview = dialog.own_previews["resonance"]
    assert "several panels" in preview.words.text()
    second = preview.figure.rectangle_of(dialog.preview.own[1][1].panels[1])
    user.qtbot.mouseClick(preview.figure, Qt.MouseButton.LeftButton, pos=second.center().toPoint())
    assert dialog.options.value.panel == "2"
    user.confirm(dialog)
    assert [user.session.record(n)["predicted"] for n in (0, 1)] == ["circulation", "libration"]
