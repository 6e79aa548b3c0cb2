"""Inspecting stars of the task `periodic`."""

import pytest
from making_stars import RRAB_PERIOD_D, survey_rows, write_survey
from PySide6.QtCore import Qt

from vclass.gui.dialogs.import_dialog import ImportDialog
from vclass.workflows.session.state import Sort


@pytest.fixture
def view(user, tmp_path):
    user.window.open_paths([write_survey(tmp_path / "survey.csv", survey_rows())])
    dialog = user.dialog(ImportDialog)
    user.until(lambda: dialog.preview)
    assert dialog.task.currentText().endswith("(periodic)")
    user.confirm(dialog)
    user.until(lambda: user.inspect.view.shown)
    return user.inspect.view


def test_a_key_steps_through_the_periods_and_undo_goes_back(user, view):
    def period_d():
        user.settle()
        return user.session.record(0)["period_d"]

    assert period_d() == pytest.approx(RRAB_PERIOD_D, rel=1e-4)
    user.press("P")
    assert period_d() == pytest.approx(2 * RRAB_PERIOD_D, rel=1e-4)
    assert view.period.choice.currentText().startswith("×2")
    user.press("P")
    assert period_d() == pytest.approx(RRAB_PERIOD_D / 2, rel=1e-4)
    user.press("Z", modifier=Qt.KeyboardModifier.ControlModifier)
    assert period_d() == pytest.approx(2 * RRAB_PERIOD_D, rel=1e-4)
    user.press("P", modifier=Qt.KeyboardModifier.ShiftModifier)
    assert period_d() == pytest.approx(RRAB_PERIOD_D, rel=1e-4)
    assert view.shown.star.edits.period_d is None


def test_a_typed_period_is_judged_and_nonsense_is_refused(user, view):
    user.type(view.period.typed, "-3")
    user.press("Return")
    assert view.shown.star.edits.period_d is None
    user.type(view.period.typed, "7.77")
    user.press("Return")
    user.settle()
    assert view.shown.period.period_d == pytest.approx(7.77)
    assert user.session.record(0)["predicted"] != "rrab"


def test_an_audit_hides_what_follows_from_the_class_and_can_be_left(user, view):
    session = user.session
    session.filter_and_sort("", Sort("probability"))
    session.labelling.accept_in_bulk(session.order.tolist())
    user.settle()
    assert user.inspect.answer.numbers["seen"].text().strip()
    session.review.start_audit(2)
    user.settle()
    assert [user.inspect.answer.numbers[name].text().strip() for name in ("subclass", "seen")] == ["", ""]
    user.click(user.items.leave_queue)
    user.settle()
    assert (session.queue_title, session.project.blind, session.sort.column) == ("", False, "probability")


def test_a_new_filter_replaces_the_old_and_emptying_it_gives_the_keys_back(user, view):
    for word in ("eclipsing", "rrab"):
        user.press("Slash")
        user.qtbot.keyClicks(user.items.filter, word)
        user.press("Return")
    assert user.items.filter.text() == "rrab"
    user.items.filter.setFocus()
    user.items.clear_filter.trigger()
    user.press("G")
    user.settle()
    assert (user.session.where, user.grid.isVisible()) == ("", True)
