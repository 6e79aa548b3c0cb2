"""The session's threads and timers, on Qt's event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from vclass.workflows.session.scheduler import POOL_SIZES


class QtScheduler(QObject):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pools = {name: ThreadPoolExecutor(size, f"vclass-{name}") for name, size in POOL_SIZES.items()}
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, callback: Callable[[], None]) -> None:
        callback()

    def submit(self, pool: str, work: Callable[[], None]) -> None:
        self._pools[pool].submit(work)

    def post(self, callback: Callable[[], None]) -> None:
        self._posted.emit(callback)

    def timer(self, interval_ms: int, callback: Callable[[], None], repeat: bool = False) -> QTimer:
        timer = QTimer(self, interval=interval_ms, singleShot=not repeat)
        timer.timeout.connect(callback)
        return timer

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
