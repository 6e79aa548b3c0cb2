"""The list, grid, Map, plots, keys and previews, as a user meets them."""

import numpy as np
import pytest
from making import TIME_S, labels_of, sine_ppt, write_columns
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QKeySequence, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser

from vclass.core.short_ids import shortened
from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.gui.dialogs.keys_dialog import KeysDialog
from vclass.gui.photometry.frequency_axis import FrequencyAxis
from vclass.gui.widgets.log_axis import log_ticks
from vclass.gui.widgets.marks import Dots, Trace
from vclass.gui.widgets.plots import Plots
from vclass.gui.widgets.text_table import TextTable
from vclass.gui.widgets.theme import is_dark


@pytest.fixture
def plots(qtbot):
    """Dots with a gap, over a spectrum with a high and a low peak."""
    widget = Plots()
    curve, spectrum = widget.add(0, 0, "Time", "Flux"), widget.add(1, 0, "Frequency", "Amplitude", logs=True)
    time, frequency = np.r_[0:10:0.01, 90:100:0.01], np.linspace(0, 1000, 10_001)
    Dots(curve).set(time, np.sin(time))
    peaks = sum(height * np.exp(-((frequency - at) ** 2)) for at, height in ((100, 50), (700, 2)))
    Trace(spectrum, filled=True).set(frequency, 0.1 + peaks)
    widget.frame(curve, (0, 100), (-1, 1))
    widget.frame(spectrum, (0, 1000), (0, 54))
    widget.resize(600, 400)
    widget.show()
    qtbot.waitExposed(widget)
    yield widget
    widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def place(plots, plot, x, y):
    return plots.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))


def test_zooming_goes_along_x_and_fits_y_also_into_a_gap(plots, qtbot):
    curve, spectrum = plots.plots
    plots.zoom(spectrum, 0.05, QPointF(700, 40))
    (left, right), (bottom, top) = spectrum.viewRange()
    assert right - left == pytest.approx(50)
    assert (bottom, top) == pytest.approx((0, 2.27), abs=0.01)
    plots.zoom(curve, 0.1, QPointF(50, 0))
    plots.grab()
    QApplication.processEvents()
    plots.zoom(spectrum, 100, QPointF(700, 1))
    assert spectrum.viewRange() == [[0, 1000], [0, 54]]


def test_a_double_click_resets_and_is_no_click(plots, qtbot):
    spectrum, clicks = plots.plots[1], []
    plots.clicked.connect(lambda plot, point, _: clicks.append(point.x()))
    plots.zoom(spectrum, 0.1, QPointF(700, 1))
    at = place(plots, spectrum, 700, 1)
    qtbot.mouseClick(plots.viewport(), Qt.MouseButton.LeftButton, pos=at)
    qtbot.mouseDClick(plots.viewport(), Qt.MouseButton.LeftButton, pos=at)
    qtbot.mouseRelease(plots.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert spectrum.viewRange()[0] == [0, 1000]
    plots.set_log(spectrum, 0, True)
    qtbot.mouseClick(plots.viewport(), Qt.MouseButton.LeftButton, pos=place(plots, spectrum, 2, 20))
    qtbot.waitUntil(lambda: bool(clicks))
    assert clicks == pytest.approx([100], rel=0.02)


def test_the_cursor_is_read_out_and_a_plot_can_be_enlarged(plots, qtbot):
    curve, spectrum = plots.plots
    plots.scene().sigMouseMoved.emit(spectrum.getViewBox().mapViewToScene(QPointF(250, 30)))
    assert plots.tools.readout.text() == "250, 30"
    height = spectrum.height()
    plots.tools.enlarge.click()
    qtbot.waitUntil(lambda: spectrum.height() > 1.8 * height)
    plots.enlarge(spectrum)
    assert curve.isVisible()


@pytest.mark.parametrize(("low", "high"), [(4.1, 4.4), (900, 2100), (0.3, 40), (1e-3, 1e9)])
def test_a_log_axis_has_round_ticks_however_narrow(low, high):
    ticks = 10 ** np.array(log_ticks(np.log10(low), np.log10(high), 300))
    assert 2 <= len(ticks) <= 8
    assert ticks == pytest.approx([float(f"{tick:.2g}") for tick in ticks])


@pytest.mark.parametrize(
    ("id", "other", "short"),
    [
        ("hlsp_qlp_tess_0261136679_v01_llc", "hlsp_qlp_tess_0389760719_v01_llc", "261136679"),
        ("Gaia DR3 5284240582308398081", "Gaia DR3 5284240582308398977", "081"),
        ("17_long_name_of_the_same_run", "18_long_name_of_the_same_run", "7"),
    ],
)
def test_ids_are_shortened_where_they_agree(id, other, short):
    text = shortened(id, [id, other], lambda text: len(text) <= 14)
    assert len(text) <= 14
    assert short in text
    assert text != shortened(other, [id, other], lambda text: len(text) <= 14)


def test_no_key_aimed_at_another_widget_changes_a_label(user, project):
    project.label("star0", "pulsator")
    user.open(project.store.path)
    user.press("Home")
    table = TextTable()
    table.fill([["a"], ["1"]])
    user.inspect.layout().addWidget(table)
    user.until(table.isVisible)
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    user.press("Return", "0", "Backspace", "Delete")
    assert labels_of(project) == {"star0": "pulsator"}
    assert "Esc" in user.bar.summary.text()
    user.press("Escape", "0")
    assert labels_of(project) == {"star0": "nov"}


def test_keys_can_be_rebound_but_not_to_one_in_use(user, project):
    user.open(project.store.path)
    user.menu("View", "Change keys")
    dialog = user.dialog(KeysDialog)
    dialog.fields["class 1"].setKeySequence(QKeySequence("U"))
    assert not dialog.confirm.isEnabled()
    dialog.fields["class 1"].setKeySequence(QKeySequence("J"))
    user.confirm(dialog)
    user.press("1", "J")
    assert labels_of(project) == {"star0": "pulsator"}
    assert user.bar.buttons[1].key == "J"


def test_inspect_leads_with_the_answer(user, project, tmp_path):
    project.add_catalogue(write_columns(tmp_path / "c.csv", "id,teff", ["star1"], [29000]))
    user.open(project.store.path)
    user.press("Down")
    answer = user.inspect.answer
    assert answer.chip.text().startswith("Pulsator")
    assert float(answer.numbers["peak_uhz"].text().removesuffix(" µHz")) == pytest.approx(3000, abs=5)
    assert not answer.details.isVisible()
    user.click(answer.more)
    assert "teff 29000" in answer.details.text()
    assert "Read as text" in answer.details.text()


def test_default_columns_show_whole_or_not_at_all(user, project):
    project.rename("star5", "EROS_245_4609_and_more")
    user.open(project.store.path)
    items = user.items
    for width in (1920, 1366, 1000):
        user.window.resize(width, 740)
        user.settle()
        assert items.table.horizontalScrollBar().maximum() == 0
        for name in items.shown_columns:
            section = items.model.names.index(name)
            for line, id in enumerate(user.listed):
                text = items.model.index(line, section).data()
                assert items.fontMetrics().horizontalAdvance(text) < items.table.columnWidth(section) - 6
                assert name != "id" or text == id
    user.window.resize(1920, 740)
    user.settle()
    assert {"peak_ppt", "note"} & set(items.shown_columns) == {"peak_ppt"}
    user.session.labelling.note(user.session.row, "odd")
    user.settle()
    assert "note" in items.shown_columns


def test_the_preview_proposes_a_task_and_offers_the_fields_that_apply(user, tmp_path):
    user.window.open_paths([write_columns(tmp_path / "a.csv", "time_s,flux_ppt", TIME_S, sine_ppt())])
    dialog = user.dialog(ImportDialog)
    user.until(dialog.confirm.isEnabled)
    assert dialog.purpose.text().startswith("Proposed since the points come in runs")
    fields = dialog.options.fields
    assert [fields[name][0].isVisible() for name in ("time_unit", "band_column", "panel")] == [True, False, False]
    dialog.more.click()
    assert [fields[name][0].isVisible() for name in ("time_unit", "band_column", "panel")] == [True, True, False]
    dialog.reject()


def test_columns_are_chosen_and_the_id_stays_in_view(user, project):
    user.open(project.store.path)
    assert "fap" not in user.items.model.names
    for name in ("fap", "source", "peak_error_uhz", "labelled_at", "slow_peak_uhz", "model"):
        user.items.show_column(name, True)
    user.open(project.store.path)
    table = user.items.table
    assert "fap" in user.items.model.names
    table.horizontalScrollBar().setValue(60)
    user.press("Down")
    assert table.horizontalScrollBar().value() == 60
    assert table.frozen.isVisible()
    assert table.frozen.columnAt(1) == 0


def test_the_grid_starts_each_class_on_a_line_of_its_own(user, project):
    user.open(project.store.path)
    user.press("G")
    user.choose(user.grid.tile_size, "Small")
    user.choose(user.grid.group, "By prediction")
    user.settle()
    grid = user.grid.grid
    assert user.listed == [f"star{n}" for n in (0, 2, 4, 1, 3, 5)]
    assert [grid.lines.place(n) for n in (2, 3)] == [(0, 2), (1, 0)]
    user.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.cell_rect(3).center())
    assert user.session.record(user.session.position)["id"] == "star1"


def test_the_map_has_units_flips_and_is_saved(user, project, tmp_path, monkeypatch):
    monkeypatch.setattr("vclass.gui.panels.map_tab.ask_to_save", lambda *_: tmp_path / "map.pdf")
    user.open(project.store.path)
    user.press("M")
    user.until(lambda: user.map.points)
    assert user.map.plot.getAxis("bottom").labelText == "Peak (µHz)"
    before = user.map.plots.grab().toImage()
    user.map.flips[1].click()
    assert user.map.plots.grab().toImage() != before
    user.click(user.map.save)
    user.settle()
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")


def test_the_import_preview_leads_with_the_file_in_doubt_and_offers_its_columns(user, stars):
    flux = 1 + sine_ppt() / 1000
    write_columns(stars / "z.csv", "time_s,one,two", TIME_S, flux, flux[::-1])
    user.window.open_paths([stars])
    dialog = user.dialog(ImportDialog)
    user.until(lambda: dialog.preview and dialog.preview.file.endswith("z.csv"))
    assert dialog.stepper.tally.text() == "1 in question"
    user.choose(dialog.options.fields["value_column"][0], "two")
    user.until(lambda: dialog.preview.picture)
    dialog.stepper.next.click()
    user.until(lambda: not dialog.preview.file.endswith("z.csv"))
    dialog.reject()


def test_generate_remembers_its_recipe(user, project):
    user.open(project.store.path)
    user.menu("Models", "Generate")
    assert user.generate.preset.currentText() == "sky"
    user.type(user.generate.form.fields["frequency_uhz"][1], "3300")
    user.open(project.store.path)
    assert user.generate.form.value.frequency_uhz[1] == 3300


def test_the_theme_switches_and_the_start_page_shows_progress(user, project):
    user.open(project.store.path)
    was_dark = is_dark()
    user.window.toolbar.theme.click()
    assert is_dark() != was_dark
    user.press("0")
    user.window.close_project()
    recent = user.window.start_page.recent
    labels = recent.itemWidget(recent.item(0)).findChildren(QLabel)
    assert "1 of 6 labelled" in [label.text() for label in labels]


@pytest.mark.parametrize(("unit", "texts"), [("µHz", ["10", "100", "1000"]), ("period", ["1000", "10000", "100000"])])
def test_a_logarithmic_frequency_axis_is_labelled_in_its_unit(qapp, unit, texts):
    axis = FrequencyAxis("bottom")
    axis.logMode, axis.unit = True, unit
    ((step, ticks),) = axis.tickValues(0.9, 3.1, 100)
    assert axis.tickStrings(ticks, 1, step) == texts


def test_the_manual_shows_its_pictures(user):
    user.menu("Help", "Manual")
    browser = user.window.findChild(QTextBrowser)
    browser.setSource(browser.source().resolved(QUrl("window.md")))
    picture = browser.document().resource(QTextDocument.ResourceType.ImageResource.value, QUrl("images/grid.png"))
    assert 500 < picture.width() < browser.width()
