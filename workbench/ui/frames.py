"""Decides when the window draws: at most at the display's rate, and only when something has changed."""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer

from workbench.live.bench import Bench
from workbench.live.scene import Scene

T = TypeVar("T")

_AFFORDABLE = 0.009  # Seconds for a frame, which leaves time for the fit.
_SHORTEST_GAP = 0.0155  # Seconds between frames.
_WAIT_FOR_FIT = 0.008  # A quick fit is worth waiting for, so that a point and its boundary move together.


class FrameClock(QObject):
    def __init__(self, bench: Bench, draw: Callable[[], None]) -> None:
        super().__init__(bench)
        self._bench, self._draw = bench, draw
        self._last = 0.0
        self._turn = self._owed = 0
        self._whole_took = 0.0
        self._changed = self._is_whole = True
        self._asked: float | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw_now)
        bench.changed.connect(self.request)

    @property
    def pending(self) -> bool:
        return self._asked is not None

    def request(self) -> None:
        self._changed = True
        self._schedule()

    def _schedule(self) -> None:
        now = perf_counter()
        self._asked = self._asked or now
        due = self._last + _SHORTEST_GAP
        if self._bench.fitter.busy:
            due = max(due, self._asked + _WAIT_FOR_FIT)
        self._timer.start(max(0, round(1000 * (due - now))))

    def due(self, views: list[T], scene: Scene) -> list[T]:
        """While points are dragged and a frame is too short for all, the views beside the data take turns."""
        self._turn += 1
        if scene.lifted is None or self._whole_took < _AFFORDABLE or not views:
            self._is_whole = True
            return views
        self._is_whole = False
        self._owed = len(views) - 1 if self._changed else self._owed - 1
        return [views[self._turn % len(views)]]

    def draw_now(self) -> None:
        self._timer.stop()
        self._last, self._asked = perf_counter(), None
        with self._bench.crew.paused():
            self._draw()
        if self._is_whole:
            self._owed, self._whole_took = 0, 0.7 * self._whole_took + 0.3 * (perf_counter() - self._last)
        self._changed = False
        if self._owed > 0:
            self._schedule()
        self._bench.drawn_project = self._bench.document.project
        self._bench.drawn.emit()

    def stop(self) -> None:
        self._bench.changed.disconnect(self.request)
        self._timer.stop()
