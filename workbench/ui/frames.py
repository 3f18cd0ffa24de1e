"""Decides when the window draws: at most at the display's rate, and only when something has changed."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer

from workbench.live.bench import Bench

_SHORTEST_GAP = 0.014  # Seconds between frames.
_WAIT_FOR_FIT = 0.008  # A quick fit is worth waiting for, so that a point and its boundary move together.


class FrameClock(QObject):
    def __init__(self, bench: Bench, draw: Callable[[], None]) -> None:
        super().__init__(bench)
        self._bench, self._draw = bench, draw
        self._last = 0.0
        self._asked: float | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)
        bench.changed.connect(self.request)

    @property
    def pending(self) -> bool:
        return self._asked is not None

    def request(self) -> None:
        now = perf_counter()
        self._asked = self._asked or now
        due = self._last + _SHORTEST_GAP
        if self._bench.fitter.busy:
            due = max(due, self._asked + _WAIT_FOR_FIT)
        self._timer.start(max(0, round(1000 * (due - now))))

    def draw_now(self) -> None:
        self._timer.stop()
        self._last, self._asked = perf_counter(), None
        with self._bench.crew.paused():
            self._draw()

    def stop(self) -> None:
        self._bench.changed.disconnect(self.request)
        self._timer.stop()
