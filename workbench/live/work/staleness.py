"""The one clock that tells when something out of date has stood for so long that it must say so."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

MOMENT = 0.5  # Seconds for which what is out of date may stand without saying so. Less would flicker.


class Staleness:
    """Times one value. Once overdue it stays so until it has caught up, or a slow drag would flicker."""

    def __init__(self, parent: QObject, became_overdue: Callable[[], None]) -> None:
        self._parent, self._became_overdue = parent, became_overdue
        self._alarm: QTimer | None = None  # Most values are never late, and need none.
        self.since: float | None = None  # When the value went out of date.
        self.is_overdue = False

    def fall_behind(self, when: float) -> None:
        """Note that the value is out of date, unless it already was."""
        self.restart(when if self.since is None else self.since)

    def restart(self, since: float | None) -> None:
        """Time a value that has just arrived, and has been out of date since then. None means not yet."""
        self.since = since
        if since is None or self.is_overdue:
            return
        if self._alarm is None:
            self._alarm = QTimer(self._parent, singleShot=True)
            self._alarm.timeout.connect(self._ring)
        if not self._alarm.isActive():  # One that rings early is set again.
            self._alarm.start(max(0, round(1000 * (since + MOMENT - perf_counter())) + 1))

    def catch_up(self) -> None:
        self.since, self.is_overdue = None, False

    def _ring(self) -> None:
        if self.since is not None and perf_counter() >= self.since + MOMENT:
            self.is_overdue = True
            self._became_overdue()
        else:
            self.restart(self.since)
