"""Moves the one playhead that every view follows."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.models.fitting import Fit
from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.comparing import leading_timeline, pace_kept
from workbench.live.fits.fitter import Fitter
from workbench.live.state.document import Document

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SECONDS_A_RUN = 8.0  # At normal speed, within the limits below.
_STEPS_A_SECOND = (1.5, 120.0)


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document, fitter: Fitter, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document, self._fitter = document, fitter
        self.speed = 1.0
        self._owed, self._clock = 0.0, 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def timeline(self) -> Timeline | None:
        """The longest of the timelines. The playhead moves along its recorded steps."""
        fits = (result for result in self._fitter.results.values() if isinstance(result, Fit))
        timelines = [timeline for fit in fits if (timeline := fit.timeline)]
        return leading_timeline(timelines, pace_kept(timelines, self._document.view.pace))

    @property
    def index(self) -> int:
        return timeline.index_at(self._document.view.step) if (timeline := self.timeline) else 0

    def rate(self, timeline: Timeline) -> float:
        """Return how many of a timeline's recorded steps are played in a second."""
        slowest, fastest = _STEPS_A_SECOND
        return self.speed * min(max(len(timeline.steps) / _SECONDS_A_RUN, slowest), fastest)

    def seek(self, index: int) -> None:
        """Move the playhead. The end is remembered as the end, wherever a later edit puts it."""
        if timeline := self.timeline:
            at_end = index >= len(timeline.steps) - 1
            self._document.look(step=None if at_end else int(timeline.steps[max(index, 0)]))

    def step(self, by: int) -> None:
        self.pause()
        self.seek(self.index + by)

    def rewind(self) -> None:
        self._document.look(step=0)

    def to_end(self) -> None:
        self.pause()
        self._document.look(step=None)

    def play(self) -> None:
        if self._document.view.step is None or (self.timeline and self.index == len(self.timeline.steps) - 1):
            self.rewind()
        self._owed, self._clock = 0.0, perf_counter()
        self._timer.start()
        self.changed.emit()

    def replay(self) -> None:
        self.rewind()
        self.play()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def _tick(self) -> None:
        now = perf_counter()
        elapsed, self._clock = min(now - self._clock, 0.1), now
        if (timeline := self.timeline) is None:
            if not self._fitter.busy:
                self.to_end()
            return
        self._owed += elapsed * self.rate(timeline)
        if whole := int(self._owed):
            self._owed -= whole
            if self.index + whole < len(timeline.steps) - 1:
                self.seek(self.index + whole)
            elif timeline.outcome != "running":
                self.to_end()
