import logging
import shutil

import pytest
from making import (
    DATA,
    TIME_S,
    labels_of,
    needs_data,
    read_csv,
    synthetic_project,
    write_columns,
    write_star,
    write_stars,
)
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser

from vclass import Project
from vclass.gui.dialogs.export_dialog import EXPORT_FORMATS, ExportDialog
from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.gui.shell.errors import log_path, start_log
from vclass.gui.widgets.text_table import TextTable
from vclass.gui.widgets.tiles import SHAPE, tile_image
from vclass.sciences.table import get_task
from vclass.sciences.thumbnails import thumbnail

CONTROL = Qt.KeyboardModifier.ControlModifier


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    user.window.dropEvent(
        QDropEvent(
            QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    return user.dialog(ImportDialog)


def test_drop_label_undo_reopen_and_export(user, stars, tmp_path):
    dialog = drop(user, stars)
    user.until(lambda: "600 points" in dialog.notes.text())
    user.confirm(dialog)
    assert user.listed == [f"star{n}" for n in range(6)]
    assert user.bar.buttons[0].probability > 0.9

    user.press("0", "Return", "U", "0", "1", "Up", "Backspace", "Right", "0")
    user.press("Z", modifier=CONTROL)
    user.settle()
    assert user.status.count.text() == "3 of 6 labelled"
    user.menu("File", "Close project")
    user.qtbot.mouseClick(user.window.start_page.recent.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(9, 9))
    user.activate()
    user.press("Y", modifier=CONTROL)
    user.press("E", modifier=CONTROL)
    user.confirm(user.dialog(ExportDialog))
    rows = read_csv(tmp_path / "stars.csv")
    assert [row["label"] for row in rows] == ["nov", "pulsator", "", "nov", "", "nov"]
    assert [row["label_origin"] for row in rows[:2]] == ["human", "accepted"]
    assert [row["unsure"] for row in rows[1:3]] == ["false", "true"]


@needs_data
@pytest.mark.parametrize(
    ("files", "task", "first"),
    [
        ("lightcurves/files/*[F8][B0][S1]*", "pulsation", None),
        ("m12-images/files/*129*", "resonance", "1296"),
        ("nu6-series/files/930.txt", "secular", "930"),
    ],
)
def test_real_files(user, tmp_path, files, task, first):
    dialog = drop(user, *sorted(DATA.glob(files)))
    user.until(dialog.confirm.isEnabled)
    user.choose(dialog.task, get_task(task).title)
    dialog.project.setText(str(tmp_path / "real"))
    user.confirm(dialog)
    user.until(lambda: user.inspect.shown_row == 1)
    predicted, name = user.session.record(0)["predicted"], user.inspect.title.text()
    user.window.grab()
    user.press("Return")
    assert first in (None, name)
    assert labels_of(user.session.project) == {name: predicted}


def test_typing_a_note_or_a_filter_labels_nothing_and_the_note_stays_with_its_item(user, project):
    project.predict()
    user.open(project.store.path)
    user.press("N", "1", "U", "Backspace", "0", "Return", "Down", "N", "7")
    user.session.go_to(4)
    user.press("Return", "Slash", "3", "Return")
    user.settle()
    assert labels_of(project) == {}
    assert user.listed == ["star3"]
    assert list(project.table()["note"][:3]) == ["10", "7", ""]
    user.press("N", "9")
    user.window.close()
    assert project.table()["note"][3] == "9"


def test_each_grid_caption_belongs_to_its_own_item_after_sorting_and_filtering(user, tmp_path):
    with synthetic_project(tmp_path / "p.vclass", "d-I", 30) as project:
        user.open(project.store.path)
        user.press("G")
        user.settle()
        user.items.table.horizontalHeader().setSortIndicator(
            user.items.model.names.index("snr"), Qt.SortOrder.DescendingOrder
        )
        user.settle()
        user.type(user.items.filter, "true_noise_ppt > 10")
        user.press("Return", "Home")
        user.settle()
        expected = project.table("true_noise_ppt > 10")
        expected.sort("snr", reverse=True)
        assert user.listed == list(expected["id"])
        assert user.listed != sorted(user.listed)
        grid = user.grid.grid
        assert len(grid.visible_positions()) > 10
        for position in grid.visible_positions():
            row = expected[position]
            share = max(row["p_nov"], row["p_pulsator"])
            id, (answer, peak, label) = grid.captions(position)
            assert (id, answer, label) == (row["id"], f"{row['predicted']} {share:.0%}", f"label: {row['label']}")
            assert not peak or float(peak.split()[0]) == pytest.approx(row["peak_uhz"], abs=1)
            picture = grid.pictures.ready[int(user.session.order[position]), "spectrum", ""]
            assert picture == tile_image(thumbnail(project.item(row["id"]).data, "spectrum", SHAPE))


def test_many_tiles_are_labelled_as_one_step(user, project):
    user.open(project.store.path)
    user.press("G")
    grid = user.grid.grid
    for position, modifier in (
        (1, Qt.KeyboardModifier.NoModifier),
        (3, Qt.KeyboardModifier.ShiftModifier),
        (2, CONTROL),
    ):
        user.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, modifier, grid.cell_rect(position).center())
    user.click(user.bar.buttons[1])
    assert labels_of(project) == {"star1": "pulsator", "star3": "pulsator"}
    assert user.session.position == 4
    user.press("Z", modifier=CONTROL)
    assert labels_of(project) == {}


def test_a_failed_write_is_shown_at_once_and_does_not_advance(user, project):
    user.open(project.store.path)
    user.session.store.database.value("PRAGMA query_only = ON")
    user.press("1")
    assert "Not saved" in user.error()
    assert user.session.position == 0
    assert user.session.record(0)["label"] is None


def test_a_note_that_cannot_be_written_is_kept_until_it_can(user, project, monkeypatch):
    user.open(project.store.path)
    user.session.store.database.value("PRAGMA query_only = ON")
    user.type(user.bar.note, "look again")
    user.session.go_to(1)
    assert "Not saved" in user.error()
    assert user.bar.note.text() == ""
    user.session.go_to(0)
    assert user.bar.note.text() == "look again"
    assert "note not saved" in user.bar.summary.text()
    with monkeypatch.context() as patch:
        patch.setattr("vclass.gui.shell.main_window.confirmed", lambda _, question, yes: "look again" not in question)
        assert not user.window.close_project()
    user.error()
    user.session.store.database.value("PRAGMA query_only = OFF")
    assert user.window.close_project()
    assert project.table()["note"][0] == "look again"


def test_what_a_command_writes_shows_in_the_window(user, project, run, tmp_path):
    user.open(project.store.path)
    run("label", project.store.path, "star2", "nov")
    run("import", project.store.path, write_star(tmp_path / "late.csv"))
    user.until(lambda: len(user.listed) == 7 and user.session.record(2)["label"] == "nov")
    assert user.session.position == 0


def test_the_import_preview_asks_and_one_answer_serves_the_folder(user, tmp_path):
    for n in range(2):
        write_columns(tmp_path / "hours" / f"{n}.csv", "t,flux", TIME_S / 3600, 1 + TIME_S % (7 + n) / 1e3)
    dialog = drop(user, tmp_path / "hours")
    user.until(lambda: "“Time unit”" in dialog.problem.text())
    assert not dialog.confirm.isEnabled()
    user.choose(dialog.options.fields["time_unit"][0], "h")
    user.confirm(dialog)
    assert [user.session.store.items.load(row).data.cadence_s for row in (1, 2)] == pytest.approx([30, 30])


def test_broken_files_are_listed_and_the_rest_come_in(user, tmp_path):
    folder = write_stars(tmp_path / "stars", 1000)
    for n in range(0, 1000, 20):
        (folder / f"star{n}.csv").write_text("")
    dialog = drop(user, folder)
    user.until(dialog.confirm.isEnabled)
    user.click(dialog.confirm)
    lines = user.dialog().findChild(QPlainTextEdit).toPlainText().splitlines()
    assert len(lines) == 50
    assert lines[0].endswith("star0.csv: the file is empty")
    assert user.session.columns.count == 950


def test_label_conflicts_are_shown_before_they_are_imported(user, project, tmp_path):
    project.label("star0", 1)
    user.open(project.store.path)
    user.session.project_jobs.import_labels(
        write_columns(tmp_path / "l.csv", "id,label", ["star0", "star1", "ghost"], [0, 1, 1])
    )
    dialog = user.dialog()
    assert "ghost" in dialog.findChild(QPlainTextEdit).toPlainText()
    assert labels_of(project) == {"star0": "pulsator"}
    user.confirm(dialog)
    user.press("Home")
    assert labels_of(project) == {"star1": "pulsator"}
    assert "Conflict: pulsator (ada) against nov (ada)" in user.bar.summary.text()


def test_markup_in_an_id_shows_as_typed(user, tmp_path):
    with Project(tmp_path / "p.vclass", "pulsation") as project:
        project.add(write_star(tmp_path / "s.csv"), object="<b>a&b</b>")
    user.open(tmp_path / "p.vclass")
    assert user.inspect.title.text() == "<b>a&b</b>"
    assert user.inspect.title.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;a&amp;b" in user.items.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_every_kind_of_export(user, project, tmp_path):
    project.import_labels(write_columns(tmp_path / "status", "", ["star0"], [2.4], [0.1], [0.1], [9.0], [0]))
    user.open(project.store.path)
    for title, (_, suffix) in EXPORT_FORMATS.items():
        user.menu("File", "Export")
        dialog = user.dialog(ExportDialog)
        user.choose(dialog.format, title)
        user.confirm(dialog)
        assert (tmp_path / f"stars{suffix}").exists()


def test_the_demo_the_keys_and_the_manual(user):
    user.click(user.window.start_page.demos["resonance"])
    user.until(lambda: user.window.workspace and user.inspect.shown_row)
    user.activate()
    assert user.session.record(0)["predicted"] in user.session.task.class_names
    user.press("Question")
    dialog = user.dialog()
    assert dialog.findChild(TextTable).item(6, 0).text() == "Enter"
    dialog.reject()
    user.menu("Help", "Manual")
    assert "first hour" in user.window.findChild(QTextBrowser).toPlainText()


def test_it_fits_a_small_screen_and_remembers_its_layout(user, project):
    user.open(project.store.path)
    for page in range(4):
        user.tabs.setCurrentIndex(page)
    user.tabs.setCurrentIndex(0)
    user.click(user.inspect.view.toggle)
    for name in ("Generate", "Train"):
        user.window.show_dock(name)
        user.settle()
    minimum = user.window.minimumSizeHint()
    assert minimum.width() <= 1366
    assert minimum.height() <= 720
    user.open(shutil.copy(project.store.path, project.store.path.with_name("other.vclass")))
    assert user.window.docks["Train"].isVisible()


def test_a_damaged_project_and_an_unexpected_error_show_a_dialog(user, tmp_path):
    (tmp_path / "bad.vclass").write_text("notes")
    user.window.open_paths([tmp_path / "bad.vclass"])
    assert "not a vclass project" in user.error()
    handler = start_log()
    user.window.jobs.start("Dividing", lambda progress: 1 / 0)
    assert str(log_path()) in user.error()
    logging.getLogger("vclass").removeHandler(handler)
    handler.close()
    assert "ZeroDivisionError" in log_path().read_text()
