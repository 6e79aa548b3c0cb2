"""The clones among the listed items, summed up by body."""

import shiboken6
from PySide6.QtWidgets import QSpinBox, QWidget

from vclass.core.items import Cell
from vclass.core.progress import Progress
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.file_dialogs import TABLES, ask_to_save
from vclass.gui.widgets.layouts import row
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable
from vclass.resonance.arguments.titles import split_names, title_of
from vclass.resonance.clones import CLONE_TYPES, USED_COLUMNS, clone_records
from vclass.sciences.targets import check_output
from vclass.tables.writers import write_table
from vclass.workflows.session import Session

BY_NAME, BY_START = "names without the clone's number", "the start of the names"
HEADER = ["Group", "Clones", "Classed", "Resonant", "Throughout", "Lost", "Share of the clones that librate in"]
MAX_SHOWN = 2000


class ClonesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Clones of the listed items")
        self._session = session
        self._records: list[dict[str, Cell]] = []
        self._groups: list[dict[str, Cell]] = []
        columns = [name for name, column in session.columns.by_name.items() if column.catalogue]
        self.by = combo_box([BY_NAME, BY_START, *columns, "tags", "source"], self._group)
        self.length = QSpinBox(minimum=1, maximum=80, value=8, suffix=" characters")
        self.length.valueChanged.connect(self._group)
        self.table = TextTable("Reading the items…")
        self.save = button("Save table…", self._save)
        self.lay_out(row(text_label("Group by"), self.by, self.length, None, self.save), self.table, grow=self.table)
        self.resize(860, 440)
        self._group()
        rows, names = session.order, [*USED_COLUMNS, *columns, "tags"]
        session.outputs.read_records(rows, names, self._arrived)

    def _arrived(self, records: list[dict[str, Cell]]) -> None:
        if shiboken6.isValid(self):
            self._records = records
            self._group()

    def _group(self) -> None:
        by = {0: "", 1: str(self.length.value())}.get(self.by.currentIndex(), self.by.currentText())
        self.length.setVisible(self.by.currentIndex() == 1)
        self._groups = clone_records(self._records, by)
        self.save.setEnabled(bool(self._groups))
        self.table.fill([HEADER, *map(_cells, self._groups[:MAX_SHOWN])])

    def _save(self) -> None:
        session, groups = self._session, self._groups
        if not (
            path := ask_to_save(
                self, "Save the table", session.path.with_name(f"{session.path.stem}-clones.csv"), TABLES
            )
        ):
            return

        def work(_: Progress) -> str:
            check_output(path, session.input_files(), CLONE_TYPES)
            write_table(path, CLONE_TYPES, groups)
            return f"Wrote {path}."

        session.jobs.start("Saving", work)


def _cells(group: dict[str, Cell]) -> list[str]:
    shares = ["" if group[name] is None else f"{group[name]:.0%}" for name in ("resonant_share", "libration_share")]
    pairs = (text.rpartition("=") for text in split_names(str(group["resonances"] or "")))
    resonances = ",  ".join(f"{title_of(name)} {float(share):.0%}" for name, _, share in pairs)
    return [str(group["group"]), str(group["clones"]), str(group["classed"]), *shares, str(group["lost"]), resonances]
