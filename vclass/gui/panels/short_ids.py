"""The listed ids, shortened to a width."""

from PySide6.QtGui import QFontMetrics

from vclass.core.short_ids import shortened
from vclass.workflows.session import Session

MAX_CACHED = 2000


class ShortIds:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[tuple[str, int], str] = {}
        session.order_changed.connect(self._known.clear)

    def at(self, position: int, metrics: QFontMetrics, width: int) -> str:
        id = str(self._session.record(position)["id"])
        if metrics.horizontalAdvance(id) <= width:
            return id
        if len(self._known) > MAX_CACHED:
            self._known.clear()
        if (id, width) not in self._known:
            # Ids of another form, as from another survey, would leave nothing shared.
            alike = [other for other in self._session.ids_near(position) if other[:3] == id[:3]]
            self._known[id, width] = shortened(id, alike, lambda text: metrics.horizontalAdvance(text) <= width)
        return self._known[id, width]
