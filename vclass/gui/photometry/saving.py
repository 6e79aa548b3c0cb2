"""The menu that saves a star's figures and tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from vclass.core.progress import Progress
from vclass.gui.widgets.file_dialogs import FIGURES, TABLES, ask_to_save, file_stem
from vclass.photometry.plots.inspection import Inspection
from vclass.photometry.plots.views import VIEWS
from vclass.photometry.sines.frequency_table import SolutionFiles
from vclass.photometry.stars import save_figure
from vclass.workflows.session import Session

_TABLES = {
    "Frequencies": ("frequencies", "frequencies.csv", TABLES),
    "Frequencies as LaTeX": ("frequencies", "frequencies.tex", "LaTeX (*.tex)"),
    "Spectrum": ("spectrum", "spectrum.csv", TABLES),
    "Fit and residuals": ("fit", "fit.csv", TABLES),
}


class SaveMenu(QMenu):
    def __init__(
        self, parent: QWidget, session: Session, current: Callable[[], tuple[Inspection | None, list[list[str]]]]
    ) -> None:
        """`current` gives what is on screen, and its views row by row."""
        super().__init__(parent)
        self._parent, self._session, self._current = parent, session, current
        titles = {"inspect": "Inspect as a whole"} | {name: view.title for name, view in VIEWS.items()}
        self.figures = {
            view: self.addAction(f"Figure: {title}…", partial(self._save_figure, view))
            for view, title in titles.items()
        }
        self.addSeparator()
        self.tables = {title: self.addAction(f"Table: {title}…", partial(self._save_table, title)) for title in _TABLES}
        self.aboutToShow.connect(self._enable)

    def _enable(self) -> None:
        shown, _ = self._current()
        for action in self.figures.values():
            action.setEnabled(shown is not None)
        for title, action in self.tables.items():
            action.setEnabled(bool(shown and (shown.has_modes or (title == "Spectrum" and shown.solved))))
        self.figures["residuals"].setEnabled(bool(shown and shown.has_modes))
        self.figures["echelle"].setEnabled(bool(shown and shown.has_modes))

    def _save_figure(self, view: str) -> None:
        shown, rows = self._current()
        if shown and (path := self._ask(shown, "Save the figure", f"{view}.pdf", FIGURES)):
            self._write(path, lambda inputs: save_figure(path, shown, view, inputs, rows))

    def _save_table(self, title: str) -> None:
        (table, name, filters), (shown, _) = _TABLES[title], self._current()
        if shown and (star := shown.solved) and (path := self._ask(shown, "Save the table", name, filters)):
            files = SolutionFiles(**{table: path})

            def save(inputs: list[str]) -> None:
                files.check(inputs)
                files.write([star])

            self._write(path, save)

    def _ask(self, shown: Inspection, title: str, name: str, filters: str) -> Path | None:
        stem = file_stem(shown.item.id)
        return ask_to_save(self._parent, title, self._session.path.with_name(f"{stem}-{name}"), filters)

    def _write(self, path: Path, save: Callable[[list[str]], None]) -> None:
        def work(progress: Progress) -> str:
            save(self._session.input_files())
            return f"Wrote {path}."

        self._session.jobs.start("Saving", work)
