"""The controls that edit a light curve or a star: masks, clipping, detrending, and where to search."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.core.errors import UsageError
from vclass.core.parameters import ParameterError
from vclass.gui.photometry.marks import POINTS, STRETCH
from vclass.gui.widgets.controls import button, check_box, combo_box, text_field
from vclass.gui.widgets.drag_view import PAN
from vclass.gui.widgets.layouts import Part, row
from vclass.gui.widgets.message_boxes import confirmed
from vclass.gui.widgets.text import text_label
from vclass.photometry.data.editing import with_masks
from vclass.photometry.data.edits import NO_EDITS, PROJECT_EDITS, Mask, StarEdits
from vclass.photometry.plots.inspection import photometry_of
from vclass.sciences.protocol import MASKS, Edits
from vclass.workflows.session import Session


class _EditPanel(QWidget):
    """A field for each of some edits. An empty one takes its edit back."""

    refused = Signal(object)

    def __init__(self, session: Session, names: tuple[str, ...], width: int) -> None:
        super().__init__()
        self._session, self._specs = session, StarEdits.specs()
        self._row: int | None = None
        self.fields = {
            name: text_field("default", partial(self._apply, name), self._specs[name].help, width) for name in names
        }

    def _lay_out(self, before: list[Part], after: list[Part]) -> None:
        titled = [part for name, field in self.fields.items() for part in (text_label(self._specs[name].title), field)]
        layout = row(*before, *titled, *after, None)
        layout.setContentsMargins(4, 4, 4, 4)
        self.setLayout(layout)

    def show_row(self, row: int | None) -> None:
        self._row = row
        own, shared = (
            StarEdits.of(edits)
            for edits in (self._session.items.edits(row) if row else {}, self._session.items.edits())
        )
        for name, field in self.fields.items():
            field.setText(_in_field(getattr(own, name)))
            field.setPlaceholderText(_in_field(getattr(shared, name)) or "default")
        self.setEnabled(row is not None)

    def _with_typed(self, use: Callable[[Edits], object], *names: str) -> None:
        try:
            edits = NO_EDITS.changed({name: self.fields[name].text().strip() or None for name in names})
        except ParameterError as error:
            self.refused.emit(" ".join(f"{self._specs[name].title}: {why}." for name, why in error.problems.items()))
        else:
            use({name: getattr(edits, name) for name in names})

    def _edit(self, edits: Edits, title: str = "") -> None:
        if self._row:
            self._session.items.edit([self._row], edits, title)

    def _apply(self, name: str, text: str) -> None:
        self._with_typed(self._edit, name)


def _in_field(value: float | str | tuple[float, ...] | None) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else ", ".join(f"{part:g}" for part in (value if isinstance(value, tuple) else [value]))


class CleaningPanel(_EditPanel):
    mode_chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, ("clip_sigma", "detrend_h"), 4)
        tip = "Shift-drag always masks a stretch, and Ctrl-drag points"
        self.mode = combo_box([PAN, STRETCH, POINTS], lambda: self.mode_chosen.emit(self.mode.currentText()), tip)
        self.unmask = button("Unmask all", lambda: self._edit({MASKS: None}, "unmasking"))
        for_all = partial(self._with_typed, self._apply_to_all, *self.fields)
        self.for_all = button("Use for all…", for_all, "Give every item this clipping and detrending")
        self._lay_out([text_label("Drag to"), self.mode, self.unmask], [self.for_all])

    def show_row(self, row: int | None) -> None:
        super().show_row(row)
        self.unmask.setEnabled(bool(row and self._session.items.edits(row).get(MASKS)))

    def add_masks(self, row: int, masks: list[Mask]) -> None:
        try:
            data = photometry_of(self._session.item(row, edited=False))
            edits, count = with_masks(data, self._session.items.edits(row), masks)
        except UsageError as error:
            self.refused.emit(error)
        else:
            self._session.items.edit(
                [row], edits, "masking of 1 point" if count == 1 else f"masking of {count:,} points"
            )

    def _apply_to_all(self, edits: Edits) -> None:
        rows = self._session.columns.rows().tolist()
        if confirmed(
            self,
            f"Give all {len(rows):,} items this clipping and detrending? They will be predicted again.",
            "Use for all",
        ):
            self._session.items.edit(rows, edits)


class SearchPanel(_EditPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, PROJECT_EDITS, 8)
        for field in (self.fields["band_uhz"], self.fields["period_range_d"]):
            field.setToolTip(f"{field.toolTip()}: lowest, highest")
        for_all = partial(self._with_typed, self._apply_to_project, *self.fields)
        self.for_all = button(
            "Use for the project…", for_all, "For every item that has none of its own, also later ones"
        )
        tip = "Convert Julian dates to BJD_TDB. It needs the star's position."
        self.bjd = check_box("BJD_TDB", lambda: self._edit({"bjd": self.bjd.isChecked()}), tip)
        self._lay_out([], [self.for_all, self.bjd])

    def show_row(self, row: int | None) -> None:
        super().show_row(row)
        self.bjd.setChecked(bool(row and self._session.items.edits(row).get("bjd")))

    def _apply_to_project(self, edits: Edits) -> None:
        if confirmed(self, "Search all items so? They will be predicted again.", "Use for the project"):
            self._session.items.edit_project(edits)
