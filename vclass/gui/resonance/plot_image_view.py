"""Somebody's plot of an angle, beside what the model sees of it."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from vclass.core.figures.thumbnails import Thumbnail
from vclass.core.items import Array
from vclass.gui.resonance.figure_view import FigureView
from vclass.gui.widgets.controls import button, combo_box
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.text import ErrorLabel, text_label
from vclass.gui.widgets.thumbnail_plot import ThumbnailPlot
from vclass.resonance.analysis.images import plot_of
from vclass.resonance.analysis.plots.plot import Plot
from vclass.resonance.angles import AngleImage
from vclass.resonance.axis_range import parse_range, range_text
from vclass.resonance.charts import MODEL_AXES
from vclass.resonance.descriptions import describe_plot
from vclass.resonance.options import RANGES
from vclass.workflows.session import Session

AUTOMATIC = "automatic"


class PlotImageView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._image: AngleImage | None = None
        self.words = text_label(wrap=True)
        self.problem = ErrorLabel()
        self.original = FigureView()
        self.original.panel_clicked.connect(self._set_panel)
        self._model_input = ThumbnailPlot()
        self._model_input.set_labels(*MODEL_AXES)
        self._model_input.axes.getAxis("left").setTickSpacing(levels=[(90, 0)])
        self.axis = combo_box([AUTOMATIC, *RANGES], self._set_range, "Choose one, or type LOW..HIGH and press Enter")
        self.axis_text = QLineEdit()
        self.axis.setLineEdit(self.axis_text)
        self.axis.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.axis.setMinimumContentsLength(12)
        self.axis_text.returnPressed.connect(self._range_typed)
        self.for_all = button("Same for all listed", self._apply_to_all, "Give them this plot's panel and axis")
        pair = row(self.original, self._model_input)
        pair.setStretch(0, 3)
        pair.setStretch(1, 2)
        controls = row(text_label("This plot's angle axis runs"), self.axis, self.for_all, None)
        self.setLayout(column(self.words, self.problem, pair, controls, grow=pair))

    def show_image(self, image: AngleImage, ink: Array) -> None:
        self._image, plot = image, plot_of(image)
        self.problem.show_message()
        self.words.setText(describe_plot(plot))
        self.words.setVisible(not plot.skip_reason and plot.axis not in ("partial", "assumed"))  # the head has those
        self.original.show_figure(image.pixels, plot)
        self._model_input.setVisible(not plot.skip_reason)
        self._model_input.show_thumbnail(Thumbnail(ink, (0, 1), (0, 360)))
        self.axis.setEditText(_range_of(image) or AUTOMATIC)

    def clear(self) -> None:
        self._image = None
        self.words.clear()
        self.original.show_figure(None, Plot([]))
        self._model_input.show_thumbnail(None)

    def _set_panel(self, number: int) -> None:
        self._session.items.edit(self._session.selected_rows, {"panel": number})

    def _range_typed(self) -> None:
        if self.axis.findText(self.axis.currentText()) < 0:  # for one of its own, the box signals by itself
            self._set_range()

    def _set_range(self) -> None:
        text = self.axis.currentText().strip()
        try:
            angle_range = "" if text in ("", AUTOMATIC) else range_text(*parse_range(text))
        except ValueError as error:
            self.problem.show_message(f"The range {error}.")
            return
        self.axis.clearFocus()
        self._session.items.edit(self._session.selected_rows, {"angle_range": angle_range})

    def _apply_to_all(self) -> None:
        if self._image:
            edits = {"angle_range": _range_of(self._image), "panel": self._image.panel}
            self._session.items.edit(self._session.order.tolist(), edits)


def _range_of(image: AngleImage) -> str:
    return range_text(*image.range_deg) if image.range_deg else ""
