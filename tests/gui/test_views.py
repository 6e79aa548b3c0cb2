"""A science with no entry in the table of views gets the generic ones."""

import pytest
from making import labels_of
from PySide6.QtWidgets import QLabel

from vclass import Project
from vclass.gui.science_views import ThumbnailView
from vclass.gui.shell.workspace import TABS
from vclass.gui.views import VIEWS, hidden_fields
from vclass.tasks import TASKS, own_task


@pytest.fixture
def no_photometry_views(monkeypatch):
    monkeypatch.delitem(VIEWS, "photometry")


@pytest.mark.usefixtures("no_photometry_views")
def test_the_generic_view_shows_the_thumbnail_with_labelled_axes(user, project):
    user.open(project.store.path)
    assert isinstance(user.inspect.view, ThumbnailView)
    plot = user.inspect.view.plot
    assert plot.axes.getAxis("bottom").labelText == "Frequency (µHz)"
    assert plot.axes.getAxis("left").labelText == "Amplitude (ppt)"
    first_top = plot.picture.y_values[1]
    user.press("0")
    user.settle()
    assert labels_of(project) == {"star0": "nov"}
    assert plot.picture.y_values[1] > first_top  # star1 pulsates


@pytest.mark.usefixtures("no_photometry_views")
def test_the_generic_map_starts_on_columns_that_have_values(user, project):
    user.open(project.store.path)
    user.show_tab("Map")
    user.settle()
    assert not any(box.currentText().startswith("embedding") for box in user.map.axes)
    assert len(user.map.points.rows) > 0


def test_every_panel_opens_for_an_unknown_kind_of_item(user, tmp_path):
    Project(tmp_path / "p.vclass", own_task("toy", ["round", "square"], ("shape",))).close()
    user.open(tmp_path / "p.vclass")
    for title in TABS:
        user.show_tab(title)
        user.settle()
    for name in ("Generate", "Train"):
        user.window.show_dock(name)
    assert "No generator" in user.generate.findChild(QLabel).text()
    assert "No network" in user.train.findChild(QLabel).text()
    assert "&Item" not in [action.text() for action in user.window.menuBar().actions() if action.isVisible()]


def test_a_science_hides_the_fields_of_the_others():
    assert {"angle", "image_size"} <= hidden_fields(TASKS["pulsation"])
    assert hidden_fields(TASKS["secular"]) == {"value_kind", "join"}
