"""Looking up and fetching in the window, against the server on loopback."""

import pytest
from archive_server import RR_LYR, beside
from making import tess_file
from making_stars import survey_rows, write_survey
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from vclass import Project
from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.gui.dialogs.lookup_dialog import LookupDialog
from vclass.gui.shell.fetch_box import FetchBox
from vclass.gui.widgets.image_view import ImageView
from vclass.photometry.data.units import CYCLES_PER_DAY


@pytest.fixture
def known(user, tmp_path, archives):
    archives.add_star("star0", (20.0, 5.0), 15.0, ("RRAB", 0.61))
    archives.add_star("star1", (21.0, 5.0), 16.0, colour=1.2)
    archives.add_star("bright", beside((21.0, 5.0), 4), 13.0)
    with Project(tmp_path / "p.vclass", "periodic") as project:
        project.add(write_survey(tmp_path / "survey.csv", survey_rows()))
    user.open(tmp_path / "p.vclass")
    return user.inspect.view.known


@pytest.fixture
def notices(monkeypatch):
    shown = []
    monkeypatch.setattr("vclass.gui.widgets.message_boxes.confirmed", lambda _, text, yes: not shown.append(text))
    return shown


def look_up(user):
    user.menu("File", "Look up")
    user.confirm(user.dialog(LookupDialog))


def test_inspect_says_what_is_known_and_folds_on_it(user, known, archives):
    assert not known.isVisible()
    assert archives.asked == []
    look_up(user)
    assert known.words.text().startswith("Known: RRAB, 0.61 d (VSX)")
    user.press("C")
    assert user.inspect.view.shown.frequency_uhz * CYCLES_PER_DAY == pytest.approx(1 / 0.61)
    user.press("Down")
    user.settle()
    assert known.words.text().startswith("Not in VSX")
    assert "A neighbour of G 13.0 at 4″" in known.warning.text()
    user.press("Z", modifier=Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert not known.isVisible()


def test_blind_labelling_hides_all_of_it(user, known):
    look_up(user)
    user.menu("Review", "Label blind")
    user.settle()
    assert not known.isVisible()
    assert not [name for name in user.session.columns.by_name if name.startswith(("vsx", "gaia", "simbad"))]


def test_the_window_works_while_a_service_keeps_silent(user, known, archives):
    archives.faults["xmatch"] = "slow"
    user.menu("File", "Look up")
    user.click(user.dialog(LookupDialog).confirm)
    user.until(lambda: "xmatch" in archives.asked[-1] if archives.asked else False)
    user.activate()
    user.press("1")
    assert user.session.record(0)["label"]
    for job in user.session.jobs.running:
        job.cancel()
    user.settle()
    assert "looked_up" not in user.session.columns.by_name


def test_a_service_that_is_down_gives_a_message(user, known, archives):
    archives.faults["xmatch"] = 503
    look_up(user)
    assert "503" in user.error()


def test_the_picture_is_asked_for_once(user, known, archives, notices):
    look_up(user)
    for _ in range(2):
        user.click(known.field)
        assert user.dialog().findChild(ImageView)
        user.dialog().reject()
    assert len(notices) == sum("hips2fits" in request for request in archives.asked) == 1


def test_the_map_offers_the_colour_magnitude_diagram(user, known):
    look_up(user)
    user.show_tab("Map")
    user.click(user.map.diagram)
    user.settle()
    assert [box.currentText() for box in user.map.axes] == ["gaia_bp_rp", "gaia_absolute_g_mag"]
    assert user.map.flips[1].isChecked()


def test_the_start_page_fetches_and_imports(user, archives, notices, tmp_path, monkeypatch):
    archives.add_file("7", RR_LYR, "s1-lc.fits", tess_file(7, 1))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "new"))
    box = user.window.findChild(FetchBox)
    user.type(box.names, "RR Lyr, Nowhere")
    user.click(box.go)
    offer = user.dialog()
    assert "MAST" in notices[0]
    assert not (tmp_path / "new").exists()
    user.click(offer.confirm)
    user.confirm(user.dialog(ImportDialog))
    assert user.listed == ["TIC 7"]
