"""An evaluation on screen: scores beside the rule's, the confusion matrix, and the paper's figures."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vclass.gui.figure_view import Fitted, figure_image
from vclass.gui.jobs import Latest
from vclass.gui.session import Session
from vclass.gui.widgets import TextTable, ask_to_save, button, choice, column, row, text_label
from vclass.models.evaluation import Evaluation
from vclass.workflows.evaluate import save_paper_figures, score_rows

FIGURES = (6, 7, 9, 10)


class ScoresView(QWidget):
    cell_opened = Signal(object, str)
    """The places of a cell's items, and what they have in common."""

    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.scores, self.confusion = TextTable(), TextTable()
        self._note = text_label("Choose a model and press Evaluate.", wrap=True)
        self.confusion.cellClicked.connect(self._open_cell)
        self.setLayout(
            column(
                self._note,
                self.scores,
                text_label("Confusion matrix; click a cell to see its items."),
                self.confusion,
                margin=4,
            )
        )

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation, scores = evaluation, evaluation.scores
        left_out = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in evaluation.left_out.items())
        self._note.setText(
            f"Left out: {left_out or 'none'}." + " The rule can judge none of these items." * (evaluation.rule is None)
        )
        self.scores.fill(score_rows(evaluation))
        lines = [
            [name, *(f"{count:,}" for count in counts)]
            for name, counts in zip(scores.classes, scores.confusion, strict=True)
        ]
        self.confusion.fill([["true \\ predicted", *scores.classes], *lines])

    def _open_cell(self, line: int, place: int) -> None:
        if (evaluation := self.evaluation) and place:
            true, predicted = evaluation.scores.classes[line], evaluation.scores.classes[place - 1]
            chosen = np.flatnonzero((evaluation.true == true) & (evaluation.predicted == predicted))
            if len(chosen):
                self.cell_opened.emit(
                    [evaluation.places[n] for n in chosen], f"{true}, called {predicted} by {evaluation.model}"
                )


class PaperFigures(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._drawing = session, Latest(session.jobs, lane="other")
        self._evaluation: Evaluation | None = None
        self.figure, self.view = choice([f"Fig. {number}" for number in FIGURES], self._draw), Fitted()
        self.save = button("Save all as PDF…", self._save)
        self.setLayout(
            column(
                row(self.figure, text_label("of Boudreaux (2017), for the latest evaluation"), None, self.save),
                self.view,
                grow=self.view,
                margin=4,
            )
        )
        self.setEnabled(False)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self.setEnabled(True)
        self._draw()

    def _draw(self) -> None:
        def work(evaluation: Evaluation, number: int) -> QImage:
            from vclass.figures.paper import paper_figure

            return figure_image(paper_figure(evaluation, number))

        if evaluation := self._evaluation:
            number = FIGURES[self.figure.currentIndex()]
            self._drawing.request(lambda: work(evaluation, number), self.view.show_image)

    def _save(self) -> None:
        evaluation, jobs = self._evaluation, self._session.jobs
        if evaluation and (
            path := ask_to_save(
                self, "Save the figures", self._session.store.path.with_name("figures.pdf"), "PDF (*.pdf)"
            )
        ):
            jobs.start(
                "Drawing", lambda _: save_paper_figures(evaluation, path), lambda _: jobs.said.emit(f"Wrote {path}.")
            )
