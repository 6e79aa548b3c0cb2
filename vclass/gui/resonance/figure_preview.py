"""The import preview of a figure, in which its panel is marked for all the files."""

from vclass.core.items import Item
from vclass.gui.resonance.figure_view import FigureView
from vclass.gui.science_views import ImportPreview
from vclass.gui.widgets.layouts import column
from vclass.gui.widgets.text import text_label
from vclass.resonance.analysis.images import plot_of
from vclass.resonance.analysis.plots.plot import Plot
from vclass.resonance.angles import AngleImage
from vclass.resonance.descriptions import describe_plot


class FigurePreview(ImportPreview):
    def __init__(self) -> None:
        super().__init__()
        self.figure = FigureView()
        self.figure.panel_clicked.connect(lambda number: self.answered.emit("panel", str(number)))
        self.words = text_label(wrap=True)
        self.setLayout(column(self.figure, self.words, grow=self.figure))

    def prepare(self, item: Item) -> tuple[AngleImage, Plot] | None:
        return (item.data, plot_of(item.data)) if isinstance(item.data, AngleImage) else None

    def show_prepared(self, prepared: tuple[AngleImage, Plot]) -> None:
        image, plot = prepared
        self.figure.show_figure(image.pixels, plot)
        self.words.setText(describe_plot(plot))
