"""An evaluation on screen: the scores beside the rule's, and the confusion matrix."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vclass.gui.widgets.layouts import column
from vclass.gui.widgets.text import text_label
from vclass.gui.widgets.text_table import TextTable
from vclass.learning.evaluation import Evaluation
from vclass.workflows.models.evaluate import score_rows


class ScoresView(QWidget):
    cell_opened = Signal(object, str)
    """The places of a cell's items, and what they have in common."""

    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.scores = TextTable("No scores yet. Press Evaluate.")
        self.confusion = TextTable("It follows with the scores.")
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
        self.evaluation = evaluation
        scores = evaluation.scores
        left_out = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in evaluation.left_out.items())
        note = f"Left out: {left_out or 'none'}."
        if evaluation.rule is None:
            note += " The rule can judge none of these items."
        self._note.setText(note)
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
