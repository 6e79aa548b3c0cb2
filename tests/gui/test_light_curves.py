import re

import numpy as np
import pytest
from making import ROOT, TIME_S, read_csv, sine_ppt, write_columns, write_star
from PySide6.QtCore import QPointF, Qt

from vclass import Project
from vclass.gui.widgets.text_table import TextTable

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def view(user, tmp_path):
    """Two nights of a mode with its harmonic, and a second star."""
    time_s = np.r_[TIME_S, TIME_S + 86400]
    flux = sine_ppt(time_s) + sine_ppt(time_s, amplitude=4, frequency_uhz=6000, noise=0)
    with Project(tmp_path / "p.vclass", "pulsation") as project:
        project.add(write_columns(tmp_path / "a.csv", "bjd,flux_ppt", 2459000.5 + time_s / 86400, flux))
        project.add(write_star(tmp_path / "b.csv"))
    user.open(tmp_path / "p.vclass")
    return user.inspect.view


def place(plots, plot, x, y):
    return plots.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))


def click_peak(user, view, frequency_uhz, modifier=Qt.KeyboardModifier.NoModifier):
    where = place(view.plots, view.plots.places["spectrum"], frequency_uhz, 2)
    user.qtbot.mouseClick(view.plots.viewport(), Qt.MouseButton.LeftButton, modifier, where)
    user.settle()


def enter(user, field, text):
    user.type(field, text)
    user.press("Return")
    user.settle()


def fitted(view):
    return view.shown.solved.solution.frequencies_uhz


def test_the_table_sorts_and_a_double_click_drops_nothing(user, view):
    click_peak(user, view, 3000, SHIFT)
    click_peak(user, view, 6000, SHIFT)
    panel = view.tools.frequencies
    panel.table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    periods_s = [float(panel.table.item(row, 2).text()) for row in range(panel.table.rowCount())]
    assert periods_s == sorted(periods_s)
    row = next(row for row in range(len(periods_s)) if panel.table.item(row, 0).text() == "f2")
    assert periods_s[row] == pytest.approx(1e6 / 6000, abs=0.01)
    panel.table.scrollToItem(cell := panel.table.item(row, 1))
    for click in (user.qtbot.mouseClick, user.qtbot.mouseDClick):
        click(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=panel.table.visualItemRect(cell).center())
    user.settle()
    assert len(fitted(view)) == 2
    user.click(panel.drop)
    user.settle()
    assert fitted(view) == pytest.approx([3000], abs=0.05)


def test_a_solution_is_kept_for_its_star_and_undone_step_by_step(user, view):
    click_peak(user, view, 3000, SHIFT)
    assert fitted(view) == pytest.approx([3000], abs=0.05)
    enter(user, view.tools.frequencies.entry, "2f1")
    assert view.tools.frequencies.table.item(1, 6).text() == "2f1; tied"
    user.press("Right")
    user.settle()
    assert fitted(view) == []
    user.press("Left")
    user.settle()
    assert fitted(view) == pytest.approx([3000, 6000], abs=0.05)
    user.menu("Edit", "Undo")
    user.settle()
    assert fitted(view) == pytest.approx([3000], abs=0.05)


def test_a_fit_that_fails_is_reported_and_leaves_the_solution(user, view):
    user.click(view.toggle)
    user.settle()
    user.click(view.tools.frequencies.fit_all)
    user.settle()
    enter(user, view.tools.frequencies.entry, "=3000.1")
    assert view.problem.text().startswith("The fit failed")
    assert len(user.session.store.events.state(1).solution["components"]) == 2
    view.tools.frequencies.table.selectRow(1)
    user.click(view.tools.frequencies.drop)
    user.settle()
    assert fitted(view) == pytest.approx([3000], abs=0.05)


def test_folding_on_a_click_and_on_a_typed_period(user, view):
    click_peak(user, view, 6020)
    assert view.shown.folded.frequency_uhz == pytest.approx(6000, abs=1)
    user.click(view.toggle)
    view.tools.setCurrentWidget(view.tools.folding)
    enter(user, view.period.typed, "500 s")
    user.click(view.period.double)
    user.settle()
    enter(user, view.tools.folding.epoch, "2459000.75")
    assert user.session.record(0)["chosen_period_d"] == pytest.approx(1000 / 86400)
    assert view.shown.folded.frequency_uhz == pytest.approx(1000)
    assert view.shown.folded.epoch_s == pytest.approx(21600, abs=0.01)


def test_dragging_masks_a_stretch(user, view):
    start, end = (place(view.plots, view.plots.places["curve"], hours, 0) for hours in (1, 2))
    user.drag(view.plots.viewport(), start, end, SHIFT)
    assert len(view.shown.curve.masked_s) == pytest.approx(120, abs=6)
    assert len(view.shown.curve.time_s) + len(view.shown.curve.masked_s) == 1200


def test_the_sliding_ft_follows_the_zoom_of_the_spectrum_and_is_saved_so(user, view, tmp_path, monkeypatch):
    view.plots.places["spectrum"].setXRange(2800, 3200, padding=0)
    view.plots.places["spectrum"].getViewBox().sigRangeChangedManually.emit([True, True])
    user.settle()
    assert view.plots.drawn[view.plots.places["sliding"]].image.ranges[1] == pytest.approx((2800, 3200))
    monkeypatch.setattr("vclass.gui.photometry.saving.ask_to_save", lambda *_: tmp_path / "a.svg")
    view.save_menu.figures["inspect"].trigger()
    user.settle()
    assert "<!-- 3200 -->" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_one_visit_in_another_band_and_unit(user, view, tmp_path, monkeypatch):
    user.click(view.toggle)
    user.choose(view.tools.plotting.unit, "period")
    user.choose(view.tools.plotting.part, "Visit 2")
    user.settle()
    enter(user, view.tools.frequencies.band, "5000, 7000")
    assert len(view.shown.curve.time_s) == 600
    assert view.tools.frequencies.table.item(0, 1).text().startswith("166.6")
    user.click(view.tools.frequencies.fit)
    user.settle()
    monkeypatch.setattr("vclass.gui.photometry.saving.ask_to_save", lambda *_: tmp_path / "f.csv")
    view.save_menu.tables["Frequencies"].trigger()
    user.settle()
    assert [round(float(row["amplitude_ppt"])) for row in read_csv(tmp_path / "f.csv")] == [4]
    assert user.session.store.events.state(1).solution is None
    user.menu("Item", "Classify each visit")
    assert user.dialog().findChild(TextTable).item(1, 3).text() == "pulsator"


@pytest.mark.parametrize("task", ["pulsation", "variability", "periodic"])
def test_every_tool_works_under_every_task(user, tmp_path, task):
    with Project(tmp_path / "p.vclass", task) as project:
        project.add(write_columns(tmp_path / "a.csv", "bjd,flux_ppt", 2459000.5 + TIME_S / 86400, sine_ppt()))
    user.open(tmp_path / "p.vclass")
    view = user.inspect.view
    tools = view.tools
    user.click(view.toggle)
    user.click(tools.frequencies.fit_all)
    user.settle()
    assert fitted(view) == pytest.approx([3000], abs=0.5)
    tools.setCurrentWidget(tools.folding)
    enter(user, view.period.typed, "666.67 s")
    assert view.shown.folded.frequency_uhz == pytest.approx(1500, rel=1e-4)
    tools.setCurrentWidget(tools.cleaning)
    enter(user, tools.cleaning.fields["clip_sigma"], "6")
    tools.cleaning.add_masks(user.session.row, [[0, 290]])
    user.settle()
    tools.setCurrentWidget(tools.search)
    enter(user, tools.search.fields["band_uhz"], "2000, 4000")
    assert (len(view.shown.curve.time_s), view.shown.curve.edits.clip_sigma) == (590, 6)
    assert view.shown.curve.edits.band_uhz == (2000, 4000)
    for number in range(tools.plotting.last.count()):
        user.choose(tools.plotting.last, tools.plotting.last.itemText(number))
        user.settle()
        drawn = view.plots.drawn[view.plots.plots[-1]]
        assert drawn.layers or drawn.image or drawn.remark


def test_the_window_reaches_the_store_only_through_the_session():
    sources = (ROOT / "vclass" / "gui").rglob("*.py")
    assert [path.name for path in sources if re.search(r"\._?store\b", path.read_text(encoding="utf-8"))] == []
