from making import labels_of, write_columns
from PySide6.QtCore import Qt

from vclass.gui.dialogs.catalogue_dialog import CatalogueDialog
from vclass.gui.dialogs.reread_dialog import RereadDialog

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_delete_removes_the_item_and_undo_brings_it_back(user, project):
    user.open(project.store.path)
    user.press("0", "Delete", "0")
    user.settle()
    assert labels_of(project) == {"star0": "nov", "star2": "nov"}
    assert user.status.count.text() == "2 of 5 labelled"
    user.press("Z", "Z", modifier=CONTROL)
    user.settle()
    assert user.listed == [f"star{n}" for n in range(6)]


def test_undoing_the_import_leaves_an_empty_window_that_works(user, project):
    user.open(project.store.path)
    user.press("Z", modifier=CONTROL)
    user.settle()
    assert user.listed == []
    user.press("0", "Delete", "Return")
    for index in range(user.tabs.count()):
        user.tabs.setCurrentIndex(index)
        user.settle()
    user.press("Y", modifier=CONTROL)
    user.settle()
    assert len(user.listed) == 6


def test_a_catalogue_shows_its_matches_first(user, project, tmp_path):
    user.open(project.store.path)
    user.menu("File", "Add catalogue")
    dialog = user.dialog(CatalogueDialog)
    dialog.path.setText(str(write_columns(tmp_path / "c.csv", "name,teff", ["star0"], [29000])))
    user.confirm(dialog)
    assert "teff" not in project.table().colnames
    user.confirm(user.dialog())
    assert user.session.record(0)["teff"] == 29000


def test_reading_again_from_the_menu(user, project):
    user.open(project.store.path)
    user.press("Down")
    user.menu("Item", "Read again")
    dialog = user.dialog(RereadDialog)
    user.choose(dialog.options.fields["value_kind"][0], "mag")
    user.confirm(dialog)
    assert user.session.record(1)["peak_ppt"] < 5.9
    assert any("mag" in note for note in project.item("star1").reading)
