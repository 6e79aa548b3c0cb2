"""What the catalogues say of the current star, and the picture of its field."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QWidget

from vclass.core.figures.colours import YELLOW
from vclass.gui.widgets.controls import button
from vclass.gui.widgets.dialog import Dialog
from vclass.gui.widgets.image_view import ImageView
from vclass.gui.widgets.layouts import column, row
from vclass.gui.widgets.message_boxes import agreed_once
from vclass.gui.widgets.text import ElidedLabel, text_label
from vclass.gui.widgets.theme import WARNING
from vclass.photometry.known import describe_known, neighbour_warning, published_period
from vclass.tables.coordinates import place_in
from vclass.workflows.session import Session


class KnownRow(QWidget):
    def __init__(self, session: Session, fold: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.period: tuple[str, float] | None = None
        self.words, self.warning = ElidedLabel(), ElidedLabel()
        self.warning.setForegroundRole(WARNING)
        self.fold = button("Fold on it (C)", fold)
        self.field = button("Field", self._ask_for_field, "A picture of the sky around this star, from the CDS")
        layout = column(row(self.words, self.fold, self.field, grow=self.words), self.warning)
        layout.setSpacing(0)
        self.setLayout(layout)
        for signal in (session.current_changed, session.order_changed, session.cells_changed, session.columns_changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        session, columns = self._session, self._session.columns
        record = {} if session.row is None or columns.blind else session.record(session.position)
        catalogue = {name: record.get(name) for name, own in columns.by_name.items() if own.catalogue}
        self.period = published_period(catalogue)
        own = f"In your catalogue: {self.period[1]:.7g} d." if self.period and self.period[0] != "vsx_period_d" else ""
        self.words.setText(f"{own}  {describe_known(record)}".strip())
        self.warning.setText(neighbour_warning(record))
        self.fold.setEnabled(self.period is not None)
        self.fold.setToolTip(
            f"Fold on {self.period[1]:.7g} d, or back" if self.period else "No catalogue gives a period"
        )
        self.field.setEnabled(place_in(catalogue) is not None)
        # The lines stay while they are empty, so that the plots do not jump from star to star.
        self.warning.setVisible("looked_up" in columns.by_name)
        self.setVisible(
            not columns.blind
            and ("looked_up" in columns.by_name or published_period(dict.fromkeys(catalogue, 1.0)) is not None)
        )

    def _ask_for_field(self) -> None:
        from vclass.workflows.online.lookup import PICTURE_PRIVACY

        session, row = self._session, self._session.row
        if row and (session.online.has_picture(row) or agreed_once(self, "pictures", PICTURE_PRIVACY, "Send")):
            title = str(session.record(session.position)["id"])
            session.online.picture(row, lambda *found: self._show_field(title, *found))

    def _show_field(self, title: str, jpeg: bytes, width_arcsec: float, aperture_arcsec: float) -> None:
        if self._session.columns.blind:
            return
        image = QImage.fromData(jpeg).convertToFormat(QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(YELLOW), 1.5, Qt.PenStyle.DashLine))
            radius = max(aperture_arcsec / width_arcsec * image.width(), 4)
            painter.drawEllipse(QPointF(image.width() / 2, image.height() / 2), radius, radius)
        dialog, view = Dialog(self, f"The field of {title}"), ImageView()
        view.show_image(image)
        caption = (
            f"Digitized Sky Survey, {width_arcsec:.0f}″ wide, north up and east to the left. On the circle, at "
            f"{aperture_arcsec:.2g}″, about half of a neighbour's light counts. "
            "A fast star has moved since the plates were taken."
        )
        dialog.lay_out(view, text_label(caption, wrap=True), grow=view)
        dialog.resize(480, 590)
        dialog.open()
