"""Inspecting stars of the task `periodic`."""

import pytest
from making_stars import RRAB_PERIOD_D, survey_rows, write_survey
from PySide6.QtCore import Qt

from vclass.gui.dialogs.import_dialog import ImportDialog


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
